import pytest

from lapel.provisioning.system import System
from lapel_bridge.sim.bluez import BlueZ
from tests.audio.conftest import loopback, voice  # noqa: F401
from tests.buses import private_bus
from tests.provisioning.helpers import Board


@pytest.fixture(scope="session")
def bus():
    with private_bus() as address:
        yield address


@pytest.fixture(autouse=True)
def board(bus, tmp_path, monkeypatch):
    """A made-up machine with nothing plugged in, so that no test finds this one's hardware."""
    board = Board(tmp_path / "root")
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", bus)
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: board.usb)
    monkeypatch.setattr("lapel.provisioning.discovery.device_names", board.sound.get)
    monkeypatch.setattr("lapel.provisioning.system.System", lambda: System(board.root))
    return board


@pytest.fixture
async def bluez(bus):
    async with BlueZ(bus) as bluez:
        yield bluez
