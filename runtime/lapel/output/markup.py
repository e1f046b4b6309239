"""Building HTML and SVG. Plain strings are always escaped."""

import re
from collections.abc import Iterable
from html import escape

_VOID = {"img": ">", "meta": ">", "rect": "/>"}
_CONTROL = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class Markup(str):
    """Markup that is already escaped."""


Content = str | None | Iterable["Content"]


def tag(name: str, /, *content: Content, **attributes: object) -> Markup:
    """`name` may carry classes, as in "p.note". In an attribute's name, "_" stands for "-"."""
    element, *classes = name.split(".")
    given = {"class": " ".join(classes) or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{_text(str(value))}"'
        for key, value in given.items()
        if value is not None
    )
    rest = _VOID.get(element) or f">{_joined(content)}</{element}>"
    return Markup(f"<{element}{written}{rest}")


def visible(text: str) -> str:
    """With control characters spelled out: XML cannot hold them, and a terminal obeys them."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def _joined(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Markup) else _text(content)
    return "".join(map(_joined, content or ()))


def _text(text: str) -> str:
    return escape(visible(text))
