import asyncio

import pytest

from lapel.core.errors import LapelError
from lapel.speech.audio import sound_devices
from lapel.speech.audio.speaker import open_speaker
from lapel.speech.tts.voice import load_voice
from tests.audio.helpers import Listener
from tests.audio.pulse import Pulse
from tests.support import missing


@pytest.fixture(scope="session")
def voice():
    try:
        return load_voice()
    except LapelError as problem:
        missing(f"the voice is not to be had ({problem})")


@pytest.fixture
def room(monkeypatch):
    """The default microphone and speaker, in one room."""
    with Pulse() as pulse:
        for name, value in pulse.environment.items():
            monkeypatch.setenv(name, value)
        try:
            sound_devices.device_names("input")
        except LapelError as problem:
            missing(str(problem))
        monkeypatch.setattr(sound_devices, "_stale", True)
        yield pulse


@pytest.fixture
async def speaker(room, voice):
    speaker = await open_speaker("default", voice)
    await speaker.prepared()
    yield speaker
    await speaker.close()


@pytest.fixture
async def listener():
    """Makes started ears, and closes them afterwards."""
    made = []

    async def make(*arguments, **options):
        made.append(Listener(*arguments, **options))
        await made[-1].ear.start()
        return made[-1]

    yield make
    for each in made:
        await each.ear.close()
        await asyncio.to_thread(each.worker.shutdown)
