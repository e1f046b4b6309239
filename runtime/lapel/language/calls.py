"""Requests to place a call."""

from dataclasses import replace

from lapel.core.intents import Call, Delegation, Negated, Recipient
from lapel.core.phrases import Frame, Phrase, Words
from lapel.language import devices, recipients
from lapel.language.recipients import ANY_LINE, CORRECTION, LONGEST_NAME, WITHDRAWAL, IsName
from lapel.locales.en import fillers, lexicon
from lapel.locales.en.imperatives import is_imperative
from lapel.locales.en.numbers import is_numeric, phone_number

Request = Call | Delegation | Negated

_A_CALL = Phrase("[a|an|another] [new|quick|outgoing] ([phone|telephone|voice] call|phonecall)")
_PLACE = Phrase(
    "make|place|start|begin|initiate|launch|connect|send|do|have|set up|making|placing",
    "put [in|through|out]",
)
VERB = Phrase(
    "(call|ring|phone|dial|telephone|phonecall|(phone|voice) call|redial) [up|back|out|over] [to]",
    "[(i will|i'll) be] (calling|dialing|dialling|phoning|ringing)",
    f"{_PLACE} [me] {_A_CALL} [for me] [out|through|in] [to|with|for]",
    f"(give|get [me]|i (need|want|would like)|i'd like) {_A_CALL} [made|placed] (to|with)",
    f"(can|could) {_A_CALL} be (made|placed) to",
    f"{_A_CALL} (needs to|has to|should|must) be (made|placed) to",
    "(get|put|hop|jump) [me] on (the (phone|line|horn)|a [phone] call) (with|to|and call)",
    "(put|patch|get) me through to",
    "(use|pick up) the (phone|telephone) (to|and) (call|dial)",
)
# These do not say that a call is meant, and are said of banks and strangers too.
_VAGUE_VERB = Phrase(
    "get (a hold|ahold|hold) of|(get|put) [me] in (touch|contact) with|get through to",
    "(speak|talk|chat) [on the phone] (to|with)",
    "contact|reach [out to]|buzz|hit up",
    "(connect me|hook me up) (to|with)",
)
LOOK_UP_AND_CALL = Frame(
    "(find|look (up|for)|search for|pull up) {name} [[phone] number] [in my (contacts|phone)]"
    " and [then] (call|dial|phone|ring) (him|her|them|it)"
)
_FRAMES = (
    Frame("(give|drop) {name} a [quick] ([phone|telephone] call|phonecall|ring|buzz|bell) [back]"),
    Frame("(get|put|i need|i want) [me] {name} on (the (phone|line|horn)|a call)"),
    Frame("(have|get|i need|i want) {name} [to be] (called|phoned|dialed|dialled)"),
    Frame("return {name} call"),
    LOOK_UP_AND_CALL,
)
_NAME_FIRST = Frame(
    "{name} (((needs|has) to|should|must) be (called|phoned)"
    "|(needs|is expecting|is waiting for) a [phone] call [from me]"
    "|is (who|the one|the person) i (need|want|have|would like) to (call|phone|dial)"
    "|(is waiting for|wants|needs) me to call [him|her|them])"
)

# What makes "call" or "phone" something other than dialling: "call history".
_NOT_DIALLING = Phrase(
    "heads|tails|dibs|shotgun|history|log|logs|list|waiting|forwarding|volume|quality|duration",
    "settings|status|battery|signal|plan|bills|screening|ended|failed|dropped|time|number for",
    "(my|the|our) [own] [lost|missing] (phone|cell|cellphone|iphone|mobile|bell|alarm|shots)",
)
_PREDICATE = Phrase("is|isn't|was|are|has|won't|doesn't")
_BY_PHONE = Phrase("(on|over) the (phone|telephone)|(by|via) (phone|telephone|[a] phone call)")
_AFTERTHOUGHT = Phrase(
    str(fillers.CLOSING),
    str(_BY_PHONE),
    "up|back|again|directly|first|on (speaker|speakerphone|speaker phone)",
    "(from|on|with|using) (here|(this|these) [_])",
    "(from|in) my (contacts|contact list|address book|phone book)",
)
_EXTENSION = Phrase("[at|on] (extension|ext) [number]")
_LONGEST_EXTENSION = 8  # words
_REMARK = Phrase(
    "about|regarding|because|so|since|not|instead of|rather than|on (my|the) way",
    "(i|i'm|it's|we|he's|she's) _",
)
_CONDITION = Phrase("if|when|whenever|once|unless")
_NOT_NOW = Phrase(
    f"{_CONDITION}|after|before|until|every|later|tomorrow|tonight",
    "(this|next|in the) (morning|afternoon|evening|weekend|week|month|time)",
    "[on|next] (monday|tuesday|wednesday|thursday|friday|saturday|sunday)",
    "in _ [_] [_] (second|seconds|minute|minutes|hour|hours|day|days|while|bit)",
    "at (noon|midnight|_ [_] (am|pm|a.m|p.m|o'clock))",
)
_ERRAND = Phrase(
    "ask|tell|say|see|book|reserve|order|find out|let _ [_] know|inform|remind (him|her|them)",
    "check (if|whether|on|that|when|what|with|their)|confirm|cancel (my|our|the) _|reschedule",
    "schedule|arrange|report|request|complain|negotiate|enquire|inquire|wish|invite|thank|explain",
    "(make|get|set up) [me|us] (a|an) [_] (reservation|appointment|booking|table|quote|refund)",
    "leave [him|her|them] a (message|voicemail)|(talk|speak) (to|with)|apologise|apologize",
    "(have|get|give) (him|her|them)|(change|move) (my|our) [_] (appointment|reservation|booking)",
)
_LINK = Phrase("(and|to|then) [then] [please]")
_ON_MY_BEHALF = Phrase("on my behalf|saying|asking|telling")
_SUMMON = Phrase("get [me|us]|(i|we) need|send for")
_EMERGENCY_NUMBERS = ("911", "112", "999", "000", "111", "110", "119")


