"""Which devices hold a valid token, and their entries in the registry."""

import asyncio
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from lapel.config.network import GatewaySettings
from lapel.config.settings import Config, DeviceConfig
from lapel.core.errors import LapelError
from lapel.core.events import Event, PublicEvent
from lapel.core.replies import Reply
from lapel.core.tables import suggest
from lapel.devices.device import Device
from lapel.devices.profiles import PLAIN, Profile, all_profiles
from lapel.devices.registry import Registry
from lapel.dialogue import device_names
from lapel.gateway.declaration import Declaration
from lapel.gateway.presence import Presence
from lapel.gateway.refusal import Refusal, invalid
from lapel.gateway.reply_codec import packed
from lapel.gateway.streams import Stream, Why
from lapel.gateway.tokens import Tokens, digest
from lapel.loop.contexts import view_of
from lapel.loop.device_session import DeviceSession, Sessions
from lapel.loop.errors import report
from lapel.output.fitting import pages
from lapel.skills.dispatcher import SkillDispatcher

_WATCH_SECONDS = 0.1


@dataclass
class Member:
    session: DeviceSession
    token_digest: str
    allowance: float
    """How many requests it may make right now."""
    counted_at: float = field(default_factory=time.monotonic)
    requests_in_hand: int = 0
    turns: set[asyncio.Task[Any]] = field(default_factory=set)
    session_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    declared: Declaration = field(default_factory=Declaration)
    stream: Stream | None = None
    last_reply: Reply | None = None

    @property
    def device(self) -> Device:
        return self.session.device

    def cut_off(self, why: Why) -> None:
        """Its turns that are still waiting are dropped. One that has begun runs to its end."""
        for turn in self.turns:
            turn.cancel()
        if self.stream:
            self.stream.close(why)


