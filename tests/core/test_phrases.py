import importlib
import pkgutil

import pytest

from lapel import locales
from lapel.core.phrases import Frame, Phrase, Words

CALL = Phrase("(make|place) [a] call", "ring [up]")


@pytest.mark.parametrize(
    ("text", "rest"),
    [("Make a call, Bob", "Bob"), ("place call", ""), ("ring up Bob", "Bob"), ("make a", None)],
)
def test_after_takes_the_longest_match(text, rest):
    found = Words.of(text).after(CALL)
    assert (None if found is None else found.text) == rest


def test_a_phrase_is_found_at_the_end_or_inside():
    words = Words.of("Now ring Bob and make a call")
    assert words.before(CALL).text == "Now ring Bob and"
    assert words.find(CALL).text == "ring Bob and make a call"
    assert not words[:-1].end_with(CALL)


def test_a_match_stays_within_a_slice():
    assert Words.of("ring up")[:1].are(CALL)
    assert not Words.of("ring Bob")[:1].start_with(Phrase("ring _"))


def test_an_apostrophe_may_be_dropped_but_not_added():
    assert Words.of("im").are(Phrase("i'm"))
    assert Words.of("I’m").are(Phrase("i'm"))
    assert not Words.of("we'll").are(Phrase("well"))


def test_phrases_nest_and_capture_slots():
    phrase = Phrase(f"{CALL} {{who}} at {{place:home|work}}")
    assert phrase.match(Words.of("ring up Bob Lee at WORK now")) == {
        6: {"who": "Bob Lee", "place": "work"}
    }


def test_every_phrase_in_the_locales_is_well_formed():
    """A phrase is compiled on first use, so a stray bracket would not fail at import."""
    modules = pkgutil.walk_packages(locales.__path__, "lapel.locales.")
    values = [v for each in modules for v in vars(importlib.import_module(each.name)).values()]
    phrases = [value for value in values if isinstance(value, Phrase)]
    assert len(phrases) > 100
    for phrase in phrases:
        phrase.match(Words.of(""))


def test_a_frame_takes_the_shortest_name():
    name, rest = Frame("let {name} know").fit(Words.of("let Dad know I know"))
    assert (name.text, rest.text) == ("Dad", "I know")
