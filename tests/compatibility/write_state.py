"""Use the Lapel on the import path, and keep what it writes. See README.md."""

import asyncio
import json
import os
import shutil
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from lapel import Attachment, Kind, Reply
from lapel_bridge.sim.modem import SimulatedModem
from tests.compatibility.helpers import KEYED_TEXT, LISTINGS, SCREENS, json_of, output_of, running
from tests.support import until

# Some formats store absolute paths, so the folder's name says nothing about who ran this.
WORK = Path("/tmp/lapel-release")
STATE = WORK / "state"


def add_contacts():
    output_of("contacts", "import", WORK / "friends.vcf", "--device", "glasses")
    output_of("contacts", "sync", WORK / "colleagues.csv", "--device", "glasses")
    output_of("contacts", "import", WORK / "colleagues.csv", "--device", "phone")
    output_of("contacts", "alias", "Alice Johnson", "my wife", "--device", "glasses")
    output_of("contacts", "pronounce", "Niamh", "Captain", "--device", "glasses")


async def use_gateway_and_api(tokens):
    async with running(STATE / "config.toml", tokens) as loop:
        door = Attachment("door.txt", b"A parcel.", "text/plain")
        await loop.lapel.reply(Reply("Someone is at the door.", Kind.ALERT, (door,)), "glasses")
        await loop.lapel.invoke(*KEYED_TEXT, "glasses", key="door-42")
        await (await loop.chat("glasses", "text Alice hello", {"Idempotency-Key": "k1"})).read()
        for screen in SCREENS:
            await loop.join(screen)
        for text in (
            "[HANDLED] I'm exhausted [REPLY] Get some rest.",
            "what time is it on the monitor",
            "show it on my Fernseher",
            "yes",
            "what time is it on the laptop",
        ):
            await loop.lapel.hear(text, "glasses")
    output_of("memory", "off")


@asynccontextmanager
async def lapel_run(*flags):
    """`lapel run --stdio` on a simulated modem."""
    async with SimulatedModem(port=WORK / "modem") as modem:
        config = WORK / "run.toml"
        config.write_text(f'[devices.glasses]\nprofile = "even-g2"\nmodem = "at:{modem.port}"\n')
        command = [sys.executable, "-m", "lapel", "run", "--stdio", "--config", config, *flags]
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe)
        await event(process, event="ready")
        yield process, modem
        await process.communicate(b"")


async def event(process, **fields):
    async for line in process.stdout:
        if json.loads(line).items() >= fields.items():
            return
    raise AssertionError(f"no event had {fields}")


def type_in(process, text):
    process.stdin.write(json.dumps({"text": text}).encode() + b"\n")


async def record_a_conversation():
    async with lapel_run("--record", WORK / "recording.jsonl") as (process, modem):

        async def say(text):
            type_in(process, text)
            await event(process, event="turn")

        await say("call Pepe")
        await say("one")
        modem.answer()
        await event(process, state="active")
        await say("hang up")
        modem.fault("error 38 on send")
        await say("text Ivan see you soon")
        modem.ring("+12025550102")
        await event(process, state="incoming")
        modem.hang_up()
        await event(process, state="missed")
        modem.text("+12025550101", "Are you near? ☕")
        await event(process, event="sms")


async def crash_while_texting():
    async with lapel_run() as (process, modem):
        modem.fault("silence on send")
        type_in(process, "text Omar I am on my way")
        await until(lambda: modem.sent)
        process.kill()


def main(release):
    WORK.mkdir()
    try:
        shutil.copytree(release / "input", WORK, dirs_exist_ok=True)
        shutil.copytree(WORK / "profiles", STATE / "profiles")
        shutil.copy(WORK / "config.toml", STATE)
        os.environ["LAPEL_HOME"] = str(STATE)
        add_contacts()
        tokens = {each: json_of("device", "pair", each)["token"] for each in ("glasses", *SCREENS)}
        asyncio.run(use_gateway_and_api(tokens))
        asyncio.run(record_a_conversation())
        asyncio.run(crash_while_texting())
        listings = {command: json_of(*command.split()) for command in LISTINGS}
        output_of("rig", "run", WORK / "scenario.toml", WORK / "recording.jsonl")

        shutil.copytree(STATE, release / "state", ignore=shutil.ignore_patterns("*.sock"))
        shutil.copy(WORK / "recording.jsonl", release)
        for name, content in {"listings": listings, "client-tokens": tokens}.items():
            text = json.dumps(content, indent=1, ensure_ascii=False)
            (release / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    finally:
        shutil.rmtree(WORK)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
