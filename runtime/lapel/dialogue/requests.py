"""From what was heard to errands, and from each errand to the flow that carries it out."""

import re
from dataclasses import replace

from lapel.core.intents import (
    Call,
    Clause,
    Control,
    Delegation,
    Message,
    Negated,
    Other,
    Recipient,
    Tones,
)
from lapel.core.phone_numbers import NumberKind, classify
from lapel.core.replies import Reply
from lapel.core.response import Status
from lapel.core.tags import scrub
from lapel.dialogue import phone, routing, targets
from lapel.dialogue.clause_state import ClauseState, Ended
from lapel.dialogue.context import DialogueContext, Heard
from lapel.dialogue.effects import Ending, Flow, UseSkill
from lapel.language import answers, understand
from lapel.language.tagged_input import untag
from lapel.locales.en import wording
from lapel.locales.en.imperatives import plain_order
from lapel_bridge.events import CallState


def errands_in(heard: Heard, scene: DialogueContext) -> list[ClauseState]:
    if heard.control:
        return [_errand(Clause(heard.text, heard.control), scene)]
    readings = heard.readings[:1] if heard.sure else heard.readings
    parsed = [_errands(reading.text, scene) for reading in readings]
    # A garbled transcript must not bury the call that the next reading heard.
    best = next((n for n, errands in enumerate(parsed) if any(map(is_command, errands))), 0)
    for place, errand in enumerate(parsed[best]):
        errand.sure &= heard.sure
        errand.dictation_sure = readings[best].dictation_sure
        errand.needs_yes = heard.secondhand
        errand.rivals = tuple(
            recipient
            for other in parsed[best + 1 :]
            if place < len(other) and other[place].intent == errand.intent
            if (recipient := _recipient(other[place].clause))
        )
    return _help_first(parsed[best])


def is_command(errand: ClauseState) -> bool:
    return errand.intent != "unknown" or isinstance(errand.clause.intent, Negated)


def is_urgent(text: str) -> bool:
    """Whether these words place, take or end a call."""
    said = untag(text)
    keys = (Control.HANG_UP, Control.ANSWER, Control.DECLINE, Control.CALL_BACK, Control.REDIAL)
    intents = [clause.intent for clause in understand(said.text)[:1]]
    return any(isinstance(intent, Call) or intent in keys for intent in intents)


def carry_out(errand: ClauseState, last: Reply | None) -> Flow[Ending]:
    """`last` is the reply that "repeat" and "show it" mean."""
    try:
        if errand.scene.origin is None:
            return Ending(Status.UNSUPPORTED, wording.NO_ORIGIN)
        return (yield from _flow(errand, last))
    except Ended as ended:
        return ended.ending


def _help_first(errands: list[ClauseState]) -> list[ClauseState]:
    """An emergency call waits behind no question or text, and its reason gets no reply."""
    if not any(map(_calls_for_help, errands)):
        return errands
    errands = [each for each in errands if is_command(each) or plain_order(each.clause.text)]
    place = front = next(n for n, each in enumerate(errands) if _calls_for_help(each))
    while front and errands[front - 1].intent in ("call", "message"):
        front -= 1
    errands.insert(front, errands.pop(place))
    return errands


def _calls_for_help(errand: ClauseState) -> bool:
    who = _recipient(errand.clause) if errand.intent == "call" else None
    return who is not None and (who.emergency or _is_emergency(who.number, errand.scene))


def _is_emergency(digits: str | None, scene: DialogueContext) -> bool:
    if not (digits and scene.origin):
        return False
    return classify(digits, scene.origin.region)[0] is NumberKind.EMERGENCY


def _errands(text: str, scene: DialogueContext) -> list[ClauseState]:
    if answers.verb(text) is None and _is_emergency(digits := answers.digits(text), scene):
        # The number alone is no clear order, but it is never passed over.
        unclear = Clause(text, Call(Recipient(number=digits or "")))
        return [replace(_errand(unclear, scene), sure=False)]
    clauses = understand(text, scene.is_name, lambda words: _skill_for(words, scene) is not None)
    return [_errand(clause, scene) for clause in clauses or [Clause(text, Other())]]


