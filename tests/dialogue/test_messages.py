import pytest

from lapel.core.hearing import Reading
from tests.dialogue.talk import ALICE, SEAN, SHAWN, Talk, card, n, statuses

MUMBLED = (Reading("text Alice I'm late", dictation_sure=False),)


def test_the_text_waits_unchanged_through_the_question():
    talk = Talk(SEAN, SHAWN)
    turn = talk.say("text Sean I'm late, {sorry} 😅")
    assert (turn.clauses[0].recipient, turn.clauses[0].text) == ("Sean", "I'm late, {sorry} 😅")
    talk.asks("Sean", "choice")
    assert talk.say("two").reply.text == "Texted Shawn."
    assert talk.sent == [(n(3), "I'm late, {sorry} 😅")]


@pytest.mark.parametrize(
    ("said", "text"),
    [
        ("text Alice saying we landed", "we landed"),
        ("tell Alice that I'm late", "I'm late"),
        ("text Alice and tell her dinner is ready", "dinner is ready"),
        ("tell Alice to hurry", "hurry"),
        ('send "Call me!" to Alice', "Call me!"),
    ],
)
def test_only_the_lead_in_and_quotes_are_dropped(said, text):
    talk = Talk(ALICE)
    talk.say(said)
    assert talk.sent == [(n(1), text)]


@pytest.mark.parametrize("text", ["call Sean", "two", "no", "stop", "cancel the order", "hang up"])
def test_while_the_text_is_awaited_everything_is_the_text(text):
    talk = Talk(ALICE, SEAN)
    assert talk.asks("text Alice", "text") == "What should I say to Alice Johnson?"
    talk.say(text)
    assert (talk.sent, talk.dialled) == ([(n(1), text)], [])


def test_a_new_request_never_inherits_a_waiting_text():
    talk = Talk(ALICE, SEAN, SHAWN)
    talk.say("text Sean the code is 1234")
    talk.asks("text Alice", "text")


def test_an_unsure_dictation_is_read_back():
    talk = Talk(ALICE)
    assert talk.asks(MUMBLED, "confirmation") == 'Send "I\'m late" to Alice Johnson?'
    talk.say("yes")
    assert talk.sent == [(n(1), "I'm late")]


def test_a_no_to_the_read_back_sends_nothing():
    talk = Talk(ALICE, confirm_messages="always")
    talk.asks("text Alice hello", "confirmation")
    assert statuses(talk.say("no")) == [("message", "cancelled")]
    assert talk.sent == []


def test_reading_back_can_be_switched_off_except_for_indirect_speech():
    talk = Talk(ALICE, confirm_messages="never")
    talk.say(MUMBLED)
    assert len(talk.sent) == 1
    assert "when she is home" in talk.asks("ask Alice when she is home", "confirmation")


def test_a_tail_that_could_be_a_command_is_asked_about():
    talk = Talk(ALICE, card("Bob", mobile=4))
    question = talk.asks("text Bob I'm late and call Alice", "confirmation")
    assert question == 'Send "I\'m late" to Bob, and then call Alice?'
    assert talk.say("yes").reply.text == "Texted Bob. Calling Alice Johnson."
    assert (talk.sent, talk.dialled) == ([(n(4), "I'm late")], [n(1)])


def test_the_tail_may_be_part_of_the_message_after_all():
    talk = Talk(ALICE, card("Bob", mobile=4))
    talk.say("text Bob I'm late and call Alice")
    talk.asks("no", "confirmation")
    talk.say("yes")
    assert (talk.sent, talk.dialled) == ([(n(4), "I'm late and call Alice")], [])
