"""The shared Bluetooth link: choosing a device, and getting it back."""

import asyncio
import logging
import sys
import time

import psutil
import pytest

from lapel_bridge.backends import open_display
from lapel_bridge.errors import LapelError, LinkError
from lapel_bridge.links import ble
from lapel_bridge.links.ble.discovery import scan
from lapel_bridge.links.trace import wire
from lapel_bridge.reports import Linked
from lapel_bridge.sim.bluez import BlueZ
from lapel_bridge.sim.displays import simulate
from lapel_bridge.sim.peripheral import Fault, Peripheral
from tests.buses import private_bus
from tests.displays.helpers import Bench
from tests.support import until


def untouched(*devices):
    return not any(arm.connections for device in devices for arm in device.arms)


@pytest.mark.parametrize("setting", ["even-g1:ble", "pinetime:ble", "pinetime:ble?name=InfiniTime"])
async def test_neither_of_two_matching_devices_is_picked(bench, setting):
    devices = [bench.add_device(setting.partition(":")[0]) for _ in range(2)]
    harness = await bench.open(setting, scan=0.3)
    assert "run 'lapel scan'" in await harness.down("More than one")
    assert untouched(*devices)


async def test_a_lone_arm_beside_a_whole_pair_counts_as_a_second_device(bench):
    mine, theirs = bench.add_device("even-g1"), bench.add_device("even-g1")
    mine.arm.leave()
    harness = await bench.open("even-g1:ble", scan=0.3)
    await harness.down("More than one")
    assert untouched(mine, theirs)


@pytest.mark.parametrize("option", ["address", "name"])
async def test_either_arm_picks_its_pair_by_address_or_name(bench, option):
    theirs, mine = bench.add_device("even-g1"), bench.add_device("even-g1")
    harness = await bench.open(f"even-g1:ble?{option}={getattr(mine.arm, option).lower()}", mine)
    await harness.up()
    await harness.display.show("Hello")
    assert mine.screen == "Hello"
    assert untouched(theirs)


async def test_pairs_that_share_a_number_take_both_addresses(bench):
    theirs, mine = simulate("even-g2"), simulate("even-g2")
    for their_arm, my_arm in zip(theirs.arms, mine.arms, strict=True):
        their_arm.name = my_arm.name
    bench.bluez.add(*theirs.arms, *mine.arms)
    vague = await bench.open(f"even-g2:ble?address={mine.arm.address}", scan=0.3)
    await vague.down("More than one")
    await vague.display.close()
    await (await bench.open(mine.setting)).up()
    assert untouched(theirs)


async def test_reconnecting_never_picks_another_device(bench):
    mine = bench.add_device("banglejs")
    harness = await bench.open("banglejs:ble", mine)
    await harness.up()
    await harness.display.show("A private message")
    mine.arm.leave()
    theirs = bench.add_device("banglejs")
    await harness.down("not in range")
    mine.arm.come_back()
    await harness.up(2)
    assert mine.screen == "A private message"
    assert untouched(theirs)


async def test_a_frame_in_its_bootloader_is_left_alone(bench):
    updating = Peripheral("Frame Update")
    bench.bluez.add(updating)
    await (await bench.open("frame")).down("not in range")
    assert updating.connections == 0


async def test_a_page_shown_straight_after_opening_waits_for_the_first_connection(bench):
    watch = bench.add_device("pinetime")
    harness = await bench.open(watch.setting, scan=20)
    await harness.display.show("Hello")
    assert watch.arm.writes == [b"\0\1\0Hello"]


async def test_a_device_that_bluez_still_holds_after_a_crash_is_found(bench):
    watch = bench.add_device("banglejs")
    link = ble.BleLink(
        ble.DeviceKind("watch", lambda advert: True), ble.DeviceFilter.parse(watch.arm.address)
    )
    async with link.connect():
        harness = await bench.open("banglejs:ble", watch)
        await harness.up()
        await harness.display.show("Hello")
        assert watch.screen == "Hello"


