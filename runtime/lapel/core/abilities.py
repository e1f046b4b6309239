"""The phone's functions that a device may have."""

from enum import StrEnum


class Ability(StrEnum):
    """Each value is the name under which Lapel's own drivers offer it."""

    CALL = "wearables.comms.provider.call"
    SMS = "wearables.comms.native.sms"
    HANG_UP = "wearables.comms.hang_up"
    ANSWER = "wearables.comms.answer"
    TONES = "wearables.comms.tones"
    SEARCH = "contacts.search"
