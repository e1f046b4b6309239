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
        missing(f"the voice is unavailable ({problem})")


@pytest.fixture
def loopback(monkeypatch):
    """The default microphone and speaker, looped back through PulseAudio."""
    with Pulse() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        try:
            sound_devices.device_names("input")
        except LapelError as problem:
            missing(str(problem))
        monkeypatch.setattr(sound_devices, "_stale", True)
        yield server


@pytest.fixture
async def speaker(loopback, voice):
    speaker = await open_speaker("default", voice)
    await speaker.prepared()
    yield speaker
    await speaker.close()


@pytest.fixture
async def listener():
    """Makes started `Listener`s, and closes them afterwards."""
    made = []

    async def make(*arguments, **options):
        made.append(Listener(*arguments, **options))
        await made[-1].capture.start()
        return made[-1]

    yield make
    for each in made:
        await each.capture.close()
        await asyncio.to_thread(each.worker.shutdown)
