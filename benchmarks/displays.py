"""How soon a reply reaches each display, and whether the screen is right after random link drops.

    python -m benchmarks.displays [--replies N] [--drops N] [--seed N]

The shipped presenter and drivers talk to simulated devices, through bleak on a private D-Bus,
pyserial on a pty, and luma.oled. There is no radio, so the times are the software's share.
"""

import argparse
import asyncio
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from bleak import BleakClient, BleakScanner

from lapel.config.device import OutputSettings
from lapel.core.turn import Reply
from lapel.devices.profiles import load_profile
from lapel.output.presenter import Presenter
from lapel_bridge.backends import open_display
from lapel_bridge.displays.models import BLE_MODELS
from lapel_bridge.links import ble
from lapel_bridge.protocol import session
from lapel_bridge.protocol.driver import BridgeWearable
from lapel_bridge.protocol.transport import BleTransport, SerialTransport
from lapel_bridge.reports import Event, Linked
from lapel_bridge.sim.bluez import BlueZ
from lapel_bridge.sim.displays import simulate
from lapel_bridge.sim.displays.ssd1306 import Ssd1306
from lapel_bridge.sim.peripheral import Fault, Peripheral
from lapel_bridge.sim.wearable import SimulatedWearable, WearableRadio
from lapel_bridge.wearable import Wearable
from tests.buses import private_bus
from tests.support import until

P95_BAR_MS = 20
PATIENCE = 10
"""Seconds after which a reply counts as hung, or a screen as stale."""

# The shipped time limits, shrunk so that a thousand drops take about a minute.
TIMING = ble.Timing(answer=0.25, heartbeat=0.5, settle=0, first_retry=0.002, longest_retry=0.02)
BRIDGE_TIMING = session.Timing(answer=0.25, retry=0.002)
SETTINGS = OutputSettings(retry_seconds=0.002)
FAULTS = [Fault.DROP, Fault.DROP_SILENTLY] * 9 + [Fault.HANG, Fault.BUSY]


@dataclass
class Subject:
    """A driver and its simulated device."""

    name: str
    profile: str
    display: Wearable
    screen: Callable[[], str | None]
    written_at: Callable[[], float]
    radios: Sequence[Peripheral] = ()
    cable: SimulatedWearable | Ssd1306 | None = None
    links: list[bool] = field(default_factory=list)

    def hear(self, event: Event) -> None:
        if isinstance(event, Linked):
            self.links.append(event.up)

    def relinked(self, since: int) -> bool:
        return True in self.links[since:] and self.links[-1]


def bluetooth_display(model: str) -> Subject:
    device = simulate(model)
    display = open_display(device.setting, timing=TIMING)
    return Subject(
        model, model, display, lambda: device.screen, lambda: device.arm.written_at, device.arms
    )


def oled(stack: AsyncExitStack) -> Subject:
    panel = Ssd1306()
    stack.enter_context(mock.patch("smbus2.SMBus", lambda port: panel))
    display = open_display("ssd1306:i2c", timing=ble.Timing(heartbeat=0.02))
    return Subject(
        "ssd1306", "ssd1306", display, lambda: panel.screen, lambda: panel.written_at, cable=panel
    )


async def bridge(stack: AsyncExitStack, link: str) -> Subject:
    wearable = await stack.enter_async_context(SimulatedWearable())
    drawn_at = [0.0]
    wearable.on_change = lambda change: drawn_at.append(time.perf_counter())
    radios = [WearableRadio(wearable)] if link == "ble" else []
    if radios:
        wire = BleTransport(ble.DeviceFilter.parse(radios[0].address), TIMING)
    else:
        wire = SerialTransport(wearable.port, retry=0.002)
    return Subject(
        f"bridge, {link}",
        "full-ar",
        BridgeWearable(wire, BRIDGE_TIMING),
        lambda: wearable.screen,
        lambda: drawn_at[-1],
        radios,
        None if radios else wearable,
    )


def question(number: int) -> Reply:
    """One page on every profile, and different each time."""
    screen = (f"1 Sean {number:05}", "2 Shawn work", "Call which?")
    return Reply("Which one should I call?", question=True, screen=screen)


async def reply_times(subject: Subject, presenter: Presenter, count: int) -> list[float]:
    times = []
    for number in range(count):
        reply = question(number)
        decided = time.perf_counter()
        presentation = presenter.present(reply)
        reached = await presentation.reached()
        times.append(1000 * (subject.written_at() - decided))
        if not reached or (subject.screen(),) != presentation.pages:
            raise SystemExit(f"{subject.name} did not show reply {number}.")
    return times


