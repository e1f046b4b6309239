"""What a device's modem and wearable report by themselves: recorded, published and told."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lapel.contacts.cards import from_json
from lapel.core.errors import LapelError
from lapel.core.phone_numbers import normalise
from lapel.core.replies import Reply
from lapel.devices.journal import JournalError
from lapel.devices.profiles import hud_from_table
from lapel.locales.en import wording
from lapel.loop.device_session import DeviceSession
from lapel.output.glyphs import drawable
from lapel_bridge import events
from lapel_bridge.events import CallChanged, CallState

_CALL_NEWS = {
    CallState.ACTIVE: "answered",
    CallState.BUSY: "busy",
    CallState.UNANSWERED: "unanswered",
}
_MOST_HELD = 20
_TICK = 0.1

log = logging.getLogger(__name__)


class DeviceEventHandler:
    def __init__(self, station: DeviceSession) -> None:
        self._station = station
        self._board = station.board
        self._id = station.device.id
        self._callers: dict[str, int] = {}
        """The journal's entry for each incoming call that is not over, by its number."""
        self._held: list[Reply] = []
        self._pushes = asyncio.Lock()

    def from_modem(self, event: events.Event) -> None:
        if isinstance(event, events.Linked):
            self._linked("modem", event)
        else:
            self._from_the_network(event)

    def from_wearable(self, event: events.Event) -> None:
        station, controls = self._station, self._station.controls
        assert controls
        match event:
            case events.Sound(pcm, rate):
                controls.feed(pcm, rate)
            case events.Button(pressed) if station.config.button == "wearable":
                (controls.press if pressed else controls.release)()
            case events.Tapped():
                station.presenter.tap()
            case events.CallKey(answer) if station.device.call:
                controls.phone_key(answer=answer)
            case events.Battery(percent):
                station.device.battery = percent
            case events.Described():
                self.take_description()
            case events.ContactsPushed(cards):
                self._board.spawn(self._store(cards))
            case events.Linked():
                self._linked("display", event)
            case _:
                self._from_the_network(event)

    def take_description(self) -> None:
        """A wearable knows its own screen. A profile that was named can only shrink the budget."""
        station = self._station
        wearable, named = station.device.wearable, station.device.profile.hud
        if wearable and wearable.profile:
            try:
                hud = hud_from_table(wearable.profile, base=named)
            except LapelError as error:
                log.warning("%s", error)
                return
            budget = min(hud.budget, named.budget) if station.config.profile else hud.budget
            station.presenter.hud = replace(hud, budget=budget)

    async def tell_of_interruptions(self) -> None:
        """Say what was in flight when the loop last stopped. Nothing is done again."""
        journal = self._board.journal
        for entry in journal.untold(self._id, incoming=False):
            if entry.kind != "command":
                verb: wording.Verb = "call" if entry.kind == "call" else "message"
                reply = wording.interrupted(verb, self._station.who(entry.number))
                action = {"kind": entry.kind, "number": entry.number, "outcome": entry.outcome}
                self._board.emit("interrupted", self._id, **action, text=reply.text)
                await self._station.presenter.present(reply).delivery()
            journal.told([entry])

    def _from_the_network(self, event: events.Event) -> None:
        station, journal = self._station, self._board.journal
        match event:
            case CallChanged():
                self._call_changed(replace(event, number=self._whole(event.number)))
            case events.TextReceived():
                # If this raises, the modem keeps the text and offers it again.
                sender = station.who(number := self._whole(event.sender))
                if journal.receive_text(self._id, number, event.text, event.key):
                    self._board.emit(
                        "sms", self._id, number=number, name=sender.name, text=event.text
                    )
                    self._tell_when_quiet(wording.text_news(sender))
            case events.TextDelivered(number, delivered):
                number = self._whole(number)
                with suppress(JournalError):
                    journal.add_news(
                        self._id, "sms", number, "delivered" if delivered else "undelivered"
                    )
                self._board.emit("delivery", self._id, number=number, delivered=delivered)
                if station.device.wearable or not delivered:
                    self._tell_when_quiet(wording.delivery_news(station.who(number), delivered))

    def _call_changed(self, call: CallChanged) -> None:
        station, who = self._station, self._station.who(call.number)
        station.device.track(call)
        with suppress(JournalError):  # a phone still rings with a full disk
            self._record(call)
        self._board.emit(
            "call",
            self._id,
            state=call.state,
            number=call.number,
            name=who.name,
            incoming=call.incoming,
        )
        if station.controls:
            station.controls.call_changed()
        if station.device.wearable and call.incoming:
            caller = (who.name or call.number or "?") if call.state is CallState.INCOMING else ""
            self._board.spawn(station.device.wearable.ring(drawable(caller, station.presenter.hud)))
        reply = wording.call_news(call, who)
        if reply is None:
            return
        if call.state is CallState.INCOMING:
            # "Answer" must not be taken for the text of a message.
            if lapsed := station.lapse("ringing"):
                self._tell_when_quiet(lapsed)
            station.presenter.present(reply)
        elif not call.state.over:
            station.presenter.indicate(reply.screen[0] if reply.screen else reply.text)
        else:
            station.presenter.indicate(None)
            # "Hang up" tells of its own success.
            if call.state is not CallState.ENDED or call.reason or not station.busy:
                self._tell_when_quiet(reply)

    def _record(self, call: CallChanged) -> None:
        if call.incoming:
            self._record_incoming(call)
        elif call.state in _CALL_NEWS:
            self._board.journal.add_news(self._id, "call", call.number, _CALL_NEWS[call.state])
        if self._station.device.call is None:
            self._callers.clear()

    def _record_incoming(self, call: CallChanged) -> None:
        """One entry for each call, however often it rings, and even if it never did."""
        journal, callers = self._board.journal, self._callers
        entry = callers.pop(call.number, None)
        if entry is None and call.number and (entry := callers.pop("", None)):
            journal.identified(entry, call.number)
        if entry is None and not call.number and call.state is not CallState.INCOMING and callers:
            _, entry = callers.popitem()  # the device does not say whose call it means
        if entry is None and call.state is not CallState.ENDED:
            entry = journal.receive_call(self._id, call.number)
        if entry and not call.state.over:
            callers[call.number] = entry
        if entry and call.state is CallState.ACTIVE:
            journal.answered(entry)
        elif entry and call.state is CallState.ENDED:
            journal.ended(entry)

    def _linked(self, link: str, event: events.Linked) -> None:
        station = self._station
        station.links[link] = event
        self._board.emit("link", self._id, link=link, up=event.up, problem=event.problem)
        if event.up:
            return
        log.warning("%s", event.problem or f"The {link} of '{self._id}' is not connected.")
        assert station.controls
        if link == "display" and station.config.microphone == "wearable":
            station.controls.discard()
        if link == "modem" or station.device.modem is None:
            station.device.forget_calls()
            self._callers.clear()
            station.controls.call_changed()

    async def _store(self, cards: Sequence[Mapping[str, Any]]) -> None:
        station = self._station
        async with self._pushes:
            contacts = await asyncio.to_thread(from_json, cards, station.device.region)
            await asyncio.to_thread(station.book.replace, "wearable", contacts)
        self._board.emit("contacts", self._id, count=station.book.count())

    def _whole(self, number: str) -> str:
        """Networks give a caller's number in national form, and a bank's as its name."""
        if not number.lstrip("+").isdigit():
            return number
        return normalise(number, self._station.device.region)

    def _tell_when_quiet(self, reply: Reply) -> None:
        """Announce once no question, ringing call or other reply would be wiped by it."""
        if len(self._held) < _MOST_HELD and reply not in self._held:
            self._held.append(reply)
            if len(self._held) == 1:
                self._board.spawn(self._tell_held())

    async def _tell_held(self) -> None:
        station = self._station
        while self._held:
            if station.presentation:
                await station.presentation.reached()
            call = station.device.call
            ringing = call is not None and call.state is CallState.INCOMING
            hearing = station.controls is not None and station.controls.hearing
            if ringing or hearing or station.busy or station.conversation.question:
                await asyncio.sleep(_TICK)
                continue
            if station.device.wearable or station.speaker:
                await station.presenter.present(self._held[0]).reached()
            del self._held[0]