async def test_several_displays_share_the_adapter(bench):
    devices = [bench.add_device(model) for model in ("pinetime", "banglejs", "activelook")]
    for harness in [await bench.open(device.setting, scan=20) for device in devices]:
        await harness.up()
        assert harness.links == [Linked(True)]


async def test_a_refused_pairing_says_what_to_press_and_is_tried_again(bench):
    halo = bench.add_device("brilliant-halo")
    halo.arm.accepts_pairing = False
    harness = await bench.open(halo.setting)
    assert "hold its button for 5 seconds" in await harness.down("refused to pair")
    halo.arm.accepts_pairing = True
    await harness.up()


async def test_a_device_with_the_name_but_not_the_service_is_reported(bench):
    bench.bluez.add(Peripheral("InfiniTime"))
    await (await bench.open("pinetime:ble")).down("lacks the expected Bluetooth service")


async def test_a_missing_bluez_or_adapter_is_explained_and_waited_for(monkeypatch):
    watch = simulate("pinetime")
    with private_bus() as address:
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", address)
        async with Bench() as bench:
            harness = await bench.open(watch.setting, watch)
            await harness.down("install bluez")
            with pytest.raises(LinkError, match="install bluez"):
                await harness.display.show("Hello")
            async with BlueZ(address, *watch.arms) as bluez:
                await harness.up()
                assert watch.screen == "Hello"
                bluez.power(False)
                await harness.down("bluetoothctl power on")
                bluez.unplug_adapter()
                await harness.down("no Bluetooth LE adapter")
                bluez.plug_adapter()
                await harness.up(2)


class StartingBlueZ(BlueZ):
    """Its adapter becomes usable just after it first lists its objects."""

    finish_starting = None

    def _handle(self, call):
        reply = super()._handle(call)
        if call.member != "GetManagedObjects" or not self.finish_starting:
            return reply
        self._bus.send(reply)
        self.finish_starting()
        self.finish_starting = None
        time.sleep(0.2)  # bleak, on this thread too, then reads the list and the change together
        return True


@pytest.mark.parametrize("adapter", ["missing", "off"])
async def test_an_adapter_that_starts_while_bleak_lists_the_adapters_is_found(bus, adapter):
    watch = simulate("pinetime")
    async with StartingBlueZ(bus, *watch.arms) as bluez, Bench() as bench:
        if adapter == "missing":
            bluez.unplug_adapter()
            bluez.finish_starting = bluez.plug_adapter
        else:
            bluez.power(False)
            bluez.finish_starting = lambda: bluez.power(True)
        await (await bench.open(watch.setting)).up()


async def test_waiting_for_an_adapter_is_quiet_and_leaks_no_sockets(bench, delays, caplog):
    bench.bluez.power(False)
    await bench.open("halo", first_retry=1, longest_retry=1)
    await until(lambda: delays)
    sockets = psutil.Process().num_fds()
    await until(lambda: len(delays) > 20)
    await until(lambda: psutil.Process().num_fds() <= sockets)
    assert caplog.text == ""


async def test_a_board_without_d_bus_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/none")
    async with Bench() as bench:
        await (await bench.open("halo")).down("Bluetooth service does not answer")


async def test_a_missing_bleak_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "bleak", None)
    with pytest.raises(LapelError, match="'ble' extra"):
        await open_display("halo").open(print)


@pytest.fixture
def delays(monkeypatch):
    """Every pause of a second or more, which is then skipped."""
    delays, sleep = [], asyncio.sleep

    async def counted(seconds):
        if seconds >= 1:
            delays.append(seconds)
        await sleep(0.001)

    monkeypatch.setattr(asyncio, "sleep", counted)
    return delays


async def test_retries_back_off_and_report_the_problem_once(bench, delays):
    harness = await bench.open("halo", scan=0.001, first_retry=1, longest_retry=6)
    await until(lambda: len(delays) >= 5)
    assert delays[:5] == [1, 2, 4, 6, 6]
    assert len(harness.links) == 1


async def test_a_link_that_drops_at_once_backs_off_too(bench, delays):
    harness = await bench.connect("pinetime", first_retry=1, longest_retry=600)
    for times in range(2, 5):
        harness.arm.drop()
        await harness.up(times)
    assert delays == [1, 2, 4]


