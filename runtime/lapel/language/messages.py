"""Requests to send a text message."""

from dataclasses import dataclass, replace
from typing import Self

from lapel.core.intents import Message, Recipient
from lapel.core.phrases import Frame, Phrase, Words
from lapel.language import devices, names, quotes, recipients
from lapel.language.addressee import Addressee, addressee
from lapel.language.lead_ins import (
    BY_TEXT,
    PLAIN_LEAD_IN,
    after_lead_in,
    is_described,
    starts_sentence,
)
from lapel.language.recipients import IsName
from lapel.locales.en import fillers, lexicon


@dataclass(frozen=True)
class Draft:
    """A message whose text is still to be cut from `body`, where other clauses may follow it."""

    message: Message
    body: Words
    others: tuple[Recipient, ...] = ()
    """The Bob of "text Alice and Bob"."""

    def marked(self, via: str | None = None, indirect: bool = False, loose: bool = False) -> Self:
        """With what the words around it add."""
        sent = self.message
        sent = replace(sent, via=sent.via or via, indirect=sent.indirect or indirect)
        return replace(self, message=replace(sent, loose=sent.loose or loose))


_KIND = Phrase("[text|sms] (message|msg)|text|txt|sms|textmessage")
_A_TEXT = Phrase(f"[a|an|another|the|this] [new|quick|short|brief|little|following] {_KIND}")
_SEND = Phrase(
    "(send|shoot|fire|get) [out|off|over]|(write|type) [up|out]|compose|create|draft|dictate",
    "start|begin|make|prepare|set up|initiate|drop|give|leave|deliver|relay|pass [on]|text",
    "sending|writing",
)
_NEW_TEXT = Phrase(
    f"{_SEND} {_A_TEXT} [out|off|over] [for me] [and send [it]]",
    f"(have|get|i (need|want|would like)|i'd like) {_A_TEXT} [to be] (sent|written) [out]",
    f"(can|could) {_A_TEXT} be sent",
    f"{_A_TEXT} (needs to|has to|should|must) be sent",
    "communicate (via|by|through) text",
    f"[open [up] a] new {_KIND}",
    f"open [up] a {_KIND}",
    "send a [quick] note",
)
VERB = Phrase(f"{_KIND} [[the following|this] to]", "message for", "texting|messaging")
_FRAMES = (
    Frame(f"{_SEND} {{name}} (a|an|another|the|this) [new|quick|short|brief|following] {_KIND}"),
    Frame(f"(send|drop|shoot) {{name}} ({_KIND}|a [quick] (note|line))"),
    Frame(f"(ping|contact|reach [out to]|hit up|get in touch with) {{name}} {BY_TEXT}"),
    Frame("(have|get|i need|i want) {name} [to be] (texted|messaged|sent a (text|message))"),
)
_TELL = Phrase("tell|telling|inform|notify|ping|write to|warn")
_DESCRIBED = Frame(f"(send|text|shoot) (a|an) {{name}} ({_KIND}|note) to")
_LET_KNOW = Frame("(let|letting) {name} know")
_REPLY = Phrase(
    f"(reply|respond) [back] [to (him|her|them|that|it|(the|that|this|his|her) [last] {_KIND})]",
    "(text|message|write) [him|her|them] back",
    "send a (reply|response)",
    "answer (saying|with)",
)
# "Reply in Spanish" is about how to speak, and "text size" about the display.
_MANNER = Phrase(
    "[more|less|a (bit|little)] (slowly|slower|faster|quickly|louder|briefly)|to|only|like|as",
    "in (english|spanish|french|german|italian|chinese|a [_] [_] (voice|accent|language))",
)
_NOT_A_NAME = Phrase("size|speech|history|log|settings|alerts|notifications|tone|(is|was) _")
_NOT_A_TEXT = lexicon.vocabulary("voice video picture email whatsapp slack signal telegram")
_TO = Phrase("to|for")
_ASIDE = Phrase(str(BY_TEXT), "a (text|message)|for me|please|[right] now|back|again|[real] quick")


