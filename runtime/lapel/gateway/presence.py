"""Tells each owner's devices when another one connects, changes or leaves."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from lapel.core.events import Event, PresenceChanged
from lapel.devices.device import Device
from lapel.gateway.streams import Stream

_PAUSE = 0.01
"""Seconds between two listeners' updates, so that many devices cannot delay a call."""


@dataclass
class _Listener:
    device: Device
    pending: dict[str, dict[str, Any] | None] = field(default_factory=dict)
    """The latest of each device that has changed. None: it has left."""


class Presence:
    def __init__(self) -> None:
        self._listeners: dict[Stream, _Listener] = {}
        self._changed = asyncio.Event()

    def add_listener(self, stream: Stream, device: Device) -> None:
        self._listeners[stream] = _Listener(device)

    def remove_listener(self, stream: Stream) -> None:
        del self._listeners[stream]

    def on_event(self, event: Event) -> None:
        if isinstance(event, PresenceChanged):
            for listener in self._listeners.values():
                if listener.device.owner == event.owner and listener.device.id != event.device:
                    listener.pending[event.device] = event.summary
            self._changed.set()

    async def run(self) -> None:
        while await self._changed.wait():
            self._changed.clear()
            for stream, listener in list(self._listeners.items()):
                if listener.pending:
                    changes, listener.pending = listener.pending, {}
                    joined = [summary for summary in changes.values() if summary]
                    left = [other for other, summary in changes.items() if not summary]
                    stream.send({"event": "presence", "joined": joined, "left": left})
                    await asyncio.sleep(_PAUSE)
