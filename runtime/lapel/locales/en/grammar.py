"""The structure of a request: its verb, clauses, corrections, conditions and choice of device."""

import re

from lapel.core.phrases import Phrase, Words, vocabulary

from . import fillers, lexicon
from .lead_ins import BY_TEXT

# Clauses

CONJUNCTION = Phrase("and|then|also|plus|but|so|after that|afterwards|and (next|finally|lastly)")
NEGATION = Phrase(
    "[i|we|you] (don't|do not|never|shouldn't|should not|mustn't|must not) [ever]",
    "(i|we) (didn't|did not) (say|ask you to|want to|mean to)",
    "[there's|there is] no need to|not [to]|stop|(i'd|i would) rather not",
)
# What follows these is mentioned, not asked for: "remind me to buy milk and call Mum".
MENTION = Phrase(
    "remind|reminder|remember|(don't|do not) forget|note|to do|to-do|todo|translate|spell",
    "(i|he|she|they|you|_ who) (said|says|told _)|how (do|to|can|would|should)",
)
# A request that opens with one of these is not split: "if it rains, call Tom".
CONDITION = Phrase(
    "if|unless|whenever|once|after|before|in case|suppose|tomorrow|tonight|later|every",
    "when (i|we|he|she|it|they|you|the|my|i'm|it's|you're)",
    "(at|in) _ [_] (am|pm|o'clock|minutes|hour|hours)",
)
NOUN_OR_VERB = Phrase("phone|telephone|ring|dial|message|contact")  # "my gas and phone bill"
COORDINATOR = Phrase("and")  # may also join two nouns, or extend a negation
CONSEQUENCE = Phrase("so")
SEQUENCE = Phrase("and|then")
QUESTION_OPENERS = lexicon.QUESTION_WORDS - {"if", "whether"}
TO_THE_USER = Phrase("_ me")  # "… and tell me a joke"
BARE_SEND = Phrase("send [it|that]")
EMERGENCY_CALL = Phrase("(call|dial) _")
NOT_BEFORE_COMMAND = lexicon.SUBJECTS | lexicon.AUXILIARIES | {"to", "not", "never", "ever"}

# A command after a message's text

AFTER_QUOTATION = Phrase(BY_TEXT, fillers.THANKS, "for me|[right] now")
BEFORE_COMMAND = Phrase("please|(can|could|would) you")
COMMAND_VERBS = lexicon.VERBS | {"redial", "decline"}
FOR_THE_RECIPIENT = lexicon.SUBJECTS | {"help"}

# Corrections

CORRECTION = Phrase(
    "no|nope|sorry|oops|wait|actually|[or] rather|correction",
    "i (mean|meant|said) [to say]",
    "(make|scratch) that",
)
WITHDRAWAL = Phrase(
    f"[{CORRECTION}] [{CORRECTION}] (never mind|nevermind|forget (it|that)|cancel [that|it])",
    "not (now|yet)|don't",
    f"{CORRECTION} [{CORRECTION}] [don't [call] [him|her|them]|stop|not now|not yet]",
)
FIRM_CORRECTION = Phrase("i (mean|meant)|no (wait|sorry)|wait no|make that|or rather")
FIRM_BEFORE_PAUSE = Phrase("no")  # "Tom, no, Tim", unlike "Tom, no milk left"
BEFORE_CORRECTED_NAME = Phrase("text|message|tell|to")
MESSAGE_WITHDRAWAL = Phrase(f"{CORRECTION} {WITHDRAWAL}", "(cancel|scratch) that")
NOT_A_WITHDRAWAL = Phrase("(and|to) cancel [it|that]")  # "call the hotel and cancel it"

# After the recipient of a call

