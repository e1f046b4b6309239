"""Which spellings and pronunciations of a name count as the same.

A rule is a regular expression and its replacement, and each list is applied in order. Contact
stores index the results, so after any change raise `_RULES_VERSION` in `contacts/index.py`.
"""

import re

VOICE = "en-us"
"""The espeak-ng voice that reads names."""

# The usual spellings of one name: Cathie and Kathy both give "kathi".
SPELLING_VARIANTS = (
    ("ph", "f"),
    ("ck|ch(?=[lr])|c(?![eiyh])|q", "k"),
    ("(?<=[^aeiou][aeiou])h$", ""),
    ("(?<=.{2}[^aeiou])(?:ie|ey|ee|eigh)$|y", "i"),
    (r"([^aeiou])\1", r"\1"),
)

# Spellings that some people say alike.
LOOSE_VARIANTS = (
    ("(?<=[^aeiouy])ie$", "E"),  # Marie is not Mary
    ("(?<=[bdgjk])h|(?<=[aeiou])h(?=[^aeiouy])", ""),
    ("(?<=[a-z])ue(?=[^aeiou].)", "u"),  # Mueller, Müller
    ("aa", "a"),
    ("(?<=^[bm])[ae][iy]e?r$", "eier"),  # Meyer, Mayer, Maier
    ("(?<=.)z", "s"),
    ("(?<=[aeiou]{2})nn$", "N"),  # nor is Joann Joan
)
CONSONANTS = "bcdfghjklmnpqrstvwxz"
INNER_VOWEL = re.compile("(?<=[^aeiou])[aeiou](?=[^aeiouE])")

# espeak guesses at names it has not met. Each rule respells a word as it may also be said.
RESPELLINGS = (
    (r"(?<=[^aeiou])y(?=[^aeiouy]{2}|[^aeiouy]$)", "i"),  # Smyth
    (r"(?<=[^aeiou])ai(?=[^aeiour])", "ay"),  # Kaitlyn
    (r"(?<=[^aeiou])ae(?=[^aeiour][aeiouy])", "ay"),  # Kaela
    (r"(?<=[aeiou])(nn|ll|tt)e(?=[bjklm].{2})", r"\1"),  # Annemarie
    (r"^([^aeiouy]{1,2})i$", r"\1ee"),  # Li
    (r"(?<=[a-z]{2}[^aeiou])(?:i|ee|eigh)$", "y"),  # Kelli, Ashleigh
    (r"(?<=[^aeiou]a)h$", ""),  # Norah
    (r"^([^aeiou]+)ee(?=[^aeiou]h?[au])", r"\1i"),  # Deepak
    (r"^([^aeiou]+)oo(?=[^aeiou]h?[au])", r"\1u"),  # Pooja
    (r"ph", "f"),
    (r"(?<=[bdgjk])h(?=[aeiour].)", ""),  # Bhavna, Meghan
)

# Letters that stand for one sound wherever they are, even when espeak thinks otherwise.
SAME_LETTERS = (
    ("ph", "f"),
    ("ch(?=[lr])|kh(?=[lr])|c(?![eiyhk])", "k"),  # Caleb, Kaleb
    ("(?<=.)y(?=.)", "i"),
    ("(?<=[aeiou])z(?=[^aeiouyz])|(?<=[a-z]{3}e)z$", "s"),  # Gonzalez, Gonzales
    (r"(?<=.{3}[aeiou])([lnst])\1(?=a)", r"\1"),  # Brianna, Briana
)

# Sounds that many speakers do not tell apart. After the first five, each vowel is one letter.
MERGERS = (
    (r"[ːˌʲ\s]|ˈ(?=.*ˈ)", ""),
    ("eɪ", "e"),
    ("aɪ", "Y"),
    ("aʊ", "W"),
    ("ɔɪ", "Q"),
    ("oʊ", "o"),
    ("[ɔo]ɹ", "Oɹ"),
    ("ɔ", "ɑ"),  # Don, Dawn
    ("[æe]ɹ", "ɛɹ"),  # Carrie, Kerry
    ("iə?ɹ", "ɪɹ"),
    ("[ɚɜ]ɹ?", "əɹ"),
    ("[ɐᵻʌ]", "ə"),
    ("ʔn̩", "tən"),
    ("n̩", "ən"),
    ("ɾ", "d"),  # Mattie, Maddie
    ("x", "k"),
    ("ŋ(?=[kɡ])", "n"),
    ("mp(?=[st])", "m"),  # Thompson, Thomson
    ("nd(?=[zs])", "n"),  # Lindsey, Linsey
    ("(?<=[^ˈ])(?<!^)i(?=ə)", "j"),  # Tania, Tanya
    (r"(.)\1", r"\1"),
)
WEAK_VOWEL = re.compile("(?<!ˈ)[ɪɛæɑʊ]|(?<!ˈ)[oui](?=[^ˈ]+ˈ)")
DROPPED_VOWEL = re.compile("(?<=[bdfktvθ])ə(?=ɹ[iə][^ˈ]*$)")  # Frederick, Fredrick


def accent_variants(spelling: str, phonemes: str) -> list[str]:
    """Other ways to say a word that espeak reads as `phonemes`: Ana may be said as Anna."""
    return [] if re.search("o|a[ruwhl]", spelling) else [phonemes.replace("ɑː", "æ")]
