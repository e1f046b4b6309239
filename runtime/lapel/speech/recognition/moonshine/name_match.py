"""Aligns names to the audio, trying each frame and pronunciation."""

from dataclasses import dataclass

import numpy as np

from lapel.speech.recognition.moonshine import phonics
from lapel.speech.recognition.moonshine.alignment import Aligner
from lapel.speech.recognition.moonshine.frames import Frame
from lapel.speech.recognition.moonshine.name_tree import PHONEME_BONUS
from lapel.speech.recognition.moonshine.phonics import Pronunciation
from lapel.speech.recognition.moonshine.pronounce import pronounce
from lapel.speech.recognition.names import SpokenName


@dataclass(frozen=True)
class NameMatch:
    name: SpokenName
    pronunciation: Pronunciation
    frame: Frame
    ending: int
    cost: float

    @property
    def text(self) -> str:
        return self.frame.around(self.name.written, self.ending)

    @property
    def score(self) -> float:
        return PHONEME_BONUS * len(self.pronunciation.sounds) - self.cost


def match_names(aligner: Aligner, names: list[SpokenName], frames: list[Frame]) -> list[NameMatch]:
    """The best frame, ending and pronunciation for each name, best name first."""
    if not names:
        return []
    start = np.max([frame.start for frame in frames], axis=0)
    end = np.vstack([frame.ends for frame in frames]).max(axis=0)
    said = [name.said for name in names]
    variants = [*map(_by_espeak, said), *phonics.best_pronunciations(aligner, said, start, end)]
    best: dict[SpokenName, NameMatch] = {}
    for frame in frames:
        prefixes = aligner.lenient.forward([each.sounds for each in variants], frame.start)
        for name, pronunciation, prefix in zip(names * 2, variants, prefixes, strict=True):
            costs = sum(pronunciation.penalties) - (prefix + frame.ends).max(axis=1)
            match = NameMatch(name, pronunciation, frame, int(costs.argmin()), float(costs.min()))
            if name not in best or match.cost < best[name].cost:
                best[name] = match
    return sorted(best.values(), key=lambda match: -match.score)


def _by_espeak(name: str) -> Pronunciation:
    words = tuple(map(pronounce, name.split()))
    return Pronunciation(words, (0,) * len(words))
