"""A simulator for each display driver. Each decodes the bytes, and records violations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from lapel_bridge.errors import LapelError
from lapel_bridge.sim.displays import activelook, banglejs, brilliant, even, pinetime
from lapel_bridge.sim.displays.panel import Panel

SIMULATORS: dict[str, Callable[[int], Sequence[Panel]]] = {
    "even-g1": lambda n: [even.G1Arm(f"Even G1_{n}_{side}_0A1B2C", mtu=251) for side in "LR"],
    "even-g2": lambda n: [even.G2Arm(f"Even G2_{n}_{side}_0A1B2C") for side in "LR"],
    "brilliant-halo": lambda n: [brilliant.Halo(f"Halo {n % 256:02X}", mtu=512)],
    "brilliant-frame": lambda n: [brilliant.Frame(f"Frame {n % 256:02X}")],
    "activelook": lambda n: [activelook.ActiveLook(f"ENGO {n:06}")],
    "banglejs": lambda n: [banglejs.BangleJs(f"Bangle.js {n:04x}", mtu=131)],
    "pinetime": lambda n: [pinetime.PineTime("InfiniTime", mtu=256)],
}
"""Builds each model's peripherals from a serial number."""

_serials = count(1)


@dataclass(frozen=True)
class SimulatedDisplay:
    """A whole device. Add its `arms` to a mock `BlueZ`."""

    model: str
    arms: Sequence[Panel]

    @property
    def arm(self) -> Panel:
        """The only arm, or the right one."""
        return self.arms[-1]

    @property
    def setting(self) -> str:
        return f"{self.model}:ble?address={','.join(arm.address for arm in self.arms)}"

    @property
    def screen(self) -> str | None:
        """What the wearer reads, or None if the two eyes differ."""
        seen = {arm.screen for arm in self.arms if arm.has_screen}
        return seen.pop() if len(seen) == 1 else None

    @property
    def violations(self) -> list[str]:
        return [violation for arm in self.arms for violation in arm.violations]


def simulate(model: str, mtu: int | None = None) -> SimulatedDisplay:
    """A device of one of the `BLE_MODELS`, at its own largest MTU unless one is given."""
    if model not in SIMULATORS:
        raise LapelError(f"There is no simulated display {model!r}; use a Bluetooth model's id.")
    arms = SIMULATORS[model](next(_serials))
    for arm in arms:
        arm.mtu = mtu or arm.mtu
    return SimulatedDisplay(model, arms)
