"""The real luma.oled, with a simulated controller in place of the kernel's bus."""

import errno
import sys
from types import SimpleNamespace

import pytest

from lapel_bridge.backends import open_display
from lapel_bridge.errors import LapelError, LinkError
from lapel_bridge.sim.displays.ssd1306 import Ssd1306
from tests.displays.helpers import CODE_LIKE_TEXTS, ODD_TEXTS, QUESTION, Bench


@pytest.fixture
async def wire_up(monkeypatch):
    async def wire_up(setting, panel):
        monkeypatch.setattr("smbus2.SMBus", lambda port: panel)
        monkeypatch.setitem(sys.modules, "spidev", SimpleNamespace(SpiDev=lambda: panel))
        monkeypatch.setitem(sys.modules, "RPi", SimpleNamespace(GPIO=panel))
        monkeypatch.setitem(sys.modules, "RPi.GPIO", panel)
        return await bench.open(setting, panel, heartbeat=0.01)

    async with Bench() as bench:
        yield wire_up


@pytest.mark.parametrize("setting", ["ssd1306:i2c", "ssd1306:spi"])
async def test_each_page_replaces_the_last_and_closing_darkens_the_panel(wire_up, setting):
    harness = await wire_up(setting, panel := Ssd1306())
    for page in QUESTION, "Zoë Müller", "", *CODE_LIKE_TEXTS:
        await harness.display.show(page)
        assert panel.screen == page
    await harness.display.close()
    assert panel.picture.getbbox() is None


async def test_any_text_is_safe_though_the_font_knows_only_latin_1(wire_up):
    harness = await wire_up("ssd1306:i2c", panel := Ssd1306())
    for page in *ODD_TEXTS, "Šimek Иван":
        await harness.show_or_cut(page)
    assert panel.screen == "Simek Ivan"


async def test_another_size_and_address_make_another_grid(wire_up):
    panel = Ssd1306(128, 32, address=0x3D)
    harness = await wire_up("ssd1306:i2c?port=3&address=0x3D&size=128x32", panel)
    assert harness.display.profile == {"lines": 3, "columns": 21}
    page = "\n".join(["Quickly jumping pygmy"] * 3)
    await harness.display.show(page)
    assert panel.screen == page


async def test_a_loose_wire_is_reported_and_the_newest_page_comes_back(wire_up):
    harness = await wire_up("ssd1306:i2c", panel := Ssd1306())
    await harness.display.show(QUESTION)
    panel.unplug()
    await harness.down("I2C bus 1 at address 0x3c")
    with pytest.raises(LinkError, match="check its wiring"):
        await harness.display.show("Calling Sean")
    panel.plug()
    await harness.up(2)
    assert panel.screen == "Calling Sean"


@pytest.mark.parametrize(
    ("cause", "fix"), [(errno.ENOENT, "do_i2c 0"), (errno.EACCES, "usermod -aG i2c")]
)
async def test_a_bus_that_cannot_be_opened_names_the_fix(monkeypatch, cause, fix):
    def refuse(port):
        raise OSError(cause, "no")

    monkeypatch.setattr("smbus2.SMBus", refuse)
    with pytest.raises(LinkError, match=fix):
        await open_display("ssd1306:i2c").open(print)


async def test_spi_without_its_packages_names_them(monkeypatch):
    monkeypatch.setitem(sys.modules, "RPi", None)
    with pytest.raises(LapelError, match="pip install spidev"):
        await open_display("ssd1306:spi").open(print)
