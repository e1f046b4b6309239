"""The report of which surfaces took a reply, and timeouts and retries for writing to them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypeVar

from lapel.core.errors import LapelError
from lapel.core.turn import Reply
from lapel.output.fitting import pages
from lapel.output.hud import Hud, characters
from lapel.output.surfaces import Surface

T = TypeVar("T")

_ATTEMPTS = 3
REPLACED = "A newer reply replaced it."

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Drop:
    surface: Surface
    reason: str


@dataclass(frozen=True)
class Delivery:
    used: tuple[Surface, ...] = ()
    dropped: tuple[Drop, ...] = ()
    """File push is in both when only some of the files went."""
    hud_characters: int = 0
    """On the fullest page that was shown."""
    hud_pages: int = 0
    hud_zone: str | None = None
    files: tuple[str, ...] = ()
    shown_on: tuple[str, ...] = ()
    """Other devices that acknowledged its picture."""

    def with_pages(self, shown: Sequence[str], hud: Hud) -> "Delivery":
        fullest = max((len(characters(page)) for page in shown), default=0)
        zone = hud.zone if shown else None
        return replace(self, hud_characters=fullest, hud_pages=len(shown), hud_zone=zone)

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self).items()
        return {key: list(value) if isinstance(value, tuple) else value for key, value in fields}


def acknowledged(reply: Reply, hud: Hud) -> Delivery:
    """The report for a reply that a gateway device has acknowledged."""
    shown, files = pages(reply, hud, spoken=False), tuple(each.name for each in reply.attachments)
    used = tuple(each for each, got in ((Surface.HUD, shown), (Surface.FILE, files)) if got)
    return Delivery(used, files=files).with_pages(shown, hud)


async def guarded(step: Awaitable[T], what: str, seconds: float) -> T:
    """Await `step`, turning a timeout or any other exception into a `LapelError`."""
    try:
        async with asyncio.timeout(seconds):
            return await step
    except LapelError:
        raise
    except TimeoutError as error:
        raise LapelError(f"{what} did not answer in time.") from error
    except Exception as error:
        # Only the type is logged, since the message may quote the reply.
        log.warning("%s failed with %s", what, type(error).__name__)
        raise LapelError(f"{what} failed unexpectedly.") from error


async def retried(step: Callable[[], Awaitable[T]], pause: float) -> T:
    for _ in range(_ATTEMPTS - 1):
        try:
            return await step()
        except LapelError:
            await asyncio.sleep(pause)
    return await step()
