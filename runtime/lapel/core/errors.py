"""One family of errors serves the runtime and the drivers."""

from lapel_bridge.errors import LapelError, LinkError, needs_extra

__all__ = ["LapelError", "LinkError", "needs_extra"]
