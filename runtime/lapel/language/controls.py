"""Short commands about the conversation or the call in hand."""

from lapel.core.intents import Control
from lapel.core.phrases import Phrase, Words
from lapel.locales.en import fillers
from lapel.locales.en.numbers import keys

_THE_CALL = Phrase("it|[the|this|that|my] [incoming|current] [phone] call|the phone")
_THE_REQUEST = Phrase(
    "it|that|this|everything|all [of] that|what you (are|were) doing|what you're doing",
    "[the|that|this|my|your] [last|current|previous] "
    "(command|request|action|task|process|thing|message|text)",
)
_WHAT_WAS_SAID = Phrase(
    "it|that|this|yourself|them|what you [just] (said|told me|asked)",
    "(the|that|your) [last] (question|options|list|choices|response|answer|thing|part)",
    "(the|that) last (one|thing you said)|your last message",
)
_AGAIN = Phrase("again|once more|one more time")
_MESSAGES = Phrase(
    "[all] [my|the|any|that] [new|unread|last|latest|recent] [text|sms] (messages|message)",
    "[all] [my|the|any|that] [new|unread|last|latest|recent] (texts|text|sms)",
)
_LAST_CALLER = Phrase("him|her|them|(that|this|the) [last] (number|person|caller)")
_CALLED = Phrase("[i] (called|dialed|dialled)")
_MISSED = Phrase(
    "i (didn't|did not|couldn't|could not) [quite] (hear|catch|get|understand) "
    f"[you|{_WHAT_WAS_SAID}]",
    f"i missed {_WHAT_WAS_SAID}",
)
_CHANGED_MIND = Phrase("(i|i've|i have) changed my mind")
_NEVER_MIND = Phrase("never mind|nevermind|forget [about] (it|that)|scratch that")

_CONTROLS = {
    Control.CANCEL: Phrase(
        f"[{_NEVER_MIND}] (cancel|abort|stop|quit|halt|forget) [{_THE_REQUEST}] [{_CHANGED_MIND}]",
        "(stop|quit) (talking|speaking|doing that)",
        f"{_NEVER_MIND} [{_THE_REQUEST}|(don't|do not) (bother|do (it|that))]",
        str(_CHANGED_MIND),
        "(don't|do not) (bother|do (it|that))",
        "be quiet|shut up",
    ),
    Control.REPEAT: Phrase(
        f"[{_MISSED}] [can you|could you|please] repeat [{_WHAT_WAS_SAID}] [{_AGAIN}]",
        f"[{_MISSED}] [can you|could you|please] (say|read|ask) [{_WHAT_WAS_SAID}] {_AGAIN}",
        f"[come] {_AGAIN}",
        "pardon [me]|what|huh|what was (that|the question)|what did you [just] say",
        f"(run (it|that) by me|tell me) {_AGAIN}|what was {_WHAT_WAS_SAID}",
        "what (are|were) (the|my) (options|choices) [again]",
        str(_MISSED),
    ),
    Control.HANG_UP: Phrase(
        f"(hang up|hangup|hang-up) [{_THE_CALL}|on (him|her|them)]",
        "hang (it|the phone) up|put the phone down|disconnect",
        "(end|stop|cancel|drop|finish|terminate|disconnect) [the|this|that|my] [phone] call",
    ),
    Control.ANSWER: Phrase(
        f"(answer|accept|pick up) [{_THE_CALL}]",
        "pick (it|the phone) up|take (the|this|that) call",
    ),
    Control.DECLINE: Phrase(
        f"(decline|reject|ignore|dismiss|refuse) [{_THE_CALL}]",
        f"(don't|do not) (answer|pick up) [{_THE_CALL}]",
        f"(send [{_THE_CALL}|him|her|them]|let it go) to (voicemail|voice mail)",
    ),
    Control.READ_MESSAGES: Phrase(
        f"(read|check|show|play|hear|get) [me] [out] {_MESSAGES} [to me] [out|aloud|out loud]",
        f"[do i have|have i got|are there|did i get] any {_MESSAGES}",
        "what (does|did) the (message|text) say|who (texted|messaged) [me]",
    ),
    Control.CALL_BACK: Phrase(
        f"(call|ring|phone) [{_LAST_CALLER}] back|callback",
        f"(call|ring|phone) back {_LAST_CALLER}",
        "return (the|that|my|his|her|their) [last] [missed] call",
        "call [back] (the last caller|(the|my) [last] missed call|whoever [just] called [me])",
    ),
    Control.REDIAL: Phrase(
        f"(redial|re-dial|re dial) [it|that|[the|that|my] [last] (number|call) [{_CALLED}]]",
        f"(call|dial|ring) [{_LAST_CALLER}] again",
        f"(call|dial) the (last|same) (number|person) [again|{_CALLED}]",
    ),
}

PRESS = Phrase("(press|push|hit|tap|enter|type|key in|punch in) [the] [number|key|keys|digits]")
_SEND_TONES = Phrase("(send|play|dial) [the] [keypad|dtmf|touch] (tone|tones)|dial extension")
_KEY = Phrase("key|keys|button|sign|on the keypad")


def control(words: Words) -> Control | None:
    request = fillers.request(words)
    return next((name for name, phrase in _CONTROLS.items() if request.are(phrase)), None)


def pressed_keys(words: Words) -> str | None:
    """The keys of "press one"."""
    request = fillers.request(words)
    named = request.after(_SEND_TONES) or request.after(PRESS)
    return keys(named.trim(_KEY)) if named else None
