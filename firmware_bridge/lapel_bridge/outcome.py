"""The result of an action on a modem or a wearable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self


class Verdict(StrEnum):
    SUCCEEDED = "succeeded"
    FAILED = "failed"  # certainly did not happen
    UNCERTAIN = "uncertain"  # may have happened, so it is never tried again
    PARTIAL = "partial"  # some parts of a long message were confirmed


class Reason(StrEnum):
    """Why an action did not succeed. The runtime has words for each."""

    UNREACHABLE = "unreachable"  # the modem or wearable is unplugged, restarting or silent
    NO_SIM = "no_sim"
    SIM_LOCKED = "sim_locked"
    SIM_BUSY = "sim_busy"
    NO_SIGNAL = "no_signal"
    EMERGENCY_ONLY = "emergency_only"
    NO_VOICE_SERVICE = "no_voice_service"  # registered, but calls drop at once: VoLTE or firmware
    NO_SERVICE_CENTRE = "no_service_centre"
    NETWORK = "network"
    BARRED = "barred"
    BAD_NUMBER = "bad_number"
    BUSY = "busy"
    NO_ANSWER = "no_answer"
    IN_CALL = "in_call"
    NO_CALL = "no_call"
    TOO_LONG = "too_long"
    NO_CONFIRMATION = "no_confirmation"
    NOT_RECORDED = "not_recorded"  # the journal could not be written
    INTERRUPTED = "interrupted"  # the loop stopped while the action was in flight
    UNSUPPORTED = "unsupported"
    NOT_ALLOWED = "not_allowed"  # a rig or an allow-list forbids the number
    REFUSED = "refused"  # the device said no, and gave no reason that we know


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    reason: Reason | None = None
    data: Mapping[str, Any] = field(default_factory=dict)
    """What a command returned, as JSON: a battery level, search results."""

    @property
    def ok(self) -> bool:
        return self.verdict is Verdict.SUCCEEDED

    @classmethod
    def succeeded(cls, **data: Any) -> Self:
        return cls(Verdict.SUCCEEDED, None, data)

    @classmethod
    def failed(cls, reason: Reason) -> Self:
        return cls(Verdict.FAILED, reason)

    @classmethod
    def uncertain(cls, reason: Reason = Reason.NO_CONFIRMATION) -> Self:
        return cls(Verdict.UNCERTAIN, reason)
