"""`lapel run --stdio` as its own process, with a simulated modem on a serial port."""

import asyncio
import json
import os
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.recognition.books import cards
from lapel.contacts.store import ContactStore
from lapel.speech.wav import write_wav
from lapel_bridge.sim.modem import SimulatedModem


@dataclass(frozen=True)
class Result:
    turn: dict
    reached: list[str]
    """The numbers that the modem dialled or texted."""
    seconds: float | None
    """From the request to `ATD`."""

    @property
    def offered(self):
        return [option["number"] for option in self.turn["options"]]


class Loop:
    def __init__(self, process, modem, home):
        self.process, self.modem, self.home = process, modem, home
        self._dialled_at = None
        modem.on_event = self._on_modem_event

    async def type(self, text):
        return await self._send({"text": text})

    async def attempt(self, samples):
        """Hear a request, then end the call or the question that it led to."""
        write_wav(path := self.home / "utterance.wav", samples)
        result = await self._send({"wav": str(path)})
        in_call = self.modem.in_call and not result.turn["awaiting"]
        await self.type("hang up" if in_call else "cancel")
        return result

    async def next(self, kind):
        while line := await self.process.stdout.readline():
            event = json.loads(line)
            if event["event"] == "error":
                sys.exit(event["message"])
            if event["event"] == kind:
                return event
        sys.exit("The loop ended early.")

    def megabytes(self, field):
        """`field` is VmRSS for now, or VmHWM for the peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024

    async def _send(self, line):
        self.modem.dialled.clear()
        self.modem.sent.clear()
        self._dialled_at, started = None, time.perf_counter()
        self.process.stdin.write(json.dumps(line).encode() + b"\n")
        turn = await self.next("turn")
        reached = [*self.modem.dialled, *(message.number for message in self.modem.sent)]
        return Result(turn, reached, self._dialled_at and self._dialled_at - started)

    def _on_modem_event(self, what):
        if what.startswith("Dialled"):
            self._dialled_at = time.perf_counter()


@asynccontextmanager
async def running(people, stt, *, voice=False):
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with ContactStore(home, "walkie") as book:
            book.add(cards(people))
        async with SimulatedModem() as modem:
            settings = {"modem": f"at:{modem.port}", "stt": stt}
            settings |= {"speaker": f"wav:{home / 'voice'}"} if voice else {}
            lines = [f'{key} = "{value}"' for key, value in settings.items()]
            config = home / "config.toml"
            config.write_text("\n".join(["[devices.walkie]", *lines]))
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "lapel", "run", "--stdio", "--config", config),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env=os.environ | {"LAPEL_HOME": folder},
            )
            try:
                loop = Loop(process, modem, home)
                await loop.next("ready")
                yield loop
            finally:
                process.terminate()
                await process.wait()
