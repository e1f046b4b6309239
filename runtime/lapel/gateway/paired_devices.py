"""The paired devices, as members of the loop."""

import asyncio
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from lapel.config.network import GatewaySettings
from lapel.config.settings import DeviceConfig
from lapel.core.errors import LapelError
from lapel.core.replies import Reply
from lapel.core.tables import suggest
from lapel.devices.device import Device
from lapel.devices.profiles import Profile, all_profiles
from lapel.dialogue import device_names
from lapel.gateway.declaration import Declaration
from lapel.gateway.presence import Presence
from lapel.gateway.refusal import Refusal, invalid
from lapel.gateway.reply_codec import packed
from lapel.gateway.streams import Stream, Why
from lapel.gateway.tokens import Tokens, digest
from lapel.loop.contexts import view_of
from lapel.loop.device_session import DeviceSession
from lapel.loop.services import Services, report
from lapel.output.fitting import pages

_WATCH_SECONDS = 0.1
_PLAIN = Profile("wearable", "Wearable", has_display=False)


@dataclass
class Member:
    station: DeviceSession
    token_digest: str
    allowance: float
    """How many requests it may make right now."""
    counted_at: float = field(default_factory=time.monotonic)
    requests_in_hand: int = 0
    turns: set[asyncio.Task[Any]] = field(default_factory=set)
    session: str = field(default_factory=lambda: str(uuid.uuid4()))
    declared: Declaration = field(default_factory=Declaration)
    stream: Stream | None = None
    last_reply: Reply | None = None

    @property
    def device(self) -> Device:
        return self.station.device

    def cut_off(self, why: Why) -> None:
        """Its turns that are still waiting are dropped. One that has begun runs to its end."""
        for turn in self.turns:
            turn.cancel()
        if self.stream:
            self.stream.close(why)


