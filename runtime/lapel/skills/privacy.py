"""Which clauses stay on the board: those that may hold a message, a contact or a number.

The parser acts only on a clear call or message. This check holds back anything that might be one.
"""

import re
from itertools import pairwise

from lapel.contacts.store import ContactStore
from lapel.core.errors import LapelError
from lapel.core.phrases import Words
from lapel.core.tags import scrub
from lapel.locales import fillers, lexicon, numbers, privacy

_DIGIT = rf"(?:\d|\b(?:{'|'.join(numbers.PHONE_NUMBER_WORDS)})\b)"
_PHONE_NUMBER = re.compile(rf"(?:{_DIGIT}(?:[\s().–/-]|, ){{0,3}}){{7}}", re.IGNORECASE)
# A span of years, a date, or a round number of millions.
_OTHER_NUMBER = re.compile(
    r"\b(?:1\d|20)\d\d ?[-–] ?(?:1\d|20)\d\d\b(?![ -]?\d)"
    r"|(?<![\d+])(?<!\d[ .-])(?:\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{4}|[1-9]\d?0{6,})\b(?![ .-]?\d)"
)
_MAX_LOOKUPS = 40


def is_personal(text: str, book: ContactStore) -> bool:
    words = Words.of(scrub(text))
    if _PHONE_NUMBER.search(_OTHER_NUMBER.sub("#", text)) or privacy.EMAIL_ADDRESS.search(text):
        return True
    try:
        return _is_telephony(words) or _addresses_someone(words) or _names_a_contact(words, book)
    except LapelError:
        return True  # the address book cannot be read, so assume that it holds the name


def _is_telephony(words: Words) -> bool:
    while (idiom := words.find(privacy.IDIOMS)) is not None:
        if words.upto(idiom).contain(privacy.CALL_OR_MESSAGE):
            return True
        words = idiom.skip(privacy.IDIOMS)
    return words.contain(privacy.CALL_OR_MESSAGE)


def _addresses_someone(words: Words) -> bool:
    request = words.skip(fillers.OPENING)
    for index, tail in enumerate(request.tails()):
        if tail.start_with(privacy.SPLIT_VERB) and tail.word(1) not in privacy.SPEAKER:
            return True
        before = request.word(index - 1)
        leads_in = before in privacy.BEFORE_A_REQUEST or numbers.is_numeric(before)
        if index and not (leads_in or tail.after_pause or tail.word() in privacy.VERBS_ANYWHERE):
            continue
        recipient = tail.after(privacy.VERB_WITH_RECIPIENT)
        has_recipient = recipient and recipient.word() not in privacy.NOT_A_RECIPIENT
        if has_recipient or tail.start_with(privacy.SENDING_TO_SOMEONE):
            return True
    return False


def _names_a_contact(words: Words, book: ContactStore) -> bool:
    """By full name, as in "Bob's number", or after a misheard verb: "tax Bob I'm late"."""
    pairs = list(pairwise(words.skip(fillers.OPENING)))
    names = [first for first, second in pairs[:4] if second in privacy.MESSAGE_OPENERS]
    names += [
        first.removesuffix(privacy.POSSESSIVE)
        for first, second in pairs
        if first.endswith(privacy.POSSESSIVE) and second in privacy.CONTACT_DETAILS
    ]
    names += [f"{first} {second.removesuffix(privacy.POSSESSIVE)}" for first, second in pairs]
    likely = [name for name in names if lexicon.FUNCTION_WORDS.isdisjoint(name.split(" "))]
    return len(likely) > _MAX_LOOKUPS or (book.count() > 0 and any(map(book.knows, likely)))
