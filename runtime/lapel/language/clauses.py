"""Splitting a request into clauses, and finding the intent of each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from lapel.core.errors import LapelError
from lapel.core.intents import Call, Clause, Control, Delegation, Intent, Message, Negated, Other
from lapel.core.phrases import Words
from lapel.language import calls, devices, messages, quotes
from lapel.language.recipients import LONGEST_NAME, IsName
from lapel.locales import fillers, grammar, lexicon, phrasings, wording

MAX_CHARACTERS = 2000
MAX_CLAUSES = 8
_MAX_PAUSES = 24  # within one clause; beyond that it is not split
_LOOKAHEAD = 40  # words, enough to tell what kind of clause comes next


def understand(
    text: str,
    is_name: IsName = lambda words: False,
    is_command: Callable[[str], bool] = lambda clause: False,
) -> tuple[Clause, ...]:
    """What the text asks for, in order.

    `is_name` says whether the address book plausibly has a name, and `is_command` whether a skill
    takes a clause. Both only settle what grammar leaves open.
    """
    check_length(text, MAX_CHARACTERS)
    parser = _Parser(cache(is_name), cache(is_command))
    clauses: list[Clause] = []
    rest = Words.of(text)
    while rest:
        found, rest = parser.next_clauses(rest)
        # "I need to reach Mum, please call her" asks for one call.
        if not (clauses and isinstance(clauses[-1].intent, Call) and found[0].intent == Call()):
            clauses += found
        if len(clauses) > MAX_CLAUSES:
            raise LapelError(wording.TOO_MANY_CLAUSES.format(limit=MAX_CLAUSES))
    return tuple(clauses)


def check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise LapelError(wording.TOO_LONG.format(limit=limit))


@dataclass(frozen=True)
class _Parser:
    is_name: IsName
    is_command: Callable[[str], bool]

    def next_clauses(self, words: Words) -> tuple[list[Clause], Words]:
        """The first clause, once for each of its recipients, and the words after it."""
        words = self._after_correction(words)
        draft = messages.message(words, self.is_name)
        # "Tell the time" is worded like a message.
        if draft and not (draft.message.loose and self._is_skill(_first_part(words))):
            message, rest = self._with_text(draft.message, draft.body)
            text = words.verbatim.removesuffix(rest.verbatim) if rest else words.verbatim
            text = _clause_text(Words.of(text).trim(grammar.CONJUNCTION)) if rest else text
            everyone = (message.recipient, *draft.others)
            return [Clause(text, replace(message, recipient=who)) for who in everyone], rest
        head, rest = self._first_clause(words)
        return [Clause(_clause_text(head), self._intent(head))], rest

    def _intent(self, words: Words) -> Intent:
        """What a clause asks for, when it is not a message."""
        if command := calls.control(words) or calls.tones(words):
            return command
        if denied := words.skip(fillers.OPENING).after(grammar.NEGATION):
            dials = calls.call(denied, self.is_name) or messages.message(denied, self.is_name)
            sends = fillers.request(denied).are(grammar.BARE_SEND)
            return Negated() if dials or sends else Other()
        return calls.call(words, self.is_name) or Other()

    def _is_skill(self, words: Words) -> bool:
        return self.is_command(_clause_text(words))

    def _is_addressed(self, words: Words) -> bool:
        draft = messages.message(words, self.is_name)
        return bool(draft and draft.message.recipient and not draft.message.loose)

    def _after_correction(self, words: Words) -> Words:
        """The last part of "call Tom, no, text Tim"."""
        request = words.skip(fillers.OPENING)
        change = request[1:LONGEST_NAME].find(grammar.CORRECTION)
        if not (change and request.start_with(phrasings.CALL)):
            return words
        if request.upto(change).contain(grammar.CONJUNCTION):
            return words
        meant = words[len(words.upto(change)) :].skip(grammar.CORRECTION)
        return meant if messages.message(meant, self.is_name) else words

    # Where a clause ends

    def _first_clause(self, words: Words) -> tuple[Words, Words]:
        _, request = devices.request(words)
        if not (request.start_with(grammar.CONDITION) or phrasings.LOOK_UP_AND_CALL.fit(request)):
            for part, rest in islice(_split_points(request), _MAX_PAUSES):
                head = words[: len(words.upto(request)) + len(part)]
                if head.contain(grammar.MENTION) and not self._is_skill(head):
                    break
                if self._is_boundary(words, head, rest):
                    return head, rest
            if call := _trailing_emergency(request):
                return words.upto(call), call
        return words, words[len(words) :]

    def _is_boundary(self, words: Words, head: Words, rest: Words) -> bool:
        if not self._is_request(rest) or head.end_with(grammar.CORRECTION):
            return False
        link = words[len(head) :].upto(rest)
        match self._intent(head):
            case Call() | Delegation():
                return self._ends_call(words, rest)
            case Negated():  # "don't call Tom and text Bob" may forbid both
                return not link.start_with(grammar.COORDINATOR) or link.after_pause
            case Other():
                return self._ends_other(words, head, link, rest)
            case _:
                return not (calls.control(words) or calls.tones(words))

    def _ends_call(self, words: Words, rest: Words) -> bool:
        following = _first_part(rest)
        both = words[: len(words.upto(rest)) + len(following)]
        name = both.skip(fillers.OPENING).skip(phrasings.CALL)
        if rest.start_with(grammar.CORRECTION) or both.end_with(grammar.WITHDRAWAL):
            return False
        if len(name) <= len(following) or (len(name) <= LONGEST_NAME and self.is_name(name.text)):
            return False  # "Call, Hope Smith", "call Stop and Shop"
        # "… and tell him I'm late" is to happen on the call, but "… and tell Bob I'm late" is not.
        for_user = following.start_with(grammar.TO_THE_USER)
        if self._is_skill(following) or self._is_addressed(rest) or for_user:
            return True
        return not isinstance(self._intent(both), Delegation) and not calls.emergency(name[:5])

    def _ends_other(self, words: Words, head: Words, link: Words, rest: Words) -> bool:
        following = _first_part(rest)
        if calls.control(following) is Control.REPEAT:
            return False  # "what's the time, again?"
        if self._is_skill(head):
            return len(rest) > 1 or not self._is_skill(words)  # "the time and date"
        noun = rest.start_with(grammar.NOUN_OR_VERB) and not rest[1:].capitalised
        if noun and link.end_with(grammar.COORDINATOR):
            return False
        if self._is_request(head):
            return True
        # A remark may come before a command ("I'm lost, call Dad"), if something separates them.
        terse = len(head) <= 4 and lexicon.SUBJECTS.isdisjoint(head)  # "lights on"
        apart = terse or not link or link.start_with(grammar.CONSEQUENCE)
        apart &= rest.word() not in lexicon.SUBJECTS
        return apart and (isinstance(self._intent(following), Call) or self._is_addressed(rest))

    def _is_request(self, words: Words) -> bool:
        """Whether the words start with a command or a question, supported or not."""
        part = _first_part(words)
        request = fillers.request(part)
        if not request:
            return False
        if request.word() in grammar.QUESTION_OPENERS and len(request) > 1:
            return request.word(1) not in lexicon.SUBJECTS
        if grammar.is_imperative(request) or self._intent(part) != Other() or self._is_skill(part):
            return True
        return messages.message(words, self.is_name) is not None

    # Where a message's text ends

    def _with_text(self, message: Message, body: Words) -> tuple[Message, Words]:
        """The message with its text, and the clauses that follow it."""
        nothing, text, following = Words.of(""), body.verbatim, body.skip(grammar.CONJUNCTION)
        if message.text is not None:
            return message, following if self._is_request(following) else nothing
        continues = body.start_with(grammar.SEQUENCE) and not body.literal
        if continues and self._is_own_command(following):
            return message, following
        for inside, after in quotes.quotations(text):
            rest = Words.of(after.lstrip(" ,;.")).skip(grammar.AFTER_QUOTATION)
            via, rest = devices.leading(rest)
            rest = rest.skip(grammar.AFTER_QUOTATION).skip(grammar.CONJUNCTION)
            if not rest.verbatim.strip(".!?") or self._is_request(rest):
                return replace(message, text=inside or None, via=via or message.via), rest
        indirect = bool(text) and (message.indirect or _may_hold_more_than_text(body))
        split = self._split(body)
        return replace(message, text=text or None, indirect=indirect, split=split), nothing

    def _split(self, body: Words) -> tuple[str, str] | None:
        for head, rest in _split_points(body):
            if self._is_own_command(rest):
                return _clause_text(head), rest.verbatim
        return None

    def _is_own_command(self, words: Words) -> bool:
        """Whether words in a message's text could be meant for this device, not the recipient."""
        part = _first_part(words)
        command = part.skip(grammar.BEFORE_COMMAND)
        if command.word() in lexicon.DEVICE_VERBS:
            return True
        if self._is_skill(part):
            # "…, help me", "…, I can't hear you" and "… and the battery" are for the recipient.
            bare = [word for word in command if word not in lexicon.DETERMINERS]
            return len(bare) > 1 and command.word() not in grammar.FOR_THE_RECIPIENT
        if not command or command.word() not in grammar.COMMAND_VERBS:
            return False
        intent = self._intent(part)
        if intent in (Control.CANCEL, Control.REPEAT, Control.CALL_BACK, Call(), Negated()):
            return False
        return intent != Other() or self._is_addressed(words[:_LOOKAHEAD])


