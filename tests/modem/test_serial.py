import asyncio
import logging
import os

import pytest

from lapel_bridge.errors import LinkError
from lapel_bridge.links.serial import SerialLink
from lapel_bridge.links.trace import wire
from lapel_bridge.sim.pty import Pty
from tests.support import until


@pytest.fixture
async def echo():
    pty = Pty(lambda data: pty.write(data))
    yield pty
    pty.close()


async def test_more_than_the_kernel_holds_passes_unaltered(echo):
    back, data = bytearray(), bytes(range(256)) * 400
    link = await SerialLink.open(echo.path, 115_200, back.extend, print)
    await link.write(data)
    await until(lambda: back == data)
    link.close()


async def test_unplugging_is_reported_once_and_the_same_path_comes_back(echo):
    lost = []
    link = await SerialLink.open(echo.path, 9600, print, lost.append)
    echo.unplug()
    await until(lambda: lost)
    with pytest.raises(LinkError, match="disconnected"):
        await link.write(b"x")
    with pytest.raises(LinkError, match="does not exist"):
        await SerialLink.open(echo.path, 9600, print, print)
    echo.plug()
    (await SerialLink.open(echo.path, 9600, print, lost.append)).close()
    assert len(lost) == 1


async def test_a_device_that_stops_reading_is_given_up_on():
    far, near = os.openpty()
    link = await SerialLink.open(os.ttyname(near), 9600, print, print)
    with pytest.raises(LinkError, match="stopped reading"):
        await link.write(bytes(1_000_000), timeout=0.05)
    assert not link.is_open
    os.close(far)
    os.close(near)


async def test_a_file_is_not_taken_for_a_port_or_replaced_by_one(tmp_path):
    (notes := tmp_path / "notes").write_text("keep")
    with pytest.raises(LinkError, match="does not work as a serial port"):
        await SerialLink.open(str(notes), 9600, print, print)
    with pytest.raises(LinkError, match="choose another path"):
        Pty(print, notes)
    assert notes.read_text() == "keep"


async def test_traffic_is_logged_at_debug(echo):
    records, tap = [], logging.Handler()
    tap.emit = records.append
    wire.addHandler(tap)
    back = asyncio.Queue()
    link = await SerialLink.open(echo.path, 9600, back.put_nowait, print)
    try:
        for level, data in [(wire.level, b"a"), (logging.DEBUG, b"b")]:
            wire.setLevel(level)
            await link.write(data)
            await back.get()
    finally:
        wire.setLevel(logging.INFO)
        wire.removeHandler(tap)
        link.close()
    seen = [(record.port, record.direction, record.data) for record in records]
    assert seen == [(echo.path, "out", b"b"), (echo.path, "in", b"b")]
