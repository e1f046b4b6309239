"""The demo in a terminal: scripted, typed or spoken."""

import asyncio
import logging
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from lapel.app import Lapel
from lapel.config.device import SyncSettings
from lapel.config.loading import load_config
from lapel.config.settings import Shared
from lapel.contacts.store import ContactStore
from lapel.contacts.sync import sync
from lapel.core.errors import LapelError
from lapel.demo import script
from lapel.demo.transcript import Transcript
from lapel.ipc.stdio import lines_of_input
from lapel.speech.audio.sound_devices import device_names
from lapel.speech.tts.voice import load_voice
from lapel.speech.wav import read_wav
from lapel_bridge.sim.modem import SimulatedModem
from lapel_bridge.sim.wearable import SimulatedWearable

_TRY = 'Try "call Sean", "text Alice I\'m late", "call Bob", "hang up" or "help".'


async def run_scripted() -> None:
    async with _set_up() as (lapel, transcript):
        for title, device, lines in script.CONVERSATIONS:
            transcript.console.rule(title, align="left", style="dim")
            for line in lines:
                if await _speak(lapel, transcript, device, line) == "confirmation":
                    await _speak(lapel, transcript, device, script.YES)
        transcript.console.print("Take over with: lapel demo --type, --mic or --web")


async def run_typed() -> None:
    async with _set_up() as (lapel, transcript):
        _introduce(lapel, transcript, "Type a request; Ctrl-D leaves.")
        transcript.console.print("    you  ", style="dim", end="")
        async for line in lines_of_input():
            text = line.decode(errors="replace").strip()
            if not sys.stdin.isatty():
                transcript.console.print(text, markup=False)
            try:
                await transcript.turn((await lapel.hear(text, "glasses")).as_json())
            except LapelError as error:
                transcript.line("", str(error))
            transcript.console.print("    you  ", style="dim", end="")
        transcript.console.print()


async def run_spoken() -> None:
    async with _set_up(microphone="default", button="keyboard") as (lapel, transcript):
        _introduce(lapel, transcript, "Press Enter, then speak; Ctrl-C leaves.")
        events: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        lapel.subscribe(events.put_nowait)
        while True:
            match await events.get():
                case {"event": "turn"} as turn:
                    await transcript.turn(turn)
                case {"event": "listening", "state": "listening"}:
                    transcript.line("", "listening…", "dim")
                case {"event": "notice" | "expired", "text": text}:
                    transcript.line("Lapel", text)


@asynccontextmanager
async def _set_up(**inputs: str) -> AsyncIterator[tuple[Lapel, Transcript]]:
    """Glasses with a modem and a watch without, in a state folder that is thrown away."""
    logging.basicConfig(format="%(message)s", level=logging.ERROR)
    silent_because = await asyncio.to_thread(_why_voiceless)
    voice = {} if silent_because else {"speaker": "default", "output": {"force": "both"}}
    async with (
        SimulatedModem() as modem,
        SimulatedWearable() as glasses,
        SimulatedWearable() as watch,
    ):
        devices = {
            "glasses": {
                "profile": "even-g2",
                "display": f"bridge:{glasses.port}",
                "modem": f"at:{modem.port}?reports=no",
                **voice,
                **inputs,
            },
            "watch": {"profile": "banglejs", "display": f"bridge:{watch.port}", **voice},
        }
        with tempfile.TemporaryDirectory(prefix="lapel-demo-") as folder:
            for device in devices:
                with ContactStore(Path(folder), device) as book:
                    sync(book, SyncSettings(str(script.CONTACTS)), "US")
            async with Lapel(load_config({"devices": devices}), home=Path(folder)) as lapel:
                await lapel.warm_up()
                transcript = Transcript(lapel, modem, {"glasses": glasses, "watch": watch})
                console = transcript.console
                console.print("The modem and the displays are simulated: nobody is called.")
                if silent_because:
                    console.print(f"Running voiceless. {silent_because}", markup=False)
                console.print()
                yield lapel, transcript


def _why_voiceless() -> str:
    try:
        if not device_names("output"):
            return "This machine has no sound output, so the voice is not fetched from the network."
        load_voice(Shared.voice)
    except LapelError as error:
        return str(error)
    return ""


async def _speak(lapel: Lapel, transcript: Transcript, device: str, line: str) -> str | None:
    """Play one of the wearer's lines to the recogniser. Returns what Lapel then awaits."""
    transcript.line("you", line, "italic")
    audio = read_wav(script.clip(line))
    output = lapel.services.sessions[device].output
    if output.speaker:
        await output.speaker.play(audio)
    turn = await lapel.hear_audio(audio, device)
    await transcript.turn(turn.as_json())
    if output.last:
        await output.last.delivery()
    return turn.awaiting


def _introduce(lapel: Lapel, transcript: Transcript, how: str) -> None:
    contacts = lapel.services.sessions["glasses"].book.store.contacts()
    names = ", ".join(each.display_name for each in contacts)
    transcript.console.print(f"Contacts: {names}.\n{_TRY}\n{how}\n")
