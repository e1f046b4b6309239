"""Matching delivery reports to the texts that we sent."""

from collections import deque
from dataclasses import dataclass

from lapel_bridge.modem.sms.pdu import Report
from lapel_bridge.reports import Listener, TextDelivered

_HISTORY = 100
_COMPARED_DIGITS = 7  # the network may use another prefix


@dataclass(eq=False)
class _Awaited:
    number: str
    references: set[int]

    def matches(self, report: Report) -> bool:
        digits = report.recipient.lstrip("+")[-_COMPARED_DIGITS:]
        return report.reference in self.references and self.number.endswith(digits)


class Deliveries:
    """A text is delivered once all its parts are, and undelivered once any is."""

    def __init__(self, emit: Listener) -> None:
        self._emit = emit
        self._awaited: deque[_Awaited] = deque(maxlen=_HISTORY)
        self._early: deque[Report] = deque(maxlen=_HISTORY)

    def sending(self) -> None:
        """Reports that came before this moment cannot be about the text that follows."""
        self._early.clear()

    def sent(self, number: str, references: list[int]) -> None:
        for older in self._awaited:
            if older.references & set(references):  # the modem's counter has wrapped
                older.references.clear()
        self._awaited.append(_Awaited(number, set(references)))
        for _ in range(len(self._early)):
            self.report(self._early.popleft())

    def report(self, report: Report) -> None:
        if report.delivered is None:
            return
        text = next((text for text in self._awaited if text.matches(report)), None)
        if text is None:
            self._early.append(report)
            return
        text.references.remove(report.reference)
        if not report.delivered or not text.references:
            self._awaited.remove(text)
            self._emit(TextDelivered(text.number, report.delivered))
