"""What a line of history says about the one who said it. Pure."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lapel.core.errors import LapelError
from lapel.core.intents import Message
from lapel.core.phrases import Phrase, Words
from lapel.core.tags import scrub
from lapel.language import understand
from lapel.language.clauses import MAX_CHARACTERS
from lapel.locales.en import lexicon

LONGEST_NOTE = 200


class Noticed(NamedTuple):
    kind: str
    words: str


_VERY = Phrase(
    "so|very|really|pretty|quite|super|totally|completely|absolutely|extremely|incredibly|just",
    "a (bit|little|little bit|tad)|kind of|kinda|sort of|rather|too|still|always|often|also|dead",
    "honestly|actually|seriously|utterly|way|getting|feeling|already|constantly|definitely",
)
_QUITE = f"[{_VERY}] [{_VERY}] [{_VERY}]"
_I_AM = f"(i'm|i am|i [{_VERY}] (feel|get)|(i've|i have) been|i keep feeling) {_QUITE}"
_I = f"i [{_VERY}] [usually|much|do]"
_STATES = {
    "fatigue": Phrase(
        "tired|exhausted|sleepy|drowsy|worn out|wiped out|knackered|shattered|drained|fatigued",
        "weary|beat|(burnt|burned) out|running on (empty|fumes)|falling asleep",
    ),
    "stress": Phrase(
        "stressed|stressing|overwhelmed|anxious|nervous|worried|tense|swamped|frazzled|panicking",
        "on edge|freaking out|under [a lot of|so much] (pressure|stress)",
    ),
    "mood": Phrase(
        "happy|sad|unhappy|depressed|miserable|lonely|upset|angry|annoyed|frustrated|furious|bored",
        "excited|thrilled|cheerful|grumpy|irritated|scared|heartbroken|fed up|great|fantastic",
        "wonderful|awful|terrible|down|low|blue|in a _ mood",
    ),
}
_SPELL = "(day|week|morning|night)"
_TODAY = f"(today|work|(this|my) {_SPELL}) (is|was|has been) {_QUITE}"
_HAVING_A = f"((i'm|i am) having|(i|i've|i have) had|it's been) [such] (a|an) [{_VERY}]"
_REMARKS = {
    "fatigue": Phrase(
        f"{_I} (barely|hardly) slept|{_I} slept (badly|terribly|poorly)",
        f"{_I} (didn't|did not|couldn't|can't|haven't|have not) (sleep|slept|get any sleep)",
        f"{_I} need (a nap|[some|more] sleep|a rest)|{_I} (have no energy|can't stay awake)",
        f"{_I} could fall asleep|{_I} only (slept|got) _ hours|i slept only _ hours",
        f"{_TODAY} (exhausting|tiring|draining)|{_HAVING_A} (exhausting|tiring) {_SPELL}",
        "i can (barely|hardly) (stay awake|keep my eyes open)|i can't keep my eyes open",
    ),
    "stress": Phrase(
        "(stressing|stresses) me [out]|i can't cope",
        f"{_TODAY} (stressful|overwhelming)|{_HAVING_A} stressful {_SPELL}",
    ),
    "mood": Phrase(
        f"{_HAVING_A} (bad|good|great|rough|terrible|awful|wonderful) {_SPELL}|i feel good"
    ),
    "intention": Phrase(
        f"{_I} (plan|intend|hope|aim|mean|want|need|have) to _|(i've|i have) decided to _",
        "(i'm|i am) (going to|gonna|planning (to|on)|thinking (of|about)) _",
        f"(i'll|i will|{_I} (should|must)|(i'd|i would) like to) _|my (goal|plan) is to _",
    ),
    "preference": Phrase(
        f"{_I} (like|love|prefer|enjoy|hate|dislike|adore|can't stand) _",
        f"{_I} (don't|do not) [really] (like|enjoy) _|(i'd|i would) (rather|prefer) _",
        "my (favourite|favorite) [_] [_] (is|are) _|(i'm|i am) [not] a [big] fan of _",
    ),
}
_ANOTHER_SENSE = Phrase(
    "(tired|weary) of|(happy|excited) to (help|wait)|down (for|with|to|at|in|by|here|there)|low on",
    "(great|terrible|awful|fantastic|wonderful) (at|with)|beat _|(happy|great) thanks",
)
_NO_PLAN = Phrase(
    "i [_] (want|need|have) to (know|ask|hear|see|find out|check)|(i'd|i would) like to (know|ask)",
    "(i'll|i will|i should|i must) (not|never)",
)
_SUPPOSED = Phrase(
    "if|when|whenever|unless|whether|suppose|pretend|imagine|not|never|don't|doesn't|didn't|wish",
    "say|says|said|tell|tells|told|thinks|thought|asked|asks|translate|spell|play|called|type|write",
)
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”")
_BREAK = re.compile(r"(?<=[.!?;,\n])\s+|\n|\s+(?:and|but|because|though|although)\s+", re.I)
_ASKING = lexicon.QUESTION_WORDS | lexicon.AUXILIARIES


def notice(text: str) -> list[Noticed]:
    """Only what speakers say of themselves, as a fact: no denial, question, guess or quotation."""
    parts = _BREAK.split(_own_words(scrub(text[:MAX_CHARACTERS])))
    return [
        Noticed(kind, words.text[:LONGEST_NOTE])
        for part in parts
        if not part.rstrip().endswith("?") and (words := Words.of(part)).word() not in _ASKING
        for kind in list(dict.fromkeys(_kinds(words)))[:1]
    ]


def _own_words(text: str) -> str:
    """Less quotations, and less a message and all after it: its body is only text."""
    try:
        clauses = understand(text)
    except LapelError:
        clauses = ()
    for clause in clauses:
        if isinstance(clause.intent, Message):
            text = text[: max(text.find(clause.text), 0)]
            break
    return _QUOTED.sub(" ", text)


def _kinds(words: Words) -> Iterator[str]:
    for tail in words.tails():
        if words.upto(tail).contain(_SUPPOSED):
            return
        # With no subject, "so tired today" is about the speaker, but "tired legs" need not be.
        bare = len(tail) == len(words) and tail.start_with(Phrase("feeling|so"))
        bare |= len(tail) == len(words) and tail.skip(_VERY).are(_STATES["fatigue"])
        state = tail.skip(_VERY) if bare else tail.after(Phrase(_I_AM))
        if state and not state.start_with(_ANOTHER_SENSE):
            yield from (kind for kind, names in _STATES.items() if state.start_with(names))
        if not tail.start_with(_NO_PLAN):
            yield from (kind for kind, remark in _REMARKS.items() if tail.start_with(remark))