def call(clause: Words, is_name: IsName) -> Request | None:
    """The call that a clause asks for, if it asks for one."""
    via, words = devices.leading(clause.skip(fillers.OPENING))
    words = words.skip(fillers.OPENING)
    if (rest := words.after(VERB)) is not None:
        stutter = Phrase(f"[{fillers.HESITATION}] call")
        return _call_to(rest.skip(stutter), via, is_name)
    if rest := words.after(_VAGUE_VERB):
        found = _call_to(rest, via, is_name)
        return found if rest.contain(_BY_PHONE) else _if_meant(found, is_name)
    if (rest := words.after(_SUMMON)) and rest.word() != "help" and _is_plea(rest):
        return Call(Recipient(name=rest.trim(fillers.CLOSING).text, emergency=True))
    for frame in (*_FRAMES, _NAME_FIRST):
        if fit := frame.fit(words):
            slot, rest = fit
            name = slot.text.removesuffix("'s").removesuffix("’s")
            found = _call_to(Words.of(f"{name}{rest.gap}{rest.text}"), via, is_name)
            return _if_meant(found, is_name) if frame is _NAME_FIRST else found
    # "Try" is skipped as a courtesy, as in "try calling Tom", but here it was the verb.
    return _line_to_try(words, via, is_name) if clause.upto(words).word(-1) == "try" else None


def emergency(words: Words) -> Recipient | None:
    """The help that is asked for, whatever follows: "911, my house is on fire"."""
    for length in range(min(len(words), 4), 0, -1):
        who, rest = recipients.read(words[:length], lambda name: False), words[length:]
        if not who or not (who.emergency or who.number in _EMERGENCY_NUMBERS):
            continue
        if rest.start_with(_NOT_NOW):
            return Recipient(name=words[:length].text, emergency=True)  # unclear, so confirmed
        said = rest.skip(CORRECTION).trim(fillers.CLOSING)
        if said and (phone_number(said) or recipients.is_personal(said[:1])):
            return None  # a longer number, a name or a correction
        if not is_numeric(rest.word()) and rest.word() not in lexicon.NOUNS - {"fire", "emergency"}:
            return who
    return None


def _is_plea(words: Words) -> bool:
    """Whether the words name emergency help and no more, unlike "the police report"."""
    who = recipients.read(words.trim(fillers.CLOSING), lambda name: False)
    return who is not None and (who.emergency or who.number in ("911", "112", "999"))


def _line_to_try(words: Words, via: str | None, is_name: IsName) -> Call | None:
    """Only a person's line is tried by dialling: "Tom's cell", but not "yoga at home"."""
    found = _corrected(words, via, is_name)
    if not (found and (who := found.recipient) and who.label in recipients.LABELS):
        return None
    name = Words.of(who.name)
    familiar = (lexicon.GIVEN_NAMES | lexicon.PEOPLE).issuperset(name.skip(Phrase("my|our")))
    return found if familiar or (recipients.is_personal(name) and is_name(who.name)) else None


def _if_meant(found: Request | None, is_name: IsName) -> Request | None:
    """A vaguely worded request rings a person. For "contact the bank", dialling is only offered."""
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
    if words.before(WITHDRAWAL) and not words.before(Phrase("(and|to) cancel [it|that]")):
        return Negated()
    if urgent := emergency(words):
        return Call(urgent, devices.trailing(words.trim(fillers.CLOSING))[1] or via)
    if name := _before_errand(words):
        dialled = _corrected(name, via, is_name)
        return dialled and Delegation(dialled.recipient)
    return _corrected(words, via, is_name)


