"""Audio outputs: a mixer on a sound device, or WAV files."""

import asyncio
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lapel.core.errors import LapelError
from lapel.speech.audio import sound_devices
from lapel.speech.audio.recordings import Recordings
from lapel.speech.wav import Resampler, Samples

_PERIOD = 0.02
_BUFFER = 0.08
_IDLE_WAIT = 0.04  # the wait for a further sound, while the device still has the last to play
_CLOSE_SECONDS = 2.0


class Track:
    """A queue of samples to play. Written on the event loop, and read by the device's thread."""

    def __init__(self, rate: int, rebuffer: float = 0.0) -> None:
        """After an underrun it buffers `rebuffer` seconds, to leave one gap and not many."""
        self.problem: LapelError | None = None
        self.finished = asyncio.Event()
        """Set once the sound has left the loudspeaker, or failed to."""
        self._rate = rate
        self._rebuffer = rebuffer
        self._loop = asyncio.get_running_loop()
        self._lock = threading.Lock()
        self._samples: Samples = np.zeros(0, np.float32)
        self._ended = self._playing = self._underrun = False

    @property
    def seconds(self) -> float:
        """How much is waiting to be played."""
        return len(self._samples) / self._rate

    @property
    def exhausted(self) -> bool:
        return self._ended and not len(self._samples)

    def write(self, samples: Samples) -> None:
        with self._lock:
            if not self._ended:
                self._samples = np.concatenate([self._samples, samples])

    def end(self) -> None:
        self._ended = True

    def abort(self) -> None:
        with self._lock:
            self._ended = True
            self._samples = self._samples[:0]

    def read(self, count: int | None = None) -> Samples:
        with self._lock:
            if self._underrun and not self._ended and self.seconds < self._rebuffer:
                return self._samples[:0]
            samples = self._samples[:count]
            self._samples = self._samples[len(samples) :]
            self._playing |= bool(len(samples))
            self._underrun = self._playing and not len(self._samples)
            return samples

    def finish(self, problem: LapelError | None = None, delay: float = 0) -> None:
        self.problem = problem
        self.abort()
        with suppress(RuntimeError):  # a hung device may return after the loop has closed
            self._loop.call_soon_threadsafe(self._loop.call_later, delay, self.finished.set)


class Output:
    volume = 100
    live: bool
    """It plays in real time, where a microphone may hear it."""

    def play(self, track: Track) -> None:
        """Start on a track, which may still be being written."""

    async def drain(self, track: Track) -> None:
        """Wait until an ended track has been played, or raise `LapelError`."""
        raise NotImplementedError

    async def close(self) -> None:
        pass

    def _at_volume(self, samples: Samples) -> Samples:
        gain = (self.volume / 100) ** 2  # so that equal steps sound equal
        scaled: Samples = np.clip(samples * gain, -1, 1)
        return scaled


class FileOutput(Output):
    live = False

    def __init__(self, folder: Path, rate: int) -> None:
        self._recordings = Recordings(folder)
        self._rate = rate

    async def drain(self, track: Track) -> None:
        await asyncio.to_thread(self._recordings.add, self._at_volume(track.read()), self._rate)


class DeviceOutput(Output):
    """Holds the device only while there is sound, so silence costs no CPU and replugging works."""

    live = True

    def __init__(self, name: str, rate: int) -> None:
        self._rate = rate
        self._open = partial(sound_devices.opened, name, "output", rate, _PERIOD, _BUFFER)
        self._tracks: list[Track] = []
        self._work = threading.Event()
        self._closed = False
        with self._open():  # a wrong setting shows now, and not at the first reply
            pass
        self._thread = threading.Thread(target=self._run, name="speaker", daemon=True)
        self._thread.start()

    def play(self, track: Track) -> None:
        self._tracks.append(track)
        self._work.set()

    async def drain(self, track: Track) -> None:
        await track.finished.wait()
        if track.problem:
            raise track.problem

    async def close(self) -> None:
        self._closed = True
        self._work.set()
        await asyncio.to_thread(self._thread.join, _CLOSE_SECONDS)

    def _run(self) -> None:
        while not self._closed:
            if not self._tracks:
                self._work.wait()
                self._work.clear()
                continue
            try:
                with self._open() as stream:
                    self._mix_into(stream)
            except LapelError as problem:
                while self._tracks:
                    self._tracks.pop().finish(problem)

    def _mix_into(self, stream: Any) -> None:
        """Writes no silence between sounds, for the next would have to queue behind it."""
        resample = Resampler(self._rate, int(stream.samplerate))
        latency = stream.latency + 2 * _PERIOD
        while not self._closed and (self._tracks or self._work.wait(_IDLE_WAIT)):
            self._work.clear()
            tracks, block = list(self._tracks), np.zeros(int(_PERIOD * self._rate), np.float32)
            for track in tracks:
                samples = track.read(len(block))
                block[: len(samples)] += samples
            mono = self._at_volume(resample(block))
            stream.write(np.repeat(mono[:, None], stream.channels, axis=1))
            for track in tracks:
                if track.exhausted:
                    self._tracks.remove(track)
                    track.finish(delay=latency)
        # On ALSA, PortAudio drops what it still holds when it stops, so silence pushes that out.
        stream.write(np.zeros((int(latency * stream.samplerate), stream.channels), np.float32))