PREDICATE = Phrase("is|isn't|was|are|has|won't|doesn't")
BY_PHONE = Phrase("(on|over) the (phone|telephone)|(by|via) (phone|telephone|[a] phone call)")
CALL_CLOSING = Phrase(
    fillers.CLOSING,
    BY_PHONE,
    "up|back|again|directly|first|on (speaker|speakerphone|speaker phone)",
    "(from|on|with|using) (here|(this|these) [_])",
    "(from|in) my (contacts|contact list|address book|phone book)",
)
EXTENSION = Phrase("[at|on] (extension|ext) [number]")
REMARK = Phrase(
    "about|regarding|because|so|since|not|instead of|rather than|on (my|the) way",
    "(i|i'm|it's|we|he's|she's) _",
)
CUT_OFF_REMARK = Phrase("not")  # perhaps of "not now"
CONDITIONAL = Phrase("if|when|whenever|once|unless")
NOT_NOW = Phrase(
    f"{CONDITIONAL}|after|before|until|every|later|tomorrow|tonight",
    "(this|next|in the) (morning|afternoon|evening|weekend|week|month|time)",
    "[on|next] (monday|tuesday|wednesday|thursday|friday|saturday|sunday)",
    "in _ [_] [_] (second|seconds|minute|minutes|hour|hours|day|days|while|bit)",
    "at (noon|midnight|_ [_] (am|pm|a.m|p.m|o'clock))",
)
BEFORE_HOUR = Phrase("at|around")
# What the assistant is asked to do on the call: "call Bob and tell him …".
TASK = Phrase(
    "ask|tell|say|see|book|reserve|order|find out|let _ [_] know|inform|remind (him|her|them)",
    "check (if|whether|on|that|when|what|with|their)|confirm|cancel (my|our|the) _|reschedule",
    "schedule|arrange|report|request|complain|negotiate|enquire|inquire|wish|invite|thank|explain",
    "(make|get|set up) [me|us] (a|an) [_] (reservation|appointment|booking|table|quote|refund)",
    "leave [him|her|them] a (message|voicemail)|(talk|speak) (to|with)|apologise|apologize",
    "(have|get|give) (him|her|them)|(change|move) (my|our) [_] (appointment|reservation|booking)",
)
BEFORE_TASK = Phrase("(and|to|then) [then] [please]")
DELEGATING = Phrase("on my behalf|saying|asking|telling")
PURPOSE = Phrase("to")

# Another device: "from my phone"

PHONE_NAME = "phone"  # what every match of `PHONE` is looked up as
PHONE = Phrase("[cell|mobile|smart] phone|cell|mobile|cellphone|smartphone")
_OTHER_DEVICE = Phrase(
    "iphone|android|pixel|galaxy|samsung|watch|smartwatch|glasses|laptop|tablet|ipad|computer",
    "device|handset|headset|pendant|pin|badge|tv",
)
_DEVICE = Phrase(PHONE, _OTHER_DEVICE)
_DEVICE_PREPOSITION = Phrase("from|using|via|through|with|on")
FROM_DEVICE = Phrase(
    f"{_DEVICE_PREPOSITION} my [_] [_] {_DEVICE}",
    f"(from|using|via) [the] {_DEVICE}",
    f"(through|with) the {_DEVICE}",
    f"on the {_OTHER_DEVICE}",  # "on the mobile" is the other person's line
)
FROM_ANY_DEVICE = Phrase(FROM_DEVICE, "(from|using|via) my _ [_]")
USE_DEVICE = Phrase(f"(use|have|get|make|tell|ask) my [_] {_DEVICE} [to|and]", FROM_DEVICE)
DEVICE_DETERMINER = Phrase("my|the")
FROM_MY_DEVICE = Phrase("(from|using|via) my [_] (phone|iphone|cell|mobile|watch|glasses)")

# Speaking of a voice agent's tag: "the [transcript] flag"

BEFORE_TAG_MENTION = re.compile(r"\b(?:the|an?|my|your|our|their|word|tag)\Z", re.IGNORECASE)
AFTER_TAG_MENTION = re.compile(r" (?:tag|flag|label|marker|field)s?\b", re.IGNORECASE)

# Imperatives, whether or not Lapel supports them

_LONGEST_ORDER = 60  # characters
_OBJECT_OPENERS = vocabulary("the my our a an some me")
_AS_SUBJECT = {"i": "you", "we": "you", "i'm": "you're", "i've": "you've", "i'll": "you'll"}
_AS_OBJECT = {"me": "you", "us": "you", "myself": "yourself", "you": "me", "yourself": "myself"}
_AS_OWNER = {"my": "your", "our": "your", "mine": "yours", "your": "my"}
_OTHER_PERSON = _AS_SUBJECT | _AS_OBJECT | _AS_OWNER


def is_imperative(words: Words) -> bool:
    verb = words.word()
    if verb in lexicon.DEVICE_VERBS:
        return True
    if verb in lexicon.VERBS:
        return len(words) > 1 and words.word(1) not in ("is", "was", "are", "has")
    # An unlisted verb is recognised by its object: "refill my prescription".
    unknown = not (lexicon.is_everyday(verb) or words.capitalised)
    unlisted = unknown or verb in lexicon.NOUNS | {"do"}
    named = verb in lexicon.GIVEN_NAMES or "'" in verb
    return unlisted and not named and words.word(1) in _OBJECT_OPENERS and not words[1:].after_pause


def plain_order(text: str) -> str | None:
    """An imperative reworded to follow "I can't", or None when it would not read well there."""
    order = fillers.request(Words.of(text))
    if not is_imperative(order) or len(order.text) > _LONGEST_ORDER or set(text) & set('[]{}"“'):
        return None
    if not vocabulary("am was you're").isdisjoint(order):
        return None
    verb, *rest = order.text.split()
    turned = [_OTHER_PERSON.get(word.lower().replace("’", "'"), word) for word in rest]
    return " ".join([verb.lower(), *(turned or ["this device"])])
