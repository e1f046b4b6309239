"""Captures a running loop's wire traffic and warnings."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from lapel_bridge.links.trace import wire

_PIN_FOLLOWS = b"CPIN="


class PinMask:
    """Hides the SIM's PIN in one direction of one wire, however the bytes are split."""

    def __init__(self) -> None:
        self._tail = b""
        self._hiding = False

    def __call__(self, data: bytes) -> bytes:
        if not self._hiding and _PIN_FOLLOWS not in (self._tail + data).upper():
            self._tail = (self._tail + data)[-len(_PIN_FOLLOWS) :]
            return data
        shown = bytearray()
        for byte in (data[at : at + 1] for at in range(len(data))):
            shown += b"*" if self._hiding and byte.isdigit() else byte
            self._tail = (self._tail + byte)[-len(_PIN_FOLLOWS) :]
            self._hiding = byte not in b"\r\n" and (
                self._hiding or self._tail.upper() == _PIN_FOLLOWS
            )
        return bytes(shown)


class _Relay(logging.Handler):
    def __init__(self, level: int, listener: Callable[[logging.LogRecord], None]) -> None:
        super().__init__(level)
        self._listener = listener

    def emit(self, record: logging.LogRecord) -> None:
        self._listener(record)


@contextmanager
def wire_traffic(listener: Callable[[str, str, bytes], None]) -> Iterator[None]:
    """Tell `listener` the port, the direction ("in" or "out") and the bytes, less any PIN."""
    masks: dict[tuple[str, str], PinMask] = defaultdict(PinMask)

    def relay(record: logging.LogRecord) -> None:
        port, direction, data = (vars(record)[key] for key in ("port", "direction", "data"))
        listener(port, direction, masks[port, direction](bytes(data)))

    handler, level = _Relay(logging.DEBUG, relay), wire.level
    wire.addHandler(handler)
    wire.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        wire.setLevel(level)
        wire.removeHandler(handler)


@contextmanager
def warnings(listener: Callable[[str], None]) -> Iterator[None]:
    """Tell `listener` what the loop and its drivers warn of."""
    handler = _Relay(logging.WARNING, lambda record: listener(record.getMessage()))
    with ExitStack() as undo:
        for logger in map(logging.getLogger, ("lapel", "lapel_bridge")):
            logger.addHandler(handler)
            undo.callback(logger.removeHandler, handler)
        yield
