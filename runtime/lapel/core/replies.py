"""What Lapel says, before any surface is chosen for it."""

from dataclasses import dataclass, replace
from enum import StrEnum


class Kind(StrEnum):
    SHORT = "short"
    STATUS = "status"
    NARRATIVE = "narrative"
    ALERT = "alert"


class Force(StrEnum):
    VOICE = "voice"
    HUD = "hud"
    BOTH = "both"


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes
    media_type: str = "application/octet-stream"


@dataclass(frozen=True)
class Reply:
    text: str
    """The full wording, as a voice says it."""
    kind: Kind = Kind.SHORT
    attachments: tuple[Attachment, ...] = ()
    force: Force | None = None
    question: bool = False
    """An answer is awaited: it goes to both HUD and voice, and is paged rather than cut."""
    screen: tuple[str, ...] = ()
    """Compact wording for the HUD, never cut. Each entry starts a line and stays on one page."""

    def format(self, **values: object) -> "Reply":
        """Fill in a template, as `str.format` does. Braces in the values stay text."""
        screen = tuple(line.format(**values) for line in self.screen)
        return replace(self, text=self.text.format(**values), screen=screen)
