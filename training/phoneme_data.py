"""Encoded audio with its text, for training the phoneme layer. Run it to fill the cache."""

import random
import sys

import numpy as np

from benchmarks.recognition.data import recording
from lapel.speech.recognition.clip import normalise
from lapel.speech.recognition.moonshine.network import Network
from lapel.speech.wav import RATE
from training import augment, corpora
from training.cache import cached
from training.prompts import census_rows, draw_prompts
from training.vocoder import VoiceVariants

# Augmented copies of each clip. Natural speech is scarce and slow to make, so it gets more. The
# census and the answers have a small vocabulary, and more of them biases the layer towards it.
AUGMENTATIONS = {
    "pico": 2, "kal": 2, "espeak": 1, "noise": 1, "census": 4, "native": 12, "foreign": 10,
    "foreign answers": 2, "words": 1, "more words": 1, "sentences": 2, "lone words": 2,
    "more native": 10, "more plain": 1,
}  # fmt: skip
_CORPORA = {"sentences": corpora.sentences, "lone words": corpora.isolated_words}


@cached("phoneme examples")
def examples_of(group):
    network, rng, made = Network(), random.Random(group), []
    for text, samples in _clips(group, rng):
        variants = VoiceVariants(samples) if text and group not in _CORPORA else None
        for _ in range(AUGMENTATIONS[group]):
            said = variants.sample(rng) if variants and rng.random() < 0.6 else samples
            snr_db = rng.uniform(3, 25) if rng.random() < 0.6 else None
            narrow = 0.2 if " " in text else 0.45
            frames = network.encode(normalise(augment.distort(said, rng, snr_db, narrow)))
            made.append((text, frames.astype(np.float16)))
    return made


def _clips(group, rng):
    if group == "census":
        return ((row["transcript"], recording(row)) for row in census_rows(for_training=True))
    if group == "noise":
        starts = (rng.randrange(10 * RATE) for _ in range(400))
        return (("", augment.background(rng)[at : at + RATE].astype(np.float32)) for at in starts)
    said = _CORPORA[group](for_training=True) if group in _CORPORA else draw_prompts(group)
    return ((each.text, each.audio()) for each in said)


if __name__ == "__main__":
    for group in sys.argv[1:] or AUGMENTATIONS:
        print(group, len(examples_of(group)), flush=True)
