"""The whole loop, in this process or as `lapel run --stdio`, with the shipped drivers on ptys."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager

from lapel import Lapel, load_config
from lapel.config.device import SyncSettings
from lapel.contacts.store import ContactStore
from lapel.contacts.sync import sync
from lapel.core.files import default_home
from lapel.demo.script import CONTACTS
from tests.voices import spoken

ALICE, SEAN, SHAWN, OMAR = (f"+1202555010{last}" for last in (1, 2, 3, 7))


def stock(device="glasses"):
    with ContactStore(default_home(), device) as book:
        sync(book, SyncSettings(str(CONTACTS)), "US")


class Bench:
    def __init__(self, lapel):
        self.lapel, self.home, self.journal = lapel, lapel.services.home, lapel.services.journal
        self.events = []
        lapel.subscribe(self.events.append)

    @property
    def session(self):
        return self.lapel.services.sessions["glasses"]

    @property
    def modem(self):
        return self.session.device.modem.simulator

    @property
    def wearable(self):
        return self.session.device.wearable.simulator

    async def turn(self, said, *options):
        return await self.lapel.services.turns.run(self.session, said, *options)

    async def say(self, text):
        return await self.lapel.hear(text, "glasses")

    def seen(self, event, **fields):
        return [each for each in self.events if each.items() >= {"event": event, **fields}.items()]

    def shown(self, words):
        return any(words in page.replace("\n", " ") for page in self.wearable.pages)


@asynccontextmanager
async def running(glasses=None, *, may_reach=None, **others):
    stock()
    settings = {"profile": "even-g2", "modem": "sim?reports=no", **(glasses or {})}
    settings = {key: value for key, value in settings.items() if value is not None}
    bench = Bench(
        Lapel(load_config({"devices": {"glasses": settings, **others}}), may_reach=may_reach)
    )
    async with bench.lapel:
        yield bench


def wav(text, voice="rms"):
    return {"wav": str(spoken(text, voice))}


class Process:
    def __init__(self, process):
        self.process = process
        self.events = []

    def write(self, line):
        raw = line if isinstance(line, bytes) else json.dumps(line).encode()
        self.process.stdin.write(raw + b"\n")

    async def next(self, *kinds):
        while line := await self.process.stdout.readline():
            self.events.append(event := json.loads(line))
            if event["event"] in kinds:
                return event
        raise AssertionError(f"the loop ended: {await self.process.stderr.read()}")

    async def send(self, line):
        self.write(line)
        return await self.next("turn", "error")

    async def finish(self):
        """End the input. Returns the exit status and the log."""
        _, log = await self.process.communicate(b"")
        return self.process.returncode, log.decode()


@asynccontextmanager
async def lapel_run(*arguments):
    pipe = asyncio.subprocess.PIPE
    command = [sys.executable, "-m", "lapel", "run", "--stdio", *map(str, arguments)]
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        loop = Process(process)
        await loop.next("ready")
        assert loop.events == [{"event": "ready"}]
        yield loop
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()
