"""The call-history picture: 16:9, with type large enough for a TV across a room, or a phone.

It is a PNG where Pillow is installed, and otherwise the same drawing as SVG.
"""

import html
import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from lapel.core.replies import Attachment

WIDTH, HEIGHT = 1600, 900
COLOURS = {"made": "#5aa9f5", "answered": "#56d4b0", "missed": "#ff9352"}
_PAPER, _PANEL, _RULE, _INK, _FAINT = "#10151d", "#1a222e", "#39465a", "#f3f6fa", "#a9b6c8"
_MARGIN, _PLOT_RIGHT, _PLOT_TOP, _BASELINE = 80, 1020, 330, 770
_PANEL_LEFT = 1080
_ROW_CHARACTERS = 15


@dataclass(frozen=True)
class Bar:
    label: str
    when: str
    """The label as it is said: "on Monday"."""
    counts: Mapping[str, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())


@dataclass(frozen=True)
class _Box:
    x: float
    y: float
    width: float
    height: float
    colour: str
    radius: int = 6


@dataclass(frozen=True)
class _Text:
    x: float
    y: float
    """Of its baseline."""
    words: str
    size: int = 40
    colour: str = _INK
    anchor: Literal["start", "middle", "end"] = "start"


def draw(title: str, bars: Sequence[Bar], people: Sequence[tuple[str, int]]) -> Attachment:
    shapes = [
        _Box(0, 0, WIDTH, HEIGHT, _PAPER, 0),
        _Text(_MARGIN, 130, title, 72),
        *_legend(bars),
        *_plot(bars, _PLOT_RIGHT if people else WIDTH - _MARGIN),
        *_ranking(people),
    ]
    try:
        return Attachment("call-history.png", _png(shapes), "image/png")
    except ImportError:
        return Attachment("call-history.svg", _svg(title, shapes), "image/svg+xml")


def _legend(bars: Sequence[Bar]) -> Iterator[_Box | _Text]:
    totals = {way: sum(bar.counts.get(way, 0) for bar in bars) for way in COLOURS}
    x = _MARGIN
    for way, total in totals.items():
        if total:
            yield _Box(x, 184, 32, 32, COLOURS[way])
            yield _Text(x + 46, 214, words := f"{total} {way}", colour=_FAINT)
            x += 90 + 24 * len(words)


def _plot(bars: Sequence[Bar], right: int) -> Iterator[_Box | _Text]:
    pitch = (right - _MARGIN) / len(bars)
    unit = (_BASELINE - _PLOT_TOP) / max(3, *(bar.total for bar in bars))
    every = 1 + (len(bars) - 1) // 10
    tallest = max(bars, key=lambda bar: bar.total)
    yield _Box(_MARGIN, _BASELINE + 4, right - _MARGIN, 3, _RULE, 0)
    for place, bar in enumerate(bars):
        middle, top = _MARGIN + pitch * (place + 0.5), float(_BASELINE)
        for way, colour in COLOURS.items():
            if height := unit * bar.counts.get(way, 0):
                top -= height
                yield _Box(middle - pitch * 0.34, top, pitch * 0.68, max(height - 4, 2), colour)
        if bar.total and (len(bars) <= 14 or bar is tallest):
            yield _Text(middle, top - 16, str(bar.total), 44, anchor="middle")
        if (len(bars) - 1 - place) % every == 0:
            yield _Text(middle, _BASELINE + 62, bar.label, colour=_FAINT, anchor="middle")


def _ranking(people: Sequence[tuple[str, int]]) -> Iterator[_Box | _Text]:
    if not people:
        return
    left, right = _PANEL_LEFT + 32, WIDTH - _MARGIN - 12
    yield _Box(_PANEL_LEFT, 250, right + 32 - _PANEL_LEFT, 110 + 120 * len(people), _PANEL, 24)
    yield _Text(left, 318, "Most often", colour=_FAINT)
    for place, (name, count) in enumerate(people):
        y = 405 + 120 * place
        name = "".join(filter(str.isprintable, name))
        room = _ROW_CHARACTERS - len(str(count))
        name = name if len(name) <= room else name[: room - 1].rstrip() + "…"
        yield _Text(left, y, name)
        yield _Text(right, y, str(count), anchor="end")
        yield _Box(left, y + 22, right - left, 12, _RULE)
        yield _Box(left, y + 22, max((right - left) * count / people[0][1], 12), 12, _FAINT)


def _svg(title: str, shapes: Sequence[_Box | _Text]) -> bytes:
    elements = [
        f'<rect x="{s.x:.0f}" y="{s.y:.0f}" width="{s.width:.0f}" height="{s.height:.0f}"'
        f' rx="{s.radius}" fill="{s.colour}"/>'
        if isinstance(s, _Box)
        else f'<text x="{s.x:.0f}" y="{s.y:.0f}" font-size="{s.size}" fill="{s.colour}"'
        f' text-anchor="{s.anchor}">{html.escape(s.words)}</text>'
        for s in shapes
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img"'
        f' font-family="Helvetica, Arial, sans-serif"><title>{html.escape(title)}</title>'
        f"{''.join(elements)}</svg>"
    ).encode()


def _png(shapes: Sequence[_Box | _Text]) -> bytes:
    from anyascii import anyascii
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", (WIDTH, HEIGHT))
    pen = ImageDraw.Draw(image)
    fonts = {s.size: ImageFont.load_default(s.size) for s in shapes if isinstance(s, _Text)}
    for s in shapes:
        if isinstance(s, _Box):
            corners = (round(s.x), round(s.y), round(s.x + s.width), round(s.y + s.height))
            pen.rounded_rectangle(corners, min(s.radius, s.height // 2), s.colour)
        else:
            # Pillow's own font has only Latin letters, and a name must not turn into boxes.
            anchor = {"start": "ls", "middle": "ms", "end": "rs"}[s.anchor]
            pen.text((s.x, s.y), anyascii(s.words), s.colour, fonts[s.size], anchor)
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
