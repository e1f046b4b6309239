import asyncio
import random
from pathlib import Path

import pytest

from lapel.config.device import OutputSettings
from lapel.core.errors import LapelError
from lapel.core.tables import build
from lapel.core.turn import Attachment, Force, Kind, Reply
from lapel.output.files import FolderPush
from lapel.output.hud import Hud
from lapel.output.presenter import Presenter
from tests.output.helpers import LONG, Screen, Voice, question, tasks
from tests.support import until

SMALL = Hud(budget=30, zone="lower-right")
LIST = question("Catherine Murphy mobile", "Kathryn Murphy work and home")
PAGES = ["1 Catherine Murphy mobile", "2 Kathryn Murphy work and home", "Call which?"]
STORY = Reply("It will rain until noon. Then it clears up.", Kind.NARRATIVE)
DEAD = 10**6


@pytest.fixture
async def make(home):
    made = []

    def presenter(screen=None, voice=None, hud=SMALL, **settings):
        settings = OutputSettings(
            **{"page_seconds": LONG, "clear_seconds": LONG, "retry_seconds": 0, **settings}
        )
        made.append(Presenter("glasses", home, hud, screen=screen, voice=voice, settings=settings))
        return made[-1]

    yield presenter
    for each in made:
        await each.close(0)


async def settle():
    """Let every task that needs no clock or thread run as far as it can."""
    for _ in range(50):
        await asyncio.sleep(0)


async def test_a_short_reply_is_shown_and_reported_with_its_size_and_zone(make, home):
    screen, voice = Screen(), Voice()
    delivery = await make(screen, voice).present(Reply("Calling Zoë.")).delivery()
    assert (screen.shown, voice.begun, tasks(home)) == (["Calling Zoë."], [], [])
    assert delivery.as_json() == {
        "used": ["hud"],
        "dropped": [],
        "hud_characters": 12,
        "hud_pages": 1,
        "hud_zone": "lower-right",
        "shown_on": [],
        "files": [],
    }


async def test_a_list_is_complete_only_once_every_page_was_shown(make):
    screen = Screen()
    presenter = make(screen)
    presentation = presenter.present(LIST)
    for page in PAGES[:2]:
        await settle()
        assert (screen.now, presentation.complete) == (page, False)
        assert presenter.tap()
    assert await presentation.reached()
    assert screen.shown == PAGES


async def test_a_question_cycles_until_it_is_dismissed(make):
    screen = Screen()
    presenter = make(screen, page_seconds=0.001, clear_seconds=0)
    presenter.present(LIST)
    await until(lambda: len(screen.shown) >= 7)
    assert screen.shown[:7] == [*PAGES, *PAGES, PAGES[0]]
    presenter.dismiss()
    await until(lambda: screen.now == "")
    assert not presenter.tap()


async def test_dismissing_leaves_a_reply_that_is_not_a_question(make):
    screen = Screen()
    presenter = make(screen)
    presenter.present(Reply("Calling Al."))
    presenter.dismiss()
    await settle()
    assert screen.shown == ["Calling Al."]
    assert not presenter.tap()


async def test_other_replies_leave_the_screen_after_a_while(make):
    screen = Screen()
    make(screen, page_seconds=0.001, clear_seconds=0.001).present(Reply("Sent."))
    await until(lambda: screen.shown == ["Sent.", ""])


async def test_a_hung_display_does_not_hold_up_the_voice(make):
    screen, voice = Screen(), Voice()
    screen.unblocked.clear()
    assert await make(screen, voice).present(LIST).reached()
    assert (screen.shown, voice.said) == ([], [LIST.text])
    screen.unblocked.set()


async def test_a_slow_voice_does_not_hold_up_the_display(make):
    assert await make(Screen(), Voice(held=True)).present(question("Al")).reached()


async def test_a_button_press_stops_the_voice_and_the_pages_go_on(make):
    screen, voice = Screen(), Voice(held=True)
    presenter = make(screen, voice, page_seconds=0.001)
    screen.unblocked.clear()
    presentation = presenter.present(LIST)
    await until(lambda: voice.begun)
    presenter.interrupt()
    screen.unblocked.set()
    delivery = (await presentation.delivery()).as_json()
    assert (voice.stops, voice.said, presentation.complete) == (1, [], True)
    assert delivery["used"] == ["hud"]
    assert delivery["dropped"] == [{"surface": "voice", "reason": "The wearer interrupted it."}]


async def test_a_list_that_was_cut_off_never_counts_as_presented(make):
    presenter = make(voice=Voice(held=True))
    presentation = presenter.present(LIST)
    await settle()
    presenter.interrupt()
    assert not await presentation.reached()


