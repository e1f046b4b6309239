"""An SSD1306 controller, behind the interfaces of smbus2, spidev and RPi.GPIO."""

import errno
import time
from collections.abc import Iterable
from functools import cache
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from lapel_bridge.displays.ssd1306 import CELL_HEIGHT, CELL_WIDTH

# How many arguments each command takes, where it takes any.
_ARGUMENTS = {0x21: 2, 0x22: 2} | dict.fromkeys(b"\x20\x81\x8d\xa8\xd3\xd5\xd9\xda\xdb", 1)
_DATA_MODE = 0x40
_OWN_WIDTH = CELL_WIDTH - 1  # the next letter's serif may reach into a cell's last column


class Ssd1306:
    OUT, LOW, HIGH, BCM = 0, 0, 1, 11

    def __init__(self, width: int = 128, height: int = 64, address: int = 0x3C) -> None:
        self.size = width, height
        self.address = address
        self.data_pin = 24
        self.written_at = 0.0
        self.plug()

    def plug(self) -> None:
        """It wakes dark, and with its memory lost."""
        self.plugged = True
        self._lit = self._pump = self._data_mode = False
        self._memory = bytearray(self.size[0] * self.size[1] // 8)
        self._at = 0

    def unplug(self) -> None:
        self.plugged = False

    @property
    def picture(self) -> Image.Image:
        width, height = self.size
        lit = self.plugged and self._lit and self._pump
        pixels = bytes(
            255 * (lit and self._memory[x + width * (y // 8)] >> y % 8 & 1)
            for y in range(height)
            for x in range(width)
        )
        return Image.frombytes("L", self.size, pixels)

    @property
    def screen(self) -> str:
        """The picture, read back cell by cell."""
        picture, (width, height) = self.picture, self.size
        lines = (height + 1) // CELL_HEIGHT
        top = min(0, height - lines * CELL_HEIGHT)
        rows = (
            "".join(
                _glyphs().get(picture.crop((x, y, x + _OWN_WIDTH, y + CELL_HEIGHT)).tobytes(), "�")
                for x in range(0, width - CELL_WIDTH + 1, CELL_WIDTH)
            ).rstrip()
            for y in range(top, top + lines * CELL_HEIGHT, CELL_HEIGHT)
        )
        return "\n".join(rows).rstrip()

    # smbus2.SMBus

    def write_i2c_block_data(self, address: int, control: int, data: Iterable[int]) -> None:
        if address != self.address or not self.plugged:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")
        self._receive(control == _DATA_MODE, list(data))

    def i2c_rdwr(self, message: Any) -> None:
        control, *data = bytes(message)
        self.write_i2c_block_data(message.addr, control, data)

    def close(self) -> None: ...

    # spidev.SpiDev and RPi.GPIO

    def open(self, port: int, device: int) -> None: ...

    def setmode(self, mode: int) -> None: ...

    def setup(self, pin: int, direction: int) -> None: ...

    def cleanup(self, pins: object = None) -> None: ...

    def output(self, pin: int, level: int) -> None:
        if pin == self.data_pin:
            self._data_mode = bool(level)

    def writebytes(self, data: Iterable[int]) -> None:
        self._receive(self._data_mode, list(data))

    def _receive(self, is_data: bool, values: list[int]) -> None:
        if is_data:
            self._memory[self._at : self._at + len(values)] = values
            self._at += len(values)
            self.written_at = time.perf_counter()
            return
        while values:
            code = values.pop(0)
            arguments = [values.pop(0) for _ in range(_ARGUMENTS.get(code, 0))]
            if code in (0xAE, 0xAF):
                self._lit = code == 0xAF
            elif code == 0x8D:
                self._pump = arguments == [0x14]
            elif code == 0x21:
                self._at = 0


@cache
def _glyphs() -> dict[bytes, str]:
    font = ImageFont.load_default_imagefont()
    glyphs: dict[bytes, str] = {}
    for char in map(chr, [*range(0x20, 0x7F), *range(0xA1, 0x100)]):
        cell = Image.new("L", (_OWN_WIDTH, CELL_HEIGHT))
        ImageDraw.Draw(cell).text((0, 0), char, 255, font)
        glyphs.setdefault(cell.tobytes(), char)
    return glyphs
