"""Answers that are more than a number or a yes."""

import pytest

from lapel.core.hearing import Reading
from lapel_bridge.events import CallState
from tests.dialogue.talk import BOB, SEAN, SHAWN, Talk, card, n, offered

SURNAMES = ("Brown", "Green", "Okafor", "Nguyen", "Park", "Silva")
JOHNS = [card(f"John {name}", mobile=20 + place) for place, name in enumerate(SURNAMES)]


def test_a_yes_to_a_weak_match_does_not_pick_among_namesakes():
    talk = Talk(*(card("Sam Fox", mobile=last, org=f"Firm {last}") for last in (1, 2, 3, 4)))
    assert talk.asks("call Sam Fix", "confirmation") == "Did you mean Sam Fox?"
    assert offered(talk.say("yes")) == [n(1), n(2), n(3), n(4)]
    assert talk.dialled == []


def test_a_list_of_weak_matches_says_that_nobody_matched():
    talk = Talk(card("Sam Fox", mobile=1), card("Sam Fax", mobile=2))
    assert talk.asks("call Sam Fix", "choice").startswith("I found no contact called Sam Fix. 1,")


@pytest.mark.parametrize(
    ("request_", "answer", "excuse"),
    [
        ("call Sean", "text the second one", "I'm asking about a call."),
        ("text Sean hello", "call number two", "I'm asking about a message."),
        ("ask Bob on his mobile when he is home", "yes, call him", "I'm asking about a message."),
    ],
)
def test_an_answer_that_orders_the_other_action_does_neither(request_, answer, excuse):
    talk = Talk(SEAN, SHAWN, BOB)
    asked = talk.say(request_)
    assert talk.asks(answer, asked.awaiting) == f"{excuse} {asked.reply.text}"


@pytest.mark.parametrize(
    ("request_", "answer", "last"),
    [
        ("text John I'm late", "text John Brown", 20),
        ("text Bob I'm late", "text Bob at home", 5),
        ("send a text saying I'm late", "text John Green", 21),
    ],
)
def test_a_request_that_only_says_who_was_meant_keeps_the_text(request_, answer, last):
    talk = Talk(BOB, *JOHNS)
    talk.say(request_)
    talk.say(answer)
    assert talk.sent == [(n(last), "I'm late")]


def test_a_request_for_somebody_else_does_not_inherit_the_text():
    talk = Talk(SEAN, SHAWN, *JOHNS)
    talk.asks("text Sean I'm late", "choice")
    talk.asks("text John Brown", "text")


def test_a_request_for_a_line_that_the_list_left_out_does_not_ring_a_sound_alike():
    talk = Talk(card("Jeff Ward", mobile=1, work=2), card("Geoff Hall", mobile=3))
    talk.asks("call Jeff at work", "choice")
    assert offered(talk.say("call Jeff on his mobile")) == [n(1), n(3)]


def test_a_full_name_narrows_a_nickname():
    talk = Talk(*JOHNS)
    talk.asks("call Johnny", "narrowing")
    again = talk.asks("Jones", "narrowing")
    assert again == "I found no contact called Johnny Jones. What's the last name?"
    talk.say("John Brown")
    assert talk.dialled == [n(20)]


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
def test_a_telling_letter_or_a_second_thought_picks(answer, dialled):
    talk = Talk(card("Catherine York", mobile=1), card("Kathryn Clark", mobile=2))
    talk.asks("call Catherine", "choice")
    talk.say(answer)
    assert talk.dialled == dialled


def test_later_clauses_know_what_earlier_ones_did_to_the_line():
    talk = Talk(*JOHNS)
    turn = talk.say("call John Brown and then call John Green")
    assert (talk.dialled, turn.awaiting) == ([n(20)], "confirmation")
    talk.say("no")
    talk.on_a_call()
    assert talk.say("hang up and call John Park").reply.text == "Call ended. Calling John Park."


