"""Frame and Halo. What the host sends runs in a real Lua 5.4, against a model of `frame`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from lapel_bridge.displays import brilliant
from lapel_bridge.errors import needs_extra
from lapel_bridge.sim.displays.panel import ASCII, Panel, by_glyph, rows_to_page
from lapel_bridge.sim.peripheral import NOTIFY, WRITE

_FRAME_WIDTHS = by_glyph(
    {
        5: "!'i|ı", 6: ".:¡·", 8: ",;l", 9: "[", 10: "(]ł", 11: ")`jrÍìí", 12: "I{}Ì", 13: ' "c',
        14: "?Jt¢¿ç", 15: "357\\fs°Ïïš", 16: "12CLezÇÉÎéîñûƒ", 17: "$-69EFSZu~«µ»ÈÊËèêëõùúüŠž",
        18: "048BGPbdhknopq£×ÞðòóôöøþŽ€", 19: "#+<=>DHKNUavÑÙÚÛÜßàáâãäå÷Ł",
        20: "&ORT^gxy±ÒÓÔÕÖØýÿ", 21: "*VX", 22: "AQ¥ÀÐÝŸ", 23: "MWYÁÂÃÄÅ", 25: "_", 28: "m©",
        29: "®æ", 30: "wŒœ", 31: "@", 32: "Æ", 34: "%",
    }
)  # fmt: skip

# Each statement runs as a coroutine, which `frame.sleep` suspends until something happens.
_RUNTIME = b"""
frame.sleep = function(seconds) assert(seconds > 0, "deep sleep") coroutine.yield() end
local running
local function step()
  if not running then return end
  local ok, problem = coroutine.resume(running)
  if coroutine.status(running) == "dead" then running = nil end
  if not ok then return tostring(problem) end
end
local function run(source)
  if running then return "Lua was sent while a script runs" end
  local chunk, problem = load(source)
  if not chunk then return problem end
  running = coroutine.create(chunk)
  return step()
end
-- Callbacks stay on this side: lupa crashes on a function that outlives its coroutine.
local callbacks = {}
local function register(event) return function(callback) callbacks[event] = callback end end
frame.bluetooth.receive_callback = register("data")
frame.imu = {tap_callback = register("tap")}
frame.button = frame.display.clear and {single = register("button")}
local function fire(event, ...)
  if callbacks[event] then callbacks[event](...) end
  return step()
