"""What every engine must do. Vosk's real library is run on its Korean model, so no verb is said."""

from types import SimpleNamespace

import numpy as np
import pytest

from lapel.core.hearing import Expectation, Expecting
from lapel.speech.wav import RATE
from tests.recognition.helpers import book_of, card, engine, english, korean

NAME = Expectation(Expecting.NAME)
ENGLISH = {
    "say": english,
    "known": "Peter Wilson",
    "other": "Maria Lopez",
    "stranger": "Frank Bell",
}
KOREAN = {"say": korean, "known": "아버지", "other": "어머니", "stranger": "자동차"}


@pytest.fixture(params=["moonshine", "vosk-korean", "vosk-english"])
def it(request):
    words = SimpleNamespace(**KOREAN if "korean" in request.param else ENGLISH)
    words.recogniser = engine(request.param)
    with book_of(words.known, words.other) as words.book:
        words.hear = lambda samples, expectation=NAME: words.recogniser.recognise(
            samples, expectation, words.book
        )
        yield words


def sure_texts(readings):
    return [reading.text.rstrip(".") for reading in readings if reading.sure]


def test_a_contact_comes_back_sure_and_spelled_as_in_the_book(it):
    assert sure_texts(it.hear(it.say(it.known))) == [it.known]


def test_a_stranger_is_heard_but_never_sure(it):
    readings = it.hear(it.say(it.stranger))
    assert readings
    assert not sure_texts(readings)


def test_readings_are_best_first_and_their_scores_are_probabilities(it):
    scores = [reading.score for reading in it.hear(it.say(it.other))]
    assert scores == sorted(scores, reverse=True)
    assert 0 < sum(scores) <= 1.001


def test_an_offered_option_is_heard_as_it_was_offered(it):
    question = Expectation(Expecting.ANSWER, options=2, phrases=(it.other, it.known))
    assert sure_texts(it.hear(it.say(it.known), question)) == [it.known]


def test_dictation_is_one_reading_that_the_book_does_not_steer(it):
    (reading,) = it.hear(it.say(it.stranger), Expectation(Expecting.TEXT))
    assert reading.text not in (it.known, it.other, "")


@pytest.mark.parametrize("seconds", [0, 0.001, 0.05, 1])
def test_silence_of_any_length_gives_no_readings(it, seconds):
    assert it.hear(np.zeros(int(seconds * RATE), np.float32)) == ()


def test_hiss_and_broken_samples_name_nobody(it):
    hiss = np.random.default_rng(0).normal(0, 0.05, RATE).astype(np.float32)
    hiss[::1000] = np.nan
    assert not {it.known, it.other} & {reading.text.rstrip(".") for reading in it.hear(hiss)}


def test_audio_may_come_in_pieces_with_readings_taken_in_a_pause(it):
    utterance = it.recogniser.listen(NAME, it.book)
    utterance.feed(np.zeros(RATE // 2, np.float32))
    assert utterance.readings() == ()
    for piece in np.array_split(it.say(it.known), 20):
        utterance.feed(piece)
    assert sure_texts(utterance.readings()) == [it.known]
    assert utterance.readings() == utterance.readings()


def test_an_utterance_that_is_abandoned_leaves_nothing_in_the_next(it):
    it.recogniser.listen(NAME, it.book).feed(it.say(it.other)[: RATE // 2])
    assert sure_texts(it.hear(it.say(it.known))) == [it.known]


def test_each_device_is_heard_with_its_own_book_as_it_is_now(it):
    with book_of(it.other, device="phone") as phone:
        it.recogniser.prepare(it.book)
        it.recogniser.prepare(phone)
        assert not sure_texts(it.recogniser.recognise(it.say(it.known), NAME, phone))
        phone.add([card(it.known)])
        assert sure_texts(it.recogniser.recognise(it.say(it.known), NAME, phone)) == [it.known]


def test_an_empty_book_is_no_error(it):
    with book_of(device="empty") as empty:
        assert not sure_texts(it.recogniser.recognise(it.say(it.known), NAME, empty))
