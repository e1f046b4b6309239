from lapel.dialogue.context import DeviceView
from lapel.dialogue.effects import Search
from tests.dialogue.helpers import ALICE, PHONE, Dialogue, card, n, statuses

HER_OTHER_CARD = [card("Alice Johnson", mobile=50)]


def test_the_device_that_heard_looks_up_and_dials_though_a_phone_could():
    dialogue = Dialogue(ALICE, phone=HER_OTHER_CARD)
    turn = dialogue.say("call Alice")
    assert turn.reply.text == "Calling Alice Johnson."
    assert {effect.device for effect in dialogue.effects} == {"glasses"}
    assert dialogue.dialled == [n(1)]


def test_a_phone_that_is_asked_for_uses_its_own_contacts_and_is_named():
    dialogue = Dialogue(ALICE, phone=HER_OTHER_CARD)
    turn = dialogue.say("call Alice from my phone")
    assert turn.reply.text == "Calling Alice Johnson from Pixel."
    assert {effect.device for effect in dialogue.effects} == {"phone"}
    assert dialogue.dialled == [n(50)]


def test_a_device_without_a_modem_refuses_and_hands_nothing_to_the_phone():
    dialogue = Dialogue(ALICE, can=frozenset(), phone=HER_OTHER_CARD)
    assert dialogue.say("call Alice").reply.text == "Calling is unavailable on this device."
    assert statuses(dialogue.say("text Alice I'm late")) == [("message", "unsupported")]
    assert dialogue.effects == []


def test_a_phone_that_is_not_there_is_not_replaced_by_the_origin():
    dialogue = Dialogue(ALICE)
    assert (
        dialogue.say("call Alice from my phone").reply.text == "I don't know a device called phone."
    )
    assert dialogue.effects == []


def test_two_phones_need_a_question():
    phones = tuple(
        DeviceView(id, name, "phone", abilities=PHONE)
        for id, name in [("work", "Nokia"), ("own", "Pixel")]
    )
    dialogue = Dialogue(ALICE, others=phones)
    dialogue.books["own"] = HER_OTHER_CARD
    assert dialogue.asks("call Alice from my phone", "device") == "From your Nokia or Pixel?"
    assert dialogue.say("the Pixel").actions[0].device == "own"


def test_a_request_with_no_origin_is_unavailable():
    dialogue = Dialogue(ALICE)
    dialogue.origin = None
    assert "unavailable here" in dialogue.say("call Alice").reply.text
    assert dialogue.effects == []


def test_it_will_not_hold_the_conversation_but_offers_to_dial():
    dialogue = Dialogue(card("Luigi's", work=7))
    question = dialogue.asks("call Luigi's and book a table for me", "confirmation")
    assert question == "I can't talk on a call for you. Shall I just dial Luigi's?"
    dialogue.say("yes")
    assert dialogue.dialled == [n(7)]


def test_a_conversation_with_a_stranger_is_declined_in_words():
    dialogue = Dialogue(ALICE)
    turn = dialogue.say("call the restaurant and book a table for me")
    assert statuses(turn) == [("call", "unsupported")]
    assert "just dial" in turn.reply.text
    assert not [effect for effect in dialogue.effects if not isinstance(effect, Search)]
