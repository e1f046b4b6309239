"""Effects that raise in mid-turn."""

from lapel.dialogue.effects import Act, Note, Search
from tests.dialogue.helpers import ALICE, SEAN, SHAWN, Dialogue, n, statuses


def test_a_failed_search_ends_its_clause_and_the_others_are_still_reported():
    dialogue = Dialogue(ALICE)
    dialogue.failing = Search
    turn = dialogue.say(f'text {n(9)} "hi" and call Alice and turn on the light')
    assert statuses(turn) == [("message", "done"), ("call", "failed"), ("light", "done")]
    assert "I couldn't look up Alice: the contacts can't be read." in turn.reply.text
    assert [action.number for action in turn.actions] == [n(9)]


def test_an_action_that_raises_may_have_gone_through():
    dialogue = Dialogue(ALICE)
    dialogue.failing = Act
    turn = dialogue.say("call Alice")
    assert (statuses(turn), turn.actions[0].outcome) == ([("call", "uncertain")], "uncertain")
    assert dialogue.dialled == [n(1)]


def test_history_that_cannot_be_noted_stays_silent_and_keeps_the_question():
    dialogue = Dialogue(SEAN, SHAWN)
    dialogue.failing = Note
    dialogue.asks("call Sean", "choice")
    turn = dialogue.say("[HANDLED] I am so tired")
    assert (turn.reply, turn.awaiting) == (None, "choice")
