"""Routing in a crowd: 200 connected devices, with more that join and leave all the time.

Run with `python -m benchmarks.gateway`. Two boards run in processes of their own. One carries
the crowd, and its idle twin is the peer for the latency of a local call.
"""

import asyncio
import itertools
import json
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import aiohttp
import psutil

from lapel import Attachment, Lapel, Reply, load_config
from lapel.contacts.store import ContactStore
from lapel.core.contacts import Contact, Phone
from lapel.gateway.tokens import Tokens

RESIDENTS = 200
VISITORS = 20
STAY_SECONDS = 1
"""A visitor's mean stay and mean absence, which makes about 20 joins and leaves a second."""
REPLIES_PER_SECOND = 20
WARM_SECONDS = 15
MEASURED_SECONDS = 60
CHART = Reply("A chart.", attachments=(Attachment("chart.png", bytes(30_000), "image/png"),))

MOST_ROUTING_MS = 20
MOST_GROWTH = 1.03
MOST_SLOWDOWN = 1.10


def run_board(home, pipe):
    asyncio.run(serve(home, pipe))


async def serve(home, pipe):
    """A walkie's board. It times a local call whenever it is asked to."""
    with ContactStore(home, "walkie") as book:
        book.replace("benchmark", [Contact("1", "Alice", (Phone("+12025550101"),))])
    devices = {"walkie": {"modem": "sim"}}
    lapel = Lapel(
        load_config({"gateway": {"listen": "127.0.0.1:0"}, "devices": devices}), home=home
    )
    lapel.subscribe(lambda event: event["event"] == "gateway" and pipe.send(event["url"]))
    async with lapel:
        while order := await asyncio.to_thread(pipe.recv):
            if order == "hand out charts":
                for session in lapel.services.sessions:
                    session.conversation.last = CHART
                pipe.send(None)
                continue
            started = time.perf_counter()
            turn = await lapel.hear("call Alice")
            elapsed = time.perf_counter() - started
            assert [action.outcome for action in turn.actions] == ["succeeded"], turn.reply
            await lapel.hear("hang up")
            pipe.send(elapsed * 1000)


class Board:
    def __init__(self, home):
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.tokens = Tokens(home)
        self.process = context.Process(target=run_board, args=(home, theirs), daemon=True)
        self.process.start()
        theirs.close()
        self.url = self.pipe.recv()

    async def ask(self, order):
        self.pipe.send(order)
        return await asyncio.to_thread(self.pipe.recv)

    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 2**20


@asynccontextmanager
async def board():
    with tempfile.TemporaryDirectory() as folder:
        running = Board(Path(folder))
        try:
            yield running
        finally:
            running.pipe.send(None)
            await asyncio.to_thread(running.process.join)


class Crowd:
    def __init__(self, host, http):
        self.url, self.http = host.url, http
        self.residents = [f"resident{n}" for n in range(RESIDENTS)]
        self.visitors = [f"visitor{n}" for n in range(VISITORS)]
        self.keys = {
            device: {"Authorization": f"Bearer {host.tokens.pair(device)}"}
            for device in self.residents + self.visitors
        }
        self.chance = random.Random(0)
        self.joins = 0
        self.arrivals = defaultdict(list)
        """Who received each reply, which is known by its request's session id."""
        self.sent = {}
        """For each reply: its target, whether the origin was told that it was shown, and the ms."""

    async def attend(self, device):
        declared = {"name": f"Screen of {device}", "capabilities": "display"}
        url, key = f"{self.url}/v1/events", self.keys[device]
        async with self.http.get(url, params=declared, headers=key) as stream:
            stream.raise_for_status()
            self.joins += 1
            async for line in stream.content:
                if not line.startswith((b'data: {"event": "reply"', b'data: {"event": "ping"')):
                    continue  # these devices share one core, so they leave presence unparsed
                event = json.loads(line.removeprefix(b"data:"))
                if event["event"] == "reply":
                    self.arrivals[event["session_id"]].append(device)
                ack = await self.http.post(
                    f"{self.url}/v1/acks", json={"id": event["id"]}, headers=key
                )
                ack.release()

    async def come_and_go(self, device):
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self.chance.uniform(0, 2 * STAY_SECONDS)):
                    await self.attend(device)
            await asyncio.sleep(self.chance.uniform(0, 2 * STAY_SECONDS))

    async def route(self, mark, origin, target):
        body = {
            "messages": [{"role": "user", "content": "show it"}],
            "yodel": {"target_device": f"Screen of {target}"},
        }
        headers = self.keys[origin] | {"X-Yodel-Session": mark}
        started = time.perf_counter()
        async with self.http.post(
            f"{self.url}/v1/chat/completions", json=body, headers=headers
        ) as r:
            turn = (await r.json())["yodel"]["turn"]
        elapsed = (time.perf_counter() - started) * 1000
        assert turn["shown_on"] or CHART.text in turn["reply"], "neither shown nor told in words"
        self.sent[mark] = (target, bool(turn["shown_on"]), elapsed)

    async def keep_routing(self, seconds):
        """At random moments, each without waiting for the one before."""
        end, everyone = time.monotonic() + seconds, self.residents + self.visitors
        async with asyncio.TaskGroup() as group:
            for origin in itertools.cycle(self.residents):
                target = self.chance.choice([each for each in everyone if each != origin])
                group.create_task(self.route(str(self.chance.getrandbits(64)), origin, target))
                await asyncio.sleep(self.chance.expovariate(REPLIES_PER_SECOND))
                if time.monotonic() > end:
                    break

    def lost(self):
        return sum(
            (shown or target in self.residents) and not (shown and target in self.arrivals[mark])
            for mark, (target, shown, _) in self.sent.items()
        )

    def misdelivered(self):
        return sum(self.arrivals[mark] not in ([], [sent[0]]) for mark, sent in self.sent.items())

    def forget(self):
        self.joins = 0
        self.sent.clear()


