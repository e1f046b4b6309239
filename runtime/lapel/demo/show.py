"""Setting the demo up, and playing it or handing it to a person."""

import asyncio
import logging
import sys
import tempfile
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from lapel.app import Lapel
from lapel.config.device import SyncSettings
from lapel.config.loading import load_config
from lapel.config.settings import Shared
from lapel.contacts.readers.files import read
from lapel.contacts.store import ContactStore
from lapel.contacts.sync import sync
from lapel.core.errors import LapelError
from lapel.demo import script
from lapel.demo.stage import Stage
from lapel.ipc.stdio import lines_of_input
from lapel.speech.audio.sound_devices import device_names
from lapel.speech.tts.voice import load_voice
from lapel.speech.wav import read_wav
from lapel_bridge.sim.modem import SimulatedModem
from lapel_bridge.sim.wearable import SimulatedWearable

_TRY = 'Try "call Sean", "text Alice I\'m late", "call Bob", "hang up" or "help".'


async def play() -> None:
    async with _set_up() as (lapel, stage):
        for act in script.ACTS:
            stage.console.rule(act.title, align="left", style="dim")
            for line in act.lines:
                if await _speak(lapel, stage, act.device, line) == "confirmation":
                    await _speak(lapel, stage, act.device, script.YES)
        stage.console.print("Take over with: lapel demo --type, --mic or --web")


async def take_typing() -> None:
    async with _set_up() as (lapel, stage):
        _introduce(lapel, stage, "Type a request; Ctrl-D leaves.")
        stage.console.print("    you  ", style="dim", end="")
        async for line in lines_of_input():
            text = line.decode(errors="replace").strip()
            if not sys.stdin.isatty():
                stage.console.print(text, markup=False)
            try:
                await stage.turn((await lapel.hear(text, "glasses")).as_json())
            except LapelError as error:
                stage.line("", str(error))
            stage.console.print("    you  ", style="dim", end="")
        stage.console.print()


async def take_speech() -> None:
    async with _set_up(microphone="default", button="keyboard") as (lapel, stage):
        _introduce(lapel, stage, "Press Enter, then speak; Ctrl-C leaves.")
        events: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        lapel.subscribe(events.put_nowait)
        while True:
            match await events.get():
                case {"event": "turn"} as turn:
                    await stage.turn(turn)
                case {"event": "listening", "state": "listening"}:
                    stage.line("", "listening…", "dim")
                case {"event": "notice" | "expired", "text": text}:
                    stage.line("Lapel", text)


async def open_bench() -> None:
    from lapel.demo.web import bench

    async with bench(read(script.CONTACTS, "US").contacts) as running:
        print(f"The bench page is at {running.url}\nCtrl-C leaves.", flush=True)
        await asyncio.to_thread(webbrowser.open, running.url)
        await asyncio.Event().wait()


@asynccontextmanager
async def _set_up(**inputs: str) -> AsyncIterator[tuple[Lapel, Stage]]:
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
                stage = Stage(lapel, modem, {"glasses": glasses, "watch": watch})
                stage.console.print("The modem and the displays are simulated: nobody is called.")
                if silent_because:
                    stage.console.print(f"Running voiceless. {silent_because}", markup=False)
                stage.console.print()
                yield lapel, stage


def _why_voiceless() -> str:
    try:
        if not device_names("output"):
            return "This machine has no sound output, so the voice is not fetched from the network."
        load_voice(Shared.voice)
    except LapelError as error:
        return str(error)
    return ""


async def _speak(lapel: Lapel, stage: Stage, device: str, line: str) -> str | None:
    """Play one of the wearer's lines to the recogniser. Returns what Lapel then awaits."""
    stage.line("you", line, "italic")
    audio = read_wav(script.clip(line))
    output = lapel.services.sessions[device].output
    if output.speaker:
        await output.speaker.play(audio)
    turn = await lapel.hear_audio(audio, device)
    await stage.turn(turn.as_json())
    if output.last:
        await output.last.delivery()
    return turn.awaiting


def _introduce(lapel: Lapel, stage: Stage, how: str) -> None:
    contacts = lapel.services.sessions["glasses"].book.store.contacts()
    names = ", ".join(each.display_name for each in contacts)
    stage.console.print(f"Contacts: {names}.\n{_TRY}\n{how}\n")
