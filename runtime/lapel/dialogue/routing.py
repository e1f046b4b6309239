"""Moving a reply to a device that can present it. Calls and messages never move."""

from lapel.core.replies import Reply
from lapel.core.response import Option, Status
from lapel.dialogue import device_names, targets
from lapel.dialogue.clause_state import ClauseState, Ended, again, agreement, confirm
from lapel.dialogue.context import DeviceView, DialogueContext, Heard
from lapel.dialogue.effects import Flow, Show
from lapel.locales.en import routing, wording

MOST_OFFERED = 5
_LARGEST_FIRST = ("tv", "monitor", "laptop", "web")

_Picked = tuple[DeviceView | None, str | None]
"""A device, or None for the origin; and the user's word for it, when that is new."""


def screen_without_asking(scene: DialogueContext, reply: Reply) -> DeviceView | None:
    """Where the picture of a reply that nobody asked for goes, as it can bring no question."""
    assert scene.origin
    if scene.origin.shows_images or not _has_image(reply):
        return None
    preference, _, device_id = scene.routing.preference.partition(":")
    screens = _best_first(scene, _displays(scene))
    return next((each for each in screens if preference == "auto" or each.id == device_id), None)


def route(errand: ClauseState, reply: Reply, words: str | None) -> Flow[Reply]:
    """Present `reply` where it belongs, and return what is left to say on the origin."""
    origin = errand.scene.origin
    assert origin
    if words:
        device, own_word = yield from _as_named(errand, reply, words)
    elif _has_image(reply) and not origin.shows_images:
        device, own_word = yield from _as_preferred(errand, reply)
    else:
        return reply
    if device is None or device.id == origin.id:
        return reply
    # It may have left, or changed, while the question was open.
    present = errand.scene.device(device.id)
    if present and _has_image(reply) and not present.shows_images:
        excuse = wording.cannot_show(present.name)
    elif present and (yield Show(device.id, reply, own_word)):
        return wording.shown_on(device.name)
    else:
        excuse = wording.device_gone(device.name)
    if words or errand.intent == "show":  # the place was part of what was asked for
        raise Ended(Status.FAILED, wording.after(excuse, reply))
    return wording.after(excuse, reply)


def _as_named(errand: ClauseState, reply: Reply, words: str) -> Flow[_Picked]:
    scene, own_word = errand.scene, device_names.bare(words)
    fits = targets.matching_devices(scene, words)
    if len(fits) > 1 and any(scene.device(device.id) for device in fits):
        return (yield from _ask(errand, fits, reply))
    if fits:
        return fits[0], None
    is_new = own_word not in scene.routing.own_words
    if own_word and is_new and words != scene.routing.target and _displays(scene):
        return (yield from _learn(errand, words, reply))
    return DeviceView("", targets.without_determiner(words)), None


def _as_preferred(errand: ClauseState, reply: Reply) -> Flow[_Picked]:
    """A follow-up replaces the picture that it is about. The preference places all others."""
    scene = errand.scene
    known = {device.id: device for device in (*scene.routing.departed, *scene.devices)}
    showing = known.get(scene.routing.showing or "")
    if showing and errand.intent != "show" and scene.routing.is_follow_up(errand.clause.text):
        return showing, None
    preference, _, device_id = scene.routing.preference.partition(":")
    if preference == "specific":
        return known.get(device_id, DeviceView(device_id, device_id)), None
    if not (displays := _displays(scene)):
        return None, None
    if preference == "auto":
        return _best_first(scene, displays)[0], None
    return (yield from _ask(errand, displays, reply))


def _ask(errand: ClauseState, devices: list[DeviceView], reply: Reply) -> Flow[_Picked]:
    """Any device may be named in the answer, whether it was offered or not."""
    if len(devices) > MOST_OFFERED:
        devices = _best_first(errand.scene, devices)[:MOST_OFFERED]
    question = device_names.device_question(
        devices, wording.ask_display(device_names.labels(devices))
    )
    answer: Heard = yield question
    while not (device := device_names.picked(devices, answer)):
        if targets.matching_devices(errand.scene, answer.text) or targets.is_possessive(
            answer.text
        ):
            return (yield from _as_named(errand, reply, answer.text))
        if agreement(answer) is False or device_names.bare(answer.text) in routing.HERE:
            return None, None
        answer = yield again(question, "" if agreement(answer) else wording.FITS_NONE)
    return device, None


def _learn(errand: ClauseState, words: str, reply: Reply) -> Flow[_Picked]:
    """A word of the user's own first means the display used last, once they confirm it."""
    guess, *rest = _best_first(errand.scene, _displays(errand.scene))
    own_word = device_names.bare(words)
    if (
        yield from confirm(
            wording.is_that_device(targets.without_determiner(words), guess.name),
            Option(guess.name),
        )
    ):
        return guess, own_word
    if not rest:
        return None, None
    device, _ = yield from _ask(errand, rest, reply)
    return device, own_word


def _displays(scene: DialogueContext) -> list[DeviceView]:
    return [device for device in scene.others if device.shows_images]


def _best_first(scene: DialogueContext, devices: list[DeviceView]) -> list[DeviceView]:
    """Those picked before, latest first; then the rest, by the size of their kind of screen."""
    used = {device_id: place for place, device_id in enumerate(scene.routing.chosen)}
    size = {kind: place for place, kind in enumerate(_LARGEST_FIRST)}
    return sorted(devices, key=lambda d: (used.get(d.id, len(used)), size.get(d.type, len(size))))


def _has_image(reply: Reply) -> bool:
    return any(each.media_type.startswith("image/") for each in reply.attachments)
