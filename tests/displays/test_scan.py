import asyncio
import json

from lapel_bridge.links.ble import Advert
from lapel_bridge.scan import identify, scan
from lapel_bridge.sim.peripheral import Peripheral
from tests.displays.helpers import MODELS
from tests.support import lapel


async def test_every_model_is_listed_with_the_setting_that_picks_it(bench):
    devices = [bench.add_device(model) for model in MODELS]
    bench.bluez.add(bridge := Peripheral("Lapel Pico"), Peripheral("Kettle"))
    found = await scan(0.3)
    assert [(device.profile, device.setting) for device in found] == [
        *((device.model, device.setting) for device in devices),
        ("", f"bridge:ble?address={bridge.address}"),
        ("", ""),
    ]
    assert not any(arm.connections for device in devices for arm in device.arms)


def test_arms_that_make_no_pair_or_several_come_with_a_warning():
    names = ["Even G1_7_L_A", "Even G2_3_L_B", "Even G2_3_R_C", "Even G2_3_R_D"]
    lone, *doubtful = identify([Advert(name[-1], name) for name in names])
    assert not lone.setting
    assert "other arm" in lone.note
    assert [device.addresses for device in doubtful] == [("B", "C"), ("B", "D")]
    assert all("two pairs" in device.note for device in doubtful)


async def test_the_command_prints_settings_and_no_control_characters(bench):
    bench.bluez.add(halo := Peripheral("Halo \x1b[2J4F"), Peripheral("Kettle"))
    result = await asyncio.to_thread(lapel, "scan", "--seconds", 0.3)
    assert result.stdout == (
        "Brilliant Halo: Halo [2J4F (-60 dBm)\n"
        '  profile = "brilliant-halo"\n'
        f'  display = "brilliant-halo:ble?address={halo.address}"\n'
    )
    result = await asyncio.to_thread(lapel, "scan", "--seconds", 0.3, "--all", "--json")
    assert [device["name"] for device in json.loads(result.stdout)] == ["Halo [2J4F", "Kettle"]


def test_the_command_without_bluetooth_says_so_in_one_sentence():
    result = lapel("scan")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "install bluez" in result.stderr
