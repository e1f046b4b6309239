"""`lapel reply`: lets another program on the board show or say something."""

import base64
import json
import mimetypes
from pathlib import Path
from typing import Any

import click

from lapel.core.errors import LapelError, os_errors
from lapel.core.turn import Force, Kind
from lapel.ipc.client import ask

MAX_ATTACHED_BYTES = 32 * 2**20


@click.command("reply")
@click.argument("text")
@click.option("--device", help="Its id; needless when only one is configured.")
@click.option("--kind", type=click.Choice([kind.value for kind in Kind]), default="short")
@click.option("--force", type=click.Choice([force.value for force in Force]))
@click.option("--attach", "files", type=Path, multiple=True, help="A file to push; repeatable.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(text: str, files: tuple[Path, ...], as_json: bool, **options: Any) -> int:
    """Show or say TEXT on a device of the running loop, and print where it went."""
    result = ask("reply", text=text, attachments=_read(files), **options)
    if as_json:
        click.echo(json.dumps(result))
    else:
        click.echo(f"Went to: {', '.join(result['used']) or 'nowhere'}.")
        for screen in result["shown_on"]:
            click.echo(f"Also shown on '{screen}'.")
        for drop in result["dropped"]:
            click.echo(f"Not to {drop['surface']}: {drop['reason']}")
    return 1 if result["dropped"] and not result["used"] else 0


def _read(files: tuple[Path, ...]) -> list[dict[str, str]]:
    if missing := next((path for path in files if not path.is_file()), None):
        raise LapelError(f"{missing} is not a file; check the path after --attach.")
    if sum(path.stat().st_size for path in files) > MAX_ATTACHED_BYTES:
        raise LapelError(f"The attachments are over {MAX_ATTACHED_BYTES >> 20} MB; send fewer.")
    return [_attachment(path) for path in files]


def _attachment(path: Path) -> dict[str, str]:
    with os_errors(f"{path} cannot be read", "check its permissions"):
        content = base64.b64encode(path.read_bytes()).decode()
    media_type = mimetypes.guess_type(path)[0] or "application/octet-stream"
    return {"name": path.name, "base64": content, "media_type": media_type}
