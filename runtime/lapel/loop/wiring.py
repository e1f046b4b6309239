"""From a device's settings to its open hardware."""

from __future__ import annotations

import asyncio
import logging
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from lapel.config.device import SyncSettings
from lapel.config.settings import DeviceConfig
from lapel.contacts.store import devices_with_contacts
from lapel.contacts.sync import sync
from lapel.core.errors import LapelError
from lapel.devices.device import Device
from lapel.devices.profiles import Profile, all_profiles, load_profile
from lapel.locales.en import wording
from lapel.loop.controls import Controls
from lapel.loop.device_events import DeviceEventHandler
from lapel.loop.device_session import DeviceSession
from lapel.loop.services import Services, report
from lapel.output.presenter import Presenter
from lapel_bridge.backends import display_model, open_display, open_modem

if TYPE_CHECKING:
    from lapel.speech.tts.voice import Voice

LAST_WORDS_SECONDS = 5
PUSH_SECONDS = 3

log = logging.getLogger(__name__)


def plan(board: Services, device_id: str, config: DeviceConfig) -> DeviceSession:
    """Check a device's settings and enter it in the registry. No hardware is touched yet."""
    profile = _profile(board, config)
    has = {
        "display": config.display or profile.has_display,
        "images": profile.images,
        "audio_in": config.microphone,
        "audio_out": config.speaker,
    }
    device = Device(
        device_id,
        profile,
        name=config.name or device_id,
        type=profile.type,
        purpose=config.purpose or profile.purpose,
        region=config.region,
        owner=config.owner,
        hidden=config.hidden,
        capabilities=frozenset(name for name, present in has.items() if present),
        modem=open_modem(config.modem, send_timeout=config.send_timeout) if config.modem else None,
        wearable=open_display(config.display) if config.display else None,
    )
    board.registry.devices[device_id] = device
    station = board.stations[device_id] = DeviceSession(board, device, config)
    return station


async def wire(station: DeviceSession, closing: AsyncExitStack, voices: dict[str, Voice]) -> None:
    """Open the hardware. `closing` shuts it again: inputs first, then outputs, then links."""
    board, device, config = station.board, station.device, station.config
    news, controls = DeviceEventHandler(station), Controls(station)
    station.controls = controls
    closing.callback(station.close_book)
    for link in (device.modem, device.wearable):
        if link:
            closing.push_async_callback(link.close)
    if config.speaker:
        await _open_speaker(station, config.speaker, voices, closing)
    station.presenter = Presenter(
        device.id,
        board.home,
        device.profile.hud,
        screen=device.wearable,
        voice=station.speaker,
        settings=config.output,
    )
    closing.push_async_callback(station.presenter.close, LAST_WORDS_SECONDS)
    if device.wearable:
        await device.wearable.open(news.from_wearable)
        news.take_description()
    if device.modem:
        await device.modem.open(news.from_modem)
    if config.microphone:
        closing.push_async_callback(controls.close)
        await _open_microphone(station, controls, config.microphone)
    if config.button and config.button != "wearable":
        from lapel.speech.audio.buttons import open_button

        closing.callback(open_button(config.button, controls.press, controls.release).close)
    board.spawn(news.tell_of_interruptions())
    if config.contacts:
        board.spawn(_keep_in_step(station, config.contacts))
    elif _may_push_contacts(config):
        board.spawn(_expect_contacts(station))


def advice(station: DeviceSession) -> list[str]:
    """What its owner should know at start about a device that will do less than they may think."""
    config, device = station.config, station.device
    notes = []
    if config.microphone and not (config.button or config.wake_word):
        notes.append(f"Nothing activates the microphone of '{device.id}'; set button or wake_word.")
    try:
        if not (station.book.count() or config.contacts or _may_push_contacts(config)):
            notes.append(_no_contacts(station))
    except LapelError as damage:  # the loop lives on, for numbers and emergencies
        notes.append(str(damage))
    return notes


def _may_push_contacts(config: DeviceConfig) -> bool:
    return display_model(config.display or "") in ("bridge", "sim")


def _no_contacts(station: DeviceSession) -> str:
    device_id = station.device.id
    others = ", ".join(f"'{each}'" for each in devices_with_contacts(station.board.home))
    aside = f" (these have: {others})" if others else ""
    return (
        f"The device '{device_id}' has no contacts{aside}; "
        f"add some with: lapel contacts import FILE --device {device_id}"
    )


async def _expect_contacts(station: DeviceSession) -> None:
    """A bridge wearable gets a moment to push its own. A loop that stops sooner still warns."""
    try:
        await asyncio.sleep(PUSH_SECONDS)
    finally:
        if not station.book.count():
            log.warning("%s", note := _no_contacts(station))
            station.board.emit("notice", station.device.id, text=note)


def _profile(board: Services, config: DeviceConfig) -> Profile:
    """The one that is named, else the display driver's namesake, else a plain one."""
    if config.profile:
        return load_profile(config.profile, board.home)
    plain = Profile("wearable", "Wearable", has_display=False)
    if not config.display:
        return plain
    model = display_model(config.display)
    return next((each for each in all_profiles(board.home) if each.id == model), plain)


async def _open_speaker(
    station: DeviceSession, spec: str, voices: dict[str, Voice], closing: AsyncExitStack
) -> None:
    from lapel.speech.audio.speaker import open_speaker
    from lapel.speech.tts.voice import load_voice

    name = station.config.voice
    if name not in voices:
        voices[name] = await asyncio.to_thread(load_voice, name)
    station.speaker = await open_speaker(spec, voices[name], wording.OPENINGS)
    closing.push_async_callback(station.speaker.close)


async def _open_microphone(station: DeviceSession, controls: Controls, spec: str) -> None:
    from lapel.speech.audio.microphone import open_microphone

    board, wearable = station.board, station.device.wearable
    in_order = asyncio.Lock()

    async def switch(on: bool) -> None:
        assert wearable
        async with in_order:
            await wearable.set_microphone(on)

    def switch_soon(on: bool) -> None:
        board.spawn(switch(on))

    if spec == "wearable":
        await switch(False)  # a display with no microphone says so now, not at the first press
    microphone = open_microphone(spec, switch_soon if spec == "wearable" else None)
    await controls.open(microphone, await board.recogniser(station.config.stt))


async def _keep_in_step(station: DeviceSession, settings: SyncSettings) -> None:
    board, device = station.board, station.device
    last = None
    while True:
        try:
            last = await asyncio.to_thread(sync, station.book, settings, device.region, last)
        except Exception as error:
            board.emit("notice", device.id, text=report(error))
        else:
            board.emit("contacts", device.id, count=station.book.count())
        await asyncio.sleep(settings.every)
