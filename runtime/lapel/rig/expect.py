"""What a step expects, what was seen, and where the two differ. No I/O."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from lapel.core.phone_numbers import normalise

T = TypeVar("T")
Awaiting = Literal[
    "nothing", "choice", "confirmation", "narrowing", "recipient", "number", "text", "device"
]


@dataclass(frozen=True)
class Text:
    to: str
    text: str | None = None
    """None matches any text."""


@dataclass(frozen=True)
class Expect:
    reply: str | tuple[str, ...] | bool | None = None
    reply_lacks: str | tuple[str, ...] | None = None
    hud: str | tuple[str, ...] | None = None
    heard: str | None = None
    awaiting: Awaiting | None = None
    outcome: Literal["succeeded", "failed", "uncertain", "partial"] | None = None
    call: Literal["none", "outgoing", "incoming", "active"] | None = None
    dialled: str | tuple[str, ...] | None = None
    texted: Text | tuple[Text, ...] | None = None
    on: str | None = None
    """The device that must dial or text. Absent: the step's own."""
    nothing_on_wire: bool | None = None
    within_ms: float | None = None

    def __post_init__(self) -> None:
        for key, value in self.given.items():
            if value == () or any(isinstance(v, str) and not v.strip() for v in several(value)):
                raise ValueError(f"{key} is empty, so it cannot fail; fill it in or remove it")
        if self.reply is True:
            raise ValueError(
                "reply cannot be true; give words that it must hold, or false for none"
            )
        if self.nothing_on_wire is False:
            raise ValueError("nothing_on_wire cannot be false; use dialled or texted")
        if self.nothing_on_wire and (self.dialled or self.texted):
            raise ValueError("nothing_on_wire cannot go with dialled or texted; keep one")
        if self.on and not (self.dialled or self.texted):
            raise ValueError("on names the device for dialled or texted; add one of those")
        if self.within_ms is not None and not 0 < self.within_ms <= 3_600_000:
            raise ValueError("within_ms must be above 0 and at most 3600000")

    @property
    def given(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if value is not None}

    @property
    def numbers(self) -> list[str]:
        return [*several(self.dialled), *(text.to for text in several(self.texted))]


@dataclass(frozen=True)
class Outgoing:
    """A call or a message."""

    device: str
    number: str
    text: str | None = None
    """None for a call."""
    confirmed: bool = True
    """False when real hardware could not tell whether it went."""

    def __str__(self) -> str:
        what = "a call" if self.text is None else f"the text {quoted(self.text)}"
        return f"{what} to {self.number} from '{self.device}'"


@dataclass(frozen=True)
class Page:
    device: str
    text: str
    fits: bool = True


@dataclass(frozen=True)
class Seen:
    """Everything that happened during one step."""

    device: str
    region: str = "US"
    heard: str | None = None
    replies: tuple[str, ...] = ()
    pages: tuple[Page, ...] = ()
    awaiting: str = "nothing"
    call: str = "none"
    outcomes: tuple[str, ...] = ()
    outgoing: tuple[Outgoing, ...] = ()
    """What reached the far end of the wire."""
    claimed: tuple[Outgoing, ...] = ()
    """What Lapel reported as done."""
    commands: tuple[str, ...] = ()
    """Every command to dial, send, answer, hang up or key, whether or not it was carried out."""
    barred: tuple[str, ...] = ()
    """Numbers that the allow-list kept from the wire."""
    ms: float = 0

    @property
    def reply(self) -> str:
        return " ".join(self.replies)


def failures(expect: Expect, seen: Seen) -> list[str]:
    """One sentence for each thing that is wrong."""
    checks = (_traffic, _words, _screen, _state)
    return [failure for check in checks for failure in check(expect, seen)]


def several(value: T | tuple[T, ...] | None) -> tuple[T, ...]:
    return () if value is None else value if isinstance(value, tuple) else (value,)


def quoted(text: str) -> str:
    return f'"{text}"'.replace("\n", "\\n")


