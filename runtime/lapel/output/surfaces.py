"""Which surfaces a reply goes to."""

from collections.abc import Collection
from enum import StrEnum

from lapel.core.turn import Force, Kind, Reply
from lapel.output.hud import characters

LONG_NARRATIVE = 1_500


class Surface(StrEnum):
    HUD = "hud"
    VOICE = "voice"
    FILE = "file"
    TASK = "task"


_FORCED = {
    Force.HUD: [Surface.HUD],
    Force.VOICE: [Surface.VOICE],
    Force.BOTH: [Surface.HUD, Surface.VOICE],
}


def choose(
    reply: Reply, available: Collection[Surface], force: Force | None = None
) -> list[Surface]:
    """The surfaces for `reply`, the main one first. `force` is the device's setting."""
    chosen = [surface for surface in _for_text(reply, available, force) if surface in available]
    if Surface.FILE in available and (reply.attachments or is_long(reply)):
        chosen.append(Surface.FILE)
    return chosen or [Surface.TASK]


def forced(reply: Reply, force: Force | None) -> Force | None:
    """The override in effect. Questions ignore any, and alerts ignore the device's."""
    if reply.question:
        return None
    return reply.force or (None if reply.kind is Kind.ALERT else force)


def is_alert(reply: Reply) -> bool:
    return reply.kind is Kind.ALERT and not reply.question


def is_long(reply: Reply) -> bool:
    """Whether the text is long enough to push as a file too."""
    return reply.kind is Kind.NARRATIVE and len(characters(reply.text)) > LONG_NARRATIVE


def _for_text(reply: Reply, available: Collection[Surface], force: Force | None) -> list[Surface]:
    if not reply.text.strip():
        return [Surface.HUD] if reply.screen else []
    force = forced(reply, force)
    if force and any(surface in available for surface in _FORCED[force]):
        return _FORCED[force]
    if reply.question or reply.kind is Kind.ALERT:
        return [Surface.HUD, Surface.VOICE]
    if reply.kind is Kind.NARRATIVE:
        return [Surface.VOICE, Surface.HUD]
    return [Surface.HUD] if Surface.HUD in available else [Surface.VOICE]
