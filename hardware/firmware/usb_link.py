"""The board's USB serial port, taken over from the REPL."""

import select
import sys

import micropython

_MAX_READ = 256  # bytes in one read, so that a flood cannot starve the button


class UsbLink:
    connected = True  # the port cannot tell, so the host's silence has to

    def __init__(self):
        micropython.kbd_intr(-1)  # or a byte 03 in a frame would be Ctrl-C
        self._poll = select.poll()
        self._poll.register(sys.stdin, select.POLLIN)

    def read(self, wait_ms):
        data = bytearray()
        while len(data) < _MAX_READ and self._poll.poll(0 if data else wait_ms):
            data.extend(sys.stdin.buffer.read(1))
        return bytes(data)

    def write(self, data):
        sys.stdout.buffer.write(data)
