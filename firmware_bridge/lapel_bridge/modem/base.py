"""The interface of a modem backend."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from lapel_bridge.events import Listener
from lapel_bridge.outcome import Outcome, Reason, Verdict


@dataclass(frozen=True)
class ModemStatus:
    model: str = ""
    problem: Reason | None = None
    """What prevents a call right now."""
    signal_dbm: int | None = None
    roaming: bool = False


class CallAudio(ABC):
    """The sound of one call: mono, signed 16-bit, little-endian, `rate` samples a second."""

    rate: int

    @abstractmethod
    async def read(self) -> bytes:
        """What the other person says, in whole samples. Empty once the call is over."""

    @abstractmethod
    def write(self, pcm: bytes) -> None:
        """What the user says. Never waits: sound that the modem cannot take in time is dropped."""

    @abstractmethod
    async def close(self) -> None: ...


class Modem(ABC):
    """Actions never raise and are never retried: each ends in one `Outcome`."""

    @abstractmethod
    async def open(self, listener: Listener) -> None:
        """Start up, or raise `LinkError`. After that the modem reconnects by itself."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def status(self) -> ModemStatus: ...

    @abstractmethod
    async def dial(self, number: str, *, emergency: bool = False) -> Outcome:
        """Succeeds once the modem shows the call under way."""

    @abstractmethod
    async def answer(self) -> Outcome: ...

    @abstractmethod
    async def hang_up(self) -> Outcome:
        """End the call, or decline the one that is ringing."""

    @abstractmethod
    async def send_tones(self, keys: str) -> Outcome: ...

    @abstractmethod
    async def send_text(self, number: str, text: str) -> Outcome: ...

    async def open_audio(self) -> CallAudio | None:
        """The active call's sound, or None when it does not pass through this board."""
        return None


def partial_outcome(outcome: Outcome, confirmed: int, parts: int) -> Outcome:
    """The outcome of an action in several parts, given that of the part that stopped it."""
    if not confirmed:
        return outcome
    return Outcome(Verdict.PARTIAL, outcome.reason, {"confirmed": confirmed, "parts": parts})


async def send_keys(keys: str, send_key: Callable[[str], Awaitable[Outcome]]) -> Outcome:
    """Send DTMF keys one at a time, stopping at the first that does not succeed."""
    for sent, key in enumerate(keys):
        if not (outcome := await send_key(key)).ok:
            return partial_outcome(outcome, sent, len(keys))
    return Outcome.succeeded()
