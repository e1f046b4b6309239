"""Notifications of calls, texts and deliveries."""

from dataclasses import replace

from lapel.core.replies import Kind, Reply
from lapel.core.response import Option
from lapel_bridge.events import CallChanged, CallState
from lapel_bridge.outcome import Outcome

from .calls import CALL_ENDED
from .formatting import failure_reason, fill, paged
from .general import Verb

_CALL_STATES = {
    CallState.INCOMING: ("Call from {who}.", Kind.ALERT),
    CallState.MISSED: ("Missed call from {who}.", Kind.ALERT),
    CallState.RINGING: ("Ringing {who}.", Kind.STATUS),
    CallState.ACTIVE: ("On a call with {who}.", Kind.STATUS),
    CallState.BUSY: ("{who} is busy.", Kind.STATUS),
    CallState.UNANSWERED: ("No answer from {who}.", Kind.STATUS),
    CallState.ENDED: (CALL_ENDED.text, Kind.STATUS),
}


def call_notification(call: CallChanged, option: Option) -> Reply | None:
    if call.reason:
        why = failure_reason(Outcome.failed(call.reason))
        failure = fill(option, "The call to {who} failed{why}.", why=why)
        return paged(replace(failure, kind=Kind.ALERT))
    if call.state not in _CALL_STATES:
        return None
    template, kind = _CALL_STATES[call.state]
    return replace(fill(option, template), kind=kind)


def text_notification(option: Option) -> Reply:
    return replace(fill(option, "Message from {who}."), kind=Kind.ALERT)


def delivery_notification(option: Option, delivered: bool) -> Reply:
    if delivered:
        return replace(fill(option, "Delivered to {who}."), kind=Kind.STATUS)
    return replace(fill(option, "Your message to {who} was not delivered."), kind=Kind.ALERT)


def interrupted(verb: Verb, option: Option) -> Reply:
    template = f"I was interrupted. The {verb} to {{who}} may have gone through. I won't try again."
    return paged(replace(fill(option, template), kind=Kind.ALERT))
