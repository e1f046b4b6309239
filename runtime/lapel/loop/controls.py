"""A device's microphone and button, and what each means in and out of a call."""

from __future__ import annotations

import asyncio
import logging
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from lapel.config.device import CallAudioMode
from lapel.config.settings import DeviceConfig
from lapel.core.hearing import Reading
from lapel.core.replies import Kind, Reply
from lapel.locales.en import wording
from lapel.loop.contexts import scene_for
from lapel.loop.device_session import DeviceSession, Spoken
from lapel.loop.request_options import SPOKEN
from lapel_bridge.events import CallChanged, CallState

if TYPE_CHECKING:
    from lapel.speech.audio.call_audio import CallBridge
    from lapel.speech.audio.capture import CaptureState, SpeechCapture
    from lapel.speech.audio.microphone import Microphone
    from lapel.speech.recognition import Recogniser, Utterance

CLICK_SECONDS = 0.4
MOST_UNASKED_RETRIES = 3
"""After this many answers that did not do, only a press listens: the room may just be talking."""

log = logging.getLogger(__name__)


class Controls:
    def __init__(self, station: DeviceSession) -> None:
        self._station = station
        self._microphone: Microphone | None = None
        self._ear: SpeechCapture | None = None
        self._begun = Spoken((), None, False)
        self._pressed: tuple[float, CallChanged] | None = None
        self._retries = 0
        self._bridge: CallBridge | None = None
        self._call_audio: asyncio.Task[None] | None = None

    @property
    def microphone(self) -> Microphone | None:
        return self._microphone

    @property
    def hearing(self) -> bool:
        return self._ear is not None and self._ear.state != "idle"

    async def open(self, microphone: Microphone, recogniser: Recogniser) -> None:
        from lapel.speech.audio.capture import SpeechCapture

        station = self._station
        self._microphone = microphone
        self._ear = SpeechCapture(
            microphone,
            begin=lambda: self._begin(recogniser),
            heard=self._heard,
            changed=self._changed,
            trouble=self._trouble,
            worker=station.board.worker,
            speaker=station.speaker,
            wake_word=station.config.wake_word,
            settings=station.config.listening,
        )
        await self._ear.start()

    async def close(self) -> None:
        if self._ear:
            await self._ear.close()

    def press(self) -> None:
        """In a call a click is the phone's key, and a hold talks: to the caller, or to Lapel."""
        station = self._station
        call = None if station.conversation.question else station.device.call
        self._pressed = (time.monotonic(), call) if call else None
        self._retries = 0
        station.presenter.interrupt()
        if call and self._bridge and self._bridge.hold_to_talk:
            self._bridge.talk(True)
        elif self._ear:
            self._ear.press()

    def release(self) -> None:
        pressed, self._pressed = self._pressed, None
        if self._bridge:
            self._bridge.talk(False)
        if self._ear:
            self._ear.release()
        if pressed and time.monotonic() - pressed[0] < CLICK_SECONDS:
            self.discard()
            self.phone_key(answer=pressed[1].state is CallState.INCOMING)

    def phone_key(self, *, answer: bool) -> None:
        station = self._station
        station.lapse("ringing")
        reading = Reading("answer" if answer else "hang up")
        station.board.spawn(self._turn(Spoken((reading,), None, True)))

    def feed(self, pcm: bytes, rate: int) -> None:
        from lapel.speech.audio.microphone import FedMicrophone

        if isinstance(self._microphone, FedMicrophone):
            self._microphone.feed(pcm, rate)

    def discard(self) -> None:
        if self._ear:
            self._ear.discard()

    def listen_for_answer(self) -> None:
        station = self._station
        question = station.conversation.question
        self._retries = self._retries + 1 if question and question.excuse else 0
        # In a call, whatever is said without a press is said to the other person.
        if self._ear and not station.device.call and self._retries <= MOST_UNASKED_RETRIES:
            self._ear.listen(station.config.question_timeout)

    def stop_listening(self) -> None:
        if self._ear:
            self._ear.stop_listening()

    def call_changed(self) -> None:
        call = self._station.device.call
        if call:
            self.stop_listening()
        if call and call.state is CallState.ACTIVE and self._call_audio is None:
            self._call_audio = self._station.board.spawn(self._carry_call())
        elif call is None and self._call_audio:
            self._call_audio.cancel()
            self._call_audio = None

    async def _carry_call(self) -> None:
        station, mode = self._station, _call_audio_mode(self._station.config)
        modem, speaker = station.device.modem, station.speaker
        if not (modem and speaker and self._microphone) or mode is CallAudioMode.OFF:
            return
        from lapel.speech.audio.call_audio import CallBridge

        if line := await modem.open_audio():
            self._bridge = CallBridge(
                line,
                self._microphone,
                speaker,
                hold_to_talk=mode is CallAudioMode.HOLD_TO_TALK,
                take_turns=mode is CallAudioMode.TAKE_TURNS,
                echo=station.config.listening.echo,
            )
            try:
                await self._bridge.run()
            finally:
                self._bridge = None

    def _begin(self, recogniser: Recogniser) -> Utterance:
        station = self._station
        self._begun = Spoken((), station.conversation.question, station.presented)
        expectation = station.conversation.expectation(scene_for(station, SPOKEN))
        return recogniser.listen(expectation, station.names_to_hear)

    def _heard(self, readings: tuple[Reading, ...]) -> None:
        station = self._station
        if readings:
            spoken = replace(self._begun, readings=readings)
        else:  # an utterance may never have begun
            spoken = Spoken((), station.conversation.question, station.presented)
        station.board.spawn(self._turn(spoken))

    async def _turn(self, spoken: Spoken) -> None:
        turn = await self._station.turn(spoken, SPOKEN)
        self._station.board.emit("turn", self._station.device.id, **turn.as_json())

    def _changed(self, state: CaptureState) -> None:
        station = self._station
        station.presenter.indicate(
            {"listening": wording.LISTENING, "thinking": wording.THINKING}.get(state)
        )
        station.board.emit("listening", station.device.id, state=state)

    def _trouble(self, sentence: str) -> None:
        station = self._station
        log.warning("%s", sentence)
        station.board.emit("notice", station.device.id, text=sentence)
        station.presenter.present(Reply(sentence, Kind.ALERT, screen=(sentence,)))


def _call_audio_mode(config: DeviceConfig) -> CallAudioMode:
    can_hold = config.button not in (None, "keyboard")
    usual = CallAudioMode.HOLD_TO_TALK if can_hold else CallAudioMode.TAKE_TURNS
    return config.listening.call_audio or usual