class PairedDevices:
    def __init__(self, board: Services, settings: GatewaySettings) -> None:
        self._board, self._settings = board, settings
        self._tokens = Tokens(board.home)
        self._paired: Mapping[str, str] = {}
        self._members: dict[str, Member] = {}
        self._unpaired: set[str] = set()
        """Devices whose stations are taken down once their last turn has ended."""
        self.profiles = {profile.id: profile for profile in all_profiles(board.home)}
        self.presence = Presence()
        for station in board.stations.values():
            self.presence.update(station.device)
        self._follow(self._tokens.paired())

    def member(self, token: str) -> Member:
        """The token, and nothing else in a request, says which device is asking."""
        token_digest = digest(token)
        device_id = self._device_for(token_digest)
        if device_id not in self._members:
            self._unpaired.discard(device_id)
            station = self._board.stations.get(device_id) or self._add_station(device_id)
            allowance = self._settings.requests_per_minute
            self._members[device_id] = Member(station, token_digest, allowance)
        return self._members[device_id]

    def check_still_paired(self, member: Member) -> None:
        self._device_for(member.token_digest)

    def declare(self, member: Member, declared: Declaration) -> None:
        """What the configuration says of a device stands. One with hardware here is not changed."""
        if declared.profile:
            self.profile(declared.profile)
        before, member.declared = member.declared, member.declared.updated(declared)
        if member.declared != before and not _has_hardware(member.station.config):
            self._describe(member.station, member.declared)

    def profile(self, profile_id: str) -> Profile:
        if profile_id not in self.profiles:
            raise invalid(f"There is no such profile; {suggest(profile_id, self.profiles)}.")
        return self.profiles[profile_id]

    @contextmanager
    def streaming(self, member: Member) -> Iterator[Stream]:
        """The device is present for as long as this lasts. A newer stream takes its place."""
        if member.stream:
            member.stream.close("replaced")
        station, stream = member.station, Stream(self._settings)
        member.stream = stream
        if not (station.device.wearable or station.speaker):
            station.remote = partial(self._hand_over, member)
        self._set_connected(station, True)
        self.presence.add_listener(stream, member.device)
        try:
            yield stream
        finally:
            self.presence.remove_listener(stream)
            if member.stream is stream:
                self._end_stream(member)

    def tell_own_news(self, event: dict[str, Any]) -> None:
        """A device hears of its own calls, texts and turns, and of nobody else's."""
        member = self._members.get(event["device"])
        if member and member.stream and self._is_paired(member):
            member.stream.send(event)

    async def watch(self) -> None:
        """Follow `lapel device unpair`, also while the device asks for nothing."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            self._refresh()
            for device_id in [
                each for each in self._unpaired if not self._board.stations[each].busy
            ]:
                self._remove_station(device_id)

    def stop(self) -> None:
        for member in self._members.values():
            member.cut_off("stopped")

    def close(self) -> None:
        for device_id, station in self._board.stations.items():
            if device_id not in self._board.config.devices:
                station.close_book()

    def _device_for(self, token_digest: str) -> str:
        self._refresh()
        if token_digest not in self._paired:
            raise Refusal(
                401,
                "invalid_auth_token",
                "That token is not paired; get one with 'lapel device pair ID'.",
            )
        return self._paired[token_digest]

    def _is_paired(self, member: Member) -> bool:
        self._refresh()
        return member.token_digest in self._paired

    def _refresh(self) -> None:
        try:
            paired = self._tokens.paired()
        except LapelError as error:
            if self._paired:
                report(error)
            paired = {}  # nobody gets in on a list that cannot be read
        if paired is not self._paired:
            self._follow(paired)

    def _follow(self, paired: Mapping[str, str]) -> None:
        self._paired = paired
        for member in [m for m in self._members.values() if m.token_digest not in paired]:
            self._dismiss(member)
        for device_id in self._board.config.devices.keys() & set(paired.values()):
            if device_id not in self._members:
                self._set_connected(self._board.stations[device_id], False)

    def _dismiss(self, member: Member) -> None:
        board, station, device_id = self._board, member.station, member.device.id
        del self._members[device_id]
        member.cut_off("unpaired")
        self._end_stream(member)
        self._forget_departure(device_id)
        if not _has_hardware(station.config):
            station.lapse("silence")
            station.conversation.last = None
            board.skills.forget(device_id)
            self._describe(station, Declaration())
        if device_id not in board.config.devices:
            self._unpaired.add(device_id)

    def _end_stream(self, member: Member) -> None:
        member.stream = member.station.remote = None
        self._set_connected(member.station, False)

    def _add_station(self, device_id: str) -> DeviceSession:
        board, config = self._board, self._board.config.device(device_id)
        device = Device(
            device_id, _PLAIN, device_id, _PLAIN.type, region=config.region, connected=False
        )
        station = DeviceSession(board, device, config)
        board.registry.devices[device_id], board.stations[device_id] = device, station
        return station

    def _remove_station(self, device_id: str) -> None:
        self._unpaired.remove(device_id)
        del self._board.registry.devices[device_id]
        self._board.stations.pop(device_id).close_book()

    def _describe(self, station: DeviceSession, declared: Declaration) -> None:
        device, config = station.device, station.config
        named = self.profiles.get(declared.profile or declared.type or "")
        profile = device.profile if config.profile else named
        device.profile = profile or _PLAIN
        station.presenter.hud = device.profile.hud
        free = declared.name and not self._is_taken(declared.name, device)
        device.name = config.name or (declared.name if free else None) or device.id
        device.type = (None if config.profile else declared.type) or device.profile.type
        device.purpose = config.purpose or declared.purpose or device.profile.purpose
        device.hidden = config.hidden or bool(declared.hidden)
        believed = Declaration() if config.profile else declared
        device.capabilities = believed.capabilities_with(profile)
        self.presence.update(device)

    def _is_taken(self, name: str, device: Device) -> bool:
        """Whether the name is another device's id, or words that a configured one answers to."""
        board, said = self._board, device_names.bare(name)
        if said == device_names.bare(device.id):
            return False
        configured = [board.registry.devices[each] for each in board.config.devices]
        rivals = [view_of(d) for d in configured if d is not device and d.owner == device.owner]
        ids = (
            each
            for each in self._paired.values()
            if board.config.device(each).owner == device.owner
        )
        return bool(device_names.named(name, rivals)) or said in map(device_names.bare, ids)

    def _set_connected(self, station: DeviceSession, connected: bool) -> None:
        board, device = self._board, station.device
        if _has_hardware(station.config) or device.connected == connected:
            return
        device.connected = connected
        self._forget_departure(device.id)
        if not (connected or device.hidden):
            board.departed.append((device.owner, view_of(device)))
        self.presence.update(device)

    def _forget_departure(self, device_id: str) -> None:
        for departure in [each for each in self._board.departed if each[1].id == device_id]:
            self._board.departed.remove(departure)

    async def _hand_over(self, member: Member, reply: Reply, origin: str | None) -> bool:
        if not (self._is_paired(member) and member.stream):
            return False
        sender = self._board.registry.devices.get(origin or "")
        speaker = self._members.get(origin or "")
        member.last_reply = reply
        return await member.stream.deliver(
            {
                "event": "reply",
                **packed(reply),
                "hud": pages(reply, member.station.presenter.hud, spoken=False),
                "from": {"id": sender.id, "name": sender.name}
                if sender and not sender.hidden
                else None,
                "session_id": (speaker or member).session,
            }
        )


def _has_hardware(config: DeviceConfig) -> bool:
    return bool(config.modem or config.display or config.microphone or config.speaker)
