from lapel.dialogue.context import DeviceView
from lapel.dialogue.effects import Search
from tests.dialogue.talk import ALICE, PHONE, Talk, card, n, statuses

HER_OTHER_CARD = [card("Alice Johnson", mobile=50)]


def test_the_device_that_heard_looks_up_and_dials_though_a_phone_could():
    talk = Talk(ALICE, phone=HER_OTHER_CARD)
    turn = talk.say("call Alice")
    assert turn.reply.text == "Calling Alice Johnson."
    assert {effect.device for effect in talk.effects} == {"glasses"}
    assert talk.dialled == [n(1)]


def test_a_phone_that_is_asked_for_uses_its_own_contacts_and_is_named():
    talk = Talk(ALICE, phone=HER_OTHER_CARD)
    turn = talk.say("call Alice from my phone")
    assert turn.reply.text == "Calling Alice Johnson from Pixel."
    assert {effect.device for effect in talk.effects} == {"phone"}
    assert talk.dialled == [n(50)]


def test_a_device_without_a_modem_refuses_and_hands_nothing_to_the_phone():
    talk = Talk(ALICE, can=frozenset(), phone=HER_OTHER_CARD)
    assert talk.say("call Alice").reply.text == "Calling is unavailable on this device."
    assert statuses(talk.say("text Alice I'm late")) == [("message", "unsupported")]
    assert talk.effects == []


def test_a_phone_that_is_not_there_is_not_replaced_by_the_origin():
    talk = Talk(ALICE)
    assert talk.say("call Alice from my phone").reply.text == "I don't know a device called phone."
    assert talk.effects == []


def test_two_phones_need_a_question():
    phones = tuple(
        DeviceView(id, name, "phone", abilities=PHONE)
        for id, name in [("work", "Nokia"), ("own", "Pixel")]
    )
    talk = Talk(ALICE, others=phones)
    talk.books["own"] = HER_OTHER_CARD
    assert talk.asks("call Alice from my phone", "device") == "From your Nokia or Pixel?"
    assert talk.say("the Pixel").actions[0].device == "own"


def test_a_request_with_no_origin_is_unavailable():
    talk = Talk(ALICE)
    talk.origin = None
    assert "unavailable here" in talk.say("call Alice").reply.text
    assert talk.effects == []


def test_it_will_not_hold_the_conversation_but_offers_to_dial():
    talk = Talk(card("Luigi's", work=7))
    question = talk.asks("call Luigi's and book a table for me", "confirmation")
    assert question == "I can't talk on a call for you. Shall I just dial Luigi's?"
    talk.say("yes")
    assert talk.dialled == [n(7)]


def test_a_conversation_with_a_stranger_is_declined_in_words():
    talk = Talk(ALICE)
    turn = talk.say("call the restaurant and book a table for me")
    assert statuses(turn) == [("call", "unsupported")]
    assert "just dial" in turn.reply.text
    assert not [effect for effect in talk.effects if not isinstance(effect, Search)]