async def time_calls(boards, during):
    """The boards take turns, so that whatever else the machine does falls on both alike."""
    times = {each: [] for each in boards}
    routing = asyncio.create_task(during)
    while not routing.done():
        for each in boards:
            times[each].append(await each.ask("call"))
            await asyncio.sleep(0.05)
    await routing
    return list(times.values())


def p95(values):
    return statistics.quantiles(values, n=20)[-1]


async def measure():
    async with AsyncExitStack() as closing:
        crowded, idle = [await closing.enter_async_context(board()) for _ in range(2)]
        http = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout(total=None)
        )
        crowd = Crowd(crowded, await closing.enter_async_context(http))
        tasks = [asyncio.create_task(crowd.attend(each)) for each in crowd.residents]
        async with asyncio.timeout(60):
            while crowd.joins < RESIDENTS:
                await asyncio.sleep(0.1)
        tasks += [asyncio.create_task(crowd.come_and_go(each)) for each in crowd.visitors]
        for task in tasks:
            closing.callback(task.cancel)
        await crowded.ask("hand out charts")
        await time_calls((crowded, idle), crowd.keep_routing(WARM_SECONDS))
        crowd.forget()
        before = crowded.megabytes()
        calls = await time_calls((crowded, idle), crowd.keep_routing(MEASURED_SECONDS))
        assert not any(task.done() for task in tasks), "a device lost its stream"
        return crowd, calls, (before, crowded.megabytes(), idle.megabytes())


def main():
    crowd, (crowded, idle), (before, after, alone) = asyncio.run(measure())
    routing = [ms for _, shown, ms in crowd.sent.values() if shown]
    slowdown = statistics.median(crowded) / statistics.median(idle)
    rows = [
        ("Routing p95, ms", p95(routing), MOST_ROUTING_MS),
        ("Replies lost", crowd.lost(), 0),
        ("Replies misdelivered", crowd.misdelivered(), 0),
        ("Memory, end / start", after / before, MOST_GROWTH),
        ("Local call, crowded / idle", slowdown, MOST_SLOWDOWN),
    ]
    print(f"{'':28}{'Measured':>9}{'Bar':>7}")
    for name, value, bar in rows:
        print(f"{name:28}{value:9.3g}{bar:7.3g}{'' if value <= bar else '  MISSED'}")
    print(
        f"\n{len(crowd.sent)} replies and {crowd.joins} joins; "
        f"routing median {statistics.median(routing):.1f} ms.\n"
        f"Memory {before:.0f} MB, then {after:.0f} MB; {alone:.0f} MB idle."
    )
    for name, times in (("crowded", crowded), ("idle", idle)):
        median = statistics.median(times)
        print(f"{len(times)} calls {name}: median {median:.1f} ms, p95 {p95(times):.1f} ms.")
    return int(any(value > bar for _, value, bar in rows))


if __name__ == "__main__":
    sys.exit(main())
