"""What the setting "sim" gives: the real driver, with a simulator of its own on a pty."""

from lapel_bridge.events import Listener
from lapel_bridge.protocol.driver import BridgeWearable
from lapel_bridge.protocol.transport import SerialTransport
from lapel_bridge.sim.wearable.simulator import SimulatedWearable


class AttachedWearable(BridgeWearable):
    def __init__(self) -> None:
        super().__init__(SerialTransport("sim"))
        self.simulator = SimulatedWearable()

    async def open(self, listener: Listener) -> None:
        self.simulator.start()
        self._link.name = self.simulator.port
        try:
            await super().open(listener)
        except BaseException:
            self.simulator.stop()
            raise

    async def close(self) -> None:
        await super().close()
        self.simulator.stop()
