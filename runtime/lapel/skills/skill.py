"""What a skill is: its phrasings, and a handler that turns a request into a result."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lapel.core.replies import Reply
from lapel.core.response import Status
from lapel.locales.en import wording
from lapel_bridge.outcome import Outcome, Verdict

if TYPE_CHECKING:
    from lapel.skills.origin import Origin


@dataclass(frozen=True)
class Request:
    text: str
    slots: Mapping[str, str]
    """What filled the phrasing's slots. A number is given in figures."""
    device: Origin
    earlier: Mapping[str, str] = field(default_factory=dict)
    """In a follow-up, the slots of the exchange so far, the latest last."""


@dataclass(frozen=True)
class Result:
    """How a clause ended, and what to say. Plain text makes a short reply, and None makes none."""

    status: Status
    reply: Reply | None

    @classmethod
    def done(cls, reply: Reply | str | None = None) -> Result:
        return cls(Status.DONE, _reply(reply))

    @classmethod
    def failed(cls, reply: Reply | str) -> Result:
        return cls(Status.FAILED, _reply(reply))

    @classmethod
    def unsupported(cls, reply: Reply | str) -> Result:
        """For a device that lacks the capability."""
        return cls(Status.UNSUPPORTED, _reply(reply))

    @classmethod
    def of(
        cls, outcome: Outcome, reply: Reply | str, doing: str = wording.UNNAMED_ACTION
    ) -> Result:
        """`reply` if the command succeeded. Otherwise the failure, as in "I couldn't `doing`"."""
        if outcome.ok:
            return cls.done(reply)
        status = Status.FAILED if outcome.verdict is Verdict.FAILED else Status.UNCERTAIN
        return cls(status, wording.command_failed(doing, outcome))


class Skill(ABC):
    """One instance serves every device. Its handler runs on a thread and event loop of its own."""

    name: str
    """Reported as the clause's intent."""
    phrasings: Sequence[str]
    """Each fits a whole clause: "(roll|throw) [a] die [with {sides:number} sides]"."""
    follow_ups: Sequence[str] = ()
    """Phrasings that apply only while this was the last skill used."""
    example: str = ""
    """What "help" offers for it."""
    timeout: float = 10.0
    """Seconds after which the clause fails."""

    def works_on(self, device: Origin) -> bool:
        """Whether "help" should offer it there."""
        return True

    @abstractmethod
    async def handle(self, request: Request) -> Result: ...


def _reply(reply: Reply | str | None) -> Reply | None:
    return Reply(reply) if isinstance(reply, str) else reply
