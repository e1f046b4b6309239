"""The modem drivers' timeouts and intervals."""

from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Timing:
    """In seconds."""

    command: float = 5.0
    """For the result of an ordinary command."""
    dial: float = 20.0
    """For the result of dialling, answering or hanging up."""
    confirm: float = 3.0
    """For the list of calls to confirm that result."""
    grace: float = 2.0
    """For the rest of a reply, or before a text gives way to something urgent."""
    probe: float = 1.0
    """For the reply to a probe. After three misses the modem counts as silent."""
    quiet: float = 0.2
    """Without a result, before we trust that no stale one is still coming."""
    poll: float = 0.5
    """Between polls of the list of calls."""
    ring: float = 10.0
    """Without a ring, before an unlisted caller has given up."""
    check: float = 20.0
    """Between checks on an idle modem and its stored texts."""
    retry: float = 1.0
    """Between attempts to reconnect."""
    press: float = 1.5
    """On the power key: enough to start any module, too short to stop a SIM7600."""
    boot: float = 40.0
    """For a module to start after its power key."""
    parts: float = 3600.0
    """For the missing parts of a long text."""

    def scaled(self, factor: float) -> "Timing":
        return Timing(**{name: seconds * factor for name, seconds in asdict(self).items()})
