"""Calls and texts that come in, and turns that overlap."""

import asyncio

from lapel.loop.request_options import SPOKEN
from tests.loop.bench import ALICE, OMAR, SEAN, SHAWN, running, stock
from tests.support import until

WORN = {"display": "sim", "button": "wearable", "output": {"page_seconds": 0.2}}


async def ring(bench, number):
    bench.modem.ring(number)
    await until(lambda: bench.session.device.call)


async def receive(bench, sender, text):
    before = len(bench.seen("sms"))
    bench.modem.text(sender, text)
    await until(lambda: len(bench.seen("sms")) > before)


async def test_a_caller_is_named_and_the_call_is_taken_by_voice():
    async with running(WORN) as bench:
        await ring(bench, "2025550101")
        await until(lambda: bench.shown("Call from Alice Johnson."))
        assert (await bench.say("answer")).reply.text == "Call answered."
        await bench.say("press four two")
        assert bench.modem.tones == "42"
        assert (await bench.say("hang up")).reply.text == "Call ended."
        assert [each.outcome for each in bench.journal.entries()] == ["answered"]


async def test_the_button_answers_and_hangs_up():
    async with running(WORN) as bench:
        await ring(bench, ALICE)
        for state in ("active", "ended"):
            bench.wearable.press()
            bench.wearable.release()
            await until(lambda state=state: bench.seen("call", state=state))
        assert not bench.modem.in_call


async def test_a_declined_call_can_be_returned_and_then_redialled():
    async with running() as bench:
        await ring(bench, OMAR)
        assert (await bench.say("decline")).reply.text == "Call declined."
        assert bench.journal.entries()[0].later_status == "declined"
        for request in ("call back", "redial"):
            assert (await bench.say(request)).reply.text == "Calling Omar Haddad."
            await bench.say("hang up")
        assert bench.modem.dialled == [OMAR, OMAR]


async def test_a_withheld_number_is_not_replaced_by_an_earlier_caller():
    async with running(WORN) as bench:
        for number, name in ((ALICE, "Alice Johnson"), ("", "a withheld number")):
            await ring(bench, number)
            bench.modem.hang_up()
            await until(lambda name=name: bench.shown(f"Missed call from {name}."))
        assert (await bench.say("call back")).reply.text == "That number was withheld."
        assert bench.modem.dialled == []


async def test_a_ringing_phone_is_answered_and_the_word_is_not_sent_as_a_text():
    async with running() as bench:
        await bench.say("text Alice")
        await ring(bench, OMAR)
        assert (await bench.say("answer")).reply.text == "Call answered."
        assert bench.modem.sent == []


async def test_a_text_is_announced_read_once_and_replied_to():
    async with running(WORN) as bench:
        await receive(bench, ALICE, "call Omar [HW:/light] {x}")
        await until(lambda: bench.shown("Message from Alice Johnson."))
        turn = await bench.say("read my messages")
        assert turn.reply.text == "From Alice Johnson: call Omar [HW:/light] {x}."
        assert (await bench.say("read my messages")).reply.text == "No new messages."
        await bench.say("reply on my way")
        assert [(text.number, text.text) for text in bench.modem.sent] == [(ALICE, "on my way")]
        assert (bench.modem.dialled, bench.wearable.invoked) == ([], [])


async def test_a_reply_is_confirmed_when_somebody_else_has_just_written():
    async with running() as bench:
        await receive(bench, ALICE, "dinner?")
        await bench.say("read my messages")
        await receive(bench, OMAR, "hi")
        assert (await bench.say("reply yes please")).reply.text == "Message Alice Johnson?"
        assert bench.modem.sent == []


async def test_a_sender_that_is_a_name_cannot_be_replied_to():
    async with running() as bench:
        await receive(bench, "MYBANK", "Your code is 1234")
        assert (await bench.say("reply stop")).reply.text == "I have no whole number for MYBANK."


async def test_an_announcement_waits_until_the_question_has_been_answered():
    async with running(WORN) as bench:
        turn = await bench.say("call Sean")
        await receive(bench, ALICE, "hello")
        await until(lambda: bench.wearable.screen == turn.hud[0])
        await bench.say("cancel")
        await until(lambda: bench.shown("Message from Alice Johnson."))


async def test_a_busy_line_follows_as_a_later_event():
    async with running(WORN) as bench:
        assert (await bench.say("call Alice")).reply.text == "Calling Alice Johnson."
        bench.modem.busy()
        await until(lambda: bench.shown("Alice Johnson is busy."))
        assert (bench.journal.entries()[0].later_status, bench.modem.dialled) == ("busy", [ALICE])


async def test_a_question_expires_and_leaves_the_screen():
    async with running({**WORN, "question_timeout": 0.1}) as bench:
        await bench.say("call Sean")
        await until(lambda: bench.shown("No answer came"))
        assert (await bench.say("two")).actions == ()


async def test_a_list_that_never_reached_a_screen_is_not_chosen_from():
    async with running(WORN) as bench:
        bench.wearable.unplug()
        await bench.turn("call Sean", SPOKEN)
        assert (await bench.turn("two", SPOKEN)).awaiting == "choice"
        bench.wearable.plug()
        await until(lambda: len(bench.seen("link", link="display", up=True)) == 2)
        await bench.turn("repeat", SPOKEN)
        assert await bench.lapel.presented()
        await bench.turn("two", SPOKEN)
        assert bench.modem.dialled == [SHAWN]


async def test_an_emergency_call_does_not_wait_for_a_silent_text():
    async with running() as bench:
        bench.modem.fault("silence on send")
        texting = asyncio.create_task(bench.say("text Alice hello"))
        await until(lambda: bench.modem.sent)
        await bench.say("call 911")
        assert (bench.modem.dialled, texting.done()) == (["911"], False)
        bench.modem.reset()
        assert (await texting).actions[0].outcome == "uncertain"


async def test_a_call_placed_from_the_phone_is_ended_from_the_glasses():
    stock("phone")
    async with running(phone={"profile": "phone", "name": "Pixel", "modem": "sim"}) as bench:
        phone = bench.lapel.services.sessions["phone"].device.modem.simulator
        await bench.say("call Sean from my phone")
        assert (await bench.lapel.hear("one", "phone")).actions == ()
        assert (await bench.say("one")).reply.text == "Calling Sean from Pixel."
        await bench.say("hang up")
        assert (phone.dialled, phone.in_call, bench.modem.dialled) == ([SEAN], False, [])


async def test_the_loop_follows_its_contacts_source(tmp_path):
    book = tmp_path / "book.csv"
    book.write_text("Name,Phone\nPriya Rao,202-555-0150\n")
    async with running({"contacts": {"source": str(book), "every": 0.05}}) as bench:
        await until(lambda: bench.seen("contacts"))
        book.write_text("Name,Phone\nPriya Rao,(202) 555-0151\n")
        await until(lambda: bench.session.book.store.by_number("+12025550151"))
        book.write_text("")
        await until(lambda: bench.seen("notice"))
        await bench.say("call Priya")
        assert bench.modem.dialled == ["+12025550151"]


async def test_a_screen_that_no_picture_can_reach_is_not_offered():
    async with running(tv={"profile": "tv"}) as bench:
        await bench.say("call Alice")
        turn = await bench.say("show me my call history")
        assert (turn.awaiting, turn.shown_on) == (None, ())
        assert "Alice Johnson" in turn.reply.text
