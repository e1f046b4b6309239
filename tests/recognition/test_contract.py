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
def case(request):
    case = SimpleNamespace(**KOREAN if "korean" in request.param else ENGLISH)
    case.recogniser = engine(request.param)
    with book_of(case.known, case.other) as case.book:
        case.hear = lambda samples, expectation=NAME: case.recogniser.recognise(
            samples, expectation, case.book
        )
        yield case


def sure_texts(readings):
    return [reading.text.rstrip(".") for reading in readings if reading.sure]


def test_a_contact_comes_back_sure_and_spelled_as_in_the_book(case):
    assert sure_texts(case.hear(case.say(case.known))) == [case.known]


def test_a_stranger_is_heard_but_never_sure(case):
    readings = case.hear(case.say(case.stranger))
    assert readings
    assert not sure_texts(readings)


def test_readings_are_best_first_and_their_scores_are_probabilities(case):
    scores = [reading.score for reading in case.hear(case.say(case.other))]
    assert scores == sorted(scores, reverse=True)
    assert 0 < sum(scores) <= 1.001


def test_an_offered_option_is_heard_as_it_was_offered(case):
    question = Expectation(Expecting.ANSWER, options=2, phrases=(case.other, case.known))
    assert sure_texts(case.hear(case.say(case.known), question)) == [case.known]


def test_dictation_is_one_reading_that_the_book_does_not_steer(case):
    (reading,) = case.hear(case.say(case.stranger), Expectation(Expecting.TEXT))
    assert reading.text not in (case.known, case.other, "")


@pytest.mark.parametrize("seconds", [0, 0.001, 0.05, 1])
def test_silence_of_any_length_gives_no_readings(case, seconds):
    assert case.hear(np.zeros(int(seconds * RATE), np.float32)) == ()


def test_hiss_and_broken_samples_name_nobody(case):
    hiss = np.random.default_rng(0).normal(0, 0.05, RATE).astype(np.float32)
    hiss[::1000] = np.nan
    assert not {case.known, case.other} & {reading.text.rstrip(".") for reading in case.hear(hiss)}


def test_audio_may_come_in_pieces_with_readings_taken_in_a_pause(case):
    utterance = case.recogniser.listen(NAME, case.book)
    utterance.feed(np.zeros(RATE // 2, np.float32))
    assert utterance.readings() == ()
    for piece in np.array_split(case.say(case.known), 20):
        utterance.feed(piece)
    assert sure_texts(utterance.readings()) == [case.known]
    assert utterance.readings() == utterance.readings()


def test_an_abandoned_utterance_does_not_affect_the_next(case):
    case.recogniser.listen(NAME, case.book).feed(case.say(case.other)[: RATE // 2])
    assert sure_texts(case.hear(case.say(case.known))) == [case.known]


def test_each_device_is_heard_with_its_own_book_as_it_is_now(case):
    with book_of(case.other, device="phone") as phone:
        case.recogniser.prepare(case.book)
        case.recogniser.prepare(phone)
        assert not sure_texts(case.recogniser.recognise(case.say(case.known), NAME, phone))
        phone.add([card(case.known)])
        assert sure_texts(case.recogniser.recognise(case.say(case.known), NAME, phone)) == [
            case.known
        ]


def test_an_empty_book_is_not_an_error(case):
    with book_of(device="empty") as empty:
        assert not sure_texts(case.recogniser.recognise(case.say(case.known), NAME, empty))
