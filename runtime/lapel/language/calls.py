"""Requests to place a call, and the short commands that control a call or the conversation."""

from dataclasses import replace

from lapel.core.intents import Call, Control, Delegation, Negated, Recipient, Tones
from lapel.core.phrases import Words
from lapel.language import devices, recipients
from lapel.language.recipients import LONGEST_NAME, IsName
from lapel.locales import addressing, fillers, grammar, labels, lexicon, numbers, phrasings

Request = Call | Delegation | Negated

_LONGEST_EXTENSION = 8  # words
_MAIN_EMERGENCY_NUMBERS = ("911", "112", "999")
_EMERGENCY_NUMBERS = (*_MAIN_EMERGENCY_NUMBERS, "000", "111", "110", "119")


def call(clause: Words, is_name: IsName) -> Request | None:
    """The call that a clause asks for, if it asks for one."""
    via, words = devices.request(clause)
    if (rest := words.after(phrasings.CALL)) is not None:
        return _call_to(rest.skip(phrasings.REPEATED_CALL), via, is_name)
    if rest := words.after(phrasings.VAGUE_CALL):
        found = _call_to(rest, via, is_name)
        return found if rest.contain(grammar.BY_PHONE) else _if_person(found, is_name)
    if (rest := words.after(phrasings.SUMMON)) and not rest.start_with(phrasings.NOT_SUMMONED):
        wanted = rest.trim(fillers.CLOSING)
        who = recipients.read(wanted)  # all of the words, so not "get the police report"
        if who and (who.emergency or who.number in _MAIN_EMERGENCY_NUMBERS):
            return Call(Recipient(name=wanted.text, emergency=True))
    for frame in (*phrasings.CALL_AROUND_NAME, phrasings.CALL_NAME_FIRST):
        if fit := frame.fit(words):
            slot, rest = fit
            name = lexicon.without_possessive(slot.text)
            found = _call_to(Words.of(f"{name}{rest.gap}{rest.text}"), via, is_name)
            return _if_person(found, is_name) if frame is phrasings.CALL_NAME_FIRST else found
    # "Try" is skipped as a filler, as in "try calling Tom", but here it was the verb.
    tried = clause.upto(words).end_with(phrasings.TRY_LINE)
    return _line_to_try(words, via, is_name) if tried else None


def emergency(words: Words) -> Recipient | None:
    """The emergency recipient that the words start with: "911, my house is on fire"."""
    for length in range(min(len(words), 4), 0, -1):
        who, rest = recipients.read(words[:length]), words[length:]
        if not who or not (who.emergency or who.number in _EMERGENCY_NUMBERS):
            continue
        if rest.start_with(grammar.NOT_NOW):
            return Recipient(name=words[:length].text, emergency=True)  # unclear, so confirmed
        said = rest.skip(grammar.CORRECTION).trim(fillers.CLOSING)
        if said and (numbers.phone_number(said) or recipients.is_personal(said[:1])):
            return None  # a longer number, a name or a correction
        if not (numbers.is_numeric(rest.word()) or rest.word() in addressing.NOT_AFTER_EMERGENCY):
            return who
    return None


def control(words: Words) -> Control | None:
    request = fillers.request(words)
    return next((name for name, phrase in phrasings.CONTROLS.items() if request.are(phrase)), None)


def tones(words: Words) -> Tones | None:
    """The keys of "press one"."""
    request = fillers.request(words)
    named = request.after(phrasings.SEND_TONES) or request.after(phrasings.PRESS)
    keys = named and numbers.keys(named.trim(phrasings.AFTER_KEYS))
    return Tones(keys) if keys else None


def _line_to_try(words: Words, via: str | None, is_name: IsName) -> Call | None:
    """Only a person's line is tried by dialling: "Tom's cell", but not "yoga at home"."""
    found = _corrected(words, via, is_name)
    if not (found and (who := found.recipient) and who.label in labels.SPOKEN):
        return None
    name = Words.of(who.name)
    familiar = (lexicon.GIVEN_NAMES | lexicon.PEOPLE).issuperset(name.skip(addressing.OWN))
    return found if familiar or (recipients.is_personal(name) and is_name(who.name)) else None


def _if_person(found: Request | None, is_name: IsName) -> Request | None:
    """A vague request calls only a person. For "contact the bank", dialling is only offered."""
    if not isinstance(found, Call | Delegation) or not (who := found.recipient):
        return None
    name = Words.of(who.name)
    if who.number or who.emergency or recipients.is_personal(name):
        return found
    if not is_name(who.name):
        return None
    return Delegation(who) if name.word() in lexicon.DETERMINERS else found


def _call_to(words: Words, via: str | None, is_name: IsName) -> Request | None:
    words = words.skip(fillers.THANKS)
    if _is_whole_name(words, is_name):
        return Call(recipients.read(words, is_name), via)
    if words.before(grammar.WITHDRAWAL) and not words.before(grammar.NOT_A_WITHDRAWAL):
        return Negated()
    if urgent := emergency(words):
        return Call(urgent, devices.trailing(words.trim(fillers.CLOSING))[0] or via)
    if name := _before_task(words):
        dialled = _corrected(name, via, is_name)
        return dialled and Delegation(dialled.recipient)
    return _corrected(words, via, is_name)


