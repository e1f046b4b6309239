"""The terminal as a display. It uses standard error, since programs read standard output."""

import sys

from rich.cells import cell_len

from lapel_bridge.displays.text import printable
from lapel_bridge.errors import LinkError
from lapel_bridge.reports import Linked, Listener
from lapel_bridge.wearable import Wearable


class Console(Wearable):
    async def open(self, listener: Listener) -> None:
        listener(Linked(True))

    async def close(self) -> None:
        """Nothing to close."""

    async def show(self, page: str) -> None:
        if not page:
            return
        try:
            print(framed(printable(page)), file=sys.stderr, flush=True)
        except (OSError, ValueError) as error:
            raise LinkError("Standard error is closed; choose another display.") from error


def framed(page: str) -> str:
    lines = page.split("\n")
    width = max(map(cell_len, lines))
    rule = "─" * (width + 2)
    rows = (f"│ {line}{' ' * (width - cell_len(line))} │" for line in lines)
    return "\n".join([f"╭{rule}╮", *rows, f"╰{rule}╯"])
