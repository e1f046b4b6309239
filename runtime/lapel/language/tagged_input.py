"""Input that a voice agent has tagged: which part is the request, and where it came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from lapel.core.intents import Call, Message
from lapel.core.tags import SPEAKER_LABEL, SPEAKER_TAG, TAG
from lapel.language import quotes
from lapel.language.clauses import MAX_CHARACTERS, check_length, understand
from lapel.locales import grammar

MAX_TAGGED_CHARACTERS = 10 * MAX_CHARACTERS
"""Leaves room for a transcript, or for an agent's whole answer."""
_MAX_TAGS = 16  # any more are text


class Source(StrEnum):
    VOICE = "voice"
    INSTRUCTION = "instruction"
    TRANSCRIPT = "transcript"
    """A transcript alone, which never calls or sends without a yes."""
    HISTORY = "history"
    """Already handled by the agent: nothing is to be said or done."""


@dataclass(frozen=True)
class Input:
    text: str
    source: Source = Source.VOICE
    reply: str | None = None
    """What the agent answered, in history."""


_Tag = re.Match[str]
_SPEAKER_ASIDE = r"\(speaker ?[:=][^()\n]{0,80}\)"
_SPEAKERS = re.compile(
    rf"[\s\ufeff]*(?:(?:{SPEAKER_TAG}|{SPEAKER_LABEL}|{_SPEAKER_ASIDE}):?\s*)*", re.IGNORECASE
)
_LAST_SPEAKER = re.compile(rf"(?:{SPEAKER_TAG}|{_SPEAKER_ASIDE})\Z", re.IGNORECASE)


def untag(text: str) -> Input:
    """What the user said, and its source.

    Tags count only in input that opens with one. Otherwise they are text.
    """
    check_length(text, MAX_TAGGED_CHARACTERS)
    text = _without_speaker(text)
    if not TAG.match(text):
        return Input(_without_last_speaker(text))
    parts: dict[str, str] = {}
    for tag, part in _parts(text):
        parts[tag] = f"{parts.get(tag, '')}\n{part}".strip()
    if "handled" in parts or "reply" in parts:
        said = parts.get("handled") or parts.get("instruction") or parts.get("transcript", "")
        return Input(said, Source.HISTORY, parts.get("reply"))
    if parts.get("instruction") or "transcript" not in parts:
        return Input(parts["instruction"], Source.INSTRUCTION)
    return Input(parts["transcript"], Source.TRANSCRIPT)


def _without_speaker(text: str) -> str:
    return _SPEAKERS.sub("", text, count=1).strip()


def _parts(text: str) -> Iterator[tuple[str, str]]:
    """Each routing tag's name, with the text that follows it."""
    current, *later = islice(TAG.finditer(text), _MAX_TAGS)
    for index, tag in enumerate(later, 1):
        if _starts_part(text, current, tag, later[index:]):
            yield _name(current), _said(text[current.end() : tag.start()])
            current = tag
    yield _name(current), _said(text[current.end() :])


def _name(tag: _Tag) -> str:
    name = tag[1].lower()
    return "instruction" if name.startswith("voice") else name


def _said(part: str) -> str:
    return _without_last_speaker(_without_speaker(part.removeprefix(":")))


def _without_last_speaker(said: str) -> str:
    speaker = _LAST_SPEAKER.search(said)
    if speaker and (_starts_line(said, speaker) or not _expects_more(said[: speaker.start()])):
        return said[: speaker.start()].rstrip()
    return said


def _starts_part(text: str, current: _Tag, tag: _Tag, later: list[_Tag]) -> bool:
    """Whether a tag starts a new part, as opposed to being among the user's words."""
    said = _without_speaker(text[current.end() : tag.start()])
    if not said or _name(current) in ("handled", "reply"):
        return True
    if _is_quoted(text, current.end(), tag.start()):
        return False
    if _starts_line(text, tag):
        return True
    if grammar.AFTER_TAG_MENTION.match(text, tag.end()):
        return False
    to_come = {_name(other) for other in later}
    # A transcript may break off after any word, but an instruction does not end in "the".
    whole = _name(current) == "instruction" or _name(tag) in to_come
    if whole and grammar.BEFORE_TAG_MENTION.search(said[-10:]):
        return False
    if not _expects_more(said):
        return True
    # Inside a message a tag is text, unless it completes an instruction-transcript pair.
    seen = {_name(other) for other in TAG.finditer(text, 0, current.end())}
    if _name(tag) in {"instruction", "transcript"} - seen:
        echoes = text[tag.end() :].lower().split()[:2] == said.lower().split()[:2]
        return echoes or _name(tag) not in to_come
    return _name(tag) == "handled" and "reply" in to_come and "instruction" not in seen | to_come


def _starts_line(text: str, tag: _Tag) -> bool:
    return text[: tag.start()].rstrip(" \t").endswith("\n")


def _is_quoted(text: str, start: int, position: int) -> bool:
    while start < position:
        start = next(quotes.endings(text, start), start) + 1
    return start > position


def _expects_more(said: str) -> bool:
    """Whether what comes next would be a message's text, or a name."""
    clauses = understand(said[:MAX_CHARACTERS])
    return bool(clauses) and (
        isinstance(clauses[-1].intent, Message) or clauses[-1].intent == Call()
    )
