import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from lapel import LapelError
from lapel.cli import lapel
from lapel.skills.memory import MAX_NOTES, Memory
from lapel.skills.memory_rules import extract_notes
from tests.skills.helpers import glasses


def memory(*arguments):
    return CliRunner().invoke(lapel, ["memory", *arguments], catch_exceptions=False).output


def noted():
    return [(note["kind"], note["text"]) for note in json.loads(memory("list", "--json"))]


@pytest.mark.parametrize(
    ("kind", "texts"),
    {
        "fatigue": "I'm so tired|ugh long day i am exhausted|I barely slept|so sleepy today"
        "|I'm worn out, can you dim the lights?|I’ve been feeling really drained"
        "|I'm not stressed but I'm tired|exhausted|today was really exhausting",
        "stress": "I'm stressed about the launch|this deadline is stressing me out"
        "|I've had such a stressful week",
        "mood": "I feel great|I'm a bit sad today|I'm in a good mood|I had a terrible day",
        "intention": "I'm going to run tomorrow|I plan to quit sugar|I need to finish the report",
        "preference": "I prefer tea|I don't like jazz|my favourite colour is green",
        None: "I'm not tired|my wife is tired|am I tired?|why am I so tired|I'm tired?"
        "|I'm not at all stressed|I don't think I'm tired|if I'm tired I'll stop|I'm never sad"
        "|she said I'm tired|I'm tired of waiting|text Bob I'm exhausted and I'm sad"
        "|play \"I'm So Tired\"|I want to know the time|I'm down for pizza|I used to be anxious"
        "|tired legs need rest|today was not exhausting|she had a bad day",
    }.items(),
)
def test_only_what_speakers_state_of_themselves_is_noted(kind, texts):
    found = {text: [kind for kind, _ in extract_notes(text)] for text in texts.split("|")}
    assert found == {text: [kind] if kind else [] for text in found}


async def test_history_is_noted_silently_and_can_be_listed_cleared_and_switched_off(home):
    async with glasses() as bench:
        for text in ["[HANDLED] Call Alice, I'm so tired. [REPLY] I love naps."] * 2:
            assert (await bench.say(text)).reply is None
        await bench.say("I'm stressed")
        assert noted() == [("fatigue", "I'm so tired")]
        memory("off")
        await bench.say("[HANDLED] I love jazz")
        memory("on")
        await bench.say("[HANDLED] I prefer tea")
    assert noted() == [("fatigue", "I'm so tired"), ("preference", "I prefer tea")]
    assert "I prefer tea" in memory("list")
    assert (home / "memory.db").stat().st_mode & 0o077 == 0
    assert (memory("clear"), noted()) == ("Erased 2 notes.\n", [])
    assert b"tired" not in (home / "memory.db").read_bytes()


async def test_the_configuration_can_switch_it_off(home):
    async with glasses(memory={"enabled": False}) as bench:
        await bench.say("[HANDLED] I'm tired")
    assert not (home / "memory.db").exists()


async def test_a_damaged_log_leaves_history_unanswered(home, caplog):
    (home / "memory.db").write_text("not a database, whatever it is")
    async with glasses() as bench:
        assert (await bench.say("[HANDLED] I'm tired")).reply is None
    assert "delete the file" in caplog.text


def test_the_oldest_notes_are_dropped(home):
    Memory(home).add("glasses", [("mood", str(n)) for n in range(MAX_NOTES + 3)])
    assert [text for _, text in noted()] == [str(n) for n in range(3, MAX_NOTES + 3)]


def test_a_newer_log_is_refused(home):
    with closing(sqlite3.connect(home / "memory.db")) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(LapelError, match="newer Lapel"):
        noted()
