"""The driver against the simulator, through pyserial on a pty."""

import asyncio
import random
from pathlib import Path

import pytest

from lapel_bridge.backends import bridge_transport, open_display
from lapel_bridge.errors import LapelError, LinkError
from lapel_bridge.protocol import frames
from lapel_bridge.protocol.device import Device
from lapel_bridge.protocol.session import Timing
from lapel_bridge.reports import (
    Battery,
    Button,
    CallChanged,
    CallState,
    Described,
    Linked,
    Sound,
    Tapped,
    TextReceived,
)
from lapel_bridge.sim.pty import Pty
from lapel_bridge.sim.wearable import DEFAULT_COMMANDS, SimulatedWearable
from tests.bridge.helpers import NUMBER, call, flushed, host_on, lose
from tests.support import until

SHORT_TIMEOUTS = Timing(answer=0.1, heartbeat=0.02, retry=0.01)


async def test_the_device_is_known_as_soon_as_the_port_is_open():
    async with SimulatedWearable(profile={"budget": 60, "zone": "top"}) as wearable:
        driver, events = open_display(f"bridge:{wearable.port}?baud=921600"), []
        await driver.open(events.append)
        await driver.close()
    assert events == [Described(), Linked(True)]
    assert driver.commands == DEFAULT_COMMANDS
    assert driver.profile == {"budget": 60, "zone": "top", "max_bytes": 16_384}
    assert driver.has_microphone


async def test_the_sim_setting_brings_its_own_simulator_and_clears_it_away():
    driver = open_display("sim")
    await driver.open(lambda event: None)
    await driver.show("Hello")
    assert driver.simulator.screen == "Hello"
    await driver.close()
    assert not Path(driver.simulator.port).exists()


@pytest.mark.parametrize(
    "spec",
    [
        "bridge",
        "bridge:",
        "serial:/dev/null",
        "bridge:/dev/null?baud=fast",
        "bridge:/dev/null?baud=0",
        "bridge:/dev/null?speed=9600",
        "bridge:ble?address=kitchen",
        "bridge:ble?name=",
        "bridge:ble?baud=9600",
    ],
)
def test_a_wrong_setting_is_refused_with_the_fix(spec):
    with pytest.raises(LapelError, match=r"^[^\n]+; [^\n]+\.$"):
        bridge_transport(spec)


async def test_a_missing_port_is_named(tmp_path):
    with pytest.raises(LapelError, match="does not exist"):
        await open_display(f"bridge:{tmp_path}/tty").open(print)


@pytest.mark.parametrize("echoes", [False, True])
async def test_a_port_with_no_firmware_on_it_is_reported_and_shows_nothing(echoes):
    port = Pty(lambda data: echoes and port.write(data))
    async with host_on(port.path, SHORT_TIMEOUTS) as host:
        await until(lambda: host.events)
        with pytest.raises(LinkError, match="does not answer"):
            await host.show("Hello")
    port.close()
    assert [event.up for event in host.events] == [False]


async def test_a_page_is_only_ever_text(host, wearable):
    page = 'Zoë 👩‍👧 "\\\x03\x00\r\nÀÛ'
    await host.show(page)
    assert wearable.screen == page
    await host.show("")
    assert (wearable.screen, wearable.pages) == ("", [page])


async def test_a_page_that_was_not_drawn_is_not_reported_as_shown(host, wearable):
    def broken(page):
        raise OSError

    with pytest.raises(LinkError, match="drew nothing"):
        await host.show("x" * 20_000)
    wearable.on_change = broken
    with pytest.raises(LinkError, match="drew nothing"):
        await host.show("Hello")
    wearable.on_change = print


async def test_events_arrive_once_and_in_order_when_frames_are_lost(host, wearable):
    lost = lose(wearable, frames.BUTTON, times=2)
    wearable.press()
    wearable.tap()
    wearable.release()
    wearable.battery(87)
    await flushed(wearable)
    assert len(lost) == 2
    assert host.events[2:] == [Button(True), Tapped(), Button(False), Battery(87)]


async def test_an_event_that_arrives_twice_counts_once(host, wearable):
    send = wearable.transmit
    wearable.transmit = lambda data: send(data * 2)
    wearable.tap()
    wearable.battery(5)
    await flushed(wearable)
    assert host.events[2:] == [Tapped(), Battery(5)]


async def test_sound_streams_intact_while_the_microphone_is_on(host, wearable):
    pcm = random.Random(0).randbytes(16_000)
    await host.set_microphone(True)
    await wearable.speak(pcm)
    await host.set_microphone(False)
    assert b"".join(sound.pcm for sound in host.events_of(Sound)) == pcm
    with pytest.raises(LapelError, match="Nothing listens"):
        await wearable.speak(pcm, timeout=0.01)


async def test_a_wearable_without_a_microphone_says_so():
    async with SimulatedWearable(microphone=False) as wearable, host_on(wearable.port) as host:
        with pytest.raises(LapelError, match="no microphone"):
            await host.set_microphone(True)


