"""Turns bytes into text when their encoding is not stated."""

import math
from collections.abc import Iterable
from typing import NamedTuple


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(raw: bytes, encodings: Iterable[str]) -> Decoded:
    """Decode with the likeliest of `encodings`. Raises `UnicodeError` if none of them fits."""
    from charset_normalizer import from_bytes

    # By default the library rejects text that looks unlike prose, as names and numbers do, and
    # obeys any "charset=" in the text.
    best = from_bytes(
        raw, cp_isolation=list(encodings), threshold=math.inf, preemptive_behaviour=False
    ).best()
    if best is None:
        raise UnicodeError("none of the expected encodings fits")
    return Decoded(str(best), best.encoding)
