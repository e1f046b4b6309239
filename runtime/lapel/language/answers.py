"""Replies to a question. Each reader takes a whole reply, and gives None unless it is just that."""

from typing import Literal, NamedTuple

from lapel.core.intents import Control, Recipient
from lapel.core.phrases import Phrase, Words
from lapel.language import calls, controls, messages, recipients
from lapel.language.quotes import unquoted
from lapel.locales.en import fillers, lexicon
from lapel.locales.en.imperatives import is_imperative
from lapel.locales.en.numbers import HOMOPHONES, ORDINALS, keys, phone_number, quantity
from lapel.locales.en.spelling import spelling

_FILLER = Phrase(str(fillers.THANKS), "well|oh|so|just|actually|then|now|sorry|sir|ma'am")
_THAT_IS = Phrase("that's|it's|(that|it|this) (is|was|would be)|you're|you are|the answer is")
_VERY = Phrase("absolutely|completely|totally|definitely|exactly|quite|very|actually|indeed")
_DO_IT = Phrase("(do|send|call|dial|text|ring) [it|that|him|her|them]")
_YES = Phrase(
    "yes|yeah|yea|yep|yup|yah|ya|aye|y|sure [thing]|ok|okay|o.k|alright|all right|uh huh|uh-huh",
    "mhm|mm-hmm|positive|confirm|indeed|certainly|absolutely|definitely|agreed|you got it",
    f"[{_THAT_IS}] (affirmative|confirmed)|(i say|i said) yes",
    "exactly|of course|for sure|you bet|by all means|why not|go ahead [and]|go for it|go on",
    f"[{_THAT_IS}] [{_VERY}] (right|correct|true|accurate|fine|good|great|perfect|ok|okay)",
    f"{_THAT_IS} (it|the one|him|her|[a] yes|(what|who) i (want|meant|said))",
    "(sounds|looks) (good|great|right|fine)|that works|i (do|did|am|would)",
    "do [it|that]|(send|dial) [it|that]|(call|text|ring) (it|him|her|them)|just dial",
)
_NO = Phrase(
    "[i say|i said|hell] no|nope|nah|naw|nay|n|negative|never|no way",
    "uh uh|uh-uh|nuh-uh",
    "not (really|at all|now|yet|quite|that|that one|him|her|them)",
    "(definitely|absolutely|certainly|of course|i think|better|i'd rather) not",
    f"[{_THAT_IS}] [{_VERY}] (wrong|incorrect|false|untrue|inaccurate|the wrong _)",
    f"{_THAT_IS} [a] (no|negative)",
    f"([{_THAT_IS}] not|(that|it) isn't) (right|correct|true|it|him|her|the [right] (one|case))",
    f"{_THAT_IS} not (what|who) i (want|meant|said)",
    f"[i] (don't|do not|didn't) [{_DO_IT}|think so|want (to|that)]",
    "wrong (person|one|number)|neither [one|of them]|none [of (them|those|these)]|i'll pass",
)

