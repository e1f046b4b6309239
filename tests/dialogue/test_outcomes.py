import re

import pytest

from lapel.core.abilities import Ability
from lapel_bridge.events import CallState
from lapel_bridge.outcome import Outcome, Reason, Verdict
from tests.dialogue.talk import ALICE, Talk, n, statuses, unsure


def test_a_failure_is_explained_in_plain_words():
    talk = Talk(ALICE)
    talk.outcomes = [Outcome.failed(Reason.NO_SIGNAL)]
    turn = talk.say("call Alice")
    assert turn.reply.text == "I couldn't call Alice Johnson: there's no signal."
    assert (turn.clauses[0].status, turn.actions[0].outcome) == ("failed", "failed")


@pytest.mark.parametrize("reason", Reason)
def test_no_failure_shows_a_code_a_command_or_the_number(reason):
    talk = Talk(ALICE)
    talk.outcomes = [Outcome.failed(reason)]
    words = talk.say("text Alice hello").reply.text
    assert words.startswith("I couldn't text Alice Johnson")
    assert not re.search(r"[\d_]|wearables", words)


@pytest.mark.parametrize("verdict", [Verdict.UNCERTAIN, Verdict.PARTIAL])
def test_what_may_have_gone_through_is_said_so_and_never_tried_again(verdict):
    talk = Talk(ALICE)
    talk.outcomes = [Outcome(verdict)]
    turn = talk.say("text Alice hello")
    assert "may have gone through" in turn.reply.text
    assert turn.reply.screen, "a HUD must not cut this short"
    assert (turn.clauses[0].status, turn.actions[0].outcome) == ("uncertain", verdict)
    for nudge in ("repeat", "yes", "try again"):
        talk.say(nudge)
    assert len(talk.sent) == 1


def test_what_never_left_is_not_listed_as_attempted():
    talk = Talk(ALICE)
    talk.outcomes = [Outcome.failed(Reason.NOT_RECORDED)]
    assert talk.say("call Alice").actions == ()


@pytest.mark.parametrize(("said", "number"), [("911", "911"), ("one one two", "112")])
def test_a_clear_emergency_number_is_dialled_at_once(said, number):
    talk = Talk()
    talk.say(f"call {said}")
    assert talk.dialled == [number]


@pytest.mark.parametrize(
    "heard", [unsure("call 911"), unsure("call Alice", "call 911"), "call an ambulance"]
)
def test_an_unclear_emergency_is_confirmed_not_dropped(heard):
    talk = Talk(ALICE)
    assert talk.asks(heard, "confirmation") == "Call the emergency number 9, 1, 1?"
    talk.say("yes")
    assert talk.dialled == ["911"]


def test_a_second_call_asks_whether_to_end_the_first():
    talk = Talk(ALICE)
    talk.on_a_call()
    assert "End it and call Alice Johnson?" in talk.asks("call Alice", "confirmation")
    talk.say("yes")
    assert [act.ability for act in talk.acts] == [Ability.HANG_UP, Ability.CALL]


def test_the_second_call_is_not_placed_if_the_first_would_not_end():
    talk = Talk(ALICE)
    talk.on_a_call()
    talk.outcomes = [Outcome.uncertain()]
    talk.say("call Alice")
    assert statuses(talk.say("yes")) == [("call", "failed")]
    assert talk.dialled == []


def test_an_emergency_call_ends_another_call_but_never_itself():
    talk = Talk()
    talk.on_a_call(n(1))
    talk.say("call 911")
    talk.on_a_call("911")
    talk.say("call 911")
    assert [act.ability for act in talk.acts] == [Ability.HANG_UP, Ability.CALL]


def test_in_a_call_keys_are_pressed_and_it_is_hung_up():
    talk = Talk()
    talk.on_a_call()
    talk.say("press one pound")
    assert talk.say("hang up").reply.text == "Call ended."
    assert [(act.ability, act.keys) for act in talk.acts] == [
        (Ability.TONES, "1#"),
        (Ability.HANG_UP, None),
    ]


def test_cancel_stops_a_call_that_is_still_ringing_but_not_one_that_was_answered():
    talk = Talk()
    talk.on_a_call()
    talk.say("cancel")
    talk.say("decline")
    assert talk.acts == []
    talk.on_a_call(state=CallState.RINGING)
    assert talk.say("cancel").reply.text == "Call ended."
