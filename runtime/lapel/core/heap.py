"""Keep glibc's heap small. With another C library these do nothing."""

import ctypes

_M_ARENA_MAX = -8


def share_between_threads() -> None:
    """Each thread would get a heap of its own, and the recogniser's fragments as it works."""
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_M_ARENA_MAX, 1)


def give_back() -> None:
    """What is freed, tens of megabytes after an utterance, is kept unless glibc is asked."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
