"""Turns a modem's list of calls into `CallChanged` events. No I/O."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from lapel_bridge.reports import CallChanged, CallState, Listener, Reason

_PLACING = (CallState.DIALLING, CallState.RINGING)


@dataclass(frozen=True)
class Call:
    id: str | None
    """None while the call is known only from a URC, such as RING."""
    state: CallState
    number: str
    incoming: bool
    background: bool = False
    """Held, or waiting behind another call."""

    def continues(self, earlier: "Call") -> bool:
        rings_anew = self.state is CallState.INCOMING and earlier.state is CallState.ACTIVE
        other_caller = self.incoming and len({self.number[-7:], earlier.number[-7:]} - {""}) > 1
        return (
            self.incoming == earlier.incoming
            and earlier.id in (None, self.id)
            and not (rings_anew or other_caller)
        )


class CallTracker:
    """Turns each new list of calls into events about the foreground call.

    A waiting call is reported when it reaches the foreground, or afterwards as missed.
    """

    def __init__(self, emit: Listener) -> None:
        self._emit = emit
        self._waiting: dict[str | None, Call] = {}
        self._missed: list[Call] = []
        self.call: Call | None = None
        self.ending: CallState | None = None
        """The state to report when the foreground call ends, if the cause is known."""
        self.dialled = ""
        """The number that we are dialling, which the modem may spell otherwise or leave out."""
        self.lte = True
        self._calls_work = False

    @property
    def drop_reason(self) -> Reason:
        """The likely cause when our call ends before it rings. On LTE, data can work alone."""
        return Reason.NO_VOICE_SERVICE if self.lte and not self._calls_work else Reason.NETWORK

    def is_in(self, state: CallState) -> bool:
        return self.call is not None and self.call.state is state

    def calling(self, number: str) -> bool:
        return self.call is not None and not self.call.incoming and self.call.number == number

    def clear(self) -> None:
        """End every call, because the modem is gone."""
        self.ending = CallState.ENDED if self.call and not self.call.incoming else None
        self.update([])

    def update(self, listed: Iterable[Call]) -> None:
        calls = sorted(listed, key=lambda call: (call.background, call.state not in _PLACING))
        earlier = self.call
        if earlier and not any(call.continues(earlier) for call in calls):
            self._end(earlier)
        self._note_waiting(calls)
        if calls:
            self._show(calls[0])
        while self._missed and not calls:
            self._emit(CallChanged(CallState.MISSED, self._missed.pop(0).number, incoming=True))

    def _show(self, call: Call) -> None:
        earlier = self.call
        if earlier and call.continues(earlier):
            call = replace(call, number=earlier.number or call.number)
        elif not call.incoming:
            call = replace(call, number=self.dialled or call.number)
        self.call = call
        self._calls_work |= call.state is not CallState.DIALLING
        if not earlier or (call.state, call.number) != (earlier.state, earlier.number):
            self._emit(CallChanged(call.state, call.number, call.incoming))

    def _end(self, call: Call) -> None:
        unanswered = {CallState.INCOMING: CallState.MISSED, CallState.RINGING: CallState.UNANSWERED}
        state = self.ending or unanswered.get(call.state, CallState.ENDED)
        dropped = call.state is CallState.DIALLING and not self.ending
        self.call = self.ending = None
        reason = self.drop_reason if dropped else None
        self._emit(CallChanged(state, call.number, call.incoming, reason))

    def _note_waiting(self, calls: list[Call]) -> None:
        present = {call.id for call in calls}
        self._missed += [call for id_, call in self._waiting.items() if id_ not in present]
        self._waiting = {call.id: call for call in calls[1:] if call.state is CallState.INCOMING}
