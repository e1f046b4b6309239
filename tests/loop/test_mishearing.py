"""Speech that is easily mistaken, from the real recogniser through to a modem on a pty."""

from contextlib import asynccontextmanager
from itertools import product

from lapel_bridge.sim.modem import SimulatedModem
from tests.dialogue.helpers import card, n
from tests.loop.bench import lapel_run, wav
from tests.recognition.helpers import book_of

NAMES = ("Alice Johnson", "Kevin Tu", "Kevin Young", "Grace Noh", "Grace Park", "Chinedu Okafor")


def number_of(name):
    return n(NAMES.index(name))


@asynccontextmanager
async def started(folder):
    book_of(*(card(name, mobile=at) for at, name in enumerate(NAMES))).close()
    async with SimulatedModem() as modem:
        config = folder / "lapel.toml"
        config.write_text(f'[devices.glasses]\nmodem = "at:{modem.port}"')
        async with lapel_run("--config", config) as loop:
            yield loop, modem


async def test_talk_about_calling_rings_nobody(tmp_path):
    async with started(tmp_path) as (loop, modem):
        for opening, voice in product(("I'll call", "Who called"), ("rms", "slt", "awb")):
            await loop.send(wav(f"{opening} Chinedu Okafor", voice))
            await loop.send({"text": "cancel"})
        assert modem.dialled == []
        await loop.send(wav("Call Chinedu Okafor"))
        assert modem.dialled == [number_of("Chinedu Okafor")]


async def test_two_rings_nobody_while_option_one_is_named_tu(tmp_path):
    async with started(tmp_path) as (loop, modem):
        options = (await loop.send({"text": "call Kevin"}))["options"]
        assert options[0]["number"] == number_of("Kevin Tu")
        await loop.send(wav("Two"))
        assert modem.dialled == []
        await loop.send(wav("Option two"))
        assert modem.dialled == [number_of("Kevin Young")]


async def test_no_does_not_ring_someone_named_noh(tmp_path):
    async with started(tmp_path) as (loop, modem):
        options = (await loop.send({"text": "call Grace"}))["options"]
        assert number_of("Grace Noh") in [each["number"] for each in options]
        assert (await loop.send(wav("No")))["event"] == "turn"
        assert modem.dialled == []


async def test_a_surname_is_not_sent_as_the_message(tmp_path):
    async with started(tmp_path) as (loop, modem):
        assert (await loop.send(wav("Text Alice Wright")))["awaiting"]
        assert modem.sent == []
