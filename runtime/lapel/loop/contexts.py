"""The devices as the dialogue may see them for one request."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from lapel.core.errors import LapelError
from lapel.devices.device import Device
from lapel.dialogue.context import DeviceView, DialogueContext, Routing
from lapel.loop.request_options import RequestOptions

if TYPE_CHECKING:
    from lapel.loop.device_session import DeviceSession

_NOBODY = ""
"""The id of a device that has asked nothing yet."""
_view = lru_cache(maxsize=1024)(DeviceView)  # devices seldom change between two turns


@dataclass
class _Others:
    """Looked at only when a turn needs them, so that a call is no slower in a crowd."""

    station: DeviceSession
    way: RequestOptions

    def __iter__(self) -> Iterator[DeviceView]:
        return iter(self._views)

    @cached_property
    def _views(self) -> list[DeviceView]:
        board, granted = self.station.board, self.station.config.may_use
        return [
            view_of(
                device,
                usable=not self.way.remote or device.id in granted,
                takes_files=board.stations[device.id].takes_files,
            )
            for device in board.registry.visible_to(self.station.device)
        ]


def scene_for(station: DeviceSession, way: RequestOptions) -> DialogueContext:
    board, origin, config = station.board, station.device, station.config

    @cache
    def is_name(words: str) -> bool:
        try:
            return station.book.knows(words)
        except LapelError:
            return False  # a damaged address book must not keep a number from being dialled

    return DialogueContext(
        view_of(origin),
        _Others(station, way),
        borrowed=station.borrowed,
        is_name=is_name,
        skill_for=partial(board.skills.skill_for, origin.id),
        has_agent=board.skills.has_agent,
        confirm_messages=config.confirm_messages,
        routing=Routing(
            way.preference or config.routing_preferences,
            way.target,
            board.habits.chosen(origin.owner),
            board.habits.own_words(origin.owner),
            tuple({v.id: v for owner, v in board.departed if owner == origin.owner}.values()),
            station.showing,
            lambda words: board.skills.skill_for(_NOBODY, words) is None,
        ),
    )


def view_of(device: Device, *, usable: bool = True, takes_files: bool = True) -> DeviceView:
    return _view(
        device.id,
        device.name,
        device.type,
        device.purpose,
        device.region,
        device.abilities if usable else frozenset(),
        device.call if usable else None,
        takes_files and "images" in device.capabilities,
    )
