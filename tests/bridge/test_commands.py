"""`lapel conform` and `lapel sim wearable`, as a firmware author runs them."""

import asyncio
import subprocess
import sys
from functools import partial

import soundfile
from click.testing import CliRunner

from lapel.cli.conform import command
from lapel_bridge.protocol import conformance
from lapel_bridge.reports import Battery, Button, Sound, Tapped
from lapel_bridge.sim.wearable import SimulatedWearable
from lapel_bridge.sim.wearable.commands import CALL
from tests.bridge.helpers import NUMBER, call, host_on
from tests.support import lapel, until


async def conform(device):
    return await asyncio.to_thread(CliRunner().invoke, command, [device], standalone_mode=False)


async def test_a_good_device_exits_with_0(wearable, monkeypatch):
    monkeypatch.setattr(conformance, "check_device", partial(conformance.check_device, watch=0.05))
    result = await conform(f"bridge:{wearable.port}")
    assert result.return_value == 0
    assert "PASS  Runs a resent invocation only once\n" in result.stdout
    assert result.stdout.endswith("13 passed, 0 failed, 1 skipped\n")


async def test_a_broken_device_exits_with_1():
    async with SimulatedWearable(profile={"lines": 0}) as wearable:
        result = await conform(f"bridge:{wearable.port}")
    assert result.return_value == 1
    assert result.stdout.splitlines()[:2] == [
        "FAIL  Answers HELLO with a valid description",
        "      description.profile.lines must be a whole number from 1 to 200",
    ]


def test_a_missing_port_exits_with_2_and_one_sentence(tmp_path):
    result = lapel("conform", f"bridge:{tmp_path}/tty")
    assert (result.returncode, result.stdout) == (2, "")
    (sentence,) = result.stderr.splitlines()
    assert "does not exist" in sentence


async def test_the_simulator_prints_its_input_runs_console_commands_and_stops_cleanly(tmp_path):
    port, sound = tmp_path / "tty", tmp_path / "a sound.wav"
    soundfile.write(sound, [0.25] * 800, 16_000)
    arguments = "-m", "lapel", "sim", "wearable", "--phone", "--port", port
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(sys.executable, *arguments, **pipes)
    try:
        assert f'display = "bridge:{port}"' in (await process.stdout.readline()).decode()
        async with host_on(str(port)) as host:
            await until(lambda: host.linked)
            await host.show("Calling\nAlice")
            await call(host)
            await host.set_microphone(True)
            process.stdin.write(
                f"battery 101\nsay {port}.wav\nsay {sound}\ntap\nbattery 7\n".encode()
            )
            await until(lambda: host.events_of(Battery))
    finally:
        process.terminate()
    output, errors = map(bytes.decode, await process.communicate())
    assert process.returncode == 0
    assert not port.is_symlink()
    assert f'│ Calling\n│ Alice\n└\n{CALL.name} {{"number": "{NUMBER}"}}\nThe orders are' in output
    assert len(errors.splitlines()) == 1
    assert host.events_of(Button | Tapped | Battery) == [
        Button(True),
        Button(False),
        Tapped(),
        Battery(7),
    ]
    assert sum(len(each.pcm) for each in host.events_of(Sound)) == 1600
