import pytest

from lapel.core.hearing import Reading
from lapel.core.intents import Control
from lapel.dialogue.context import Heard
from lapel.locales.en import wording
from lapel_bridge.events import CallState
from tests.dialogue.talk import ALICE, BOB, Talk, card, statuses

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
        talk = Talk(ALICE, BOB, *JOHNS)
        assert talk.say(before).awaiting or not before
        talk.on_a_call(state=CallState.INCOMING)
        readings = (Reading(wording.BUTTON_WORDS[control]),)
        return talk.say(Heard(readings, secondhand=secondhand, control=button)), talk.effects

    assert outcome(control) == outcome(None)


def test_the_words_of_a_button_are_not_parsed():
    talk = Talk(ALICE)
    talk.on_a_call()
    turn = talk.say(Heard((Reading("call Alice"),), control=Control.HANG_UP))
    assert statuses(turn) == [("hang_up", "done")]
    assert talk.dialled == []


def test_a_button_is_never_taken_for_the_text_of_a_message():
    talk = Talk(ALICE)
    talk.say("text Alice")
    talk.on_a_call(state=CallState.INCOMING)
    turn = talk.say(Heard((Reading("answer"),), control=Control.ANSWER))
    assert statuses(turn) == [("answer", "done")]
