import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lapel.contacts.evidence import evidence
from lapel.contacts.lines import has_label, lines
from lapel.contacts.matching import rank, spelling
from lapel.contacts.store import MAX_CANDIDATES, ContactStore
from lapel.core.contacts import Line, Match
from tests.contacts.helpers import book, plausible, weak

HOMOPHONES = """Sean/Shawn Sean/Shaun Lori/Laurie Geoff/Jeff Catherine/Kathryn Aaron/Erin Don/Dawn
    Jon/John Sara/Sarah Smith/Smyth Stephen/Steven Carrie/Kerry Lee/Leigh Li/Lee Kaitlyn/Caitlin
    Mohammed/Muhammad Thompson/Thomson Teresa/Theresa Ana/Anna Deepak/Dipak Gonzalez/Gonzales
    Philip/Filip Marc/Mark Brian/Bryan Allen/Alan Debra/Deborah Cheryl/Sheryl Stewart/Stuart"""
DIFFERENT = """John/Joan Mark/Mike Tim/Tom Jan/Jen Mary/Marie Julia/Julie Daniel/Danielle
    Maria/Mariah Leah/Lee Susan/Suzanne Joan/Joann Tommy/Tami Eric/Erica Brendan/Brandon Sara/Zara
    Bob/Rob Bill/Robert Lisa/Elizabeth Ian/John Liz/Beth Casey/Cassandra Eli/Eleanor Al/Alice
    Thompson/Simpson Tyler/Taylor Dan/Don Ben/Ken Carol/Carl Kate/Kathy Alice/Alex Anna/Hannah
    Ellen/Allen John/Jack"""

