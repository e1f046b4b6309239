import ctypes

import numpy as np
import pytest

from lapel_bridge.backends import open_display
from lapel_bridge.displays import lc3
from lapel_bridge.errors import LapelError
from tests.buses import held_up
from tests.support import missing, until

TONE = (8000 * np.sin(2 * np.pi * 440 * np.arange(8000) / 16_000)).astype("<i2").tobytes()

brilliant_models = pytest.mark.parametrize("model", ["brilliant-frame", "brilliant-halo"])


@pytest.fixture
def tone_in_lc3():
    """As the G1 codes it: 20 bytes for each 10 ms."""
    try:
        library = lc3.library()
    except LapelError:
        missing("liblc3 is not installed")
    state = ctypes.create_string_buffer(library.lc3_encoder_size(10_000, 16_000))
    library.lc3_setup_encoder(10_000, 16_000, 0, state)
    coded, frame = b"", ctypes.create_string_buffer(20)
    for start in range(0, len(TONE), 320):
        library.lc3_encode(state, 0, TONE[start : start + 320], 1, 20, frame)
        coded += frame.raw
    return coded


@brilliant_models
@pytest.mark.parametrize("mtu", [None, 64])
async def test_sound_arrives_unchanged_while_pages_are_drawn(bench, model, mtu):
    worn = await bench.wear(model, mtu)
    await worn.display.set_microphone(True)
    worn.arm.hear(TONE[:4000])
    await worn.display.show("Listening")
    worn.arm.hear(TONE[4000:])
    await until(lambda: len(worn.sound) >= len(TONE))
    assert worn.sound == TONE
    assert worn.device.screen == "Listening"
    assert worn.device.complaints == []


async def test_no_sound_is_lost_while_the_bus_is_held_up(bench, bus):
    worn = await bench.wear("brilliant-frame", 64)
    await worn.display.set_microphone(True)
    with held_up(bus, seconds=0.3):
        worn.arm.hear(TONE * 2)  # more packets than a socket holds
    await until(lambda: worn.sound == TONE * 2)


async def test_no_sound_is_lost_while_the_radio_is_busy(bench):
    worn = await bench.wear("brilliant-frame", heartbeat=60)
    await worn.display.set_microphone(True)
    worn.arm.busy = 2
    for start in range(0, 3000, 1000):
        worn.arm.hear(TONE[start : start + 1000])
    await until(lambda: worn.sound == TONE[:3000])


@pytest.mark.parametrize("model", ["brilliant-frame", "brilliant-halo", "even-g1"])
async def test_the_microphone_is_off_until_asked_and_the_choice_outlives_a_drop(
    bench, model, tone_in_lc3
):
    worn = await bench.wear(model)
    assert worn.display.has_microphone
    assert not worn.arm.listening
    for times, on in enumerate([True, False], 2):
        await worn.display.set_microphone(on)
        assert worn.arm.listening == on
        worn.arm.drop()
        await worn.up(times)
        assert worn.arm.listening == on


@brilliant_models
async def test_the_microphone_may_be_asked_for_before_the_glasses_are_in_range(bench, model):
    device = bench.place(model)
    device.arm.leave()
    worn = await bench.open(device.setting, device)
    await worn.display.set_microphone(True)
    device.arm.come_back()
    await worn.up()
    assert device.arm.listening


async def test_the_g1s_lc3_comes_out_as_the_sound_that_went_in(bench, tone_in_lc3):
    worn = await bench.wear("even-g1")
    await worn.display.set_microphone(True)
    worn.arm.hear(tone_in_lc3)
    await until(lambda: len(worn.sound) == len(TONE))
    delay = 40  # the codec's, 2.5 ms
    heard = np.frombuffer(worn.sound, "<i2")[1000 + delay :].astype(float)
    said = np.frombuffer(TONE, "<i2")[1000:-delay].astype(float)
    assert np.std(heard - said) < 0.2 * np.std(said)  # it has only 16 kbit/s


async def test_a_g1_long_press_asks_for_the_microphone_again(bench, tone_in_lc3):
    worn = await bench.wear("even-g1")
    await worn.display.set_microphone(True)
    worn.arm.listening = False  # the glasses stop by themselves after 30 s
    worn.device.arms[0].hold()
    await until(lambda: worn.arm.listening)


async def test_a_board_without_liblc3_is_told_what_to_install(monkeypatch):
    monkeypatch.setattr(lc3, "_FILES", ["liblc3-absent.so"])
    lc3.library.cache_clear()
    with pytest.raises(LapelError, match="apt install liblc3"):
        await open_display("even-g1:ble").set_microphone(True)
