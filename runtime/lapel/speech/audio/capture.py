"""A device's ear: nothing reaches the recogniser without a press, a wake word or a question."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from enum import StrEnum

import numpy as np

from lapel.config.device import ListeningSettings
from lapel.core.errors import LapelError
from lapel.core.hearing import Reading
from lapel.locales.en import wording
from lapel.speech.audio.echo_guard import EchoGuard
from lapel.speech.audio.endpointing import FRAME, FRAME_SECONDS, Activation, Cue, Endpointer
from lapel.speech.audio.microphone import Microphone, Need, Tap
from lapel.speech.audio.recordings import Recordings
from lapel.speech.audio.speaker import Speaker
from lapel.speech.audio.speech_detector import SpeechDetector
from lapel.speech.audio.tones import Tone
from lapel.speech.audio.utterance_buffer import UtteranceBuffer
from lapel.speech.audio.wake_word import WakeWord, after_wake_word
from lapel.speech.recognition import Utterance
from lapel.speech.wav import RATE, Samples

log = logging.getLogger(__name__)

_LEAD_IN = 16  # frames kept from before the speech, and so from before a late press
_STALL = 0.25  # seconds without sound, from which a wearable counts as silent
_DEAF = 4.0  # the same for a sound device, which then counts as broken
_TICK_FRAMES = 3


class CaptureState(StrEnum):
    IDLE = "idle"
    LISTENING = "listening"
    THINKING = "thinking"


class SpeechCapture:
    """Its methods are called, and its callbacks call, on the event loop.

    `heard` gets each activated utterance once, with no readings if nothing was said. `trouble`
    is called in its place when the utterance was too long or could not be recognised.
    """

    def __init__(
        self,
        microphone: Microphone,
        *,
        begin: Callable[[], Utterance],
        heard: Callable[[tuple[Reading, ...]], None],
        changed: Callable[[CaptureState], None],
        trouble: Callable[[str], None],
        worker: Executor,
        speaker: Speaker | None = None,
        wake_word: str | None = None,
        settings: ListeningSettings = ListeningSettings(),  # noqa: B008 (it is frozen)
    ) -> None:
        self.state = CaptureState.IDLE
        self._microphone, self._speaker, self._worker = microphone, speaker, worker
        self._begin, self._heard, self._changed, self._trouble = begin, heard, changed, trouble
        self._settings = settings
        self._wake_name = wake_word
        self._wake_word: WakeWord | None = None
        self._recordings: Recordings | None = None
        self._echo_guard = EchoGuard(speaker, settings)
        self._tap = Tap(self._sound, self._broken)
        self._running = False
        self._leftover: Samples = np.zeros(0, np.float32)
        self._recent: deque[Samples] = deque(maxlen=_LEAD_IN)
        self._thinking: set[asyncio.Task[None]] = set()
        self._window: Endpointer | None = None
        self._buffer: UtteranceBuffer | None = None
        self._ticker: asyncio.Task[None] | None = None
        self._invited = False
        self._opened_at = self._released_at = self._sound_at = -math.inf

    async def start(self) -> None:
        await asyncio.to_thread(self._load)
        await self._microphone.start()
        self._running = True
        self._update()

    async def close(self) -> None:
        self.discard()
        self._running = False
        self._microphone.detach(self._tap)
        for task in self._thinking:
            task.cancel()
        await self._microphone.close()

    def press(self) -> None:
        if self._speaker:
            self._speaker.stop()
        window = self._window
        if self._running and not self._microphone.working:
            self._trouble(wording.NO_SOUND)
        elif window and window.activation is Activation.BUTTON and window.begun:
            window.press_again()
        else:
            self._open(Activation.BUTTON, self._settings.wait, time.monotonic())
        self._released_at = math.inf

    def release(self) -> None:
        self._released_at = min(self._released_at, time.monotonic())

    def listen(self, seconds: float) -> None:
        """Wait this long for an answer, counted from when the voice has finished."""
        if not self._window or self._unanswered:
            self._open(Activation.QUESTION, seconds, time.monotonic())

    def stop_listening(self) -> None:
        """Undo `listen`. What the user activated goes on."""
        if self._window and self._window.activation is Activation.QUESTION:
            self.discard()

    def discard(self) -> None:
        """Drop what is being said, as when the wearable's link has failed in the middle of it."""
        if self._buffer:
            self._buffer.discard()
        self._shut()

    def _load(self) -> None:
        self._detector = SpeechDetector()
        if self._wake_name:
            self._wake_word = WakeWord(self._wake_name)
        if self._settings.keep_audio:
            self._recordings = Recordings(self._settings.keep_audio)

    @property
    def _unanswered(self) -> bool:
        window = self._window
        return bool(window and window.activation is Activation.QUESTION and not window.begun)

    def _open(self, activation: Activation, wait: float, at: float) -> None:
        if not self._running or not self._microphone.working:
            return
        if self._buffer:
            self._buffer.discard()
        self._window, self._buffer = Endpointer(activation, self._settings, wait), None
        if not self._microphone.steady and at - self._sound_at > _STALL:
            self._recent.clear()
        self._opened_at, self._released_at = at, -math.inf
        self._sound_at = max(self._sound_at, at)
        self._detector.reset()
        self._ticker = self._ticker or asyncio.create_task(self._tick())
        self._invited = False
        if activation is not Activation.QUESTION:
            self._invite()
        self._update()

    def _invite(self) -> None:
        self._invited = True
        self._echo_guard.play(Tone.LISTENING)

    def _shut(self) -> None:
        self._window = self._buffer = None
        self._recent.clear()
        if self._ticker:
            self._ticker.cancel()
            self._ticker = None
        self._update()

    def _update(self) -> None:
        if not self._running:
            return
        idle_need = Need.WAKE_WORD if self._wake_word else Need.PRE_ROLL
        self._microphone.attach(self._tap, Need.LIVE if self._window else idle_need)
        if self._speaker:
            self._speaker.giving_way = bool(self._window) and not self._unanswered
        state = CaptureState.THINKING if self._thinking else CaptureState.IDLE
        if self._window and self._invited:
            state = CaptureState.LISTENING
        if state is not self.state:
            self.state = state
            self._changed(state)

    def _sound(self, samples: Samples, at: float) -> None:
        self._sound_at = time.monotonic()
        samples = np.concatenate([self._leftover, samples])
        whole = len(samples) // FRAME * FRAME
        self._leftover = samples[whole:]
        for start in range(0, whole, FRAME):
            # A wearable's sound comes in bursts, so only its arrival can be timed.
            age = (len(samples) - start - FRAME) / RATE if self._microphone.steady else 0
            self._frame(samples[start : start + FRAME], at - age)

    def _frame(self, frame: Samples, at: float) -> None:
        frame = self._echo_guard.without_own_sound(frame, at)
        if self._buffer:
            self._buffer.add(frame)
        else:
            self._recent.append(frame)
        if self._window and at >= self._opened_at:
            self._step(frame, at)
        if self._wake_word and not self._buffer and self._wake_word.heard_in(frame):
            self._wake(at)

    def _wake(self, at: float) -> None:
        if not self._window and not self._echo_guard.caller_spoke(at):
            self._open(Activation.WAKE_WORD, self._settings.wait, at)
            self._recent = deque(after_wake_word(list(self._recent)), _LEAD_IN)

    def _step(self, frame: Samples | None, at: float) -> None:
        """Move on by one frame, or by as long a silence."""
        assert self._window
        if self._unanswered and self._echo_guard.has_voice(at):
            return
        if not self._invited:
            self._invite()
            self._update()
        speech = None if frame is None else self._detector.probability(frame)
        if cue := self._window.step(speech, held=at < self._released_at):
            self._follow(cue, self._window)

    def _follow(self, cue: Cue, window: Endpointer) -> None:
        if cue is Cue.NOTHING_SAID:
            self._echo_guard.play(Tone.DONE)
            self._shut()
            if window.activation is not Activation.QUESTION:
                self._heard(())
        elif not self._buffer:
            self._start_buffer()
        elif cue is Cue.SPEECH:
            self._buffer.resume()
        elif cue is Cue.PAUSE:
            self._buffer.pause()
        elif cue is Cue.END:
            self._echo_guard.play(Tone.DONE)
            self._buffer.clipped |= window.broken_off
            self._thinking.add(asyncio.create_task(self._think(self._buffer)))
            self._shut()
        else:
            self._broken(wording.OVERLONG.format(seconds=self._settings.max_seconds))

    def _start_buffer(self) -> None:
        try:
            lead_in, clipped = list(self._recent), self._echo_guard.just_cleared
            self._buffer = UtteranceBuffer(self._begin(), self._worker, lead_in, clipped)
        except Exception as error:
            self._broken(_explained(error))
        self._update()

    async def _think(self, buffer: UtteranceBuffer) -> None:
        try:
            readings = await buffer.readings()
        except Exception as error:
            self._trouble(_explained(error))
        else:
            self._heard(readings)
        finally:
            self._thinking.discard(asyncio.current_task())
            self._update()
        if self._recordings:
            buffer.keep(self._recordings)

    async def _tick(self) -> None:
        """Keep time passing when sound does not: a wearable may simply stop sending."""
        while True:
            await asyncio.sleep(_TICK_FRAMES * FRAME_SECONDS)
            now = time.monotonic()
            if self._microphone.steady:
                if now - self._sound_at > _DEAF:
                    self._broken(wording.NO_SOUND)
            elif now - self._sound_at > _STALL:
                for _ in range(_TICK_FRAMES):
                    if self._window:
                        self._step(None, now)

    def _broken(self, sentence: str) -> None:
        self.discard()
        self._trouble(sentence)


def _explained(error: Exception) -> str:
    if isinstance(error, LapelError):
        return str(error)
    log.error("The recogniser failed with %s.", type(error).__name__)
    log.debug("The fault:", exc_info=error)  # its message may quote the user
    return wording.NOT_RECOGNISED