async def test_a_newer_reply_takes_over_both_surfaces(make):
    screen, voice = Screen(), Voice(held=True)
    presenter = make(screen, voice)
    first = presenter.present(LIST)
    await settle()
    await presenter.present(Reply("Cancelled.")).delivery()
    assert not await first.reached()
    assert (screen.shown, voice.stops) == ([PAGES[0], "Cancelled."], 1)


async def test_a_spoken_reply_takes_the_question_off_the_screen(make):
    screen = Screen()
    presenter = make(screen, Voice())
    await presenter.present(question("Al")).reached()
    presenter.present(Reply("Calling Al.", force=Force.VOICE))
    await until(lambda: screen.shown == ["1 Al\nCall which?", ""])


async def test_a_write_under_way_is_finished_and_only_the_newest_page_follows(make):
    screen = Screen()
    screen.unblocked.clear()
    presenter = make(screen)
    for text in ("One.", "Two.", "Three."):
        last = presenter.present(Reply(text))
        await settle()
    screen.unblocked.set()
    assert await last.reached()
    assert screen.shown == ["One.", "Three."]


async def test_a_failed_page_is_tried_again(make):
    screen = Screen(failures=2)
    assert await make(screen).present(Reply("Sent.")).reached()
    assert screen.shown == ["Sent."]


async def test_the_voice_is_the_fallback_for_a_failed_display(make):
    screen, voice = Screen(DEAD), Voice()
    delivery = (await make(screen, voice).present(Reply("Sent.")).delivery()).as_json()
    assert (len(screen.asked), voice.said, delivery["used"]) == (3, ["Sent."], ["voice"])
    assert delivery["dropped"] == [{"surface": "hud", "reason": "The glasses are out of range."}]
    assert (delivery["hud_characters"], delivery["hud_zone"]) == (0, None)


async def test_a_reply_forced_to_the_hud_is_never_spoken_in_its_place(make):
    voice = Voice()
    delivery = await make(Screen(DEAD), voice).present(Reply("Psst.", force=Force.HUD)).delivery()
    assert (voice.begun, delivery.used) == ([], ("task",))


async def test_a_page_that_failed_is_withdrawn_so_that_a_reconnection_does_not_show_it(make):
    screen = Screen(DEAD)
    make(screen, clear_seconds=0).present(Reply("Sent."))
    await until(lambda: screen.asked[-1:] == [""])


async def test_a_summary_is_not_the_whole_narrative(make):
    screen, voice = Screen(), Voice(held=True)
    presentation = make(screen, voice).present(STORY)
    await settle()
    assert (screen.shown, presentation.complete) == (["It will rain until noon.…"], False)
    voice.unblocked.set()
    assert (await presentation.delivery()).used == ("voice", "hud")
    assert presentation.complete


@pytest.mark.parametrize("has_broken_voice", [False, True])
async def test_a_narrative_is_paged_whole_when_no_voice_carries_it(make, has_broken_voice):
    screen, voice = Screen(), Voice(works=False) if has_broken_voice else None
    presentation = make(screen, voice, page_seconds=0.001).present(STORY)
    assert await presentation.reached()
    assert screen.shown[-2:] == ["It will rain until noon.", "Then it clears up."]
    assert (await presentation.delivery()).used == ("hud",)


async def test_when_everything_fails_the_reply_goes_to_the_task_file(make, home, caplog):
    class Crashing(Voice):
        async def say(self, text):
            raise RuntimeError(text)

    presentation = make(Screen(DEAD), Crashing()).present(Reply("Meet at nine.", Kind.ALERT))
    delivery = await presentation.delivery()
    assert (delivery.used, await presentation.reached()) == (("task",), False)
    assert {drop.surface for drop in delivery.dropped} == {"hud", "voice"}
    await presentation.finished
    assert [task["text"] for task in tasks(home)] == ["Meet at nine."]
    assert "RuntimeError" in caplog.text
    assert "nine" not in caplog.text


async def test_a_task_file_that_cannot_be_written_is_reported(make, home):
    (home / "tasks").write_text("in the way")
    delivery = await make().present(Reply("Hello.")).delivery()
    assert (delivery.used, [drop.surface for drop in delivery.dropped]) == ((), ["task"])


async def test_a_long_narrative_is_pushed_as_a_file(make, tmp_path):
    reply = Reply("word " * 400, Kind.NARRATIVE)
    delivery = await make(voice=Voice(), push_folder=tmp_path).present(reply).delivery()
    assert delivery.used == ("voice", "file")
    assert Path(delivery.files[0]).read_text() == reply.text


