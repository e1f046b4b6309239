"""Calls through ModemManager."""

import asyncio
from contextlib import suppress
from functools import partial

from dbus_fast import Variant

from lapel_bridge.events import CallState, Listener
from lapel_bridge.modem.base import send_keys
from lapel_bridge.modem.call_tracker import Call, CallTracker
from lapel_bridge.modem.manager.bus import Bus, BusError
from lapel_bridge.outcome import Outcome, Reason

_STATES = {
    1: CallState.DIALLING,
    2: CallState.RINGING,
    3: CallState.INCOMING,
    4: CallState.ACTIVE,
    5: CallState.ACTIVE,
    6: CallState.INCOMING,
}
_HELD, _WAITING, _TERMINATED = 5, 6, 7
_INCOMING = 1
_REFUSED_OR_BUSY = 5


class Calls:
    """An action raises `BusError` only before it has asked for anything."""

    def __init__(self, bus: Bus, emit: Listener, timeout: float) -> None:
        self._bus = bus
        self._timeout = timeout
        self._refreshing = asyncio.Lock()
        self.modem = "/"
        self.tracker = CallTracker(emit)

    async def dial(self, number: str) -> Outcome:
        details = {"number": Variant("s", number)}
        try:
            path = await self._bus.call(self.modem, "Modem.Voice.CreateCall", "a{sv}", details)
        except BusError as error:
            return Outcome.failed(error.refusal or Reason.UNREACHABLE)
        try:
            await self._bus.call(path, "Call.Start", timeout=self._timeout)
        except BusError as error:
            await self._try_refresh()
            return _failure(error)
        await self._try_refresh()
        return Outcome.succeeded()

    async def answer(self) -> Outcome:
        return await self._act("Call.Accept", CallState.INCOMING)

    async def hang_up(self) -> Outcome:
        return await self._act("Call.Hangup")

    async def send_tones(self, keys: str) -> Outcome:
        return await send_keys(keys, partial(self._act, "Call.SendDtmf", CallState.ACTIVE, "s"))

    async def refresh(self) -> None:
        async with self._refreshing:
            calls = []
            for path in await self._bus.call(self.modem, "Modem.Voice.ListCalls"):
                call = await self._read(path)
                calls += [call] if call else []
            self.tracker.update(calls)

    async def _read(self, path: str) -> Call | None:
        values = await self._bus.properties(path, "Call")
        state, incoming = values["State"], values["Direction"] == _INCOMING
        if state in _STATES:
            behind = state in (_HELD, _WAITING)
            return Call(path, _STATES[state], values["Number"], incoming, behind)
        if state == _TERMINATED:
            in_front = self.tracker.call and self.tracker.call.id == path
            if in_front and not incoming and values["StateReason"] == _REFUSED_OR_BUSY:
                self.tracker.ending = self.tracker.ending or CallState.BUSY
            with suppress(BusError):
                await self._bus.call(self.modem, "Modem.Voice.DeleteCall", "o", path)
        return None

    async def _act(self, method: str, state: CallState | None = None, *argument: str) -> Outcome:
        """Call a method on the foreground call, which must be in `state` if that is given."""
        await self._try_refresh()
        call = self.tracker.call
        if not call or not call.id or state not in (None, call.state):
            return Outcome.failed(Reason.NO_CALL)
        if method == "Call.Hangup":
            self.tracker.ending = CallState.ENDED
        try:
            await self._bus.call(call.id, method, *argument, timeout=self._timeout)
        except BusError as error:
            self.tracker.ending = None
            return _failure(error)
        await self._try_refresh()
        return Outcome.succeeded()

    async def _try_refresh(self) -> None:
        with suppress(BusError):
            await self.refresh()


def _failure(error: BusError) -> Outcome:
    return Outcome.failed(error.refusal) if error.refusal else Outcome.uncertain()
