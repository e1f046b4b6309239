"""The simulator as a tool, and as an independent program finds it."""

import asyncio
import math
import sys
from asyncio.subprocess import PIPE, STDOUT

import pytest

from lapel_bridge.errors import LapelError
from lapel_bridge.sim.modem import SimulatedModem
from lapel_bridge.sim.modem.console import run_command
from lapel_bridge.sim.modem.faults import CONDITIONS, EFFECTS, STEPS, Fault
from tests.modem.helpers import ALICE, BOB, driver, opened
from tests.support import ROOT, lapel, program, until

LONG = "The quick brown fox jumps over the lazy dog. " * 5


async def test_gammu_can_use_it(tmp_path):
    gammu = program("gammu")

    async def run(*arguments, prepare=lambda sim: None):
        async with SimulatedModem() as sim:
            prepare(sim)
            config = tmp_path / f"{id(sim)}.ini"
            config.write_text(f"[gammu]\ndevice={sim.port}\nconnection=at\n")
            process = await asyncio.create_subprocess_exec(
                gammu, "-c", config, *arguments, stdout=PIPE, stderr=STDOUT, env={"LANG": "C.UTF-8"}
            )
            sim.output = (await process.communicate())[0].decode()
            assert process.returncode == 0, sim.output
            return sim

    def in_call(sim):
        sim.calls.dial(ALICE)

    identify, long, unicode, dial, cancel, read = await asyncio.gather(
        run("identify"),
        run("sendsms", "TEXT", ALICE, "-len", "400", "-text", LONG),
        run("sendsms", "TEXT", ALICE, "-unicode", "-text", "привет 😀"),
        run("dialvoice", ALICE),
        run("cancelcall", prepare=in_call),
        run("getallsms", prepare=lambda sim: sim.text(BOB, "5€ for Zoë")),
    )
    assert "Simulated modem" in identify.output
    assert [(sent.number, sent.text) for sent in long.sent] == [(ALICE, LONG)]
    assert [sent.text for sent in unicode.sent] == ["привет 😀"]
    assert (dial.dialled, cancel.in_call) == ([ALICE], False)
    assert "5€ for Zoë" in read.output
    assert BOB in read.output


async def test_the_command_serves_a_port_and_reads_console_input(tmp_path):
    port = tmp_path / "modem"
    arguments = ["-m", "lapel", "sim", "modem", "--personality", "ec25", "--port", port]
    process = await asyncio.create_subprocess_exec(
        sys.executable, *arguments, stdin=PIPE, stdout=PIPE, stderr=STDOUT
    )
    try:
        assert await process.stdout.readline() == f"EC25 on {port}\n".encode()
        async with opened(driver(str(port), timing={"command": 10, "probe": 5}), None) as phone:
            process.stdin.write(f"nonsense\ntext {BOB} on my way\n".encode())
            await until(lambda: phone.texts == ["on my way"])
            assert (await phone.modem.send_text(BOB, "good")).ok
    finally:
        output, _ = await process.communicate(b"quit\n")
    assert b"'nonsense' is not understood" in output
    assert f"Sent to {BOB}: good".encode() in output
    assert (process.returncode, port.is_symlink()) == (0, False)


def test_the_manual_names_every_fault_and_step():
    manual = (ROOT / "docs" / "modems.md").read_text()
    assert [name for name in (*EFFECTS, *CONDITIONS, *STEPS) if f"`{name}" not in manual] == []


def test_a_wrong_fault_stops_the_command_with_one_sentence():
    result = lapel("sim", "modem", "--fault", "explode")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "no-signal" in result.stderr


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ("silence", Fault("silence")),
        ("late 2.5 on send x3", Fault("late", "2.5", "send", 3)),
        ("error on dial always", Fault("error", "", "dial", math.inf)),
        ("notice +CREG: 0 on AT+CSQ", Fault("notice", "+CREG: 0", "AT+CSQ")),
        ("pin 1234", Fault("pin", "1234")),
    ],
)
def test_faults_are_short_strings(written, fault):
    assert Fault.parse(written) == fault


@pytest.mark.parametrize(
    "order",
    ["answer", "hangup", "ring Bob", "text Bob", "fault late", "fault silence on fire", "wait x"],
)
async def test_an_invalid_console_command_is_refused(order):
    with pytest.raises(LapelError):
        run_command(SimulatedModem(), order)
