"""Devices as people name them: "my phone", "the living room TV", "my big screen"."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

from lapel.core.phrases import Words
from lapel.core.turn import Awaiting, Option, Reply
from lapel.dialogue.asking import again, agreement, by_position
from lapel.dialogue.context import DeviceView, Heard
from lapel.dialogue.effects import Flow, Question
from lapel.locales import routing, wording

_MAX_NAME_LENGTH = 200


def normalise(words: str) -> str:
    """A device's name without "my" and the like, for comparing and storing."""
    return _normalise(words[:_MAX_NAME_LENGTH])


def match_exactly(words: str, devices: Sequence[DeviceView]) -> list[DeviceView]:
    """The devices that have exactly this id, else exactly this name."""
    said = normalise(words)
    return (
        [device for device in devices if device.id == words]
        or [device for device in devices if said and said == _normalise(device.id)]
        or [device for device in devices if said and said == _normalise(device.name)]
    )


def match(words: str, devices: Sequence[DeviceView]) -> list[DeviceView]:
    """The devices that fit, by id, else by name, else by purpose, else by type."""
    said = normalise(words)
    return (
        match_exactly(words, devices)
        or _described(said, devices)
        or _described(said.removesuffix(f" {routing.PRONOUN}"), devices)
    )


def match_with_aliases(
    words: str, devices: Sequence[DeviceView], aliases: Mapping[str, str]
) -> list[DeviceView]:
    """As `match`, with the user's aliases. When an alias is also a device's name, both fit."""
    if (aliased := aliases.get(normalise(words))) is None:
        return match(words, devices)
    fits = match_exactly(words, devices)
    if any(device.id == words for device in fits):
        return fits
    return [device for device in devices if device.id == aliased or device in fits]


def device_question(devices: Sequence[DeviceView], template: Reply) -> Question:
    """Devices that share a name are offered by id."""
    names = [normalise(device.name) for device in devices]
    labels = [each.name if names.count(normalise(each.name)) == 1 else each.id for each in devices]
    prompt = template.format(devices=wording.either(labels))
    return Question(Awaiting.DEVICE, prompt, tuple(map(Option, labels)))


def picked(devices: Sequence[DeviceView], answer: Heard) -> DeviceView | None:
    """The one device that an answer picks: by name, by position, or by a yes when it is alone."""
    if len(fits := match(answer.text, devices)) == 1:
        return fits[0]
    if len(devices) == 1 and agreement(answer):
        return devices[0]
    return by_position(devices, answer.text) if answer.sure and answer.presented else None


def ask_calling_device(devices: Sequence[DeviceView]) -> Flow[DeviceView | None]:
    """None when the user says no."""
    question = device_question(devices, wording.ASK_CALLING_DEVICE)
    answer: Heard = yield question
    while not (device := picked(devices, answer)) and agreement(answer) is not False:
        answer = yield again(question, wording.FITS_NONE)
    return device


@lru_cache(maxsize=4096)
def _normalise(words: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", words.casefold()))
    said = Words.of(" ".join(re.findall(r"[^\W\d_]+|\d+", routing.rejoin(plain))))
    # One word always stays, since a device may be called "Up" or "Please".
    said = said[-len(said[:-1].skip(routing.LEAD_IN)) - 1 :]
    return routing.canonical(said[: len(said[1:].trim(routing.CLOSING)) + 1].text)


def _described(said: str, devices: Sequence[DeviceView]) -> list[DeviceView]:
    wanted = set(said.split()) - routing.LINKING

    def fits(*description: str) -> bool:
        return bool(wanted) and wanted.issubset(" ".join(map(_normalise, description)).split())

    return (
        [device for device in devices if fits(device.name)]
        or [device for device in devices if fits(device.purpose)]
        or [device for device in devices if fits(device.name, device.purpose, device.type)]
    )