class PairedDevices:
    def __init__(
        self,
        config: Config,
        settings: GatewaySettings,
        home: Path,
        registry: Registry,
        sessions: Sessions,
        skills: SkillDispatcher,
    ) -> None:
        self._config, self._settings = config, settings
        self._registry, self._sessions, self._skills = registry, sessions, skills
        self._tokens = Tokens(home)
        self._paired: Mapping[str, str] = {}
        self._members: dict[str, Member] = {}
        self._unpaired: set[str] = set()
        """Devices that leave the registry once their last turn has ended."""
        self.profiles = {profile.id: profile for profile in all_profiles(home)}
        self.presence = Presence()
        self._follow(self._tokens.paired())

    def member(self, token: str) -> Member:
        """The token, and nothing else in a request, says which device is asking."""
        token_digest = digest(token)
        device_id = self._device_for(token_digest)
        if device_id not in self._members:
            self._unpaired.discard(device_id)
            session = self._sessions.get(device_id) or self._register(device_id)
            allowance = self._settings.requests_per_minute
            self._members[device_id] = Member(session, token_digest, allowance)
        return self._members[device_id]

    def check_still_paired(self, member: Member) -> None:
        self._device_for(member.token_digest)

    def declare(self, member: Member, declared: Declaration) -> None:
        """What the configuration says of a device stands. One with hardware here is not changed."""
        if declared.profile:
            self.profile(declared.profile)
        before, member.declared = member.declared, member.declared.updated(declared)
        if member.declared != before and not _has_hardware(member.session.config):
            self._describe(member.session, member.declared)

    def profile(self, profile_id: str) -> Profile:
        if profile_id not in self.profiles:
            raise invalid(f"There is no such profile; {suggest(profile_id, self.profiles)}.")
        return self.profiles[profile_id]

    @contextmanager
    def streaming(self, member: Member) -> Iterator[Stream]:
        """The device is present for as long as this lasts. A newer stream takes its place."""
        if member.stream:
            member.stream.close("replaced")
        session, stream = member.session, Stream(self._settings)
        member.stream = stream
        if not session.output.has_hardware:
            session.output.remote = partial(self._send_reply, member)
        self._set_connected(session, True)
        self.presence.add_listener(stream, member.device)
        try:
            yield stream
        finally:
            self.presence.remove_listener(stream)
            if member.stream is stream:
                self._end_stream(member)

    def on_event(self, event: Event) -> None:
        """A device is sent its own calls, texts and turns, and nobody else's."""
        self.presence.on_event(event)
        member = self._members.get(event.device)
        if isinstance(event, PublicEvent) and member and member.stream and self._is_paired(member):
            member.stream.send(event.as_json())

    async def watch(self) -> None:
        """Follow `lapel device unpair`, also while the device asks for nothing."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            self._refresh()
            for device_id in [d for d in self._unpaired if not self._sessions[d].queue.busy]:
                self._unpaired.remove(device_id)
                self._registry.remove(device_id)

    def stop(self) -> None:
        for member in self._members.values():
            member.cut_off("stopped")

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
        for device_id in self._config.devices.keys() & set(paired.values()):
            if device_id not in self._members:
                self._set_connected(self._sessions[device_id], False)

    def _dismiss(self, member: Member) -> None:
        session, device_id = member.session, member.device.id
        del self._members[device_id]
        member.cut_off("unpaired")
        self._end_stream(member)
        self._registry.forget_departure(device_id)
        if not _has_hardware(session.config):
            session.question.abandon("silence")
            session.conversation.last = None
            self._skills.forget(device_id)
            self._describe(session, Declaration())
        if device_id not in self._config.devices:
            self._unpaired.add(device_id)

    def _end_stream(self, member: Member) -> None:
        member.stream = member.session.output.remote = None
        self._set_connected(member.session, False)

    def _register(self, device_id: str) -> DeviceSession:
        region = self._config.device(device_id).region
        self._registry.add(
            Device(device_id, PLAIN, device_id, PLAIN.type, region=region, connected=False)
        )
        return self._sessions[device_id]

    def _describe(self, session: DeviceSession, declared: Declaration) -> None:
        device, config = session.device, session.config
        named = self.profiles.get(declared.profile or declared.type or "")
        profile = device.profile if config.profile else named
        free = declared.name and not self._is_taken(declared.name, device)
        believed = Declaration() if config.profile else declared
        with self._registry.updating(device):
            device.profile = profile or PLAIN
            device.name = config.name or (declared.name if free else None) or device.id
            device.type = believed.type or device.profile.type
            device.purpose = config.purpose or declared.purpose or device.profile.purpose
            device.hidden = config.hidden or bool(declared.hidden)
            device.capabilities = believed.capabilities_with(profile)
        session.output.presenter.hud = device.profile.hud

    def _is_taken(self, name: str, device: Device) -> bool:
        """Whether the name is another device's id, or words that a configured one answers to."""
        said = device_names.normalise(name)
        if said == device_names.normalise(device.id):
            return False
        configured = [self._registry.devices[each] for each in self._config.devices]
        rivals = [view_of(d) for d in configured if d is not device and d.owner == device.owner]
        ids = (
            each
            for each in self._paired.values()
            if self._config.device(each).owner == device.owner
        )
        return bool(device_names.named(name, rivals)) or said in map(device_names.normalise, ids)

    def _set_connected(self, session: DeviceSession, connected: bool) -> None:
        if not _has_hardware(session.config):
            self._registry.set_connected(session.device, connected)

    async def _send_reply(self, member: Member, reply: Reply, origin: str | None) -> bool:
        if not (self._is_paired(member) and member.stream):
            return False
        sender = self._registry.devices.get(origin or "")
        asker = self._members.get(origin or "")
        member.last_reply = reply
        return await member.stream.deliver(
            {
                "event": "reply",
                **packed(reply),
                "hud": pages(reply, member.session.output.presenter.hud, spoken=False),
                "from": {"id": sender.id, "name": sender.name}
                if sender and not sender.hidden
                else None,
                "session_id": (asker or member).session_id,
            }
        )


def _has_hardware(config: DeviceConfig) -> bool:
    return bool(config.modem or config.display or config.microphone or config.speaker)
