"""The words between a message's recipient and its text, which are not sent."""

from lapel.core.phrases import Phrase, Words

from . import lexicon

_THEM = Phrase("him|her|them")
_AND = Phrase("and [then] [please|just]")
_THE_MESSAGE = Phrase("(the|this) [following] (message|text|words)|the following [_]")
SAYING = Phrase(
    f"saying [to {_THEM}]|stating",
    f"({_AND}|to) say [to {_THEM}]",
    f"{_AND} (write|type|put)",
    "(that|which) (says|reads)|it should say",
    f"(with|{_AND} (send|give) [{_THEM}]) {_THE_MESSAGE}",
    "as follows|the following [message|text]|[and] the (message|text) (is|says|should (be|say))",
)
TELLING = Phrase(
    f"[{_AND}|to] tell {_THEM}",
    f"(telling|informing|reminding) {_THEM}",
    f"({_AND}|to) (inform|remind|warn|notify) {_THEM}",
    f"([{_AND}|to] let|letting) {_THEM} know",
)
ASKING = Phrase(f"({_AND}|to) (ask [{_THEM}]|find out)|ask {_THEM}|asking [{_THEM}]|{_AND} see")
# "… and invite him to dinner" has no words of its own to send.
PARAPHRASE = Phrase(f"({_AND}|to) (invite|thank|wish|congratulate|apologise|apologize)")
ANY = Phrase(SAYING, TELLING, ASKING, PARAPHRASE)
BARE_SAYING = Phrase("say")  # a lead-in only before `FIRST_PERSON`
BEFORE_REPLY = Phrase("with")
SUBORDINATOR = Phrase("that")
TOPIC = Phrase("about|of|regarding")

BY_TEXT = Phrase(
    "(by|via|in|as|over|with|through|in the form of) [a|an] (text [message]|sms|message)"
)
COURTESY = Phrase("please")
SHORT_ASIDE = Phrase(BY_TEXT, "for me|back")
ASIDE = Phrase(SHORT_ASIDE, COURTESY, "a (text|message)|[right] now|again|[real] quick")
"""May stand between the recipient and a lead-in: "text Bob for me saying …"."""
COMMON_TEXT = Phrase("on my way")
NAMELESS_TEXT = Phrase("i'm|i'll|that i")  # straight after the verb: "text I'm late"
FIRST_PERSON = Phrase("i|i'm|i'll|i've|i'd|we|we're|we'll|we've")
_PERSON = Phrase("i|you|u|we|he|she|it|they|there|this|that|anyone|anybody|everything|everyone")
_OTHER_SERVICE = Phrase("(on|via|using|over) (whatsapp|signal|telegram|messenger|slack|email)")
_REPORTED = Phrase("that (i|i'm)")
_NOT_A_TOPIC = Phrase("to|five|ten|twenty|half|an")
_IDIOM_WITH_TO = Phrase("to (be (honest|fair|clear|safe)|the|my|your|a|an)")
_DEMONSTRATIVE = Phrase("that (one|way|much|too|time|works|sucks|rocks|really|just|totally)")


def starts_sentence(words: Words) -> bool:
    """Whether a sentence clearly begins here: "I'm …", "are you …", "happy …"."""
    first = words.word()
    if first in lexicon.AUXILIARIES:
        return words[1:].start_with(_PERSON) or first in ("don't", "dont")
    if first in ("you", "it", "u"):  # objects too, as in "love you"
        return lexicon.is_predicate(words.word(1)) or words.word(1) in lexicon.VERBS
    if first == "that":
        return bool(words[1:]) and not lexicon.is_predicate(words.word(1))
    return first in lexicon.SUBJECTS | lexicon.QUESTION_WORDS | lexicon.GREETINGS


def is_described(text: Words) -> bool:
    """Whether the text is described instead of dictated: "a joke", "where I am"."""
    described = text.word() in lexicon.QUESTION_WORDS | {"a", "an", "about", "of", "regarding"}
    return described and not text.literal


def says_when_or_how(words: Words) -> bool:
    """Whether the words may ask for a later time or another service: "tomorrow saying …"."""
    if words.start_with(_OTHER_SERVICE):
        return True
    timed = words.word() in lexicon.TIMES or words.word() in ("at", "in", "on")
    return timed and (words[:7].contain(ANY) or words[:6].contain(_REPORTED))


def names_topic(words: Words) -> bool:
    """True of "about the party", but not of "about ten minutes" or "about to leave"."""
    amount = words.word(1)[:1].isdecimal() or words[1:].start_with(_NOT_A_TOPIC)
    return words.word() in ("about", "regarding") and not amount


def without_link(words: Words) -> Words:
    """Without the "that" of "that I'm late" or the "to" of "to hurry"."""
    if words.literal or not words[1:].verbatim:
        return words
    if words.word() == "that":
        is_pronoun = lexicon.is_predicate(words.word(1)) and not _is_subject(words[1:])
        return words if is_pronoun or words.start_with(_DEMONSTRATIVE) else words[1:]
    if words.word() == "to" and not words.start_with(_IDIOM_WITH_TO):
        return words if words.word(1) in lexicon.GIVEN_NAMES - lexicon.NAMELIKE_VERBS else words[1:]
    return words


def _is_subject(words: Words) -> bool:
    """Whether what looks like a verb is a subject: "plans have changed", "Will is here"."""
    verb = words.word(1) in ("is", "are", "was", "were", "has", "have")
    return verb and words.word() not in lexicon.AUXILIARIES - lexicon.GIVEN_NAMES
