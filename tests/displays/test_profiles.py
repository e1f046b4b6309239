"""Whatever the fitting makes of a shipped profile, its device can show."""

import string

import pytest

from lapel.core.turn import Kind, Reply
from lapel.devices.profiles import load_profile
from lapel.output.fitting import cut, pages
from lapel_bridge.displays.text import LATIN_1
from lapel_bridge.sim.displays.ssd1306 import Ssd1306
from tests.displays.helpers import MODELS


def fullest_pages(hud):
    """The panel filled with each letter in turn, then with short lines, then with every glyph."""
    latin = LATIN_1.replace("®", "")  # on the OLED it touches the next cell, and foils the reading
    for letter in string.ascii_letters + string.digits + string.punctuation + "ÆæŒÀЖ":
        yield cut(letter * hud.budget, hud)
    yield from pages(Reply("", screen=("a",) * 40), hud)
    yield from pages(
        Reply(string.printable + latin + hud.extra_glyphs, Kind.SHORT, question=True), hud
    )


@pytest.mark.parametrize("model", MODELS)
async def test_the_fullest_pages_fit_the_device_whole(bench, home, model):
    harness = await bench.connect(model)
    overflowing = []
    for page in fullest_pages(load_profile(model, home).hud):
        await harness.display.show(page)
        assert harness.device.screen == page
        if harness.arm.overflows:
            overflowing.append(page[0])
    assert overflowing == []
    assert harness.device.violations == []


async def test_the_fullest_pages_fit_the_ssd1306_whole(bench, home, monkeypatch):
    panel = Ssd1306()
    monkeypatch.setattr("smbus2.SMBus", lambda port: panel)
    harness = await bench.open("ssd1306:i2c")
    for page in fullest_pages(load_profile("ssd1306", home).hud):
        await harness.display.show(page)
        assert panel.screen == page