@pytest.mark.parametrize("model", ["even-g1", "even-g2"])
async def test_heartbeats_keep_coming_between_pages(bench, model):
    harness = await bench.connect(model, heartbeat=0.005)
    async with asyncio.timeout(15):
        while harness.arm.heartbeats < 4:
            await harness.display.show("Hello")
    assert harness.device.violations == []


@pytest.mark.parametrize("model", ["even-g1", "brilliant-frame", "activelook"])
async def test_a_heartbeat_detects_unresponsive_firmware(bench, model):
    harness = await bench.connect(model, heartbeat=0.005, answer=0.4)
    harness.arm.fail(Fault.DEAF)
    await harness.down("stopped answering")
    await harness.up(2)


async def test_a_refused_write_is_a_lost_link_and_no_fault_of_the_driver(bench, caplog):
    harness = await bench.connect("pinetime")
    harness.arm.fail(Fault.REFUSE)
    with pytest.raises(LinkError, match="was disconnected"):
        await harness.display.show("Hello")
    await harness.up(2)
    assert harness.device.screen == "Hello"
    assert "driver failed" not in caplog.text


async def test_a_page_has_a_time_limit_of_its_own(bench):
    harness = await bench.connect("pinetime", show=0.05)
    harness.arm.fail(Fault.HANG)
    with pytest.raises(LinkError, match="slow to answer"):
        await harness.display.show("Hello")


async def test_closing_is_prompt_and_final_even_with_a_write_stuck(bench):
    harness = await bench.connect("pinetime", answer=0.4)
    harness.arm.fail(Fault.HANG)
    tasks = asyncio.all_tasks()
    stuck = asyncio.create_task(harness.display.show("Hello"))
    await asyncio.sleep(0)
    await harness.display.close()
    with pytest.raises(LinkError):
        await stuck
    with pytest.raises(LinkError, match="not open"):
        await harness.display.show("Hello")
    await until(lambda: not harness.arm.connected and asyncio.all_tasks() < tasks)


async def test_reconnecting_leaks_neither_sockets_nor_tasks(bench):
    def held():
        return psutil.Process().num_fds(), len(asyncio.all_tasks())

    harness = await bench.connect("even-g1")
    sockets, tasks = held()
    for times in range(2, 12):
        harness.arm.drop()
        await harness.up(times)
    await until(lambda: held()[0] <= sockets and held()[1] <= tasks)


async def test_a_listener_that_raises_does_not_end_the_link(bench, caplog):
    watch = bench.add_device("pinetime")
    display = open_display(watch.setting)
    await display.open(lambda event: 1 / 0)
    bench.push_async_callback(display.close)
    await display.show("Hello")
    assert watch.screen == "Hello"
    assert "A listener failed" in caplog.text


async def test_traffic_is_logged_only_on_the_wire_logger(bench, caplog):
    caplog.set_level(logging.INFO, "lapel_bridge")
    harness = await bench.connect("even-g1")
    await harness.display.show("Secret")
    assert "Secret" not in caplog.text

    caplog.set_level(logging.DEBUG, "lapel.wire")
    wire.addHandler(caplog.handler)
    bench.callback(wire.removeHandler, caplog.handler)
    await harness.display.show("Hi")
    left = harness.device.arms[0]
    taps = [(record.port, record.direction, record.data) for record in caplog.records]
    assert list(dict.fromkeys(taps))[:2] == [
        (left.address, "out", left.writes[-1]),
        (left.address, "in", b"\x4e\xc9"),
    ]


async def test_a_scan_that_is_given_up_as_it_starts_leaves_the_next_one_working(bench):
    mine = bench.add_device("banglejs")
    scanning = asyncio.create_task(scan(10))
    while not bench.bluez._scanners:  # BlueZ has begun, and its answer is still on the way
        await asyncio.sleep(0)
    scanning.cancel()
    await asyncio.gather(scanning, return_exceptions=True)
    assert [advert.address for advert in await scan(10, bool)] == [mine.arm.address]
