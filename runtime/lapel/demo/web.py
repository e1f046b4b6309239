"""The bench page on simulators, paired and ready to open."""

import asyncio
import random
import tempfile
import time
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from lapel.app import Lapel
from lapel.config.loading import load_config
from lapel.contacts.readers.files import read
from lapel.contacts.store import ContactStore
from lapel.core.contacts import Contact
from lapel.demo import script
from lapel.devices.journal import Journal
from lapel.gateway.tokens import Tokens
from lapel_bridge.reports import CallState, Outcome

_WALKIE = "walkie"
_SCREENS = ("TV", "monitor")
_RING_SECONDS = 2
_CALLS_BY_DAY = (4, 7, 3, 6, 8, 2, 5)
_DAY = 24 * 3600


async def open_in_browser() -> None:
    async with serving(read(script.CONTACTS, "US").contacts) as url:
        print(f"The bench page is at {url}\nCtrl-C leaves.", flush=True)
        await asyncio.to_thread(webbrowser.open, url)
        await asyncio.Event().wait()


@asynccontextmanager
async def serving(contacts: Sequence[Contact]) -> AsyncIterator[str]:
    """Run a walkie with `contacts` and a week of calls, and yield the page's URL."""
    walkie = {"profile": "pi-walkie", "modem": "sim"}
    config = load_config({"gateway": {"listen": "127.0.0.1:0"}, "devices": {_WALKIE: walkie}})
    with tempfile.TemporaryDirectory(prefix="lapel-") as folder:
        tokens = Tokens(Path(folder))
        screens = [("screen", f"{name}:{tokens.pair(name.lower())}") for name in _SCREENS]
        # A browser sends a URL's fragment to no server, so the tokens go there.
        fragment = urlencode([("token", tokens.pair(_WALKIE)), *screens], safe=":")
        lapel = Lapel(config, home=Path(folder))
        with ContactStore(Path(folder), _WALKIE) as book:
            book.replace("demo", contacts)
        _add_sample_calls(lapel.services.journal, contacts)
        listening: asyncio.Future[str] = asyncio.get_running_loop().create_future()

        def follow(event: dict[str, Any]) -> None:
            if event["event"] == "gateway":
                listening.set_result(event["url"])
            elif event["event"] == "call" and event["state"] == CallState.DIALLING:
                lapel.services.tasks.spawn(_answer(lapel))

        lapel.subscribe(follow)
        async with lapel:
            yield f"{await listening}/#{fragment}"


async def _answer(lapel: Lapel) -> None:
    await asyncio.sleep(_RING_SECONDS)
    device = lapel.services.registry.device(_WALKIE)
    if device.call:
        modem: Any = device.modem
        modem.simulator.answer()


def _add_sample_calls(journal: Journal, contacts: Sequence[Contact]) -> None:
    numbers = [contact.phones[0].number for contact in contacts if contact.phones]
    rng, now = random.Random(0), time.time()
    for days_ago, count in reversed(list(enumerate(_CALLS_BY_DAY if numbers else ()))):
        for call in range(count):
            number, draw = rng.choice(numbers), rng.random()
            if draw < 0.5:
                entry = journal.begin(_WALKIE, "call", number, None)
                journal.finish(entry, Outcome.succeeded())
            else:
                entry = journal.receive_call(_WALKIE, number)
                if draw < 0.8:
                    journal.answered(entry)
            journal.backdate(entry, now - days_ago * _DAY - (count - call) * 600)
