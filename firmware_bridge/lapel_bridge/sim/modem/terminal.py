"""The module's serial interface: echo, line editing, and faults on commands."""

import asyncio
import random
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from lapel_bridge.sim.modem.commands import PROMPT, Commands
from lapel_bridge.sim.modem.faults import Fault, is_step
from lapel_bridge.sim.modem.state import State

_MAX_INPUT = 4096
_SKIPS_COMMAND = ("ignore", "error", "bare-ok")


@dataclass
class Terminal:
    _state: State
    _commands: Commands
    _write: Callable[[bytes], None]
    _crash: Callable[[Fault], None]

    def __post_init__(self) -> None:
        self._input = ""
        self._held: list[str] | None = None
        """URCs that wait for the reply to go out first."""
        self._delay: asyncio.TimerHandle | None = None
        self._noise = random.Random(0)
        self.faults: list[Fault] = []
        self.wire: deque[str] = deque(maxlen=2000)
        """The latest lines: "> " and a command from the host, or "< " and a line to it."""
        self.on_line: Callable[[str], None] = lambda _: None

    def power_off(self) -> None:
        if self._delay:
            self._delay.cancel()
        self._input, self._delay, self._held = "", None, None
        self._commands.awaited_length = None

    def receive(self, data: bytes) -> None:
        if "mute" in self._state.conditions:
            return
        if self._state.is_on("E"):
            self._write(data)
        self._input = (self._input + data.decode("latin-1"))[-_MAX_INPUT:]
        self._process_input()

    def say(self, line: str) -> None:
        if self._held is not None:
            self._held.append(line)
        elif "mute" not in self._state.conditions:
            self._send([line])

    def _process_input(self) -> None:
        while not self._delay:
            prompted = self._commands.awaited_length is not None
            found = re.search("[\x1a\x1b]" if prompted else "\r", self._input)
            if not found:
                return
            line, self._input = self._input[: found.start()], self._input[found.end() :]
            if found[0] == "\x1b":
                self._commands.awaited_length = None
                self._send(["OK"])
            elif prompted:
                self._handle(f"PDU {line.strip()}")
            elif start := re.search("AT|at", line):  # whatever comes before it is ignored
                self._handle(line[start.start() :])

    def _handle(self, command: str) -> None:
        self._log(f"> {command}")
        fault = self._fault_for(command)
        self._held = []
        if fault and fault.effect in _SKIPS_COMMAND:
            self._commands.awaited_length, reply = None, []
        elif command.startswith("PDU "):
            reply = self._commands.submit(command[4:])
        else:
            reply = self._commands.run(command)
        urcs, self._held = self._held, None
        if fault:
            self._apply_fault(fault, command, reply)
        else:
            self._send(reply)
        for urc in urcs if not fault or fault.effect not in ("reset", "unplug") else ():
            self.say(urc)

    def _fault_for(self, command: str) -> Fault | None:
        fault = next((fault for fault in self.faults if is_step(command, fault.step)), None)
        if fault:
            fault.count -= 1
            if fault.count <= 0:
                self.faults.remove(fault)
        return fault

    def _apply_fault(self, fault: Fault, command: str, reply: list[str]) -> None:
        match fault.effect:
            case "late":
                loop = asyncio.get_running_loop()
                self._delay = loop.call_later(float(fault.value), self._send_late_reply, reply)
            case "error" | "false-error":
                family = "CMS" if command.startswith(("PDU", "AT+CMG", "AT+CPMS")) else "CME"
                self._send([f"+{family} ERROR: {fault.value}" if fault.value else "ERROR"])
            case "bare-ok":
                self._send(["OK"])
            case "stray-ok":
                self._send(["OK", *reply])
            case "garbage":
                self._write(self._noise.randbytes(self._noise.choice([8, 200, 3000])))
                self._send(reply)
                self._write(self._noise.randbytes(40))
            case "notice":
                head, _, tail = "\r\n".join(reply[:-1]).partition("\r\n")
                self._send([*filter(None, [head, fault.value, tail]), *reply[-1:]])
            case "reset" | "unplug":
                self._crash(fault)

    def _send_late_reply(self, reply: list[str]) -> None:
        self._delay = None
        self._send(reply)
        self._process_input()

    def _send(self, lines: list[str]) -> None:
        for line in "\r\n".join(lines).splitlines():
            self._log(f"< {line}")
        framed = (f"\r\n{line}" + ("" if line == PROMPT else "\r\n") for line in lines)
        self._write("".join(framed).encode("latin-1", "replace"))

    def _log(self, entry: str) -> None:
        self.wire.append(entry)
        self.on_line(entry)