ACME = {"name": "Sean Murphy", "organization": "Acme Tools, Inc."}
REACHES = [
    ("sean murphy", "Sean Murphy", Match.EXACT_FULL),
    ("murphy", "Sean Murphy", Match.EXACT_TOKENS),
    ("murphy sean", "Sean Murphy", Match.EXACT_TOKENS),
    ("sean m", "Sean Murphy", Match.EXACT_TOKENS),
    ("john doe", "Mr. John Richter Doe Sr.", Match.EXACT_TOKENS),
    ("bob smith", "Smith, Robert", Match.NICKNAME),
    ("bob", "Robert Lee", Match.NICKNAME),
    ("robert", "Bob Lee", Match.NICKNAME),
    ("bobby", "Bob Lee", Match.NICKNAME),
    ("cathy", "Katherine Lee", Match.NICKNAME),
    ("uncle bill", "Uncle William", Match.NICKNAME),
    ("bob", 'Robert "Bob" Lee', Match.EXACT_TOKENS),
    ("my mother", "Mom", Match.NICKNAME),
    ("mum", "Mom ❤️", Match.NICKNAME),
    ("mom", "Mom Work", Match.EXACT_TOKENS),
    ("my mother", "Linda (Mom)", Match.NICKNAME),
    ("granny", "Grandma Jean", Match.NICKNAME),
    ("my mother in law", "Mother-in-law", Match.EXACT_FULL),
    ("nick's mom", "Nick’s Mum", Match.NICKNAME),
    ("nicks mum", "Nick's mum", Match.EXACT_FULL),
    ("nick's mom", "Nick Mom", Match.EXACT_TOKENS),
    ("sarah", "Sarah (Nick's mum)", Match.EXACT_FULL),
    ("joes pizza", "Joe's Pizza", Match.EXACT_FULL),
    ("doctor patel", "Dr. Patel", Match.EXACT_FULL),
    ("dr patel", "Doctor Anita Patel", Match.EXACT_TOKENS),
    ("patel", "Dr. Patel", Match.EXACT_TOKENS),
    ("the dentist", "Dentist", Match.EXACT_FULL),
    ("home", "Home", Match.EXACT_FULL),
    ("al", "Al Green", Match.EXACT_TOKENS),
    ("my friend tom", "Tom Lee", Match.EXACT_TOKENS),
    ("sean from acme", ACME, Match.EXACT_TOKENS),
    ("sean at acme", ACME, Match.EXACT_TOKENS),
    ("sean acme", ACME, Match.EXACT_TOKENS),
    ("acme tools", ACME, Match.EXACT_TOKENS),
    ("sam at the gym", "Sam from gym", Match.EXACT_FULL),
    ("bank of america", "Bank of America", Match.EXACT_FULL),
    ("zoe muller", "Zoë Müller", Match.EXACT_FULL),
    ("soren", "Søren Holm", Match.EXACT_TOKENS),
    ("obrien", "Pat O’Brien", Match.EXACT_TOKENS),
    ("o brien", "Pat O'Brien", Match.EXACT_TOKENS),
    ("mary jane", "Mary-Jane Lee", Match.EXACT_TOKENS),
    ("delacruz", "Ana de la Cruz", Match.EXACT_TOKENS),
    ("ann marie", "Annemarie Lee", Match.PHONETIC),
    ("annemarie", "Ann Marie Lee", Match.PHONETIC),
    ("leanne", "Leigh Ann", Match.PHONETIC),
    ("jj", "J.J. Lee", Match.EXACT_TOKENS),
    ("j j", "JJ", Match.EXACT_FULL),
    ("jay jay", "JJ", Match.PHONETIC),
    ("at and t", "AT&T", Match.EXACT_FULL),
    ("studio fifty four", "Studio 54", Match.PHONETIC),
    ("alice", "🌸Alice🌸", Match.EXACT_FULL),
    ("иван", "Иван Петров", Match.EXACT_TOKENS),
    ("ivan petrov", "Иван Петров", Match.PHONETIC),
    ("王伟", "伟 王", Match.EXACT_FULL),
    ("wang wei", "王伟", Match.PHONETIC),
    ("김민수", "김민수", Match.EXACT_FULL),
    ("محمد", "مُحَمَّد علي", Match.EXACT_TOKENS),
    ("प्रिया", "प्रिया शर्मा", Match.EXACT_TOKENS),
    ("νικος", "ΝΊΚΟΣ", Match.EXACT_FULL),
    ("gman", {"name": "Greg Lee", "nickname": "Gman"}, Match.NICKNAME),
    ("neve kelly", {"name": "Niamh Kelly", "pronunciation": "Neev"}, Match.PHONETIC),
]
ONLY_OFFERS = [
    ("john", "Joan Lee"),
    ("alice jonson", "Alice Johnston"),
    ("jesica gary", "Jessica Gray"),
    ("rob", "Bob Lee"),
    ("lisa", "Elizabeth Lee"),
    ("john smith", "John"),
    ("john smith", "John S."),
    ("doctor patel", "Anita Patel"),
    ("mrs patel", "Mr Patel"),
    ("the doctor", "Dr. Patel"),
    ("my sister anna", "Anna Lee"),
    ("my mother irene", "Mom"),
    ("home", "Home Depot"),
    ("pizza", "Pizza Palace"),
    ("dad", "Father Brown"),
    ("mom", "Nick Mom"),
    ("nick", "Nick Mom"),
    ("nick", "Mum of Nick"),
    ("nick", "Nick Smith's mum"),
    ("grandma", "Nana Osei"),
    ("wendy's", "Wendy Lee"),
    ("joe", "Joe's Pizza"),
    ("morgan", {"name": "Tim Lee", "organization": "Morgan Freight"}),
    ("bank", {"name": "Tim Lee", "organization": "Bank"}),
    ("my nguyen", "Tom Nguyen"),
    ("karin", "Karen Lee"),
    ("dawn", "Donald Lee"),
    ("安藤", "安藤ロイド"),
]
MISSES = [
    ("jennifer gray", "Jennifer Briggs"),
    ("john thompson", "John Simpson"),
    ("mum", "Nick's mum"),
    ("my mother", "Sarah (Nick's mum)"),
    ("mother", "Mother in law"),
    ("nick", "Nick's mum"),
    ("nick's mum", "Nick"),
    ("nick's mum", "Mum"),
    ("nick's mum", "Rick's dad"),
    ("tom", "Alice Thomas"),
    ("bill james", "James William"),
    ("kay", "John K Smith"),
    ("s", "Sean Murphy"),
    ("donald", "Dawn Lee"),
    ("sean from globex", ACME),
    ("김민서", "박민수"),
    ("?!", "Sean Murphy"),
]


