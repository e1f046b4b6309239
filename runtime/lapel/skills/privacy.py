"""Which clauses stay on the board: those that may hold a message, a contact or a number.

The grammar acts only on what is clearly a call or a message. This errs the other way.
"""

import re
from itertools import pairwise

from lapel.contacts.store import ContactStore
from lapel.core.errors import LapelError
from lapel.core.phrases import Phrase, Words
from lapel.core.tags import scrub
from lapel.locales.en import fillers, lexicon
from lapel.locales.en.numbers import is_numeric

_DIGIT = r"(?:\d|\b(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double|triple)\b)"
_NUMBER = re.compile(rf"(?:{_DIGIT}(?:[\s().–/-]|, ){{0,3}}){{7}}", re.IGNORECASE)
_NO_PHONE_NUMBER = re.compile(
    r"\b(?:1\d|20)\d\d ?[-–] ?(?:1\d|20)\d\d\b(?![ -]?\d)"  # a span of years
    r"|(?<![\d+])(?<!\d[ .-])(?:\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}|[1-9]\d?0{6,})\b(?![ .-]?\d)"
)
_ADDRESS = re.compile(r"\w@\w|\bat \w+ dot (?:com|org|net|co)\b", re.IGNORECASE)

_PHONING = Phrase(
    "call|calling|dial|redial|text|texts|texting|txt|sms|message|messages|messaging|msg|imessage",
    "email|emails|e-mail|emailing|whatsapp|facetime|voicemail|dm|contacts|address book",
    "(phone|mobile|cell|telephone) number|(his|her|their) (number|address)",
    "(get|getting) (in touch|back to|a hold of|hold of|ahold of)|reach out|a (ring|buzz)",
    "texted|messaged|emailed|(connect|put) me (to|with|through)|(talk|speak) (to|with)",
)
_IDIOM = Phrase(
    "(what|who) (do|would|should|did|shall) (you|they|we|people) call",
    "(should|can|do|shall|may) i call you|(people|they) call you",
    "call of (duty|the)|(close|roll|wake-up|wake up|curtain|margin|function|system) call",
    "call (me|it) (a|an|maybe|by)|text (editor|file|book|adventure)|error message",
    "(talk|speak) (to|with) (me|you|us)",
)
_ADDRESSING = Phrase(
    "tell|ask|remind|wish|thank|invite|warn|notify|inform|congratulate|ping|page|ring"
    "|phone|contact",
    "telephone|buzz|mail|send|forward|shoot|write [back] [to]|(reply|respond) [to|with]",
    "(apologise|apologize) to|say [_] [_] [_] to|pass [_] on to",
)
_LETTING_KNOW = Phrase("let (_|_ _|_ _ _) know")
_NOBODY = lexicon.vocabulary("""
    me us you yourself myself a an the some any about what how why when where which if whether
    it this i in for of is are and time jokes
""")
_BEFORE_AN_ORDER = lexicon.vocabulary("""
    to and then please also you i we just now later tomorrow tonight today am pm o'clock minutes
    hour hours morning afternoon evening home
""")
_SOMETHING_FOR = Phrase(
    "(send|forward|write|draft|compose|leave|drop) [_] [_] [_]"
    " (note|letter|reply|card|line) (to|for)",
    "(send|forward) [_] [_] [_] to",
    "(tell|ask|remind|warn|notify|inform) the _ [_] (that|to|i|i'm|i'll|we|we're|we'll)",
)
_OPENS_A_BODY = lexicon.vocabulary("i i'm i'll i've i'd we we're we'll that saying")
_DETAILS = lexicon.vocabulary("number numbers phone mobile cell address")
_MOST_LOOKED_UP = 40


def is_personal(text: str, book: ContactStore) -> bool:
    words = Words.of(scrub(text))
    if _NUMBER.search(_NO_PHONE_NUMBER.sub("#", text)) or _ADDRESS.search(text):
        return True
    try:
        return _is_phoning(words) or _addresses_someone(words) or _names_a_contact(words, book)
    except LapelError:
        return True  # with no address book to check, nothing can be cleared


def _is_phoning(words: Words) -> bool:
    idiom = words.find(_IDIOM)
    if idiom is None:
        return words.contain(_PHONING)
    return words.upto(idiom).contain(_PHONING) or _is_phoning(idiom.skip(_IDIOM))


def _addresses_someone(words: Words) -> bool:
    request = words.skip(fillers.OPENING)
    for place, tail in enumerate(request.tails()):
        if tail.start_with(_LETTING_KNOW) and tail.word(1) not in ("me", "us"):
            return True
        before = request.word(place - 1)
        leads_in = before in _BEFORE_AN_ORDER | lexicon.TIMES or is_numeric(before)
        if place and not (leads_in or tail.after_pause or tail.word() in ("tell", "remind")):
            continue
        whom = tail.after(_ADDRESSING)
        if (whom and whom.word() not in _NOBODY) or tail.start_with(_SOMETHING_FOR):
            return True
    return False


def _names_a_contact(words: Words, book: ContactStore) -> bool:
    """By a whole name, or as the head of a message whose verb was misheard: "tax Bob I'm late"."""
    pairs = list(pairwise(words.skip(fillers.OPENING)))
    heads = [first for first, second in pairs[:4] if second in _OPENS_A_BODY]
    heads += [first[:-2] for first, second in pairs if first.endswith("'s") and second in _DETAILS]
    names = [(name,) for name in heads] + [
        (first, second.removesuffix("'s")) for first, second in pairs
    ]
    likely = [" ".join(name) for name in names if lexicon.FUNCTION_WORDS.isdisjoint(name)]
    return len(likely) > _MOST_LOOKED_UP or (book.count() > 0 and any(map(book.knows, likely)))
