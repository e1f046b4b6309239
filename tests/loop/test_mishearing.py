"""Speech that is easily mistaken, from the real recogniser through to a modem on a pty."""

from contextlib import asynccontextmanager
from itertools import product

import pytest

from lapel_bridge.sim.modem import SimulatedModem
from tests.dialogue.talk import card, n
from tests.loop.bench import lapel_run
from tests.recognition.helpers import book_of
from tests.voices import spoken

NAMES = ("Alice Johnson", "Kevin Tu", "Kevin Young", "Grace Noh", "Grace Park", "Chinedu Okafor")


def aloud(text, voice="rms"):
    return {"wav": str(spoken(text, voice))}


def number_of(name):
    return n(NAMES.index(name))


@pytest.fixture
def started(tmp_path):
    @asynccontextmanager
    async def start():
        book_of(*(card(name, mobile=at) for at, name in enumerate(NAMES))).close()
        async with SimulatedModem() as modem:
            config = tmp_path / "lapel.toml"
            config.write_text(f'[devices.glasses]\nmodem = "at:{modem.port}"')
            async with lapel_run("--config", config) as loop:
                yield loop, modem

    return start


async def test_talk_about_calling_rings_nobody(started):
    async with started() as (loop, modem):
        for opening, voice in product(("I'll call", "Who called"), ("rms", "slt", "awb")):
            await loop.send(aloud(f"{opening} Chinedu Okafor", voice))
            await loop.send({"text": "cancel"})
        assert modem.dialled == []
        await loop.send(aloud("Call Chinedu Okafor"))
        assert modem.dialled == [number_of("Chinedu Okafor")]


async def test_two_rings_nobody_while_option_one_is_named_tu(started):
    async with started() as (loop, modem):
        options = (await loop.send({"text": "call Kevin"}))["options"]
        assert options[0]["number"] == number_of("Kevin Tu")
        await loop.send(aloud("Two"))
        assert modem.dialled == []
        await loop.send(aloud("Option two"))
        assert modem.dialled == [number_of("Kevin Young")]


async def test_no_does_not_ring_someone_named_noh(started):
    async with started() as (loop, modem):
        options = (await loop.send({"text": "call Grace"}))["options"]
        assert number_of("Grace Noh") in [each["number"] for each in options]
        assert (await loop.send(aloud("No")))["event"] == "turn"
        assert modem.dialled == []


async def test_a_surname_is_not_sent_as_the_message(started):
    async with started() as (loop, modem):
        assert (await loop.send(aloud("Text Alice Wright")))["awaiting"]
        assert modem.sent == []
