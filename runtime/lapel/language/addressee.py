"""The recipient at the start of a message: a number or a name, its line, and any correction."""

from dataclasses import dataclass, replace

from lapel.core.intents import Recipient
from lapel.core.phrases import Frame, Phrase, Words
from lapel.language import names, recipients
from lapel.language.lead_ins import PLAIN_LEAD_IN, starts_sentence
from lapel.language.names import Extent
from lapel.language.recipients import IsName
from lapel.locales.en import lexicon
from lapel.locales.en.fillers import HESITATION
from lapel.locales.en.numbers import is_numeric, phone_number
from lapel.locales.en.spelling import SPELLED, spelling


@dataclass(frozen=True)
class Addressee:
    recipient: Recipient | None
    rest: Words
    doubtful: bool = False


_FIRM_CORRECTION = Phrase("i (mean|meant)|no (wait|sorry)|wait no|make that|or rather")
_PLAINLY_A_LINE = Phrase(str(recipients.PLACED_LINE), "(mobile|cell) [phone]|_ (number|line)")


def addressee(words: Words, is_name: IsName) -> Addressee | None:
    """The recipient that the words start with, or None when they start with something else."""
    words = words.skip(HESITATION)
    found = _number(words.skip(Phrase("[the|this] [phone] number")))
    if not found and (rest := words.after(recipients.ANYONE)) is not None:
        return Addressee(None, rest)
    found = found or _person(words, is_name)
    return found and _corrected(found, is_name)


def _number(words: Words) -> Addressee | None:
    length = 0
    while is_numeric(words.word(length)) and length < Frame.LONGEST_SLOT:
        if length and (words[length:].literal or _is_whole(phone_number(words[:length]) or "")):
            break
        length += 1
    number, rest = phone_number(words[:length]), words[length:]
    if not number or len(number) < 3:
        return None
    if _is_whole(number):  # said digit by digit, it may go on
        last = words.word(length - 1)
        doubtful = is_numeric(rest.word()) and (last.isalpha() or len(last) < 4)
    else:  # it may have swallowed the 5 of "5 minutes late"
        doubtful = length > 1 and not starts_sentence(rest)
    return Addressee(Recipient(number=number), rest, doubtful and not names.is_marked(rest))


def _is_whole(number: str) -> bool:
    """Whether the number has the length at which most numbers like it end."""
    lengths = {"+1": 12, "+44": 13, "+": 18, "00": 18, "011": 18, "0": 11, "1": 11}
    usual = next((length for start, length in lengths.items() if number.startswith(start)), 10)
    return len(number) >= usual


def _person(words: Words, is_name: IsName) -> Addressee | None:
    if length := _spelled_length(words):
        return Addressee(recipients.read(words[:length], is_name), words[length:])
    if not _opens_name(words, is_name):
        return None
    name = names.extent(words, is_name)
    rest = _after_workplace(words[name.length :])
    if not rest.literal and (letters := rest.after(SPELLED)):
        rest = letters[spelled:] if (spelled := _spelled_length(letters)) else rest
    line = _line(rest, owned=words.upto(rest).word(-1).endswith("'s"))
    rest = rest[line.length :]
    return Addressee(
        recipients.read(words.upto(rest), is_name), rest, name.doubtful or line.doubtful
    )


def _opens_name(words: Words, is_name: IsName) -> bool:
    first = words.word()
    if first in lexicon.SHORT_NAMES:
        return is_name(words[:1].text) and (words.capitalised or starts_sentence(words[1:]))
    if first in lexicon.DETERMINERS and words.word(1) in lexicon.FUNCTION_WORDS:
        return False
    return bool(words) and recipients.can_be_name(first)


def _spelled_length(words: Words) -> int:
    length = 0
    while len(words.word(length)) == 1 and words.word(length).isalpha():
        length += 1
    rest = words[length:]
    if words.word(length - 1) == "i" and not (names.is_marked(rest) or starts_sentence(rest)):
        length -= 1  # "T O M I am late"
    if length < 3:
        length = 1 if "-" in words.word() else 0
    return length if spelling(words[:length]) else 0


def _after_workplace(words: Words) -> Words:
    """Past the "at Acme" of "Sean at Acme that I'm late"."""
    place = words.after(Phrase("at|from|of"))
    if not place or names.is_marked(words) or words.start_with(recipients.ANY_LINE):
        return words
    for length in range(1, 4):
        rest = place[length:]
        if rest.start_with(PLAIN_LEAD_IN) and place.word() not in lexicon.FUNCTION_WORDS:
            return rest
        if lexicon.is_everyday(place.word(length - 1)):
            break
        if rest.literal:
            return rest
        if starts_sentence(rest) and not rest.after_pause:
            return rest
    return words


def _line(words: Words, owned: bool) -> Extent:
    """How many of the words name a line. In "Sean work is cancelled", none does."""
    rest = words.after(recipients.ANY_LINE)
    if rest is None or words.after_pause or words.literal:
        return Extent(0)
    line = words.upto(rest)
    if owned or line.are(recipients.OWNED_LINE) or rest.start_with(PLAIN_LEAD_IN) or rest.literal:
        return Extent(len(line))
    if not line.are(_PLAINLY_A_LINE):
        return Extent(0)
    if not rest or starts_sentence(rest):
        return Extent(len(line))
    return Extent(0, doubtful=rest.after_pause or names.could_open_text(rest))


def _corrected(said: Addressee, is_name: IsName) -> Addressee:
    """The Tim of "Tom, no, Tim, I'm late". In "Tom no milk left" nothing is corrected."""
    words = said.rest
    meant = words.skip(recipients.CORRECTION)
    if len(meant) == len(words) or words.literal:
        return said
    firm = words.start_with(_FIRM_CORRECTION) or (words.word() == "no" and meant.after_pause)
    meant = meant.skip(Phrase("text|message|tell|to"))
    person = recipients.is_personal(meant[:3]) and not meant.word().endswith("'s")
    found = _number(meant) or (_person(meant, is_name) if person else None)
    if not found or not found.recipient:
        return said
    rest = found.rest
    if names.allows_subject(rest) and (names.needs_subject(rest) or not firm):
        return replace(said, doubtful=said.doubtful or firm)  # "Tom, sorry, Tim is late"
    if firm:
        return replace(found, doubtful=found.doubtful or rest.start_with(recipients.CORRECTION))
    known = is_name(found.recipient.name) or meant.word() in lexicon.GIVEN_NAMES
    if starts_sentence(rest) or (known and (names.is_marked(rest) or names.could_open_text(rest))):
        return replace(found, doubtful=True)
    return replace(said, doubtful=said.doubtful or known)
