"""The network that knows only the digits, yes and no."""

import numpy as np
import pytest
import soxr

from lapel.speech.recognition.clip import normalise
from lapel.speech.recognition.moonshine.spotter import ANYTHING_ELSE, WORDS, index_of, spot
from lapel.speech.wav import RATE
from tests.recognition.helpers import english


@pytest.mark.parametrize("rate", [RATE, 8000])
def test_each_word_is_spotted_even_at_a_telephones_bandwidth(rate):
    clips = [soxr.resample(soxr.resample(english(word), RATE, rate), rate, RATE) for word in WORDS]
    assert tuple(WORDS[spot(normalise(clip))[:ANYTHING_ELSE].argmax()] for clip in clips) == WORDS


@pytest.mark.parametrize("said", ["Cancel", "Mobile", "Alice Johnson", "What time is it"])
def test_other_speech_is_none_of_its_words(said):
    assert spot(normalise(english(said))).argmax() == ANYTHING_ELSE


def test_the_shortest_clip_that_is_heard_at_all_gets_probabilities():
    click = normalise(np.random.default_rng(0).standard_normal(RATE // 50, np.float32))
    assert np.exp(spot(click)).sum() == pytest.approx(1, abs=1e-3)


def test_a_words_index_is_found_by_sound():
    assert index_of("Too.") == index_of("2") == WORDS.index("two")
    assert index_of("number two") == ANYTHING_ELSE
