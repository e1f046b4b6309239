"""`lapel reply`: lets another program on the board show or say something."""

import base64
import json
import mimetypes
from pathlib import Path

import click

from lapel.core.errors import LapelError
from lapel.core.replies import Force, Kind
from lapel.ipc.client import ask

MAX_ATTACHED_BYTES = 32 * 2**20


@click.command("reply")
@click.argument("text")
@click.option("--device", help="Its id; needless when only one is configured.")
@click.option("--kind", type=click.Choice([kind.value for kind in Kind]), default="short")
@click.option("--force", type=click.Choice([force.value for force in Force]))
@click.option("--attach", "files", type=Path, multiple=True, help="A file to push; repeatable.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    text: str,
    device: str | None,
    kind: str,
    force: str | None,
    files: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Show or say TEXT on a device of the running loop, and print where it went."""
    result = ask(
        "reply", device=device, text=text, kind=kind, force=force, attachments=_read(files)
    )
    if as_json:
        click.echo(json.dumps(result))
    else:
        click.echo(f"Went to: {', '.join(result['used']) or 'nowhere'}.")
        for screen in result["shown_on"]:
            click.echo(f"Also shown on '{screen}'.")
        for drop in result["dropped"]:
            click.echo(f"Not to {drop['surface']}: {drop['reason']}")
    if result["dropped"] and not result["used"]:
        raise click.exceptions.Exit(1)


def _read(files: tuple[Path, ...]) -> list[dict[str, str]]:
    if missing := next((path for path in files if not path.is_file()), None):
        raise LapelError(f"{missing} is not a file; check the path after --attach.")
    if sum(path.stat().st_size for path in files) > MAX_ATTACHED_BYTES:
        raise LapelError(f"The attachments are over {MAX_ATTACHED_BYTES >> 20} MB; send fewer.")
    try:
        return [
            {
                "name": path.name,
                "base64": base64.b64encode(path.read_bytes()).decode(),
                "media_type": mimetypes.guess_type(path)[0] or "application/octet-stream",
            }
            for path in files
        ]
    except OSError as error:
        raise LapelError(
            f"{error.filename} cannot be read ({error.strerror}); check its permissions."
        ) from error
