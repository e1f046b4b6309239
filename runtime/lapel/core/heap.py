"""Keep glibc's heap small. With another C library these do nothing."""

import ctypes

_M_ARENA_MAX = -8


def use_single_arena() -> None:
    """By default each thread gets its own arena, and the recogniser's becomes fragmented."""
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_M_ARENA_MAX, 1)


def trim() -> None:
    """Return freed memory to the system: tens of megabytes after an utterance."""
    if malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        malloc_trim(0)
