"""`lapel device pair`, `unpair` and `paired`. They need no configuration and no running loop."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from lapel.gateway.tokens import Tokens

_id = click.argument("device_id", metavar="ID")
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command()
@_id
@_json
def pair(device_id: str, as_json: bool) -> None:
    """Issue a gateway token for a configured device or a new one. Its old token stops working."""
    token = _tokens().pair(device_id)
    if as_json:
        click.echo(json.dumps({"token": token}))
    else:
        click.echo(f"Paired '{device_id}'. Its token is shown only this once:", err=True)
        click.echo(token)


@click.command()
@_id
@_json
def unpair(device_id: str, as_json: bool) -> None:
    """Revoke a device's token at once, and close its event stream."""
    _tokens().unpair(device_id)
    click.echo(json.dumps({"unpaired": device_id}) if as_json else f"Unpaired '{device_id}'.")


@click.command()
@_json
def paired(as_json: bool) -> None:
    """List the devices that have a token."""
    ids = sorted(_tokens().paired().values())
    click.echo(json.dumps(ids) if as_json else "\n".join(ids) or "No device is paired.")


def _tokens() -> Tokens:
    from lapel.core.files import default_home
    from lapel.gateway.tokens import Tokens

    return Tokens(default_home())


commands: list[click.Command] = [pair, unpair, paired]
