"""Connects a device's microphone and speaker to its modem for the length of a call."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from lapel.config.device import CallAudioMode
from lapel.loop.device_session import DeviceSession
from lapel.loop.tasks import BackgroundTasks
from lapel_bridge.reports import CallState

if TYPE_CHECKING:
    from lapel.speech.audio.call_audio import CallBridge


class CallAudio:
    def __init__(self, session: DeviceSession, tasks: BackgroundTasks) -> None:
        self._session, self._tasks = session, tasks
        self._task: asyncio.Task[None] | None = None
        self.bridge: CallBridge | None = None

    def follow_call(self) -> None:
        call = self._session.device.call
        if call and call.state is CallState.ACTIVE and self._task is None:
            self._task = self._tasks.spawn(self._run())
        elif call is None and self._task:
            self._task.cancel()
            self._task = None

    async def _run(self) -> None:
        session, config = self._session, self._session.config
        can_hold = config.button not in (None, "keyboard")
        default = CallAudioMode.HOLD_TO_TALK if can_hold else CallAudioMode.TAKE_TURNS
        mode = config.listening.call_audio or default
        modem, microphone, speaker = session.device.modem, session.microphone, session.speaker
        if not (modem and speaker and microphone) or mode is CallAudioMode.OFF:
            return
        from lapel.speech.audio.call_audio import CallBridge

        if line := await modem.open_audio():
            self.bridge = CallBridge(
                line,
                microphone,
                speaker,
                hold_to_talk=mode is CallAudioMode.HOLD_TO_TALK,
                take_turns=mode is CallAudioMode.TAKE_TURNS,
                echo=config.listening.echo,
            )
            try:
                await self.bridge.run()
            finally:
                self.bridge = None
