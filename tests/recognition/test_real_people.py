"""Answers from the public recordings: the only speech in the tests that is not synthetic."""

import csv

import pytest
import soundfile

from lapel.core.hearing import Expectation, Expecting
from lapel.locales.en.numbers import DIGITS
from lapel.speech.recognition.transcripts import meaning
from tests.recognition.helpers import book_of, engine
from tests.support import public_data

LIST = Expectation(Expecting.ANSWER, 5, phrases=("Alice Brown", "Alice Chen", "mobile", "work"))
YES_OR_NO = Expectation(Expecting.ANSWER, yes_no=True)


def recognised(kind, expectation, every=1):
    """What each recording says, and what it was surely taken to mean."""
    folder = public_data("speech")
    with (folder / "manifest.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["kind"] == kind]
    with book_of("Alice Brown", "Alice Chen") as book:
        for row in rows[::every]:
            samples, _ = soundfile.read(folder / row["file"], dtype="float32")
            readings = engine("moonshine").recognise(samples, expectation, book)
            yield row["transcript"], next((meaning(r.text) for r in readings if r.sure), None)


def test_an_option_number_is_mostly_understood_and_never_mistaken():
    heard = [(str(DIGITS.index(said)), meant) for said, meant in recognised("digit", LIST, every=3)]
    chosen = [(said, meant) for said, meant in heard if meant in list("12345")]
    assert all(said == meant for said, meant in chosen), chosen
    assert len(chosen) >= 0.8 * sum(said in "12345" for said, _ in heard)


def test_yes_and_no_are_understood():
    heard = list(recognised("yes-no", YES_OR_NO, every=2))
    assert [meant for _, meant in heard] == [said for said, _ in heard]


@pytest.mark.parametrize("expectation", [LIST, YES_OR_NO], ids=["list", "yes or no"])
def test_another_word_is_neither_yes_nor_an_option(expectation):
    meanings = {meant for _, meant in recognised("control-word", expectation, every=4)}
    assert meanings and not meanings & {"yes", *"12345"}
