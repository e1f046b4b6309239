"""The recipient at the start of a message: a number or a name, its line, and any correction."""

from dataclasses import dataclass, replace

from lapel.core.intents import Recipient
from lapel.core.phrases import Frame, Words
from lapel.language import names, recipients
from lapel.language.names import Extent
from lapel.language.recipients import IsName
from lapel.locales import addressing, fillers, grammar, labels, lead_ins, lexicon, numbers


@dataclass(frozen=True)
class Addressee:
    recipient: Recipient | None
    rest: Words
    doubtful: bool = False
    """It is unclear where the recipient ends, so the message must be read back."""


def addressee(words: Words, is_name: IsName) -> Addressee | None:
    """The recipient that the words start with, or None when they start with something else."""
    words = words.skip(fillers.HESITATION)
    found = _number(words.skip(addressing.BEFORE_NUMBER))
    if not found and (rest := words.after(addressing.ANYONE)) is not None:
        return Addressee(None, rest)
    found = found or _person(words, is_name)
    return found and _corrected(found, is_name)


def _number(words: Words) -> Addressee | None:
    length = 0
    while numbers.is_numeric(words.word(length)) and length < Frame.LONGEST_SLOT:
        complete = _is_complete(numbers.phone_number(words[:length]) or "")
        if complete or (length and words[length:].literal):
            break
        length += 1
    number, rest = numbers.phone_number(words[:length]), words[length:]
    if not number or len(number) < 3:
        return None
    if _is_complete(number):  # said digit by digit, it may go on
        last = words.word(length - 1)
        doubtful = numbers.is_numeric(rest.word()) and (last.isalpha() or len(last) < 4)
    else:  # it may include the 5 of "5 minutes late"
        doubtful = length > 1 and not lead_ins.starts_sentence(rest)
    return Addressee(Recipient(number=number), rest, doubtful and not names.is_marked(rest))


def _is_complete(number: str) -> bool:
    """Whether the number has the usual length for its prefix."""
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
    if not rest.literal and (letters := rest.after(addressing.SPELLED)):
        rest = letters[spelled:] if (spelled := _spelled_length(letters)) else rest
    line = _line(rest, owned=lexicon.is_possessive(words.upto(rest).word(-1)))
    rest = rest[line.length :]
    who = recipients.read(words.upto(rest), is_name)
    return Addressee(who, rest, name.doubtful or line.doubtful)


def _opens_name(words: Words, is_name: IsName) -> bool:
    first = words.word()
    if first in lexicon.SHORT_NAMES:
        likely = words.capitalised or lead_ins.starts_sentence(words[1:])
        return likely and is_name(words[:1].text)
    if first in lexicon.DETERMINERS and words.word(1) in lexicon.FUNCTION_WORDS:
        return False
    return bool(words) and recipients.can_be_name(first)


def _spelled_length(words: Words) -> int:
    length = 0
    while len(words.word(length)) == 1 and words.word(length).isalpha():
        length += 1
    rest = words[length:]
    ended = names.is_marked(rest) or lead_ins.starts_sentence(rest)
    if words.word(length - 1) == addressing.LETTER_OR_PRONOUN and not ended:
        length -= 1  # "T O M I am late"
    if length < 3:
        length = 1 if "-" in words.word() else 0
    return length if addressing.spelled_name(words[:length]) else 0


def _after_workplace(words: Words) -> Words:
    """Past the "at Acme" of "Sean at Acme that I'm late"."""
    place = words.after(addressing.BEFORE_WORKPLACE)
    if not place or names.is_marked(words) or words.start_with(labels.ANY_LINE):
        return words
    for length in range(1, 4):
        rest = place[length:]
        if rest.start_with(lead_ins.ANY) and place.word() not in lexicon.FUNCTION_WORDS:
            return rest
        if lexicon.is_everyday(place.word(length - 1)):
            break
        if rest.literal or (lead_ins.starts_sentence(rest) and not rest.after_pause):
            return rest
    return words


def _line(words: Words, owned: bool) -> Extent:
    """How many of the words name a line. In "Sean work is cancelled", none does."""
    rest = words.after(labels.ANY_LINE)
    if rest is None or words.after_pause or words.literal:
        return Extent(0)
    line = words.upto(rest)
    if owned or line.are(labels.OWNED_LINE) or rest.start_with(lead_ins.ANY) or rest.literal:
        return Extent(len(line))
    if not line.are(labels.UNAMBIGUOUS_LINE):
        return Extent(0)
    if not rest or lead_ins.starts_sentence(rest):
        return Extent(len(line))
    return Extent(0, doubtful=rest.after_pause or names.could_open_text(rest))


def _corrected(said: Addressee, is_name: IsName) -> Addressee:
    """The Tim of "Tom, no, Tim, I'm late". In "Tom no milk left" nothing is corrected."""
    words = said.rest
    meant = words.skip(grammar.CORRECTION)
    if len(meant) == len(words) or words.literal:
        return said
    firm = words.start_with(grammar.FIRM_CORRECTION)
    firm |= words.start_with(grammar.FIRM_BEFORE_PAUSE) and meant.after_pause
    meant = meant.skip(grammar.BEFORE_CORRECTED_NAME)
    person = recipients.is_personal(meant[:3]) and not lexicon.is_possessive(meant.word())
    found = _number(meant) or (_person(meant, is_name) if person else None)
    if not found or not found.recipient:
        return said
    rest = found.rest
    if names.allows_subject(rest) and (names.needs_subject(rest) or not firm):
        return replace(said, doubtful=said.doubtful or firm)  # "Tom, sorry, Tim is late"
    if firm:
        return replace(found, doubtful=found.doubtful or rest.start_with(grammar.CORRECTION))
    known = is_name(found.recipient.name) or meant.word() in lexicon.GIVEN_NAMES
    ended = names.is_marked(rest) or names.could_open_text(rest)
    if lead_ins.starts_sentence(rest) or (known and ended):
        return replace(found, doubtful=True)
    return replace(said, doubtful=said.doubtful or known)
