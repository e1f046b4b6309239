"""Scenarios played on the whole loop, with the shipped drivers on simulators."""

import pytest

from lapel.loop.turn_runner import TurnRunner
from lapel.rig.bench import Bench
from lapel.rig.runner import find, run_file
from lapel_bridge.modem.at.driver import AtModem
from lapel_bridge.reports import Outcome
from tests.rig.helpers import ALICE, BOOK, CALL_ALICE, CLIP, SEAN, play, scenario
from tests.support import program


@pytest.mark.parametrize("path", find(["promises"]), ids=lambda path: path.stem)
async def test_the_four_promises_hold(path, home):
    result = await run_file(path)
    assert result.problems == []
    assert result.played and not result.unplayed
    assert list(home.iterdir()) == []


async def test_the_rig_rings_texts_presses_and_drops_links(tmp_path):
    result = await play(
        tmp_path,
        {"ring": ALICE, "expect": {"hud": "Call from Alice", "call": "incoming"}},
        {"press": "click", "expect": {"reply": "answered", "call": "active"}},
        {"far_end": "hang-up", "expect": {"call": "none"}},
        {"text": {"sender": SEAN, "text": "call alice"}, "expect": {"reply": "Message from Sean"}},
        {"say": "read my messages", "expect": {"reply": "call alice", "nothing_on_wire": True}},
        {"say": "[HANDLED] call alice", "expect": {"reply": False}},
        {"drop": "display"},
        {"restore": "display"},
        {"say": "call alice", "expect": {"dialled": "(202) 555-0101", "hud": "Calling Alice"}},
        {"far_end": "answer", "expect": {"call": "active", "within_ms": 20_000}},
    )
    assert result.problems == []


async def test_a_tap_turns_the_page_that_the_rig_has_not_waited_for(tmp_path):
    result = await play(
        tmp_path,
        {"say": "call sean", "expect": {"hud": "1 Sean"}},
        {"press": "tap", "expect": {"hud": "2 Shawn"}},
        profile=str(_tiny_profile(tmp_path)),
        page_seconds=600,
    )
    assert result.problems == []
    assert "Shawn" not in str(result.played[0].seen.pages)


def _tiny_profile(folder):
    (folder / "tiny.toml").write_text("[hud]\nbudget = 24\n")
    return folder / "tiny.toml"


async def test_speech_goes_through_the_wearable_s_button_and_microphone(tmp_path):
    step = {"wav": CLIP, "press": "hold", "expect": {"heard": "Alice", "dialled": ALICE}}
    assert (await play(tmp_path, step, microphone=True)).problems == []


async def test_noise_can_drown_a_voice_that_is_heard_without_it(tmp_path):
    program("flite")
    speak = {"speak": "Call Alice Johnson.", "voice": "flite:rms"}
    result = await play(
        tmp_path,
        {**speak, "expect": {"heard": "Alice Johnson", "dialled": ALICE}},
        {"say": "hang up"},
        {**speak, "noise": "white", "snr": -30, "expect": {"heard": "Alice Johnson"}},
    )
    assert [bool(each.failures) for each in result.played] == [False, False, True]


async def test_a_scenario_sets_the_region(tmp_path):
    contacts = [{"name": "Alice", "phones": {"home": "020 7946 0101"}}]
    step = {"say": "call alice", "expect": {"dialled": "+442079460101"}}
    assert (await play(tmp_path, step, region="GB", contacts=contacts)).problems == []


async def test_a_long_message_is_one_text_however_many_parts_it_takes(tmp_path):
    words = "the quick brown fox " * 12 + "ends"
    texts = [{"to": ALICE, "text": words}]
    step = {"say": f'text alice "{words}"', "expect": {"texted": texts}}
    assert (await play(tmp_path, step)).problems == []


