"""The ModemManager backend. Any signal from ModemManager triggers a refresh."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from lapel_bridge.errors import LinkError
from lapel_bridge.events import CallState
from lapel_bridge.modem.base import ModemStatus
from lapel_bridge.modem.guarded import GuardedModem
from lapel_bridge.modem.manager.bus import Bus, BusError
from lapel_bridge.modem.manager.calls import Calls
from lapel_bridge.modem.manager.texts import Texts
from lapel_bridge.modem.options import Options
from lapel_bridge.modem.sms.deliveries import Deliveries
from lapel_bridge.outcome import Outcome, Reason
from lapel_bridge.waiting import wait

log = logging.getLogger(__name__)

Interfaces = dict[str, dict[str, Any]]

_FAILED, _LOCKED, _DISABLED, _ENABLED, _REGISTERED = -1, 2, 3, 6, 8
_SIM_FAILURES = (2, 3)
_SIM_PIN = 2
_ROAMING = (5, 7, 10)
_EMERGENCY_ONLY = (3, 8)


class ManagedModem(GuardedModem):
    def __init__(self, options: Options) -> None:
        super().__init__(options)
        # A D-Bus round trip needs at least 5 s on a busy board, whatever `patience` is.
        self._bus = Bus(max(5, 2 * self._timing.command), self._check_due.set)
        self._calls = Calls(self._bus, self._emit, options.call_timeout)
        self._texts = Texts(self._bus, Deliveries(self._emit_soon), self._try_emit, options)
        self._dialling = asyncio.Lock()
        self._path = ""
        self._pin = options.pin

    async def status(self) -> ModemStatus:
        try:
            return _status(await self._interfaces())
        except LinkError:
            return ModemStatus(problem=Reason.UNREACHABLE)

    async def _dial(self, number: str, emergency: bool) -> Outcome:
        async with self._dialling:
            interfaces = await self._interfaces()
            if not emergency and (problem := _status(interfaces).problem):
                return Outcome.failed(problem)
            if "Modem.Voice" not in interfaces:
                return Outcome.failed(Reason.NO_VOICE_SERVICE)
            await self._calls.refresh()
            tracker = self._calls.tracker
            if tracker.call and not emergency:
                return Outcome.failed(Reason.IN_CALL)
            if tracker.calling(number):
                return Outcome.succeeded()
            if tracker.call and not tracker.is_in(CallState.ACTIVE):
                await self._calls.hang_up()
            return await self._calls.dial(number)

    async def _answer(self) -> Outcome:
        return await self._calls.answer()

    async def _hang_up(self) -> Outcome:
        return await self._calls.hang_up()

    async def _send_tones(self, keys: str) -> Outcome:
        return await self._calls.send_tones(keys)

    async def _send_text(self, number: str, text: str) -> Outcome:
        if problem := _status(await self._interfaces()).problem:
            return Outcome.failed(problem)
        return await self._texts.send(number, text)

    async def _connect(self) -> None:
        await self._bus.connect()
        await self._bus.modems()

    async def _start(self) -> None:
        await self._bus.connect()
        modems = await self._bus.modems()
        if not modems:
            raise LinkError("ModemManager has found no modem; plug one in, and check 'mmcli -L'.")
        self._path = max(sorted(modems), key=lambda path: "Modem.Voice" in modems[path])
        self._calls.modem = self._texts.modem = self._path
        await self._refresh()

    async def _serve(self) -> None:
        while True:
            await wait(self._check_due, self._timing.check)
            self._check_due.clear()
            await self._refresh()

    async def _recover(self) -> None:
        self._calls.tracker.clear()

    def _disconnect(self) -> None:
        self._bus.close()

    async def _interfaces(self) -> Interfaces:
        if interfaces := (await self._bus.modems()).get(self._path):
            return interfaces
        raise LinkError("The modem was disconnected; check its cable and power.")

    async def _refresh(self) -> None:
        interfaces = await self._interfaces()
        modem = interfaces["Modem"]
        if modem["State"] == _LOCKED:
            await self._unlock(modem)
        elif modem["State"] == _DISABLED:
            await self._bus.call(self._path, "Modem.Enable", "b", True, timeout=60)
        if "Modem.Voice" in interfaces:
            await self._calls.refresh()
        if "Modem.Messaging" in interfaces and modem["State"] >= _ENABLED:
            await self._texts.collect()

    async def _unlock(self, modem: dict[str, Any]) -> None:
        """Enter the PIN, but never again once it has failed: three wrong tries block a SIM."""
        pin, self._pin = self._pin, ""
        if not pin:
            return
        if modem["UnlockRequired"] == _SIM_PIN and modem["UnlockRetries"].get(_SIM_PIN, 3) >= 3:
            with suppress(BusError):
                await self._bus.call(modem["Sim"], "Sim.SendPin", "s", pin)
                self._pin = pin
                return
        log.warning("The SIM is still locked; check the modem's pin option.")


def _status(interfaces: Interfaces) -> ModemStatus:
    modem = interfaces["Modem"]
    registration = interfaces.get("Modem.Modem3gpp", {}).get("RegistrationState")
    percent, _ = modem["SignalQuality"]
    return ModemStatus(
        model=modem["Model"],
        problem=_problem(modem, registration),
        signal_dbm=-113 + 2 * round(percent * 31 / 100) if percent else None,
        roaming=registration in _ROAMING,
    )


def _problem(modem: dict[str, Any], registration: int | None) -> Reason | None:
    state = modem["State"]
    if state == _FAILED and modem["StateFailedReason"] in _SIM_FAILURES:
        return Reason.NO_SIM
    if state == _LOCKED:
        return Reason.SIM_LOCKED
    if state < _ENABLED:
        return Reason.UNREACHABLE
    if state < _REGISTERED:
        return Reason.EMERGENCY_ONLY if registration in _EMERGENCY_ONLY else Reason.NO_SIGNAL
    return None
