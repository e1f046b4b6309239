"""The public data, split so that nothing which is reported on was tuned on."""

import csv
import os
import random
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import platformdirs
import soundfile

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("LAPEL_DATA", ROOT.parent / "shared" / "data"))
CACHE = platformdirs.user_cache_path("lapel-benchmarks")

TUNE, REPORT = 0, 1
NOISES = {TUNE: ("bus-stop", "wind", "rain"), REPORT: ("cafe", "street-cars", "outdoor-crowd")}
WORLD_SHARE = 0.3


@dataclass(frozen=True)
class Person:
    given: str
    family: str = ""

    @property
    def name(self):
        return f"{self.given} {self.family}".strip()


def table(*path):
    with DATA.joinpath(*path).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def half_of(text):
    return zlib.crc32(text.lower().encode()) % 2


class Names:
    """Draws people from one half of the name lists: US names as often as they occur."""

    def __init__(self, half):
        def rows(file):
            return [row for row in table("names", file) if half_of(row["name"]) == half]

        self.us = [
            ([row["name"] for row in found], np.cumsum([int(row["count"]) for row in found]))
            for found in (rows("given-names-us.tsv"), rows("surnames-us.tsv"))
        ]
        self.world = {}
        for row in rows("world-names.tsv"):
            group = self.world.setdefault(row["group"], {"given": [], "surname": []})
            group[row["kind"]].append(row["name"])

    def person(self, rng):
        if rng.random() < WORLD_SHARE:
            group = self.world[rng.choice(sorted(self.world))]
            return Person(rng.choice(group["given"]), rng.choice(group["surname"]))
        return Person(*(rng.choices(names, cum_weights=sums)[0] for names, sums in self.us))

    def rare_person(self, rng):
        """Every US name equally often."""
        return Person(*(rng.choice(names) for names, _ in self.us))

    def people(self, count, seed):
        rng, found = random.Random(seed), {}
        while len(found) < count:
            found[self.person(rng)] = None
        return list(found)


@cache
def sentences(half):
    """Requests to an assistant that are neither calls nor messages."""
    return [
        row["text"]
        for row in table("utterances", "clinc-train.tsv")
        if row["intent"] not in ("make_call", "text") and half_of(row["text"]) == half
    ]


def recordings(half):
    """Real people's clips. Whoever says a yes, a no or a lone digit is held out for the report."""
    rows = table("speech", "manifest.tsv")
    held_out = {
        row["speaker"] for row in rows if row["kind"] == "yes-no" or "an4/" not in row["file"]
    }
    return [row for row in rows if (row["speaker"] in held_out) == (half == REPORT)]


def recording(row):
    return soundfile.read(DATA / "speech" / row["file"], dtype="float32")[0]


@cache
def noise(name):
    return soundfile.read(DATA / "noise" / f"{name}.flac", dtype="float32")[0]


def mixed(speech, background, snr_db, rng):
    """Speech over a random stretch of background, by the RMS of each over the whole clip."""
    start = rng.randrange(len(background))
    stretch = np.take(background, range(start, start + len(speech)), mode="wrap")
    gain = speech.std() / (stretch.std() + 1e-9) / 10 ** (snr_db / 20)
    both = speech + gain * stretch
    return (both / max(1, np.abs(both).max())).astype(np.float32)