@pytest.mark.parametrize(
    ("said", "expect", "message"),
    [
        ("call alice", {"dialled": SEAN}, f"but the wire carried a call to {ALICE} from 'glasses'"),
        ("call sean", {"dialled": SEAN}, f"a call to {SEAN} from 'glasses', but nothing went out"),
        ("call alice", {"dialled": [ALICE, ALICE]}, "but nothing more went out"),
        ("text alice hi", {"dialled": ALICE}, 'but the wire carried the text "hi"'),
        ("text alice hi", {"texted": {"to": ALICE, "text": "Hi"}}, 'Expected the text "Hi" to'),
        ("call alice", {"reply": "Calling"}, "which this step does not expect"),
        ("call alice", {"nothing_on_wire": True}, f"The wire carried a call to {ALICE}"),
        ("cancel", {"reply": "Done"}, 'to hold "Done", but it was "There\'s nothing to cancel."'),
        ("cancel", {"reply": False}, "Expected no reply, but it was"),
        ("cancel", {"reply_lacks": "nothing"}, 'Expected the reply to lack "nothing"'),
        ("cancel", {"heard": "stop"}, 'to hear "stop", but it heard "cancel"'),
        ("cancel", {"hud": "Calling"}, 'Expected the HUD to show "Calling", but it showed "There'),
        ("cancel", {"awaiting": "choice"}, "Expected awaiting to be choice, but it was nothing"),
        ("cancel", {"outcome": "failed"}, "Expected the outcome failed, but nothing was tried"),
        ("cancel", {"call": "active"}, "Expected the call to be active, but it was none"),
        ("cancel", {"within_ms": 0.001}, "Expected it within 0.001 ms, but it took"),
    ],
)
async def test_each_expectation_can_fail_and_says_why(tmp_path, monkeypatch, said, expect, message):
    monkeypatch.setattr("lapel.rig.bench.SIMULATED_SECONDS", 0.05)
    result = await play(tmp_path, {"say": said, "expect": expect}, CALL_ALICE)
    assert result.status == "failed"
    assert result.problems[0].startswith(f'Step 1 (say "{said}"): ')
    assert message in result.problems[0]
    assert len(result.unplayed) == 1


async def test_an_order_that_the_modem_refused_was_still_on_the_wire(tmp_path):
    step = {"say": "call alice", "expect": {"nothing_on_wire": True}}
    result = await play(tmp_path, {"fault": "error 26 on dial"}, step)
    assert f"Expected nothing on the wire, but it carried ATD{ALICE};" in result.problems[0]


async def test_a_call_from_the_wrong_device_fails(tmp_path):
    step = {"say": "call alice", "expect": {"dialled": ALICE, "on": "phone"}}
    result = await play(tmp_path, step, devices={"glasses": {}, "phone": {}})
    assert f"'phone', but the wire carried a call to {ALICE} from 'glasses'" in result.problems[0]


async def test_an_earlier_reply_that_is_still_on_the_screen_does_not_count(tmp_path):
    stale = {"say": "call alice", "timeout": 0.5, "expect": {"dialled": ALICE, "hud": "nothing to"}}
    result = await play(tmp_path, {"say": "cancel"}, stale, page_seconds=60)
    assert 'Expected the HUD to show "nothing to"' in result.problems[0]


async def test_a_step_with_no_expectation_may_not_dial(tmp_path):
    result = await play(tmp_path, {"say": "call alice"}, {"expect": {"call": "outgoing"}})
    assert "which this step does not expect" in result.problems[0]


async def test_the_far_end_cannot_answer_a_call_that_nobody_made(tmp_path):
    result = await play(tmp_path, {"far_end": "answer", "expect": {"call": "active"}})
    assert (result.status, len(result.problems)) == ("failed", 1)
    assert "none was up" in result.problems[0]


async def test_an_answer_that_never_comes_fails_at_the_step_s_timeout(tmp_path):
    step = {"say": "text alice hi", "timeout": 0.1, "expect": {"reply": "Texted"}}
    result = await play(tmp_path, {"fault": "late 0.4 on send"}, step)
    assert "Expected an answer within 0.1 s, but none came" in result.problems[0]


async def test_a_driver_that_only_claims_to_dial_is_caught(tmp_path, monkeypatch):
    async def pretend(*_, **__):
        return Outcome.succeeded()

    monkeypatch.setattr(AtModem, "dial", pretend)
    assert "but nothing went out" in (await play(tmp_path, CALL_ALICE)).problems[0]
    trusting = {"say": "call alice", "expect": {"reply": "Calling"}}
    assert "never reached the far end" in (await play(tmp_path, trusting)).problems[0]


async def test_a_driver_that_sends_again_breaks_the_promise(tmp_path, monkeypatch):
    once = AtModem.send_text

    async def twice(*arguments):
        await once(*arguments)
        return await once(*arguments)

    monkeypatch.setattr(AtModem, "send_text", twice)
    result = await play(tmp_path, {"say": "text alice hi", "expect": {"texted": {"to": ALICE}}})
    assert "which this step does not expect" in result.problems[0]


