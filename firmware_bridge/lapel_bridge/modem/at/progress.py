"""Following calls. The modem's list is the evidence; its notices say when to look, and why."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from lapel_bridge.errors import LinkError
from lapel_bridge.events import CallState, Listener
from lapel_bridge.modem.at import lines
from lapel_bridge.modem.at.channel import Channel, Unanswered
from lapel_bridge.modem.call_tracker import Call, CallTracker
from lapel_bridge.waiting import wait

_ENDINGS = {"BUSY": CallState.BUSY, "NO ANSWER": CallState.UNANSWERED}
_DROPPED = "NO CARRIER"


@dataclass
class Attempt:
    """What the modem has said since we dialled."""

    beside: Call | None
    """The call that was there before, as one may be in an emergency."""
    state: CallState | None = None
    ending: str = ""


class Progress:
    def __init__(self, channel: Channel, tell: Listener) -> None:
        self._channel = channel
        self._timing = channel.timing
        self._looking = asyncio.Lock()
        self._stirred = asyncio.Event()
        self._knows_list = False
        self._directions_listed: set[bool] = set()
        self._assumed_until = 0.0
        self._alert_until = 0.0
        self.board = CallTracker(tell)
        self.attempt: Attempt | None = None

    async def watch(self) -> None:
        """Follow a call for as long as there may be one, and sleep otherwise."""
        while True:
            alert = self.board.call or monotonic() < self._alert_until
            await wait(self._stirred, self._timing.poll if alert else None)
            self._stirred.clear()
            with suppress(Unanswered):  # the next look finds out whether it is gone for good
                await self.look()

    def stay_alert(self, seconds: float) -> None:
        self._alert_until = monotonic() + seconds
        self._stirred.set()

    async def look(self) -> bool:
        """Bring the board up to date. False if the modem can list its calls, and would not."""
        async with self._looking:
            calls = await self._list()
            if self.board.call and not calls:  # a stray OK reads as an empty list, so ask twice
                calls = await self._list()
            if calls is None and self._knows_list:
                return False
            if calls or not self._still_assumed():
                self.board.update(calls or [])
            return True

    async def glance(self) -> bool:
        try:
            return await self.look()
        except LinkError:
            return False

    def assume(self, call: Call) -> None:
        """Believe in a call that the modem has mentioned but not listed."""
        lasts = self._timing.ring if call.state is CallState.INCOMING else float("inf")
        self._assumed_until = monotonic() + lasts
        self.board.update([call])

    def ended(self, word: str = "") -> None:
        self._assumed_until = 0
        if self.attempt and self.attempt.ending in ("", _DROPPED):
            self.attempt.ending = word or self.attempt.ending
        if self.board.call and not self.board.call.incoming:
            self.board.ending = self.board.ending or _ENDINGS.get(word)

    def notice(self, line: lines.Line) -> None:
        if line.text in ("RING", "+CRING: VOICE"):
            self._assumed_until = monotonic() + self._timing.ring
        elif line.name == "+CLIP":
            # Announced at once, since the port may be taken up by a text for a long while.
            if not self.board.call:
                self.assume(Call(None, CallState.INCOMING, lines.caller(line), incoming=True))
        elif line.text in lines.CALL_RESULTS:
            self.ended(line.text)
        elif line.name == "VOICE CALL":
            state = CallState.ACTIVE if line.value == "BEGIN" else CallState.ENDED
            self._heard_of(Call(None, state, "", incoming=False))
        elif line.name == "+CLCC" and (call := lines.voice_call(line)):
            self._heard_of(call)
        elif line.name not in ("+CCWA", "MISSED_CALL"):
            return
        self._stirred.set()

    def _still_assumed(self) -> bool:
        """The list overrules a notice only once it has been seen to show such calls."""
        call = self.board.call
        if not call or call.incoming in self._directions_listed:
            return False
        return monotonic() < self._assumed_until

    def _heard_of(self, call: Call) -> None:
        if call.state.over:
            self.ended()
        attempt = self.attempt
        if not attempt or call.incoming or (attempt.beside and call.continues(attempt.beside)):
            return
        if not call.state.over:
            attempt.state, attempt.ending = call.state, ""
        elif attempt.state:  # or it is the end of an earlier call
            attempt.ending = attempt.ending or _DROPPED

    async def _list(self) -> list[Call] | None:
        reply = await self._channel.command("AT+CLCC")
        self._knows_list |= reply.ok
        latest = {}  # a notice of a change can land inside the list
        for call in filter(None, map(lines.voice_call, reply.lines)):
            latest[call.id] = call
            self._directions_listed.add(call.incoming)
            self._heard_of(call)
        return [call for call in latest.values() if not call.state.over] if reply.ok else None
