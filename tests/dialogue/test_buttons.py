import pytest

from lapel.core.hearing import Reading
from lapel.core.intents import Control
from lapel.dialogue.context import Heard
from lapel.locales.en import wording
from lapel_bridge.reports import CallState
from tests.dialogue.helpers import ALICE, BOB, Dialogue, card, statuses

JOHNS = [
    card(f"John {name}", 10 + i)
    for i, name in enumerate(["Ash", "Fox", "Hill", "Lee", "Ng", "Orr"])
]
QUESTIONS = [
    "call",
    "text",
    "call Robert",
    "call John",
    "call 555",
    "call an ambulance",
    "call Robert and turn the light on",
]


@pytest.mark.parametrize("before", ["", *QUESTIONS])
@pytest.mark.parametrize("control", wording.BUTTON_WORDS)
@pytest.mark.parametrize("secondhand", [False, True])
def test_a_button_does_what_its_spoken_command_does(before, control, secondhand):
    def outcome(button):
        dialogue = Dialogue(ALICE, BOB, *JOHNS)
        assert dialogue.say(before).awaiting or not before
        dialogue.on_a_call(state=CallState.INCOMING)
        readings = (Reading(wording.BUTTON_WORDS[control]),)
        return dialogue.say(
            Heard(readings, secondhand=secondhand, control=button)
        ), dialogue.effects

    assert outcome(control) == outcome(None)


def test_the_words_of_a_button_are_not_parsed():
    dialogue = Dialogue(ALICE)
    dialogue.on_a_call()
    turn = dialogue.say(Heard((Reading("call Alice"),), control=Control.HANG_UP))
    assert statuses(turn) == [("hang_up", "done")]
    assert dialogue.dialled == []


def test_a_button_is_never_taken_for_the_text_of_a_message():
    dialogue = Dialogue(ALICE)
    dialogue.say("text Alice")
    dialogue.on_a_call(state=CallState.INCOMING)
    turn = dialogue.say(Heard((Reading("answer"),), control=Control.ANSWER))
    assert statuses(turn) == [("answer", "done")]