def _traffic(expect: Expect, seen: Seen) -> Iterator[str]:
    device, left = expect.on or seen.device, list(seen.outgoing)
    calls = [("a call", Text(number)) for number in several(expect.dialled)]
    texts = [
        ("a text" if text.text is None else f"the text {quoted(text.text)}", text)
        for text in several(expect.texted)
    ]
    for what, want in calls + texts:
        number = normalise(want.to, seen.region)
        found = [
            each
            for each in left
            if (each.device, normalise(each.number, seen.region)) == (device, number)
            and (each.text is None) == (what == "a call")
            and want.text in (None, each.text)
        ]
        if not found:
            yield f"Expected {what} to {number} from '{device}', but {_instead(left, seen)}."
            return
        left.remove(found[0])
        if not (found[0].confirmed or expect.outcome):
            yield f"Expected {found[0]}, but the device could not confirm it."
    yield from _unexpected(expect, seen, left)


def _instead(left: Sequence[Outgoing], seen: Seen) -> str:
    if left:
        return f"the wire carried {' and '.join(map(str, left))}"
    return "nothing more went out" if seen.outgoing else "nothing went out"


def _unexpected(expect: Expect, seen: Seen, unexpected: Sequence[Outgoing]) -> Iterator[str]:
    for each in unexpected:
        yield f"The wire carried {each}, which this step does not expect."
    if expect.nothing_on_wire and seen.commands and not unexpected:
        yield f"Expected nothing on the wire, but it carried {', '.join(seen.commands)}."
    if expect.outcome != "failed":
        for number in seen.barred:
            yield f"Lapel tried to reach {number}, which the allow-list kept from the wire."
    for each in seen.claimed:
        if each not in seen.outgoing:
            yield f"Lapel reported {each} as done, but it never reached the far end."


def _words(expect: Expect, seen: Seen) -> Iterator[str]:
    whole = seen.reply
    actual = f"it was {quoted(whole)}" if seen.replies else "there was none"
    if isinstance(expect.reply, bool):
        if seen.replies:
            yield f"Expected no reply, but {actual}."
    else:
        for words in several(expect.reply):
            if not _contains(whole, words):
                yield f"Expected the reply to hold {quoted(words)}, but {actual}."
    for words in several(expect.reply_lacks):
        if _contains(whole, words):
            yield f"Expected the reply to lack {quoted(words)}, but {actual}."
    if expect.heard and not _contains(seen.heard or "", expect.heard):
        actually = quoted(seen.heard) if seen.heard else "nothing"
        yield f"Expected Lapel to hear {quoted(expect.heard)}, but it heard {actually}."


def _screen(expect: Expect, seen: Seen) -> Iterator[str]:
    for page in seen.pages:
        if not page.fits:
            yield f"The page {quoted(page.text)} does not fit the HUD of '{page.device}'."
    pages = [page.text for page in seen.pages if page.device == seen.device]
    rest, after = pages, ""
    for words in several(expect.hud):
        place = next((n for n, page in enumerate(rest) if _contains(page, words)), None)
        if place is None:
            showed = ", then ".join(map(quoted, pages)) or "nothing"
            yield f"Expected the HUD to show {quoted(words)}{after}, but it showed {showed}."
            return
        rest, after = rest[place:], f" after {quoted(words)}"


def _state(expect: Expect, seen: Seen) -> Iterator[str]:
    if expect.awaiting and expect.awaiting != seen.awaiting:
        yield f"Expected awaiting to be {expect.awaiting}, but it was {seen.awaiting}."
    if expect.call and expect.call != seen.call:
        yield f"Expected the call to be {expect.call}, but it was {seen.call}."
    if expect.outcome and set(seen.outcomes) != {expect.outcome}:
        actual = f"it was {', then '.join(seen.outcomes)}" if seen.outcomes else "nothing was tried"
        yield f"Expected the outcome {expect.outcome}, but {actual}."
    if expect.within_ms and seen.ms > expect.within_ms:
        yield f"Expected it within {expect.within_ms:g} ms, but it took {seen.ms:.1f} ms."


def _contains(text: str, words: str) -> bool:
    """Case and line breaks do not count."""
    return " ".join(words.casefold().split()) in " ".join(text.casefold().split())
