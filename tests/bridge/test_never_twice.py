import asyncio
import random
from collections import Counter

import pytest

from lapel_bridge.protocol import frames
from lapel_bridge.protocol.session import Timing
from lapel_bridge.protocol.transport import Transport
from lapel_bridge.reports import Outcome, Reason, Verdict
from lapel_bridge.sim.pty import Pty
from lapel_bridge.sim.wearable import SimulatedWearable
from lapel_bridge.sim.wearable.commands import CALL, HANG_UP, SMS
from tests.bridge.helpers import NUMBER, call, flushed, host_on, lose
from tests.support import until

DIALLED_ONCE = [(CALL.name, {"number": NUMBER})]


async def test_the_device_runs_its_own_command(host, wearable):
    assert await call(host) == Outcome.succeeded()
    assert wearable.invoked == DIALLED_ONCE


async def test_a_key_runs_once_however_often_it_is_given(host, wearable):
    outcomes = [*await asyncio.gather(call(host), call(host)), await call(host)]
    assert outcomes == [Outcome.succeeded()] * 3
    assert wearable.invoked == DIALLED_ONCE


@pytest.mark.parametrize("kind", [frames.ACK, frames.RESULT])
async def test_a_lost_frame_is_resent_without_dialling_again(host, wearable, kind):
    lost = lose(wearable, kind, times=1)
    assert (await call(host)).ok
    assert lost
    assert wearable.invoked == DIALLED_ONCE


async def test_a_device_that_dials_and_silently_reboots_is_not_asked_again(host, wearable):
    """It has forgotten the number of the frame, and the host, hearing nothing, sends it again."""
    wearable.lose = lambda frame: True
    wearable.lose_reply()
    calling = asyncio.create_task(call(host))
    await until(lambda: wearable.invoked)
    wearable.lose = lambda frame: False
    assert await calling == Outcome.uncertain()
    await host.linked_again()
    assert await call(host) == Outcome.uncertain()
    assert wearable.invoked == DIALLED_ONCE


async def test_a_frame_from_before_the_host_restarted_does_nothing(wearable, monkeypatch):
    received, receive = [], wearable._firmware.receive
    monkeypatch.setattr(wearable._firmware, "receive", lambda d: received.append(d) or receive(d))
    async with host_on(wearable.port) as host:
        await call(host)
    (invocation,) = [
        f for f in frames.Decoder().feed(b"".join(received)) if f.kind == frames.INVOKE
    ]
    async with host_on(wearable.port) as host:
        wearable.receive(invocation.encode())
        assert wearable.invoked == DIALLED_ONCE
        assert (await call(host, "a new call")).ok
    assert len(wearable.invoked) == 2


async def test_a_session_is_offered_only_once():
    """Or a device could reopen it after a reset, with its numbers forgotten."""
    decoder, hellos = frames.Decoder(), []
    port = Pty(lambda data: hellos.extend(decoder.feed(data)))
    async with host_on(port.path, Timing(answer=0.02, retry=0.001)):
        sessions = await until(lambda: hellos[5:] and [hello.session for hello in hellos])
    port.close()
    assert len(set(sessions)) == len(sessions)


async def test_a_command_that_never_ends_is_uncertain(wearable):
    description = wearable._description()
    description["commands"] = [{"name": CALL.name, "timeout": 1}]
    wearable._firmware.describe(description)
    wearable.handlers[CALL.name] = lambda arguments: None
    async with host_on(wearable.port) as host:
        assert await call(host) == Outcome.uncertain()
    assert wearable.invoked == DIALLED_ONCE


@pytest.mark.parametrize("interruption", ["unplug", "close"])
async def test_an_interrupted_command_is_uncertain(host, wearable, interruption):
    wearable.handlers[CALL.name] = lambda arguments: None
    calling = asyncio.create_task(call(host))
    await until(lambda: wearable.invoked)
    if interruption == "unplug":
        wearable.unplug()
    else:
        await host.close()
    assert await calling == Outcome.uncertain()


async def test_a_command_that_crashes_is_uncertain(host, wearable):
    wearable.handlers[CALL.name] = lambda arguments: 1 / 0
    assert await call(host) == Outcome.uncertain()


async def test_the_device_s_reason_is_passed_on(host, wearable):
    wearable.handlers[CALL.name] = lambda arguments: Outcome.failed(Reason.NO_SIGNAL)
    assert await call(host) == Outcome.failed(Reason.NO_SIGNAL)


async def test_what_was_never_sent_has_failed_and_is_not_sent_later(host, wearable):
    assert await host.invoke("no.such", {}, "a") == Outcome.failed(Reason.UNSUPPORTED)
    assert await host.invoke(SMS.name, {"text": b""}, "b") == Outcome.failed(Reason.UNSUPPORTED)
    assert await host.invoke(SMS.name, {"text": "x" * 20_000}, "c") == Outcome.failed(
        Reason.TOO_LONG
    )
    wearable.unplug()
    await until(lambda: not host.linked)
    assert await call(host) == Outcome.failed(Reason.UNREACHABLE)
    wearable.plug()
    await host.linked_again()
    await flushed(wearable)
    assert wearable.invoked == []


async def test_a_slow_command_holds_up_neither_pages_nor_other_commands(host, wearable):
    wearable.handlers[SMS.name] = lambda arguments: None
    sending = asyncio.create_task(host.invoke(SMS.name, {"number": NUMBER, "text": "Hi"}, "a"))
    await until(lambda: wearable.invoked)
    await host.show("Sending")
    assert (await host.invoke(HANG_UP.name, {}, "b")).ok
    assert not sending.done()


class LossyTransport(Transport):
    """Loses and damages frames both ways, and now and then reboots the device."""

    name = "a bad wire"

    def __init__(self, wearable, rng):
        super().__init__()
        self.wearable, self.rng = wearable, rng
        wearable.transmit = lambda data: self.carry(data, self.on_data)

    def carry(self, data, deliver):
        loop, roll = asyncio.get_running_loop(), self.rng.random()
        if roll < 0.1:
            loop.call_soon(deliver, data[: self.rng.randrange(len(data))])
        elif roll > 0.2:
            loop.call_soon(deliver, data)
        if self.rng.random() < 0.03:
            loop.call_soon(self.wearable.reset)

    async def write(self, data):
        self.carry(data, self.wearable.receive)

    async def open(self):
        self.up.set()

    async def close(self):
        self.up.clear()


async def test_on_a_bad_wire_with_reboots_every_verdict_is_true():
    async def trial(seed):
        async with SimulatedWearable([CALL]) as wearable:
            transport = LossyTransport(wearable, random.Random(seed))
            async with host_on(transport, Timing(answer=0.05, heartbeat=0.02, retry=0.001)) as host:
                verdicts = {}
                for number in map(str, range(25)):
                    await until(lambda: host.linked)
                    outcome = await host.invoke(CALL.name, {"number": number}, number)
                    verdicts[number] = outcome.verdict
        runs = Counter(arguments["number"] for _, arguments in wearable.invoked)
        return {(verdict, runs[number]) for number, verdict in verdicts.items()}

    seen = set().union(*await asyncio.gather(*map(trial, range(20))))
    assert seen - {(Verdict.FAILED, 0)} == {
        (Verdict.SUCCEEDED, 1),
        (Verdict.UNCERTAIN, 1),
        (Verdict.UNCERTAIN, 0),
    }
