"""10,000 turns through one `lapel run`, watching its memory, handles, threads and disk.

The simulators live in this process, so all that is measured is Lapel's own.
"""

import argparse
import asyncio
import json
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import astuple, dataclass
from pathlib import Path

import psutil

from lapel.config.device import SyncSettings
from lapel.contacts.store import ContactStore
from lapel.contacts.sync import sync
from lapel.demo.script import CONTACTS, clip
from lapel_bridge.sim.modem import SimulatedModem
from lapel_bridge.sim.wearable import SimulatedWearable

MOST_GROWTH = 0.02
"""Of memory, from the second fifth of the run to the last. The allocator alone moves it by 1%."""
MOST_DISK_BYTES = 8 * 2**20
SAMPLES = 50
NEW_WORDS = 200
"""The search caches words, up to a limit that this run cannot reach. So that a filling cache is
not taken for a leak, the run meets all its names and numbers in its first fifth."""
ALICE = "+12025550101"

CONFIG = """
[devices.glasses]
profile = "even-g2"
modem = "at:{modem}?patience=0.2"
display = "bridge:{display}"
[devices.glasses.output]
page_seconds = 0.1
[devices.watch]
[devices.walkie]
speaker = "wav:replies"
"""


@dataclass(frozen=True)
class Sample:
    memory: int
    handles: int
    threads: int
    disk: int


def sample(process: psutil.Process, home: Path) -> Sample:
    disk = sum(file.stat().st_size for file in home.rglob("*") if file.is_file())
    return Sample(process.memory_info().rss, process.num_fds(), process.num_threads(), disk)


def summary(samples: list[Sample]) -> Sample:
    """Memory by its floor: a leak raises that, while each spoken reply moves the peak about."""
    memory, handles, threads, disk = zip(*map(astuple, samples), strict=True)
    return Sample(min(memory), max(handles), max(threads), max(disk))


async def script(modem: SimulatedModem, wearable: SimulatedWearable) -> AsyncIterator[dict]:
    """A day's use, over and over. No two texts are alike."""
    for day in range(sys.maxsize):
        lap, number = divmod(day, NEW_WORDS)
        word = "".join("bcdfgklmnp"[int(digit)] + "a" for digit in str(number))
        spoken = day % 10 == 0
        yield {"wav": str(clip("Call Alice Johnson."))} if spoken else {"text": "call Mom"}
        modem.answer()
        yield {"text": "hang up"}
        yield {"text": f"text Sean running {number} minutes late at gate {lap}"}
        yield {"wav": str(clip("Number two."))} if spoken else {"text": "number two"}
        yield {"text": f"text Omar saying order {number} has come to gate {lap}"}
        modem.text(ALICE, f"Your parcel {number} is at gate {lap}")
        yield {"text": f"call Z{word}"}
        yield {"text": "cancel"}
        yield {"text": "read my messages"}
        yield {"text": "call Alice Johnson", "device": "watch" if day % 25 else "walkie"}
        yield {"text": f"how far away is {word}" if day % 2 else "what time is it"}
        if day % 50 == 25:
            modem.fault("error 500 on send")
        if day % 100 == 50:
            for device in (modem, wearable):
                device.unplug()
                await asyncio.sleep(0.1)
                device.plug()


async def soak(turns: int, folder: Path) -> tuple[list[Sample], Counter[str]]:
    home, config, pipe = folder / "home", folder / "lapel.toml", asyncio.subprocess.PIPE
    for device in ("glasses", "watch", "walkie"):
        with ContactStore(home, device) as book:
            sync(book, SyncSettings(str(CONTACTS)), "US")
    samples, tally = [], Counter()
    async with SimulatedModem() as modem, SimulatedWearable() as wearable:
        config.write_text(CONFIG.format(modem=modem.port, display=wearable.port))
        command = (sys.executable, "-m", "lapel", "run", "--stdio", "--config", config)
        with (folder / "log").open("w") as log:
            loop = await asyncio.create_subprocess_exec(
                *command, stdin=pipe, stdout=pipe, stderr=log, env=os.environ | {"LAPEL_HOME": home}
            )
        process, lines = psutil.Process(loop.pid), script(modem, wearable)
        try:
            await answer(loop, "ready")
            for turn in range(1, turns + 1):
                loop.stdin.write(json.dumps(await anext(lines)).encode() + b"\n")
                event = await answer(loop, "turn")
                tally.update(f"{each['kind']} {each['outcome']}" for each in event["actions"])
                if turn % (turns // SAMPLES) == 0:
                    samples.append(sample(process, home))
        finally:
            if loop.returncode is None:
                loop.terminate()
            await loop.communicate()
    tally["faults of its own"] = (folder / "log").read_text().count("fault of its own")
    tally["exit status"] = loop.returncode
    return samples, tally


async def answer(loop: asyncio.subprocess.Process, kind: str) -> dict:
    async with asyncio.timeout(60):
        while line := await loop.stdout.readline():
            event = json.loads(line)
            if event["event"] == kind:
                return event
            if event["event"] == "error":
                break
    raise SystemExit(f"The loop failed: {line!r}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--turns", type=int, default=10_000, help=f"At least {SAMPLES}.")
    turns, started = max(parser.parse_args().turns, SAMPLES), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        samples, tally = asyncio.run(soak(turns, Path(folder)))
    size = len(samples) // 5
    fifths = [summary(samples[at : at + size]) for at in range(0, size * 5, size)]
    print(f"{'to turn':>7} {'least memory':>13} {'most handles':>13} {'threads':>8} {'disk':>8}")
    for at, fifth in enumerate(fifths, 1):
        print(
            f"{turns * at // 5:>7,} {fifth.memory / 1e6:>10.1f} MB {fifth.handles:>13} "
            f"{fifth.threads:>8} {fifth.disk / 1e6:>5.2f} MB"
        )
    print(f"most memory: {max(each.memory for each in samples) / 1e6:.1f} MB")
    print(", ".join(f"{name}: {count:,}" for name, count in sorted(tally.items())))
    print(f"{time.monotonic() - started:.0f} s")
    early, late = fifths[1], fifths[-1]
    bars = {
        f"memory grows by at most {MOST_GROWTH:.0%}": late.memory / early.memory <= 1 + MOST_GROWTH,
        "handles stay level": late.handles <= early.handles + 2,  # a file may be open just then
        "threads stay level": late.threads <= early.threads + 2,  # the pool fills on demand
        f"the disk holds at most {MOST_DISK_BYTES >> 20} MB": late.disk <= MOST_DISK_BYTES,
        "the calls and texts went out": tally["call succeeded"] > turns * 0.09
        and tally["sms succeeded"] > turns * 0.18,
        "it had no fault, and stopped cleanly": not tally["faults of its own"]
        and tally["exit status"] == 0,
    }
    for bar, met in bars.items():
        print(f"{'met' if met else 'MISSED':<7} {bar}")
    return 0 if all(bars.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
