"""A page as the wearer would see it: framed in the terminal, or as a picture."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, get_args

from rich import box
from rich.cells import cell_len
from rich.panel import Panel
from rich.text import Text

from lapel.core.errors import needs_extra
from lapel.output.fitting import wrap
from lapel.output.hud import Hud, Zone, characters

if TYPE_CHECKING:
    from PIL.Image import Image
    from PIL.ImageFont import FreeTypeFont

_COLOURS = {"white": "#f2f2f2", "green": "#4dff88", "amber": "#ffc933"}
_BACKGROUND = "#3a3a3a"
_DEFAULT_PIXELS = (640, 360)
_LINE_HEIGHT = 1.25
_GAP = 8


def draw(page: str, hud: Hud, title: str = "") -> Panel:
    """A frame with the panel's lines and columns."""
    lines = _lines(page, hud)
    columns = max(_columns(hud), *map(cell_len, lines))
    lines += [""] * ((hud.lines or 0) - len(lines))
    return Panel(
        Text("\n".join(lines), style=_COLOURS[hud.colour] if hud.colour != "white" else "bold"),
        box=box.ROUNDED if hud.shape == "round" else box.SQUARE,
        title=Text(title) if title else None,
        subtitle=Text(f"{len(characters(page))}/{hud.budget}"),
        subtitle_align="right",
        border_style="dim",
        width=columns + 4,
    )


def picture(page: str, hud: Hud) -> "Image":
    """The panel pixel for pixel, in its shape and colour. The font is this machine's."""
    with needs_extra("images", "A picture of the HUD"):
        from PIL import Image, ImageDraw

    width, height = hud.pixels or _DEFAULT_PIXELS
    image = Image.new("RGB", (width, height), _BACKGROUND)
    canvas = ImageDraw.Draw(image)
    outline = canvas.ellipse if hud.shape == "round" else canvas.rectangle
    outline((0, 0, width - 1, height - 1), fill="black")

    lines = _lines(page, hud)
    columns = _columns(hud)
    rows = max(hud.lines or 0, len(lines))
    margin = 0 if hud.shape == "round" else min(width, height) // 32
    font = _font_for(columns, rows, (width - 2 * margin, height - 2 * margin), hud.shape)
    step = font.size * _LINE_HEIGHT
    down, across = (index / 2 for index in divmod(get_args(Zone).index(hud.zone), 3))
    left = margin + across * (width - 2 * margin - max(map(font.getlength, lines)))
    top = margin + down * (height - 2 * margin - step * len(lines))
    for row, line in enumerate(lines):
        canvas.text((left, top + (row + 0.5) * step), line, _COLOURS[hud.colour], font, anchor="lm")
    return image


def strip(pages: Sequence[str], hud: Hud) -> "Image":
    """Pictures of the pages, one below the other."""
    pictures = [picture(page, hud) for page in pages]
    from PIL import Image

    width, height = pictures[0].size
    sheet = Image.new("RGB", (width, len(pages) * (height + _GAP) - _GAP), _BACKGROUND)
    for number, each in enumerate(pictures):
        sheet.paste(each, (0, number * (height + _GAP)))
    return sheet


def _lines(page: str, hud: Hud) -> list[str]:
    return (page if hud.columns else wrap(page, Hud(columns=_columns(hud)))).split("\n")


def _columns(hud: Hud) -> int:
    """For a device that wraps text itself, a guess: wider for long pages, but still legible."""
    legible = max(8, (hud.pixels or _DEFAULT_PIXELS)[0] // 10)
    return hud.columns or min(legible, 40 if hud.budget <= 400 else 72)


def _font_for(columns: int, rows: int, area: tuple[int, int], shape: str) -> "FreeTypeFont":
    """The largest size at which a full screen of text fits."""
    from PIL import ImageFont

    try:
        font = ImageFont.truetype("DejaVuSansMono.ttf", 100)
    except OSError:
        built_in = ImageFont.load_default(100)
        assert isinstance(built_in, ImageFont.FreeTypeFont)
        font = built_in
    wide = columns * font.getlength("0") / 100 / area[0]
    tall = rows * _LINE_HEIGHT / area[1]
    return font.font_variant(
        size=max(1, 1 / (math.hypot(wide, tall) if shape == "round" else max(wide, tall)))
    )
