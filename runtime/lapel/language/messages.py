"""Requests to send a text message."""

from dataclasses import dataclass, replace
from typing import Self

from lapel.core.intents import Message, Recipient
from lapel.core.phrases import Words
from lapel.language import devices, names, quotes, recipients
from lapel.language.addressee import Addressee, addressee
from lapel.language.recipients import IsName
from lapel.locales import addressing, fillers, grammar, labels, lead_ins, lexicon, phrasings


@dataclass(frozen=True)
class Draft:
    """A message whose text is still in `body`, perhaps followed by other clauses."""

    message: Message
    body: Words
    others: tuple[Recipient, ...] = ()
    """The Bob of "text Alice and Bob"."""

    def marked(self, via: str | None = None, indirect: bool = False, loose: bool = False) -> Self:
        """A copy with these added to its message."""
        sent = self.message
        sent = replace(sent, via=sent.via or via, indirect=sent.indirect or indirect)
        return replace(self, message=replace(sent, loose=sent.loose or loose))


def message(words: Words, is_name: IsName) -> Draft | None:
    """The message that the words start with, if they start with one."""
    via, words = devices.request(words)
    for read in (_reply, _new_message, _text_first, _framed, _described, _verb_first, _told):
        if draft := read(words, is_name):
            return draft.marked(via)
    return None


def _reply(words: Words, is_name: IsName) -> Draft | None:
    """As in "reply on my way"."""
    rest = words.after(phrasings.REPLY)
    if rest is None:
        return None
    if not rest.literal:
        if rest.start_with(addressing.DATIVE) and recipients.is_personal(rest[1:4]):
            draft = _addressed(rest[1:], is_name)
            if draft and not draft.body.literal:  # "respond to Amy with sounds good"
                return replace(draft, body=draft.body.after(lead_ins.BEFORE_REPLY) or draft.body)
            return draft
        if is_name(rest[:1].text) and not (rest.after_pause or lead_ins.starts_sentence(rest)):
            # "Text back John yes" is to John, though "reply John is late" is about him.
            named = words.upto(rest).end_with(phrasings.REPLY_BEFORE_NAME)
            if named and not names.allows_subject(rest[1:]):
                return _addressed(rest, is_name)
            return Draft(Message(answering=True, indirect=True), rest)
        if rest.start_with(phrasings.NOT_A_REPLY) and not rest.start_with(lead_ins.ANY):
            return None
        if words.start_with(phrasings.VAGUE_REPLY) and rest.word() in phrasings.MANNER:
            return None
        if rest.start_with(lead_ins.BEFORE_REPLY) and not rest.start_with(lead_ins.ANY):
            rest = rest[1:]
    draft = _draft(Addressee(None, rest))
    return replace(draft, message=replace(draft.message, answering=True))


def _new_message(words: Words, is_name: IsName) -> Draft | None:
    """As in "send a text to Bob saying …" and "send a text saying … to Bob"."""
    rest = words.after(phrasings.NEW_MESSAGE)
    if rest is None:
        return None
    via, rest = _device(rest)
    introduced = rest.literal or rest.start_with(lead_ins.ANY)
    draft: Draft | None = None
    if not rest.literal and (told := _told(rest.skip(addressing.BEFORE_SECOND_VERB), is_name)):
        draft = told if told.message.recipient else _draft(Addressee(None, rest))
    elif rest.start_with(addressing.PREPOSITION) and not introduced:
        draft = _addressed(rest[1:], is_name) if rest[1:] else Draft(Message(), rest[1:])
    elif introduced or lead_ins.starts_sentence(rest.trim(lead_ins.ASIDE)):
        body, indirect = _after_lead_in(rest)
        draft = (_name_last(body, is_name) or Draft(Message(), body)).marked(indirect=indirect)
    elif not rest.trim(fillers.CLOSING) or rest.start_with(grammar.SEQUENCE):
        draft = _draft(Addressee(None, rest))
    elif recipients.is_personal(rest[:3]):
        draft = _addressed(rest, is_name)
    return draft and draft.marked(via)


