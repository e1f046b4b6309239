"""The syntax of a voice agent's tags and of hardware markers, and how to strip them."""

import json
import re
from dataclasses import dataclass
from typing import Any

TAG = re.compile(r"\[ ?(voice[-_ ]instruction|transcript|handled|reply) ?\]", re.IGNORECASE)
SPEAKER_TAG = (
    r"\[ ?(?:(?:unknown[ _])?speaker|user|voice)(?:[ _-]?(?:id|name))?"
    r"(?: ?[:=][^][\n]{0,80}| [-–] [^][\n]{1,40}|[ _]?\d{1,3})?\]"
)
SPEAKER_LABEL = r"(?:unknown speaker|speaker(?: ?[-–] ?[^:\n\[]{1,40}|[ _]?\d{1,3}))\s?:"
_MARKER = re.compile(r"\[ ?HW ?: ?([^][:\s{]*) ?", re.IGNORECASE)
_LEFTOVER = re.compile(rf"{TAG.pattern}|{SPEAKER_TAG}|^{SPEAKER_LABEL}", re.I | re.MULTILINE)


@dataclass(frozen=True)
class Marker:
    path: str
    arguments: dict[str, Any] | None
    """Empty when the marker has none, and None when it is malformed and must not be invoked."""


def split_markers(reply: str) -> tuple[tuple[Marker, ...], str]:
    """The markers that a reply opens with, and the reply without them."""
    markers = []
    reply = reply.lstrip()
    while opening := _MARKER.match(reply):
        marker, end = _marker(reply, opening)
        markers.append(marker)
        reply = reply[end:].lstrip()
    return tuple(markers), reply


def scrub(text: str) -> str:
    """Remove every tag and marker, for text that the user did not say."""
    # Removing one can join the halves of another, so go on until none is left.
    while True:
        if opening := _MARKER.search(text):
            start, end = opening.start(), _marker(text, opening)[1]
        elif tag := _LEFTOVER.search(text):
            start, end = tag.span()
        else:
            return text.strip()
        before, after = text[:start], text[end:]
        text = before + (after.lstrip(" ") if before[-1:] in ("", " ", "\n") else after)


def _marker(text: str, opening: re.Match[str]) -> tuple[Marker, int]:
    """The marker that starts here, and where it ends."""
    path, position = opening[1], opening.end()
    arguments: object = {}
    if text.startswith(":", position):
        start = len(text) - len(text[position + 1 :].lstrip())
        try:
            arguments, position = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError):
            arguments = None
    if closing := re.compile(r"\s*\]").match(text, position):
        valid = arguments if isinstance(arguments, dict) and path.startswith("/") else None
        return Marker(path, valid), closing.end()
    return Marker(path, None), _end_of_malformed(text, position)


def _end_of_malformed(text: str, position: int) -> int:
    """Past the bracket that balances the marker's own, or else the end of the line."""
    depth = 1
    for bracket in re.compile(r"[][\n]").finditer(text, position):
        depth += {"[": 1, "]": -1}.get(bracket[0], -depth)
        if depth == 0:
            return bracket.end()
    return len(text)
