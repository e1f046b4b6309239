import csv
import quopri
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lapel.contacts import cards
from lapel.contacts.cards import from_json
from lapel.contacts.evidence import evidence, listing
from lapel.contacts.matching import rank
from lapel.contacts.readers import files
from lapel.core.contacts import Phone
from lapel.core.errors import LapelError
from lapel.core.phone_numbers import normalise
from tests.contacts.helpers import names, vcard
from tests.support import public_data

ALICE = ("Alice Johnson", (Phone("+12025550101", ("mobile",)),))


@pytest.fixture
def read(tmp_path):
    def read(content, region="US", encoding=None):
        path = tmp_path / "book"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return files.read(path, region, encoding)

    return read


def people(book):
    return [(contact.display_name, contact.phones) for contact in book.contacts]


def card(*lines):
    return "\n".join(["BEGIN:VCARD", *lines, "END:VCARD", ""])


def test_real_exports_give_the_expected_names_and_numbers():
    folder = public_data("address-books")
    with (folder / "expected.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    for name in {row["file"] for row in rows}:
        expected = [
            (
                row["display_name"],
                {normalise(p.partition("=")[2], "US") for p in row["phones"].split("|") if p},
            )
            for row in rows
            if row["file"] == name and row["display_name"]
        ]
        found = people(files.read(folder / name, "US"))
        assert [(who, {phone.number for phone in phones}) for who, phones in found] == expected


@pytest.mark.parametrize(
    "text",
    [
        card("VERSION:2.1", "N:Johnson;Alice", "TEL;CELL;VOICE;PREF:2025550101"),
        card("VERSION:2.1", "FN:Alice", " Johnson", "TEL;CELL:2025550101"),
        card("VERSION:3.0", "FN:Alice John", " son", "TEL;TYPE=cell,voice:202555", "\t0101"),
        card("VERSION:4.0", "FN:Alice Johnson", 'TEL;TYPE="cell,text";VALUE=uri:tel:+12025550101'),
        card("FN:", "ORG:Alice Johnson;Sales", "a.TEL:2025550101", "A.X-ABLabel:_$!<Mobile>!$_"),
        card("FN:Alice Johnson", "AGENT:", card("FN:Al", "TEL:2025550199"), "TEL;CELL:2025550101"),
        card("FN:Alice Johnson", "NOTE;QUOTED-PRINTABLE:a=", "TEL:911", "TEL;CELL:2025550101"),
        card("FN:Alice Johnson", "PHOTO;ENCODING=b:" + "A" * 900_000, "TEL;CELL:2025550101"),
        vcard("Alice Johnson").replace("\r\n", "\r"),
        vcard("Alice Johnson").replace("\r\n", "\r\r\n"),
        vcard("Alice Johnson").replace("VCARD", "vCard").replace("TEL", "tel"),
        vcard("Alice Johnson") + card("FN:Family", "KIND:group"),
        textwrap.indent(vcard("Alice Johnson"), "  "),
        card("FN:Alice Johnson", 'TEL;TYPE="cell:2025550101'),
    ],
    ids=range(14),
)
def test_vcards_are_read_however_they_were_written(read, text):
    book = read(text)
    assert (people(book), book.problems) == ([ALICE], [])


def test_a_break_may_split_a_character(read):
    quoted = card("FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Zo=C3=", "=AB")
    folded = b"BEGIN:VCARD\nFN:Ren\xc3\n \xa9\nEND:VCARD\n"
    assert names(read(quoted.encode() + folded).contacts) == ["René", "Zoë"]


def test_custom_labels_stay_with_their_numbers(read):
    label = quopri.encodestring("Hütte".encode()).decode()
    text = card(
        "FN:Al",
        "item2.X-ABLabel:Boat",
        "item1.TEL:2025550101",
        "item2.TEL:2025550102",
        "item1.X-ABLabel:Cabin",
        f"TEL;X-CUSTOM(CHARSET=UTF-8,ENCODING=QUOTED-PRINTABLE,{label}):2025550103",
    )
    assert [p.labels for p in read(text).contacts[0].phones] == [("cabin",), ("boat",), ("hütte",)]


def test_files_that_were_joined_together_are_read_whole(read):
    text = vcard("Al").rstrip() + "\ufeff" + vcard("Bo") + "\ufeff" + vcard("Cy")
    assert names(read(text).contacts) == ["Al", "Bo", "Cy"]


def test_a_broken_card_is_reported_with_its_place(read):
    unended = vcard("Bo").replace("END:VCARD\r\n", "")
    book = read(vcard("Al") + unended + vcard("Cy") + vcard("x" * 501) + vcard("Di")[:-16])
    assert names(book.contacts) == ["Al", "Cy"]
    assert [problem.partition("book: ")[2] for problem in book.problems] == [
        "card 2 at line 6 (Bo) was skipped: it has no END:VCARD line.",
        "card 4 at line 15 was skipped: it has a name or number of over 500 characters.",
        "card 5 at line 20 (Di) was skipped: it is cut short.",
    ]


@pytest.mark.parametrize(
    ("name", "encoding", "region"),
    [
        *(("Zoë Müller", each, "US") for each in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        *(("José Muñoz", each, "US") for each in ("cp1252", "mac_roman", "cp850")),
        ("Zoë O’Brien", "cp1252", "US"),
        ("Łukasz Wałęsa", "cp1250", "US"),
        ("Dvořák", "cp1250", "CZ"),
        ("Иван Петров", "cp1251", "US"),
        ("Иван Петров", "cp1251", "RU"),
        ("山田 太郎", "cp932", "JP"),
        ("王伟", "gb18030", "CN"),
    ],
)
def test_any_usual_encoding_is_recognised(read, name, encoding, region):
    for text in (vcard(name), f"Name,Phone\n{name},+12025550101\n"):
        assert names(read(text.encode(encoding), region).contacts) == [name]


def test_an_unusual_guess_is_reported(read):
    raw = vcard("Иван Петров").encode("cp1251")
    assert "was read as cp1251" in read(raw).problems[0]
    assert read(raw, "RU").problems == []


def test_an_encoding_can_be_named(read):
    assert names(read(vcard("Dvořák").encode("cp852"), encoding="cp852").contacts) == ["Dvořák"]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Given Name,Family Name,E-mail 1 - Type,Phone 1 - Type,Phone 1 - Value\n"
        "Alice Johnson,Alice,Johnson,Home,* Mobile,2025550101",
        "First Name,Last Name,Phonetic First Name,Labels,Phone 1 - Label,Phone 1 - Value\n"
        "Alice,Johnson,,* myContacts,Mobile,2025550101",
        "Title,First Name,Last Name,Assistant's Name,Mobile Phone,Government ID Number\n"
        ",Alice,Johnson,Bo,2025550101,123456789",
        "First Name,Last Name,Display Name,Screen Name,Work Phone,Mobile Number\n"
        "Al,J,Alice Johnson,aj,,2025550101",
        "Vorname;Nachname;Mobiltelefon\nAlice;Johnson;2025550101",
        "My contacts\n\nNAME\t CELL # \tMobile carrier\n\nAlice Johnson\t2025550101\tAcme\n\t\t",
        "sep=;\nname;phone;type\nAlice Johnson;2025550101;cell",
        "Name,Surname,Title,mobile_phone,Home\nAlice,Johnson,CEO,2025550101,1 Elm St",
        "| Name | Mobile |\n|---|---|\n| Alice Johnson | 2025550101 |",
        "Name,Country code,Mobile\nAlice Johnson,1,2025550101",
        "Alice Johnson,mobile,202-555-0101",
        "Client name,Mobile no.,Address\nAlice Johnson,2025550101,1 Elm St",
        'Manager\'s Name,Name,Cell\nBo,Alice Johnson,"2,025,550,101"\n```',
    ],
    ids=range(13),
)
def test_sheets_are_read_however_they_were_laid_out(read, text):
    book = read(text)
    assert (people(book), book.problems) == ([ALICE], [])


