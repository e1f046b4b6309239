from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace

from lapel_bridge.backends import open_display
from lapel_bridge.displays.models import BLE_MODELS
from lapel_bridge.errors import LapelError
from lapel_bridge.links.ble import Timing
from lapel_bridge.reports import Battery, Linked, Sound
from lapel_bridge.sim.displays import SimulatedDisplay, simulate
from lapel_bridge.wearable import Wearable
from tests.support import until

MODELS = list(BLE_MODELS)
QUESTION = "1 Sean mobile\n2 Shawn work\nCall which?"
CODE_LIKE_TEXTS = [
    '"); boom=1 --',
    "]] boom=1 --[[",
    '"});reset();(',
    "a trailing \\",
    "\\x03\\n\\u0000",
    "${x}`'%s%n",
]
ODD_TEXTS = [
    "\x02",
    "\x03\x04\x05\x06\x07",
    "a\0b\r\nc\x10\x11\x13\x1b[2J\x7f\x85\u2028",
    "half a \ud83d pair",
    "Zoë Šimek 李明 Иван 👩‍👩‍👧 مرحبا ÿª",
    "é" * 400,
    "\n" * 300,
    "\u200b",
    "W" * 100_000,
]

# Pauses are short, and limits are long enough for a loaded machine.
FAST = Timing(
    scan=0.05, answer=20, show=30, heartbeat=60, settle=0, first_retry=0.002, longest_retry=0.02
)


@dataclass
class Harness:
    """A real driver, its simulated device, and the events that it has sent."""

    display: Wearable
    device: SimulatedDisplay | None
    events: list = field(default_factory=list)

    @property
    def arm(self):
        return self.device.arm

    @property
    def links(self):
        return [event for event in self.events if isinstance(event, Linked)]

    @property
    def inputs(self):
        return [event for event in self.events if not isinstance(event, Linked | Battery | Sound)]

    @property
    def sound(self):
        return b"".join(event.pcm for event in self.events if isinstance(event, Sound))

    async def up(self, times=1):
        await until(lambda: self.links.count(Linked(True)) >= times and self.links[-1].up)

    async def down(self, saying=""):
        """Wait for the link to have gone down, and give the sentence."""
        problems = await until(
            lambda: [link.problem for link in self.links if not link.up and saying in link.problem]
        )
        return problems[0]

    async def show_or_cut(self, page):
        try:
            await self.display.show(page)
        except LapelError as error:
            assert "only part of the page" in str(error)

    async def wait_for_screen(self, page):
        await until(lambda: self.device.screen == page)


class Bench(AsyncExitStack):
    def __init__(self, bluez=None):
        super().__init__()
        self.bluez = bluez

    def add_device(self, model, mtu=None):
        device = simulate(model, mtu)
        self.bluez.add(*device.arms)
        return device

    async def open(self, setting, device=None, **timing):
        harness = Harness(open_display(setting, timing=replace(FAST, **timing)), device)
        await harness.display.open(harness.events.append)
        self.push_async_callback(harness.display.close)
        return harness

    async def connect(self, model, mtu=None, **timing):
        device = self.add_device(model, mtu)
        harness = await self.open(device.setting, device, **timing)
        await harness.up()
        return harness