_PLACES = {word: place for place, word in enumerate(ORDINALS, 1)}
_PLACES |= {"1st": 1, "2nd": 2, "3rd": 3} | {f"{place}th": place for place in range(4, 11)}
_PLACES |= {"last": -1, "final": -1, "latter": -1, "former": 1, "top": 1, "bottom": -1}
_CHOOSING = Phrase(
    str(fillers.OPENING),
    "call|dial|ring|text|message|send [it|that] to|pick|choose|select|take|use|go with|give me",
    "(i'll|i will) (take|have|pick|go with)|i (want|choose|pick|mean|meant|said)|i'd like",
    "it's|it is|that's|that would be|make (it|that)",
)
_NUMBERED = Phrase("[the] (number|option|choice|contact|line|#)")
_THING = Phrase("one|option|choice|person|contact|number|line|entry|guy")
_ENDING = Phrase(
    "[the] [one|number|line] [that|which] (ending|ends) [in|with|on]",
    "[the] last [four] digits [are]",
    "(the|his|her|their) [phone] number is|[the] number",
)
_DESCRIBING = Phrase(
    "[his|her|their|the] [last|first|family|full] (name|surname) (is|was)",
    "(last|family) name|surname",
    "[the one|the person|he|she|they] [who|that] (works|work) (at|for|with)",
    "(the one|the person|he's|she's|he is|she is) (at|from|with|in|called|named)",
    "[the one] (spelled|spelt)",
    "at|from|to",
)
_STALLING = Phrase(
    "maybe|perhaps|probably|either [one]|both [of them]|whichever|whatever|dunno|no (idea|clue)",
    "hold on|hang on|one (moment|second|sec|minute)|idea|clue",
)
_RESERVATION = Phrase(str(recipients.CORRECTION), "not|don't|but|or|and")
_GREETING = Phrase("hi|hello|hey")
_BARE_CONTROLS = {
    Control.CANCEL: Phrase("cancel [that|it|[the|this|that] (message|text)]"),
    Control.REPEAT: Phrase("repeat [that|the question]"),
}
_VERBS: dict[Literal["call", "message"], Phrase] = {
    "call": Phrase("call|dial|ring"),
    "message": Phrase("text|message|send"),
}


class SpellingHint(NamedTuple):
    """ "Catherine with a C", or "the one without an E"."""

    name: str
    letters: str
    has: bool


def yes_no(text: str) -> bool | None:
    """A hedge ("I guess", "maybe") is neither, and nor is a mixture ("yes, no")."""
    words = Words.of(text)
    heard = set()
    while words:
        # The longest wording wins, so that "of course not" is not taken for "of course".
        readings = [
            (rest, meaning)
            for phrase, meaning in ((_NO, False), (_YES, True), (_FILLER, None))
            if (rest := words.after(phrase)) is not None
        ]
        if not readings:
            return None
        words, meaning = min(readings, key=lambda reading: len(reading[0]))
        heard.add(meaning)
    heard.discard(None)
    return heard.pop() if len(heard) == 1 else None


def after_yes(text: str) -> str | None:
    """What follows an opening yes, unless it takes the yes back: "yes, no, Tim"."""
    rest = Words.of(text).after(Phrase("yes|yeah|yep|yup|sure"))
    return rest.text if rest and not rest.contain(_RESERVATION) else None


def option(text: str) -> int | None:
    """The place in a list, from 1. The last is -1."""
    words = Words.of(text.replace("#", "# "))
    if change := words[1:].find(recipients.CORRECTION):
        meant = change.skip(recipients.CORRECTION)
        if meant.after_pause and option(words.upto(change).text):
            words = meant  # "one, no, two"
    while not words.start_with(Phrase("first")) and (rest := words.after(_CHOOSING)):
        words = rest
    if len(words) > 1:
        words = words[: max(len(words.trim(fillers.THANKS)), 1)]
        words = words.before(Phrase("for me|then|now")) or words
    words = words.skip(_NUMBERED).skip(Phrase("the"))
    if words.word() in _PLACES and (len(words) == 1 or words[1:].are(_THING)):
        return _PLACES[words.word()]
    if len(words) != 1 or text.lower().strip(" .").endswith("the one"):
        return None
    place = quantity(HOMOPHONES.get(words.word(), words.word()))
    return place if place and place < 100 and not words.word().startswith("0") else None


def digits(text: str) -> str | None:
    """A phone number, or part of one."""
    words = Words.of(text).trim(fillers.CLOSING)
    while words and not (number := phone_number(words)):  # "oh" is a digit before it is a filler
        words = words.after(_ENDING) or words.after(_CHOOSING) or words[:0]
    return number if words else None


def spelled(text: str) -> str | None:
    """The name that was spelled, with a capital: "Sean"."""
    who = recipient(text)
    return who.name if who and who.spelled else None


