"""Validates numbers and DTMF keys. Invalid input is refused, never repaired."""

import re

_LAYOUT = str.maketrans("", "", " -.()")


def dialable(number: str) -> str | None:
    """The number without separators. None for a service code, a pause or any other character."""
    bare = number.translate(_LAYOUT)
    return bare if re.fullmatch(r"\+?[0-9]{3,15}", bare) else None


def keypad(keys: str) -> str | None:
    bare = keys.replace(" ", "")
    return bare if re.fullmatch(r"[0-9*#A-D]{1,64}", bare) else None
