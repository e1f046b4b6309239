"""Asking for another device by name: "from my phone"."""

from lapel.core.phrases import Phrase, Words

_PHONE = Phrase("[cell|mobile|smart] phone|cell|mobile|cellphone|smartphone")
_GADGET = Phrase(
    "iphone|android|pixel|galaxy|samsung|watch|smartwatch|glasses|laptop|tablet|ipad|computer",
    "device|handset|headset|pendant|pin|badge|tv",
)
_DEVICE = Phrase(str(_PHONE), str(_GADGET))
_MEANS = Phrase("from|using|via|through|with|on")
FROM_DEVICE = Phrase(
    f"{_MEANS} my [_] [_] {_DEVICE}",
    f"(from|using|via) [the] {_DEVICE}",
    f"(through|with) the {_DEVICE}",
    f"on the {_GADGET}",  # "on the mobile" is the other person's line
)
_FROM_ANYTHING = Phrase(str(FROM_DEVICE), "(from|using|via) my _ [_]")
_USE_DEVICE = Phrase(f"(use|have|get|make|tell|ask) my [_] {_DEVICE} [to|and]", str(FROM_DEVICE))


def leading(words: Words) -> tuple[str | None, Words]:
    """The device in "use my phone to …" or "from my phone, …", and what follows."""
    rest = words.after(_USE_DEVICE)
    if rest is None:
        return None, words
    return _device(words.upto(rest)[1:].trim(Phrase("to|and"))), rest


def named_next(words: Words) -> tuple[str | None, Words]:
    """The device in "from my phone …", and what follows."""
    rest = words.after(FROM_DEVICE)
    return (None, words) if rest is None else (_device(words.upto(rest)), rest)


def trailing(words: Words) -> tuple[Words, str | None]:
    """What precedes "… from my phone", and the device."""
    rest = words.before(_FROM_ANYTHING)
    return (words, None) if rest is None else (rest, _device(words[len(rest) :]))


def _device(words: Words) -> str:
    device = words.skip(_MEANS).skip(Phrase("my|the"))
    return "phone" if device.are(_PHONE) else device.text
