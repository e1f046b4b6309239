"""One device's conversation: which words answer the open question, and which start afresh."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal

from lapel.core.hearing import Expectation, Expecting, Reading
from lapel.core.intents import Clause, Control, Other
from lapel.core.replies import Reply
from lapel.core.response import Awaiting, Response, Status
from lapel.dialogue import routing
from lapel.dialogue.clause_state import ClauseState, Ended
from lapel.dialogue.context import DialogueContext, Heard
from lapel.dialogue.effects import Effect, EffectFailed, Ending, Flow, Note, Question
from lapel.dialogue.pending import Pending
from lapel.dialogue.requests import carry_out, errands_in, is_command
from lapel.dialogue.response_builder import ResponseBuilder
from lapel.dialogue.stepping import advance
from lapel.language.tagged_input import Source, untag
from lapel.locales.en import wording
from lapel_bridge.events import CallState

Turning = Generator[Effect, Any, Response]

_EXPECTING = {
    Awaiting.RECIPIENT: Expecting.NAME,
    Awaiting.NARROWING: Expecting.NAME,
    Awaiting.NUMBER: Expecting.NUMBER,
    Awaiting.TEXT: Expecting.TEXT,
}


class Conversation:
    def __init__(self) -> None:
        self._pending: Pending | None = None
        self._turn = 0
        self._after_lapsed_dictation = False
        self.last: Reply | None = None
        """What "repeat" and "show it" mean."""

    @property
    def question(self) -> Question | None:
        return self._pending.question if self._pending else None

    def expectation(self, scene: DialogueContext) -> Expectation:
        """What the recogniser should listen for."""
        question = self.question
        if question is None:
            call = scene.origin and scene.origin.call
            if not call:
                return Expectation()
            ringing = call.state is CallState.INCOMING
            controls = wording.BUTTON_WORDS if ringing else (Control.HANG_UP,)
            return Expectation(phrases=tuple(wording.BUTTON_WORDS[each] for each in controls))
        if question.awaiting in _EXPECTING:
            return Expectation(_EXPECTING[question.awaiting])
        if question.awaiting is Awaiting.CONFIRMATION:
            return Expectation(Expecting.ANSWER, yes_no=True)
        words = [
            word for option in question.options for word in (option.name, option.label) if word
        ]
        alone = len(question.options) == 1
        return Expectation(
            Expecting.ANSWER, len(question.options), alone, tuple(dict.fromkeys(words))
        )

    def read(self, text: str, scene: DialogueContext, *, presented: bool = True) -> Turning:
        """Take typed text, which another voice agent may have tagged."""
        said = untag(text)
        if said.source is Source.HISTORY:
            with suppress(EffectFailed):
                yield Note(said.text)
            return ResponseBuilder(said.text, self._turn).response(self.question)
        readings = (Reading(said.text),) if said.text.strip() else ()
        return (
            yield from self.hear(
                Heard(readings, presented, said.source is Source.TRANSCRIPT), scene
            )
        )

    def hear(self, heard: Heard, scene: DialogueContext) -> Turning:
        self._turn += 1
        ledger = ResponseBuilder(heard.text, self._turn)
        if self._pending:
            yield from self._follow_up(ledger, self._pending, heard, scene)
        elif heard.readings:
            yield from self._work(ledger, self._fresh(heard, scene), scene)
        else:
            ledger.replies.append(wording.SILENCE)
        self.last = wording.joined(ledger.memorable) or self.last
        return ledger.response(None if self._is_overtaken(ledger) else self.question)

    def lapse(self, why: Literal["silence", "ringing"]) -> Reply | None:
        """Give up the open question, if there is one, and return what to say about it."""
        if self.question is None:
            return None
        self._after_lapsed_dictation = self.question.awaiting is Awaiting.TEXT
        return wording.lapsed(why, self._drop())

    def _drop(self) -> list[str]:
        """Forget the open question. Returns the words of the clauses that waited behind it."""
        pending, self._pending = self._pending, None
        return [errand.clause.text for errand in pending.waiting] if pending else []

    def _fresh(self, heard: Heard, scene: DialogueContext) -> list[ClauseState]:
        errands = errands_in(heard, scene)
        for errand in errands:
            # Words that come too late for their message are still a message's words.
            errand.private |= self._after_lapsed_dictation
        self._after_lapsed_dictation = False
        return errands

    def _follow_up(
        self, ledger: ResponseBuilder, pending: Pending, heard: Heard, scene: DialogueContext
    ) -> Generator[Effect, Any, None]:
        """Take the words that come after a question."""
        control, errands = pending.control(heard), [pending.errand, *pending.waiting]
        if not heard.readings:
            self._ask(ledger, pending.with_excuse(wording.NOT_CAUGHT))
        elif control is Control.CANCEL:
            ledger.cancelled(errands, wording.cancelled(self._drop()))
        elif control is Control.REPEAT:
            self._ask(ledger, pending.with_excuse(""))
        elif replacement := pending.replacement(heard, scene):
            if self._drop():
                ledger.replies.append(wording.DROPPED_EARLIER)
            yield from self._work(ledger, replacement, scene)
        elif pending.is_crossed(heard.text):
            self._ask(ledger, pending.with_excuse(wording.asking_about(pending.errand.intent)))
        else:
            self._pending = None
            for each in errands:
                each.scene = scene
            if pending.question.awaiting is not Awaiting.CONFIRMATION:
                pending.errand.needs_yes |= heard.secondhand
            errand, answer = pending.errand, pending.answer_in(heard)
            if (yield from self._run(ledger, errand, pending.flow, pending.waiting, answer)):
                yield from self._work(ledger, pending.waiting, scene)

    def _work(
        self, ledger: ResponseBuilder, errands: list[ClauseState], scene: DialogueContext
    ) -> Generator[Effect, Any, None]:
        """Carry out errands in order, until one has to ask."""
        if scene.has_agent and any(errand.intent == "call" for errand in errands):
            # The upstream agent may be slow, and a call never waits for it.
            errands.sort(key=lambda errand: not is_command(errand))
        while errands:
            errand = errands.pop(0)
            if not (yield from self._run(ledger, errand, carry_out(errand, self.last), errands)):
                return
        if scene.origin and scene.routing.target:
            yield from self._send_to_target(ledger, scene)

    def _run(
        self,
        ledger: ResponseBuilder,
        errand: ClauseState,
        flow: Flow[Ending],
        waiting: list[ClauseState],
        answer: Heard | None = None,
    ) -> Generator[Effect, Any, bool]:
        """Run one errand until it ends (True) or asks (False)."""
        stop = yield from advance(ledger, flow, answer, waiting)
        if isinstance(stop, Question):
            self._ask(ledger, Pending(errand, flow, stop, waiting))
            return False
        ledger.ended(errand, stop)
        for words in errand.sequel:
            waiting[:0] = errands_in(Heard((Reading(words, sure=errand.sure),)), errand.scene)
        return True

    def _send_to_target(
        self, ledger: ResponseBuilder, scene: DialogueContext
    ) -> Generator[Effect, Any, None]:
        """A request may name a device for its whole reply. Sending it there is no clause."""
        reply = wording.joined(ledger.replies)
        if reply is None or any(report.intent == "show" for report in ledger.reports):
            return
        errand = ClauseState(Clause(ledger.heard, Other()), scene, "show")
        sending = ResponseBuilder(ledger.heard, ledger.turn)
        ended = yield from self._run(sending, errand, _routed(errand, reply), [])
        ledger.replies = sending.replies
        stayed = ended and reply.text in sending.replies[-1].text
        # What became of a call or a message is always said on the origin too.
        if ledger.actions and not stayed:
            ledger.replies.insert(0, replace(reply, attachments=()))

    def _ask(self, ledger: ResponseBuilder, pending: Pending) -> None:
        if self._is_overtaken(ledger):
            # An answer meant for the newer turn must not land on this question.
            ledger.cancelled([pending.errand, *pending.waiting], wording.DROPPED_EARLIER)
        else:
            self._pending = pending
            ledger.asked(pending.errand, pending.question, pending.waiting)

    def _is_overtaken(self, ledger: ResponseBuilder) -> bool:
        """Whether a newer turn began while this one waited, as a call does behind a slow text."""
        return ledger.turn != self._turn


def _routed(errand: ClauseState, reply: Reply) -> Flow[Ending]:
    try:
        left = yield from routing.route(errand, reply, errand.scene.routing.target)
    except Ended as ended:
        return ended.ending
    return Ending(Status.DONE, left)