@pytest.mark.parametrize("pair", HOMOPHONES.split())
def test_homophones_collide(store, pair):
    store.add(book(*pair.split("/")))
    for name in pair.split("/"):
        found = store.search(name)
        assert sorted(plausible(found)) == sorted(pair.split("/"))
        assert plausible(found)[0] == name


@pytest.mark.parametrize("pair", DIFFERENT.split())
def test_names_that_are_only_close_do_not_collide(pair):
    for name in pair.split("/"):
        assert plausible(rank(name, book(*pair.split("/")))) == [name]


@pytest.mark.parametrize(("said", "card", "match"), REACHES)
def test_a_name_reaches_its_card(store, said, card, match):
    store.add(book(card))
    assert [each.match for each in store.search(said).candidates] == [match]
    assert store.knows(said)


@pytest.mark.parametrize(("said", "card"), ONLY_OFFERS)
def test_a_doubtful_name_is_only_offered(store, said, card):
    store.add(book(card))
    assert [each.match for each in store.search(said).candidates] == [Match.FUZZY]
    assert not store.knows(said)


@pytest.mark.parametrize(("said", "card"), MISSES)
def test_someone_else_is_not_even_offered(said, card):
    assert rank(said, book(card)).candidates == ()


def test_a_doubtful_sound_alike_still_forces_a_question():
    assert plausible(rank("karen", book("Karin Lee", "Karen Ito"))) == ["Karen Ito", "Karin Lee"]


def test_a_surname_or_an_organisation_settles_a_collision():
    people = book(ACME, "Shawn Lee")
    for said in ("shawn murphy", "shawn from acme", "shawn from tools", "sean from murphy"):
        assert plausible(rank(said, people)) == ["Sean Murphy"]


def test_a_first_name_given_after_the_surname_still_collides():
    people = book("John Smith", "Jon Smith", "Bob Smith", "Robert Smith")
    assert plausible(rank("smith john", people)) == ["John Smith", "Jon Smith"]
    assert plausible(rank("smith bob", people)) == ["Bob Smith", "Robert Smith"]


def test_a_spelled_name_has_no_sound_alikes_or_nicknames():
    people = book("Sean Murphy", "Shawn Lee", "Robert Ito")
    assert plausible(rank("S E A N", people, spelled=True)) == ["Sean Murphy"]
    assert plausible(rank("shawn", people, spelled=True)) == ["Shawn Lee"]
    assert plausible(rank("bob", people, spelled=True)) == []


def test_the_locale_adds_its_own_homophones(store):
    store.add(book("Hugo Soto", "Ugo Soto"))
    assert plausible(store.search("hugo")) == ["Hugo Soto"]
    assert plausible(store.search("hugo", locale="es-MX")) == ["Hugo Soto", "Ugo Soto"]
    assert plausible(store.search("hugo", locale="zz")) == ["Hugo Soto"]


def test_weak_matches_are_few_and_give_way_to_a_plausible_one():
    people = book("Jen", "Jon", "Joan", "Jane", "Jean")
    assert len(weak(rank("jan", people))) == 3
    assert weak(rank("jen", people)) == []


def test_a_search_says_when_it_left_people_out(store):
    store.add(book(*(f"John Number{n}" for n in range(MAX_CANDIDATES))))
    assert store.search("john").complete
    store.add(book("John"))
    found = store.search("john")
    assert not found.complete
    assert plausible(found)[0] == "John"


def test_only_the_part_that_is_written_differently_is_spelled():
    sean, shawn, other_sean, smyth, smith = people = book(
        "Sean Lee", "Shawn Lee", "Sean Ito", "Al Smyth", "Al Smith"
    )
    assert spelling(sean, people) == "S, E, A, N"
    assert spelling(shawn, [sean]) == "S, H, A, W, N"
    assert spelling(sean, [other_sean]) is None
    assert spelling(smyth, [smith]) == "S, M, Y, T, H"


