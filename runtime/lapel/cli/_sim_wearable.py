"""`lapel sim wearable`."""

from __future__ import annotations

import asyncio
import json
from typing import TYPE_CHECKING

import click

from lapel.cli._sim_input import read_commands
from lapel.core.errors import LapelError

if TYPE_CHECKING:
    from lapel_bridge.sim.wearable import Invocation, SimulatedWearable

_SIMPLE_COMMANDS = ("press", "release", "tap", "noise", "reset", "lose-reply", "unplug", "plug")
_HELP = f"The orders are say FILE.wav, battery PERCENT, {', '.join(_SIMPLE_COMMANDS)} and quit."


@click.command("wearable")
@click.option("--port", metavar="PATH", help="Where the port appears. Default: a temporary folder.")
@click.option("--phone", is_flag=True, help="Give it call and SMS commands of its own.")
def command(port: str | None, phone: bool) -> None:
    """Run a simulated bridge wearable on a serial port, until 'quit' or Ctrl-C.

    It prints each page and command that reaches it. Type 'help' for how to press its button,
    speak into it and break it.
    """
    from lapel_bridge.sim.wearable import DEFAULT_COMMANDS, PHONE_COMMANDS, SimulatedWearable

    commands = DEFAULT_COMMANDS + PHONE_COMMANDS if phone else DEFAULT_COMMANDS
    asyncio.run(_serve(SimulatedWearable(commands, port=port)))


async def _serve(wearable: SimulatedWearable) -> None:
    lines = read_commands()
    wearable.on_change = _print
    async with wearable:
        click.echo(f"Use display = \"bridge:{wearable.port}\". Type 'help' for the orders.")
        while (line := await lines.get()) != "quit":
            try:
                await _execute(wearable, line)
            except LapelError as error:
                click.echo(error, err=True)


async def _execute(wearable: SimulatedWearable, line: str) -> None:
    match line.split(maxsplit=1):
        case [name] if name in _SIMPLE_COMMANDS:
            getattr(wearable, name.replace("-", "_"))()
        case ["battery", percent] if percent in map(str, range(101)):
            wearable.battery(int(percent))
        case ["say", path]:
            await _say(wearable, path)
        case _:
            click.echo(_HELP)


async def _say(wearable: SimulatedWearable, path: str) -> None:
    from lapel.speech.wav import pcm16, read_wav

    pcm = pcm16(await asyncio.to_thread(read_wav, path))
    wearable.press()
    try:
        await wearable.speak(pcm, speed=1, timeout=3)
    finally:
        wearable.release()


def _print(change: str | Invocation) -> None:
    if isinstance(change, str):
        lines = change.split("\n")
        click.echo("\n".join(["┌", *(f"│ {line}" for line in lines), "└"]))
    else:
        click.echo(f"{change.command} {json.dumps(change.arguments, ensure_ascii=False)}")
