"""Enforces a device's limits on a page. A page that was fitted passes through unchanged."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from anyascii import anyascii

from lapel_bridge.errors import LapelError

LATIN_1 = "".join(map(chr, range(0xA1, 0x100)))
LATIN_1_LETTERS = LATIN_1[LATIN_1.index("À") :]

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_DOTS = "..."


@dataclass(frozen=True)
class Limits:
    """The most that a device can take. Its profile usually asks for less."""

    glyphs: str | None = ""
    """What it draws besides ASCII; None for anything. It would skip other letters silently."""
    max_bytes: int = 1000
    grid: tuple[int, int] | None = None
    """Lines and columns, for a device that does not wrap."""

    def fit(self, page: str) -> tuple[str, bool]:
        """Text that is safe to send, and whether it is the whole page. If not, it ends in dots."""
        text = self._transliterate(printable(page[: self.max_bytes]))
        whole = len(page) <= self.max_bytes and len(text.encode()) <= self.max_bytes
        if not whole:
            text = text.encode()[: self.max_bytes - len(_DOTS)].decode(errors="ignore") + _DOTS
        if self.grid is None:
            return text, whole
        lines, columns = self.grid
        rows = [
            line[start : start + columns]
            for line in text.split("\n")
            for start in range(0, len(line) or 1, columns)
        ]
        if len(rows) > lines:
            rows[lines - 1 :], whole = [rows[lines - 1][: columns - len(_DOTS)] + _DOTS], False
        return "\n".join(rows), whole

    def _transliterate(self, text: str) -> str:
        if self.glyphs is None or text.isascii():
            return text
        return "".join(char if char in self.glyphs else anyascii(char) for char in text)


def truncation_error(device: str) -> LapelError:
    """A truncated page is an error, so that half a list of options never counts as shown."""
    return LapelError(f"The {device} could show only part of the page; use its own profile.")


def printable(page: str) -> str:
    """Without control characters, which devices obey, or anything that UTF-8 cannot hold."""
    return _CONTROLS.sub(" ", page).encode(errors="replace").decode()


def split_utf8(text: str, size: int) -> Iterator[bytes]:
    """UTF-8 in pieces of at most `size` bytes, none of which ends inside a character."""
    data = text.encode()
    while data:
        piece = data[:size].decode(errors="ignore").encode()
        yield piece
        data = data[len(piece) :]
