"""`lapel run --record`: a conversation and its wire traffic, as JSON Lines."""

import json
import logging
import os
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import asynccontextmanager, closing, suppress
from contextvars import ContextVar
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from lapel.app import Lapel
from lapel.core.abilities import Ability
from lapel.core.contacts import Contact, Found
from lapel.core.errors import LapelError
from lapel.core.turn import Turn
from lapel.loop.device_session import DeviceSession, Spoken
from lapel.loop.request_options import DIRECT, RequestOptions
from lapel.rig.wire_log import Invocation, intercept, intercept_commands, wire_traffic
from lapel_bridge.outcome import Outcome

FORMAT = "lapel-recording"
VERSION = 1
MAX_WIRE_BYTES = 16 * 2**20
CAUTION = "This file holds phone numbers, names, messages and any sound that crossed a wire."

_EVENTS = ("call", "sms", "expired", "link", "delivery")

log = logging.getLogger(__name__)
_turn_in_hand: ContextVar[dict[str, Any] | None] = ContextVar("turn_in_hand", default=None)


@asynccontextmanager
async def recording(lapel: Lapel, path: Path) -> AsyncIterator[None]:
    """Run the loop, and keep what happens in a new file that only its owner can read."""
    started = False
    with closing(_Tape(path)) as tape, wire_traffic(tape.wire):
        recorder = _Recorder(lapel, tape)
        try:
            async with lapel:
                started = True
                for device in lapel.board.config.devices:
                    recorder.follow(lapel.board.station(device))
                log.warning("Recording to %s. %s", path, CAUTION)
                yield
        finally:
            if not started:  # or the name would be taken at the next attempt
                path.unlink(missing_ok=True)


class _Tape:
    """Each line is written whole and at once, so a crash loses nothing before it."""

    def __init__(self, path: Path) -> None:
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            raise LapelError(f"{path} exists already; record to a new file.") from None
        except OSError as error:
            raise LapelError(
                f"{path} cannot be written ({error.strerror}); record in a folder that you own."
            ) from None
        self._file = os.fdopen(descriptor, "w", buffering=1, encoding="ascii")
        self._lock = threading.Lock()
        self._start = time.monotonic()
        self._room = MAX_WIRE_BYTES
        self._put({"format": FORMAT, "version": VERSION, "caution": CAUTION})

    @property
    def now(self) -> float:
        return round(time.monotonic() - self._start, 6)

    def write(self, kind: str, /, **fields: Any) -> None:
        self._put({"kind": kind, "at": self.now, **fields})

    def wire(self, port: str, direction: str, data: bytes) -> None:
        if self._room > 0:
            self._room -= len(data)
            self.write("wire", port=port, direction=direction, data=data.decode("latin-1"))
            if self._room <= 0:
                log.warning("The recording is full of wire traffic, and keeps only the rest now.")

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()

    def _put(self, entry: Mapping[str, Any]) -> None:
        with self._lock:
            if self._file.closed:
                return
            try:
                self._file.write(json.dumps(entry) + "\n")
            except OSError as error:  # a full disk must not stop a call
                log.warning("The recording has stopped (%s).", error.strerror)
                self.close()


class _Recorder:
    def __init__(self, lapel: Lapel, tape: _Tape) -> None:
        self._board, self._tape = lapel.board, tape
        self._kept: set[tuple[str, Contact]] = set()
        lapel.subscribe(self._event)
        intercept(lapel.board.skills, "run", self._skill)

    def follow(self, station: DeviceSession) -> None:
        device = station.device
        self._tape.write(
            "device",
            device=device.id,
            name=device.name,
            purpose=device.purpose,
            profile=device.profile.id,
            region=device.region,
            confirm_messages=station.config.confirm_messages,
            modem=bool(device.abilities & {Ability.CALL, Ability.SMS}),
            display=bool(device.wearable),
        )
        intercept(station, "turn", partial(self._turn, station))
        intercept_commands(device, partial(self._action, station))
        intercept(station.book, "search", partial(self._search, station))

    async def _turn(
        self,
        station: DeviceSession,
        take: Callable[..., Awaitable[Turn]],
        said: Any,
        way: RequestOptions = DIRECT,
    ) -> Turn:
        presented = said.presented if isinstance(said, Spoken) else station.presented
        entry = {
            "at": self._tape.now,
            "early": bool(station.conversation.question and not presented),
        }
        token = _turn_in_hand.set(entry)
        try:
            turn = await take(said, way)
        finally:
            _turn_in_hand.reset(token)
        self._tape.write(
            "turn",
            **entry,
            device=station.device.id,
            text=said if isinstance(said, str) else None,
            readings=[asdict(reading) for reading in turn.readings],
            result=turn.as_json(),
        )
        return turn

    async def _action(self, station: DeviceSession, invocation: Invocation) -> Outcome:
        at, turn = self._tape.now, _turn_in_hand.get()
        outcome = await invocation.run()
        if ability := invocation.ability:
            given = invocation.given
            self._keep_owners(station, given.get("number"))
            self._tape.write(
                "action",
                at=at,
                turn=turn["at"] if turn else None,
                device=station.device.id,
                ability=ability,
                arguments=given,
                verdict=outcome.verdict,
                reason=outcome.reason,
            )
        return outcome

    def _skill(self, run: Callable[..., Any], *request: Any, **options: Any) -> Any:
        """A skill's answer may hang on the clock or an agent, so a replay cannot expect it."""
        if turn := _turn_in_hand.get():
            turn["skill"] = True
        return run(*request, **options)

    def _search(
        self, station: DeviceSession, search: Callable[..., Found], *query: Any, **options: Any
    ) -> Found:
        found = search(*query, **options)
        self._keep(station, (candidate.contact for candidate in found.candidates))
        return found

    def _event(self, event: dict[str, Any]) -> None:
        if event["event"] in _EVENTS and event["device"] in self._board.config.devices:
            self._keep_owners(self._board.station(event["device"]), event.get("number"))
            self._tape.write("event", **event)

    def _keep_owners(self, station: DeviceSession, number: object) -> None:
        if number and isinstance(number, str):
            with suppress(LapelError):
                self._keep(station, station.book.by_number(number))

    def _keep(self, station: DeviceSession, contacts: Iterable[Contact]) -> None:
        """Only the people whom the conversation touched, and not the whole address book."""
        for contact in contacts:
            if (station.device.id, contact) not in self._kept:
                self._kept.add((station.device.id, contact))
                self._tape.write("contact", device=station.device.id, card=asdict(contact))
