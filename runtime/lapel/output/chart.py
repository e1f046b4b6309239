"""Charts: a stacked bar chart to attach to a reply, and a latency plot to embed in a page."""

import io
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from lapel.core.turn import Attachment
from lapel.output.markup import Markup, tag

# The bar chart is 16:9, with type large enough for a TV across a room.
_WIDTH, _HEIGHT = 1600, 900
_BACKGROUND, _PANEL, _RULE, _TEXT, _FAINT = "#10151d", "#1a222e", "#39465a", "#f3f6fa", "#a9b6c8"
_MARGIN, _BARS_RIGHT, _BARS_TOP, _BASELINE, _PANEL_LEFT = 80, 1020, 330, 770, 1080
_RANKING_CHARACTERS = 15

_PLOT_WIDTH, _PLOT_LEFT, _PLOT_RIGHT, _ROW_HEIGHT, _AXIS_HEIGHT = 920, 270, 890, 26, 26
_LABEL_CHARACTERS = 38


class Bar(NamedTuple):
    label: str
    counts: Counter[str]
    """The size of each segment, by its colour."""


class Dot(NamedTuple):
    ms: float
    css_class: str
    title: str
    link: str


class _Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    radius: int = 6


class _Text(NamedTuple):
    x: float
    y: float  # of the baseline
    text: str
    size: int = 40
    colour: str = _TEXT
    anchor: Literal["start", "middle", "end"] = "start"


def bar_chart(
    stem: str,
    title: str,
    bars: Sequence[Bar],
    legend: Mapping[str, str],
    heading: str,
    ranking: Sequence[tuple[str, int]],
) -> Attachment:
    """A PNG if Pillow is installed, and otherwise the same drawing as SVG.

    `legend` names the colours from the bottom up. `heading` and `ranking` fill a side panel.
    """
    shapes = [
        _Box(0, 0, _WIDTH, _HEIGHT, _BACKGROUND, 0),
        _Text(_MARGIN, 130, title, 72),
        *_legend(bars, legend),
        *_bars(bars, list(legend), _BARS_RIGHT if ranking else _WIDTH - _MARGIN),
        *(_side_panel(heading, ranking) if ranking else ()),
    ]
    try:
        return Attachment(f"{stem}.png", _png(shapes), "image/png")
    except ImportError:
        return Attachment(f"{stem}.svg", _svg(title, shapes), "image/svg+xml")


def latency_plot(rows: Sequence[tuple[str, Sequence[Dot]]], description: str) -> Markup:
    """Labelled rows of dots on a log scale, as inline SVG that the page's CSS must style."""
    decades = max(2, math.ceil(math.log10(max(1, *(dot.ms for _, dots in rows for dot in dots)))))
    bottom = len(rows) * _ROW_HEIGHT

    def x(ms: float) -> int:
        return round(_PLOT_LEFT + math.log10(max(ms, 1)) / decades * (_PLOT_RIGHT - _PLOT_LEFT))

    marks = []
    for ms in (10**power for power in range(decades + 1)):
        marks.append(tag("line", x1=x(ms), x2=x(ms), y1=0, y2=bottom))
        marks.append(tag("text.tick", duration(ms), x=x(ms), y=bottom + 18))
    for row, (name, dots) in enumerate(rows):
        y = row * _ROW_HEIGHT + _ROW_HEIGHT // 2
        label = name if len(name) <= _LABEL_CHARACTERS else name[: _LABEL_CHARACTERS - 1] + "…"
        marks.append(tag("text.row", label, x=_PLOT_LEFT - 14, y=y + 4))
        marks.append(tag("line.rule", x1=_PLOT_LEFT, x2=_PLOT_RIGHT, y1=y, y2=y))
        for dot in dots:
            title = tag("title", f"{dot.title}: {duration(dot.ms)}")
            circle = tag(f"circle.{dot.css_class}", title, cx=x(dot.ms), cy=y, r=5.5)
            marks.append(tag("a", circle, href=dot.link))
    view = f"0 0 {_PLOT_WIDTH} {bottom + _AXIS_HEIGHT}"
    return tag("svg", marks, viewBox=view, role="img", aria_label=description)


def duration(ms: float) -> str:
    return f"{ms:.0f} ms" if ms < 1000 else f"{round(ms / 1000, 1):g} s"


