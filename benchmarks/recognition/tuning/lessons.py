"""Encoded audio with its text, for training the phoneme layer. Run it to fill the cache."""

import pickle
import random
import sys

import numpy as np

from benchmarks.recognition.data import CACHE, recording
from benchmarks.recognition.tuning import rooms
from benchmarks.recognition.tuning.script import lines, real_people
from benchmarks.recognition.tuning.speakers import Speakers
from lapel.speech.recognition.clip import tidy
from lapel.speech.recognition.moonshine.network import Network
from lapel.speech.wav import RATE

# Natural speech is scarce and slow to make, so it is heard in more rooms. Real people and answers
# have few words, and more of them teaches the layer to hear those words in anything.
ROOMS = {
    "pico": 2, "kal": 2, "espeak": 1, "noise": 1, "people": 4, "native": 12, "foreign": 10,
    "foreign answers": 2, "words": 1, "more words": 1,
}  # fmt: skip


def lessons(group):
    path = CACHE / "lessons" / f"{group}.pickle"
    if not path.exists():
        network, rng, made = Network(), random.Random(group), []
        for text, samples in _clips(group, rng):
            speakers = Speakers(samples)
            for _ in range(ROOMS[group]):
                said = speakers.another(rng) if text and rng.random() < 0.6 else samples
                snr_db = rng.uniform(3, 25) if rng.random() < 0.6 else None
                narrow = 0.2 if " " in text else 0.45
                frames = network.encode(tidy(rooms.altered(said, rng, snr_db, narrow)))
                made.append((text, frames.astype(np.float16)))
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(made))
    return pickle.loads(path.read_bytes())


def _clips(group, rng):
    if group == "people":
        return ((row["transcript"], recording(row)) for row in real_people(taught=True))
    if group == "noise":
        starts = (rng.randrange(10 * RATE) for _ in range(400))
        return (("", rooms.background(rng)[at : at + RATE].astype(np.float32)) for at in starts)
    return ((line.text, line.audio()) for line in lines(group))


if __name__ == "__main__":
    for group in sys.argv[1:] or ROOMS:
        print(group, len(lessons(group)), flush=True)
