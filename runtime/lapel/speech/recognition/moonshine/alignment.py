"""How well a string of phonemes fits the audio: the best path through the phoneme layer's scores.

A *reach* has an entry for each boundary between frames: the score of the best path that says some
phonemes and gets that far. Scores are at most 0, which is the fit of whatever the layer itself
would have written. Everything works on a stack of reaches at once.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lapel.speech.recognition.moonshine.accents import forgiving
from lapel.speech.recognition.moonshine.network import Floats
from lapel.speech.recognition.moonshine.pronounce import Sounds

IMPOSSIBLE = -1e4
WORST_FRAME = -12
"""The layer is sometimes sure and wrong, and espeak often mispronounces a name."""
_STRAY_BEFORE, _STRAY_AFTER = 2, 5
"""Breath and noise around a text seldom cost so much, and a word seldom less."""


class Track:
    def __init__(self, scores: Floats) -> None:
        self._scores = np.maximum(scores, WORST_FRAME)
        self._sums = np.pad(self._scores.cumsum(axis=0), ((1, 0), (0, 0))).T.copy()
        self.silence: Floats = self._sums[0]
        """The reach of saying nothing."""

    @cached_property
    def forgiving(self) -> "Track":
        return Track(forgiving(self._scores))

    @cached_property
    def sounds(self) -> Sounds:
        """What the layer itself would write."""
        return bytes(sound for sound, _ in groupby(self._scores.argmax(axis=1).tolist()) if sound)

    @cached_property
    def doubt(self) -> float:
        """The mean share of belief that goes to other phonemes than those written."""
        spoken = self._scores[self._scores[:, 0] < 0]
        return float(1 - (1 / np.exp(spoken).sum(axis=1)).mean()) if len(spoken) else 1.0

    def step(self, reaches: Floats, sounds: ArrayLike) -> Floats:
        """Go on from each reach with one more phoneme, held for any time, then any pause."""
        held = self._sums[np.asarray(sounds)]
        said = np.full_like(held, IMPOSSIBLE)
        said[..., 1:] = held[..., 1:] + np.maximum.accumulate(reaches - held, axis=-1)[..., :-1]
        after: Floats = self.silence + np.maximum.accumulate(said - self.silence, axis=-1)
        return after

    def forward(self, texts: Sequence[Sounds], start: Floats | None = None) -> Floats:
        """The reach of each text, from the start of the audio or from other reaches."""
        reaches = np.empty((len(texts), len(self.silence)), np.float32)
        reaches[:] = self.silence if start is None else start
        for depth in range(max(map(len, texts), default=0)):
            going = [row for row, text in enumerate(texts) if depth < len(text)]
            reaches[going] = self.step(reaches[going], [texts[row][depth] for row in going])
        return reaches

    def backward(self, texts: Sequence[Sounds], end: Floats | None = None) -> Floats:
        """For each text, the score of saying it from each boundary to the end of the audio."""
        start = None if end is None else end[..., ::-1]
        return self._reversed.forward([text[::-1] for text in texts], start)[:, ::-1]

    def best_run(self, words: Sequence[Sounds], start: Floats, most: int, each: float) -> list[int]:
        """Which of the words, one after another, best fill the audio that is left after a reach.

        Every word is charged `each`, or a short one would soak up each stray sound.
        """
        rests = [self.backward([b""])[0]]
        for _ in range(most):
            rests.append(self.backward(words, rests[-1]).max(axis=0) - each)
        count = int(np.argmax([(start + rest).max() for rest in rests]))
        reach, chosen = start, []
        for rest in reversed(rests[:count]):
            onward = self.forward(words, reach)
            chosen.append(int((onward + rest).max(axis=1).argmax()))
            reach = onward[chosen[-1]]
        return chosen

    def choose(
        self, sounds: NDArray[np.uint8], odds: Floats, start: Floats, end: Floats
    ) -> NDArray[np.intp]:
        """For each text and each of its slots, the choice of phoneme that is on the best path.

        `sounds` and their log-probabilities `odds` are indexed by text, slot and choice.
        """
        texts, slots, _ = sounds.shape
        rests = [np.tile(end[::-1], (texts, 1))]
        for slot in reversed(range(1, slots)):
            rests.append(self._reversed._branch(rests[-1], sounds[:, slot], odds[:, slot]).max(1))
        reaches, chosen = np.tile(start, (texts, 1)), np.zeros((texts, slots), np.intp)
        for slot in range(slots):
            onward = self._branch(reaches, sounds[:, slot], odds[:, slot])
            chosen[:, slot] = (onward + rests.pop()[:, None, ::-1]).max(axis=2).argmax(axis=1)
            reaches = onward[np.arange(texts), chosen[:, slot]]
        return chosen

    def _branch(self, reaches: Floats, sounds: NDArray[np.uint8], odds: Floats) -> Floats:
        """From each reach, one for each of its choices. Choosing 0 says nothing."""
        reaches = reaches[:, None]
        return np.where(sounds[..., None], self.step(reaches, sounds), reaches) + odds[..., None]

    def costs(self, texts: Sequence[Sounds]) -> Floats:
        """How badly each text fits as the whole utterance."""
        return -self.forward(texts)[:, -1]

    def follows_speech(self, text: Sounds) -> bool:
        """Whether something else was said before the text, as "I'll" is before "call Ann"."""
        from_each = self.backward([text])[0]
        return bool(from_each.max() - from_each[0] > _STRAY_BEFORE)

    def precedes_speech(self, text: Sounds) -> bool:
        """Whether something else was said after it, as "'s wife" is."""
        to_each = self.forward([text])[0]
        return bool(to_each.max() - to_each[-1] > _STRAY_AFTER)

    def word_costs(self, start: Floats, words: Sequence[Sounds], end: Floats) -> list[float]:
        """What the words add to the cost of the best path, shared out among them.

        Whatever is left unexplained beside a word counts against that word.
        """
        reaches, rests = [start], [end]
        for word, last in zip(words, reversed(words), strict=True):
            reaches.append(self.forward([word], reaches[-1])[0])
            rests.insert(0, self.backward([last], rests[0])[0])
        between = [
            reach[(reach + rest).argmax()]
            for reach, rest in zip(reaches[1:-1], rests[1:-1], strict=True)
        ]
        so_far = [start.max(), *between, (start + rests[0]).max() - end.max()]
        return [-float(part) for part in np.diff(so_far)]

    @cached_property
    def _reversed(self) -> "Track":
        return Track(self._scores[::-1])
