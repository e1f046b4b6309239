"""Normalises text for the phonemiser, which has markup of its own and reads numbers as amounts."""

import re
import unicodedata

from anyascii import anyascii

from lapel.locales import numbers, voice

_PHONE_NUMBER = re.compile(
    r"\+\d[\d ().-]{5,}\d"  # international
    r"|(?:\(\d{3}\) ?|\b(?:\d{3}[ .-])?)\d{3}[.-]\d{4}\b"  # (202) 555-0101
    r"|(?<![\d.,$£€])(?:\d{7,}|0\d{3,}|911)\b"
)
_LAST_LATIN = "\u024f"


def speakable(text: str, *, latin: bool = True) -> str:
    """`latin` is for voices that know no other script."""
    text = unicodedata.normalize("NFC", text)
    text = re.sub(r"(?<=\w)[ \t]*[\r\n]+(?=\s*\S)", ". ", text)
    text = "".join(_character(each, latin) for each in text)
    text = voice.ABBREVIATED_TITLE.sub(r"\1", text)
    return " ".join(_PHONE_NUMBER.sub(_digit_by_digit, text).split())


def _character(character: str, latin: bool) -> str:
    category = unicodedata.category(character)
    if category == "Cf":  # joiners and soft hyphens sit inside words
        return ""
    if category[0] == "C" or character in "[]":  # commands and raw phonemes, to espeak
        return " "
    if latin and character > _LAST_LATIN and category[0] in "LM":
        return anyascii(character)
    return character


def _digit_by_digit(number: re.Match[str]) -> str:
    digits = re.sub(r"\D", "", number[0])
    head, groups = digits[:-4], [digits[-4:]]
    while head:
        head, groups = head[:-3], [head[-3:], *groups]
    plus = f"{numbers.INTERNATIONAL_PREFIX} " if number[0].startswith("+") else ""
    return plus + ", ".join(" ".join(group) for group in groups)
