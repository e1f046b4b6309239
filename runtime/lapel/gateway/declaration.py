"""Parses and validates what a device declares about itself."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from lapel.devices.profiles import Profile
from lapel.gateway.errors import invalid

MAX_CAPABILITIES = 64
_LENGTHS = {"name": 80, "type": 40, "purpose": 200, "profile": 80}
_MAX_CAPABILITY_LENGTH = 80
_TEXT_ONLY_TYPES = ("glasses", "watch")
_NEVER_DECLARED = {"call", "sms"}
"""Only a modem or a wearable of this board gives a device these."""


@dataclass(frozen=True)
class Declaration:
    """A field that was not declared is None."""

    name: str | None = None
    type: str | None = None
    purpose: str | None = None
    profile: str | None = None
    capabilities: frozenset[str] | None = None
    hidden: bool | None = None

    def updated(self, newer: "Declaration") -> "Declaration":
        return replace(self, **{key: new for key, new in vars(newer).items() if new is not None})

    def capabilities_with(self, profile: Profile | None) -> frozenset[str]:
        """A display can show pictures, unless it is known to be a text HUD."""
        if self.capabilities is None:
            has = {"display": profile and profile.has_display, "images": profile and profile.images}
            return frozenset(name for name, present in has.items() if present)
        own = self.capabilities - _NEVER_DECLARED
        text_only = (
            "hud" in own or self.type in _TEXT_ONLY_TYPES or (profile and not profile.images)
        )
        return own | {"images"} if "display" in own and not text_only else own


def read_declaration(table: Mapping[str, Any]) -> Declaration:
    """Unknown fields and capabilities are no error, as Yodel requires."""
    capabilities, hidden = table.get("capabilities"), table.get("hidden")
    if capabilities is not None:
        if not (
            isinstance(capabilities, list)
            and len(capabilities) <= MAX_CAPABILITIES
            and all(isinstance(each, str) for each in capabilities)
        ):
            raise invalid(
                f"capabilities must be a list of at most {MAX_CAPABILITIES} names.",
                "invalid_capabilities",
            )
        names = (one_line(each, "A capability", _MAX_CAPABILITY_LENGTH) for each in capabilities)
        capabilities = frozenset(filter(None, names))
    if not isinstance(hidden, bool | None):
        raise invalid("hidden must be true or false.")
    texts = {key: one_line(table.get(key), key, limit) for key, limit in _LENGTHS.items()}
    return Declaration(**texts, capabilities=capabilities, hidden=hidden)


def one_line(value: object, what: str, limit: int) -> str | None:
    """Text that will be spoken and shown elsewhere, so it loses its control characters."""
    if value is None:
        return None
    if not isinstance(value, str) or len(value) > limit:
        raise invalid(f"{what} must be text of at most {limit} characters.")
    kept = (c for c in " ".join(value.split()) if unicodedata.category(c) not in ("Cc", "Cf", "Cs"))
    return "".join(kept).strip() or None
