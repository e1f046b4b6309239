"""Asking for another device by name: "from my phone"."""

from lapel.core.phrases import Phrase, Words
from lapel.locales import addressing, fillers, grammar


def request(clause: Words) -> tuple[str | None, Words]:
    """The device in "use my phone to …", and the request itself, without opening fillers."""
    device, rest = leading(clause.skip(fillers.OPENING), grammar.USE_DEVICE)
    return device, rest.skip(fillers.OPENING)


def leading(words: Words, phrase: Phrase = grammar.FROM_DEVICE) -> tuple[str | None, Words]:
    """The device in "from my phone …", and what follows."""
    if (rest := words.after(phrase)) is None:
        return None, words
    return _device(words.upto(rest).trim(addressing.BEFORE_SECOND_VERB)), rest


def trailing(words: Words) -> tuple[str | None, Words]:
    """The device in "… from my phone", and what precedes it."""
    rest = words.before(grammar.FROM_ANY_DEVICE)
    return (None, words) if rest is None else (_device(words[len(rest) :]), rest)


def _device(words: Words) -> str:
    device = words[1:].skip(grammar.DEVICE_DETERMINER)
    return grammar.PHONE_NAME if device.are(grammar.PHONE) else device.text