def _errand(clause: Clause, scene: DialogueContext) -> ClauseState:
    who = _recipient(clause)
    recipient = (who and (who.name or who.number)) or None
    match clause.intent:
        case Message(loose=True) if not (who and (who.number or scene.is_name(who.name))):
            return replace(_errand(Clause(clause.text, Other()), scene), private=True)
        case Message(text=text):
            return ClauseState(clause, scene, "message", recipient=recipient, text=text)
        case Call() | Delegation() | Control.REDIAL | Control.CALL_BACK:
            return ClauseState(clause, scene, "call", recipient=recipient)
        case Control() as control:
            return ClauseState(clause, scene, control.value)
        case Tones():
            return ClauseState(clause, scene, "tones")
        case Negated():
            return ClauseState(clause, scene, "unknown")
    return ClauseState(clause, scene, _skill_for(clause.text, scene) or "unknown")


def _skill_for(text: str, scene: DialogueContext) -> str | None:
    request, _ = targets.split_target(text, scene)
    return targets.skill_for(request, scene)


def _recipient(clause: Clause) -> Recipient | None:
    return (
        clause.intent.recipient if isinstance(clause.intent, Call | Message | Delegation) else None
    )


def _flow(errand: ClauseState, last: Reply | None) -> Flow[Ending]:
    match errand.clause.intent:
        case Call() as request:
            return (yield from phone.call(errand, request))
        case Message() as request:
            return (yield from phone.message(errand, request))
        case Delegation() as request:
            return (yield from phone.decline_to_talk(errand, request))
        case Tones() as request:
            return (yield from phone.tones(errand, request))
        case Control() as control:
            return (yield from _control(errand, control, last))
        case Negated():
            return Ending(Status.CANCELLED, wording.DECLINED)
    return (yield from _other(errand, last))


def _control(errand: ClauseState, control: Control, last: Reply | None) -> Flow[Ending]:
    assert errand.scene.origin
    call = errand.scene.origin.call
    match control:
        case Control.REDIAL | Control.CALL_BACK:
            return (yield from phone.call_again(errand, control))
        case Control.ANSWER:
            return (yield from phone.answer(errand))
        case Control.DECLINE:
            return (yield from phone.decline(errand))
        case Control.READ_MESSAGES:
            return (yield from phone.read_messages(errand))
        case Control.REPEAT if last:
            return Ending(Status.DONE, replace(last, attachments=()))
        case Control.REPEAT:
            return Ending(Status.FAILED, wording.NOTHING_TO_REPEAT)
        case Control.CANCEL if not (call and call.state in (CallState.DIALLING, CallState.RINGING)):
            return Ending(Status.CANCELLED, wording.NOTHING_TO_CANCEL)
    return (yield from phone.hang_up(errand))


def _other(errand: ClauseState, last: Reply | None) -> Flow[Ending]:
    request, device = targets.split_target(errand.clause.text, errand.scene)
    device = device and scrub(device)  # these words may be said back
    if errand.intent == "show":
        if last is None:
            return Ending(Status.FAILED, wording.NOTHING_TO_SHOW)
        ending = Ending(Status.DONE, last)
    elif errand.intent == "unknown" and answers.option(request) is not None:
        return Ending(Status.UNSUPPORTED, wording.NOTHING_TO_CHOOSE)
    elif errand.intent == "unknown" and not (errand.scene.has_agent and re.search(r"\w", request)):
        return Ending(Status.UNSUPPORTED, wording.cannot(request))
    else:
        ending = yield UseSkill(request, errand.private)
        errand.intent = ending.intent or errand.intent
    if ending.reply is None or (errand.scene.routing.target and not device):
        return ending
    errand.full_reply = ending.reply
    return replace(ending, reply=(yield from routing.route(errand, ending.reply, device)))
