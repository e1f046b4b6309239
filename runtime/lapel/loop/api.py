"""The requests that a running loop takes: from Python, the local socket or standard input."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from lapel.core.errors import LapelError
from lapel.core.events import Event, PublicEvent
from lapel.core.turn import Reply, Turn
from lapel.dialogue.context import DialogueContext
from lapel.dialogue.conversation import Conversation
from lapel.loop.device_session import DeviceSession
from lapel.loop.services import Services
from lapel.output.delivery import Delivery
from lapel_bridge.reports import Outcome

if TYPE_CHECKING:
    from lapel.speech.wav import Samples


class Api:
    """Where a method takes `device`, it may be left out when only one is configured."""

    def __init__(self, services: Services) -> None:
        self.services = services
        """The loop's inner parts, for the demo and the rig. They may change in any release."""

    def subscribe(self, subscriber: Callable[[dict[str, Any]], None]) -> Callable[[], None]:
        """Have `subscriber` called with each event. Returns the function that ends this."""

        def relay(event: Event) -> None:
            if isinstance(event, PublicEvent):
                subscriber(event.as_json())

        return self.services.events.subscribe(relay)

    async def hear(self, text: str, device: str | None = None) -> Turn:
        """Take a request as text. Returns once its actions have an outcome."""
        if session := self._origin(device):
            return await self.services.turns.run(session, text)
        return _without_origin(text)

    async def hear_audio(self, audio: Samples | Path, device: str | None = None) -> Turn:
        """Take one whole utterance: a WAV file, or mono float32 samples at 16 kHz."""
        from lapel.speech.wav import read_wav

        session = self._session(device)
        samples = await asyncio.to_thread(read_wav, audio) if isinstance(audio, Path) else audio
        return await self.services.turns.run(session, samples)

    async def presented(self, device: str | None = None) -> bool:
        """Wait until the last turn's reply has been spoken or shown whole, or cannot be."""
        presentation = self._session(device).output.last
        return presentation is None or await presentation.reached()

    async def reply(self, reply: Reply, device: str | None = None) -> Delivery:
        """Present a reply of your own, and return what became of it."""
        return await self.services.router.present(self._session(device), reply)

    def devices(self, origin: str | None = None) -> list[dict[str, Any]]:
        session = self._origin(origin)
        return self.services.registry.list(session.device.id if session else None)

    def describe(self, device: str | None = None) -> dict[str, Any]:
        return self.services.registry.describe(self._session(device).device.id)

    async def invoke(
        self,
        command: str,
        arguments: Mapping[str, Any],
        device: str | None = None,
        *,
        key: str | None = None,
    ) -> Outcome:
        """Run one of a device's commands. With an idempotency `key`, at most once ever."""
        device_id = self._session(device).device.id
        return await self.services.registry.invoke(device_id, command, arguments, key)

    def _origin(self, device: str | None) -> DeviceSession | None:
        configured = list(self.services.config.devices)
        if device is None and len(configured) != 1:
            return None
        return self.services.sessions[configured[0] if device is None else device]

    def _session(self, device: str | None) -> DeviceSession:
        if session := self._origin(device):
            return session
        choices = ", ".join(self.services.registry.devices)
        raise LapelError(f"That is unavailable without a device; name one of: {choices}.")


def _without_origin(text: str) -> Turn:
    """With no device there is nothing to act on, so no effect is performed."""
    flow = Conversation().read(text, DialogueContext(None))
    try:
        while True:
            next(flow)
    except StopIteration as stop:
        return cast(Turn, stop.value)
