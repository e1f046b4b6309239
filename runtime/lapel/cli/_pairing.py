"""`lapel device pair`, `unpair` and `paired`. They need no configuration and no running loop."""

import json

import click

from lapel.cli._common import json_option
from lapel.core.files import default_home
from lapel.gateway.tokens import Tokens

_id = click.argument("device_id", metavar="ID")


@click.command()
@_id
@json_option
def pair(device_id: str, as_json: bool) -> None:
    """Issue a gateway token for a configured device or a new one. Its old token stops working."""
    token = Tokens(default_home()).pair(device_id)
    if as_json:
        click.echo(json.dumps({"token": token}))
    else:
        click.echo(f"Paired '{device_id}'. Its token is shown only this once:", err=True)
        click.echo(token)


@click.command()
@_id
@json_option
def unpair(device_id: str, as_json: bool) -> None:
    """Revoke a device's token at once, and close its event stream."""
    Tokens(default_home()).unpair(device_id)
    click.echo(json.dumps({"unpaired": device_id}) if as_json else f"Unpaired '{device_id}'.")


@click.command()
@json_option
def paired(as_json: bool) -> None:
    """List the devices that have a token."""
    ids = sorted(Tokens(default_home()).paired().values())
    click.echo(json.dumps(ids) if as_json else "\n".join(ids) or "No device is paired.")


commands: list[click.Command] = [pair, unpair, paired]
