"""What a display can hold: the `[hud]` table of a profile."""

from dataclasses import dataclass
from typing import Literal

import regex

Glyphs = Literal["unicode", "latin1", "ascii"]
# A grid of three by three, in reading order.
Zone = Literal[
    "upper-left",
    "top",
    "upper-right",
    "left",
    "centre",
    "right",
    "lower-left",
    "bottom",
    "lower-right",
]

# Each minimum leaves space for an option's number, an ellipsis and one more character.
_RANGES = {
    "budget": (12, 100_000),
    "lines": (1, 1_000),
    "columns": (8, 1_000),
    "max_bytes": (16, 1_000_000),
    "wide_ratio": (1, 2),
    "page_seconds": (0.001, 600),
}
_CHARACTER = regex.compile(r"\X")


@dataclass(frozen=True)
class Hud:
    budget: int = 80
    """The most user-perceived characters on screen at once, line breaks included."""
    lines: int | None = None
    columns: int | None = None
    """Absent when the device wraps text itself."""
    max_bytes: int | None = None
    """The most UTF-8 bytes in one page."""
    glyphs: Glyphs = "unicode"
    extra_glyphs: str = ""
    missing_glyphs: str = ""
    wide_glyphs: str = ""
    """In a proportional font, the letters that take `wide_ratio` columns each."""
    wide_ratio: float = 1.5
    zone: Zone = "centre"
    page_seconds: float = 4.0
    redraws: bool = True
    """False where each page arrives as a new notification, so none is sent twice."""
    pixels: tuple[int, ...] = ()
    """Width and height, for previews, as are `shape` and `colour`."""
    shape: Literal["rectangle", "round"] = "rectangle"
    colour: Literal["white", "green", "amber"] = "white"

    def __post_init__(self) -> None:
        for key, (least, most) in _RANGES.items():
            value = getattr(self, key)
            if value is not None and not least <= value <= most:
                raise ValueError(f"{key} cannot be {value}; use a value from {least} to {most}")
        if self.pixels and (len(self.pixels) != 2 or not all(16 <= n <= 8192 for n in self.pixels)):
            raise ValueError("pixels must be [width, height], each from 16 to 8192")
        if regex.search(r"[ .?0-9]", self.missing_glyphs):
            raise ValueError("missing_glyphs cannot hold a digit, '.', '?' or a space; remove it")

    def holds(self, page: str) -> bool:
        """Whether a page that is already wrapped fits on the screen."""
        return (
            (len(page) <= self.budget or len(characters(page)) <= self.budget)
            and (self.lines is None or page.count("\n") < self.lines)
            and (self.max_bytes is None or len(page.encode()) <= self.max_bytes)
        )


def characters(text: str) -> list[str]:
    """Grapheme clusters: a flag, or a letter with its accents, is one."""
    return list(text) if text.isascii() else _CHARACTER.findall(text)