async def test_one_failed_attachment_is_kept_and_does_not_drop_the_rest(make, home, tmp_path):
    files = (Attachment("a", b"1"), Attachment("big", bytes(2**21)), Attachment("c", b"3"))
    presenter = make(Screen(), push_folder=tmp_path, push_megabytes=1)
    delivery = await presenter.present(Reply("Here.", attachments=files)).delivery()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "c"]
    assert delivery.used == ("hud", "file", "task")
    assert [drop.reason[:4] for drop in delivery.dropped] == ["big:"]
    assert [kept["name"] for kept in tasks(home)[0]["attachments"]] == ["big"]


async def test_attachments_are_kept_on_a_device_without_file_push(make, home):
    reply = Reply("Here.", attachments=(Attachment("a.txt", b"hi"),))
    delivery = await make(Screen()).present(reply).delivery()
    assert (delivery.used, delivery.dropped[0].surface) == (("hud", "task"), "file")
    assert Path(tasks(home)[0]["attachments"][0]["path"]).read_bytes() == b"hi"


async def test_files_still_go_when_their_reply_is_replaced(make, tmp_path):
    presenter = make(Screen(), push_folder=tmp_path)
    first = presenter.present(Reply("Here.", attachments=(Attachment("a.txt", b"hi"),)))
    presenter.present(Reply("Next."))
    assert (await first.delivery()).files == (str(tmp_path / "a.txt"),)


async def test_a_surface_that_is_switched_off_gets_nothing(make, tmp_path):
    screen, voice = Screen(), Voice()
    presenter = make(screen, voice, off=("hud", "file"), push_folder=tmp_path)
    presenter.indicate("Listening…")
    delivery = await presenter.present(Reply("Hi.", Kind.ALERT, (Attachment("a", b""),))).delivery()
    assert (delivery.used, screen.asked, list(tmp_path.iterdir())) == (("voice",), [], [])


async def test_alerts_are_queued(make, home):
    screen, voice = Screen(), Voice(held=True)
    presenter = make(screen, voice)
    presenter.present(Reply("Text from Al.", Kind.ALERT))
    second = presenter.present(Reply("Text from Bo.", Kind.ALERT))
    await settle()
    assert screen.shown == voice.begun == ["Text from Al."]
    voice.unblocked.set()
    await second.finished
    assert screen.shown == voice.said == ["Text from Al.", "Text from Bo."]
    assert tasks(home) == []


async def test_alerts_replaced_before_they_were_read_go_to_the_task_file(make, home):
    screen = Screen()
    presenter = make(screen)
    await presenter.present(Reply("Text from Al.", Kind.ALERT)).delivery()
    presenter.present(Reply("Text from Bo.", Kind.ALERT))
    presenter.present(Reply("Calling Cy."))
    await presenter.close()
    assert screen.shown == ["Text from Al.", "Calling Cy.", ""]
    assert sorted(task["text"] for task in tasks(home)) == ["Text from Al.", "Text from Bo."]


async def test_an_alert_shown_for_its_full_time_stays_out_of_the_task_file(make, home):
    presenter = make(Screen(), page_seconds=0.001)
    await presenter.present(Reply("Battery low.", Kind.ALERT)).finished
    presenter.present(Reply("Calling Cy."))
    await presenter.close()
    assert tasks(home) == []


async def test_the_listening_state_comes_and_goes(make):
    screen = Screen()
    presenter = make(screen)
    for state in ("Listening…", "Listening…", "Sending…", None):
        presenter.indicate(state)
        await settle()
    assert screen.shown == ["Listening…", "Sending…", ""]


@pytest.mark.parametrize(
    ("hud", "shown"),
    [(SMALL, ["Call Al?", "Call Al?\nListening…", "Call Al?"]), (Hud(lines=1), ["Call Al?"])],
)
async def test_the_listening_state_never_hides_a_question(make, hud, shown):
    screen = Screen()
    presenter = make(screen, hud=hud, page_seconds=0.001, clear_seconds=0)
    await presenter.present(Reply("Call Al?", question=True)).reached()
    for state in ("Listening…", None):
        presenter.indicate(state)
        await settle()
    assert screen.shown == shown


async def test_the_listening_state_replaces_a_reply_that_was_shown_for_its_full_time(make):
    screen = Screen()
    presenter = make(screen, hud=Hud(lines=1), page_seconds=0.001)
    presenter.present(Reply("Sent."))
    presenter.indicate("Listening…")
    await until(lambda: screen.shown == ["Sent.", "Listening…"])


