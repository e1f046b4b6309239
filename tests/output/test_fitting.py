import unicodedata
from pathlib import Path

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from lapel.core.turn import Kind, Reply
from lapel.devices.profiles import all_profiles
from lapel.output.fitting import cut, pages, with_footer
from lapel.output.glyphs import drawable, width
from lapel.output.hud import Hud
from tests.output.helpers import question

HUDS = {profile.id: profile.hud for profile in all_profiles(Path("/nonexistent"))}
FAMILY = "👨‍👩‍👧‍👦"


def test_text_of_exactly_the_budget_is_left_alone():
    assert cut("x" * 80, Hud()) == "x" * 80
    assert cut("x" * 81, Hud()) == "x" * 79 + "…"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("The bus is ten minutes late. Walk to the next stop.", "The bus is ten minutes late.…"),
        ("Bus late. Walk to the next stop and wait there.", "Bus late. Walk to the next stop and…"),
        ("See https://example.org/a/very/long/path/to", "See https://example.org/a/very/long/pat…"),
        ("You are due at the clinic, Dr. Rao is waiting", "You are due at the clinic, Dr. Rao is…"),
        (
            "The total comes to about 3.50 for the whole trip",
            "The total comes to about 3.50 for the…",
        ),
        ('She said "we are on our way!" and hung up on me', 'She said "we are on our way!"…'),
        ("雨" * 29 + "。" + "風" * 20, "雨" * 29 + "。…"),
        ("x" * 24 + " " + "y" * 30, "x" * 24 + " " + "y" * 14 + "…"),
        ("x" * 25 + " " + "y" * 30, "x" * 25 + "…"),
    ],
)
def test_a_cut_prefers_a_late_sentence_end_then_a_late_word_end(text, shown):
    assert cut(text, Hud(budget=40)) == shown


@pytest.mark.parametrize("character", [FAMILY, "🇳🇴", "q̣̇", "👍🏽", "कि"])
def test_what_a_reader_sees_as_one_character_counts_once_and_is_never_split(character):
    assert cut(character * 12, Hud(budget=12)) == character * 12
    assert cut(character * 13, Hud(budget=12)) == character * 11 + "…"


def test_a_byte_limit_cuts_between_characters():
    assert cut("ж" * 40, Hud(max_bytes=20)) == "ж" * 8 + "…"


def test_a_panel_without_the_cut_mark_gets_three_dots_within_its_budget():
    hud = Hud(budget=20, glyphs="ascii")
    assert cut("x" * 30, hud) == "x" * 17 + "..."
    assert cut("The bus is late. Walk on.", hud) == "The bus is late..."


def test_lines_and_columns_cut_before_the_budget_does():
    text = "Your train to the airport leaves from platform nine"
    assert cut(text, Hud(lines=2, columns=14)) == "Your train to\nthe airport…"


def test_wide_letters_take_more_of_a_line():
    assert cut("W" * 40, HUDS["even-g1"]).split("\n") == ["W" * 29, "W" * 11]
    assert cut("0" * 40, HUDS["even-g1"]) == "0" * 40
    assert cut("王" * 6, Hud(columns=8)) == "王王王王\n王王"


@pytest.mark.parametrize(
    ("profile", "text", "shown"),
    [
        ("brilliant-halo", "Zoë", "Zoe"),
        ("brilliant-halo", "Zoe\u0308", "Zoe"),
        ("even-g2", "Zoe\u0308", "Zoë"),
        ("even-g2", "Łukasz Dvořák", "Lukasz Dvorák"),
        ("even-g1", "Straße “Søren”", 'Strasse "Soren"'),
        ("even-g1", "Жанна", "Zhanna"),
        ("pinetime", "Жанна Ёлкина", "Жанна Елкина"),
        ("even-g1", "王伟", "WangWei"),
        ("even-g1", "김민수", "GimMinSu"),
        ("even-g1", "सुनील", "sunil"),
        ("even-g1", "Mum ❤️", "Mum :heart:"),
        ("even-g1", "ok 👍🏽", "ok :thumbsup:"),
        ("even-g1", "1½ ≠ 10²", "1 1/2 != 10^2"),
        ("even-g1", "\ue000", "?"),
        ("brilliant-frame", "24/7 ½", "24|7 1|2"),
        ("laptop", f"王伟 {FAMILY}", f"王伟 {FAMILY}"),
    ],
)
def test_a_missing_glyph_is_respelled_and_never_dropped(profile, text, shown):
    assert cut(text, HUDS[profile]) == shown


def test_control_codes_and_direction_overrides_never_reach_a_driver():
    assert cut("a\x00b\x1b[2J\tc\r\n\r\nd\u202ee\x9b\ud800", Hud()) == "ab[2J c\nde?"


def test_hundreds_of_accents_on_a_letter_are_dropped():
    assert cut("Z" + "\u0353" * 500 + "ed", Hud()) == "Zed"


def test_options_and_their_question_share_a_page():
    reply = Reply("…", question=True, screen=("1 Sean mobile", "2 Shawn work", "Message which?"))
    assert pages(reply, HUDS["even-g2"]) == ("1 Sean mobile\n2 Shawn work\nMessage which?",)