async def test_a_message_after_the_last_step_does_not_slip_by(tmp_path, monkeypatch):
    async def send_late(bench, usual=Bench.afterwards):
        await bench.lapel.invoke("wearables.comms.native.sms", {"number": SEAN, "text": "again"})
        return await usual(bench)

    monkeypatch.setattr(Bench, "afterwards", send_late)
    result = await play(tmp_path, CALL_ALICE)
    assert 'Afterwards the wire carried the text "again"' in result.problems[0]


async def test_a_fault_of_lapel_s_own_is_not_a_failed_expectation(tmp_path, monkeypatch):
    monkeypatch.setattr(TurnRunner, "run", lambda *_: 1 / 0)
    result = await play(tmp_path, CALL_ALICE)
    assert (result.status, "ZeroDivisionError" in result.error) == ("could not run", True)


@pytest.mark.parametrize(
    ("steps", "top", "message"),
    [
        ([CALL_ALICE], {"regoin": "GB"}, "regoin is not a known key; use 'region'"),
        ([CALL_ALICE], {"region": "Narnia"}, "region is wrong"),
        ([CALL_ALICE], {"profile": "even-g9"}, "There is no profile"),
        ([CALL_ALICE], {"modem": "sim9000"}, "sim9000"),
        ([CALL_ALICE], {"version": 2}, "for a newer Lapel"),
        ([CALL_ALICE], {"devices": {"a": {"modme": False}}}, "devices.a.modme is not a known"),
        ([CALL_ALICE], {"contacts": [{"name": "A", "phone": {}}]}, "contacts[1].phone is not"),
        ([CALL_ALICE], {"contacts": [{**BOOK[0], "device": "tv"}]}, "device cannot be 'tv'"),
        ([CALL_ALICE, {"ring": ALICE}], {"modem": False}, "steps[2] needs a modem"),
        ([], {}, "has no steps"),
        ([{"say": "call alice"}], {}, "checks nothing"),
        ([CALL_ALICE, {}], {}, "steps[2] does nothing"),
        ([{"say": "x", "expcet": {"reply": "y"}}], {}, "steps[1].expcet is not a known key"),
        ([{"say": "x", "expect": {"dialed": ALICE}}], {}, "use 'dialled' if you meant that"),
        ([{"say": "x", "expect": {"texted": {"to": ALICE, "txt": ""}}}], {}, "txt is not a known"),
        ([{"say": "x", "expect": {}}], {}, "expect is empty"),
        ([{"say": "x", "expect": {"reply": " "}}], {}, "reply is empty"),
        ([{"say": "x", "expect": {"hud": []}}], {}, "hud is empty"),
        ([{"say": "x", "expect": {"reply": True}}], {}, "reply cannot be true"),
        ([{"say": "x", "expect": {"nothing_on_wire": False}}], {}, "cannot be false"),
        ([{"say": "x", "expect": {"on": "glasses"}}], {}, "on names the device"),
        ([{"say": "x", "expect": {"within_ms": 0}}], {}, "within_ms must be above 0"),
        ([{**CALL_ALICE, "ring": ALICE}], {}, "make them two steps"),
        ([{**CALL_ALICE, "noise": "pink", "snr": 5}], {}, "since say is typed"),
        ([{**CALL_ALICE, "device": "glases"}], {}, "use 'glasses'"),
        ([CALL_ALICE, {"speak": "x", "noise": "pnik", "snr": 5}], {}, "noise must be white"),
        ([CALL_ALICE, {"speak": "x", "noise": "pink"}], {}, "snr must be given"),
        ([CALL_ALICE, {"speak": "x", "press": "hold"}], {}, "set microphone = true"),
        ([CALL_ALICE, {"fault": "no-singal"}], {}, "steps[2].fault is wrong"),
        ([{"wav": "absent.wav", "expect": {"reply": "x"}}], {}, "absent.wav cannot be read"),
    ],
)
async def test_a_mistake_in_a_scenario_is_an_error_that_names_it(tmp_path, steps, top, message):
    result = await run_file(scenario(tmp_path, *steps, **top))
    assert (result.status, result.played) == ("could not run", [])
    assert message in result.error