async def bare_write_times(bluez: BlueZ, count: int) -> list[float]:
    """The peer: the same page in one write by bleak alone, to a device that does nothing."""
    bluez.add(device := Peripheral("Bare"))
    times = []
    async with BleakClient(await BleakScanner.find_device_by_address(device.address)) as client:
        for number in range(count):
            page = "\n".join(question(number).screen).encode()
            started = time.perf_counter()
            await client.write_gatt_char(ble.UART_WRITE, page, response=False)
            times.append(1000 * (device.written_at - started))
    return times


def break_link(subject: Subject, chance: random.Random) -> Callable[[], None]:
    """Break the link now or within the next page, and return what sees the drop through."""
    if subject.cable:
        subject.cable.unplug()
        return subject.cable.plug
    radio = chance.choice(subject.radios)
    connections = radio.connections

    def see_through() -> None:
        if radio.connections == connections:
            radio.drop()
        radio.come_back()

    match chance.randrange(4):
        case 0:
            radio.leave()
        case 1:  # and again while it starts up
            radio.drop()
            radio.fail(chance.choice(FAULTS), after=chance.randrange(3))
        case _:
            radio.fail(chance.choice(FAULTS), after=chance.randrange(2))
    return see_through


async def survive_drop(subject: Subject, presenter: Presenter, chance: random.Random) -> str:
    """Present a new reply across one drop, and say how that ended: "hung", "stale" or "right"."""
    since = len(subject.links)
    see_through = break_link(subject, chance)
    presentation = presenter.present(question(chance.randrange(100_000)))
    try:
        await asyncio.wait_for(presentation.reached(), PATIENCE)
        see_through()
        await until(lambda: subject.relinked(since), PATIENCE)
    except TimeoutError:
        return "hung"
    try:
        await until(lambda: (subject.screen(),) == presentation.pages, PATIENCE)
    except TimeoutError:
        return "stale"
    return "right"


def percentiles(times: Sequence[float]) -> tuple[float, float]:
    return statistics.median(times), statistics.quantiles(times, n=20)[-1]


async def run(bus: str, home: Path, replies: int, drops: int, seed: int) -> bool:
    chance, passed = random.Random(seed), True
    async with BlueZ(bus) as bluez, AsyncExitStack() as stack:
        subjects = [*map(bluetooth_display, BLE_MODELS), oled(stack)]
        subjects += [await bridge(stack, link) for link in ("serial", "ble")]
        print("| Display | Median ms | p95 ms | Median / bare | Drops | Hung | Stale |")
        print("|---|---|---|---|---|---|---|")
        bare, bare_p95 = percentiles(await bare_write_times(bluez, replies))
        print(f"| one bare bleak write | {bare:.2f} | {bare_p95:.2f} | 1.0 | | | |")
        for subject in subjects:
            bluez.add(*subject.radios)
            await subject.display.open(subject.hear)
            await until(lambda subject=subject: subject.relinked(0))
            hud = load_profile(subject.profile, home).hud
            presenter = Presenter("bench", home, hud, screen=subject.display, settings=SETTINGS)
            median, p95 = percentiles(await reply_times(subject, presenter, replies))
            share = -(-drops // len(subjects))
            ends = [await survive_drop(subject, presenter, chance) for _ in range(share)]
            await presenter.close(0)
            await subject.display.close()
            ratio = f"{median / bare:.1f}" if subject.radios else ""
            print(
                f"| {subject.name} | {median:.2f} | {p95:.2f} | {ratio} "
                f"| {share} | {ends.count('hung')} | {ends.count('stale')} |",
                flush=True,
            )
            passed &= p95 < P95_BAR_MS and ends.count("right") == share
    print(f"\nBar: p95 under {P95_BAR_MS} ms, none hung or stale: {'met' if passed else 'MISSED'}")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replies", type=int, default=300, help="timed replies for each display")
    parser.add_argument("--drops", type=int, default=1000, help="link drops, over all displays")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with private_bus() as bus, tempfile.TemporaryDirectory() as home:
        os.environ["DBUS_SYSTEM_BUS_ADDRESS"] = bus
        return 0 if asyncio.run(run(bus, Path(home), **vars(arguments))) else 1


if __name__ == "__main__":
    sys.exit(main())