def _is_whole_name(words: Words, is_name: IsName) -> bool:
    """Whether the book has a name that grammar would cut short or refuse: "Next Door", "An"."""
    if not 0 < len(words) <= LONGEST_NAME or words[1:].contain(CORRECTION):
        return False
    if len(words) == 1:
        return words.word() in lexicon.SHORT_NAMES and is_name(words.text)
    return words.word() not in lexicon.OBJECTS | lexicon.POSSESSIVES and is_name(words.text)


def _before_errand(words: Words) -> Words | None:
    """The "Bob" of "Bob and tell him I'm late"."""
    for tail in words[1 : 2 * LONGEST_NAME].tails():
        name = words.upto(tail)
        rest = words[len(name) :]
        errand = rest.after(_LINK) or (rest if rest.after_pause else None)
        if rest.start_with(_ON_MY_BEHALF) or (errand and errand.start_with(_ERRAND)):
            return name
        # Whatever is to be done after calling a business is done on that call.
        business = name.word() == "the" or name.word(-1).endswith("'s") or rest.word() == "to"
        if errand and business and is_imperative(errand):
            return None if errand.word() in lexicon.DEVICE_VERBS and rest.word() != "to" else name
    return None


def _corrected(words: Words, via: str | None, is_name: IsName) -> Call | None:
    """The call as last meant: "Tom, no, Tim", "Tom at home, no, at work"."""
    corrections = [rest for rest in words[1:].tails() if rest.start_with(CORRECTION)]
    if not corrections:
        return _plain_call(words, via, is_name)
    first = _plain_call(words.upto(corrections[0]), via, is_name)
    meant = corrections[-1].skip(CORRECTION).skip(VERB).trim(fillers.CLOSING)
    if not first:
        return None
    if first.recipient and meant.are(ANY_LINE):
        return replace(first, recipient=replace(first.recipient, label=recipients.label_in(meant)))
    # After "call Tom, no, he's away" it is not known whom to call.
    return _plain_call(meant, first.via, is_name) or Call(None, first.via)


def _plain_call(words: Words, via: str | None, is_name: IsName) -> Call | None:
    words, extension = _without_extension(words)
    words = _without_remark(words.trim(_AFTERTHOUGHT), is_name)
    if words.contain(_NOT_NOW) or _ends_with_hour(words):
        return None
    words, device = devices.trailing(words.trim(_AFTERTHOUGHT))
    if not device:
        device, words = devices.named_next(words)
    words = words.skip(Phrase("to")).trim(_AFTERTHOUGHT)
    recipient = recipients.read(words, is_name)
    if recipient and not _is_dialled(words, recipient):
        return None
    if _names_several(words, is_name):
        recipient = None  # one call at a time, so ask who
    return Call(recipient and replace(recipient, extension=extension), device or via)


def _without_extension(words: Words) -> tuple[Words, str]:
    """The rest of the words, and the digits of the "extension 12" among them."""
    mention = words.find(_EXTENSION)
    if mention and (following := mention.after(_EXTENSION)):
        for length in range(_LONGEST_EXTENSION, 0, -1):
            if digits := phone_number(following[:length]):
                rest = following[length:]
                return Words.of(f"{words.upto(mention).text}{rest.gap}{rest.text}"), digits
    return words, ""


def _without_remark(words: Words, is_name: IsName) -> Words:
    """Without "… about the invoice". The I of "T I M" starts no remark."""
    remark = words[1:].find(_REMARK)
    if not remark or remark.are(Phrase("not")):  # cut short, perhaps of "not now"
        return words
    whole = recipients.read(words, is_name)
    if remark.word() == "i" and whole and (whole.spelled or len(remark.word(1)) == 1):
        return words
    return words if remark.contain(_CONDITION) else words.upto(remark)


def _is_dialled(words: Words, recipient: Recipient) -> bool:
    if recipient.number or recipient.spelled or recipient.emergency:
        return True
    if words.start_with(_NOT_DIALLING) or words.contain(_PREDICATE):
        return False
    first = words.word()
    if words.capitalised and first in lexicon.SHORT_NAMES:
        return True
    opens_name = recipients.can_be_name(first) or first in ("a", "an")
    return opens_name and len(words) <= 2 * LONGEST_NAME


def _ends_with_hour(words: Words) -> bool:
    """Whether the call is only planned, as in "call Alice at five"."""
    time = words[1:].find(Phrase("at|around"))
    if not time or not (time.word(1)[:1].isdecimal() or is_numeric(time.word(1))):
        return False
    return len(phone_number(time[1:]) or "") <= 4


def _names_several(words: Words, is_name: IsName) -> bool:
    second = words[1:].find(Phrase("and|or"))
    if not second or is_name(words.text):
        return False
    return is_name(words.upto(second).text) and is_name(second[1:].text)
