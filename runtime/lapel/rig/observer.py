"""Collects what happens during a step, from the loop's events and from the simulators."""

from dataclasses import dataclass, field
from functools import partial

from lapel.core import events
from lapel.core.turn import Reply, Turn
from lapel.devices.schema import ability_of, values_by_role
from lapel.loop.device_session import DeviceSession
from lapel.rig.expect import Outgoing, Page, Seen
from lapel_bridge.modem.sms.pdu import join_parts
from lapel_bridge.reports import CallState, Verdict
from lapel_bridge.sim.modem import SimulatedModem
from lapel_bridge.sim.modem.faults import is_step
from lapel_bridge.sim.wearable import SimulatedWearable
from lapel_bridge.wearable import Ability

_MODEM_STEPS = ("dial", "prompt", "answer", "hangup", "tones")
_CALLS = {CallState.INCOMING: "incoming", CallState.ACTIVE: "active"}


def simulated_modem(session: DeviceSession) -> SimulatedModem | None:
    return getattr(session.device.modem, "simulator", None)


def simulated_wearable(session: DeviceSession) -> SimulatedWearable | None:
    return getattr(session.device.wearable, "simulator", None)


@dataclass
class StepLog:
    """All that has happened since the last step ended, so nothing is missed between steps."""

    published: list[events.Event] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    replies: list[tuple[str, str]] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)
    outgoing: list[Outgoing] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    barred: list[str] = field(default_factory=list)
    wire: list[tuple[str, str, bytes]] = field(default_factory=list)

    def has(self, kind: type[events.Event], after: int = 0, **fields: object) -> bool:
        return any(
            isinstance(each, kind) and vars(each).items() >= fields.items()
            for each in self.published[after:]
        )


class Observer:
    def __init__(self) -> None:
        self.log = StepLog()
        self.callers: set[str] = set()
        """The real devices that have dialled or answered."""
        self._sessions: dict[str, DeviceSession] = {}
        self._old_pages: dict[str, tuple[str, ...]] = {}
        self._ports: dict[str, str] = {}
        self._modems: dict[str, SimulatedModem] = {}
        self._counted: dict[str, tuple[int, int]] = {}
        """For each simulated modem, the calls and message parts that earlier steps had."""

    def follow(self, session: DeviceSession) -> None:
        device = session.device
        self._sessions[device.id] = session
        if modem := simulated_modem(session):
            self._modems[device.id], self._counted[device.id] = modem, (0, 0)
            modem.terminal.on_line = self._line
            self._ports[modem.port] = f"{device.id} modem"
        if wearable := simulated_wearable(session):
            wearable.on_change = partial(self._page, session)
            self._ports[wearable.port] = f"{device.id} display"

    def on_event(self, event: events.Event) -> None:
        self.log.published.append(event)
        if (session := self._sessions.get(event.device)) is None:
            return
        match event:
            case events.TurnFinished(turn=turn) if turn:
                self.log.turns.append(turn)
            case events.ReplyPresented(device, reply):
                self._reply(device, reply)
            case events.PageShown(page=page) if not simulated_wearable(session):
                self._page(session, page)
            case events.CommandStarted(device, command) if device not in self._modems:
                if ability_of(command) in (Ability.CALL, Ability.ANSWER):
                    self.callers.add(device)
            case events.CommandFinished():
                self._command(event)

    def seen(self, session: DeviceSession, ms: float, *, utterance: bool = False) -> Seen:
        log, device, question = self.log, session.device, session.conversation.question
        turns = [turn for turn in log.turns if turn.device == device.id]
        answers = [turn.reply.text for turn in turns if turn.reply]
        unprompted = [text for to, text in log.replies if to == device.id and text not in answers]
        actions = [action for turn in log.turns for action in turn.actions]
        return Seen(
            device.id,
            device.region,
            heard=turns[-1].heard if turns else None,
            replies=tuple(answers if utterance else answers + unprompted),
            pages=tuple(log.pages),
            awaiting=question.awaiting if question else "nothing",
            call=_CALLS.get(device.call.state, "outgoing") if device.call else "none",
            outcomes=tuple(log.outcomes),
            outgoing=(*log.outgoing, *(e for each in self._modems for e in self._far_end(each))),
            claimed=tuple(
                Outgoing(action.device, action.number, action.text)
                for action in actions
                if action.outcome is Verdict.SUCCEEDED and action.device in self._modems
            ),
            commands=tuple(log.commands),
            barred=tuple(log.barred),
            ms=ms,
        )

    def next_step(self) -> StepLog:
        """Close the step, and begin the next."""
        for device, modem in self._modems.items():
            self._counted[device] = len(modem.dialled), len(modem.texts.submitted)
        past, self.log = self.log, StepLog()
        for device in {page.device for page in past.pages}:
            self._old_pages[device] = tuple(p.text for p in past.pages if p.device == device)
        return past

    def wire(self, port: str, direction: str, data: bytes) -> None:
        self.log.wire.append((self._ports.get(port, port), direction, data))

    def _far_end(self, device: str) -> list[Outgoing]:
        """A message counts from its first part, so that half of one is not overlooked."""
        modem, (calls, parts) = self._modems[device], self._counted[device]
        messages: list[tuple[str, list[str]]] = []
        for part in modem.texts.submitted[parts:]:
            if not messages or part.place.number <= len(messages[-1][1]):
                messages.append((part.number, []))
            messages[-1][1].append(part.text)
        return [
            *(Outgoing(device, number) for number in modem.dialled[calls:]),
            *(Outgoing(device, number, join_parts(texts)) for number, texts in messages),
        ]

    def _line(self, line: str) -> None:
        if line.startswith("> ") and any(is_step(line[2:], step) for step in _MODEM_STEPS):
            self.log.commands.append(line[2:])

    def _page(self, session: DeviceSession, page: object) -> None:
        if page and isinstance(page, str):
            shown = Page(session.device.id, page, session.output.presenter.hud.holds(page))
            if shown not in self.log.pages:
                self.log.pages.append(shown)

    def _reply(self, device: str, reply: Reply) -> None:
        log = self.log
        if device not in dict(log.replies):  # its pages so far may be an earlier step's
            old = self._old_pages.get(device, ())
            log.pages = [p for p in log.pages if p.device != device or not p.text.startswith(old)]
        log.replies.append((device, reply.text))

    def _command(self, done: events.CommandFinished) -> None:
        """Real hardware has no far end to ask, so there the driver's outcome is trusted."""
        ability, outcome = ability_of(done.command), done.outcome
        if ability in (None, Ability.SEARCH):
            return
        self.log.outcomes.append(outcome.verdict)
        if done.device not in self._modems:
            self.log.commands.append(done.command.name)
            if ability in (Ability.CALL, Ability.SMS) and outcome.verdict is not Verdict.FAILED:
                given = values_by_role(done.command, done.arguments, "number", "text", "keys")
                text = given["text"] if ability is Ability.SMS else None
                self.log.outgoing.append(Outgoing(done.device, given["number"], text, outcome.ok))
