"""Draws each turn in the terminal, from what reached the simulators."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from lapel.app import Lapel
from lapel.output.preview import draw
from lapel_bridge.sim.modem import SimulatedModem
from lapel_bridge.sim.wearable import SimulatedWearable

_SHOWN_COMMANDS = ("ATD", "AT+CMGS", "AT+CHUP", "ATH", "ATA", "AT+VTS", "PDU")
_MARGIN = 9


class Transcript:
    def __init__(
        self, lapel: Lapel, modem: SimulatedModem, screens: Mapping[str, SimulatedWearable]
    ) -> None:
        self.console = Console(highlight=False)
        self._lapel, self._modem, self._screens = lapel, modem, screens
        self._texts = 0

    def line(self, who: str, words: str, style: str = "") -> None:
        row = Table.grid(
            Column(justify="right", width=_MARGIN - 2, style="dim"),
            Column(overflow="fold"),
            padding=(0, 2),
        )
        row.add_row(who, Text(words, style))
        self.console.print(row)

    async def turn(self, turn: Mapping[str, Any]) -> None:
        """Draw a `turn` event, once its reply has been presented."""
        device = turn["device"]
        if turn["readings"]:
            self.line("heard", f"{turn['heard']}  ({turn['ms']} ms)")
        self.line("Lapel", turn["reply"] or "(no reply)", "bold")
        await self._lapel.presented(device)
        screen = self._screens[device]
        presenter = self._lapel.services.sessions[device].output.presenter
        hud = replace(presenter.hud, lines=None)  # no blank rows
        shown = [page for page in turn["hud"] if page in screen.pages]
        for page in shown or filter(None, [screen.screen]):
            self.console.print(Padding(draw(page, hud, device), (0, 0, 0, _MARGIN), expand=False))
        screen.pages.clear()
        self._wire(nothing_expected=bool(turn["awaiting"]))

    def _wire(self, *, nothing_expected: bool) -> None:
        written = [line[2:] for line in self._modem.wire if line.startswith("> ")]
        self._modem.wire.clear()
        commands = [line for line in written if line.startswith(_SHOWN_COMMANDS)]
        for line in commands:
            self.line("modem", line, "cyan")
        for text in self._modem.sent[self._texts :]:
            self.line("", f'decoded: "{text.text}" to {text.number}', "cyan")
        self._texts = len(self._modem.sent)
        if not (commands or nothing_expected):
            self.line("modem", "nothing", "dim")
        self.console.print()
