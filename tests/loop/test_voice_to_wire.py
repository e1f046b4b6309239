"""The real command, the real recogniser and pyserial, against a modem on a pty."""

import asyncio
import json
import signal

from smspdudecoder.easy import read_outgoing_sms

from lapel.speech.wav import write_wav
from lapel_bridge.sim.modem import SimulatedModem
from lapel_bridge.sim.wearable import SimulatedWearable
from tests.loop.bench import ALICE, SHAWN, lapel_run, stock, wav
from tests.recognition.helpers import book_of, korean, korean_vosk
from tests.support import lapel, until


async def command(*arguments):
    return await asyncio.to_thread(lapel, *arguments)


async def test_speech_reaches_the_modem_and_the_screen(tmp_path):
    stock()
    async with SimulatedModem() as modem, SimulatedWearable() as glasses:
        config = tmp_path / "lapel.toml"
        config.write_text(
            f'[devices.glasses]\nprofile = "even-g2"\n'
            f'modem = "at:{modem.port}"\ndisplay = "bridge:{glasses.port}"\n'
        )
        async with lapel_run("--config", config) as loop:
            turn = await loop.send(wav("Call Alice Johnson"))
            assert turn["actions"] == [
                {
                    "kind": "call",
                    "device": "glasses",
                    "number": ALICE,
                    "text": None,
                    "outcome": "succeeded",
                }
            ]
            assert f"> ATD{ALICE};" in modem.wire
            await loop.send(wav("Hang up"))
            assert not modem.in_call

            turn = await loop.send(wav("Call Sean"))
            assert turn["awaiting"] == "choice"
            await until(lambda: glasses.screen == turn["hud"][0])
            await loop.send(wav("Number two"))
            assert modem.dialled == [ALICE, turn["options"][1]["number"]]
            await loop.send({"text": "hang up"})

            turn = await loop.send({"text": "text sean running late"})
            assert turn["hud"] == ["1 Sean mobile\n2 Shawn work\nMessage which?"]
            assert turn["clauses"] == [
                {
                    "intent": "message",
                    "recipient": "sean",
                    "text": "running late",
                    "status": "asked",
                }
            ]
            await loop.send({"text": "2"})
            pdu = next(line[6:] for line in modem.wire if line.startswith("> PDU "))
            decoded = read_outgoing_sms(pdu)
            assert (decoded["recipient"], decoded["content"]) == (SHAWN, "running late")

            status, log = await loop.finish()
    assert status == 0
    assert "running late" not in log
    assert "55501" not in log


async def test_vosk_hears_whom_to_call_and_the_modem_dials(tmp_path):
    book_of("아버지").close()
    async with SimulatedModem() as modem:
        config, said = tmp_path / "lapel.toml", tmp_path / "said.wav"
        config.write_text(f'[devices.glasses]\nmodem = "at:{modem.port}"\nstt = "{korean_vosk()}"')
        async with lapel_run("--config", config) as loop:
            for name, dialled in (("자동차", []), ("아버지", ["+12025550100"])):
                await loop.send({"text": "cancel"})
                assert (await loop.send({"text": "make a call"}))["awaiting"]
                write_wav(said, korean(name))
                await loop.send({"wav": str(said)})
                assert modem.dialled == dialled


async def test_each_bad_line_gets_one_sentence_and_the_loop_lives_on(tmp_path):
    stock("local")
    (tmp_path / "text.wav").write_text("not audio")
    bad = {
        b"call alice": "not JSON",
        b"\xff\xfe": "not JSON",
        b"[1]": "not a JSON object",
        b"[" * 100_000: "not JSON",
        b"{}": "exactly one of text and wav",
        b'{"txt": "hi"}': "use 'text'",
        b'{"text": 5}': "text must be text",
        b'{"text": "hi", "device": "watch"}': "no device 'watch'",
        b'{"wav": "/no/such.wav"}': "/no/such.wav",
        b'{"wav": "a\\u0000b"}': "",
        json.dumps({"wav": str(tmp_path / "text.wav")}).encode(): "text.wav",
        json.dumps({"text": "call " * 1000}).encode(): "2,000",
        b"x" * 3_000_000: "over 1 MB",
    }
    async with lapel_run("--modem", "sim") as loop:
        for line, cause in bad.items():
            event = await loop.send(line)
            assert event["event"] == "error", line[:40]
            assert cause in event["message"]
            assert "fault of its own" not in event["message"]
        assert (await loop.send({"text": "text Alice \ud83d hi"}))["event"] == "turn"
        assert (await loop.send({"text": "call Alice", "id": 7}))["id"] == 7
        status, log = await loop.finish()
    assert (status, "Traceback" in log) == (0, False)