async def test_line_noise_loses_no_page(host, wearable):
    for number in range(20):
        wearable.noise()
        await host.show(f"page {number}")
    assert wearable.pages == [f"page {number}" for number in range(20)]
    assert host.events_of(Linked) == [Linked(True)]


@pytest.mark.parametrize("announced", [True, False])
async def test_the_page_and_the_microphone_come_back_after_a_reset(wearable, announced):
    async with host_on(wearable.port, Timing(heartbeat=0.02, retry=0.01)) as host:
        await host.show("Calling Alice")
        await host.set_microphone(True)
        lose(wearable, frames.RESET, times=0 if announced else 1)
        wearable.reset()
        assert (wearable.screen, wearable.listening) == ("", False)
        await until(lambda: wearable.listening)
        assert wearable.screen == "Calling Alice"


async def test_the_latest_page_is_drawn_when_the_cable_comes_back(host, wearable):
    await host.show("old")
    wearable.unplug()
    await until(lambda: not host.linked)
    with pytest.raises(LinkError, match="disconnected"):
        await host.show("new")
    wearable.plug()
    await until(lambda: wearable.screen)
    assert wearable.pages == ["old", "new"]


async def test_a_device_that_hangs_is_noticed_and_reconnected(wearable):
    async with host_on(wearable.port, SHORT_TIMEOUTS) as host:
        await until(lambda: host.linked)
        wearable.lose = lambda frame: True
        await until(lambda: not host.linked)
        wearable.lose = lambda frame: False
        await until(lambda: host.linked)


async def test_an_answer_may_queue_behind_a_large_frame_on_a_slow_line(wearable, monkeypatch):
    monkeypatch.setattr(Device, "resend_ms", 500)
    loop = asyncio.get_running_loop()

    async def trickle(bytes_each_second):
        while True:
            before = loop.time()
            await asyncio.sleep(0.01)
            size = round(bytes_each_second * (loop.time() - before))
            send(bytes(queue[:size]))
            del queue[:size]

    async with host_on(wearable.port, Timing(answer=0.5)) as host:
        await until(lambda: host.linked)
        await flushed(wearable)
        queue, send = bytearray(), wearable.transmit
        wearable.transmit = queue.extend
        line = asyncio.create_task(trickle(18_000))
        wearable.text_received(NUMBER, "x" * 16_000)
        await host.show("Hello")
        line.cancel()
        assert len(host.events_of(TextReceived)) == 1


async def test_a_device_that_never_describes_itself_is_reported(wearable):
    lose(wearable, frames.DESCRIPTION)
    async with host_on(wearable.port, Timing(answer=0.05, retry=0.01)) as host:
        await until(lambda: any("not describe itself" in event.problem for event in host.events))


async def test_closing_blanks_the_screen_and_stops_the_microphone(host, wearable):
    await host.show("Private")
    await host.set_microphone(True)
    await host.close()
    await until(lambda: not wearable.linked)
    assert (wearable.screen, wearable.listening) == ("", False)


async def test_a_silent_host_blanks_the_screen_and_stops_the_microphone(
    host, wearable, monkeypatch
):
    await host.show("Private")
    await host.set_microphone(True)
    monkeypatch.setattr(Device, "silence_ms", 20)
    await until(lambda: (wearable.screen, wearable.listening) == ("", False))


async def test_commands_may_change_during_a_session(host, wearable):
    wearable.commands = DEFAULT_COMMANDS
    wearable.describe()
    await flushed(wearable)
    assert host.commands == DEFAULT_COMMANDS
    assert len(host.events_of(Described)) == 2


async def test_a_call_is_reported_again_in_a_new_session_and_ends_with_a_reset(host, wearable):
    await call(host)
    await flushed(wearable)
    wearable.disconnect()
    with pytest.raises(LinkError):
        await host.show("Calling")
    await host.linked_again()
    assert host.events_of(CallChanged) == [CallChanged(CallState.DIALLING, NUMBER, False)] * 2
    wearable.reset()
    await host.linked_again(2)
    assert host.events_of(CallChanged)[2:] == [CallChanged(CallState.ENDED, NUMBER, False)]


async def test_a_text_stays_on_the_device_until_a_host_has_stored_it(wearable, caplog):
    def full_disk(event):
        if isinstance(event, TextReceived):
            raise OSError(event.text)

    wearable.text_received(NUMBER, "See you at six")
    taken = []
    for listener in (full_disk, taken.append, taken.append):
        async with host_on(wearable.port, listener=listener):
            await flushed(wearable)
    assert [event.text for event in taken if isinstance(event, TextReceived)] == ["See you at six"]
    assert "six" not in caplog.text


async def test_the_simulator_keeps_a_bounded_history():
    wearable = SimulatedWearable()
    wearable.receive(frames.Frame(frames.HELLO, 1, 1).encode())
    for number in range(2, 1502):
        wearable.receive(frames.Frame(frames.SHOW, 1, number, b"%d" % number).encode())
    assert (len(wearable.pages), wearable.pages[-1]) == (1000, "1501")
