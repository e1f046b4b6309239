"""Where a name ends and a message's text begins, when no punctuation separates them.

Grammar proposes a length, and the address book may add to it. Where two readings remain the
length is doubtful, and the message is read back.
"""

from typing import NamedTuple

from lapel.core.phrases import Words
from lapel.language.recipients import LONGEST_NAME, IsName
from lapel.locales import addressing, grammar, labels, lead_ins, lexicon


class Extent(NamedTuple):
    length: int
    doubtful: bool = False


def extent(words: Words, is_name: IsName) -> Extent:
    """How many of the words are the name."""
    head = _head_length(words)
    length = _marked_length(words, head)
    proposed = Extent(length) if length else _by_grammar(words, head, is_name)
    return _by_contacts(words, proposed, is_name)


def is_marked(rest: Words) -> bool:
    """Whether punctuation, a lead-in or a device ends the name before these words."""
    if not rest or rest.after_pause or rest.literal:
        return True
    return rest.start_with(lead_ins.ANY) or rest.start_with(grammar.FROM_DEVICE)


def needs_subject(rest: Words) -> bool:
    """Whether the word before these must be their subject: "… is here", "… and I are late"."""
    verb = rest.skip(addressing.ADVERB)
    question = verb.word() in lexicon.AUXILIARIES and rest.verbatim.endswith("?")
    if is_marked(rest) or lead_ins.starts_sentence(verb) or question:
        return False
    return lexicon.is_third_person(verb.word()) or verb.start_with(addressing.NEEDS_SUBJECT)


def allows_subject(rest: Words) -> bool:
    """Whether the word before may be their subject: "… can't come", "… just left"."""
    if is_marked(rest) or lead_ins.starts_sentence(rest):
        return False
    return needs_subject(rest) or lexicon.is_predicate(rest.skip(addressing.ADVERB).word())


def could_open_text(rest: Words) -> bool:
    word = rest.word()
    if word in lexicon.VERBS | lexicon.GREETINGS | lexicon.DETERMINERS:
        return True
    if lexicon.is_gerund(word) or rest.start_with(addressing.FRAGMENT_OPENER):
        return True
    return allows_subject(rest[1:])


def _head_length(words: Words) -> int:
    """The least length of the name: "Sean", "my best friend", "Dr Lee", "Nick's mum"."""
    rest = words
    if words.word() in lexicon.DETERMINERS:
        rest = words[1:].skip(addressing.ADJECTIVE)
        if rest.word(1) in lexicon.PEOPLE and rest.word() not in lexicon.PEOPLE:
            rest = rest[1:]  # "my piano teacher"
    while _binds_next(rest):
        rest = rest[1:]
    return max(len(words.upto(rest[1:].skip(addressing.AFTER_RELATIVE))), 1)


def _binds_next(words: Words) -> bool:
    word, rest = words.word(), words[1:]
    if not rest or rest.literal:
        return False
    if lexicon.is_possessive(word):
        business = rest.capitalised and rest.word() in lexicon.NOUNS and not rest.after_pause
        line = rest.start_with(labels.ANY_LINE)
        return (business and not line) or rest.word() in lexicon.PEOPLE
    if word not in lexicon.TITLES or lead_ins.starts_sentence(rest):
        return False
    if word not in lexicon.PEOPLE:
        return rest.word() not in lexicon.FUNCTION_WORDS - lexicon.GIVEN_NAMES
    # "Aunt" and "doctor" can also stand alone.
    return rest.word() in lexicon.GIVEN_NAMES and not (rest.after_pause or needs_subject(rest[1:]))


def _marked_length(words: Words, head: int) -> int:
    """The length of a name that runs up to a lead-in: "the credit card company and say …"."""
    for length in range(head, min(len(words), LONGEST_NAME) + 1):
        rest = words[length:]
        if rest.start_with(lead_ins.ANY) or (rest.literal and length == head):
            return length
        word = rest.word()
        nominal = word in lexicon.NOUNS | lexicon.PEOPLE or not lexicon.is_everyday(word)
        if is_marked(rest) or not nominal or rest.start_with(addressing.NOT_A_SURNAME):
            break
    return 0


def _by_grammar(words: Words, length: int, is_name: IsName) -> Extent:
    """Add words that look like more of the name, unless the text needs them."""
    while length < LONGEST_NAME and _may_continue(words[:length], words[length:]):
        name, extra, rest = words[:length], words[length : length + 1], words[length + 1 :]
        followed = rest and (is_marked(rest) or lead_ins.starts_sentence(rest))
        if followed or extra.word() in lexicon.NAME_PARTICLES:
            length += 1
            continue
        if _is_subject(extra, rest) or _is_verb(extra, rest):
            break
        if name.capitalised and not extra.capitalised:
            return Extent(length, doubtful=not rest)  # "Sean murphy" may be careless typing
        if _is_complete(name) and not extra.capitalised and (rest or is_name(name.text)):
            break
        if rest and is_name(name.text) and not is_name(words[: length + 1].text):
            # An unknown word after a known name is a stranger's surname, or else the text.
            named = extra.capitalised and rest.word() not in lexicon.PREPOSITIONS
            as_surname = (could_open_text(rest) or named) and not _is_complete(name)
            if allows_subject(rest) or not as_surname:
                return Extent(length, doubtful=True)
        length += 1
    return Extent(length, doubtful=length == 1 and _may_be_surname(words[1:]))


