"""An SSD1306 OLED panel on the board's own I2C or SPI bus, through luma.oled."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from lapel_bridge.displays.setting import Setting
from lapel_bridge.displays.text import LATIN_1, Limits, truncation_error
from lapel_bridge.errors import LapelError, LinkError, needs_extra
from lapel_bridge.links.ble import Timing
from lapel_bridge.reports import Linked, Listener
from lapel_bridge.wearable import Wearable

CELL_WIDTH, CELL_HEIGHT = 6, 11

_SIZES = "128x64", "128x32", "96x16", "64x48", "64x32"
_PINS = range(28)
# Each option's default, and the values that it may take.
_OPTIONS = {
    "i2c": {"port": (1, range(256)), "address": (0x3C, range(0x03, 0x78))},
    "spi": {
        "port": (0, range(256)),
        "device": (0, range(8)),
        "dc": (24, _PINS),
        "reset": (25, _PINS),
    },
}
_NO_OPERATION = 0xE3


class Ssd1306(Wearable):
    def __init__(self, setting: Setting, timing: Timing | None = None) -> None:
        self._panel = _Panel(setting)
        self.profile = {"lines": self._panel.lines, "columns": self._panel.columns}
        self._limits = Limits(LATIN_1, grid=(self._panel.lines, self._panel.columns))
        self._timing = timing or Timing()
        # The bus is slow and blocks, and its transfers must not interleave.
        self._thread = ThreadPoolExecutor(1, "ssd1306")
        self._listener: Listener = lambda event: None
        self._state: Linked | None = None
        self._health_task: asyncio.Task[None] | None = None
        self._page = ""

    async def open(self, listener: Listener) -> None:
        await asyncio.wrap_future(self._thread.submit(self._panel.open))
        self._listener = listener
        self._health_task = asyncio.create_task(self._check_health())

    async def close(self) -> None:
        if self._health_task:
            self._health_task.cancel()
            await asyncio.wait([self._health_task])
            self._health_task, self._state, self._listener = None, None, lambda event: None
            with suppress(LinkError):
                await self._on_bus(self._panel.close)

    async def show(self, page: str) -> None:
        if not self._health_task:
            raise LinkError("The SSD1306 is not open; open it first.")
        page, whole = self._limits.fit(page)
        self._page = page
        await self._on_bus(lambda: self._panel.draw(page))
        if not whole:
            raise truncation_error("SSD1306")

    async def _check_health(self) -> None:
        """Detect a loose wire, and redraw the page once it is fixed."""
        while True:
            with suppress(LinkError):
                await self._on_bus(lambda: self._panel.check(self._page))
            await asyncio.sleep(self._timing.heartbeat)

    async def _on_bus(self, work: Callable[[], None]) -> None:
        try:
            async with asyncio.timeout(self._timing.answer):
                await asyncio.wrap_future(self._thread.submit(work))
        except Exception as error:  # luma's own errors, the kernel's, and a bus that hangs
            problem = f"The SSD1306 on {self._panel.place} does not answer; check its wiring."
            self._report(Linked(False, problem))
            raise LinkError(problem) from error
        self._report(Linked(True))

    def _report(self, state: Linked) -> None:
        if self._health_task and state != self._state:
            self._state = state
            self._listener(state)


class _Panel:
    """The blocking luma calls, which run on the bus thread."""

    def __init__(self, setting: Setting) -> None:
        self._bus = setting.link or "i2c"
        setting.allow([*_OPTIONS[self._bus], "size"])
        self._numbers = {
            name: setting.number(name, default, allowed)
            for name, (default, allowed) in _OPTIONS[self._bus].items()
        }
        size = setting.options.get("size", _SIZES[0])
        if size not in _SIZES:
            raise LapelError(f"An SSD1306 cannot be {size!r}; use {', '.join(_SIZES)}.")
        self._width, self._height = map(int, size.split("x"))
        self.columns = self._width // CELL_WIDTH
        # Only accents reach a cell's top row, so the first line may overhang by one.
        self.lines = (self._height + 1) // CELL_HEIGHT
        self._top = min(0, self._height - self.lines * CELL_HEIGHT)
        self.place = f"{self._bus.upper()} bus {self._numbers['port']}"
        if self._bus == "i2c":
            self.place += f" at address {self._numbers['address']:#x}"
        self._interface: Any = None
        self._device: Any = None
        self._shown: str | None = None

    def open(self) -> None:
        with needs_extra("oled", "The SSD1306 display"):
            import luma.oled.device  # noqa: F401
            from luma.core import error
            from luma.core.interface.serial import i2c, spi
            from PIL import ImageFont

        self._font = ImageFont.load_default_imagefont()
        bus, numbers = self._bus, self._numbers
        try:
            if bus == "i2c":
                self._interface = i2c(**numbers)
            else:
                pins = {"gpio_DC": numbers["dc"], "gpio_RST": numbers["reset"]}
                self._interface = spi(port=numbers["port"], device=numbers["device"], **pins)
        except (ModuleNotFoundError, error.UnsupportedPlatform) as cause:
            raise LapelError(
                "An SSD1306 on SPI needs a Raspberry Pi's pins and two more packages; "
                "run 'pip install spidev rpi-lgpio'."
            ) from cause
        except (PermissionError, error.DevicePermissionError) as cause:
            raise LinkError(
                f"You have no permission to use the {bus.upper()} bus; "
                f"run 'sudo usermod -aG {bus} $USER' and log in again."
            ) from cause
        except (OSError, error.Error) as cause:
            raise LinkError(
                f"This board has no {bus.upper()} bus {numbers['port']}; "
                f"run 'sudo raspi-config nonint do_{bus} 0', or name another port."
            ) from cause

    def draw(self, page: str) -> None:
        from luma.core.render import canvas
        from luma.oled.device import ssd1306

        device, self._device = self._device, None  # after a failure, it is set up afresh
        if device is None:
            self._interface.command(_NO_OPERATION)  # luma never frees a device that failed
            device = ssd1306(self._interface, self._width, self._height)
        with canvas(device) as picture:
            for index, row in enumerate(page.split("\n")):
                picture.text((0, self._top + index * CELL_HEIGHT), row, "white", self._font)
        self._device, self._shown = device, page

    def check(self, page: str) -> None:
        device, self._device = self._device, None
        if device:
            self._interface.command(_NO_OPERATION)
            self._device = device
        if not device or page != self._shown:
            self.draw(page)

    def close(self) -> None:
        device, self._device = self._device, None
        try:
            if device:
                device.clear()
                device.hide()
        finally:
            self._interface.cleanup()
