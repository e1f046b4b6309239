"""Finding a modem's ports on USB, without writing to any of them."""

import re
from dataclasses import dataclass
from pathlib import Path

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from lapel_bridge.modem.at.quirks import MODULES

BY_ID = Path("/dev/serial/by-id")
_KNOWN = {usb: (quirks.name, ats) for quirks in MODULES for usb, ats in quirks.usb.items()}
_MAKERS = {vendor for vendor, _ in _KNOWN}
_USUAL_AT_INTERFACES = (2, 3, 4, 5)


@dataclass(frozen=True)
class FoundPort:
    path: str
    """A name that survives replugging, where the system has one."""
    model: str
    location: str = ""
    """Where it is plugged in, which all the ports of one modem share."""


def find_ports() -> list[FoundPort]:
    """The likely AT ports of the modems that are plugged in, the best first."""
    ranked = []
    for port in list_ports.comports():
        if port.vid is None or port.vid not in _MAKERS:
            continue
        unknown = port.product or "USB modem", _USUAL_AT_INTERFACES
        model, interfaces = _KNOWN.get((port.vid, port.pid or 0), unknown)
        if (interface := _interface(port)) in interfaces:
            rank = interfaces.index(interface)
            ranked.append((rank, _stable_path(port.device), model, _location(port)))
    return [FoundPort(*port) for _, *port in sorted(ranked)]


def sibling(path: str, interface: int) -> str | None:
    """Another port of the same USB device."""
    ours = _describe(path)
    if ours is None or ours.vid is None:
        return None
    for port in list_ports.comports():
        if _location(port) == _location(ours) and _interface(port) == interface:
            return port.device
    return None


def kind_of(path: str) -> str:
    """The kind of port: "uart", or on USB "at" or "modem"."""
    port = _describe(path)
    if port and port.vid not in _MAKERS:
        return "uart"
    return "modem" if port and _interface(port) == 3 else "at"


def _describe(path: str) -> ListPortInfo | None:
    device = Path(path).resolve()
    return next((port for port in list_ports.comports() if Path(port.device) == device), None)


def _location(port: ListPortInfo) -> str:
    return (port.location or "").partition(":")[0]


def _interface(port: ListPortInfo) -> int:
    found = re.search(r":\d+\.(\d+)$", port.location or "")
    return int(found[1]) if found else 0


def _stable_path(device: str) -> str:
    links = sorted(BY_ID.glob("*"))
    return next((str(link) for link in links if link.resolve() == Path(device)), device)
