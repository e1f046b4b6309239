"""Substitution costs between similar phonemes, which allow for accents."""

from itertools import permutations

import numpy as np

from lapel.speech.recognition.moonshine.network import Floats
from lapel.speech.recognition.moonshine.pronounce import PHONEMES

# Any phoneme of a group may stand for another at that cost. "_" is no phoneme.
_ALIKE = {
    4.0: "i ɪ eɪ ɛ æ ɑ ɔ oʊ ʊ u ʌ ə ɚ aɪ aʊ ɔɪ",
    3.0: "m n, θ f, θ t, ð d, b v, v w, ʃ tʃ, dʒ ʒ, dʒ j, _ ɪ, _ ɹ, _ j, _ w, _ h, _ i, _ ʊ, aɪ i",
    2.5: "p b, t d, k ɡ, f v, tʃ dʒ, _ ə, eɪ ɑ, eɪ i, aɪ ɪ, aɪ eɪ, u ʌ",
    2.0: "æ ɑ ʌ, ɑ ɔ oʊ, æ ɛ, ɛ ɪ, ɛ eɪ, ɛ i, ɛ ɚ, ɔ ɚ, ə æ, ə ɑ, ə ɛ, ə ɔ, ə oʊ, ə ʊ, ə u, ə i",
    1.5: "s z, n ŋ, j i, w u, i ɪ, u ʊ, ə ɚ",
    1.0: "ə ɪ, ə ʌ, ɹ ɚ, ɑ ɔ",
}


def _substitution_costs() -> Floats:
    costs = np.where(np.eye(len(PHONEMES)), 0, np.inf).astype(np.float32)
    for cost, groups in _ALIKE.items():
        for group in groups.split(","):
            for pair in permutations(map(PHONEMES.index, group.split()), 2):
                costs[pair] = cost
    return costs


_COSTS = _substitution_costs()


def lenient(scores: Floats) -> Floats:
    """The scores, with each phoneme also credited for those that it is easily confused with."""
    eased: Floats = (scores[:, :, None] - _COSTS).max(axis=1)
    return eased
