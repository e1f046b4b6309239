import asyncio
import re

import pytest
from click.testing import CliRunner

from lapel import LapelError, load_config
from lapel.cli import init
from lapel_bridge.sim.displays import simulate
from lapel_bridge.sim.modem import SimulatedModem
from lapel_bridge.sim.pty import Pty
from lapel_bridge.sim.wearable import SimulatedWearable
from tests.provisioning.helpers import ADAPTER, PICO, SIM7600

HDMI = "vc4-hdmi: MAI PCM i2s-hifi-0 (hw:0,0)"
HEADSET = 'Jabra "Evolve" \\ 20: USB Audio (hw:2,0)'


def run(*flags):
    scan = () if "--scan" in flags else ("--scan", "0")
    return CliRunner().invoke(init.command, [*scan, *flags], catch_exceptions=False).output


@pytest.fixture
def written(home):
    async def written(*flags):
        await asyncio.to_thread(run, "--force", *flags)
        return load_config(home / "config.toml").devices["local"]

    return written


async def test_a_bare_machine_gets_a_private_file_that_loads(written, home):
    device = await written()
    assert (device.modem, device.microphone, device.display) == (None, None, "console")
    assert (home / "config.toml").stat().st_mode & 0o777 == 0o600


def test_every_example_in_the_comments_is_a_setting_that_loads(board, tmp_path):
    board.make_pi()
    text = re.sub(r'(?m)^# (\w+ = "[^"]*")$', r"\1", run("--print", "--device", "pi.1"))
    (tmp_path / "all.toml").write_text(text)
    assert load_config(tmp_path / "all.toml").devices["pi.1"].wake_word == "hey_jarvis"


def test_nothing_is_replaced_unless_it_is_told_to(home):
    (home / "config.toml").write_text("# mine")
    with pytest.raises(LapelError, match="--force"):
        run()
    assert "[devices.local]" in run("--print")
    assert (home / "config.toml").read_text() == "# mine"


@pytest.mark.parametrize(
    "flags",
    [("--region", "Mars"), ("--device", "a b"), ("--modem", "usb"), ("--config", "/dev/null/x")],
)
def test_a_wrong_flag_writes_nothing(home, flags):
    with pytest.raises(LapelError):
        run(*flags)
    assert not list(home.iterdir())


def test_a_pin_goes_in_the_file_and_not_on_the_screen(home):
    assert "97531" not in run("--modem", "at:/dev/serial0?pin=97531")
    assert "pin=97531" in (home / "config.toml").read_text()


async def test_a_pi_gets_its_modem_and_headset_rather_than_its_hdmi_socket(board, written):
    board.make_pi()
    board.sound.update(input=[HEADSET], output=[HDMI, HEADSET, "default"])
    async with SimulatedModem("sim7600") as modem:
        port = board.plug(SIM7600, modem.port)
        device = await written()
        assert not [line for line in modem.wire if line.startswith(">")]
    assert device.modem == f"at:{port}?audio=usb"
    assert device.microphone == device.speaker == HEADSET.removesuffix(" (hw:2,0)")
    assert (device.button, device.profile, device.display) == ("gpio:17", "pi-walkie", None)


async def test_a_desktop_keeps_its_sound_server(board, written):
    board.sound.update(input=[HEADSET, "pulse", "default"], output=[HEADSET, "pulse", "default"])
    device = await written()
    assert (device.microphone, device.speaker, device.button) == ("default", "default", "keyboard")


async def test_only_a_likely_bridge_is_probed(board, written):
    received = []
    printer = Pty(received.append)
    async with SimulatedWearable() as wearable:
        board.plug(ADAPTER, printer.path, 0)
        port = board.plug(PICO, wearable.port, 0)
        device = await written()
    printer.close()
    assert (device.display, device.microphone, device.button) == (
        f"bridge:{port}", "wearable", "wearable"
    )  # fmt: skip
    assert not received


async def test_one_display_in_range_is_taken_but_two_are_not_guessed_between(bluez, written, home):
    first, second = simulate("pinetime"), simulate("banglejs")
    bluez.add(*first.arms)
    device = await written("--scan", "1")
    assert (device.display, device.profile) == (first.setting, "pinetime")
    bluez.add(*second.arms)
    assert (await written("--scan", "1")).display == "console"
    assert f'# display = "{second.setting}"' in (home / "config.toml").read_text()


async def test_the_region_follows_the_time_zone(board, written):
    board.write("usr/share/zoneinfo/zone.tab", "# a\nNZ\t-3652+17446\tPacific/Auckland\tmost\n")
    board.write("etc/hostname", "pi")
    (board.root / "etc/localtime").symlink_to("../usr/share/zoneinfo/Pacific/Auckland")
    assert (await written()).region == "NZ"
    assert (await written("--region", "de")).region == "DE"
