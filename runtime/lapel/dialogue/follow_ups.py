"""A device's last exchange with a skill, which a later request may follow up."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lapel.core.turn import Reply

FOLLOW_UP_SECONDS = 600


@dataclass(frozen=True)
class Exchange:
    skill: str
    subject: str
    """The device that it is about: another one, if that device's reply was shown here."""
    began: float
    slots: Mapping[str, str] = field(default_factory=dict)
    said: str = ""


@dataclass
class FollowUps:
    last: Exchange | None = None

    def current(self, now: float) -> Exchange | None:
        return self.last if self.last and now - self.last.began < FOLLOW_UP_SECONDS else None

    def record(self, exchange: Exchange, subject: "FollowUps", now: float) -> None:
        """`subject` is the state of the device that the exchange is about."""
        # A follow-up does not extend access to another device's data.
        self.last = replace(exchange, began=now) if subject is self else exchange
        if subject is not self and subject.last and subject.last.began == exchange.began:
            subject.last = replace(subject.last, slots=exchange.slots)

    def share(self, other: "FollowUps", origin: str, shown: Reply) -> None:
        """The origin's reply went to `other`, which may follow it up if it was a skill's."""
        last = self.last
        shared = last and last.subject == origin and last.said and last.said in shown.text
        other.last = last if shared else None

    def forget(self, subject: str) -> None:
        if self.last and self.last.subject == subject:
            self.last = None
