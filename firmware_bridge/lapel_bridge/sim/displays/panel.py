"""What the simulated displays have in common."""

from collections.abc import Mapping

from lapel_bridge.sim.peripheral import Peripheral

ASCII = "".join(map(chr, range(0x20, 0x7F)))
LATIN_LETTERS = "".join(map(chr, range(0xC0, 0x100)))


class Panel(Peripheral):
    has_screen = True
    screen = ""
    """The text that the wearer can read."""
    battery = 87

    @property
    def overflows(self) -> bool:
        """Whether some of the text lies outside the panel."""
        return False

    def restart(self) -> None:
        self.drop()
        self.screen = ""

    def expect(self, condition: object, violation: str) -> bool:
        if not condition:
            self.violations.append(violation)
        return bool(condition)

    def decode_glyphs(self, data: bytes, glyphs: str) -> str:
        """The text without the characters that the device has no glyph for, which it skips."""
        text = data.decode(errors="replace")
        drawn = "".join(char for char in text if char in glyphs)
        self.expect(drawn == text, f"no glyph for some of {text!r}")
        return drawn


def by_glyph(widths: Mapping[int, str]) -> dict[str, int]:
    return {glyph: width for width, glyphs in widths.items() for glyph in glyphs}


def rows_to_page(rows: Mapping[int, str], top: int, pitch: int) -> str:
    """Rows of text by their distance from the top, as a page with its blank lines."""
    lines = {(y - top) // pitch: text for y, text in rows.items()}
    return "\n".join(lines.get(line, "") for line in range(max(lines, default=0) + 1))
