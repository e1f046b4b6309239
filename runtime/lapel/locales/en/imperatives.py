"""Imperatives, whether or not Lapel supports them."""

from lapel.core.phrases import Words

from . import fillers, lexicon

_LONGEST_ORDER = 60  # characters
_OBJECT_OPENERS = lexicon.vocabulary("the my our a an some me")
_TO_THE_USER = {
    "i": "you",
    "i'm": "you're",
    "i've": "you've",
    "i'll": "you'll",
    "me": "you",
    "my": "your",
    "mine": "yours",
    "myself": "yourself",
    "we": "you",
    "us": "you",
    "our": "your",
    "you": "me",
    "your": "my",
    "yourself": "myself",
}


def is_imperative(words: Words) -> bool:
    verb = words.word()
    if verb in lexicon.DEVICE_VERBS:
        return True
    if verb in lexicon.VERBS:
        return len(words) > 1 and words.word(1) not in ("is", "was", "are", "has")
    # An unlisted verb is recognised by its object: "refill my prescription".
    unlisted = verb in lexicon.NOUNS | {"do"} or not (
        lexicon.is_everyday(verb) or words.capitalised
    )
    named = verb in lexicon.GIVEN_NAMES or "'" in verb
    return unlisted and not named and words.word(1) in _OBJECT_OPENERS and not words[1:].after_pause


def plain_order(text: str) -> str | None:
    """An imperative reworded to follow "I can't", or None when it would not read well there."""
    order = fillers.request(Words.of(text))
    if not is_imperative(order) or len(order.text) > _LONGEST_ORDER or set(text) & set('[]{}"“'):
        return None
    if not lexicon.vocabulary("am was you're").isdisjoint(order):
        return None
    verb, *rest = order.text.split()
    turned = [_TO_THE_USER.get(word.lower().replace("’", "'"), word) for word in rest]
    return " ".join([verb.lower(), *(turned or ["this device"])])