def spelling_hint(text: str) -> SpellingHint | None:
    words = _chosen(text)
    hint = words.find(Phrase("with|without"))
    if not hint:
        return None
    letters = hint[2:] if hint.word(1) in ("a", "an") and len(hint) > 2 else hint[1:]
    joined = "".join(letters)
    if not (joined.isalpha() and (len(joined) == len(letters) <= 2 or joined == "ph")):
        return None
    name = words.upto(hint).skip(Phrase("the one")).trim(Phrase("spelled|spelt"))
    return SpellingHint(name.text, joined, hint.word() == "with")


def verb(text: str) -> Literal["call", "message"] | None:
    """The action that a reply orders as it answers: "call the second one", "yes, send it"."""
    words = Words.of(text).skip(fillers.OPENING)
    agrees = yes_no(text)
    for name, phrase in _VERBS.items():
        if words.contain(phrase) if agrees else words.start_with(phrase):
            return name
    return None


def label(text: str) -> str | None:
    """A line's label, in the address book's word for it."""
    words = _chosen(text).skip(Phrase("him|them|the one"))
    if words.start_with(Phrase("[the] other")) and words.word(-1) == "one":
        return None  # whichever was not offered
    words = words.before(Phrase("one")) or words
    bare = words.skip(Phrase("his|her|their|the"))
    if bare.are(recipients.ANY_LINE) or words.are(recipients.ANY_LINE):
        return recipients.label_in(bare)
    return None


def recipient(text: str) -> Recipient | None:
    """Whom a reply names. "Home" is both a name and a label: the question decides which."""
    if yes_no(text) is not None or control(text):
        return None
    if (number := digits(text)) is not None:
        return Recipient(number=number)
    words = _chosen(text).skip(_DESCRIBING)
    if words.word() == "not":
        meant = [rest for rest in words[2:].tails() if rest.after_pause]
        if not meant or spelling(words[1:]) or phone_number(words[1:]):
            return None  # the pauses in "not M, A, R, I, A" start nothing new
        words = meant[0]  # "not Tom, Tim"
    if correction := words[1:].find(recipients.CORRECTION):
        words = correction.skip(recipients.CORRECTION)
    if (name := words.after(Phrase("the"))) and name.word(-1) == "one":
        words = name[:-1]  # "the Acme one"
    if words.are(_STALLING):
        return None
    who = recipients.read(words, lambda name: False)
    if not who or who.spelled or who.number or who.emergency:
        return who
    return who if _is_name_like(Words.of(who.name)) else None


def control(text: str) -> Control | None:
    return controls.control(Words.of(text))


def bare_cancel_or_repeat(text: str) -> Control | None:
    """While a message's text is awaited, "stop" and "never mind" are that text."""
    if unquoted(text) != text.strip():
        return None
    words = Words.of(text).skip(fillers.HESITATION)
    return next((name for name, phrase in _BARE_CONTROLS.items() if words.are(phrase)), None)


def dictation(text: str) -> str:
    """A message's text, less only the quotes that enclose it."""
    return unquoted(text)


def tones(text: str) -> str | None:
    """Keypad keys, with or without a "press" before them."""
    words = Words.of(text)
    return controls.pressed_keys(words) or keys(words.trim(fillers.CLOSING).skip(Phrase("dial")))


def _chosen(text: str) -> Words:
    return Words.of(text).skip(_CHOOSING).trim(fillers.CLOSING)


def _is_name_like(name: Words) -> bool:
    """Not "I don't know", "turn the light on" or "not Sean"."""
    first, rest = name.word(), name[1:]
    if first in lexicon.SHORT_NAMES:
        return name.capitalised and all(word not in lexicon.FUNCTION_WORDS for word in rest)
    if len(name) > recipients.LONGEST_NAME or not recipients.can_be_name(first):
        return False
    if name.start_with(calls.VERB) or name.start_with(messages.VERB):
        return False
    if is_imperative(name) and not rest.capitalised and lexicon.is_everyday(rest.word() or first):
        return False
    names = lexicon.GIVEN_NAMES | lexicon.SHORT_NAMES | {"and", "of", "at", "from", "the", "in"}
    return (lexicon.FUNCTION_WORDS - names).isdisjoint(rest) and not rest.contain(_GREETING)
