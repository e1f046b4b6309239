import pytest

from lapel_bridge.protocol.device import Device
from lapel_bridge.sim.wearable import DEFAULT_COMMANDS, PHONE_COMMANDS, SimulatedWearable
from lapel_bridge.sim.wearable.commands import SEARCH
from tests.bridge.helpers import host_on
from tests.buses import private_bus


@pytest.fixture(autouse=True)
def quick_resends(monkeypatch):
    monkeypatch.setattr(Device, "resend_ms", 25)


@pytest.fixture
async def wearable():
    async with SimulatedWearable([*DEFAULT_COMMANDS, *PHONE_COMMANDS, SEARCH]) as wearable:
        yield wearable


@pytest.fixture
async def host(wearable):
    async with host_on(wearable.port) as host:
        yield host


@pytest.fixture
def bus(monkeypatch):
    with private_bus() as address:
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", address)
        yield address
