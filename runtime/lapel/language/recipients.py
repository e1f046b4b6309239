"""Reading words that are known to be about the recipient: who, which line, from which device."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

from lapel.core.intents import Recipient
from lapel.core.phrases import Phrase, Words
from lapel.locales.en import lexicon
from lapel.locales.en.fillers import CLOSING, HESITATION
from lapel.locales.en.numbers import phone_number
from lapel.locales.en.spelling import SPELLED, spelling

IsName = Callable[[str], bool]

LONGEST_NAME = 8

LABELS = {
    "mobile": Phrase("mobile|cell|cellphone|cellular|iphone"),
    "home": Phrase("home|house|landline|land line"),
    "work": Phrase("work|office|business|desk"),
    "main": Phrase("main"),
    "other": Phrase("other"),
    "school": Phrase("school"),
    "fax": Phrase("fax"),
    "pager": Phrase("pager"),
}
_LABEL = Phrase(*map(str, LABELS.values()))
_LINE = Phrase("[phone|telephone] number|phone|telephone|line")
LABELLED_LINE = Phrase(f"{_LABEL} [cell|mobile] [{_LINE}]")
OWNED_LINE = Phrase(
    f"(at|on|using|via|to) (his|her|their) ({LABELLED_LINE}|{_LINE}|_ {_LINE})",
)
PLACED_LINE = Phrase(f"(at|on|in) [the] {LABELLED_LINE}")
ANY_LINE = Phrase(*map(str, (OWNED_LINE, PLACED_LINE, LABELLED_LINE, _LINE)))
_LINE_OF = Phrase(f"[the] ({LABELLED_LINE}|{_LINE}) (of|for)")
_AROUND_LABEL = Phrase("at|on|in|using|via|to|his|her|their|the")

CORRECTION = Phrase(
    "no|nope|sorry|oops|wait|actually|[or] rather|correction",
    "i (mean|meant|said) [to say]",
    "(make|scratch) that",
)
WITHDRAWAL = Phrase(
    f"[{CORRECTION}] [{CORRECTION}] (never mind|nevermind|forget (it|that)|cancel [that|it])",
    "not (now|yet)|don't",
    f"{CORRECTION} [{CORRECTION}] [don't [call] [him|her|them]|stop|not now|not yet]",
)
ANYONE = Phrase(
    "(someone|somebody|anyone|anybody|someone's|somebody's) [else]",
    f"him|her|them|(his|her|their) ({LABELLED_LINE}|{_LINE})",
    "a (person|contact|friend|group)",
    "(a|this|that|the) [phone] number",
    "one of my contacts",
)
_EMERGENCY = Phrase(
    "[for] [the|an|a] (emergency [services|service|number|line]|ambulance|paramedics|police|cops)",
    "[the] fire (department|brigade|service)",
    "[for] help",
)
_INTRODUCTION = Phrase(
    str(HESITATION), "[the|this] [phone] number [for|of]", "[my] contact [named|called]"
)
_AT = Phrase("at|on [the number]|at [the] number")


def read(words: Words, is_name: IsName) -> Recipient | None:
    """The recipient that all of the words stand for, or None when they name nobody."""
    if words and not is_name(words.text):
        words = words.skip(_INTRODUCTION).trim(CLOSING)
    if not words or words.are(ANYONE):
        return None
    if words.are(_EMERGENCY):
        return Recipient(name=words.text, emergency=True)
    brand = re.fullmatch(r"\d+-[a-z]+", words.word())  # 7-Eleven
    if not brand and (number := phone_number(words) or _number_after_name(words)):
        return Recipient(number=number)
    name, label = _without_line(words, is_name)
    return None if name.lower() in ("someone", "somebody") else replace(_named(name), label=label)


def label_in(words: Words) -> str | None:
    """The label in words that describe a line: "on her cell", "on his boat phone"."""
    words = words.skip(_AROUND_LABEL)
    known = (label for label, phrase in LABELS.items() if words.start_with(phrase))
    return next(known, None) or words.trim(_LINE).text.lower() or None


def is_personal(words: Words) -> bool:
    """Whether the words, by their form alone, stand for a person: "Chris", "my sister"."""
    if words.word() in lexicon.DETERMINERS:
        return words.word() in ("my", "our", "the") and not lexicon.PEOPLE.isdisjoint(words)
    first = words.word()
    known = first in lexicon.PEOPLE | lexicon.TITLES | lexicon.GIVEN_NAMES
    if known or not lexicon.is_everyday(first):
        return True
    return words.capitalised and can_be_name(first)


def can_be_name(word: str) -> bool:
    """Whether a recipient can start with the word, as it can with "my" and "Will"."""
    return word not in lexicon.FUNCTION_WORDS or word in ("my", "our", "the", "will", "may")


def _number_after_name(words: Words) -> str | None:
    """The number in "Bob at 202 555 0101", which says more than the name does."""
    rest = words[1 : LONGEST_NAME + 1].find(_AT)
    number = rest and phone_number(words[len(words.upto(rest)) :].skip(_AT))
    return number if number and len(number) >= 7 else None


def _without_line(words: Words, is_name: IsName) -> tuple[str, str | None]:
    if name := words.after(_LINE_OF):
        return name.text, label_in(words.upto(name)[:-1])
    name = words.before(ANY_LINE)
    if name and name.word(-2).endswith("'s") and name.word(-1) not in lexicon.PEOPLE:
        name = name[:-1] if words.before(_LINE) == name else name  # "Lisa's boat phone"
    if not name or name.word(-1) in lexicon.DETERMINERS:
        return words.text, None
    if name.word(-1) == "from" and len(name) > 1 and not is_name(words.text):
        return name[:-1].text, None  # "Sean from work" says nothing of his lines
    line = words[len(name) :]
    owner = name.word(-1).endswith("'s") or line.gap.startswith(("'", "’"))
    if not line.start_with(_AROUND_LABEL):
        # "The post office", "Waffle House" and perhaps "Dad Work" are whole names.
        place = len(line) == 1 and (name.word() == "the" or line.word() in ("house", "school"))
        if (place and not owner) or is_name(words.text):
            return words.text, None
    if owner:
        return name.text[:-2] if name.word(-1).endswith("'s") else name.text, label_in(line)
    return name.text, label_in(line)


def _named(name: str) -> Recipient:
    words = Words.of(name)
    if letters := spelling(words):
        return Recipient(name=letters, spelled=True)
    for start in range(1, min(len(words), LONGEST_NAME)):
        rest = words[start:]
        if letters := spelling(rest.skip(SPELLED)):
            said = words.upto(rest).text.split()
            close = get_close_matches(letters, [word.title() for word in said], 1, 0.5)
            if len(said) == 1 and (close or rest.start_with(SPELLED)):
                return Recipient(name=letters, spelled=True)
            if close:  # only one word of several was spelled, so sound-alikes still count
                respelled = (letters if word.title() in close else word for word in said)
                return Recipient(name=" ".join(respelled))
    name = re.sub(r"(?i) the one(?= (at|from) )", "", name)
    spoken = (word for word in name.split() if not Words.of(word).are(HESITATION))
    return Recipient(name=" ".join(word.rstrip(",") for word in spoken))