def message(words: Words, is_name: IsName) -> Draft | None:
    """The message that the words start with, if they start with one."""
    via, words = devices.leading(words.skip(fillers.OPENING))
    words = words.skip(fillers.OPENING)
    for read in (_reply, _new_text, _text_first, _framed, _described, _verb_first, _told):
        if draft := read(words, is_name):
            return draft.marked(via)
    return None


def _reply(words: Words, is_name: IsName) -> Draft | None:
    """As in "reply on my way"."""
    rest = words.after(_REPLY)
    if rest is None:
        return None
    if not rest.literal:
        if rest.word() == "to" and recipients.is_personal(rest[1:4]):
            return _without_with(_addressed(rest[1:], is_name))
        if is_name(rest[:1].text) and not (rest.after_pause or starts_sentence(rest)):
            # "Text back John yes" is to John, though "reply John is late" is about him.
            if words.upto(rest).word(-1) == "back" and not names.allows_subject(rest[1:]):
                return _addressed(rest, is_name)
            return Draft(Message(answering=True, indirect=True), rest)
        if rest.start_with(_MANNER) and not rest.start_with(PLAIN_LEAD_IN):
            return None
        if words.word() == "respond" and rest.word() in lexicon.PREPOSITIONS - {"with", "on", "to"}:
            return None
        rest = rest[1:] if rest.word() == "with" and not rest.start_with(PLAIN_LEAD_IN) else rest
    draft = _draft(Addressee(None, rest))
    return replace(draft, message=replace(draft.message, answering=True))


def _without_with(draft: Draft | None) -> Draft | None:
    """The "with" of "respond to Amy with sounds good"."""
    if draft and draft.body.word() == "with" and draft.body[1:] and not draft.body.literal:
        return replace(draft, body=draft.body[1:])
    return draft


def _new_text(words: Words, is_name: IsName) -> Draft | None:
    """As in "send a text to Bob saying …" and "send a text saying … to Bob"."""
    rest = words.after(_NEW_TEXT)
    if rest is None:
        return None
    via, rest = _device(rest)
    draft: Draft | None = None
    if not rest.literal and (told := _told(rest.skip(Phrase("and|to")), is_name)):
        draft = told if told.message.recipient else _draft(Addressee(None, rest))
    elif rest.start_with(_TO) and not (rest.literal or rest.start_with(PLAIN_LEAD_IN)):
        draft = _addressed(rest[1:], is_name) if rest[1:] else Draft(Message(), rest[1:])
    elif rest.start_with(PLAIN_LEAD_IN) or rest.literal or starts_sentence(rest.trim(_ASIDE)):
        body, indirect = after_lead_in(rest)
        draft = (_name_last(body, is_name) or Draft(Message(), body)).marked(indirect=indirect)
    elif not rest.trim(fillers.CLOSING) or rest.word() in ("and", "then"):
        draft = _draft(Addressee(None, rest))
    elif recipients.is_personal(rest[:3]):
        draft = _addressed(rest, is_name)
    return draft and draft.marked(via)


def _text_first(words: Words, is_name: IsName) -> Draft | None:
    """As in "send 'hi' to Bob", "text I'm late to Bob" and "send Bob 'hi'"."""
    rest = words.after(Phrase("send|text|message|say|write"))
    if not rest:
        return None
    if quotes.opens(rest.verbatim) or starts_sentence(rest) or rest.start_with(Phrase("on my way")):
        draft, spoken = _name_last(rest, is_name), words.word() == "say"
        return draft and draft.marked(indirect=spoken, loose=spoken)
    first = rest.word()
    if first in lexicon.VERBS - lexicon.NOUNS or (
        first.endswith("ing") and lexicon.is_everyday(first)
    ):
        draft = None if is_name(rest[:1].text) else _name_last(rest, is_name)
        return draft and draft.marked(indirect=True, loose=words.word() not in ("text", "message"))
    found = addressee(rest, is_name) if words.word() in ("send", "write") else None
    if found and found.recipient and (found.rest.literal or starts_sentence(found.rest)):
        return _loosened(_draft(found), rest)
    return None


