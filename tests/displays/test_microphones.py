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
    harness = await bench.connect(model, mtu)
    await harness.display.set_microphone(True)
    harness.arm.hear(TONE[:4000])
    await harness.display.show("Listening")
    harness.arm.hear(TONE[4000:])
    await until(lambda: len(harness.sound) >= len(TONE))
    assert harness.sound == TONE
    assert harness.device.screen == "Listening"
    assert harness.device.violations == []


async def test_no_sound_is_lost_while_the_bus_is_held_up(bench, bus):
    harness = await bench.connect("brilliant-frame", 64)
    await harness.display.set_microphone(True)
    with held_up(bus, seconds=0.3):
        harness.arm.hear(TONE * 2)  # more packets than a socket holds
    await until(lambda: harness.sound == TONE * 2)


async def test_no_sound_is_lost_while_the_radio_is_busy(bench):
    harness = await bench.connect("brilliant-frame", heartbeat=60)
    await harness.display.set_microphone(True)
    harness.arm.busy = 2
    for start in range(0, 3000, 1000):
        harness.arm.hear(TONE[start : start + 1000])
    await until(lambda: harness.sound == TONE[:3000])


@pytest.mark.parametrize("model", ["brilliant-frame", "brilliant-halo", "even-g1"])
async def test_the_microphone_is_off_until_asked_and_the_choice_outlives_a_drop(
    bench, model, tone_in_lc3
):
    harness = await bench.connect(model)
    assert harness.display.has_microphone
    assert not harness.arm.listening
    for times, on in enumerate([True, False], 2):
        await harness.display.set_microphone(on)
        assert harness.arm.listening == on
        harness.arm.drop()
        await harness.up(times)
        assert harness.arm.listening == on


@brilliant_models
async def test_the_microphone_may_be_asked_for_before_the_glasses_are_in_range(bench, model):
    device = bench.add_device(model)
    device.arm.leave()
    harness = await bench.open(device.setting, device)
    await harness.display.set_microphone(True)
    device.arm.come_back()
    await harness.up()
    assert device.arm.listening


async def test_the_g1s_lc3_comes_out_as_the_sound_that_went_in(bench, tone_in_lc3):
    harness = await bench.connect("even-g1")
    await harness.display.set_microphone(True)
    harness.arm.hear(tone_in_lc3)
    await until(lambda: len(harness.sound) == len(TONE))
    delay = 40  # the codec's, 2.5 ms
    heard = np.frombuffer(harness.sound, "<i2")[1000 + delay :].astype(float)
    said = np.frombuffer(TONE, "<i2")[1000:-delay].astype(float)
    assert np.std(heard - said) < 0.2 * np.std(said)  # it has only 16 kbit/s


async def test_a_g1_long_press_asks_for_the_microphone_again(bench, tone_in_lc3):
    harness = await bench.connect("even-g1")
    await harness.display.set_microphone(True)
    harness.arm.listening = False  # the glasses stop by themselves after 30 s
    harness.device.arms[0].hold()
    await until(lambda: harness.arm.listening)


async def test_a_board_without_liblc3_is_told_what_to_install(monkeypatch):
    monkeypatch.setattr(lc3, "_FILES", ["liblc3-absent.so"])
    lc3.library.cache_clear()
    with pytest.raises(LapelError, match="apt install liblc3"):
        await open_display("even-g1:ble").set_microphone(True)
