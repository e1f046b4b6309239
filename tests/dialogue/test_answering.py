"""Answers that are more than a number or a yes."""

import pytest

from lapel.core.hearing import Reading
from lapel_bridge.reports import CallState
from tests.dialogue.helpers import BOB, SEAN, SHAWN, Dialogue, card, n, offered

SURNAMES = ("Brown", "Green", "Okafor", "Nguyen", "Park", "Silva")
JOHNS = [card(f"John {name}", mobile=20 + place) for place, name in enumerate(SURNAMES)]


def test_a_yes_to_a_weak_match_does_not_pick_among_namesakes():
    dialogue = Dialogue(
        *(card("Sam Fox", mobile=last, org=f"Firm {last}") for last in (1, 2, 3, 4))
    )
    assert dialogue.asks("call Sam Fix", "confirmation") == "Did you mean Sam Fox?"
    assert offered(dialogue.say("yes")) == [n(1), n(2), n(3), n(4)]
    assert dialogue.dialled == []


def test_a_list_of_weak_matches_says_that_nobody_matched():
    dialogue = Dialogue(card("Sam Fox", mobile=1), card("Sam Fax", mobile=2))
    assert dialogue.asks("call Sam Fix", "choice").startswith(
        "I found no contact called Sam Fix. 1,"
    )


@pytest.mark.parametrize(
    ("request_", "answer", "hint"),
    [
        ("call Sean", "text the second one", "I'm asking about a call."),
        ("text Sean hello", "call number two", "I'm asking about a message."),
        ("ask Bob on his mobile when he is home", "yes, call him", "I'm asking about a message."),
    ],
)
def test_an_answer_that_orders_the_other_action_does_neither(request_, answer, hint):
    dialogue = Dialogue(SEAN, SHAWN, BOB)
    asked = dialogue.say(request_)
    assert dialogue.asks(answer, asked.awaiting) == f"{hint} {asked.reply.text}"


@pytest.mark.parametrize(
    ("request_", "answer", "last"),
    [
        ("text John I'm late", "text John Brown", 20),
        ("text Bob I'm late", "text Bob at home", 5),
        ("send a text saying I'm late", "text John Green", 21),
    ],
)
def test_a_request_that_only_says_who_was_meant_keeps_the_text(request_, answer, last):
    dialogue = Dialogue(BOB, *JOHNS)
    dialogue.say(request_)
    dialogue.say(answer)
    assert dialogue.sent == [(n(last), "I'm late")]


def test_a_request_for_somebody_else_does_not_inherit_the_text():
    dialogue = Dialogue(SEAN, SHAWN, *JOHNS)
    dialogue.asks("text Sean I'm late", "choice")
    dialogue.asks("text John Brown", "text")


def test_a_request_for_a_line_that_the_list_left_out_does_not_call_a_sound_alike():
    dialogue = Dialogue(card("Jeff Ward", mobile=1, work=2), card("Geoff Hall", mobile=3))
    dialogue.asks("call Jeff at work", "choice")
    assert offered(dialogue.say("call Jeff on his mobile")) == [n(1), n(3)]


def test_a_full_name_narrows_a_nickname():
    dialogue = Dialogue(*JOHNS)
    dialogue.asks("call Johnny", "narrowing")
    again = dialogue.asks("Jones", "narrowing")
    assert again == "I found no contact called Johnny Jones. What's the last name?"
    dialogue.say("John Brown")
    assert dialogue.dialled == [n(20)]


@pytest.mark.parametrize(
    ("answer", "dialled"),
    [
        ("Catherine with a C", [n(1)]),
        ("the one with a K", [n(2)]),
        ("without a Y", [n(1)]),
        ("with an A", []),
        ("Karl with a K", []),
        ("one, no, two", [n(2)]),
    ],
)
def test_a_distinguishing_letter_or_a_correction_picks(answer, dialled):
    dialogue = Dialogue(card("Catherine York", mobile=1), card("Kathryn Clark", mobile=2))
    dialogue.asks("call Catherine", "choice")
    dialogue.say(answer)
    assert dialogue.dialled == dialled


def test_later_clauses_know_what_earlier_ones_did_to_the_line():
    dialogue = Dialogue(*JOHNS)
    turn = dialogue.say("call John Brown and then call John Green")
    assert (dialogue.dialled, turn.awaiting) == ([n(20)], "confirmation")
    dialogue.say("no")
    dialogue.on_a_call()
    assert dialogue.say("hang up and call John Park").reply.text == "Call ended. Calling John Park."


