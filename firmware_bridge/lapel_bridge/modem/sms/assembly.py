"""Reassembles concatenated messages."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import groupby

from lapel_bridge.modem.sms.pdu import Part, join_parts
from lapel_bridge.reports import TextReceived

# Senders reuse references, so it takes time to tell messages apart. Parts are sent in order, even
# if they do not arrive so.
_SENT_IN_ORDER = timedelta(hours=6)
_SENT_OUT_OF_ORDER = timedelta(minutes=1)


@dataclass
class Message:
    parts: dict[int, Part] = field(default_factory=dict)

    @property
    def in_order(self) -> list[Part]:
        return [part for _, part in sorted(self.parts.items())]

    @property
    def complete(self) -> bool:
        return len(self.parts) == self.in_order[0].place.total

    def accepts(self, part: Part) -> bool:
        """Parts must be offered oldest first."""
        first = next(iter(self.parts.values()))
        in_order = part.place.number > first.place.number
        apart = abs(part.sent_at - first.sent_at) if part.sent_at and first.sent_at else timedelta()
        return (
            (part.sender, part.place.reference, part.place.total)
            == (first.sender, first.place.reference, first.place.total)
            and part.place.number not in self.parts
            and apart < (_SENT_IN_ORDER if in_order else _SENT_OUT_OF_ORDER)
        )

    def rest_is_among(self, others: Iterable[Part]) -> bool:
        ours = self.in_order
        merged = assemble([*others, *ours])
        return any(message.complete and ours[0] in message.in_order for message in merged)

    def received(self) -> TextReceived | None:
        """The message for its reader, with an ellipsis for what never came. None if it is data."""
        parts = self.in_order
        if all(part.text is None for part in parts):
            return None
        texts: list[str] = []
        numbers = range(1, parts[0].place.total + 1)
        for present, run in groupby(numbers, self.parts.__contains__):
            texts += [self.parts[number].text or "" for number in run] if present else ["…"]
        # Parts are deleted in order, so whatever a crash leaves behind still has this key.
        last = parts[-1]
        key = key_of(last.sender, last.sent_at, last.place.reference, last.place.number, last.text)
        return TextReceived(last.sender, join_parts(texts), parts[0].sent_at, key)


def key_of(*values: object) -> str:
    return hashlib.sha256(ascii([str(value) for value in values]).encode()).hexdigest()[:32]


def assemble(parts: Iterable[Part]) -> list[Message]:
    """Group parts, which may come in any order and more than once. The oldest is first."""
    messages: list[Message] = []
    unique = dict.fromkeys(parts)
    for part in sorted(unique, key=lambda part: part.sent_at.timestamp() if part.sent_at else 0):
        target = next((message for message in reversed(messages) if message.accepts(part)), None)
        if target is None:
            messages.append(target := Message())
        target.parts[part.place.number] = part
    return messages
