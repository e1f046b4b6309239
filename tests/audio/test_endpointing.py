import pytest
from hypothesis import given
from hypothesis import strategies as st

from lapel.config.device import ListeningSettings
from lapel.core.errors import LapelError
from lapel.core.tables import build
from lapel.speech.audio.endpointing import FRAME_SECONDS, Activation, Cue, Endpointer

SETTINGS = ListeningSettings(pause=0.7, max_seconds=4)
ENDINGS = (Cue.END, Cue.NOTHING_SAID, Cue.TOO_LONG)
SPEECH, QUIET = 0.9, 0.05


def follow(*stretches, activation=Activation.BUTTON, held=0.0):
    """The cues, each with its time, for stretches of (probability of speech, seconds)."""
    endpointer, cues = Endpointer(activation, SETTINGS, wait=2), []
    frames = [each for each, seconds in stretches for _ in range(round(seconds / FRAME_SECONDS))]
    for count, probability in enumerate(frames, 1):
        now = count * FRAME_SECONDS
        if cue := endpointer.step(probability, held=now <= held):
            cues.append((cue, now))
        if cue in ENDINGS:
            break
    return cues


def at(cue, seconds):
    return cue, pytest.approx(seconds, abs=0.07)


def test_a_click_listens_until_a_pause_and_flags_the_pause_early():
    assert follow((QUIET, 1), (SPEECH, 1), (QUIET, 2), held=0.1) == [
        at(Cue.SPEECH, 1.06),
        at(Cue.PAUSE, 2.16),
        at(Cue.END, 2.7),
    ]


def test_a_breath_does_not_end_the_utterance():
    cues = follow((SPEECH, 1), (QUIET, 0.5), (SPEECH, 1), (QUIET, 1))
    assert [cue for cue, _ in cues] == [Cue.SPEECH, Cue.PAUSE, Cue.SPEECH, Cue.PAUSE, Cue.END]


def test_a_held_button_outlasts_any_pause_and_ends_at_its_release():
    assert follow((SPEECH, 1), (QUIET, 4), held=3)[-1] == at(Cue.END, 3)


def test_the_syllable_spoken_while_letting_go_is_kept():
    assert follow((SPEECH, 3), held=1)[-1] == at(Cue.END, 1.2)


def test_a_knock_is_not_speech():
    assert follow((QUIET, 1), (SPEECH, 0.03), (QUIET, 2)) == [at(Cue.NOTHING_SAID, 2)]


def test_speech_that_trails_off_is_followed_but_does_not_start_an_utterance():
    assert follow((SPEECH, 1), (0.4, 1), (QUIET, 1))[-1] == at(Cue.END, 2.7)
    assert follow((0.4, 3)) == [at(Cue.NOTHING_SAID, 2)]


def test_the_end_of_the_wake_word_is_not_the_utterance():
    stretches = (SPEECH, 0.2), (QUIET, 1), (SPEECH, 1), (QUIET, 1)
    assert follow(*stretches, activation=Activation.WAKE_WORD)[0] == at(Cue.SPEECH, 1.26)


@pytest.mark.parametrize("held", [0, 99])
def test_speech_past_the_maximum_is_too_long_and_not_an_end(held):
    assert follow((QUIET, 1), (SPEECH, 9), held=held)[-1] == at(Cue.TOO_LONG, 5.06)


def test_speech_that_stops_just_within_the_maximum_is_whole():
    assert follow((SPEECH, 3.7), (QUIET, 1))[-1][0] is Cue.END


def test_a_stuck_button_does_not_listen_for_ever():
    assert follow((QUIET, 9), held=99) == [at(Cue.NOTHING_SAID, 4)]


@given(
    st.lists(st.tuples(st.floats(0, 1), st.floats(0, 2)), max_size=12),
    st.sampled_from(Activation),
    st.floats(0, 20),
)
def test_every_activation_ends_in_bounded_time(stretches, activation, held):
    cues = follow(*stretches, (QUIET, 10), activation=activation, held=held)
    ending, seconds = cues[-1]
    assert ending in ENDINGS
    assert seconds <= 2 * SETTINGS.max_seconds + SETTINGS.pause + 0.1
    assert (ending is Cue.NOTHING_SAID) == (len(cues) == 1)


@pytest.mark.parametrize("table", [{"pause": 0}, {"max_seconds": 600}, {"echo": float("nan")}])
def test_a_setting_out_of_range_is_named_with_its_limits(table):
    with pytest.raises(LapelError, match=f"{next(iter(table))} must be from"):
        build(ListeningSettings, table, "lapel.toml")
