"""The terminal commands. Each module here holds one, as `command`, and loads only when run."""

import importlib
import pkgutil
import sys

import click

from lapel.core import heap
from lapel.core.errors import LapelError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [found.name for found in pkgutil.iter_modules(__path__) if found.name[0] != "_"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lapel")
def lapel() -> None:
    """An offline voice runtime for wearables and Raspberry Pi. Start with: lapel demo"""


def main() -> None:
    heap.use_single_arena()
    _run(lapel, "lapel")


def device_data() -> None:
    from lapel.cli.contacts import device_data

    _run(device_data, "device-data")


def _run(command: click.Command, name: str) -> None:
    """Turn every error that a user can fix into one sentence on standard error."""
    try:
        status = command.main(prog_name=name, standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as bare:
        click.echo(bare.format_message())
        status = 2
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else name
        click.echo(f"{' '.join(error.format_message().split())} See '{path} --help'.", err=True)
        status = 2
    except (LapelError, click.ClickException) as error:
        click.echo(str(error), err=True)
        status = 1
    except click.Abort:
        status = 130
    sys.exit(status if isinstance(status, int) else 0)
