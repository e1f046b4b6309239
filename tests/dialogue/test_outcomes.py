import re

import pytest

from lapel_bridge.reports import CallState, Outcome, Reason, Verdict
from lapel_bridge.wearable import Ability
from tests.dialogue.helpers import ALICE, Dialogue, n, statuses, unsure


def test_a_failure_is_explained_in_plain_words():
    dialogue = Dialogue(ALICE)
    dialogue.outcomes = [Outcome.failed(Reason.NO_SIGNAL)]
    turn = dialogue.say("call Alice")
    assert turn.reply.text == "I couldn't call Alice Johnson: there's no signal."
    assert (turn.clauses[0].status, turn.actions[0].outcome) == ("failed", "failed")


@pytest.mark.parametrize("reason", Reason)
def test_no_failure_shows_a_code_a_command_or_the_number(reason):
    dialogue = Dialogue(ALICE)
    dialogue.outcomes = [Outcome.failed(reason)]
    words = dialogue.say("text Alice hello").reply.text
    assert words.startswith("I couldn't text Alice Johnson")
    assert not re.search(r"[\d_]|wearables", words)


@pytest.mark.parametrize("verdict", [Verdict.UNCERTAIN, Verdict.PARTIAL])
def test_what_may_have_gone_through_is_said_so_and_never_tried_again(verdict):
    dialogue = Dialogue(ALICE)
    dialogue.outcomes = [Outcome(verdict)]
    turn = dialogue.say("text Alice hello")
    assert "may have gone through" in turn.reply.text
    assert turn.reply.screen, "a HUD must not cut this short"
    assert (turn.clauses[0].status, turn.actions[0].outcome) == ("uncertain", verdict)
    for nudge in ("repeat", "yes", "try again"):
        dialogue.say(nudge)
    assert len(dialogue.sent) == 1


def test_what_was_never_sent_is_not_listed_as_attempted():
    dialogue = Dialogue(ALICE)
    dialogue.outcomes = [Outcome.failed(Reason.NOT_RECORDED)]
    assert dialogue.say("call Alice").actions == ()


@pytest.mark.parametrize(("said", "number"), [("911", "911"), ("one one two", "112")])
def test_a_clear_emergency_number_is_dialled_at_once(said, number):
    dialogue = Dialogue()
    dialogue.say(f"call {said}")
    assert dialogue.dialled == [number]


@pytest.mark.parametrize(
    "heard", [unsure("call 911"), unsure("call Alice", "call 911"), "call an ambulance"]
)
def test_an_unclear_emergency_is_confirmed_not_dropped(heard):
    dialogue = Dialogue(ALICE)
    assert dialogue.asks(heard, "confirmation") == "Call the emergency number 9, 1, 1?"
    dialogue.say("yes")
    assert dialogue.dialled == ["911"]


def test_a_second_call_asks_whether_to_end_the_first():
    dialogue = Dialogue(ALICE)
    dialogue.on_a_call()
    assert "End it and call Alice Johnson?" in dialogue.asks("call Alice", "confirmation")
    dialogue.say("yes")
    assert [act.ability for act in dialogue.acts] == [Ability.HANG_UP, Ability.CALL]


def test_the_second_call_is_not_placed_if_the_first_would_not_end():
    dialogue = Dialogue(ALICE)
    dialogue.on_a_call()
    dialogue.outcomes = [Outcome.uncertain()]
    dialogue.say("call Alice")
    assert statuses(dialogue.say("yes")) == [("call", "failed")]
    assert dialogue.dialled == []


def test_an_emergency_call_ends_another_call_but_never_itself():
    dialogue = Dialogue()
    dialogue.on_a_call(n(1))
    dialogue.say("call 911")
    dialogue.on_a_call("911")
    dialogue.say("call 911")
    assert [act.ability for act in dialogue.acts] == [Ability.HANG_UP, Ability.CALL]


def test_in_a_call_keys_are_pressed_and_it_is_hung_up():
    dialogue = Dialogue()
    dialogue.on_a_call()
    dialogue.say("press one pound")
    assert dialogue.say("hang up").reply.text == "Call ended."
    assert [(act.ability, act.keys) for act in dialogue.acts] == [
        (Ability.TONES, "1#"),
        (Ability.HANG_UP, None),
    ]


def test_cancel_stops_a_call_that_is_still_ringing_but_not_one_that_was_answered():
    dialogue = Dialogue()
    dialogue.on_a_call()
    dialogue.say("cancel")
    dialogue.say("decline")
    assert dialogue.acts == []
    dialogue.on_a_call(state=CallState.RINGING)
    assert dialogue.say("cancel").reply.text == "Call ended."