def _text_first(words: Words, is_name: IsName) -> Draft | None:
    """As in "send 'hi' to Bob", "text I'm late to Bob" and "send Bob 'hi'"."""
    rest = words.after(phrasings.TEXT_FIRST)
    if not rest:
        return None
    sentence = lead_ins.starts_sentence(rest) or rest.start_with(lead_ins.COMMON_TEXT)
    if sentence or quotes.opens(rest.verbatim):
        draft, spoken = _name_last(rest, is_name), words.start_with(phrasings.SPEECH_VERB)
        return draft and draft.marked(indirect=spoken, loose=spoken)
    first = rest.word()
    gerund = lexicon.is_gerund(first) and lexicon.is_everyday(first)
    if gerund or first in lexicon.VERBS - lexicon.NOUNS:
        draft = None if is_name(rest[:1].text) else _name_last(rest, is_name)
        loose = not words.start_with(phrasings.MESSAGE_ONLY_VERB)
        return draft and draft.marked(indirect=True, loose=loose)
    found = addressee(rest, is_name) if words.start_with(phrasings.NAME_FIRST_VERB) else None
    if found and found.recipient and (found.rest.literal or lead_ins.starts_sentence(found.rest)):
        return _loose_unless_person(_draft(found), rest)
    return None


def _framed(words: Words, is_name: IsName) -> Draft | None:
    """As in "send Bob a text …"."""
    if words.start_with(phrasings.MESSAGE):
        return None
    fit = next(filter(None, (frame.fit(words) for frame in phrasings.MESSAGE_AROUND_NAME)), None)
    return fit and _in_slot(*fit, is_name)


def _described(words: Words, is_name: IsName) -> Draft | None:
    """As in "send a happy birthday message to Bob", whose text is only a guess."""
    fit = phrasings.DESCRIBED_MESSAGE.fit(words)
    if fit is None or fit[0].end_with(phrasings.OTHER_MEDIUM):
        return None
    draft = _addressed(fit[1], is_name)
    if draft is None or draft.body:
        return draft
    return replace(draft, message=replace(draft.message, text=fit[0].text, indirect=True))


def _verb_first(words: Words, is_name: IsName) -> Draft | None:
    """As in "text Bob …"."""
    rest = words.after(phrasings.MESSAGE)
    if rest is None or rest.start_with(phrasings.NOT_A_MESSAGE):
        return None
    via, rest = _device(rest.skip(phrasings.REPEATED_MESSAGE))
    if not rest.trim(fillers.CLOSING):
        return Draft(Message(via=via), Words.of(""))
    if rest.start_with(lead_ins.ANY) or rest.start_with(lead_ins.NAMELESS_TEXT):
        return _draft(Addressee(None, rest)).marked(via)
    draft = _addressed(rest.skip(addressing.DATIVE), is_name)
    return draft and draft.marked(via)


def _told(words: Words, is_name: IsName) -> Draft | None:
    """As in "tell Bob …", "ask Bob …" and "let Bob know …"."""
    if rest := words.after(phrasings.REMIND):
        # These verbs give no exact text, and their object is often not a person.
        draft = _addressed(rest, is_name)
        known = draft and draft.message.recipient and draft.body
        return draft.marked(indirect=True, loose=True) if draft and known else None
    if fit := phrasings.TELL_AROUND_NAME.fit(words):
        draft = _loose_unless_person(_in_slot(*fit, is_name), fit[0])
    elif rest := words.after(phrasings.ASK) or words.after(phrasings.TELL):
        draft = _loose_unless_person(_addressed(rest, is_name), rest)
    else:
        return None
    if not draft or draft.body.literal:
        return draft
    asking, topic = words.start_with(phrasings.ASK), draft.body.start_with(lead_ins.TOPIC)
    unclear = lead_ins.is_described(draft.body) or draft.body.end_with(lead_ins.BY_TEXT)
    return draft.marked(indirect=asking or unclear, loose=topic)


