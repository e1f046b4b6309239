"""Asking for another device by name: "from my phone"."""

from lapel.core.phrases import Words
from lapel.locales.en import grammar


def leading(words: Words) -> tuple[str | None, Words]:
    """The device in "use my phone to …" or "from my phone, …", and what follows."""
    rest = words.after(grammar.USE_DEVICE)
    if rest is None:
        return None, words
    return _device(words.upto(rest)[1:].trim(grammar.AFTER_USE_DEVICE)), rest


def named_next(words: Words) -> tuple[str | None, Words]:
    """The device in "from my phone …", and what follows."""
    rest = words.after(grammar.FROM_DEVICE)
    return (None, words) if rest is None else (_device(words.upto(rest)), rest)


def trailing(words: Words) -> tuple[Words, str | None]:
    """What precedes "… from my phone", and the device."""
    rest = words.before(grammar.FROM_ANY_DEVICE)
    return (words, None) if rest is None else (rest, _device(words[len(rest) :]))


def _device(words: Words) -> str:
    device = words.skip(grammar.DEVICE_PREPOSITION).skip(grammar.DEVICE_DETERMINER)
    return grammar.PHONE_NAME if device.are(grammar.PHONE) else device.text
