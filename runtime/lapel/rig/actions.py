"""Performs the steps that are not utterances."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from lapel.core.errors import LapelError
from lapel.core.events import CallUpdated, LinkChanged, TextArrived
from lapel.loop.device_session import DeviceSession
from lapel.rig.observer import StepLog, simulated_modem, simulated_wearable
from lapel.rig.steps import Step
from lapel.speech.wav import Samples, pcm16
from lapel_bridge.reports import CallState

Noticed = Callable[[], bool]
"""Whether the loop has learnt of what was done."""


class NoCall(LapelError):
    """This step needs a call, and no earlier step made one."""


async def perform(step: Step, session: DeviceSession, log: StepLog) -> Noticed:
    if step.wait:
        await asyncio.sleep(step.wait)
    elif step.press:
        return _press(step, session, log)
    elif step.far_end:
        return _far_end(step, session)
    elif step.simulator:
        return _on_simulator(step, session, log)
    return lambda: True


async def hold_and_speak(session: DeviceSession, sound: Samples) -> float:
    """Through the wearable's own button and microphone. Returns the time of the release."""
    wearable = simulated_wearable(session)
    assert wearable
    wearable.press()
    await wearable.speak(pcm16(sound), speed=4)
    wearable.release()
    return time.monotonic()


def _press(step: Step, session: DeviceSession, log: StepLog) -> Noticed:
    """A real button cannot be pressed, so there the press enters after the driver."""
    wearable, in_call = simulated_wearable(session), session.device.call
    if step.press == "tap":
        (wearable or session.output.presenter).tap()
        return lambda: True
    button = wearable or session.button
    assert button
    button.press()
    button.release()
    return lambda: bool(log.turns) or not in_call


def _on_simulator(step: Step, session: DeviceSession, log: StepLog) -> Noticed:
    modem = simulated_modem(session)
    published = partial(log.has, after=len(log.published), device=session.device.id)
    if link := step.drop or step.restore:
        simulator = modem if link == "modem" else simulated_wearable(session)
        assert simulator
        (simulator.unplug if step.drop else simulator.plug)()
        return lambda: published(LinkChanged, link=link, up=not step.drop)
    assert modem
    if step.ring is not None:
        modem.ring(step.ring)
        return lambda: published(CallUpdated, state="incoming")
    if step.text:
        modem.text(step.text.sender, step.text.text)
        return lambda: published(TextArrived)
    modem.fault(step.fault or "")
    return lambda: True


def _far_end(step: Step, session: DeviceSession) -> Noticed:
    modem, before = simulated_modem(session), session.device.call
    assert modem
    responses: dict[str | None, Callable[[], None]] = {
        "answer": modem.answer,
        "busy": modem.busy,
        "no-answer": modem.no_answer,
        "hang-up": modem.hang_up,
    }
    try:
        responses[step.far_end]()
    except LapelError:
        message = f"Expected a call for the far end to {step.far_end}, but none was up."
        raise NoCall(message) from None
    if step.far_end == "answer":
        return lambda: (call := session.device.call) is not None and call.state is CallState.ACTIVE
    return lambda: not (before and (call := session.device.call) and call.number == before.number)
