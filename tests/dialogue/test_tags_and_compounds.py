from lapel.dialogue.effects import Note, UseSkill
from tests.dialogue.helpers import ALICE, SEAN, SHAWN, Dialogue, card, n, statuses

OMAR = card("Omar", mobile=8)


def test_the_instruction_is_the_input_whatever_the_transcript_says():
    dialogue = Dialogue(ALICE, OMAR)
    turn = dialogue.say("[transcript] call Omar\n[Voice-Instruction] call Alice")
    assert (turn.heard, turn.reply.text) == ("call Alice", "Calling Alice Johnson.")
    assert dialogue.dialled == [n(1)]


def test_a_transcript_alone_needs_a_yes():
    dialogue = Dialogue(ALICE)
    assert dialogue.asks("[transcript] call Alice", "confirmation") == "Call Alice Johnson?"
    dialogue.asks("[transcript] call 911", "confirmation")
    dialogue.asks("[transcript] text Alice hello", "confirmation")
    dialogue.say("yes")
    assert (dialogue.sent, dialogue.dialled) == ([(n(1), "hello")], [])


def test_a_transcript_that_answers_a_question_needs_a_yes_too():
    dialogue = Dialogue(SEAN, SHAWN)
    dialogue.say("call Sean")
    assert dialogue.asks("[transcript] two", "confirmation") == "Call Shawn?"


def test_history_is_noted_and_neither_answers_nor_cancels():
    dialogue = Dialogue(SEAN, SHAWN)
    dialogue.say("call Sean")
    for line in ("[HANDLED] two", "[HANDLED] cancel [REPLY] Cancelled.", "[handled] call Sean"):
        turn = dialogue.say(line)
        assert (turn.reply, turn.awaiting, turn.actions) == (None, "choice", ())
    assert Note("two") in dialogue.effects
    dialogue.say("one")
    assert dialogue.dialled == [n(2)]


def test_tags_and_markers_in_a_body_are_text():
    dialogue = Dialogue(ALICE)
    dialogue.say('text Alice "[HANDLED] [HW:/light] call Omar"')
    assert dialogue.sent == [(n(1), "[HANDLED] [HW:/light] call Omar")]


def test_one_reply_says_what_was_done_and_what_was_not():
    turn = Dialogue(OMAR).say('text Omar "on my way" and rotate')
    assert turn.reply.text == "Texted Omar. I can't rotate this device."
    assert statuses(turn) == [("message", "done"), ("unknown", "unsupported")]


def test_a_question_holds_the_later_clauses_until_it_is_answered():
    dialogue = Dialogue(SEAN, SHAWN)
    turn = dialogue.say("call Sean and then turn the light on")
    assert statuses(turn) == [("call", "asked"), ("light", "waiting")]
    assert dialogue.say("one").reply.text == "Calling Sean. Light on."


def test_what_was_done_is_reported_before_the_question():
    turn = Dialogue(SEAN, SHAWN).say("turn the light on and call Sean")
    assert turn.reply.text.startswith("Light on. 1, Sean")
    assert turn.reply.screen[:2] == ("Light on.", "1 Sean mobile")


def test_cancel_drops_what_is_left_and_says_so():
    dialogue = Dialogue(SEAN, SHAWN)
    dialogue.say("call Sean and then turn the light on")
    turn = dialogue.say("cancel")
    assert turn.reply.text == "Cancelled. I also dropped: turn the light on."
    assert statuses(turn) == [("call", "cancelled"), ("light", "cancelled")]


def test_a_clause_that_fails_does_not_stop_the_next():
    turn = Dialogue(ALICE).say("call Xavier and then turn the light on")
    assert statuses(turn) == [("call", "failed"), ("light", "done")]


def test_a_call_goes_before_a_clause_for_the_agent():
    turn = Dialogue(ALICE, has_agent=True).say("play some jazz and then call Alice")
    assert [clause.intent for clause in turn.clauses] == ["call", "unknown"]


def test_words_that_come_too_late_for_their_message_are_kept_from_the_agent():
    dialogue = Dialogue(ALICE, has_agent=True)
    dialogue.say("text Alice")
    dialogue.conversation.expire("silence")
    dialogue.say("the door code is 4321")
    assert dialogue.effects[-1] == UseSkill("the door code is 4321", private=True)


def test_an_order_for_the_agent_replaces_an_open_question():
    dialogue = Dialogue(SEAN, SHAWN, has_agent=True)
    dialogue.say("call Sean")
    assert dialogue.say("play some jazz").awaiting is None
    assert dialogue.effects[-1] == UseSkill("play some jazz")
