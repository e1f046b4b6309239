"""Each worked build's own file, unchanged, with simulators at the far end of every wire."""

import re

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from lapel import Lapel, load_config
from lapel.demo.script import clip
from lapel_bridge.sim.displays import simulate
from lapel_bridge.sim.modem import SimulatedModem
from tests.loop.bench import ALICE, stock
from tests.provisioning.helpers import EC25, SIM7600, parts_with_status
from tests.support import ROOT, until


@pytest.fixture
def pins(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", MockFactory())
    yield Device.pin_factory
    Device.pin_factory.close()


def fit_sound_card(loopback, name):
    with (loopback.folder / "asound.conf").open("a") as devices:
        devices.write(f"pcm.{name} {{ type pulse }}\n")


async def test_the_walkie_calls_on_a_held_button_and_hangs_up_on_a_click(
    board, loopback, voice, pins
):
    fit_sound_card(loopback, "snd_rpi_googlevoicehat_soundcar")
    stock("walkie")
    path = ROOT / "hardware/walkie/config.toml"
    async with SimulatedModem("sim7600") as modem:
        board.plug(SIM7600, modem.port)
        board.plug(SIM7600, modem.audio_port, 4)
        async with Lapel(load_config(path)) as lapel:
            button = pins.pin(17)
            button.drive_low()
            await loopback.say(clip("Call Alice Johnson."))
            button.drive_high()
            assert await until(lambda: modem.dialled, 60) == [ALICE]
            modem.answer()
            await until(lambda: "> AT+CPCMREG=1" in modem.wire)
            button.drive_low()
            button.drive_high()
            await until(lambda: not modem.in_call)
            await lapel.presented()
            findings = await board.run_doctor(path)
    assert parts_with_status(findings) <= {"microphone"}  # a null sink is perfectly silent
    assert "chime" in findings["speaker"].detail


async def test_the_glasses_show_the_call_that_the_modem_makes(board, loopback, voice, bluez):
    fit_sound_card(loopback, "USB_Audio")
    stock("glasses")
    bluez.add(*(halo := simulate("brilliant-halo")).arms)
    async with SimulatedModem("ec25") as modem:
        board.plug(EC25, modem.port)
        async with Lapel(load_config(ROOT / "hardware/glasses/config.toml")) as lapel:
            await until(lambda: lapel.services.sessions["glasses"].links.get("display"), 60)
            turn = await lapel.hear("call Alice Johnson")
            await until(lambda: halo.screen == turn.hud[0])
            assert modem.dialled == [ALICE]
            lapel.services.sessions["glasses"].speaker.stop()


def test_the_walkies_diagram_and_table_agree_with_the_header(pins):
    header = pins.board_info.headers["J8"].pins
    for file in ("wiring.svg", "README.md"):
        text = (ROOT / "hardware/walkie" / file).read_text()
        wires = re.findall(r"(GPIO \d+|GND|5 V|3\.3 V), pin (\d+)", text)
        assert {"GPIO 6", "GPIO 17", "GPIO 20", "GPIO 21"} <= {name for name, _ in wires}
        for name, number in wires:
            assert header[int(number)].name == name.replace(" ", "").replace("3.3V", "3V3")
