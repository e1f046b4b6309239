"""The names that best fit the audio, each in the frame and the pronunciation that suit it."""

from dataclasses import dataclass

import numpy as np

from lapel.speech.recognition.moonshine import phonics
from lapel.speech.recognition.moonshine.alignment import Track
from lapel.speech.recognition.moonshine.directory import BONUS
from lapel.speech.recognition.moonshine.frames import Frame
from lapel.speech.recognition.moonshine.phonics import Pronunciation
from lapel.speech.recognition.moonshine.pronounce import pronounce
from lapel.speech.recognition.names import SpokenName


@dataclass(frozen=True)
class Placed:
    name: SpokenName
    way: Pronunciation
    frame: Frame
    ending: int
    cost: float

    @property
    def text(self) -> str:
        return self.frame.around(self.name.written, self.ending)

    @property
    def merit(self) -> float:
        return BONUS * len(self.way.sounds) - self.cost


def place(track: Track, names: list[SpokenName], frames: list[Frame]) -> list[Placed]:
    """Best first."""
    if not names:
        return []
    start = np.max([frame.start for frame in frames], axis=0)
    end = np.vstack([frame.ends for frame in frames]).max(axis=0)
    said = [name.said for name in names]
    ways = [*map(_as_espeak_reads, said), *phonics.as_heard(track, said, start, end)]
    best: dict[SpokenName, Placed] = {}
    for frame in frames:
        reaches = track.forgiving.forward([way.sounds for way in ways], frame.start)
        for name, way, reach in zip(names * 2, ways, reaches, strict=True):
            costs = sum(way.oddness) - (reach + frame.ends).max(axis=1)
            placed = Placed(name, way, frame, int(costs.argmin()), float(costs.min()))
            if name not in best or placed.cost < best[name].cost:
                best[name] = placed
    return sorted(best.values(), key=lambda placed: -placed.merit)


def _as_espeak_reads(name: str) -> Pronunciation:
    words = tuple(map(pronounce, name.split()))
    return Pronunciation(words, (0,) * len(words))
