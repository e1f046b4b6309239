"""The ways that a spelling may be said. training/ trains the network.

espeak gives one reading of a name, and people give several. The "a" of Hamid has three. These
follow from the letters; `accents` then forgives near sounds, whatever the spelling.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from lapel.contacts.words import romanise
from lapel.speech.recognition.moonshine.alignment import Track
from lapel.speech.recognition.moonshine.network import Floats, open_session
from lapel.speech.recognition.moonshine.pronounce import Sounds, pronounce

WEIGHTS = Path(__file__).with_name("phonics.onnx")

_CHOICES = 6
"""For each slot. A letter has two slots, each for one phoneme or for none."""
_SURELY_EMPTY = -7
_SPELLING = re.compile("[a-z]{2,30}")


@dataclass(frozen=True)
class Pronunciation:
    words: tuple[Sounds, ...]
    oddness: tuple[float, ...]
    """For each word, how much less likely this reading is than the likeliest, as a logarithm."""

    @property
    def sounds(self) -> Sounds:
        return b"".join(self.words)


def as_heard(track: Track, names: Sequence[str], start: Floats, end: Floats) -> list[Pronunciation]:
    """For each name, the reading of its letters that best fills the audio between two reaches."""
    slots = {word: _slots(word) for name in names for word in name.split()}
    depth = max(sum(len(slots[word][0]) for word in name.split()) for name in names)
    sounds = np.zeros((len(names), depth, _CHOICES), np.uint8)
    odds = np.zeros(sounds.shape, np.float32)
    for row, name in enumerate(names):
        choices, chances = map(np.vstack, zip(*map(slots.__getitem__, name.split()), strict=True))
        sounds[row, : len(choices)], odds[row, : len(choices)] = choices, chances
    chosen = track.choose(sounds, odds, start, end)[..., None]
    said, odd = (np.take_along_axis(each, chosen, axis=2)[..., 0] for each in (sounds, odds))
    found = []
    for row, name in enumerate(names):
        cuts = np.cumsum([len(slots[word][0]) for word in name.split()])[:-1]
        words = tuple(part[part > 0].tobytes() for part in np.split(said[row], cuts))
        oddness = tuple(-float(part.sum()) for part in np.split(odd[row], cuts))
        found.append(Pronunciation(words, oddness))
    return found


def letter_numbers(spelling: str) -> NDArray[np.int64]:
    return np.frombuffer(spelling.encode(), np.uint8).astype(np.int64) - ord("a")


def _slots(word: str) -> tuple[NDArray[np.intp], Floats]:
    """The likeliest phonemes of each slot, and their log-probabilities less that of the best."""
    spelling = romanise(word).replace(" ", "")
    if not _SPELLING.fullmatch(spelling):  # an initial, or a word with digits
        sounds = np.array(list(pronounce(word)), np.intp)[:, None].repeat(_CHOICES, axis=1)
        return sounds, np.zeros(sounds.shape, np.float32)
    odds = _session().run(None, {"letters": letter_numbers(spelling)[None]})[0][0]
    odds -= odds.max(axis=1, keepdims=True)
    odds = odds[odds[:, 1:].max(axis=1) > _SURELY_EMPTY]
    sounds = np.argsort(-odds, axis=1)[:, :_CHOICES]
    return sounds, np.take_along_axis(odds, sounds, axis=1)


@cache
def _session() -> onnxruntime.InferenceSession:
    return open_session(WEIGHTS)
