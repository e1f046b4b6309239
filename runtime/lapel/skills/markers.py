"""The hardware markers that open a reply: checked, invoked and stripped."""

import asyncio
import re
from dataclasses import replace

from lapel.core.tags import Marker, scrub, split_markers
from lapel.core.turn import Reply
from lapel.skills.origin import Origin
from lapel_bridge.reports import Verdict

MAX_MARKERS = 8
SECONDS = 10.0
"""For all of one reply's markers."""


def path_of(command: str) -> str:
    """ "/display/brightness" for `display.brightness`."""
    return "/" + "/".join(filter(None, re.split(r"[./]", command)))


async def apply(origin: Origin, reply: Reply, *, strict: bool) -> tuple[Reply, set[Verdict]]:
    """The reply without any tag or marker, and the verdicts of its markers.

    A marker that names none of the device's commands fails if `strict`, and is otherwise ignored.
    """
    markers, text = split_markers(reply.text)
    names = {path_of(command.name).lower(): command.name for command in origin.commands}
    known = [(names[path], m) for m in markers if (path := path_of(m.path).lower()) in names]
    deadline = asyncio.get_running_loop().time() + SECONDS
    verdicts = {await _invoke(origin, *each, deadline) for each in known[:MAX_MARKERS]}
    if len(known) > MAX_MARKERS or (strict and len(known) < len(markers)):
        verdicts.add(Verdict.FAILED)
    screen = tuple(filter(None, map(scrub, reply.screen)))
    return replace(reply, text=scrub(text), screen=screen), verdicts


async def _invoke(origin: Origin, command: str, marker: Marker, deadline: float) -> Verdict:
    if marker.arguments is None or asyncio.get_running_loop().time() >= deadline:
        return Verdict.FAILED
    try:
        async with asyncio.timeout_at(deadline):
            return (await origin.invoke(command, marker.arguments)).verdict
    except TimeoutError:
        return Verdict.UNCERTAIN