async def test_lines_sent_all_at_once_are_answered_in_order():
    stock("local")
    async with lapel_run("--modem", "sim") as loop:
        for text in ("call Sean", "two", "hang up"):
            loop.write({"text": text})
        loop.process.stdin.close()
        replies = [(await loop.next("turn"))["reply"] for _ in range(3)]
        assert replies[1:] == ["Calling Shawn.", "Call ended."]
        assert await loop.process.wait() == 0


async def test_other_programs_reach_the_devices_through_the_running_loop(home, tmp_path):
    stock("other")
    async with SimulatedModem() as modem, lapel_run("--modem", f"at:{modem.port}") as loop:
        assert "(these have: 'other')" in (await loop.next("notice"))["text"]
        assert (home / "loop.sock").stat().st_mode & 0o077 == 0

        listed = json.loads((await command("device", "list", "--json")).stdout)
        assert [(each["id"], each["is_request_origin"]) for each in listed] == [("local", True)]
        described = json.loads((await command("device", "describe", "local")).stdout)
        sms = next(each for each in described["commands"] if each["name"].endswith("sms"))
        assert sms["schema"]["required"] == ["number", "text"]

        hello = json.dumps({"number": ALICE, "text": "hello"})
        for _ in range(2):
            done = await command("device", "invoke", "local", sms["name"], hello, "--key", "once")
            assert (done.returncode, json.loads(done.stdout)["outcome"]) == (0, "succeeded")
        assert [text.text for text in modem.sent] == ["hello"]

        (tmp_path / "map.png").write_bytes(b"picture")
        told = await command("reply", "--kind", "alert", "--attach", tmp_path / "map.png", "Door")
        assert "Went to: task." in told.stdout

        second = await command("run", "--stdio", "--modem", "sim")
        assert second.returncode == 1
        assert "already running on the state folder" in second.stderr

        loop.process.send_signal(signal.SIGTERM)
        assert await loop.process.wait() == 0
    assert not (home / "loop.sock").exists()
    assert "No loop is running" in lapel("device", "list").stderr


async def test_after_a_kill_the_user_is_told_and_nothing_is_sent_again():
    stock("local")
    async with SimulatedModem(faults=["silence on send"]) as modem:
        async with lapel_run("--modem", f"at:{modem.port}") as loop:
            loop.write({"text": "text Alice I'm late"})
            await until(lambda: modem.sent)
        history = json.loads((await command("history", "--json")).stdout)
        assert [(each["kind"], each["outcome"]) for each in history] == [("sms", "uncertain")]

        async with lapel_run("--modem", f"at:{modem.port}") as loop:
            told = await loop.next("interrupted")
            assert "message to Alice Johnson may have gone through" in told["text"]
            await loop.send({"text": "call Alice"})
        assert len(modem.sent) == 1


async def test_a_damaged_address_book_does_not_stop_a_spoken_emergency_call(home):
    (home / "contacts").mkdir()
    (home / "contacts" / "local.sqlite3").write_bytes(b"not a database, " * 100)
    async with SimulatedModem() as modem, lapel_run("--modem", f"at:{modem.port}") as loop:
        assert "local.sqlite3" in (await loop.next("notice"))["text"]
        assert (await loop.send({"text": "call Alice"}))["clauses"][0]["status"] == "failed"
        if (await loop.send(wav("Call nine one one")))["awaiting"] == "confirmation":
            await loop.send({"text": "yes"})
        assert modem.dialled == ["911"]