def test_a_capitalised_first_word_of_the_text_is_not_lost_as_a_surname():
    talk = Talk(card("Mom", mobile=1))
    asked = talk.asks("text Mom Starbucks at five", "confirmation")
    assert asked == 'Send "Starbucks at five" to Mom?'


@pytest.mark.parametrize("words", ["text Sean Fix saying hi", "tell sean banks that I'm late"])
def test_a_strangers_everyday_surname_does_not_text_a_namesake(words):
    Talk(SEAN).asks(words, "confirmation")


def test_a_call_asked_for_while_the_phone_rings_asks_whether_to_decline():
    talk = Talk(SEAN)
    talk.on_a_call(state=CallState.INCOMING)
    asked = talk.asks("call Sean", "confirmation")
    assert asked == "A call is coming in. Decline it and call Sean?"


def test_a_code_is_no_surname():
    talk = Talk(SEAN)
    talk.say("text Sean B12")
    assert talk.sent == [(n(2), "B12")]


def test_a_search_on_another_device_names_it():
    turn = Talk(SEAN, phone=[]).say("call Sean from my phone")
    assert turn.reply.text == "I found no contact called Sean on Pixel."


def test_a_company_made_of_everyday_words_is_found_by_its_whole_name():
    talk = Talk(card("Anita Patel", work=1, org="City Dental"))
    assert talk.say("call City Dental").reply.text == "Calling Anita Patel."


def test_spellings_of_meyer_collide():
    talk = Talk(card("Hans Mayer", mobile=1), card("Hans Meier", mobile=2))
    talk.asks("call Hans Meyer", "choice")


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
    talk = Talk(card("Sam Fox", mobile=1), SEAN)
    talk.asks("text Sam Foy saying hello", "confirmation")
    talk.say(answer)
    assert (talk.sent, talk.dialled) == (sent, [])


def test_who_may_be_answered_with_the_text_as_well():
    talk = Talk(SEAN)
    talk.asks("send a text", "recipient")
    talk.asks("I don't know yet", "recipient")
    talk.say("Sean saying I'm late")
    assert talk.sent == [(n(2), "I'm late")]


def test_a_number_given_as_a_request_keeps_the_text():
    talk = Talk(card("Nora"))
    talk.asks("text Nora hello", "number")
    talk.say("text 202 555 0109")
    assert talk.sent == [(n(9), "hello")]


def test_a_second_call_that_is_taken_back_does_not_end_the_first():
    talk = Talk(SEAN)
    talk.on_a_call(state=CallState.RINGING)
    assert (talk.say("call Sean, no, never mind").reply.text, talk.acts) == ("OK, I won't.", [])


def aloud(text):
    return (Reading(text, 1, sure=True),)


@pytest.mark.parametrize(("surname", "answer"), [("Tu", "two"), ("Tu", "Tu"), ("Noh", "Noh")])
def test_a_spoken_word_that_could_be_a_name_or_an_answer_rings_nobody(surname, answer):
    talk = Talk(card(f"Kevin {surname}", mobile=1), card("Kevin Young", mobile=2))
    assert offered(talk.say("call Kevin")) == [n(1), n(2)]
    assert talk.asks(aloud(answer), "choice").startswith("That could be a name or an answer.")
    talk.say(aloud("option two"))
    assert talk.dialled == [n(2)]


@pytest.mark.parametrize(("answer", "last"), [("two", 2), ("Tu", 1)])
def test_the_same_words_are_plain_when_typed(answer, last):
    talk = Talk(card("Kevin Tu", mobile=1), card("Kevin Young", mobile=2))
    talk.say("call Kevin")
    talk.say(answer)
    assert talk.dialled == [n(last)]


def test_a_name_that_sounds_like_its_own_number_is_no_doubt():
    talk = Talk(card("Kevin Adams", mobile=1), card("Kevin Tu", mobile=2))
    talk.say("call Kevin")
    talk.say(aloud("two"))
    assert talk.dialled == [n(2)]
