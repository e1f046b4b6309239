"""Moving a reply to a device that can present it. Calls and messages never move."""

import re
from collections.abc import Iterator

from lapel.core.replies import Reply
from lapel.core.response import Option, Status
from lapel.dialogue import device_names
from lapel.dialogue.clause_state import ClauseState, Ended, again, agreement, confirm
from lapel.dialogue.context import DeviceView, DialogueContext, Heard
from lapel.dialogue.effects import Flow, Show
from lapel.locales.en import wording

MOST_OFFERED = 5

_PLACE = re.compile(r"\s(on|onto|to|in)\s+(?=\S)", re.I)
_MOST_PLACES = 3
_PLACE_FIRST = re.compile(r"on\s+((?:my|our|the)\s[^,]{1,80}?),?\s+((?:show|display)\s.*)", re.I)
_COURTESY = r"(?:(?:and|now|ok|okay|please|just|(?:can|could|would) you),?\s+)*"
_SHOWING = re.compile(rf"{_COURTESY}(?:show|display|cast|(?:let me|can i) see)\b", re.I)
_ANY_SHOWING = re.compile(r"\b(?:show|display|see|put|bring|pull|cast)\b", re.I)
_MOVING = re.compile(rf"{_COURTESY}(?:send|move|cast|push|put|bring|pull|throw)\s+(?:up\s+)?", re.I)
_GOING_ON = re.compile(r"(?:and|now|and now|(?:and |now )?(?:what|how) about),?", re.I)
_ONLY_TELLING = ("show", "call_history", "recent_calls", "time", "date", "help")
"""With any other skill, "on the TV" may say whose volume or battery is meant, and not where."""
_POSSESSED = re.compile(r"\s*(?:on\s+)?(?:my|our)\s", re.I)
_THE_THING = re.compile(r"the\s+(?!.*(?:\d|(?:day|week|weekend|month|st|nd|rd|th)s?\b))", re.I)
"""Begins what may be a device, as "on the weekend" and "on the fourth" are not."""
_THE_LAST_REPLY = re.compile(
    rf"{_COURTESY}(?:show|display|put|bring|pull|cast)(?:\s+me)?"
    r"\s+(?:it|that|this|them|the (?:chart|picture))(?:\s+(?:up|again|here))*[\s.!?]*",
    re.I,
)
_HERE = ("here", "this device", "neither", "none", "nowhere", "tell me", "say it", "read it")
_LARGEST_FIRST = ("tv", "monitor", "laptop", "web")

_Picked = tuple[DeviceView | None, str | None]
"""A device, or None for the origin; and the user's word for it, when that is new."""


def split_target(text: str, scene: DialogueContext) -> tuple[str, str | None]:
    """ "Show my calls on the TV" is a request and the words for a device."""
    for request, preposition, words in _placings(text.strip().rstrip(".!?")):
        if shown := _as_a_showing(request, preposition, words, scene):
            return shown, words
    return text, scene.routing.target if is_about_last_reply(text) else None


def is_about_last_reply(text: str) -> bool:
    return bool(_THE_LAST_REPLY.fullmatch(text))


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


def _placings(text: str) -> Iterator[tuple[str, str, str]]:
    """Each way to read the text as a request, a preposition and a place."""
    if first := _PLACE_FIRST.fullmatch(text):
        yield first[2], "on", first[1]
    for place in list(_PLACE.finditer(text))[-_MOST_PLACES:]:
        yield text[: place.start()].strip(), place[1].lower(), text[place.end() :]


def _as_a_showing(request: str, preposition: str, words: str, scene: DialogueContext) -> str | None:
    """The request whose reply is to go to `words`, if that is what they are for."""
    is_a_thing = bool(_POSSESSED.match(words) or _THE_THING.match(words))
    if preposition in ("to", "in") and not is_a_thing:
        return None  # "send it to Omar" is not for Omar's laptop
    wanted = next((each for each in _wordings(request) if _taker(each, scene)), None)
    if wanted is None:
        for_the_agent = scene.has_agent and preposition == "on" and _SHOWING.match(request)
        return request if for_the_agent and _meant(scene, words) else None
    fits = _meant(scene, words)
    if not (_SHOWING.match(request) or _taker(wanted, scene) in _ONLY_TELLING):
        return request if fits == [scene.origin] and wanted == request else None
    could_be_new = is_a_thing and preposition.startswith("on") and _ANY_SHOWING.search(request)
    return wanted if fits or could_be_new else None


def _wordings(request: str) -> Iterator[str]:
    """The request as it was said, and as "show …"."""
    yield request
    if moving := _MOVING.match(request):
        yield f"show {request[moving.end() :]}"
    elif _GOING_ON.fullmatch(request):
        yield "show it"


def _taker(request: str, scene: DialogueContext) -> str | None:
    return "show" if is_about_last_reply(request) else scene.skill_for(request)


def _meant(scene: DialogueContext, words: str) -> list[DeviceView]:
    """A device that has left keeps its name, so a namesake does not get its replies unasked."""
    routing, present = scene.routing, scene.devices
    ids = {device.id for device in present}
    known = [*present, *(device for device in routing.departed if device.id not in ids)]
    if device_names.bare(words) in routing.own_words:
        return device_names.meant(words, known, routing.own_words)
    return (
        device_names.exactly(words, known)
        or device_names.named(words, present)
        or device_names.named(words, known)
    )


def _as_named(errand: ClauseState, reply: Reply, words: str) -> Flow[_Picked]:
    scene, own_word = errand.scene, device_names.bare(words)
    fits = _meant(scene, words)
    if len(fits) > 1 and any(scene.device(device.id) for device in fits):
        return (yield from _ask(errand, fits, reply))
    if fits:
        return fits[0], None
    is_new = own_word not in scene.routing.own_words
    if own_word and is_new and words != scene.routing.target and _displays(scene):
        return (yield from _learn(errand, words, reply))
    return DeviceView("", _as_said(words)), None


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
        devices, wording.which_device(device_names.labels(devices), "On")
    )
    answer: Heard = yield question
    while not (device := device_names.picked(devices, answer)):
        if _meant(errand.scene, answer.text) or _POSSESSED.match(answer.text):
            return (yield from _as_named(errand, reply, answer.text))
        if agreement(answer) is False or device_names.bare(answer.text) in _HERE:
            return None, None
        answer = yield again(question, "" if agreement(answer) else wording.FITS_NONE)
    return device, None


def _learn(errand: ClauseState, words: str, reply: Reply) -> Flow[_Picked]:
    """A word of the user's own first means the display used last, once they confirm it."""
    guess, *rest = _best_first(errand.scene, _displays(errand.scene))
    own_word = device_names.bare(words)
    if (
        yield from confirm(wording.is_that_device(_as_said(words), guess.name), Option(guess.name))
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


def _as_said(words: str) -> str:
    return re.sub(r"^\s*(?:on\s+)?(?:my|our|the)\s+", "", words, flags=re.I).rstrip(" .!?")


def _has_image(reply: Reply) -> bool:
    return any(each.media_type.startswith("image/") for each in reply.attachments)
