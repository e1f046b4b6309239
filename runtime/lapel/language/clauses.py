"""A request, cut into the clauses that are to run in turn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from lapel.core.errors import LapelError
from lapel.core.intents import (
    Call,
    Clause,
    Control,
    Delegation,
    Intent,
    Message,
    Negated,
    Other,
    Tones,
)
from lapel.core.phrases import Phrase, Words
from lapel.language import calls, controls, devices, messages, quotes
from lapel.language.lead_ins import BY_TEXT
from lapel.language.recipients import CORRECTION, LONGEST_NAME, WITHDRAWAL, IsName
from lapel.locales.en import fillers, lexicon
from lapel.locales.en.imperatives import is_imperative

MAX_CHARACTERS = 2000
MAX_CLAUSES = 8
_MOST_PAUSES = 24  # within one clause; a longer ramble is left whole
_LOOKAHEAD = 40  # words, enough to tell what kind of clause comes next

_AND = Phrase("and|then|also|plus|but|so|after that|afterwards|and (next|finally|lastly)")
_NEGATION = Phrase(
    "[i|we|you] (don't|do not|never|shouldn't|should not|mustn't|must not) [ever]",
    "(i|we) (didn't|did not) (say|ask you to|want to|mean to)",
    "[there's|there is] no need to|not [to]|stop|(i'd|i would) rather not",
)
# What follows these is mentioned, not asked for: "remind me to buy milk and call Mum".
_MENTION = Phrase(
    "remind|reminder|remember|(don't|do not) forget|note|to do|to-do|todo|translate|spell",
    "(i|he|she|they|you|_ who) (said|says|told _)|how (do|to|can|would|should)",
)
_CONDITION = Phrase(
    "if|unless|whenever|once|after|before|in case|suppose|tomorrow|tonight|later|every",
    "when (i|we|he|she|it|they|you|the|my|i'm|it's|you're)",
    "(at|in) _ [_] (am|pm|o'clock|minutes|hour|hours)",
)
_NOUN_OR_VERB = Phrase("phone|telephone|ring|dial|message|contact")  # "my gas and phone bill"
_MY_DEVICE = Phrase("(from|using|via) my [_] (phone|iphone|cell|mobile|watch|glasses)")
_AFTER_QUOTATION = Phrase(str(BY_TEXT), str(fillers.THANKS), "for me|[right] now")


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
    reader = _Reader(cache(is_name), cache(is_command))
    clauses: list[Clause] = []
    rest = Words.of(text)
    while rest:
        found, rest = reader.next_clauses(rest)
        # "I need to reach Mum, please call her" asks for one call.
        if not (clauses and isinstance(clauses[-1].intent, Call) and found[0].intent == Call()):
            clauses += found
        if len(clauses) > MAX_CLAUSES:
            raise LapelError(f"That is too much at once; ask for up to {MAX_CLAUSES} things.")
    return tuple(clauses)


def check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise LapelError(f"That is too long for one request; keep it within {limit:,} characters.")


@dataclass(frozen=True)
class _Reader:
    is_name: IsName
    is_command: Callable[[str], bool]

    def next_clauses(self, words: Words) -> tuple[list[Clause], Words]:
        """The first clause, once for each of its recipients, and the words after it."""
        words = self._after_change_of_mind(words)
        draft = messages.message(words, self.is_name)
        # "Tell the time" is worded like a message.
        if draft and not (draft.message.loose and self._is_skill(_first_part(words))):
            message, rest = self._with_text(draft.message, draft.body)
            text = words.verbatim.removesuffix(rest.verbatim) if rest else words.verbatim
            text = _wording(Words.of(text).trim(_AND)) if rest else text
            everyone = (message.recipient, *draft.others)
            return [Clause(text, replace(message, recipient=who)) for who in everyone], rest
        head, rest = self._first_clause(words)
        return [Clause(_wording(head), self._intent(head))], rest

    def _intent(self, words: Words) -> Intent:
        """What a clause asks for, when it is no message."""
        if control := controls.control(words):
            return control
        if keys := controls.pressed_keys(words):
            return Tones(keys)
        if denied := words.skip(fillers.OPENING).after(_NEGATION):
            dials = calls.call(denied, self.is_name) or messages.message(denied, self.is_name)
            sends = fillers.request(denied).are(Phrase("send [it|that]"))
            return Negated() if dials or sends else Other()
        return calls.call(words, self.is_name) or Other()

    def _is_skill(self, words: Words) -> bool:
        return self.is_command(_wording(words))

    def _is_addressed(self, words: Words) -> bool:
        draft = messages.message(words, self.is_name)
        return bool(draft and draft.message.recipient and not draft.message.loose)

    def _after_change_of_mind(self, words: Words) -> Words:
        """The last part of "call Tom, no, text Tim"."""
        request = words.skip(fillers.OPENING)
        if request.start_with(calls.VERB) and (change := request[1:LONGEST_NAME].find(CORRECTION)):
            meant = words[len(words.upto(change)) :].skip(CORRECTION)
            if not request.upto(change).contain(_AND) and messages.message(meant, self.is_name):
                return meant
        return words

    # Where a clause ends

    def _first_clause(self, words: Words) -> tuple[Words, Words]:
        _, request = devices.leading(words.skip(fillers.OPENING))
        request = request.skip(fillers.OPENING)
        if not (request.start_with(_CONDITION) or calls.LOOK_UP_AND_CALL.fit(request)):
            for part, rest in islice(_cuts(request), _MOST_PAUSES):
                head = words[: len(words.upto(request)) + len(part)]
                if head.contain(_MENTION) and not self._is_skill(head):
                    break
                if self._is_boundary(words, head, rest):
                    return head, rest
            if plea := _cry_for_help(request):
                return words.upto(plea), plea
        return words, words[len(words) :]

    def _is_boundary(self, words: Words, head: Words, rest: Words) -> bool:
        if not self._is_request(rest) or head.before(CORRECTION) is not None:
            return False
        joint = words[len(head) :].upto(rest)
        match self._intent(head):
            case Call() | Delegation():
                return self._ends_call(words, rest)
            case Negated():  # "don't call Tom and text Bob" may forbid both
                return joint.word() != "and" or joint.after_pause
            case Other():
                return self._ends_other(words, head, joint, rest)
            case _:
                return controls.control(words) is None and controls.pressed_keys(words) is None

    def _ends_call(self, words: Words, rest: Words) -> bool:
        following = _first_part(rest)
        both = words[: len(words.upto(rest)) + len(following)]
        name = both.skip(fillers.OPENING).skip(calls.VERB)
        if rest.start_with(CORRECTION) or both.before(WITHDRAWAL) is not None:
            return False
        if len(name) <= len(following) or (len(name) <= LONGEST_NAME and self.is_name(name.text)):
            return False  # "Call, Hope Smith", "call Stop and Shop"
        # "… and tell him I'm late" is to happen on the call, but "… and tell Bob I'm late" is not.
        if self._is_skill(following) or self._is_addressed(rest) or following.word(1) == "me":
            return True
        return not isinstance(self._intent(both), Delegation) and not calls.emergency(name[:5])

    def _ends_other(self, words: Words, head: Words, joint: Words, rest: Words) -> bool:
        following = _first_part(rest)
        if controls.control(following) is Control.REPEAT:
            return False  # "what's the time, again?"
        if self._is_skill(head):
            return len(rest) > 1 or not self._is_skill(words)  # "the time and date"
        if joint.word(-1) == "and" and rest.start_with(_NOUN_OR_VERB) and not rest[1:].capitalised:
            return False
        if self._is_request(head):
            return True
        # A remark may come before an order ("I'm lost, call Dad"), but not run into one.
        terse = len(head) <= 4 and lexicon.SUBJECTS.isdisjoint(head)  # "lights on"
        apart = (terse or joint.word() in ("", "so")) and rest.word() not in lexicon.SUBJECTS
        return apart and (isinstance(self._intent(following), Call) or self._is_addressed(rest))

    def _is_request(self, words: Words) -> bool:
        """Whether the words start with an order or a question, even one that nothing here takes."""
        part = _first_part(words)
        request = fillers.request(part)
        if not request:
            return False
        if request.word() in lexicon.QUESTION_WORDS - {"if", "whether"} and len(request) > 1:
            return request.word(1) not in lexicon.SUBJECTS
        if is_imperative(request) or self._intent(part) != Other() or self._is_skill(part):
            return True
        return messages.message(words, self.is_name) is not None

    # Where a message's text ends

    def _with_text(self, message: Message, body: Words) -> tuple[Message, Words]:
        """The message with its text, and the clauses that follow it."""
        nothing, text, following = Words.of(""), body.verbatim, body.skip(_AND)
        if message.text is not None:
            return message, following if self._is_request(following) else nothing
        if body.start_with(Phrase("and|then")) and not body.literal and self._is_order(following):
            return message, following
        for inside, after in quotes.quotations(text):
            via, rest = devices.named_next(Words.of(after.lstrip(" ,;.")).skip(_AFTER_QUOTATION))
            rest = rest.skip(_AFTER_QUOTATION).skip(_AND)
            if not rest.verbatim.strip(".!?") or self._is_request(rest):
                return replace(message, text=inside or None, via=via or message.via), rest
        indirect = bool(text) and (message.indirect or _may_hold_more_than_text(body))
        split = self._split(body)
        return replace(message, text=text or None, indirect=indirect, split=split), nothing

    def _split(self, body: Words) -> tuple[str, str] | None:
        orders = ((head, rest) for head, rest in _cuts(body) if self._is_order(rest))
        return next(((_wording(head), rest.verbatim) for head, rest in orders), None)

    def _is_order(self, words: Words) -> bool:
        """Whether words in a message's text could be meant for this device, not the recipient."""
        part = _first_part(words)
        order = part.skip(Phrase("please|(can|could|would) you"))
        if order.word() in lexicon.DEVICE_VERBS:
            return True
        if self._is_skill(part):
            # "…, help me", "…, I can't hear you" and "… and the battery" are for the recipient.
            bare = [word for word in order if word not in lexicon.DETERMINERS]
            return len(bare) > 1 and order.word() not in lexicon.SUBJECTS | {"help"}
        if not order or order.word() not in lexicon.VERBS | {"redial", "decline"}:
            return False
        intent = self._intent(part)
        if intent in (Control.CANCEL, Control.REPEAT, Control.CALL_BACK, Call(), Negated()):
            return False
        return intent != Other() or self._is_addressed(words[:_LOOKAHEAD])