def test_a_capitalised_first_word_of_the_text_is_not_lost_as_a_surname():
    dialogue = Dialogue(card("Mom", mobile=1))
    asked = dialogue.asks("text Mom Starbucks at five", "confirmation")
    assert asked == 'Send "Starbucks at five" to Mom?'


@pytest.mark.parametrize("words", ["text Sean Fix saying hi", "tell sean banks that I'm late"])
def test_a_strangers_everyday_surname_does_not_text_a_namesake(words):
    Dialogue(SEAN).asks(words, "confirmation")


def test_a_call_asked_for_while_the_phone_rings_asks_whether_to_decline():
    dialogue = Dialogue(SEAN)
    dialogue.on_a_call(state=CallState.INCOMING)
    asked = dialogue.asks("call Sean", "confirmation")
    assert asked == "A call is coming in. Decline it and call Sean?"


def test_a_code_is_not_a_surname():
    dialogue = Dialogue(SEAN)
    dialogue.say("text Sean B12")
    assert dialogue.sent == [(n(2), "B12")]


def test_a_search_on_another_device_names_it():
    turn = Dialogue(SEAN, phone=[]).say("call Sean from my phone")
    assert turn.reply.text == "I found no contact called Sean on Pixel."


def test_a_company_made_of_everyday_words_is_found_by_its_whole_name():
    dialogue = Dialogue(card("Anita Patel", work=1, org="City Dental"))
    assert dialogue.say("call City Dental").reply.text == "Calling Anita Patel."


def test_spellings_of_meyer_collide():
    dialogue = Dialogue(card("Hans Mayer", mobile=1), card("Hans Meier", mobile=2))
    dialogue.asks("call Hans Meyer", "choice")


@pytest.mark.parametrize(
    ("answer", "sent"),
    [
        ("yes, text Sam", [(n(1), "hello")]),
        ("yes, send it to Sam Fox", [(n(1), "hello")]),
        ("yes, mobile", [(n(1), "hello")]),
        ("yes, work", []),
        ("yes, not Sam", []),
        ("yes, call Sam", []),
        ("yes, send it to Sean", []),
    ],
)
def test_a_yes_may_repeat_what_was_offered(answer, sent):
    dialogue = Dialogue(card("Sam Fox", mobile=1), SEAN)
    dialogue.asks("text Sam Foy saying hello", "confirmation")
    dialogue.say(answer)
    assert (dialogue.sent, dialogue.dialled) == (sent, [])


def test_who_may_be_answered_with_the_text_as_well():
    dialogue = Dialogue(SEAN)
    dialogue.asks("send a text", "recipient")
    dialogue.asks("I don't know yet", "recipient")
    dialogue.say("Sean saying I'm late")
    assert dialogue.sent == [(n(2), "I'm late")]


def test_a_number_given_as_a_request_keeps_the_text():
    dialogue = Dialogue(card("Nora"))
    dialogue.asks("text Nora hello", "number")
    dialogue.say("text 202 555 0109")
    assert dialogue.sent == [(n(9), "hello")]


def test_a_second_call_that_is_taken_back_does_not_end_the_first():
    dialogue = Dialogue(SEAN)
    dialogue.on_a_call(state=CallState.RINGING)
    assert (dialogue.say("call Sean, no, never mind").reply.text, dialogue.acts) == (
        "OK, I won't.",
        [],
    )


def aloud(text):
    return (Reading(text, 1, sure=True),)


@pytest.mark.parametrize(("surname", "answer"), [("Tu", "two"), ("Tu", "Tu"), ("Noh", "Noh")])
def test_a_spoken_word_that_could_be_a_name_or_an_answer_calls_nobody(surname, answer):
    dialogue = Dialogue(card(f"Kevin {surname}", mobile=1), card("Kevin Young", mobile=2))
    assert offered(dialogue.say("call Kevin")) == [n(1), n(2)]
    assert dialogue.asks(aloud(answer), "choice").startswith("That could be a name or an answer.")
    dialogue.say(aloud("option two"))
    assert dialogue.dialled == [n(2)]


@pytest.mark.parametrize(("answer", "last"), [("two", 2), ("Tu", 1)])
def test_the_same_words_are_unambiguous_when_typed(answer, last):
    dialogue = Dialogue(card("Kevin Tu", mobile=1), card("Kevin Young", mobile=2))
    dialogue.say("call Kevin")
    dialogue.say(answer)
    assert dialogue.dialled == [n(last)]


def test_a_name_that_sounds_like_its_own_number_is_not_ambiguous():
    dialogue = Dialogue(card("Kevin Adams", mobile=1), card("Kevin Tu", mobile=2))
    dialogue.say("call Kevin")
    dialogue.say(aloud("two"))
    assert dialogue.dialled == [n(2)]
