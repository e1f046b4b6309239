import pytest
from hypothesis import given
from hypothesis import strategies as st

from lapel.config.device import ListeningSettings
from lapel.core.errors import LapelError
from lapel.core.tables import build
from lapel.speech.audio.endpointing import FRAME_SECONDS, Activation, Endpointer, VadEvent

SETTINGS = ListeningSettings(pause=0.7, max_seconds=4)
ENDINGS = (VadEvent.END, VadEvent.NOTHING_SAID, VadEvent.TOO_LONG)
SPEECH, QUIET = 0.9, 0.05


def follow(*stretches, activation=Activation.BUTTON, held=0.0):
    """The cues, each with its time, for stretches of (probability of speech, seconds)."""
    endpointer, events = Endpointer(activation, SETTINGS, wait=2), []
    frames = [each for each, seconds in stretches for _ in range(round(seconds / FRAME_SECONDS))]
    for count, probability in enumerate(frames, 1):
        now = count * FRAME_SECONDS
        if event := endpointer.step(probability, held=now <= held):
            events.append((event, now))
        if event in ENDINGS:
            break
    return events


def at(event, seconds):
    return event, pytest.approx(seconds, abs=0.07)


def test_a_click_listens_until_a_pause_and_flags_the_pause_early():
    assert follow((QUIET, 1), (SPEECH, 1), (QUIET, 2), held=0.1) == [
        at(VadEvent.SPEECH, 1.06),
        at(VadEvent.PAUSE, 2.16),
        at(VadEvent.END, 2.7),
    ]


def test_a_short_pause_does_not_end_the_utterance():
    events = follow((SPEECH, 1), (QUIET, 0.5), (SPEECH, 1), (QUIET, 1))
    assert [event for event, _ in events] == [
        VadEvent.SPEECH,
        VadEvent.PAUSE,
        VadEvent.SPEECH,
        VadEvent.PAUSE,
        VadEvent.END,
    ]


def test_a_held_button_outlasts_any_pause_and_ends_at_its_release():
    assert follow((SPEECH, 1), (QUIET, 4), held=3)[-1] == at(VadEvent.END, 3)


def test_the_syllable_spoken_while_letting_go_is_kept():
    assert follow((SPEECH, 3), held=1)[-1] == at(VadEvent.END, 1.2)


def test_a_knock_is_not_speech():
    assert follow((QUIET, 1), (SPEECH, 0.03), (QUIET, 2)) == [at(VadEvent.NOTHING_SAID, 2)]


def test_speech_that_trails_off_is_followed_but_does_not_start_an_utterance():
    assert follow((SPEECH, 1), (0.4, 1), (QUIET, 1))[-1] == at(VadEvent.END, 2.7)
    assert follow((0.4, 3)) == [at(VadEvent.NOTHING_SAID, 2)]


def test_the_end_of_the_wake_word_is_not_the_utterance():
    stretches = (SPEECH, 0.2), (QUIET, 1), (SPEECH, 1), (QUIET, 1)
    assert follow(*stretches, activation=Activation.WAKE_WORD)[0] == at(VadEvent.SPEECH, 1.26)


@pytest.mark.parametrize("held", [0, 99])
def test_speech_past_the_maximum_is_too_long_and_not_an_end(held):
    assert follow((QUIET, 1), (SPEECH, 9), held=held)[-1] == at(VadEvent.TOO_LONG, 5.06)


def test_speech_that_stops_just_within_the_maximum_is_whole():
    assert follow((SPEECH, 3.7), (QUIET, 1))[-1][0] is VadEvent.END


def test_a_stuck_button_does_not_listen_for_ever():
    assert follow((QUIET, 9), held=99) == [at(VadEvent.NOTHING_SAID, 4)]


@given(
    st.lists(st.tuples(st.floats(0, 1), st.floats(0, 2)), max_size=12),
    st.sampled_from(Activation),
    st.floats(0, 20),
)
def test_every_activation_ends_in_bounded_time(stretches, activation, held):
    events = follow(*stretches, (QUIET, 10), activation=activation, held=held)
    ending, seconds = events[-1]
    assert ending in ENDINGS
    assert seconds <= 2 * SETTINGS.max_seconds + SETTINGS.pause + 0.1
    assert (ending is VadEvent.NOTHING_SAID) == (len(events) == 1)


@pytest.mark.parametrize("table", [{"pause": 0}, {"max_seconds": 600}, {"echo": float("nan")}])
def test_a_setting_out_of_range_is_named_with_its_limits(table):
    with pytest.raises(LapelError, match=f"{next(iter(table))} must be from"):
        build(ListeningSettings, table, "lapel.toml")
