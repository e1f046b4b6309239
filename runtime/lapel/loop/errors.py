"""Errors that the loop survives."""

import logging

from lapel.core.errors import LapelError

log = logging.getLogger(__name__)


def report(error: BaseException) -> str:
    """Log the error, and return a sentence for whoever asked."""
    if isinstance(error, LapelError):
        log.warning("%s", error)
        return str(error)
    # Its message may quote the user, so it is logged only when debugging.
    sentence = f"Lapel hit a fault of its own ({type(error).__name__}); --verbose shows where."
    log.error("%s", sentence)
    log.debug("The fault:", exc_info=error)
    return sentence
