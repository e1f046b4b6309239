"""`lapel history`: the journal."""

import json
from contextlib import closing
from datetime import datetime
from typing import Any

import click

from lapel.core.files import default_home
from lapel.devices.journal import MOST_ENTRIES, Entry, Journal


@click.command("history")
@click.option("--device", help="Only this device.")
@click.option(
    "--last", type=click.IntRange(1), help="How many entries. Default: 50, or all as JSON."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with the messages' text.")
def command(device: str | None, last: int | None, as_json: bool) -> None:
    """Show the calls and texts that went out and came in, oldest first."""
    with closing(Journal(default_home())) as journal:
        entries = journal.entries(device, most=last or (MOST_ENTRIES * 2 if as_json else 50))
    rows = [_row(entry) for entry in reversed(entries)]
    if as_json:
        click.echo(json.dumps(rows, indent=2))
    elif rows:
        _print_table(rows)
    else:
        click.echo("Nothing has gone out or come in yet.")


def _row(entry: Entry) -> dict[str, Any]:
    return {
        "time": datetime.fromtimestamp(entry.at).astimezone().isoformat(timespec="seconds"),
        "device": entry.device,
        "direction": "in" if entry.incoming else "out",
        "kind": entry.kind,
        "number": entry.number,
        "text": entry.text,
        "outcome": entry.outcome,
        "reason": entry.reason,
        "news": entry.news,
    }


def _print_table(rows: list[dict[str, Any]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table("Time", "Device", "What", "Number", "Outcome", box=None)
    for row in rows:
        outcome = ", ".join(filter(None, (row["outcome"], row["reason"], row["news"])))
        cells = (
            row["time"][:16].replace("T", " "),
            row["device"],
            f"{row['kind']} {row['direction']}",
            "".join(filter(str.isprintable, row["number"])),
            outcome.replace("_", " "),
        )
        table.add_row(*map(Text, cells))
    Console().print(table)
