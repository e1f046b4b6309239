"""One clause's run of a skill, which outlives its turn while it waits for an answer."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

from lapel.core.response import Awaiting, Status
from lapel.dialogue.effects import Ending, SkillQuestion
from lapel.locales.en import wording


class SkillRun:
    """Created on the main loop. Only `ask` may be called from another thread."""

    def __init__(
        self,
        work: Callable[["SkillRun"], Coroutine[Any, Any, Ending]],
        seconds: float,
        is_ringing: Callable[[], bool],
    ) -> None:
        self.time_limit = asyncio.timeout(seconds)
        """For `work` to enter. It is paused while a question is open."""
        self._is_ringing = is_ringing
        self._loop = asyncio.get_running_loop()
        self._question: asyncio.Future[SkillQuestion] = self._loop.create_future()
        self._answer: asyncio.Future[object] | None = None
        self.task = asyncio.create_task(work(self))
        self.task.add_done_callback(lambda _: self._answer and self._answer.cancel())

    @property
    def asking(self) -> bool:
        return self._question.done() or self._answer is not None

    async def advance(self) -> Ending | SkillQuestion:
        """Wait for the skill's next question, or for its end."""
        try:
            await asyncio.wait((self.task, self._question), return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            self.task.cancel()
            raise
        if self.task.cancelled():
            return Ending(Status.FAILED, wording.SKILL_CRASHED)
        if self.task.done():
            return self.task.result()
        if self._is_ringing():  # an open question would take the button from the call
            self.task.cancel()
            return Ending(Status.CANCELLED, wording.expired("ringing", ()))
        return self._question.result()

    async def ask(self, awaiting: Awaiting, text: str, choices: tuple[str, ...]) -> object:
        question = SkillQuestion(awaiting, text, choices, self._resume, self.task.cancel)
        asking = asyncio.run_coroutine_threadsafe(self._wait_for_answer(question), self._loop)
        return await asyncio.wrap_future(asking)

    async def _wait_for_answer(self, question: SkillQuestion) -> object:
        if self.task.done() or self.task.cancelling() or self.time_limit.expired():
            raise asyncio.CancelledError
        if self.asking:
            raise RuntimeError("a handler asks one question at a time")
        seconds_left = (self.time_limit.when() or 0) - self._loop.time()
        self.time_limit.reschedule(None)
        self._answer = self._loop.create_future()
        self._question.set_result(question)
        try:
            return await self._answer
        finally:
            self._answer = None
            with suppress(RuntimeError):  # the handler has ended
                self.time_limit.reschedule(self._loop.time() + seconds_left)

    async def _resume(self, answer: object) -> Ending | SkillQuestion:
        self._question = self._loop.create_future()
        if self._answer and not self._answer.done():
            self._answer.set_result(answer)
        return await self.advance()
