"""The hardware markers that open a reply: checked, invoked and stripped."""

import asyncio
import re
from dataclasses import dataclass, replace

from lapel.core.replies import Reply
from lapel.core.tags import Marker, scrub, split_markers
from lapel.skills.origin import Origin
from lapel_bridge.outcome import Outcome, Reason

MOST_MARKERS = 8
SECONDS = 10.0
"""For all of one reply's markers."""


@dataclass(frozen=True)
class Applied:
    reply: Reply
    """Without any tag or marker."""
    outcomes: tuple[Outcome, ...]
    """Of the markers that name one of the device's commands."""
    skipped: int
    """How many do not."""


def path_of(command: str) -> str:
    """ "/display/brightness" for `display.brightness`."""
    return "/" + "/".join(filter(None, re.split(r"[./]", command)))


async def apply(origin: Origin, reply: Reply) -> Applied:
    markers, text = split_markers(reply.text)
    names = {path_of(command.name).lower(): command.name for command in origin.commands}
    known = [(names[path], m) for m in markers if (path := path_of(m.path).lower()) in names]
    deadline = asyncio.get_running_loop().time() + SECONDS
    outcomes = [await _invoke(origin, *each, deadline) for each in known[:MOST_MARKERS]]
    outcomes += [Outcome.failed(Reason.UNSUPPORTED) for _ in known[MOST_MARKERS:]]
    stripped = replace(
        reply, text=scrub(text), screen=tuple(filter(None, map(scrub, reply.screen)))
    )
    return Applied(stripped, tuple(outcomes), len(markers) - len(known))


async def _invoke(origin: Origin, command: str, marker: Marker, deadline: float) -> Outcome:
    if marker.arguments is None or asyncio.get_running_loop().time() >= deadline:
        return Outcome.failed(Reason.UNSUPPORTED)
    try:
        async with asyncio.timeout_at(deadline):
            return await origin.invoke(command, marker.arguments)
    except TimeoutError:
        return Outcome.uncertain()
