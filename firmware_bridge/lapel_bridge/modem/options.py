"""The options of the `modem` setting."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from lapel_bridge.errors import LapelError
from lapel_bridge.modem.timing import Timing

# Each option's pattern, and how to describe it.
_OPTIONS = {
    "baud": (r"[1-9][0-9]{2,6}", "a speed such as 115200"),
    "power_key": (r"[0-9]{1,2}", "a GPIO number such as 6"),
    "pin": (r"[0-9]{4,8}", "4 to 8 digits"),
    "audio": (r"handset|speaker|usb|/.+", "handset, speaker, usb or the path of the audio port"),
    "reports": (r"yes|no", "yes or no"),
    "patience": (r"(?=.*[1-9])[0-9]{1,2}(\.[0-9]+)?", "a factor such as 2 or 0.5"),
}


@dataclass(frozen=True)
class Options:
    baud: int = 115_200
    power_key: int | None = None
    pin: str = field(default="", repr=False)
    audio: str = ""
    reports: bool = True
    timing: Timing = field(default_factory=Timing)
    send_timeout: float = 120.0

    @property
    def call_timeout(self) -> float:
        return min(self.send_timeout, self.timing.dial)


def read_options(query: str, send_timeout: float, allowed: tuple[str, ...] = ()) -> Options:
    """Read what follows the question mark. No message repeats a value, which may be the PIN."""
    allowed = allowed or tuple(_OPTIONS)
    given = {}
    for pair in filter(None, query.split("&")):
        name, _, value = pair.partition("=")
        if name not in allowed:
            shown = re.split(r"[^A-Za-z_-]", name)[0]
            raise LapelError(f"This modem has no option {shown!r}; it takes {', '.join(allowed)}.")
        pattern, expected = _OPTIONS[name]
        given[name] = unquote(value)
        if not re.fullmatch(pattern, given[name]):
            raise LapelError(f"The modem option {name} is not valid; give {expected}.")
    return Options(
        baud=int(given.get("baud", Options.baud)),
        power_key=int(given["power_key"]) if "power_key" in given else None,
        pin=given.get("pin", ""),
        audio=given.get("audio", ""),
        reports=given.get("reports") != "no",
        timing=Timing().scaled(float(given.get("patience", 1))),
        send_timeout=send_timeout,
    )
