"""LC3 speech, through Google's liblc3. Its Python wheel is not built for ARM, but Debian's is."""

import ctypes
from contextlib import suppress
from functools import cache

from lapel_bridge.errors import LapelError

FRAME_MICROSECONDS = 10_000
RATE = 16_000
SAMPLES = 160
SIGNED_16 = 0

_FILES = "liblc3.so.1", "liblc3.so.0"


@cache
def library() -> ctypes.CDLL:
    for file in _FILES:
        with suppress(OSError):
            return ctypes.CDLL(file)
    raise LapelError(
        "The Even G1's microphone needs liblc3; run 'sudo apt install liblc3-1' "
        "(liblc3-0 on Debian 12), or name a sound device on the board."
    )


class Decoder:
    """For one stream of 10 ms frames at 16 kHz."""

    def __init__(self) -> None:
        self._library = library()
        self._state = ctypes.create_string_buffer(
            self._library.lc3_decoder_size(FRAME_MICROSECONDS, RATE)
        )
        self._library.lc3_setup_decoder(FRAME_MICROSECONDS, RATE, 0, self._state)

    def decode(self, frame: bytes) -> bytes:
        """16-bit PCM. The library conceals a damaged frame."""
        pcm = ctypes.create_string_buffer(2 * SAMPLES)
        self._library.lc3_decode(self._state, frame, len(frame), SIGNED_16, pcm, 1)
        return pcm.raw
