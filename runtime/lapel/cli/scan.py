"""`lapel scan`: the Bluetooth displays in range."""

import asyncio
from dataclasses import asdict

import click

from lapel.cli._common import json_option, print_json


@click.command()
@click.option(
    "--seconds",
    type=click.FloatRange(0, 120, min_open=True),
    default=5,
    show_default=True,
    help="How long to listen.",
)
@click.option("--all", "everything", is_flag=True, help="Also list what Lapel cannot drive.")
@json_option
def command(seconds: float, everything: bool, as_json: bool) -> None:
    """List glasses and watches in range, with the setting to paste."""
    from lapel_bridge.scan import scan

    if not seconds > 0:  # "nan" passes a range
        raise click.BadParameter("give a number from 1 to 120.", param_hint="--seconds")
    found = [device for device in asyncio.run(scan(seconds)) if device.model or everything]
    if as_json:
        print_json([asdict(device) for device in found])
        return
    if not found:
        click.echo("No display is in range; switch it on, and disconnect it from any phone.")
    for device in found:
        if device is not found[0]:
            click.echo()
        signal = "connected" if device.rssi is None else f"{device.rssi} dBm"
        click.echo(f"{device.model or device.addresses[0]}: {device.name or 'no name'} ({signal})")
        if device.profile:
            click.echo(f'  profile = "{device.profile}"')
        if device.setting:
            click.echo(f'  display = "{device.setting}"')
        if device.note:
            click.echo(f"  # {device.note}")