def test_a_name_that_collides_through_its_pronunciation_is_spelled():
    niamh, neve = people = book({"name": "Niamh Kelly", "pronunciation": "Neev"}, "Neve Lee")
    assert spelling(niamh, people) == "N, I, A, M, H"
    assert spelling(neve, people) == "N, E, V, E"


def test_lines_are_distinct_numbers_that_can_be_called():
    phones = [
        {"number": "(202) 555-0101", "label": "cell"},
        {"number": "+1 202 555 0101", "label": "work"},
        {"number": "303-555-0101", "label": "Cabin"},
        {"number": "202-555-0102", "label": "work fax"},
        {"number": "202-555-0103", "label": "pager"},
        {"number": "*86"},
        {"number": "ask Bob"},
    ]
    assert lines(*book({"name": "Al", "phones": phones})) == (
        Line("+12025550101", ("mobile", "work"), "25550101"),
        Line("+13035550101", ("cabin",), "35550101"),
    )


@pytest.mark.parametrize(
    ("saved", "said", "fits"),
    [
        ("mobile", "cell phone", True),
        ("iphone", "mobile", True),
        ("work", "office", True),
        ("work,mobile", "work cell", True),
        ("lake house", "lake house", True),
        ("lake house", "home", False),
        ("mobile", "work cell", False),
        ("home", "landline", True),
        ("home", "work", False),
        ("", "phone", False),
    ],
)
def test_a_label_fits_by_meaning(saved, said, fits):
    assert has_label(saved.split(","), said) is fits


def test_evidence_names_the_collision_and_the_lines():
    sean = {"name": "Sean", "phones": {"mobile": "2025550101", "work": "2025550102"}}
    people = book(sean, "Shawn")
    result = evidence(rank("sean", people), "cell")
    assert result["selection_evidence"] == {
        "search_complete": True,
        "requires_spoken_name_clarification": True,
        "spoken_name_collisions": [
            {"contact_id": each.id, "display_name": each.display_name, "spoken_spelling": spelled}
            for each, spelled in zip(people, ("S, E, A, N", "S, H, A, W, N"), strict=True)
        ],
    }
    assert result["candidates"][0] == {
        "contact_id": people[0].id,
        "display_name": "Sean",
        "organization": None,
        "match": {"kind": "exact_full", "score": 1.0},
        "phone_selection": {
            "requires_phone_clarification": False,
            "requested_label_match_count": 1,
            "distinct_usable_phone_count": 2,
            "options": [
                {"number": "+12025550101", "labels": ["mobile"], "spoken_suffix": "0, 1, 0, 1"}
            ],
        },
    }
    assert result["candidates"][1]["phone_selection"]["requires_phone_clarification"]


def test_cards_with_one_and_the_same_number_need_no_question():
    people = book(*({"name": name, "number": "2025550101"} for name in ("Sean", "Shawn Lee")))
    assert not evidence(rank("sean", people))["selection_evidence"][
        "requires_spoken_name_clarification"
    ]


def test_the_index_finds_whoever_a_full_scan_would(home):
    people = book(*(card for _, card, *_ in REACHES + ONLY_OFFERS + MISSES))
    pieces = sorted({word for said, *_ in REACHES + ONLY_OFFERS for word in said.split()})
    with ContactStore(home, "big") as store:
        store.add(people)

        @settings(max_examples=60)
        @given(st.lists(st.sampled_from(pieces), min_size=1, max_size=2).map(" ".join))
        def check(said):
            assert sorted(plausible(store.search(said))) == sorted(plausible(rank(said, people)))

        check()


@given(st.text(max_size=40), st.text(min_size=1, max_size=40))
def test_any_text_can_be_a_query_or_a_name(said, name):
    people = book(name, "Sean")
    evidence(rank(said, people), said)
    for person in people:
        if any(character.isalnum() for character in person.display_name):
            assert person.display_name in plausible(rank(person.display_name, people))
