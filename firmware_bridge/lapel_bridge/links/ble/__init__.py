"""Bluetooth LE through bleak: discovery, connections with timeouts, and reconnection."""

from lapel_bridge.links.ble.connection import Connection, Timing
from lapel_bridge.links.ble.discovery import Advert, DeviceFilter, DeviceKind, scan
from lapel_bridge.links.ble.link import BleLink

__all__ = ["Advert", "BleLink", "Connection", "DeviceFilter", "DeviceKind", "Timing", "scan"]

# The Nordic UART Service, a byte pipe that many devices offer.
UART = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
UART_WRITE = "6e400002-b5a3-f393-e0a9-e50e24dcca9e"
UART_NOTIFY = "6e400003-b5a3-f393-e0a9-e50e24dcca9e"
