"""A simulated cellular modem and network on a pseudo-terminal, with fault injection."""

from lapel_bridge.sim.modem.modem import SimulatedModem

__all__ = ["SimulatedModem"]
