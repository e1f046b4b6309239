"""Names spelled out: by letters, by the letters' names or in the NATO alphabet."""

import re

from lapel.core.phrases import Phrase, Words

_NATO = (
    "alfa alpha bravo charlie delta echo foxtrot golf hotel india juliet juliett juliette kilo "
    "lima mike november oscar papa quebec romeo sierra tango uniform victor whiskey whisky xray "
    "yankee zulu"
)
_LETTER_NAMES = {
    "a": "ay aye eh",
    "b": "be bee",
    "c": "cee sea see",
    "d": "dee",
    "e": "ee",
    "f": "ef eff",
    "g": "gee",
    "h": "aitch haitch",
    "i": "eye",
    "j": "jay",
    "k": "kay",
    "l": "el ell",
    "m": "em",
    "n": "en",
    "o": "oh owe",
    "p": "pea pee",
    "q": "cue queue",
    "r": "ar are",
    "s": "es ess",
    "t": "tea tee",
    "u": "you",
    "v": "vee",
    "x": "ex",
    "y": "why wye",
    "z": "zed zee",
}
_LETTERS = {word: word[0] for word in _NATO.split()}
_LETTERS |= {name: letter for letter, names in _LETTER_NAMES.items() for name in names.split()}
_MARKS = {"space": " ", "hyphen": "-", "dash": "-", "apostrophe": "'"}

ALSO_PRONOUN = "i"
SPELLED = Phrase("[it's|that's|which is] (spelled|spelt) [as|like|with]", "spelling")
_EXAMPLE = Phrase("(as in|as for|for|like|like in) _")
_CASE = Phrase("capital|small|letter")


def read(words: Words) -> str | None:
    """The name, when the words spell one and are nothing else."""
    rest = Words.of(re.sub(r"[.-]", " ", " ".join(words).replace("x-ray", "xray")))
    letters, plain = "", True
    while rest := rest.skip(_CASE):
        double = rest.word() == "double"
        word = rest.word(double)
        letter = word if len(word) == 1 and word.isalpha() else (_LETTERS | _MARKS).get(word)
        if letter is None:
            return None
        # "Double you" is the name of a letter.
        letters += "w" if double and word == "you" else letter * (1 + double)
        rest = rest[1 + double :]
        example = rest.after(_EXAMPLE)
        plain &= letter == word
        rest = rest if example is None else example
    # "Mike" and "Kay Dee" are names, not spellings.
    return letters.title() if len(letters) >= (2 if plain else 3) else None