def test_an_option_moves_whole_to_the_next_page():
    reply = question("Catherine Murphy mobile", "Kathryn Murphy work", "Katharine Murphy home")
    assert pages(reply, HUDS["meta-display"]) == (
        "1 Catherine Murphy mobile\n2 Kathryn Murphy work",
        "3 Katharine Murphy home\nCall which?",
    )


def test_an_option_is_broken_inside_words_to_stay_on_one_page():
    assert pages(question("Marianne Lee"), Hud(lines=2, columns=8))[0] == "1 Marian\nne Lee"


def test_an_option_longer_than_a_page_carries_its_number_onto_the_next():
    reply = question("Al", "Maria de los Angeles Fernandez work", "Bo")
    assert pages(reply, Hud(budget=24)) == (
        "1 Al",
        "2 Maria de los Angeles",
        "2 …Fernandez work\n3 Bo",
        "Call which?",
    )


def test_a_read_back_that_opens_with_a_number_is_not_taken_for_an_option():
    reply = Reply("…", question=True, screen=("5 minutes late, start without me", "Send it?"))
    assert pages(reply, Hud(budget=20)) == ("5 minutes late,", "start without me", "Send it?")


def test_a_line_break_in_a_name_does_not_make_an_option():
    assert pages(question("Al\n2 Eve", "Bo"), Hud()) == ("1 Al 2 Eve\n2 Bo\nCall which?",)


@pytest.mark.parametrize("kind", [Kind.NARRATIVE, Kind.ALERT])
def test_long_text_is_summarised_beside_a_voice_and_paged_without_one(kind):
    reply = Reply("It will rain until noon. Then it clears up from the west.", kind)
    assert pages(reply, Hud(budget=36)) == ("It will rain until noon.…",)
    assert pages(reply, Hud(budget=36), spoken=False) == (
        "It will rain until noon.",
        "Then it clears up from the west.",
    )


def test_blank_text_makes_no_page():
    assert pages(Reply(" \n\x00"), Hud()) == pages(Reply("", question=True), Hud()) == ()


def test_a_footer_is_added_only_where_it_fits():
    assert with_footer("Call Al?", "Listening…", Hud()) == "Call Al?\nListening…"
    assert with_footer("Call Al?", "Listening…", Hud(lines=1)) == "Call Al?"


AWKWARD = [
    FAMILY,
    "🇳🇴",
    "e\u0301",
    "\u0301",
    "\u0600",
    "\u200d",
    "王",
    "ж",
    "/",
    "ﷺ",
    "W" * 30,
    "\ud83d",
]
texts = st.lists(
    st.text(max_size=12) | st.sampled_from([*AWKWARD, " ", " ", ". ", "\n", "Sean ", "mobile "]),
    max_size=25,
).map("".join)
huds = st.sampled_from(list(HUDS.values())) | st.builds(
    Hud,
    budget=st.integers(12, 200),
    lines=st.none() | st.integers(1, 8),
    columns=st.none() | st.integers(8, 40),
    max_bytes=st.none() | st.integers(16, 120),
    glyphs=st.sampled_from(["unicode", "latin1", "ascii"]),
    wide_glyphs=st.sampled_from(["", "MW", "W.123456"]),
    wide_ratio=st.sampled_from([1.3, 2]),
)


def assert_fits(page, hud):
    lines = page.split("\n")
    assert 0 < len(regex.findall(r"\X", page)) <= hud.budget
    assert hud.lines is None or len(lines) <= hud.lines
    assert hud.columns is None or all(width(line, hud) <= hud.columns + 1e-6 for line in lines)
    assert hud.max_bytes is None or len(page.encode()) <= hud.max_bytes
    last = {"ascii": 0x7E, "latin1": 0xFF, "unicode": 0x10FFFF}[hud.glyphs]
    for point in "".join(lines):
        assert unicodedata.category(point) not in ("Cc", "Cs")
        assert ord(point) <= last or point in hud.extra_glyphs
        assert point not in hud.missing_glyphs


def without_spaces(text):
    return "".join(text.split())


@settings(max_examples=200)
@given(texts, huds)
def test_any_text_is_cut_or_paged_to_fit_any_display(text, hud):
    paged = pages(Reply(text, question=True), hud)
    for page in pages(Reply(text), hud) + paged:
        assert_fits(page, hud)
    assert without_spaces("".join(paged)) == without_spaces(drawable(text, hud))


@settings(max_examples=150)
@given(st.lists(texts, min_size=1, max_size=5), huds)
def test_no_option_is_lost_on_any_display(names, hud):
    reply = question(*(f"A{name}" for name in names))
    shown = pages(reply, hud)
    for page in shown:
        assert_fits(page, hud)
    expected = ""
    for number, entry in enumerate(reply.screen, 1):
        letters = without_spaces(drawable(entry, hud))
        lead = regex.escape(f"{number}{drawable('…', hud)}")
        one_page = without_spaces(cut(drawable(entry, hud).replace("\n", " "), hud)) == letters
        turn = "" if one_page else f"(?:\f{lead if number <= len(names) else ''})?"
        expected += turn.join(map(regex.escape, letters)) + "\f?"
    assert regex.fullmatch(expected, "\f".join(map(without_spaces, shown)))
