"""Drivers for glasses, watches and panels, each chosen by a short string."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lapel_bridge.displays.ble import Driver

BLE_MODELS = {
    "even-g1": ("even_g1", "EvenG1"),
    "even-g2": ("even_g2", "EvenG2"),
    "brilliant-halo": ("brilliant", "Halo"),
    "brilliant-frame": ("brilliant", "Frame"),
    "activelook": ("activelook", "ActiveLook"),
    "banglejs": ("banglejs", "BangleJs"),
    "pinetime": ("pinetime", "PineTime"),
}
"""The module and class of each driver. The key is also the id of the model's profile."""


def ble_driver(model: str) -> type[Driver]:
    module, name = BLE_MODELS[model]
    driver: type[Driver] = getattr(import_module(f"{__name__}.{module}"), name)
    return driver
