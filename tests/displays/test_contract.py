"""What every Bluetooth driver must do, through unmodified bleak and a mock BlueZ."""

import asyncio
import random

import pytest

from lapel_bridge.errors import LapelError, LinkError
from lapel_bridge.reports import Battery, Button, Linked, Tapped
from lapel_bridge.sim.peripheral import Fault
from tests.displays.helpers import CODE_LIKE_TEXTS, MODELS, ODD_TEXTS, QUESTION
from tests.support import until

every_model = pytest.mark.parametrize("model", MODELS)
clearable_models = pytest.mark.parametrize("model", [m for m in MODELS if m != "pinetime"])


@every_model
@pytest.mark.parametrize("mtu", [None, 23])
async def test_a_page_is_on_the_screen_when_show_returns_and_replaces_the_last(bench, model, mtu):
    harness = await bench.connect(model, mtu)
    for page in QUESTION, "Calling Sean", "Done\n\nBye":
        await harness.display.show(page)
        assert harness.device.screen == page
    assert harness.device.violations == []
    assert harness.links == [Linked(True)]


@every_model
async def test_the_only_device_in_range_needs_no_address(bench, model):
    devices = {each: bench.add_device(each) for each in MODELS}
    harness = await bench.open(f"{model}:ble", devices.pop(model))
    await harness.up()
    await harness.display.show("Hello")
    assert harness.device.screen == "Hello"
    assert not any(arm.connections for other in devices.values() for arm in other.arms)


@clearable_models
async def test_an_empty_page_clears_the_screen_and_so_does_closing(bench, model):
    harness = await bench.connect(model)
    await harness.display.show(QUESTION)
    await harness.display.show("")
    assert harness.device.screen == ""
    await harness.display.show(QUESTION)
    await harness.display.close()
    assert harness.device.screen == ""
    assert not any(arm.connected for arm in harness.device.arms)
    assert harness.device.violations == []


@every_model
async def test_text_that_looks_like_code_is_only_shown(bench, model):
    harness = await bench.connect(model)
    for page in CODE_LIKE_TEXTS:
        await harness.display.show(page)
        assert harness.device.screen == page
    assert harness.device.violations == []


@every_model
async def test_no_text_causes_a_protocol_violation(bench, model):
    harness = await bench.connect(model)
    rng = random.Random(6)
    noise = ["".join(chr(rng.randrange(0x500)) for _ in range(60)) for _ in range(10)]
    for page in [*ODD_TEXTS, *noise, QUESTION]:
        await harness.show_or_cut(page)
    assert harness.device.violations == []
    assert harness.device.screen == QUESTION
    assert harness.links == [Linked(True)]


@every_model
async def test_a_page_too_long_for_the_device_is_cut_and_does_not_count_as_shown(bench, model):
    harness = await bench.connect(model)
    with pytest.raises(LapelError, match="only part of the page"):
        await harness.display.show("word " * 700)
    assert harness.device.screen.startswith("word word")
    assert harness.device.screen.endswith("...")


@every_model
async def test_the_page_is_redrawn_after_either_arm_restarts(bench, model):
    harness = await bench.connect(model)
    await harness.display.show(QUESTION)
    for times, arm in enumerate(harness.device.arms, 2):
        arm.restart()
        await harness.up(times)
        assert harness.device.screen == QUESTION
    assert harness.device.violations == []


@every_model
async def test_a_device_that_is_away_fails_at_once_and_gets_the_newest_page_later(bench, model):
    harness = await bench.connect(model)
    await harness.display.show(QUESTION)
    harness.arm.leave()
    await harness.down("not in range")
    for page in "Calling Sean", "Call ended":
        with pytest.raises(LinkError, match="not in range"):
            async with asyncio.timeout(0):  # it may not wait at all
                await harness.display.show(page)
    harness.arm.come_back()
    await harness.up(2)
    assert harness.device.screen == "Call ended"


@clearable_models
async def test_a_page_cleared_while_the_device_was_away_does_not_linger(bench, model):
    harness = await bench.connect(model)
    await harness.display.show(QUESTION)
    harness.arm.leave()
    await harness.down()
    with pytest.raises(LinkError):
        await harness.display.show("")
    harness.arm.come_back()
    await harness.up(2)
    assert harness.device.screen == ""


@every_model
@pytest.mark.parametrize("fault", [Fault.DROP, Fault.DROP_SILENTLY])
async def test_a_drop_in_mid_page_is_reported_and_the_page_redrawn(bench, model, fault):
    harness = await bench.connect(model, mtu=40)
    harness.arm.fail(fault, after=0 if model == "pinetime" else 1)
    with pytest.raises(LinkError, match="was disconnected"):
        await harness.display.show(QUESTION)
    await harness.up(2)
    assert harness.device.screen == QUESTION
    assert harness.device.violations == []


@every_model
async def test_pages_sent_together_or_given_up_on_never_get_mixed(bench, model):
    harness = await bench.connect(model, mtu=40)
    abandoned = asyncio.create_task(harness.display.show(QUESTION))
    written = len(harness.device.arms[0].writes) + len(harness.arm.writes)
    while len(harness.device.arms[0].writes) + len(harness.arm.writes) == written:
        await asyncio.sleep(0)
    abandoned.cancel()
    await asyncio.gather(*(harness.display.show(f"{QUESTION}\nPage {n}") for n in range(3)))
    assert harness.device.screen == f"{QUESTION}\nPage 2"
    assert harness.device.violations == []


@every_model
async def test_the_link_recovers_from_malformed_notifications(bench, model, caplog):
    harness = await bench.connect(model)
    rng = random.Random(6)
    starts = [b"", b"\x01", b"\x01a", b"\x01k", b"\xf1", b"\xf5", b"\xaa\x12", b"\xff\x05", b"\n{"]
    for characteristics in harness.arm.services.values():
        for uuid in characteristics:
            for start in starts:
                for size in 0, 1, 9, 30:
                    harness.arm.notify(uuid, start + rng.randbytes(size))
    harness.arm.drop()
    await harness.up(2)
    await harness.display.show(QUESTION)
    assert harness.device.screen == QUESTION
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


@pytest.mark.parametrize("model", [m for m in MODELS if m != "pinetime"])
async def test_a_tap_comes_back_as_an_event(bench, model):
    harness = await bench.connect(model)
    await harness.display.show(QUESTION)
    harness.arm.tap()
    assert await until(lambda: harness.inputs) == [Tapped()]


@pytest.mark.parametrize("model", ["even-g2", "brilliant-halo", "activelook", "banglejs"])
async def test_a_click_comes_back_as_a_press_and_a_release(bench, model):
    harness = await bench.connect(model)
    await harness.display.show(QUESTION)
    harness.arm.press()
    assert await until(lambda: harness.inputs) == [Button(True), Button(False)]


@pytest.mark.parametrize("model", ["brilliant-halo", "brilliant-frame", "activelook", "pinetime"])
async def test_the_battery_level_is_reported_when_it_changes(bench, model):
    harness = await bench.connect(model, heartbeat=0.005)
    harness.arm.battery = 86
    await until(lambda: Battery(86) in harness.events)
    await harness.display.show(QUESTION)
    assert [event.percent for event in harness.events if isinstance(event, Battery)] == [87, 86]


@pytest.mark.parametrize("model", ["even-g2", "activelook", "banglejs", "pinetime"])
async def test_a_device_without_a_usable_microphone_says_so(bench, model):
    harness = await bench.connect(model)
    assert not harness.display.has_microphone
    with pytest.raises(LapelError, match="no microphone"):
        await harness.display.set_microphone(True)
