"""The displays in range, each with the setting that picks it."""

from collections.abc import Sequence
from dataclasses import dataclass

from lapel_bridge.displays.models import BLE_MODELS
from lapel_bridge.links import ble
from lapel_bridge.protocol.transport import KIND as BRIDGE


@dataclass(frozen=True)
class ScanResult:
    name: str
    addresses: tuple[str, ...]
    rssi: int | None
    """In dBm. None for a device that is already connected to this board."""
    model: str = ""
    """Empty for a device that Lapel cannot drive."""
    setting: str = ""
    profile: str = ""
    note: str = ""


async def scan(seconds: float) -> list[ScanResult]:
    """Raises `LapelError` if Bluetooth cannot be used."""
    return identify(await ble.scan(seconds))


def identify(adverts: Sequence[ble.Advert]) -> list[ScanResult]:
    found: list[ScanResult] = []
    kinds = {model: driver.kind for model, driver in BLE_MODELS.items()} | {"bridge": BRIDGE}
    for model, kind in kinds.items():
        found += _of_kind(kind, model, adverts)
        adverts = [advert for advert in adverts if not kind.recognises(advert)]
    return found + [ScanResult(advert.name, (advert.address,), advert.rssi) for advert in adverts]


def _of_kind(kind: ble.DeviceKind, model: str, adverts: Sequence[ble.Advert]) -> list[ScanResult]:
    devices = kind.devices(adverts)
    arms_in_use = [arm for arms in devices for arm in arms]
    profile = model if model in BLE_MODELS else ""
    found = []
    for arms in devices:
        addresses = tuple(arm.address for arm in arms)
        shared = any(arms_in_use.count(arm) > 1 for arm in arms)
        name = " + ".join(arm.name for arm in arms)
        setting = f"{model}:ble?address={','.join(addresses)}"
        note = "These arms may be of two pairs; scan again further away." if shared else ""
        found.append(ScanResult(name, addresses, arms[-1].rssi, kind.title, setting, profile, note))
    lone = "Its other arm was not heard; unfold the glasses and scan again."
    return found + [
        ScanResult(advert.name, (advert.address,), advert.rssi, kind.title, note=lone)
        for advert in adverts
        if kind.recognises(advert) and advert not in arms_in_use
    ]
