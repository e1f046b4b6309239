"""`lapel profiles`: the device models, and how text looks on each."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from lapel.cli._common import print_json
from lapel.core.errors import LapelError, os_errors
from lapel.core.files import default_home
from lapel.core.turn import Kind, Reply

_MAX_PNG_PAGES = 50


@click.group(invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print every field as JSON.")
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List the device profiles, or preview text on one."""
    if context.invoked_subcommand:
        return
    from rich.console import Console
    from rich.table import Table

    from lapel.devices.profiles import all_profiles

    profiles = all_profiles(default_home())
    if as_json:
        print_json([asdict(profile) for profile in profiles])
        return
    table = Table("Id", "Name", "Type", "Budget", "Screen", box=None, pad_edge=False)
    table.columns[0].no_wrap = True
    table.columns[3].justify = "right"
    for profile in profiles:
        hud = profile.hud
        grid = f"{hud.lines} x {hud.columns}, " if hud.lines and hud.columns else ""
        screen = grid + hud.glyphs if profile.has_display else "none built in"
        table.add_row(profile.id, profile.name, profile.type, str(hud.budget), screen)
    Console(markup=False, emoji=False).print(table)


@command.command()
@click.argument("profile")
@click.argument("text")
@click.option("--paged", is_flag=True, help="Page all of it, as for a question.")
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="TEXT",
    help="A numbered option, with TEXT as the question after them. May be repeated.",
)
@click.option("--png", type=Path, metavar="FILE", help="Save the pages as one picture.")
@click.option("--json", "as_json", is_flag=True, help="Print the pages as a JSON list.")
def preview(
    profile: str, text: str, paged: bool, options: tuple[str, ...], png: Path | None, as_json: bool
) -> None:
    """Show the pages that TEXT makes on PROFILE, which is an id or a TOML file."""
    from rich.console import Console

    from lapel.devices.profiles import load_profile
    from lapel.output import fitting
    from lapel.output.preview import draw, strip

    hud = load_profile(profile, default_home()).hud
    listed = tuple(f"{number} {option}" for number, option in enumerate(options, 1))
    reply = Reply(text, Kind.SHORT, question=paged, screen=(*listed, text) if listed else ())
    pages = fitting.pages(reply, hud)
    if not pages:
        raise LapelError("The text has nothing to show; give some words in quotes.")
    if png and len(pages) > _MAX_PNG_PAGES:
        raise LapelError(
            f"The text makes {len(pages)} pages and a picture holds {_MAX_PNG_PAGES}; shorten it."
        )
    if png:
        with os_errors(f"{png} cannot be written", "check the path"):
            strip(pages, hud).save(png, "PNG")
    if as_json:
        click.echo(json.dumps(pages))
    elif png:
        click.echo(f"Saved {len(pages)} page{'s' * (len(pages) > 1)} to {png}.")
    else:
        for number, page in enumerate(pages, 1):
            Console().print(draw(page, hud, f"{number} of {len(pages)}"))