async def test_a_watch_that_buzzes_for_each_page_gets_each_only_once(make):
    screen = Screen()
    presenter = make(screen, hud=Hud(budget=30, redraws=False), page_seconds=0.001)
    presentation = presenter.present(LIST)
    presenter.indicate("Listening…")
    await presentation.reached()
    await until(lambda: not presenter.tap())
    assert screen.shown == PAGES


async def test_a_new_hud_applies_to_the_next_reply(make):
    presenter = make(Screen())
    presenter.hud = Hud(glyphs="ascii")
    assert presenter.present(Reply("Zoë")).pages == ("Zoe",)


async def test_closing_lets_speech_finish(make):
    voice = Voice(held=True)
    presenter = make(voice=voice)
    presenter.present(Reply("Goodbye."))
    asyncio.get_running_loop().call_later(0.01, voice.unblocked.set)
    await presenter.close()
    assert voice.said == ["Goodbye."]


async def test_closing_gives_up_on_hung_surfaces_and_saves_the_reply(make, home, monkeypatch):
    monkeypatch.setattr(FolderPush, "push", lambda *_: asyncio.Event().wait())
    before = asyncio.all_tasks()
    screen = Screen()
    screen.unblocked.clear()
    presenter = make(screen, Voice(held=True), push_folder=home / "pushed")
    presenter.present(Reply("Look.", Kind.ALERT, (Attachment("a.txt", b"hi"),)))
    await presenter.close(0.01)
    [task] = tasks(home)
    assert (task["text"], len(task["attachments"])) == ("Look.", 1)
    await settle()
    assert asyncio.all_tasks() == before


@pytest.mark.parametrize("seed", range(10))
async def test_whatever_happens_each_reply_is_accounted_for_and_no_page_stays(make, home, seed):
    rng, screen, voice = random.Random(seed), Screen(), Voice()
    presenter = make(screen, voice, page_seconds=0.001)
    presentations = []

    def present():
        text = f"Reply {len(presentations)}. " * rng.choice([1, 6])
        force = rng.choice([None, None, *Force])
        reply = Reply(text, rng.choice(list(Kind)), force=force, question=rng.random() < 0.3)
        presentations.append(presenter.present(reply))

    events = [
        *(present, present, presenter.tap, presenter.interrupt, presenter.dismiss),
        *(screen.unblocked.set, screen.unblocked.clear, voice.unblocked.set, voice.unblocked.clear),
        lambda: presenter.indicate(rng.choice([None, "Listening…"])),
        lambda: setattr(screen, "failures", rng.randrange(5)),
        lambda: setattr(voice, "works", not voice.works),
    ]
    for _ in range(150):
        rng.choice(events)()
        for _ in range(rng.randrange(12)):
            await asyncio.sleep(0)
    screen.failures = 0
    screen.unblocked.set()
    voice.unblocked.set()
    await presenter.close()

    filed = [task["text"] for task in tasks(home)]
    assert screen.now == ""
    assert len(filed) == len(set(filed))
    for presentation in presentations:
        used, text = (await presentation.delivery()).used, presentation.reply.text
        assert used
        assert "voice" not in used or text in voice.said
        assert "task" not in used or text in filed
        assert "hud" not in used or any(page.startswith(text[:8]) for page in screen.shown)


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ({"off": ["task"]}, r"off\[1\] cannot be 'task'"),
        ({"force": "vocie"}, "use 'voice'"),
        ({"page_seconds": 0}, "page_seconds must be above 0"),
        ({"clear_seconds": float("nan")}, "clear_seconds must be from 0"),
    ],
)
def test_a_wrong_output_setting_is_named(table, complaint):
    with pytest.raises(LapelError, match=complaint):
        build(OutputSettings, table, "lapel.toml")


async def test_a_question_comes_back_after_interjections_and_then_counts_as_presented(make):
    screen = Screen()
    presenter = make(screen, page_seconds=0.01)
    asked = presenter.present(LIST)
    presenter.interject(Reply("Door open."))
    presenter.interject(Reply("Door shut."))
    assert not await asked.reached()
    await until(lambda: asked.complete)
    assert screen.shown[screen.shown.index("Door shut.") + 1 :][:3] == PAGES


async def test_a_question_that_was_withdrawn_meanwhile_does_not_come_back(make):
    screen = Screen()
    presenter = make(screen, page_seconds=0.01)
    presenter.present(LIST)
    interjection = presenter.interject(Reply("Door open."))
    presenter.dismiss()
    await interjection.wait_until_read()
    await settle()
    assert screen.shown == ["Door open."]
