"""What a skill is: its phrasings, and a handler that turns a request into a result."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, overload

from lapel.core.tags import scrub
from lapel.core.turn import MAX_OPTIONS, Awaiting, Reply, Status
from lapel.locales import wording
from lapel_bridge.reports import Outcome, Verdict

if TYPE_CHECKING:
    from lapel.skills.origin import Origin

MAX_QUESTION_CHARACTERS = 500
MAX_CHOICE_CHARACTERS = 80

_Ask = Callable[[Awaiting, str, tuple[str, ...]], Awaitable[object]]


@dataclass(frozen=True)
class Request:
    text: str
    slots: Mapping[str, str]
    """What filled the phrasing's slots. A number is given in figures."""
    device: Origin
    earlier: Mapping[str, str] = field(default_factory=dict)
    """In a follow-up, the slots of the exchange so far, the latest last."""
    _ask: _Ask | None = field(default=None, repr=False, compare=False)

    @overload
    async def ask(self, question: str, expect: type[bool] = bool) -> bool: ...
    @overload
    async def ask(self, question: str, expect: type[str] | Sequence[str]) -> str: ...

    async def ask(
        self, question: str, expect: type[bool] | type[str] | Sequence[str] = bool
    ) -> bool | str:
        """Ask the wearer for a yes or no (`bool`), free text (`str`), or one of some choices.

        Raises `asyncio.CancelledError` if the question is cancelled, replaced or expires.
        """
        if self._ask is None:
            raise RuntimeError("only a request that Lapel made can ask")
        text = _checked_text(question, MAX_QUESTION_CHARACTERS)
        if expect is bool:
            return bool(await self._ask(Awaiting.CONFIRMATION, text, ()))
        if expect is str:
            return str(await self._ask(Awaiting.TEXT, text, ()))
        if isinstance(expect, str) or not isinstance(expect, Sequence):
            raise TypeError("a question expects bool, str or a list of choices")
        choices = tuple(expect)
        labels = tuple(_checked_text(each, MAX_CHOICE_CHARACTERS) for each in choices)
        if not 2 <= len(set(map(str.casefold, labels))) == len(labels) <= MAX_OPTIONS:
            raise ValueError(f"a question has 2 to {MAX_OPTIONS} choices, all different")
        index = await self._ask(Awaiting.CHOICE, text, labels)
        assert isinstance(index, int)
        return choices[index]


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


def _checked_text(text: object, limit: int) -> str:
    """On one line, and without tags or markers."""
    if not isinstance(text, str):
        raise TypeError("a question and its choices are strings")
    if len(text) > limit or not (line := " ".join(scrub(text).split())):
        raise ValueError(f"a question or choice is blank, or has over {limit} characters")
    return line


def _reply(reply: Reply | str | None) -> Reply | None:
    return Reply(reply) if isinstance(reply, str) else reply
