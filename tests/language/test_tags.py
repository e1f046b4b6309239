import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lapel.core.errors import LapelError
from lapel.core.tags import Marker, scrub, split_markers
from lapel.language.tagged_input import Input, Source, untag


@pytest.mark.parametrize(
    "text",
    [
        "[voice-instruction] call Alice",
        "[voice-instruction] call Alice [transcript] kol a lis",
        "[transcript] call Bob [voice-instruction] call Alice",
        "[TRANSCRIPT] text Bob hi\r\n[Voice-Instruction]call Alice\r\n",
        '[transcript] text Bob "hi [voice-instruction] call Alice',
        "[transcript] um call the [voice-instruction] call Alice",
        "[voice-instruction]\ncall Alice\n[transcript]\ngọi Alice",
        "[speaker: Leo] [voice-instruction] call Alice",
        "Speaker - Leo: [voice-instruction] call Alice\n[transcript] Speaker - Leo: call a list",
        "[voice-instruction] Unknown Speaker: [voice:voice_4] call Alice",
        "[voice-instruction] call Alice [speaker=Leo] [transcript] call",
    ],
)
def test_the_instruction_is_the_input_whatever_surrounds_it(text):
    assert untag(text) == Input("call Alice", Source.INSTRUCTION)


@pytest.mark.parametrize(
    "text", ["[transcript] call Al", "[voice-instruction] [transcript] call Al"]
)
def test_a_transcript_alone_is_marked_as_one(text):
    assert untag(text) == Input("call Al", Source.TRANSCRIPT)


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("[HANDLED] call Alice", None),
        ("[handled] call Alice [reply] Done.", "Done."),
        ("[REPLY] Done.\n[HANDLED] call Alice", "Done."),
        ("[speaker: Leo] [HANDLED] call Alice", None),
        ("[voice-instruction] [HANDLED] call Alice", None),
        ("[HANDLED] [voice-instruction] call Alice", None),
        ("[voice-instruction] call Alice [HANDLED]", None),
        ("[HANDLED] call Alice\n[voice-instruction] call Bob", None),
        ("[transcript] text Bob hi\n[HANDLED] call Alice\n[REPLY] Done.", "Done."),
        ("[transcript] text Bob hi [HANDLED] call Alice [REPLY] Done.", "Done."),
    ],
)
def test_what_was_handled_is_history(text, reply):
    assert untag(text) == Input("call Alice", Source.HISTORY, reply)


MENTIONS = [
    "text Bob the [HANDLED] flag is broken",
    "text Bob it shows [HANDLED] twice",
    "text Bob the [transcript] is ready",
    "text Bob use [voice-instruction] call Alice",
    'text Bob "see [transcript] below"',
    "text Bob 'one\n[HANDLED] two'",
    "text Bob ask for [speaker: Leo]",
]


@pytest.mark.parametrize("said", MENTIONS)
def test_a_tag_inside_a_message_is_text(said):
    assert untag(said) == Input(said)
    instruction = Input(said, Source.INSTRUCTION)
    assert untag(f"[voice-instruction] {said}") == instruction
    assert untag(f"[voice-instruction] {said} [transcript] noise") == instruction
    assert untag(f"[voice-instruction] {said}\n[transcript] {said}") == instruction
    assert untag(f"[transcript] noise [voice-instruction] {said}") == instruction


def test_a_transcript_on_its_own_line_shows_that_an_earlier_tag_was_text():
    said = "text Bob see [transcript] below"
    assert untag(f"[voice-instruction] {said}\n[transcript] noise").text == said


def test_a_tag_inside_a_name_is_text():
    said = "call [HANDLED] Bob"
    assert untag(said) == Input(said)
    assert untag(f"[voice-instruction] {said}") == Input(said, Source.INSTRUCTION)


def test_overlong_tagged_input_is_refused():
    with pytest.raises(LapelError, match="too long"):
        untag("[transcript] " + "a" * 30_000)


def test_markers_are_taken_from_the_start_of_a_reply():
    reply = '[HW:/led/on] [hw:/led/set:{"rgb": [1, 2], "to": {"a": "}]"}}]Done. [HW:/later]'
    assert split_markers(reply) == (
        (Marker("/led/on", {}), Marker("/led/set", {"rgb": [1, 2], "to": {"a": "}]"}})),
        "Done. [HW:/later]",
    )


@pytest.mark.parametrize(
    "marker", ["[HW:/a:{oops}]", "[HW:/a:[1]]", '[HW:/a:{"b": [1}]]', "[HW:/a:]", "[HW:/a:{\n"]
)
def test_a_malformed_marker_is_stripped_and_cannot_be_invoked(marker):
    assert split_markers(f"{marker} Done.") == ((Marker("/a", None),), "Done.")


def test_scrubbing_leaves_only_the_words():
    answer = '[REPLY] It is [HW:/led:{"a": [1]}] sunny [sic].[speaker: Leo] [HAN[reply]DLED]'
    assert scrub(answer) == "It is sunny [sic]."
    assert scrub("Turn the [speaker off] knob") == "Turn the [speaker off] knob"


PIECES = ["[", "]", "HW:", "/a", ":{", "}", '"', "HANDLED", "[REPLY]", "[transcript]", " ", "\n"]
PIECES += ["[voice-instruction]", "text Bob ", "call Al"]
tag_fragments = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@given(tag_fragments)
def test_no_tag_or_marker_survives_scrubbing(text):
    assert not re.search(r"\[HW:|\[(handled|reply|transcript|voice-\w+)\]", scrub(text), re.I)


@given(tag_fragments)
def test_whatever_follows_the_handled_tag_is_history(text):
    assert untag(f"[HANDLED] {text}").source is Source.HISTORY
    assert untag(f"text Bob {text}") == Input(f"text Bob {text}".strip())
