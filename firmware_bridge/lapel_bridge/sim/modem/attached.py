"""The "sim" backend."""

from contextlib import AsyncExitStack

from lapel_bridge.events import Listener
from lapel_bridge.modem.at.driver import AtModem
from lapel_bridge.modem.options import Options
from lapel_bridge.sim.modem.modem import SimulatedModem


class AttachedModem(AtModem):
    """The real AT driver, on the port of a simulator that it starts and stops."""

    def __init__(self, options: Options, model: str = "generic") -> None:
        super().__init__("", options)
        self.simulator = SimulatedModem(model)
        self._running = AsyncExitStack()

    async def open(self, listener: Listener) -> None:
        await self._running.enter_async_context(self.simulator)
        self._port = self.simulator.port
        if self.simulator.audio_port and self._options.audio in ("", "usb"):
            self._audio.setting = self.simulator.audio_port
        await super().open(listener)

    async def close(self) -> None:
        await super().close()
        await self._running.aclose()
