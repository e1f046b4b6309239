"""The shipped Halo driver and its Lua, with the maker's emulator as the far end."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from halo_emulator import HaloEmulator

from lapel_bridge.displays import brilliant
from lapel_bridge.reports import Button, Tapped
from lapel_bridge.sim.displays.brilliant import Halo
from lapel_bridge.sim.peripheral import Peripheral
from tests.support import until


class EmulatedHalo(Peripheral):
    """Puts the emulator behind the Halo's Bluetooth service, which it lacks."""

    services = Halo.services
    needs_pairing = True

    def __init__(self, folder):
        super().__init__("Halo 4F")
        loop = asyncio.get_running_loop()

        def send(data):
            loop.call_soon_threadsafe(self.notify, brilliant.NOTIFY, data)

        self.emulator = HaloEmulator(
            sandbox_dir=folder, print_handler=lambda text: send(text.encode())
        )
        self.emulator.connect()
        self.emulator._bluetooth.add_send_listener(lambda data: send(b"\x01" + data))
        self.repl = ThreadPoolExecutor(1)

    def on_write(self, uuid, data):
        if data[0] == 1:
            self.emulator.inject_bluetooth_data(data[1:])
        elif data != b"\x03":
            self.repl.submit(self.emulator.execute_lua, data.decode("latin-1"))

    @property
    def lit(self):
        return np.asarray(self.emulator.get_framebuffer().convert("L")) > 0


@pytest.fixture
async def emulated(bench, tmp_path):
    halo = EmulatedHalo(tmp_path)
    bench.bluez.add(halo)
    bench.callback(halo.repl.shutdown)
    bench.callback(halo.emulator.stop)
    harness = await bench.open(f"halo:ble?address={halo.address}")
    await harness.up()
    return halo, harness


def ink(lit):
    rows, columns = np.nonzero(lit)
    return lit[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


async def test_the_picture_is_the_emulators_own_drawing_of_the_text(emulated, tmp_path):
    halo, harness = emulated
    await harness.display.show("An older page\nthat must go")
    await harness.display.show('1 Zoë "Z" \\\n2 Shawn work')
    with HaloEmulator(sandbox_dir=tmp_path) as reference:
        reference.connect()
        reference.execute_lua(
            "frame.display.set_font(0, 16, 1)"
            'frame.display.text([[1 Zoe "Z" \\]], 10, 50)'
            'frame.display.text("2 Shawn work", 10, 70)'
        )
        expected = np.asarray(reference.get_framebuffer().convert("L")) > 0
    assert np.array_equal(ink(halo.lit), ink(expected))
    await harness.display.show("")
    assert not halo.lit.any()


@pytest.mark.parametrize(("lines", "columns", "font"), [(5, 14, 16), (10, 29, 8)])
async def test_the_fullest_page_lies_inside_the_round_panel(emulated, lines, columns, font):
    halo, harness = emulated
    await harness.display.show("\n".join([("W@g|" * 8)[: columns - 1] + "W"] * lines))
    rows, across = np.nonzero(halo.lit)
    assert np.hypot(rows - 127.5, across - 127.5).max() < 128
    assert np.ptp(across) > (columns - 1) * font


async def test_taps_the_button_and_sound_come_back_from_the_emulator(emulated):
    halo, harness = emulated
    halo.emulator.inject_imu_tap()
    halo.emulator.inject_button_single()
    await until(lambda: harness.inputs == [Tapped(), Button(True), Button(False)])
    await harness.display.set_microphone(True)
    sound = bytes(range(256)) * 8
    halo.emulator.inject_microphone_data(sound)
    await until(lambda: harness.sound == sound)
