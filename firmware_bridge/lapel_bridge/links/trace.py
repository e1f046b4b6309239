"""The `lapel.wire` logger: every byte of every link, at DEBUG.

That includes messages and numbers, so it is off, and apart from the ordinary log, until it is given
a level and a handler.
"""

import logging

wire = logging.getLogger("lapel.wire")
wire.setLevel(logging.INFO)
wire.propagate = False


def trace(port: str, direction: str, data: bytes) -> None:
    if wire.isEnabledFor(logging.DEBUG):
        extra = {"port": port, "direction": direction, "data": data}
        wire.debug("%s %s %r", port, direction, data, extra=extra)
