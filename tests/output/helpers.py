"""A fake screen and a fake voice for the presenter."""

import asyncio
import json

from lapel.core.errors import LinkError
from lapel.core.turn import Reply

LONG = 600  # seconds that no test waits out


def question(*names):
    options = tuple(f"{number} {name}" for number, name in enumerate(names, 1))
    spoken = f"{'. '.join(options)}. Which one should I call?"
    return Reply(spoken, question=True, screen=(*options, "Call which?"))


def tasks(home):
    path = home / "tasks" / "tasks.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


class Screen:
    def __init__(self, failures=0):
        self.asked = []
        self.shown = []
        self.failures = failures
        self.unblocked = asyncio.Event()
        self.unblocked.set()

    @property
    def now(self):
        return self.shown[-1] if self.shown else ""

    async def show(self, page):
        self.asked.append(page)
        await self.unblocked.wait()
        if self.failures:
            self.failures -= 1
            raise LinkError("The glasses are out of range.")
        self.shown.append(page)


class Voice:
    def __init__(self, works=True, held=False):
        self.begun = []
        self.said = []
        self.stops = 0
        self.works = works
        self.unblocked = asyncio.Event()
        if not held:
            self.unblocked.set()

    async def say(self, text):
        self.begun.append(text)
        await self.unblocked.wait()
        if self.works:
            self.said.append(text)
        return self.works

    def stop(self):
        self.stops += 1
