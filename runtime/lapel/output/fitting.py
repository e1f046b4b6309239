"""Replies made into pages that a display can draw as they are. Pure."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

import regex

from lapel.core.replies import Kind, Reply
from lapel.output.glyphs import drawable, width
from lapel.output.hud import Hud, characters

_EARLIEST_CUT = 0.6
_SENTENCE_END = regex.compile(
    r"""
    (?<! \b(?:Mr|Mrs|Ms|Dr|Prof|St|vs|e\.g|i\.e|\p{Lu}) ) \. ["'”’)]* (?=\s)
    | [!?؟।] ["'”’)]* (?=\s)
    | [。！？] [」』”]*
    | (?=\n)
    """,
    regex.VERBOSE,
)


def pages(reply: Reply, hud: Hud, *, spoken: bool = True) -> tuple[str, ...]:
    """What the HUD shows. A narrative or an alert is cut only when it is `spoken` too."""
    if reply.screen:
        return tuple(_pack(reply.screen, hud))
    if reply.question or (not spoken and reply.kind in (Kind.NARRATIVE, Kind.ALERT)):
        return tuple(_flow(drawable(reply.text, hud), hud))
    page = cut(reply.text, hud)
    return (page,) if page else ()


def is_summary(reply: Reply, hud: Hud) -> bool:
    """Whether the HUD leaves part of this reply to the voice."""
    if reply.screen or reply.question or reply.kind not in (Kind.NARRATIVE, Kind.ALERT):
        return False
    return _as_page(drawable(reply.text, hud), hud) is None


def cut(text: str, hud: Hud) -> str:
    """One page: all of `text`, or its start and a mark."""
    text = drawable(text, hud)
    if (whole := _as_page(text, hud)) is not None:
        return whole
    mark = drawable("…", hud)
    start = characters(text)[: hud.budget + 1]
    room = _room(start, hud, after=mark)
    earliest = _EARLIEST_CUT * min(hud.budget, room + len(mark))
    ends = [*_sentence_ends(start, room), *_word_ends(start, room)]
    end = next((end for end in ends if end > earliest), room)
    kept = "".join(start[:end]).rstrip()
    return wrap((kept.removesuffix(".") if mark == "..." else kept) + mark, hud)


def beneath(page: str, note: str, hud: Hud) -> str:
    """`page` with `note` as its last line, if there is room for both."""
    note = cut(note, hud)
    both = f"{page}\n{note}".strip("\n")
    return both if hud.holds(both) else page


def _pack(entries: Iterable[str], hud: Hud) -> Iterator[str]:
    """As many whole entries on each page as it holds."""
    page, number = "", 1
    for entry in entries:
        # A line break in a name must not pass for the start of another option.
        text = drawable(entry, hud).replace("\n", " ")
        is_option = regex.match(rf"{number}[.,:)]? ", text) is not None
        lead = f"{number} {drawable('…', hud)}" if is_option else ""
        number += is_option
        whole = _as_page(text, hud) or _as_page(text, hud, anywhere=True)
        if whole and page and hud.holds(f"{page}\n{whole}"):
            page += f"\n{whole}"
        elif text:
            if page:
                yield page
            *full, page = [whole] if whole else _flow(text, hud, lead)
            yield from full
    if page:
        yield page


def _flow(text: str, hud: Hud, lead: str = "") -> Iterator[str]:
    """All of `text`, over as many pages as it takes. `lead` opens each page after the first."""
    everything, place, before = characters(text), 0, ""
    while start := everything[place : place + hud.budget + 1]:
        end = room = max(1, _room(start, hud, before=before))
        if room < len(start):
            sentences = [end for end in _sentence_ends(start, room) if end > _EARLIEST_CUT * room]
            # An option's number is never left on a page by itself.
            words = [end for end in _word_ends(start, room) if place or not lead or end > 3]
            end = next(iter(sentences + words), room)
        if page := "".join(start[:end]).strip():
            yield wrap(before + page, hud)
        place, before = place + end, lead
        if everything[place : place + 1] in ([" "], ["\n"]):
            place += 1


def _room(start: list[str], hud: Hud, before: str = "", after: str = "") -> int:
    """How many of these characters fit on a page, between `before` and `after`."""

    def overflows(count: int) -> bool:
        return _as_page(before + "".join(start[:count]).strip() + after, hud) is None

    return bisect_left(range(1, len(start) + 1), True, key=overflows)


def _sentence_ends(start: list[str], room: int) -> list[int]:
    """Where sentences end within `room`, last first."""
    outline = "".join(character[0] for character in start)
    ends = [found.end() for found in _SENTENCE_END.finditer(outline)]
    return [end for end in reversed(ends) if end <= room]


def _word_ends(start: list[str], room: int) -> list[int]:
    return [end for end in range(min(room, len(start) - 1), 0, -1) if start[end].isspace()]


def _as_page(text: str, hud: Hud, *, anywhere: bool = False) -> str | None:
    """`text` wrapped, if it fits on one page."""
    if len(characters(text)) > hud.budget:
        return None
    page = wrap(text, hud, anywhere=anywhere)
    return page if hud.holds(page) else None


def wrap(text: str, hud: Hud, *, anywhere: bool = False) -> str:
    """Break lines between words, and inside one only if it is too long or `anywhere` is set."""
    if hud.columns is None:
        return text
    lines = []
    for paragraph in text.split("\n"):
        line, used = "", 0.0
        for piece in characters(paragraph) if anywhere else _pieces(paragraph, hud.columns, hud):
            needed = width(piece, hud)
            if used + needed > hud.columns:
                lines.append(line.rstrip(" "))
                line = piece.lstrip(" ")
                used = width(line, hud)
            else:
                line, used = line + piece, used + needed
        lines.append(line)
    return "\n".join(lines)


def _pieces(paragraph: str, columns: int, hud: Hud) -> Iterator[str]:
    """What a line may end after: each word with the space before it, a long one by character."""
    for word in regex.findall(r" ?[^ ]+", paragraph):
        if width(word.lstrip(" "), hud) <= columns:
            yield word
        else:
            yield from characters(word)