def _is_whole_name(words: Words, is_name: IsName) -> bool:
    """Whether a contact has a name that grammar would cut short or refuse: "Next Door", "An"."""
    if not 0 < len(words) <= LONGEST_NAME or words[1:].contain(grammar.CORRECTION):
        return False
    if len(words) == 1:
        return words.word() in lexicon.SHORT_NAMES and is_name(words.text)
    return words.word() not in lexicon.OBJECTS | lexicon.POSSESSIVES and is_name(words.text)


def _before_task(words: Words) -> Words | None:
    """The "Bob" of "Bob and tell him I'm late"."""
    for length in range(1, min(len(words), 2 * LONGEST_NAME)):
        name, rest = words[:length], words[length:]
        task = rest.after(grammar.BEFORE_TASK) or (rest if rest.after_pause else None)
        if rest.start_with(grammar.DELEGATING) or (task and task.start_with(grammar.TASK)):
            return name
        # Whatever is to be done after calling a business is done on that call.
        business = name.start_with(addressing.ARTICLE) or lexicon.is_possessive(name.word(-1))
        purpose = rest.start_with(grammar.PURPOSE)
        if task and (business or purpose) and grammar.is_imperative(task):
            return None if task.word() in lexicon.DEVICE_VERBS and not purpose else name
    return None


def _corrected(words: Words, via: str | None, is_name: IsName) -> Call | None:
    """The call after any corrections: "Tom, no, Tim", "Tom at home, no, at work"."""
    corrections = [rest for rest in words[1:].tails() if rest.start_with(grammar.CORRECTION)]
    if not corrections:
        return _plain_call(words, via, is_name)
    first = _plain_call(words.upto(corrections[0]), via, is_name)
    meant = corrections[-1].skip(grammar.CORRECTION).skip(phrasings.CALL).trim(fillers.CLOSING)
    if not first:
        return None
    if first.recipient and meant.are(labels.ANY_LINE):
        return replace(first, recipient=replace(first.recipient, label=recipients.label_in(meant)))
    # After "call Tom, no, he's away" it is not known whom to call.
    return _plain_call(meant, first.via, is_name) or Call(None, first.via)


def _plain_call(words: Words, via: str | None, is_name: IsName) -> Call | None:
    words, extension = _without_extension(words)
    words = _without_remark(words.trim(grammar.CALL_CLOSING), is_name)
    if words.contain(grammar.NOT_NOW) or _ends_with_hour(words):
        return None
    device, words = devices.trailing(words.trim(grammar.CALL_CLOSING))
    if not device:
        device, words = devices.leading(words)
    words = words.skip(addressing.DATIVE).trim(grammar.CALL_CLOSING)
    recipient = recipients.read(words, is_name)
    if recipient and not _is_diallable(words, recipient):
        return None
    if _names_several(words, is_name):
        recipient = None  # one call at a time, so ask who
    return Call(recipient and replace(recipient, extension=extension), device or via)


def _without_extension(words: Words) -> tuple[Words, str]:
    """The rest of the words, and the digits of the "extension 12" among them."""
    mention = words.find(grammar.EXTENSION)
    if mention and (following := mention.after(grammar.EXTENSION)):
        for length in range(_LONGEST_EXTENSION, 0, -1):
            if digits := numbers.phone_number(following[:length]):
                rest = following[length:]
                return Words.of(f"{words.upto(mention).text}{rest.gap}{rest.text}"), digits
    return words, ""


def _without_remark(words: Words, is_name: IsName) -> Words:
    """Without "… about the invoice". The I of "T I M" starts no remark."""
    remark = words[1:].find(grammar.REMARK)
    if not remark or remark.are(grammar.CUT_OFF_REMARK):
        return words
    whole = recipients.read(words, is_name)
    spelled = whole and (whole.spelled or len(remark.word(1)) == 1)
    if spelled and remark.word() == addressing.LETTER_OR_PRONOUN:
        return words
    return words if remark.contain(grammar.CONDITIONAL) else words.upto(remark)


def _is_diallable(words: Words, recipient: Recipient) -> bool:
    if recipient.number or recipient.spelled or recipient.emergency:
        return True
    if words.start_with(phrasings.NOT_A_CALL) or words.contain(grammar.PREDICATE):
        return False
    first = words.word()
    if words.capitalised and first in lexicon.SHORT_NAMES:
        return True
    opens_name = recipients.can_be_name(first) or first in lexicon.INDEFINITE_ARTICLES
    return opens_name and len(words) <= 2 * LONGEST_NAME


def _ends_with_hour(words: Words) -> bool:
    """Whether the call is only planned, as in "call Alice at five"."""
    time = words[1:].find(grammar.BEFORE_HOUR)
    if not time or not (time.word(1)[:1].isdecimal() or numbers.is_numeric(time.word(1))):
        return False
    return len(numbers.phone_number(time[1:]) or "") <= 4


def _names_several(words: Words, is_name: IsName) -> bool:
    second = words[1:].find(addressing.BETWEEN_NAMES)
    if not second or is_name(words.text):
        return False
    return is_name(words.upto(second).text) and is_name(second[1:].text)
