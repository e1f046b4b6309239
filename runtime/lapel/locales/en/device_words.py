"""Words in and around the name of a device: "on my living room telly, please"."""

import re

from lapel.core.phrases import Phrase, synonyms

from .numbers import DIGITS

LEAD_IN = Phrase(
    "please|ok|okay|yes|no|um|uh|just|(show|put|display|bring) [me] (it|that|this)",
    "up|on|from|use|using|my|the|our|your",
)
CLOSING = Phrase("please|thanks|thank you|then|instead")
LINKING = {"in", "at", "for", "the", "my", "our"}  # "the TV in the living room"
PRONOUN = "1"
"""Ends a description, as in "the big one", once `canonical` has written it in figures."""

_SYNONYMS = {word: str(value) for value, word in enumerate(DIGITS) if value} | synonyms(
    "tv television telly, phone cell cellphone mobile smartphone telephone, screen display"
)


def rejoin(text: str) -> str:
    """Close up the words that punctuation would split: "t.v.", "omar's"."""
    return re.sub(r"['’]s\b", "s", re.sub(r"\bt\.? ?v\b", "tv", text))


def canonical(text: str) -> str:
    """Replace each synonym by its standard word: "cell phone two" is "phone 2"."""
    standard = " ".join(_SYNONYMS.get(word, word) for word in text.split())
    return re.sub(r"\bphone phone\b", "phone", standard)
