"""Steps one clause's flow through its effects, up to its next question or its end."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from lapel.core.abilities import Ability
from lapel.core.replies import Reply
from lapel.core.response import Status
from lapel.dialogue.clause_state import ClauseEnded, ClauseState
from lapel.dialogue.context import DialogueContext, Heard
from lapel.dialogue.effects import (
    Act,
    Effect,
    EffectFailed,
    Ending,
    Flow,
    Question,
    Recall,
    Search,
    Unread,
)
from lapel.dialogue.response_builder import ResponseBuilder
from lapel.locales.en import wording
from lapel_bridge.events import CallChanged, CallState
from lapel_bridge.outcome import Outcome


def advance(
    builder: ResponseBuilder, flow: Flow[Ending], answer: Heard | None, waiting: list[ClauseState]
) -> Generator[Effect, Any, Question | Ending]:
    """An effect that fails ends this clause, and not the turn."""
    try:
        effect = flow.send(answer)
        while not isinstance(effect, Question):
            try:
                result = yield effect
            except EffectFailed:
                if not isinstance(effect, Act):
                    effect = flow.throw(ClauseEnded(Status.FAILED, _error_reply(effect)))
                    continue
                result = Outcome.uncertain()
            builder.performed(effect, result)
            if isinstance(effect, Act) and result.ok:
                for state in waiting:
                    state.context = _after(effect, state.context)
            effect = flow.send(result)
    except ClauseEnded as ended:
        return ended.ending
    except StopIteration as stop:
        ending: Ending = stop.value
        return ending
    return effect


def _error_reply(effect: Effect) -> Reply:
    """The cause and the fix go to the log, for the operator."""
    match effect:
        case Search(name=name):
            return wording.contacts_unreadable(name)
        case Recall() | Unread():
            return wording.JOURNAL_UNREADABLE
    return wording.INTERNAL_ERROR


def _after(act: Act, context: DialogueContext) -> DialogueContext:
    """The context for a turn's later clauses: after "hang up", the line is free."""
    match act.ability:
        case Ability.CALL:
            dialling = CallChanged(CallState.DIALLING, act.number or "", incoming=False)
            return replace(_with_call(context, act.device, dialling), last_call_device=act.device)
        case Ability.HANG_UP:
            return _with_call(context, act.device, None)
    return context


def _with_call(
    context: DialogueContext, device_id: str, call: CallChanged | None
) -> DialogueContext:
    origin, *others = (
        replace(each, call=call) if each.id == device_id else each for each in context.devices
    )
    return replace(context, origin=origin, others=others)
