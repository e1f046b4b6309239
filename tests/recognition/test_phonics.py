"""Which readings of a spelling are allowed."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lapel.speech.recognition.moonshine.alignment import Aligner
from lapel.speech.recognition.moonshine.phonics import best_pronunciations
from lapel.speech.recognition.moonshine.pronounce import PHONEMES, from_ipa, pronounce
from tests.recognition.helpers import aligner_for


def read(names, ipa):
    aligner = aligner_for(from_ipa(ipa))
    return best_pronunciations(aligner, names, aligner.start, aligner.end)


@pytest.mark.parametrize(
    ("name", "ipa"),
    [
        ("Hamid", "hɑmid"), ("Hamid", "hæmɪd"), ("Mira Patil", "miɹəpɑtil"),
        ("Mira Patil", "maɪɹəpætɪl"), ("José", "hoʊzeɪ"),
    ],
)  # fmt: skip
def test_a_name_may_be_said_in_any_way_that_its_letters_allow(name, ipa):
    (pronunciation,) = read([name], ipa)
    assert pronunciation.sounds == from_ipa(ipa)
    assert len(pronunciation.words) == len(name.split())


@pytest.mark.parametrize(("name", "other"), [("Jan", "Jen"), ("Tom", "Tim"), ("Mark", "Mike")])
def test_a_name_is_not_read_as_another_that_is_one_sound_away(name, other):
    aligner = aligner_for(pronounce(other))
    (pronunciation,) = best_pronunciations(aligner, [name], aligner.start, aligner.end)
    assert pronunciation.sounds == pronounce(name)


def test_initials_digits_and_other_scripts_are_read_too():
    names = ["J Smith", "Room 101", "李伟", "x" * 99, "ー Lee"]
    pronunciations = read(names, "dʒeɪsmɪθ")
    assert [len(pronunciation.words) for pronunciation in pronunciations] == [2, 2, 1, 1, 2]
    assert pronunciations[0].sounds == from_ipa("dʒeɪsmɪθ")
    assert pronunciations[1].words[1] == pronounce("101")


@given(st.integers(0, 2**32))
def test_the_choices_are_those_that_trying_every_reading_would_find(seed):
    rng = np.random.default_rng(seed)
    aligner = Aligner(rng.uniform(-9, 0, (12, len(PHONEMES))).astype(np.float32))
    sounds = rng.integers(0, 5, (2, 4, 3), np.uint8)
    log_probs = rng.uniform(-4, 0, sounds.shape).astype(np.float32)

    def score(text, choices):
        picked = text, range(4), choices
        return (
            log_probs[picked].sum()
            - aligner.costs([sounds[picked].tobytes().replace(b"\0", b"")])[0]
        )

    chosen = aligner.choose(sounds, log_probs, aligner.start, aligner.end)
    for text in range(2):
        best = max(score(text, choices) for choices in product(range(3), repeat=4))
        assert score(text, chosen[text]) == pytest.approx(best, abs=1e-3)
