"""`lapel sim modem`."""

from __future__ import annotations

import asyncio
import re
from typing import TYPE_CHECKING

import click

from lapel.cli._sim_input import read_commands
from lapel.core.errors import LapelError

if TYPE_CHECKING:
    from lapel_bridge.sim.modem import SimulatedModem


@click.command("modem")
@click.option(
    "--personality",
    default="generic",
    show_default=True,
    help="The module to imitate: generic, sim800, sim7600, a7670 or ec25.",
)
@click.option("--port", metavar="PATH", help="Where the port appears. Default: a temporary folder.")
@click.option("--socket", metavar="PATH", help="Serve a Unix socket instead, for ModemManager.")
@click.option("--fault", "faults", multiple=True, help='Start with a fault, as in "no-signal".')
@click.option("--slots", default=30, type=click.IntRange(1, 255), help="Texts the SIM can hold.")
@click.option("--trace", is_flag=True, help="Show every line on the wire.")
def command(
    personality: str,
    port: str | None,
    socket: str | None,
    faults: tuple[str, ...],
    slots: int,
    trace: bool,
) -> None:
    """Run a simulated modem on a serial port, until 'quit' or Ctrl-C.

    Type 'help' for how to ring it, text it and break it, or pipe in a script of such orders.
    """
    from lapel_bridge.sim.modem import SimulatedModem

    modem = SimulatedModem(personality, faults=faults, port=port, slots=slots)
    modem.on_event = click.echo
    if trace:
        modem.terminal.on_line = click.echo
    asyncio.run(_serve(modem, socket))


async def _serve(modem: SimulatedModem, socket: str | None) -> None:
    from lapel_bridge.sim.modem.console import run_command

    lines = read_commands()
    async with modem:
        if socket:
            await modem.listen(socket)
        click.echo(f"{modem.model.name} on {socket or modem.port}")
        if not socket:
            audio = f"?audio={modem.audio_port}" if modem.audio_port else ""
            click.echo(f"Use modem = \"at:{modem.port}{audio}\". Type 'help' for the orders.")
        while (line := await lines.get()) != "quit":
            try:
                if pause := re.fullmatch(r"wait +([0-9]+(\.[0-9]+)?)", line):
                    await asyncio.sleep(float(pause[1]))
                elif shown := run_command(modem, line):
                    click.echo(shown)
            except LapelError as error:
                click.echo(error, err=True)
