"""Calls and messages, from the request to what is said of their outcome."""

from dataclasses import replace
from typing import Literal

from lapel.core.abilities import Ability
from lapel.core.intents import Call, Control, Delegation, Message, Recipient, Tones
from lapel.core.phone_numbers import NumberKind, classify
from lapel.core.replies import Reply
from lapel.core.response import Awaiting, Option, Status
from lapel.dialogue import device_names
from lapel.dialogue.clause_state import ClauseState, Ended, again, confirm, declined
from lapel.dialogue.context import DeviceView, Heard
from lapel.dialogue.effects import Act, Correspondent, Ending, Flow, Inbox, Question, Recall, Unread
from lapel.dialogue.recipients import Finder
from lapel.language import answers
from lapel.locales.en import wording
from lapel_bridge.events import CallState
from lapel_bridge.outcome import Outcome, Reason, Verdict

TEXTS_AT_A_TIME = 5

_ABILITIES = {"call": Ability.CALL, "message": Ability.SMS}
_STATUSES = {
    Verdict.SUCCEEDED: Status.DONE,
    Verdict.FAILED: Status.FAILED,
    Verdict.UNCERTAIN: Status.UNCERTAIN,
    Verdict.PARTIAL: Status.UNCERTAIN,
}


def call(errand: ClauseState, request: Call) -> Flow[Ending]:
    finder = yield from _finder(errand, "call", request.via)
    return (yield from _find_and_dial(finder, request.recipient))


def call_again(errand: ClauseState, control: Control) -> Flow[Ending]:
    finder = yield from _finder(errand, "call")
    option = yield from _recent(finder, "dialled" if control is Control.REDIAL else "rang")
    return (yield from _dial(finder, option))


def decline_to_talk(errand: ClauseState, request: Delegation) -> Flow[Ending]:
    """Lapel holds no conversations, but it can dial."""
    finder = yield from _finder(errand, "call")
    who = request.recipient
    if who is None or not (who.number or errand.scene.is_name(who.name)):
        return Ending(Status.UNSUPPORTED, wording.OFFER_TO_DIAL)
    if not (yield from confirm(wording.offer_to_dial(who.name or who.number))):
        raise declined()
    return (yield from _find_and_dial(finder, who))


def message(errand: ClauseState, request: Message) -> Flow[Ending]:
    finder = yield from _finder(errand, "message", request.via)
    if request.answering and request.recipient is None:
        option = yield from _recent(finder, "wrote")
    else:
        option = yield from finder.find(request.recipient)
    errand.text = request.text or (yield from _take_dictation(errand, option))

    setting = errand.scene.confirm_messages
    unsure = setting == "always" or (setting == "unsure" and not errand.dictation_sure)
    read_back = unsure or request.indirect or errand.needs_yes
    if request.split:
        body, command = request.split
        read_back = not (yield from confirm(wording.ask_split(option, body, command), option))
        if not read_back:
            errand.text = body
            errand.sequel.append(command)
    if read_back and not (yield from confirm(wording.read_back(option, errand.text), option)):
        raise declined()
    outcome = yield Act(finder.device.id, Ability.SMS, option.number, errand.text)
    return _ending(finder, option, outcome)


def read_messages(errand: ClauseState) -> Flow[Ending]:
    inbox: Inbox = yield Unread(_origin(errand).id, TEXTS_AT_A_TIME)
    texts = [(Option(sender.name, sender.number), text) for sender, text in inbox.texts]
    return Ending(Status.DONE, wording.inbox(texts, inbox.more))


def hang_up(errand: ClauseState) -> Flow[Ending]:
    # A call that was placed "from my phone" is ended from here too, but only if it is the only one.
    origin = _origin(errand)
    busy = [each for each in errand.scene.others if each.call and each.id == errand.scene.borrowed]
    device = busy[0] if busy and not origin.call else origin
    ringing = device.call is not None and device.call.state is CallState.INCOMING
    done = wording.CALL_DECLINED if ringing else wording.CALL_ENDED
    return (yield from _press(device, Act(device.id, Ability.HANG_UP), done))


def decline(errand: ClauseState) -> Flow[Ending]:
    """Unlike "hang up", this never ends a call that is under way."""
    ringing = _origin(errand).call
    if ringing is None or ringing.state is not CallState.INCOMING:
        return Ending(Status.FAILED, wording.NOBODY_CALLING)
    return (yield from hang_up(errand))


def answer(errand: ClauseState) -> Flow[Ending]:
    origin = _origin(errand)
    return (yield from _press(origin, Act(origin.id, Ability.ANSWER), wording.ANSWERED))


def tones(errand: ClauseState, request: Tones) -> Flow[Ending]:
    origin = _origin(errand)
    act = Act(origin.id, Ability.TONES, keys=request.keys)
    return (yield from _press(origin, act, wording.TONES_SENT))


