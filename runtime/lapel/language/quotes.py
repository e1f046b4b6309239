"""Telling quotation marks from apostrophes, and finding where a quotation ends."""

import re
from collections.abc import Iterator

_DOUBLE, _SINGLE = '"“”„«»', "'‘’"
_MAX_DEPTH = 4


def opens(text: str, index: int = 0) -> bool:
    """Whether a quotation may begin at this position."""
    if index + 1 >= len(text) or text[index] not in _DOUBLE + _SINGLE:
        return False
    if text[index] in "“„«‘" and not text[index - 1 : index].isalnum():
        return True
    return (index == 0 or text[index - 1] in " \t\n:([") and not text[index + 1].isspace()


def endings(text: str, start: int = 0) -> Iterator[int]:
    """Where the quotation that opens at `start` may close.

    There can be several places, since the apostrophe of "the boys' car" looks like one.
    """
    if not opens(text, start):
        return
    marks = _DOUBLE if text[start] in _DOUBLE else _SINGLE
    depth = 1
    for mark in re.compile(f"[{marks}]").finditer(text, start + 1):
        index = mark.start()
        if opens(text, index):
            if depth in (0, _MAX_DEPTH):
                return
            depth += 1
        elif not text[index + 1 : index + 2].isalnum():
            depth = max(depth - 1, 0)
            if depth == 0:
                yield index


def quotations(text: str) -> Iterator[tuple[str, str]]:
    """Each way to read the text as a quotation and what follows it."""
    return ((text[1:end], text[end + 1 :]) for end in endings(text))
