"""Damaged state, turns that overtake each other, and call states that come out of order."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from lapel import Lapel, load_config
from lapel.core.turn import Reply
from lapel.loop import contact_sync, turn_runner
from lapel.loop.call_log import CallLog
from lapel_bridge.reports import CallChanged, CallState
from tests.loop.bench import ALICE, OMAR, SHAWN, Bench, running
from tests.support import until


async def test_a_text_that_went_out_is_told_though_the_contacts_then_fail():
    async with running() as bench:
        with closing(sqlite3.connect(bench.home / "contacts" / "glasses.sqlite3")) as store:
            store.execute("DROP TABLE terms")
        turn = await bench.say(f'text {OMAR} "on my way" and call Alice')
        assert [clause.status for clause in turn.clauses] == ["done", "failed"]
        assert turn.reply.text.endswith("I couldn't look up Alice: the contacts can't be read.")
        assert (len(bench.modem.sent), bench.modem.dialled) == (1, [])


async def test_a_slow_request_does_not_take_over_a_newer_question():
    async with running({"display": "sim", "output": {"page_seconds": 0.01}}) as bench:
        bench.modem.fault("silence on send")
        slow = asyncio.create_task(bench.say('text Alice "hello" and call Bob'))
        await until(lambda: bench.modem.sent)
        await bench.say("call Sean")
        bench.modem.reset()
        assert [clause.status for clause in (await slow).clauses] == ["uncertain", "cancelled"]
        await until(lambda: bench.shown("dropped") and "Shawn" in bench.wearable.screen)
        assert bench.session.conversation.question.options[1].number == SHAWN


async def test_a_question_returns_after_another_programs_reply():
    async with running({"display": "sim", "output": {"page_seconds": 0.01}}) as bench:
        await bench.say("call Sean")
        await bench.lapel.reply(Reply("The kettle has boiled."))
        await until(lambda: bench.shown("kettle") and "Shawn" in bench.wearable.screen)


async def test_a_reply_goes_to_the_newest_sender_once_a_reading_is_long_past(monkeypatch):
    monkeypatch.setattr(turn_runner, "JUST_READ_SECONDS", 0)
    async with running() as bench:
        bench.journal.receive_text("glasses", ALICE, "lunch?", "1")
        bench.journal.backdate(bench.journal.entries()[0].id, 0)
        await bench.say("read my messages")
        await until(lambda: not bench.session.just_read)
        bench.journal.receive_text("glasses", OMAR, "here yet?", "2")
        assert (await bench.say("reply on my way")).reply.text == "Texted Omar Haddad."


@pytest.mark.parametrize(
    ("changes", "entries"),
    [
        ([("incoming", ""), ("incoming", ALICE), ("missed", ALICE)], [(ALICE, "missed")]),
        ([("incoming", ALICE), ("incoming", ALICE), ("active", ALICE)], [(ALICE, "answered")]),
        ([("incoming", ALICE), ("missed", "")], [(ALICE, "missed")]),
        ([("incoming", ALICE), ("missed", ALICE)] * 2, [(ALICE, "missed")] * 2),
        (
            [("incoming", ALICE), ("active", ALICE), ("ended", ALICE), ("missed", OMAR)],
            [(OMAR, "missed"), (ALICE, "answered")],
        ),
    ],
)
async def test_each_incoming_call_has_one_entry(changes, entries):
    async with running({"modem": None}) as bench:
        log = CallLog(bench.journal, "glasses")
        for state, number in changes:
            log.record(CallChanged(CallState(state), number, incoming=True))
        assert [(each.number, each.outcome) for each in bench.journal.entries()] == entries


@pytest.mark.parametrize("pushes", [True, False])
async def test_a_wearable_gets_a_moment_to_push_its_contacts(pushes, monkeypatch):
    monkeypatch.setattr(contact_sync, "PUSH_SECONDS", 600)
    bench = Bench(Lapel(load_config({"devices": {"glasses": {"display": "sim"}}})))
    async with bench.lapel:
        if pushes:
            bench.wearable.contacts = [{"display_name": "Al", "phones": [{"number": ALICE}]}]
            bench.wearable.push_contacts()
            await until(lambda: bench.seen("contacts"))
    assert bool(bench.seen("notice")) is not pushes