end
return run, step, fire, function() running = nil end
"""


class _Glasses(Panel, ABC):
    services: Mapping[str, Mapping[str, list[str]]] = {
        brilliant.SERVICE: {brilliant.WRITE: WRITE, brilliant.NOTIFY: NOTIFY}
    }
    advertised = (brilliant.SERVICE,)
    needs_pairing = True
    listening = False
    busy = 0
    """How many of the script's sends will find the radio busy."""
    overflows = False

    def __init__(self, name: str, mtu: int = 247) -> None:
        super().__init__(name, mtu=mtu)
        self._boot()

    def restart(self) -> None:
        super().restart()
        self._boot()

    def run(self, source: bytes) -> None:
        self._report(self._run(source))

    def tap(self) -> None:
        self._fire("tap", b"single")

    def hear(self, pcm: bytes) -> None:
        if self.listening:
            self._sound += pcm
            self._report(self._step())

    def on_disconnect(self) -> None:
        self._report(self._step())

    def on_write(self, uuid: str, data: bytes) -> None:
        if data[:1] == b"\x01":
            self._fire("data", data[1:])
        elif data == b"\x03":
            self._break()
        elif self.expect(data and min(data) >= 0x20, f"control bytes in the Lua {data!r}"):
            self.run(data)

    @abstractmethod
    def _display(self) -> dict[bytes, Any]: ...

    def _boot(self) -> None:
        with needs_extra("dev", "A simulated Frame or Halo"):
            lupa = import_module("lupa.lua54")

        self._rows: dict[int, str] = {}
        self._sound = b""
        self.lua: Any = lupa.LuaRuntime(encoding=None)
        api = {
            b"battery_level": lambda: self.battery,
            b"bluetooth": {
                b"is_connected": lambda: self.connected,
                b"max_length": lambda: self.mtu - 4,
                b"send": self._send,
            },
            b"display": self._display(),
            b"microphone": {b"start": self._start, b"stop": self._stop, b"read": self._read},
        }
        self.lua.globals()[b"frame"] = self.lua.table_from(api, recursive=True)
        self.lua.globals()[b"print"] = lambda value: self._say(str(value))
        self._run, self._step, self._call_back, self._break = self.lua.execute(_RUNTIME)

    def _fire(self, event: str, *arguments: bytes) -> None:
        self._report(self._call_back(event.encode(), *arguments))

    def _report(self, problem: bytes | None) -> None:
        if problem:
            self.violations.append(problem.decode(errors="replace"))
            self._say(self.violations[-1])

    def _say(self, text: str) -> None:
        self.notify(brilliant.NOTIFY, text.encode())

    def _send(self, data: bytes) -> None:
        self.expect(len(data) <= self.mtu - 4, "a send beyond max_length")
        if self.busy:
            self.busy -= 1
            raise RuntimeError("bluetooth is busy")
        self.notify(brilliant.NOTIFY, b"\x01" + data)

    def _start(self, options: Any) -> None:
        self.expect(not self.listening, "the microphone was started twice")
        self.expect((options[b"sample_rate"], options[b"bit_depth"]) == (16000, 16), "wrong PCM")
        self.listening = True

    def _stop(self) -> None:
        self.listening, self._sound = False, b""

    def _read(self, size: int) -> bytes | None:
        self.expect(size > 0 and size % 2 == 0, "an odd read of the microphone")
        data, self._sound = self._sound[:size], self._sound[size:]
        return data if self.listening else None


class Frame(_Glasses):
    """Draws on a hidden buffer, and swaps."""

    def _display(self) -> dict[bytes, Any]:
        return {b"text": self._text, b"show": self._show}

    def _text(self, text: bytes, x: int, y: int) -> None:
        self.expect(1 <= x <= 640 and 1 <= y <= 400, "text off the panel")
        self._rows[y] = self.decode_glyphs(text, "".join(_FRAME_WIDTHS))

    def _show(self) -> None:
        rows, self._rows = self._rows, {}
        self.screen = "" if rows == {1: " "} else rows_to_page(rows, top=1, pitch=50)
        self.overflows = any(
            y + 48 > 400 or sum(_FRAME_WIDTHS[char] + 4 for char in row) - 3 > 640
            for y, row in rows.items()
        )


class Halo(_Glasses):
    """Draws at once, on a round panel that starts dark."""

    _lit = False
    _font = 8

    def press(self) -> None:
        self._fire("button")

    def _display(self) -> dict[bytes, Any]:
        return {
            b"power_save": self._power_save,
            b"set_font": self._set_font,
            b"clear": self._clear,
            b"text": self._text,
        }

    def _power_save(self, on: bool) -> None:
        self._lit = not on

    def _set_font(self, font: int, size: int, scale: int) -> None:
        self.expect(font in (0, 1) and size % 8 == 0, "no such font")
        self._font = size * scale

    def _clear(self, colour: int) -> None:
        self._rows, self.screen, self.overflows = {}, "", False

    def _text(self, text: bytes, x: int, y: int) -> None:
        self._rows[y] = row = self.decode_glyphs(text, ASCII)
        if self.expect(self._lit, "text on a sleeping panel"):
            self.screen = "\n".join(self._rows[y] for y in sorted(self._rows))
        self.overflows |= any(
            math.hypot(across - 129, down - 129) > 128
            for across in (x, x + len(row) * self._font)
            for down in (y, y + self._font)
        )
