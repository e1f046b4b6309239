"""Collects one turn's replies, reports and actions into its `Response`."""

from dataclasses import dataclass, field
from typing import Literal

from lapel.core.abilities import Ability
from lapel.core.contacts import Candidate, Found
from lapel.core.intents import Control
from lapel.core.replies import Reply
from lapel.core.response import Action, Report, Response, Status
from lapel.dialogue.clause_state import ClauseState
from lapel.dialogue.effects import Act, Effect, Ending, Question
from lapel.locales.en import wording
from lapel_bridge.outcome import Outcome, Reason

_NEVER_ATTEMPTED = (Reason.NOT_RECORDED, Reason.NOT_ALLOWED, Reason.UNSUPPORTED)


@dataclass
class ResponseBuilder:
    heard: str
    turn: int
    """Which turn of the conversation this is."""
    replies: list[Reply] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    full_replies: list[Reply] = field(default_factory=list)
    """The replies in full, also those that were shown on another device."""

    def performed(self, effect: Effect, result: object) -> None:
        if isinstance(result, Found):
            self.candidates += result.candidates
        elif isinstance(effect, Act) and isinstance(result, Outcome) and effect.number:
            kind: Literal["call", "sms"] = "call" if effect.ability is Ability.CALL else "sms"
            if result.reason not in _NEVER_ATTEMPTED:
                self.actions.append(
                    Action(kind, effect.device, effect.number, effect.text, result.verdict)
                )

    def ended(self, state: ClauseState, ending: Ending) -> None:
        self.reports.append(state.report(ending.status))
        if ending.reply:
            self.replies.append(ending.reply)
        if state.intent != Control.REPEAT and (full := state.full_reply or ending.reply):
            self.full_replies.append(full)

    def asked(self, state: ClauseState, question: Question, waiting: list[ClauseState]) -> None:
        self.reports.append(state.report(Status.ASKED))
        self.reports += [each.report(Status.WAITING) for each in waiting]
        self.replies.append(wording.prefixed(question.hint, question.prompt))

    def cancelled(self, states: list[ClauseState], reply: Reply) -> None:
        self.reports += [each.report(Status.CANCELLED) for each in states]
        self.replies.append(reply)

    def response(self, question: Question | None) -> Response:
        return Response(
            self.heard,
            wording.joined(self.replies),
            tuple(self.reports),
            question.awaiting if question else None,
            question.options if question else (),
            tuple(self.actions),
            tuple(self.candidates),
        )