@pytest.mark.parametrize("between", [" ::: ", " / ", ", ", "; ", "\n", " or "])
def test_a_cell_may_hold_several_numbers(read, between):
    (contact,) = read(f'Name,Phone\nAl,"202-555-0101{between}202-555-0102"').contacts
    assert [phone.number for phone in contact.phones] == ["+12025550101", "+12025550102"]


def test_a_pin_after_a_pause_is_not_a_second_number(read):
    (contact,) = read(vcard("Bridge", "202-555-0101,,2025550102#")).contacts
    assert contact.phones == (Phone("+12025550101", ("mobile",), "2025550102#"),)


def test_a_row_for_each_line_makes_one_person(read):
    book = read("Name,Type,Phone\nAl,home,2025550101\nAl,work,2025550102\nAl,work,2025550103")
    assert [len(contact.phones) for contact in book.contacts] == [2, 1]


def test_a_broken_row_is_reported_and_the_others_are_read(read):
    book = read('Name,Phone\n"Al,2025550101\nLee, Bo,2025550102\nCy,2.02556E+09\n"Di",2025550104')
    assert people(book) == [("Cy", ()), ("Di", (Phone("+12025550104"),))]
    assert [problem.partition("book: ")[2][:6] for problem in book.problems] == [
        "line 2",
        "line 3",
        "line 4",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"Dear Al,\nHello.\n", "neither a vCard file nor a sheet"),
        (b"Name,Email\nAl,al@example.com\n", "neither a vCard file nor a sheet"),
        (bytes(range(256)) * 9, "neither a vCard file nor a sheet"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_address_book_is_refused(read, content, cause):
    with pytest.raises(LapelError, match=cause):
        read(content)


def test_books_past_the_limits_are_refused(read, tmp_path, monkeypatch):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(files.MAX_VCARD_BYTES + 1)
    with pytest.raises(LapelError, match="larger than 2 GB"):
        files.read(tmp_path / "huge", "US")
    monkeypatch.setattr(cards, "MAX_CONTACTS", 2)
    with pytest.raises(LapelError, match="over 2 contacts"):
        read(vcard("Al") * 3)


@settings(max_examples=150)
@given(st.sampled_from([vcard("Zoë"), 'Name,Phone\n"Zoë",2025550101\n']), st.data())
def test_damage_never_causes_a_crash(tmp_path, text, data):
    raw = text.encode()
    cut = data.draw(st.integers(0, len(raw)))
    (tmp_path / "book").write_bytes(raw[:cut] + data.draw(st.binary(max_size=6)) + raw[cut:])
    try:
        book = files.read(tmp_path / "book", "US")
    except LapelError:
        return
    assert book.contacts or book.problems


@pytest.mark.parametrize(
    "phones",
    [
        {"phones": [{"number": "2025550101", "labels": ["mobile"]}]},
        {"phones": {"cell": "2025550101"}},
        {"phoneNumbers": [{"value": 2025550101, "type": "CELL"}]},
        {"number": "2025550101", "label": "mobile"},
    ],
)
def test_json_from_a_wearable_may_have_any_likely_shape(phones):
    found = from_json([{"name": "Alice Johnson", **phones}, 7, {}, {"name": {}}], "US")
    assert [(contact.display_name, contact.phones) for contact in found] == [ALICE]


def test_our_own_json_reads_back():
    (alice,) = from_json({"name": "Alice", "org": "Acme", "phones": ["2025550101"]}, "US")
    for shape in ([listing(alice)], evidence(rank("alice", [alice]))):
        (again,) = from_json(shape, "US")
        assert (again.id, again.phones) == (alice.id, alice.phones)


def test_a_whole_name_is_split_only_if_it_is_plainly_a_persons():
    cards = [{"name": name} for name in ("Al Lee", "Mary Ann Lee", "Nick's mum", "Doctor Lee")]
    split = [(each.given, each.family) for each in from_json(cards, "US")]
    assert split == [("Al", "Lee"), ("Mary", "Lee"), ("", ""), ("", "")]


@pytest.mark.parametrize("head", ["FN", "FN;CHARSET=UTF-8"])
def test_a_card_saved_again_in_a_code_page_is_read_among_utf8_ones(read, head):
    saved_again = vcard("José Muñoz").replace("FN", head).encode("cp1252")
    book = read(vcard("Zoë Müller").encode() + saved_again)
    assert (names(book.contacts), book.problems) == (["José Muñoz", "Zoë Müller"], [])


def test_a_stray_byte_in_a_utf8_sheet_is_reported(read):
    rows = "Name,Phone\nZoë Müller,+12025550101\nJosé Muñoz,+12025550102\n"
    book = read(rows.encode() + b"Ren\xe9,+12025550103\n")
    assert names(book.contacts) == ["José Muñoz", "Ren\ufffd", "Zoë Müller"]
    assert "has bytes that are not utf-8" in book.problems[0]
