"""Playing a recording's steps, with each action ending as it ended then."""

import time
from contextlib import suppress
from functools import partial

from lapel.core.hearing import Reading
from lapel.loop.device_session import DeviceSession, Spoken
from lapel.rig import actions
from lapel.rig.bench import Bench
from lapel.rig.recorded import Deed, RecordedStep
from lapel.rig.results import StepResult
from lapel.rig.setup import Setup
from lapel.rig.steps import Step
from lapel.rig.watch import simulated_modem
from lapel.rig.wire_log import Invocation, intercept_commands
from lapel.speech.wav import Samples
from lapel_bridge.outcome import Outcome
from lapel_bridge.sim.modem.calls import Stat


class Replayer(Bench):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._step = RecordedStep()
        self._deeds: list[Deed] = []

    async def play(self, step: Step, *, patient: bool = True) -> StepResult:
        assert isinstance(step, RecordedStep)
        self._step, self._deeds = step, list(step.deeds)
        result = await super().play(step, patient=patient)
        return result.failing(*(f"Expected {deed}, but it was not tried." for deed in self._deeds))

    async def _make_ready(self, station: DeviceSession) -> None:
        intercept_commands(station.device, partial(self._as_recorded, station.device.id))
        await super()._make_ready(station)

    async def _utter(self, step: Step, station: DeviceSession, sound: Samples | None) -> float:
        if not self._step.early:
            return await super()._utter(step, station, sound)
        finished = time.monotonic()
        readings = (Reading(step.say or ""),) if step.hear is None else step.hear
        await station.turn(Spoken(readings, station.conversation.question, presented=False))
        return finished

    async def _perform(self, step: Step, station: DeviceSession) -> actions.Noticed:
        modem = simulated_modem(station)
        if self._step.invoked:
            deed = self._deeds[0]
            await self.lapel.invoke(deed.ability, deed.arguments, deed.device)
        elif self._step.lapses:
            station.lapse("silence")
        elif step.ring and modem and (nameless := modem.calls.find(Stat.INCOMING)):
            nameless.number = step.ring  # the caller's number came after the first ring
            modem.say(f"+CLIP: {nameless.quoted}")
            return lambda: bool(station.device.call and station.device.call.number)
        else:
            # A call that was under way before the recording began is not there to end.
            with suppress(actions.NoCall):
                return await super()._perform(step, station)
        return lambda: True

    async def _as_recorded(self, device: str, invocation: Invocation) -> Outcome:
        asked = device, invocation.ability, invocation.arguments
        deed = next((d for d in self._deeds if (d.device, d.ability, d.arguments) == asked), None)
        if deed is None:
            return await invocation.run()
        self._deeds.remove(deed)
        if not deed.went_out:
            return deed.outcome
        outcome = await invocation.run()
        return outcome if deed.outcome.ok else deed.outcome
