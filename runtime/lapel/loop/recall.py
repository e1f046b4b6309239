"""Works out from the journal who is meant by "redial", "call back" and "reply"."""

import time
from collections.abc import Sequence

from lapel.devices.journal import Entry, Journal
from lapel.dialogue.effects import Recall

_AMBIGUOUS_SECONDS = 120
"""Calls or texts from two people within this time leave it unclear who is meant."""
_STALE_SECONDS = 6 * 3600


def recall(
    journal: Journal, asked: Recall, just_read: Sequence[Entry]
) -> tuple[Entry, bool] | None:
    """The likeliest entry, and whether it is certain."""
    if asked.who == "dialled":
        calls = journal.entries(asked.device, kind="call", incoming=False, limit=1)
        return (calls[0], True) if calls else None
    arrivals = journal.entries(asked.device, incoming=True, limit=50)
    kind = "call" if asked.who == "rang" else "sms"
    # What was just read out is what "reply" means, whatever has come since.
    read = list(reversed(just_read)) if asked.who == "wrote" else []
    candidates = read or [entry for entry in arrivals if entry.kind == kind] or arrivals
    if not candidates:
        return None
    last = candidates[0]
    rivals = [entry for entry in candidates if read or last.at - entry.at < _AMBIGUOUS_SECONDS]
    if asked.who == "rang" or read:
        rivals += [entry for entry in arrivals if entry.id > last.id]
    fresh = bool(read) or time.time() - last.at < _STALE_SECONDS
    return last, fresh and all(entry.number == last.number for entry in rivals)