def _may_hold_more_than_text(body: Words) -> bool:
    """A quotation that stops short, a second thought or a device at the end."""
    second_thought = body.before(Phrase(f"{CORRECTION} {WITHDRAWAL}", "(cancel|scratch) that"))
    return any(quotes.quotations(body.verbatim)) or bool(second_thought or body.before(_MY_DEVICE))


def _cry_for_help(words: Words) -> Words | None:
    """The end of "I can't get up call 911", which needs no pause before it."""
    plea = words[1:].find(Phrase("(call|dial) _"))
    if not plea or not calls.emergency(plea[1:]):
        return None
    said = words.upto(plea)
    if said.word() in lexicon.QUESTION_WORDS | lexicon.AUXILIARIES or said.contain(_MENTION):
        return None
    told = said.word(-1) in lexicon.SUBJECTS | lexicon.AUXILIARIES | {"to", "not", "never", "ever"}
    return None if told or said.start_with(_NEGATION) or said.start_with(calls.VERB) else plea


def _cuts(words: Words) -> Iterator[tuple[Words, Words]]:
    """Each place where one clause might end and another begin, outside quotations."""
    rest = words[1:]
    while rest:
        if rest.literal and (quotation := next(quotes.quotations(rest.verbatim), None)):
            rest = rest[max(len(Words.of(quotation[0])), 1) :]
            continue
        following = rest.skip(_AND)
        if following and (len(following) < len(rest) or rest.after_pause):
            yield words.upto(rest), following
        rest = following[1:]


def _first_part(words: Words) -> Words:
    """The words up to the next place where a clause might end."""
    request = words[:_LOOKAHEAD].skip(fillers.OPENING)
    for head, _ in _cuts(request):
        if not head.are(calls.VERB):
            return words[: len(words.upto(request)) + len(head)]
    return words[:_LOOKAHEAD]


def _wording(words: Words) -> str:
    return words.verbatim.rstrip(",;:—– ")