def _may_be_surname(rest: Words) -> bool:
    """In "Sean park running late" and "Sean Fix saying hi", an everyday word may be one."""
    if is_marked(rest) or rest.word() in lexicon.FUNCTION_WORDS - lexicon.GIVEN_NAMES:
        return False
    following = rest[1:]
    led_in = following.start_with(lead_ins.ANY) or following.start_with(addressing.SUBORDINATE)
    if rest.word() in lexicon.ALSO_SURNAMES:
        return led_in or lexicon.is_gerund(following.word())
    return led_in and rest.capitalised


def _is_complete(name: Words) -> bool:
    """Whether a name is unlikely to go on: "Mom", "Sean Murphy"."""
    if name.word(-1) in lexicon.NAME_PARTICLES | lexicon.TITLES | lexicon.PEOPLE:
        return name.word(-1) in lexicon.FAMILY - lexicon.TITLES
    return len(name) > 1 and name.word() not in lexicon.DETERMINERS | lexicon.TITLES


def _is_verb(word: Words, rest: Words) -> bool:
    """Whether a word that could be a name reads as a verb: "boarding now", "mark the date"."""
    if word.capitalised:
        return False
    if word.word() in lexicon.NAMELIKE_VERBS:
        return rest.word() in lexicon.DETERMINERS | lexicon.OBJECTS | lexicon.NOUNS
    if rest.word() in addressing.ONLY_OBJECTS:
        return True
    return lexicon.is_participle(word.word()) and not lexicon.is_gerund(rest.word())


def _is_subject(word: Words, rest: Words) -> bool:
    likely = word.word() in lexicon.GIVEN_NAMES or lexicon.is_everyday(word.word())
    return needs_subject(rest) or (likely and allows_subject(rest))


def _may_continue(name: Words, rest: Words) -> bool:
    word, last = rest.word(), name.word(-1)
    if not rest or rest.literal or rest.start_with(addressing.NOT_A_SURNAME):
        return False
    if rest.after_pause and not (len(last) == 1 and rest.gap == ". "):
        return False
    if any(map(str.isdigit, word)) or (last.islower() and not word.islower()):
        return False  # a number, a code such as "B12", or another script
    if lexicon.is_possessive(word):
        return rest[1:].start_with(labels.ANY_LINE) or rest.word(1) in lexicon.FAMILY
    if not lexicon.is_everyday(word):
        return True
    following = rest[1:]
    if word not in lexicon.ALSO_SURNAMES or following.after_pause:
        return False
    return following.start_with(addressing.SENTENCE_OPENER) or following.start_with(lead_ins.ANY)


def _by_contacts(words: Words, proposed: Extent, is_name: IsName) -> Extent:
    """Lengthen the name to a contact's, unless the extra words belong to the text."""
    for length in range(min(len(words), LONGEST_NAME), proposed.length, -1):
        extra, rest = words[proposed.length : length], words[length:]
        if _can_end_name(extra) and is_name(words[:length].text.replace(",", "")):
            longer, doubtful = _completes_name(extra, rest, words[proposed.length :])
            return Extent(length if longer else proposed.length, doubtful)
    return proposed


def _completes_name(extra: Words, rest: Words, both: Words) -> tuple[bool, bool]:
    """Whether words that complete a contact's name were meant to, and whether that is in doubt."""
    last = extra[-1:]
    unusual = not all(map(lexicon.is_everyday, extra))
    if extra.after_pause:  # a recogniser's "Sean, Murphy, I'm late"
        fits = unusual and (is_marked(rest) or lead_ins.starts_sentence(rest))
        return fits, fits and bool(rest)
    if needs_subject(rest):
        # "Sean Will is here" is about Will, but "Sean Will is dinner ready" may be to him.
        opener = rest.word(1) in lexicon.DETERMINERS | lexicon.NOUNS
        question = opener and rest.word() in lexicon.AUXILIARIES
        surname = unusual and last.word() not in lexicon.GIVEN_NAMES
        return question and surname, question or surname
    if _is_subject(last, rest) or (last.word() in lexicon.NAMELIKE_VERBS and _is_verb(last, rest)):
        return False, True
    if unusual or len(extra) > 1 or _is_clearly_surname(extra, rest):
        return True, False
    if lead_ins.starts_sentence(both):  # "Sean will you come"
        return False, False
    return extra.capitalised or lexicon.is_gerund(rest.word()), True


def _is_clearly_surname(word: Words, rest: Words) -> bool:
    """Whether an everyday word is surely a surname: the Will of "Sean Will I'm late"."""
    if word.word() in lexicon.GREETINGS:
        return False
    if word.word() in lexicon.AUXILIARIES and rest.start_with(addressing.QUESTION_SUBJECT):
        return rest.after_pause
    return is_marked(rest) or lead_ins.starts_sentence(rest)


def _can_end_name(extra: Words) -> bool:
    if any(rest.literal for rest in extra.tails()):
        return False
    if extra.start_with(labels.PLACED_LINE) or extra.start_with(lead_ins.ANY):
        return False
    last = extra.word(-1)
    return last not in lexicon.FUNCTION_WORDS - lexicon.GIVEN_NAMES - lexicon.SHORT_NAMES
