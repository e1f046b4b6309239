"""Which readings of a spelling are allowed."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lapel.speech.recognition.moonshine.alignment import Track
from lapel.speech.recognition.moonshine.phonics import as_heard
from lapel.speech.recognition.moonshine.pronounce import PHONEMES, from_ipa, pronounce
from tests.recognition.helpers import track_of


def read(names, ipa):
    track = track_of(from_ipa(ipa))
    return as_heard(track, names, track.silence, track.backward([b""])[0])


@pytest.mark.parametrize(
    ("name", "ipa"),
    [
        ("Hamid", "hɑmid"), ("Hamid", "hæmɪd"), ("Mira Patil", "miɹəpɑtil"),
        ("Mira Patil", "maɪɹəpætɪl"), ("José", "hoʊzeɪ"),
    ],
)  # fmt: skip
def test_a_name_may_be_said_in_any_way_that_its_letters_allow(name, ipa):
    (way,) = read([name], ipa)
    assert way.sounds == from_ipa(ipa)
    assert len(way.words) == len(name.split())


@pytest.mark.parametrize(("name", "other"), [("Jan", "Jen"), ("Tom", "Tim"), ("Mark", "Mike")])
def test_a_name_is_not_read_as_another_that_is_one_sound_away(name, other):
    track = track_of(pronounce(other))
    (way,) = as_heard(track, [name], track.silence, track.backward([b""])[0])
    assert way.sounds == pronounce(name)


def test_initials_digits_and_other_scripts_are_read_too():
    names = ["J Smith", "Room 101", "李伟", "x" * 99, "ー Lee"]
    ways = read(names, "dʒeɪsmɪθ")
    assert [len(way.words) for way in ways] == [2, 2, 1, 1, 2]
    assert ways[0].sounds == from_ipa("dʒeɪsmɪθ")
    assert ways[1].words[1] == pronounce("101")


@given(st.integers(0, 2**32))
def test_the_choices_are_those_that_trying_every_reading_would_find(seed):
    rng = np.random.default_rng(seed)
    track = Track(rng.uniform(-9, 0, (12, len(PHONEMES))).astype(np.float32))
    sounds = rng.integers(0, 5, (2, 4, 3), np.uint8)
    odds = rng.uniform(-4, 0, sounds.shape).astype(np.float32)

    def score(text, choices):
        picked = text, range(4), choices
        return odds[picked].sum() - track.costs([sounds[picked].tobytes().replace(b"\0", b"")])[0]

    chosen = track.choose(sounds, odds, track.silence, track.backward([b""])[0])
    for text in range(2):
        best = max(score(text, choices) for choices in product(range(3), repeat=4))
        assert score(text, chosen[text]) == pytest.approx(best, abs=1e-3)