def _framed(words: Words, is_name: IsName) -> Draft | None:
    """As in "send Bob a text …"."""
    if words.start_with(VERB):
        return None
    fit = next(filter(None, (frame.fit(words) for frame in _FRAMES)), None)
    return fit and _in_slot(*fit, is_name)


def _described(words: Words, is_name: IsName) -> Draft | None:
    """As in "send a happy birthday message to Bob", whose text is only a guess."""
    fit = _DESCRIBED.fit(words)
    if fit is None or fit[0].word(-1) in _NOT_A_TEXT:
        return None
    draft = _addressed(fit[1], is_name)
    if draft is None or draft.body:
        return draft
    return replace(draft, message=replace(draft.message, text=fit[0].text, indirect=True))


def _verb_first(words: Words, is_name: IsName) -> Draft | None:
    """As in "text Bob …"."""
    rest = words.after(VERB)
    if rest is None or rest.start_with(_NOT_A_NAME):
        return None
    via, rest = _device(rest.skip(Phrase(f"[{fillers.HESITATION}] text")))
    if not rest.trim(fillers.CLOSING):
        return Draft(Message(via=via), Words.of(""))
    if rest.start_with(PLAIN_LEAD_IN) or rest.start_with(Phrase("i'm|i'll|that i")):
        return _draft(Addressee(None, rest)).marked(via)
    draft = _addressed(rest.skip(Phrase("to")), is_name)
    return draft and draft.marked(via)


def _told(words: Words, is_name: IsName) -> Draft | None:
    """As in "tell Bob …", "ask Bob …" and "let Bob know …"."""
    asking = words.word() == "ask"
    if words.word() in ("remind", "wish"):
        # Neither gives its words, and both are mostly said of things other than people.
        draft = _addressed(words[1:], is_name)
        known = draft and draft.message.recipient and draft.body
        return draft.marked(indirect=True, loose=True) if draft and known else None
    if fit := _LET_KNOW.fit(words):
        draft = _loosened(_in_slot(*fit, is_name), fit[0])
    elif rest := (words[1:] if asking else words.after(_TELL)):
        draft = _loosened(_addressed(rest, is_name), rest)
    else:
        return None
    if not draft or draft.body.literal:
        return draft
    topic = draft.body.word() in ("about", "of", "regarding")
    unclear = is_described(draft.body) or draft.body.before(BY_TEXT) is not None
    return draft.marked(indirect=asking or unclear, loose=topic)


def _loosened(draft: Draft | None, name: Words) -> Draft | None:
    if not draft:
        return None
    who = draft.message.recipient
    if not who:
        return draft if name.word() in ("him", "her", "them") and draft.body else None
    loose = not who.number and not recipients.is_personal(Words.of(who.name))
    # A contact called Miles does not make "tell the miles to Boston" a message.
    return draft.marked(loose=loose, indirect=loose and name.word() in lexicon.DETERMINERS)


def _addressed(words: Words, is_name: IsName) -> Draft | None:
    """A draft from the recipient and all that follows."""
    first = addressee(words, is_name)
    if not first:
        return None
    everyone = [first, *_also_addressed(first.rest, is_name)] if first.recipient else [first]
    people = [found.recipient for found in everyone if found.recipient]
    rest, doubtful = everyone[-1].rest, any(found.doubtful for found in everyone)
    if len(people) > 1 and not all(is_name(person.name) for person in people):
        # Unless each is known, it may be one name: "Tom and Jerry Plumbing".
        return _draft(Addressee(Recipient(name=words.upto(rest).text), rest))
    return replace(_draft(Addressee(first.recipient, rest, doubtful)), others=tuple(people[1:]))


