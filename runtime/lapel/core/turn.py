"""One request and its result."""

from dataclasses import asdict, dataclass
from typing import Any

from lapel.core.contacts import Candidate
from lapel.core.hearing import Reading
from lapel.core.replies import Reply
from lapel.core.response import Action, Awaiting, Option, Report


@dataclass(frozen=True)
class Turn:
    device: str | None
    """The origin."""
    heard: str
    reply: Reply | None
    """None when nothing is to be said."""
    clauses: tuple[Report, ...] = ()
    hud: tuple[str, ...] = ()
    awaiting: Awaiting | None = None
    options: tuple[Option, ...] = ()
    actions: tuple[Action, ...] = ()
    readings: tuple[Reading, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    shown_on: tuple[str, ...] = ()
    """Other devices that acknowledged a reply."""
    ms: int = 0

    def as_json(self) -> dict[str, Any]:
        """The `turn` event."""
        return {
            "event": "turn",
            "device": self.device,
            "heard": self.heard,
            "clauses": [asdict(clause) for clause in self.clauses],
            "reply": self.reply.text if self.reply else None,
            "hud": list(self.hud),
            "awaiting": self.awaiting,
            "options": [
                {"name": o.name, "label": o.label, "number": o.number} for o in self.options
            ],
            "actions": [asdict(action) for action in self.actions],
            "readings": [
                {"text": each.text, "score": round(each.score, 3), "sure": each.sure}
                for each in self.readings
            ],
            "candidates": [
                {"name": each.contact.display_name, "match": each.match, "score": each.score}
                for each in self.candidates[:10]
            ],
            "attachments": [
                {"name": each.name, "media_type": each.media_type, "bytes": len(each.content)}
                for each in (self.reply.attachments if self.reply else ())
            ],
            "shown_on": list(self.shown_on),
            "ms": self.ms,
        }
