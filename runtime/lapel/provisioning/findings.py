"""The result of one check."""

import re
from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    OK = "ok"
    WARNING = "warning"  # Lapel runs, but does less than its owner may think
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    part: str
    status: Status
    detail: str
    fix: str = ""
    device: str | None = None


def ok(part: str, detail: str) -> Finding:
    return Finding(part, Status.OK, detail)


def warning(part: str, problem: object) -> Finding:
    return _from_error(part, Status.WARNING, str(problem))


def failed(part: str, problem: object) -> Finding:
    return _from_error(part, Status.FAILED, str(problem))


def _from_error(part: str, status: Status, sentence: str) -> Finding:
    """Lapel's errors all give the cause, a semicolon, and the fix."""
    sentence = re.sub(r"(?i)(?<=pin=)\w+", "…", sentence)  # a mistyped setting may be quoted
    cause, _, fix = sentence.partition("; ")
    fix = fix or "see docs/troubleshooting.md."
    return Finding(part, status, f"{cause.removesuffix('.')}.", fix[0].upper() + fix[1:])
