"""`lapel memory`: the wellbeing and preference log. It needs no running loop."""

from datetime import datetime

import click

from lapel.cli._common import json_option, print_json
from lapel.core.files import default_home
from lapel.skills.memory import Memory


@click.group("memory")
def command() -> None:
    """See, clear or switch off what is noted from a voice agent's history."""


@command.command("list")
@json_option
def list_notes(as_json: bool) -> None:
    """List the notes, oldest first."""
    memory = Memory(default_home())
    rows = [
        {
            "time": datetime.fromtimestamp(note.at).astimezone().isoformat(timespec="seconds"),
            "device": note.device,
            "kind": note.kind,
            "text": note.words,
        }
        for note in memory.notes()
    ]
    if as_json:
        print_json(rows)
        return
    for row in rows:
        words = "".join(filter(str.isprintable, row["text"]))
        minute = row["time"][:16].replace("T", " ")
        click.echo(f"{minute}  {row['device']}  {row['kind']:<10}  {words}")
    if not rows:
        click.echo("Nothing has been noted.")
    if not memory.enabled:
        click.echo("The log is off; 'lapel memory on' starts it again.")


@command.command()
def clear() -> None:
    """Erase every note."""
    count = Memory(default_home()).clear()
    click.echo(f"Erased {count} note{'' if count == 1 else 's'}.")


@command.command()
def off() -> None:
    """Note nothing more, in a running loop too."""
    Memory(default_home()).set_enabled(False)
    click.echo("The log is off. Earlier notes stay until 'lapel memory clear'.")


@command.command()
def on() -> None:
    """Start noting again."""
    Memory(default_home()).set_enabled(True)
    click.echo("The log is on, unless the configuration's [memory] table disables it.")