def _origin(errand: ClauseState) -> DeviceView:
    assert errand.scene.origin, "a request with no origin is refused before it becomes an errand"
    return errand.scene.origin


def _finder(errand: ClauseState, verb: wording.Verb, via: str | None = None) -> Flow[Finder]:
    """The device that heard acts, unless another was asked for by name."""
    device: DeviceView | None = _origin(errand)
    if via:
        devices, own_words = errand.scene.devices, errand.scene.routing.own_words
        able = [each for each in devices if _ABILITIES[verb] in each.abilities]
        fits = device_names.meant(via, devices, own_words)
        if not device_names.exactly(via, fits):
            # A screen that is loosely described as a phone does not hide the real one.
            fits = device_names.meant(via, able, own_words) or fits
        if not fits:
            raise Ended(Status.UNSUPPORTED, wording.unknown_device(via))
        prompt = wording.ask_calling_device(device_names.labels(fits))
        device = fits[0] if len(fits) == 1 else (yield from device_names.ask_device(fits, prompt))
    if device is None:
        raise declined()
    if _ABILITIES[verb] not in device.abilities:
        raise Ended(Status.UNSUPPORTED, wording.unavailable(verb, _named(errand, device)))
    return Finder(errand, device, verb)


def _named(errand: ClauseState, device: DeviceView) -> str | None:
    return None if device.id == _origin(errand).id else device.name


def _recent(finder: Finder, who: Literal["dialled", "rang", "wrote"]) -> Flow[Option]:
    last: Correspondent | None = yield Recall(finder.device.id, who)
    if last is None:
        raise Ended(Status.FAILED, wording.nobody_recent(who))
    kind, _ = classify(last.number, finder.device.region, texting=who == "wrote")
    if kind is NumberKind.PARTIAL:
        raise Ended(Status.FAILED, wording.no_way_back(last.name or last.number))
    finder.errand.recipient = last.name or last.number
    # Nobody said this number aloud, so an emergency number is not "clearly heard" here.
    finder.errand.sure &= last.certain and kind is NumberKind.COMPLETE
    return (yield from finder.by_number(last.number, last.name))


def _take_dictation(errand: ClauseState, option: Option) -> Flow[str]:
    question = Question(Awaiting.TEXT, wording.ask_text(option))
    heard: Heard = yield question
    while not (text := answers.dictation(heard.text)):
        heard = yield again(question)
    errand.dictation_sure = heard.readings[0].dictation_sure
    return text


def _find_and_dial(finder: Finder, recipient: Recipient | None) -> Flow[Ending]:
    option = yield from finder.find(recipient)
    if recipient and recipient.extension:
        option = replace(option, extension=recipient.extension)
    return (yield from _dial(finder, option))


def _dial(finder: Finder, option: Option) -> Flow[Ending]:
    errand = finder.errand
    needs_yes = errand.needs_yes and not finder.agreed
    if needs_yes and not (yield from confirm(wording.offer(option, "call"), option)):
        raise declined()
    device = errand.scene.device(finder.device.id) or finder.device
    if device.call:
        yield from _free_the_line(device, option)
    return _ending(finder, option, (yield Act(device.id, Ability.CALL, option.number)))


def _free_the_line(device: DeviceView, option: Option) -> Flow[None]:
    assert device.call
    urgent, helping = (
        classify(number or "", device.region)[0] is NumberKind.EMERGENCY
        for number in (option.number, device.call.number)
    )
    if urgent and helping:
        raise Ended(Status.CANCELLED, wording.ALREADY_CALLING_FOR_HELP)
    if not urgent and not (yield from confirm(wording.end_call_first(option, device.call), option)):
        raise declined()
    if Ability.HANG_UP in device.abilities:
        ended: Outcome = yield Act(device.id, Ability.HANG_UP)
        if not (ended.ok or ended.reason is Reason.NO_CALL or urgent):
            raise Ended(Status.FAILED, wording.control_failed(Ability.HANG_UP, ended))


def _press(device: DeviceView, act: Act, done: Reply) -> Flow[Ending]:
    if act.ability not in device.abilities:
        unsupported = Outcome.failed(Reason.UNSUPPORTED)
        return Ending(Status.UNSUPPORTED, wording.control_failed(act.ability, unsupported))
    outcome: Outcome = yield act
    reply = done if outcome.ok else wording.control_failed(act.ability, outcome)
    return Ending(_STATUSES[outcome.verdict], reply)


def _ending(finder: Finder, option: Option, outcome: Outcome) -> Ending:
    reply = wording.result(finder.verb, option, outcome, _named(finder.errand, finder.device))
    return Ending(_STATUSES[outcome.verdict], reply)
