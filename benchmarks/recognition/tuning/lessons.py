"""Encoded audio with its text, for training the phoneme layer. Run it to fill the cache."""

import random
import sys

import numpy as np

from benchmarks.recognition.data import kept, recording
from benchmarks.recognition.tuning import people, rooms
from benchmarks.recognition.tuning.script import lines, real_people
from benchmarks.recognition.tuning.speakers import Speakers
from lapel.speech.recognition.clip import tidy
from lapel.speech.recognition.moonshine.network import Network
from lapel.speech.wav import RATE

# Natural speech is scarce and slow to make, so it is heard in more rooms. The census and answers
# have few words, and more of them teaches the layer to hear those words in anything.
ROOMS = {
    "pico": 2, "kal": 2, "espeak": 1, "noise": 1, "census": 4, "native": 12, "foreign": 10,
    "foreign answers": 2, "words": 1, "more words": 1, "sentences": 2, "lone words": 2,
    "more native": 10, "more plain": 1,
}  # fmt: skip
_CORPORA = {"sentences": people.sentences, "lone words": people.lone_words}


@kept("lessons")
def lessons(group):
    network, rng, made = Network(), random.Random(group), []
    for text, samples in _clips(group, rng):
        speakers = Speakers(samples) if text and group not in _CORPORA else None
        for _ in range(ROOMS[group]):
            said = speakers.another(rng) if speakers and rng.random() < 0.6 else samples
            snr_db = rng.uniform(3, 25) if rng.random() < 0.6 else None
            narrow = 0.2 if " " in text else 0.45
            frames = network.encode(tidy(rooms.altered(said, rng, snr_db, narrow)))
            made.append((text, frames.astype(np.float16)))
    return made


def _clips(group, rng):
    if group == "census":
        return ((row["transcript"], recording(row)) for row in real_people(taught=True))
    if group == "noise":
        starts = (rng.randrange(10 * RATE) for _ in range(400))
        return (("", rooms.background(rng)[at : at + RATE].astype(np.float32)) for at in starts)
    said = _CORPORA[group](taught=True) if group in _CORPORA else lines(group)
    return ((each.text, each.audio()) for each in said)


if __name__ == "__main__":
    for group in sys.argv[1:] or ROOMS:
        print(group, len(lessons(group)), flush=True)
