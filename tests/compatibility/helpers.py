"""Released interfaces only, so that the same code drives an old release and today's."""

import asyncio
import json
import os
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import aiohttp

from lapel import Lapel, load_config
from tests.support import lapel, until

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/input"))
CHAT = "/v1/chat/completions"
SCREENS = ("tv", "monitor", "laptop")
KEYED_TEXT = ("wearables.comms.native.sms", {"number": "+12025550107", "text": "Door is open"})
LISTINGS = (
    "contacts list --device glasses",
    "contacts list --device phone",
    "contacts search --device glasses --query pepe",
    "history",
    "memory list",
    "device paired",
)


def output_of(*arguments):
    done = lapel(*arguments, env=os.environ | {"TZ": "UTC"})
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def json_of(*arguments):
    return json.loads(output_of(*arguments, "--json"))


def restricted_to(old, new):
    """`new` without the fields that `old` lacks, since a release may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: restricted_to(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(restricted_to, old, new))
    return new


class Running:
    """A started `Lapel`, the events that it has published, and a client for its gateway."""

    def __init__(self, config, tokens, stack):
        self.lapel, self.tokens, self._stack = Lapel(load_config(config)), tokens, stack
        self.events = []
        self.lapel.subscribe(self.events.append)
        self.http = None

    async def event(self, name, events=None):
        events = self.events if events is None else events
        return await until(lambda: next((each for each in events if each["event"] == name), None))

    async def request(self, device, method, path, headers=(), **options):
        url = (await self.event("gateway"))["url"] + path
        token = {"Authorization": f"Bearer {self.tokens[device]}"} if device else {}
        return await self.http.request(method, url, headers=token | dict(headers), **options)

    async def chat(self, device, text, headers=()):
        body = {"model": "lapel", "messages": [{"role": "user", "content": text}], "stream": False}
        return await self.request(device, "POST", CHAT, headers, json=body)

    async def join(self, screen):
        """Open a screen's event stream. Returns the list that its events are added to."""
        declared = {"name": screen, "type": screen, "capabilities": "display"}
        response, events = await self.request(screen, "GET", "/v1/events", params=declared), []
        assert response.status == 200, await response.text()

        async def acknowledge_all():
            with suppress(aiohttp.ClientError):
                async for line in response.content:
                    if line.startswith(b"data:"):
                        events.append(event := json.loads(line[5:]))
                        if "id" in event:
                            await self.request(screen, "POST", "/v1/acks", json={"id": event["id"]})

        self._stack.callback(asyncio.create_task(acknowledge_all()).cancel)
        await self.event("hello", events)
        return events


@asynccontextmanager
async def running(config, tokens=None):
    async with AsyncExitStack() as stack:
        started = Running(config, tokens, stack)
        await stack.enter_async_context(started.lapel)
        started.http = await stack.enter_async_context(aiohttp.ClientSession())
        yield started
