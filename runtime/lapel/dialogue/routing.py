"""Moves a reply to a device that can present it. Calls and messages never move."""

from lapel.core.tags import scrub
from lapel.core.turn import Option, Reply, Status
from lapel.dialogue import device_names, targets
from lapel.dialogue.asking import again, agreement, confirm
from lapel.dialogue.context import ClauseState, DeviceView, DialogueContext, Heard
from lapel.dialogue.effects import ClauseEnded, Flow, Show
from lapel.locales import routing, wording

_MAX_OFFERED = 5
_LARGEST_FIRST = ("tv", "monitor", "laptop", "web")

_Picked = tuple[DeviceView | None, str | None]
"""A device, or None for the origin; and the user's alias for it, when that is new."""


def screen_without_asking(context: DialogueContext, reply: Reply) -> DeviceView | None:
    """The display for the picture in an unsolicited reply, where no question can be asked."""
    assert context.origin
    if context.origin.shows_images or not _has_image(reply):
        return None
    preference, _, device_id = context.routing.preference.partition(":")
    screens = _best_first(context, _displays(context))
    return next((each for each in screens if preference == "auto" or each.id == device_id), None)


def route(state: ClauseState, reply: Reply, words: str | None) -> Flow[Reply]:
    """Present `reply` where it belongs, and return what is left to say on the origin."""
    if words:
        device, alias = yield from _as_named(state, reply, words)
    elif _has_image(reply) and not state.origin.shows_images:
        device, alias = yield from _as_preferred(state, reply)
    else:
        return reply
    if device is None or device.id == state.origin.id:
        return reply
    # It may have left, or changed, while the question was open.
    present = state.context.device(device.id)
    if present and _has_image(reply) and not present.shows_images:
        problem = wording.CANNOT_SHOW.format(device=present.name)
    elif present and (yield Show(device.id, reply, alias)):
        return wording.SHOWN_ON.format(device=device.name)
    else:
        problem = wording.DEVICE_UNREACHABLE.format(device=device.name)
    if words or state.intent == "show":  # the display was part of what was asked for
        raise ClauseEnded(Status.FAILED, wording.prefixed(problem, reply))
    return wording.prefixed(problem, reply)


def _as_named(state: ClauseState, reply: Reply, words: str) -> Flow[_Picked]:
    context, alias = state.context, device_names.normalise(words)
    fits = targets.matching_devices(context, words)
    if len(fits) > 1 and any(context.device(device.id) for device in fits):
        return (yield from _ask_display(state, fits, reply))
    if fits:
        return fits[0], None
    is_new = alias not in context.routing.aliases
    if alias and is_new and words != context.routing.target and _displays(context):
        return (yield from _learn_alias(state, words, reply))
    return DeviceView("", _without_determiner(words)), None


def _as_preferred(state: ClauseState, reply: Reply) -> Flow[_Picked]:
    """A follow-up replaces the picture that it is about. The preference places all others."""
    context = state.context
    known = {device.id: device for device in (*context.routing.departed(), *context.devices)}
    showing = known.get(context.routing.showing or "")
    if showing and state.intent != "show" and context.routing.is_follow_up(state.clause.text):
        return showing, None
    preference, _, device_id = context.routing.preference.partition(":")
    if preference == "specific":
        return known.get(device_id, DeviceView(device_id, device_id)), None
    if not (displays := _displays(context)):
        return None, None
    if preference == "auto":
        return _best_first(context, displays)[0], None
    return (yield from _ask_display(state, displays, reply))


def _ask_display(state: ClauseState, devices: list[DeviceView], reply: Reply) -> Flow[_Picked]:
    """Any device may be named in the answer, whether it was offered or not."""
    if len(devices) > _MAX_OFFERED:
        devices = _best_first(state.context, devices)[:_MAX_OFFERED]
    question = device_names.device_question(devices, wording.ASK_DISPLAY)
    answer: Heard = yield question
    while not (device := device_names.picked(devices, answer)):
        words = answer.text
        if targets.matching_devices(state.context, words) or routing.POSSESSIVE.match(words):
            return (yield from _as_named(state, reply, words))
        if agreement(answer) is False or device_names.normalise(words) in routing.HERE:
            return None, None
        answer = yield again(question, "" if agreement(answer) else wording.FITS_NONE)
    return device, None


def _learn_alias(state: ClauseState, words: str, reply: Reply) -> Flow[_Picked]:
    """Find the display that a new alias means, offering the last one used first."""
    guess, *rest = _best_first(state.context, _displays(state.context))
    alias, said = device_names.normalise(words), scrub(_without_determiner(words))
    prompt = wording.CONFIRM_ALIAS.format(words=said, device=guess.name)
    if (yield from confirm(prompt, Option(guess.name))):
        return guess, alias
    if not rest:
        return None, None
    device, _ = yield from _ask_display(state, rest, reply)
    return device, alias


def _without_determiner(words: str) -> str:
    return routing.DETERMINER.sub("", words).rstrip(" .!?")


def _displays(context: DialogueContext) -> list[DeviceView]:
    return [device for device in context.others() if device.shows_images]


def _best_first(context: DialogueContext, devices: list[DeviceView]) -> list[DeviceView]:
    """Those picked before, latest first; then the rest, by the size of their kind of screen."""
    used = {device_id: place for place, device_id in enumerate(context.routing.chosen)}
    size = {kind: place for place, kind in enumerate(_LARGEST_FIRST)}
    return sorted(devices, key=lambda d: (used.get(d.id, len(used)), size.get(d.type, len(size))))


def _has_image(reply: Reply) -> bool:
    return any(each.media_type.startswith("image/") for each in reply.attachments)