def _legend(bars: Sequence[Bar], legend: Mapping[str, str]) -> Iterator[_Box | _Text]:
    x = _MARGIN
    for colour, name in legend.items():
        if total := sum(bar.counts[colour] for bar in bars):
            yield _Box(x, 184, 32, 32, colour)
            yield _Text(x + 46, 214, text := f"{total} {name}", colour=_FAINT)
            x += 90 + 24 * len(text)


def _bars(bars: Sequence[Bar], colours: Sequence[str], right: int) -> Iterator[_Box | _Text]:
    pitch = (right - _MARGIN) / len(bars)
    tallest = max(bars, key=lambda bar: bar.counts.total())
    unit = (_BASELINE - _BARS_TOP) / max(3, tallest.counts.total())
    label_every = 1 + (len(bars) - 1) // 10
    yield _Box(_MARGIN, _BASELINE + 4, right - _MARGIN, 3, _RULE, 0)
    for index, bar in enumerate(bars):
        middle, top = _MARGIN + pitch * (index + 0.5), float(_BASELINE)
        for colour in colours:
            if height := unit * bar.counts[colour]:
                top -= height
                yield _Box(middle - pitch * 0.34, top, pitch * 0.68, max(height - 4, 2), colour)
        if bar.counts.total() and (len(bars) <= 14 or bar is tallest):
            yield _Text(middle, top - 16, str(bar.counts.total()), 44, anchor="middle")
        if (len(bars) - 1 - index) % label_every == 0:
            yield _Text(middle, _BASELINE + 62, bar.label, colour=_FAINT, anchor="middle")


def _side_panel(heading: str, ranking: Sequence[tuple[str, int]]) -> Iterator[_Box | _Text]:
    left, right = _PANEL_LEFT + 32, _WIDTH - _MARGIN - 12
    yield _Box(_PANEL_LEFT, 250, right + 32 - _PANEL_LEFT, 110 + 120 * len(ranking), _PANEL, 24)
    yield _Text(left, 318, heading, colour=_FAINT)
    for index, (name, count) in enumerate(ranking):
        y = 405 + 120 * index
        name = "".join(filter(str.isprintable, name))
        limit = _RANKING_CHARACTERS - len(str(count))
        yield _Text(left, y, name if len(name) <= limit else name[: limit - 1].rstrip() + "…")
        yield _Text(right, y, str(count), anchor="end")
        yield _Box(left, y + 22, right - left, 12, _RULE)
        yield _Box(left, y + 22, max((right - left) * count / ranking[0][1], 12), 12, _FAINT)


def _svg(title: str, shapes: Sequence[_Box | _Text]) -> bytes:
    elements = [tag("title", title)]
    for s in shapes:
        at = {"x": round(s.x), "y": round(s.y)}
        if isinstance(s, _Box):
            size = {"width": round(s.width), "height": round(s.height)}
            elements.append(tag("rect", **at, **size, rx=s.radius, fill=s.colour))
        else:
            style = {"font-size": s.size, "fill": s.colour, "text-anchor": s.anchor}
            elements.append(tag("text", s.text, **at, **style))
    root = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {_WIDTH} {_HEIGHT}"}
    font = "Helvetica, Arial, sans-serif"
    return tag("svg", elements, **root, role="img", font_family=font).encode()


def _png(shapes: Sequence[_Box | _Text]) -> bytes:
    from anyascii import anyascii
    from PIL import Image, ImageDraw, ImageFont

    image = Image.new("RGB", (_WIDTH, _HEIGHT))
    draw = ImageDraw.Draw(image)
    fonts = {s.size: ImageFont.load_default(s.size) for s in shapes if isinstance(s, _Text)}
    for s in shapes:
        if isinstance(s, _Box):
            corners = (round(s.x), round(s.y), round(s.x + s.width), round(s.y + s.height))
            draw.rounded_rectangle(corners, min(s.radius, s.height // 2), s.colour)
        else:
            # Pillow's own font has only Latin letters, and a name must not turn into boxes.
            anchor = {"start": "ls", "middle": "ms", "end": "rs"}[s.anchor]
            draw.text((s.x, s.y), anyascii(s.text), s.colour, fonts[s.size], anchor)
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