def _loose_unless_person(draft: Draft | None, name: Words) -> Draft | None:
    if not draft or not (who := draft.message.recipient):
        return draft if draft and draft.body and name.start_with(addressing.PRONOUN) else None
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
    while not (words.literal or words.start_with(lead_ins.ANY)) and len(listed) < 10:
        joined = words.start_with(addressing.LAST_IN_LIST)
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
    if who and not rest.literal and (after := rest.after(labels.OWNED_LINE)) is not None:
        who, rest = replace(who, label=recipients.label_in(rest.upto(after))), after
    return replace(_draft(Addressee(who, rest)), others=named.others)


def _name_last(words: Words, is_name: IsName) -> Draft | None:
    """A draft from "… to Bob"."""
    for inside, following in quotes.quotations(words.verbatim):
        name = Words.of(following).skip(lead_ins.BY_TEXT).after(addressing.PREPOSITION)
        if name and (draft := _addressed(name, is_name)):
            return replace(draft, message=replace(draft.message, text=inside))
    if quotes.opens(words.verbatim):
        return None
    for tail in reversed(list(words[1:][-12:].tails())):
        via, name = devices.trailing(tail[1:].trim(fillers.CLOSING).trim(lead_ins.BY_TEXT))
        found = addressee(name, is_name) if tail.start_with(addressing.DATIVE) else None
        if not found or not found.recipient or found.rest:
            continue
        if found.recipient.number or recipients.is_personal(name):
            text = words.upto(tail)
            # In "I'm driving to Sam" and "say hi to Sam", the name may belong to the text.
            doubtful = lexicon.is_gerund(text.word(-1)) or text.word(-1) in lexicon.VERBS
            doubtful |= text.word() in lexicon.VERBS
            sent = Message(found.recipient, text.verbatim.rstrip(","), via, indirect=doubtful)
            return Draft(sent, Words.of(""))
    return None


def _draft(found: Addressee) -> Draft:
    """Finish reading what follows the recipient: a device, then a lead-in."""
    via, rest = _device(_without_asides(found.rest))
    body, indirect = _after_lead_in(_without_asides(rest))
    return Draft(Message(found.recipient, via=via, indirect=indirect or found.doubtful), body)


def _after_lead_in(words: Words) -> tuple[Words, bool]:
    """The text, and whether it is indirect speech."""
    if words.literal:
        return words, False
    rest = words.skip(fillers.HESITATION)
    if rest.start_with(lead_ins.FIRST_PERSON) or rest.start_with(lead_ins.ANY):
        words = rest
    if words.start_with(lead_ins.PARAPHRASE):
        return words[1:], True
    if (text := words.after(lead_ins.ASKING)) is not None:
        return lead_ins.without_link(text), not quotes.opens(text.verbatim)
    if (text := words.after(lead_ins.SAYING)) is not None:
        return lead_ins.without_link(text), False
    if (text := words.after(lead_ins.TELLING)) is not None:
        return lead_ins.without_link(text), lead_ins.is_described(text)
    if (text := words.after(lead_ins.BARE_SAYING)) and text.start_with(lead_ins.FIRST_PERSON):
        return text, False
    if lead_ins.says_when_or_how(words):
        return words, True
    # After a full stop, "That dog is yours" is a sentence of its own.
    if words.after_pause and words.capitalised:
        return words, False
    return lead_ins.without_link(words), lead_ins.names_topic(words)


def _without_asides(words: Words) -> Words:
    """Without the "for me" of "text Bob for me". In "text Bob please come", "please" is text."""
    rest = words.skip(lead_ins.ASIDE)
    if any(aside.literal for aside in words.upto(rest).tails()):
        return words
    if rest.start_with(lead_ins.ANY) or rest.literal or rest.start_with(lead_ins.SUBORDINATOR):
        return rest
    if not rest:
        return words if words.after_pause and not words.start_with(lead_ins.COURTESY) else rest
    rest = words.skip(lead_ins.SHORT_ASIDE)
    runs_on = lead_ins.starts_sentence(rest) and not words.after_pause
    return rest if runs_on else words.skip(lead_ins.BY_TEXT)


def _device(words: Words) -> tuple[str | None, Words]:
    via, rest = devices.leading(words)
    return (None, words) if words.literal or names.needs_subject(rest) else (via, rest)
