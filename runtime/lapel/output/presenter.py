"""One device's output: the newest reply takes over its screen and its voice."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from lapel.config.device import OutputSettings
from lapel.core.replies import Kind, Reply
from lapel.output.delivery import REPLACED
from lapel.output.files import FolderPush, Push, TaskFile
from lapel.output.hud import Hud
from lapel.output.pager import Pager, Screen
from lapel.output.presentation import DeviceOutputs, Presentation, Voice

_MAX_QUEUED_ALERTS = 8
_CLEANUP_SECONDS = 3
_STOPPED = "Lapel stopped."
_WITHDRAWN = "The question was withdrawn."
_DEFAULTS = OutputSettings()


class Presenter:
    def __init__(
        self,
        device_id: str,
        home: Path,
        hud: Hud,
        *,
        screen: Screen | None = None,
        voice: Voice | None = None,
        push: Push | None = None,
        settings: OutputSettings = _DEFAULTS,
        on_present: Callable[[Reply], None] = lambda reply: None,
    ) -> None:
        if push is None and settings.push_folder:
            push = FolderPush(settings.push_folder, settings.push_megabytes << 20)
        has_hud = screen is not None and "hud" not in settings.off
        self._hud, self._on_present = hud, on_present
        self._pager = Pager(screen, hud, settings) if screen is not None and has_hud else None
        self._outputs = DeviceOutputs(
            device_id,
            settings,
            TaskFile(home),
            self._pager,
            None if "voice" in settings.off else voice,
            None if "file" in settings.off else push,
        )
        self._current: list[Presentation] = []  # one reply, or a run of alerts
        self._unfinished: set[Presentation] = set()
        self._displaced: Presentation | None = None  # a question to present again
        self._returning: asyncio.Task[None] | None = None

    @property
    def hud(self) -> Hud:
        return self._hud

    @hud.setter
    def hud(self, hud: Hud) -> None:
        self._hud = hud
        if self._pager:
            self._pager.hud = hud

    def present(self, reply: Reply) -> Presentation:
        """Returns at once. Replaces what is being presented, except that alerts queue up."""
        self._on_present(reply)
        self._forget_displaced()
        waiting = [each for each in self._current if each.is_alert and not each.finished.done()]
        is_alert = reply.kind is Kind.ALERT and not reply.question
        if not is_alert or not 0 < len(waiting) <= _MAX_QUEUED_ALERTS:
            self._end(REPLACED)
            waiting = []
        presentation = Presentation(
            reply, self._hud, self._outputs, waiting[-1] if waiting else None
        )
        self._current = [*waiting, presentation]
        self._unfinished.add(presentation)
        presentation.finished.add_done_callback(lambda _: self._unfinished.discard(presentation))
        return presentation

    def interject(self, reply: Reply) -> Presentation:
        """Present a reply that does not answer the open question, and then the question again."""
        question = self._displaced or self._question
        interjection = self.present(reply)
        if question:
            self._displaced = question
            self._returning = asyncio.create_task(self._return_to(question, after=interjection))
        return interjection

    def tap(self) -> bool:
        """Turn to the next page, if there is one."""
        return self._pager is not None and self._pager.tap()

    def interrupt(self) -> None:
        """Stop the voice. The pages go on."""
        for presentation in self._current:
            presentation.silence("The wearer interrupted it.")

    def indicate(self, text: str | None) -> None:
        """Show a state such as "Listening…" until None or the next reply. It hides no question."""
        if self._pager:
            self._pager.indicate(text)

    def dismiss(self) -> None:
        """Take down a question that no longer awaits its answer."""
        self._forget_displaced()
        if self._question:
            self._end(_WITHDRAWN)
            if self._pager:
                self._pager.clear(_WITHDRAWN)

    async def close(self, seconds: float = 10) -> None:
        """Wait up to `seconds` for replies to finish, save the rest, and clear the screen."""
        self._forget_displaced()
        await self._wait_for_unfinished(seconds)
        for presentation in self._unfinished:
            presentation.abandon(_STOPPED)
        self._end(_STOPPED)
        if self._pager:
            self._pager.clear(_STOPPED)
            await self._pager.close(min(seconds, _CLEANUP_SECONDS))
        await self._wait_for_unfinished(_CLEANUP_SECONDS)

    @property
    def _question(self) -> Presentation | None:
        return next((each for each in self._current if each.reply.question), None)

    async def _return_to(self, question: Presentation, after: Presentation) -> None:
        await after.wait_until_read()
        self._returning = None
        question.repeat = self.present(replace(question.reply, attachments=()))

    def _forget_displaced(self) -> None:
        if self._returning:
            self._returning.cancel()
        self._displaced = self._returning = None

    async def _wait_for_unfinished(self, seconds: float) -> None:
        if self._unfinished:
            await asyncio.wait([each.finished for each in self._unfinished], timeout=seconds)

    def _end(self, reason: str) -> None:
        for presentation in self._current:
            presentation.end(reason)
        self._current = []