def _may_hold_more_than_text(body: Words) -> bool:
    """Whether words follow a quotation, or the text ends with a withdrawal or a device."""
    ending = body.before(grammar.MESSAGE_WITHDRAWAL) or body.before(grammar.FROM_MY_DEVICE)
    return any(quotes.quotations(body.verbatim)) or bool(ending)


def _trailing_emergency(words: Words) -> Words | None:
    """The end of "I can't get up call 911", which needs no pause before it."""
    call = words[1:].find(grammar.EMERGENCY_CALL)
    if not call or not calls.emergency(call[1:]):
        return None
    said = words.upto(call)
    question = said.word() in lexicon.QUESTION_WORDS | lexicon.AUXILIARIES
    if question or said.contain(grammar.MENTION) or said.word(-1) in grammar.NOT_BEFORE_COMMAND:
        return None
    return None if said.start_with(grammar.NEGATION) or said.start_with(phrasings.CALL) else call


def _split_points(words: Words) -> Iterator[tuple[Words, Words]]:
    """Each place where one clause might end and another begin, outside quotations."""
    rest = words[1:]
    while rest:
        if rest.literal and (quotation := next(quotes.quotations(rest.verbatim), None)):
            rest = rest[max(len(Words.of(quotation[0])), 1) :]
            continue
        following = rest.skip(grammar.CONJUNCTION)
        if following and (len(following) < len(rest) or rest.after_pause):
            yield words.upto(rest), following
        rest = following[1:]


def _first_part(words: Words) -> Words:
    """The words up to the next place where a clause might end."""
    request = words[:_LOOKAHEAD].skip(fillers.OPENING)
    for head, _ in _split_points(request):
        if not head.are(phrasings.CALL):
            return words[: len(words.upto(request)) + len(head)]
    return words[:_LOOKAHEAD]


def _clause_text(words: Words) -> str:
    return words.verbatim.rstrip(",;:—– ")
