"""Faults that other people met and reported."""

import asyncio

import pytest
from bleak import BleakClient, BleakScanner
from bleak.exc import BleakError

from lapel_bridge.errors import LinkError
from lapel_bridge.links import ble
from lapel_bridge.sim.bluez import BlueZ
from lapel_bridge.sim.peripheral import Fault, Peripheral
from tests.displays.helpers import FAST, MODELS, QUESTION, Bench


def link_to(peripheral):
    kind = ble.DeviceKind("gadget", lambda advert: True)
    return ble.BleLink(kind, ble.DeviceFilter.parse(peripheral.address), FAST)


async def test_the_true_write_size_is_used_though_bleak_says_the_mtu_is_23(bench):
    """github.com/brilliantlabsAR/frame-sdk-python/issues/3"""
    harness = await bench.connect("brilliant-frame")
    assert max(map(len, harness.arm.writes)) == 247 - 3
    before = len(harness.arm.writes)
    await harness.display.show(QUESTION)
    assert len(harness.arm.writes) == before + 1


async def test_a_device_with_only_acknowledged_writes_still_has_a_write_size(bench):
    """github.com/hbldh/bleak/issues/925"""
    harness = await bench.connect("activelook", mtu=60)
    await harness.display.show(QUESTION)
    assert max(map(len, harness.arm.writes)) == 60 - 3


async def test_an_oversized_packet_is_refused_before_it_is_sent(bluez):
    """github.com/hbldh/bleak/issues/737"""
    bluez.add(gadget := Peripheral("Gadget", mtu=23))
    async with link_to(gadget).connect() as (arm,):
        with pytest.raises(LinkError, match="very small packets"):
            await arm.write(ble.UART_WRITE, bytes(21))
    assert gadget.violations == []

    async with BleakClient(await BleakScanner.find_device_by_address(gadget.address)) as client:
        with pytest.raises(BleakError):
            await client.write_gatt_char(ble.UART_WRITE, bytes(21), response=False)
    assert gadget.violations == ["a write of 21 bytes at MTU 23"]


@pytest.mark.parametrize("model", MODELS)
async def test_a_bluez_too_old_to_report_the_mtu_still_works(bus, model):
    async with BlueZ(bus, reports_mtu=False) as bluez, Bench(bluez) as bench:
        harness = await bench.connect(model)
        await harness.display.show(QUESTION)
        assert harness.device.screen == QUESTION
        assert harness.device.violations == []


@pytest.mark.parametrize("fault", [Fault.HANG, Fault.BUSY])
async def test_a_write_that_never_returns_is_given_up_and_the_page_redrawn(bench, fault):
    """github.com/bluez/bluez/issues/21"""
    harness = await bench.connect("pinetime", answer=0.4)
    harness.arm.fail(fault)
    with pytest.raises(LinkError, match="stopped answering"):
        await harness.display.show(QUESTION)
    await harness.wait_for_screen(QUESTION)


async def test_a_write_left_hanging_by_a_drop_ends_with_the_drop(bluez):
    """github.com/bluez/bluez/issues/21"""
    bluez.add(gadget := Peripheral("Gadget"))
    async with link_to(gadget).connect() as (arm,), asyncio.timeout(FAST.answer / 2):
        gadget.fail(Fault.DROP_SILENTLY)
        with pytest.raises(LinkError, match="was disconnected"):
            await arm.write(ble.UART_WRITE, b"hello")


async def test_writing_after_a_drop_says_that_the_link_is_gone(bluez):
    """github.com/hbldh/bleak/issues/426"""
    bluez.add(gadget := Peripheral("Gadget"))
    async with link_to(gadget).connect() as (arm,):
        gadget.drop()
        await arm.lost
        with pytest.raises(LinkError, match="The gadget was disconnected"):
            await arm.stream(ble.UART_WRITE, b"hello")


async def test_umlauts_reach_a_bangle_js_escaped(bench):
    """github.com/espruino/Espruino/issues/2380"""
    harness = await bench.connect("banglejs")
    await harness.display.show("Jürgen Größe")
    assert harness.device.screen == "Jürgen Größe"
    assert b"".join(harness.arm.writes).isascii()


@pytest.mark.parametrize(
    ("model", "seen"),
    [
        ("pinetime", "Zoe Simek Иван"),
        ("brilliant-halo", "Zoe Simek Ivan"),
        ("activelook", "Zoe Simek Ivan"),
        ("brilliant-frame", "Zoë Šimek Ivan"),
        ("even-g1", "Zoë Simek Ivan"),
    ],
)
async def test_a_letter_without_a_glyph_is_respelt_rather_than_lost(bench, model, seen):
    """github.com/InfiniTimeOrg/InfiniTime/issues/1309"""
    harness = await bench.connect(model)
    await harness.display.show("Zoë Šimek Иван")
    assert harness.device.screen == seen


async def test_no_title_pushes_the_end_off_a_pinetime_alert(bench):
    """github.com/InfiniTimeOrg/InfiniTime/issues/388"""
    harness = await bench.connect("pinetime")
    await harness.display.show("я" * 49 + "!")
    assert harness.device.screen == "я" * 49 + "!"
    await harness.show_or_cut("!" + "я" * 50)
    assert harness.device.screen == "!" + "я" * 47 + "..."


@pytest.mark.parametrize("mtu", [23, 251])
async def test_no_character_is_split_between_two_g1_packets(bench, mtu):
    harness = await bench.connect("even-g1", mtu)
    page = "\n".join(["a" + "é€" * 18] * 4)
    await harness.display.show(page)
    assert harness.device.screen == page
    assert harness.device.violations == []
