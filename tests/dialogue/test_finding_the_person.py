import pytest

from lapel.core.hearing import Reading
from lapel.dialogue.effects import Search
from tests.dialogue.talk import ALICE, BOB, SEAN, SHAWN, Talk, card, n, offered, statuses, unsure


@pytest.mark.parametrize(
    "said", ["202 555 0177", "+1 (202) 555-0177", "two oh two triple five oh one double seven"]
)
def test_a_whole_number_skips_the_lookup(said):
    talk = Talk(ALICE)
    talk.say(f"call {said}")
    assert talk.dialled == [n(77)]
    assert len(talk.effects) == 1


def test_a_short_code_needs_a_yes():
    talk = Talk()
    assert talk.asks("call 611", "confirmation") == "Call 6, 1, 1?"
    talk.say("yes")
    assert talk.dialled == ["611"]


def test_part_of_a_number_is_never_completed():
    talk = Talk(ALICE)
    assert talk.asks("call 555 0101", "number").startswith("That isn't a whole number.")
    talk.asks("202", "number")
    talk.say("202 555 0142")
    assert talk.dialled == [n(42)]


def test_the_requested_label_goes_to_the_search():
    talk = Talk(BOB)
    talk.say("call Robert's cell")
    assert talk.effects[0] == Search("glasses", "Robert", "mobile")


@pytest.mark.parametrize(
    ("said", "other"),
    [("Sean", "Shawn"), ("Lori", "Laurie"), ("Jeff", "Geoff"), ("Kathryn", "Catherine")],
)
def test_an_exact_spelling_does_not_outrank_a_sound_alike(said, other):
    talk = Talk(card(other, mobile=1), card(said, mobile=2))
    talk.asks(f"call {said}", "choice")
    assert [option.name for option in talk.conversation.question.options] == [said, other]


@pytest.mark.parametrize(("said", "other"), [("John", "Joan"), ("Mark", "Mike")])
def test_names_that_only_look_alike_do_not_collide(said, other):
    talk = Talk(card(other, mobile=1), card(said, mobile=2))
    talk.say(f"call {said}")
    assert talk.dialled == [n(2)]


def test_duplicate_cards_with_one_number_need_no_question():
    talk = Talk(SEAN, card("Sean", home=2), card("Sean"))
    talk.say("call Sean")
    assert talk.dialled == [n(2)]


def test_a_sound_alike_is_not_rung_because_the_one_meant_has_no_number():
    talk = Talk(card("Sean"), SHAWN)
    assert talk.asks("call Sean", "confirmation") == "I have no number for Sean. Call Shawn, work?"


def test_a_surname_or_company_that_was_said_counts():
    talk = Talk(card("Sean Murphy", mobile=1), card("Shawn Lee", mobile=2, org="Acme"))
    talk.say("call Sean Murphy")
    talk.say("call Sean from Acme")
    assert talk.dialled == [n(1), n(2)]


def test_nicknames_and_family_words_find_their_cards():
    talk = Talk(
        card("Robert Miller", mobile=1),
        card("Liz Hart", mobile=2),
        card("Mom", mobile=3),
        card("Priya Rao", mobile=4, nicknames=["Pickle"]),
    )
    for name in ("Bob", "Elizabeth", "my mother", "Pickle"):
        talk.say(f"call {name}")
    assert talk.dialled == [n(1), n(2), n(3), n(4)]


def test_mum_is_not_somebody_elses_mum():
    talk = Talk(card("Nick's mum", mobile=1))
    talk.say("call mum")
    assert talk.dialled == []


def test_a_weak_match_is_offered_and_a_yes_resolves_it():
    talk = Talk(ALICE)
    assert talk.asks("call Alice Johnston", "confirmation") == "Did you mean Alice Johnson?"
    assert talk.conversation.question.options[0].number == n(1)
    talk.say("yes please")
    assert talk.dialled == [n(1)]


def test_a_no_to_a_weak_match_ends_it():
    talk = Talk(ALICE)
    talk.say("call Alice Johnston")
    assert statuses(talk.say("no")) == [("call", "cancelled")]
    talk.say("yes")
    assert talk.dialled == []


def test_after_a_yes_to_the_person_the_line_is_still_asked():
    talk = Talk(BOB)
    talk.asks("call Robert Milner", "confirmation")
    talk.asks("yes", "choice")


def test_a_no_with_another_name_looks_for_that_one():
    talk = Talk(ALICE, card("Tim Fox", mobile=9))
    talk.asks("call Alice Johnston", "confirmation")
    talk.say("no, Tim")
    assert talk.dialled == [n(9)]


def test_a_stranger_rings_nobody():
    talk = Talk(ALICE, card("Jennifer Briggs", mobile=2))
    assert talk.say("call Xavier").reply.text == "I found no contact called Xavier."
    talk.say("call Jennifer Gray")
    assert talk.dialled == []


def test_an_incomplete_search_is_never_acted_on():
    talk = Talk(ALICE)
    talk.complete = False
    talk.asks("call Alice", "narrowing")
    talk.complete = True
    talk.say("Johnson")
    assert talk.dialled == [n(1)]


def test_the_wearable_is_asked_only_when_the_store_has_nobody():
    talk = Talk(ALICE, live=[card("Alice Johnson", mobile=60), SEAN, SHAWN])
    talk.say("call Alice")
    assert talk.dialled == [n(1)]
    assert offered(talk.say("call Sean")) == [n(2), n(3)]
    assert [effect.name for effect in talk.effects if getattr(effect, "live", False)] == ["Sean"]


def test_the_body_is_no_evidence_about_the_recipient():
    talk = Talk(SEAN, SHAWN)
    talk.asks("text Sean work is cancelled", "choice")
    talk.say("one")
    assert talk.sent == [(n(2), "work is cancelled")]


def test_an_unsure_hearing_is_confirmed():
    talk = Talk(ALICE)
    assert talk.asks(unsure("call Alice Johnson"), "confirmation") == "Did you mean Alice Johnson?"
    talk.asks(unsure("yes"), "confirmation")
    talk.say((Reading("yes"),))
    assert talk.dialled == [n(1)]


def test_doubt_between_two_hearings_becomes_a_list():
    talk = Talk(card("Jan Parker", mobile=1), card("Jen Parker", mobile=2))
    assert offered(talk.say(unsure("call Jen Parker", "call Jan Parker"))) == [n(2), n(1)]


def test_a_garbled_transcript_does_not_bury_the_next_reading():
    talk = Talk(card("Justin Daniels", mobile=1))
    talk.asks(unsure("Coggest and Daniels", "call Justin Daniels"), "confirmation")


def test_an_unsure_number_is_read_back():
    talk = Talk()
    question = talk.asks(unsure("call 202 555 0142"), "confirmation")
    assert question == "Call plus 1, 2, 0, 2, 5, 5, 5, 0, 1, 4, 2?"


def test_an_unsure_answer_to_who_is_confirmed():
    talk = Talk(ALICE)
    talk.asks("call", "recipient")
    talk.asks(unsure("Alice"), "confirmation")


def test_a_negated_or_corrected_request_rings_only_who_was_meant():
    talk = Talk(card("Tom", mobile=1), card("Tim", mobile=2))
    talk.say("don't call Tom")
    talk.say("call Tom, no, Tim")
    assert talk.dialled == [n(2)]
