"""Signs that a clause holds a message, a contact or an address, and must not go to the agent."""

import re

from lapel.core.phrases import Phrase, vocabulary

from . import lexicon

EMAIL_ADDRESS = re.compile(r"\w@\w|\bat \w+ dot (?:com|org|net|co)\b", re.IGNORECASE)
CALL_OR_MESSAGE = Phrase(
    "call|calling|dial|redial|text|texts|texting|txt|sms|message|messages|messaging|msg|imessage",
    "email|emails|e-mail|emailing|whatsapp|facetime|voicemail|dm|contacts|address book",
    "(phone|mobile|cell|telephone) number|(his|her|their) (number|address)",
    "(get|getting) (in touch|back to|a hold of|hold of|ahold of)|reach out|a (ring|buzz)",
    "texted|messaged|emailed|(connect|put) me (to|with|through)|(talk|speak) (to|with)",
)
IDIOMS = Phrase(
    "(what|who) (do|would|should|did|shall) (you|they|we|people) call",
    "(should|can|do|shall|may) i call you|(people|they) call you",
    "call of (duty|the)|(close|roll|wake-up|wake up|curtain|margin|function|system) call",
    "call (me|it) (a|an|maybe|by)|text (editor|file|book|adventure)|error message",
    "(talk|speak) (to|with) (me|you|us)",
)
"""Harmless uses of the words in `CALL_OR_MESSAGE`."""
VERB_WITH_RECIPIENT = Phrase(
    "tell|ask|remind|wish|thank|invite|warn|notify|inform|congratulate|ping|page|ring"
    "|phone|contact",
    "telephone|buzz|mail|send|forward|shoot|write [back] [to]|(reply|respond) [to|with]",
    "(apologise|apologize) to|say [_] [_] [_] to|pass [_] on to",
)
SPLIT_VERB = Phrase("let (_|_ _|_ _ _) know")
"""A verb with its recipient in the middle, from the second word on."""
SPEAKER = ("me", "us")
VERBS_ANYWHERE = ("tell", "remind")
"""These start a request even in the middle of a sentence."""
NOT_A_RECIPIENT = vocabulary("""
    me us you yourself myself a an the some any about what how why when where which if whether
    it this i in for of is are and time jokes
""")
BEFORE_A_REQUEST = lexicon.TIMES | vocabulary("""
    to and then please also you i we just now later tomorrow tonight today am pm o'clock minutes
    hour hours morning afternoon evening home
""")
SENDING_TO_SOMEONE = Phrase(
    "(send|forward|write|draft|compose|leave|drop) [_] [_] [_]"
    " (note|letter|reply|card|line) (to|for)",
    "(send|forward) [_] [_] [_] to",
    "(tell|ask|remind|warn|notify|inform) the _ [_] (that|to|i|i'm|i'll|we|we're|we'll)",
)
MESSAGE_OPENERS = vocabulary("i i'm i'll i've i'd we we're we'll that saying")
CONTACT_DETAILS = vocabulary("number numbers phone mobile cell address")
POSSESSIVE = "'s"