def _also_addressed(words: Words, is_name: IsName) -> list[Addressee]:
    """The rest of a list that ends in "and": ", Bob and Carol"."""
    listed: list[Addressee] = []
    complete = 0
    while not (words.literal or words.start_with(PLAIN_LEAD_IN)) and len(listed) < 10:
        joined = words.word() in ("and", "&")
        name = words[1:] if joined else words
        if not (joined or ("," in words.gap and not complete)) or name.word() in lexicon.VERBS:
            break
        found = addressee(name, is_name) if recipients.is_personal(name[:3]) else None
        if not found or not found.recipient:
            break
        if listed and not complete and names.allows_subject(found.rest):
            break  # "text Alice, Bob and Carol are here"
        listed.append(found)
        complete = len(listed) if joined else complete
        words = found.rest
    return listed[:complete]


def _in_slot(slot: Words, rest: Words, is_name: IsName) -> Draft | None:
    """A draft from a frame whose slot holds the recipient and nothing else."""
    named = _addressed(Words.of(slot.text), is_name)
    if not named or not lexicon.FUNCTION_WORDS.isdisjoint(named.body):
        return None
    who = recipients.read(slot, is_name) if named.body else named.message.recipient
    if who and not rest.literal and (after := rest.after(recipients.OWNED_LINE)) is not None:
        who, rest = replace(who, label=recipients.label_in(rest.upto(after))), after
    return replace(_draft(Addressee(who, rest)), others=named.others)


def _name_last(words: Words, is_name: IsName) -> Draft | None:
    """A draft from "… to Bob"."""
    for inside, following in quotes.quotations(words.verbatim):
        name = Words.of(following).skip(BY_TEXT).after(_TO)
        if name and (draft := _addressed(name, is_name)):
            return replace(draft, message=replace(draft.message, text=inside))
    if quotes.opens(words.verbatim):
        return None
    for tail in reversed(list(words[1:][-12:].tails())):
        name, via = devices.trailing(tail[1:].trim(fillers.CLOSING).trim(BY_TEXT))
        found = addressee(name, is_name) if tail.word() == "to" else None
        if not found or not found.recipient or found.rest:
            continue
        if found.recipient.number or recipients.is_personal(name):
            text = words.upto(tail)
            # In "I'm driving to Sam" and "say hi to Sam", the name may belong to the text.
            doubtful = text.word(-1).endswith("ing") or text.word(-1) in lexicon.VERBS
            doubtful |= text.word() in lexicon.VERBS
            sent = Message(found.recipient, text.verbatim.rstrip(","), via, indirect=doubtful)
            return Draft(sent, Words.of(""))
    return None


def _draft(found: Addressee) -> Draft:
    """Finish reading what follows the recipient: a device, then a lead-in."""
    via, rest = _device(_without_asides(found.rest))
    body, indirect = after_lead_in(_without_asides(rest))
    return Draft(Message(found.recipient, via=via, indirect=indirect or found.doubtful), body)


def _without_asides(words: Words) -> Words:
    """Without the "for me" of "text Bob for me". In "text Bob please come", "please" is text."""
    rest = words.skip(_ASIDE)
    if any(aside.literal for aside in words.upto(rest).tails()):
        return words
    if rest.start_with(PLAIN_LEAD_IN) or rest.literal or rest.word() == "that":
        return rest
    if not rest:
        return words if words.after_pause and words.word() != "please" else rest
    rest = words.skip(Phrase(str(BY_TEXT), "for me|back"))
    return rest if starts_sentence(rest) and not words.after_pause else words.skip(BY_TEXT)


def _device(words: Words) -> tuple[str | None, Words]:
    via, rest = devices.named_next(words)
    return (None, words) if words.literal or names.needs_subject(rest) else (via, rest)
