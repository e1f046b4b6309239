"""Re-exports the error classes, which the runtime shares with the drivers."""

from lapel_bridge.errors import LapelError, LinkError, needs_extra

__all__ = ["LapelError", "LinkError", "needs_extra"]
