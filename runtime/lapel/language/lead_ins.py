"""The words between a recipient and the text, which are not sent."""

from lapel.core.phrases import Phrase, Words
from lapel.language import quotes
from lapel.locales.en import lexicon
from lapel.locales.en.fillers import HESITATION

_THEM = Phrase("him|her|them")
_AND = Phrase("and [then] [please|just]")
_THE_MESSAGE = Phrase("(the|this) [following] (message|text|words)|the following [_]")
_SAYING = Phrase(
    f"saying [to {_THEM}]|stating",
    f"({_AND}|to) say [to {_THEM}]",
    f"{_AND} (write|type|put)",
    "(that|which) (says|reads)|it should say",
    f"(with|{_AND} (send|give) [{_THEM}]) {_THE_MESSAGE}",
    "as follows|the following [message|text]|[and] the (message|text) (is|says|should (be|say))",
)
_TELLING = Phrase(
    f"[{_AND}|to] tell {_THEM}",
    f"(telling|informing|reminding) {_THEM}",
    f"({_AND}|to) (inform|remind|warn|notify) {_THEM}",
    f"([{_AND}|to] let|letting) {_THEM} know",
)
_ASKING = Phrase(f"({_AND}|to) (ask [{_THEM}]|find out)|ask {_THEM}|asking [{_THEM}]|{_AND} see")
# "… and invite him to dinner" has no words of its own to send.
_PARAPHRASE = Phrase(f"({_AND}|to) (invite|thank|wish|congratulate|apologise|apologize)")
PLAIN_LEAD_IN = Phrase(*map(str, (_SAYING, _TELLING, _ASKING, _PARAPHRASE)))

BY_TEXT = Phrase(
    "(by|via|in|as|over|with|through|in the form of) [a|an] (text [message]|sms|message)",
)
_SPEAKER = Phrase("i|i'm|i'll|i've|i'd|we|we're|we'll|we've")
_PERSON = Phrase("i|you|u|we|he|she|it|they|there|this|that|anyone|anybody|everything|everyone")
_OTHER_SERVICE = Phrase("(on|via|using|over) (whatsapp|signal|telegram|messenger|slack|email)")
_IDIOM_WITH_TO = Phrase("to (be (honest|fair|clear|safe)|the|my|your|a|an)")
_DEMONSTRATIVE = Phrase("that (one|way|much|too|time|works|sucks|rocks|really|just|totally)")


def starts_sentence(words: Words) -> bool:
    """Whether a sentence plainly begins here: "I'm …", "are you …", "happy …"."""
    first = words.word()
    if first in lexicon.AUXILIARIES:
        return words[1:].start_with(_PERSON) or first in ("don't", "dont")
    if first in ("you", "it", "u"):  # objects too, as in "love you"
        return lexicon.is_predicate(words.word(1)) or words.word(1) in lexicon.VERBS
    if first == "that":
        return bool(words[1:]) and not lexicon.is_predicate(words.word(1))
    return first in lexicon.SUBJECTS | lexicon.QUESTION_WORDS | lexicon.GREETINGS


def after_lead_in(words: Words) -> tuple[Words, bool]:
    """The text, and whether it is indirect speech."""
    if words.literal:
        return words, False
    if (rest := words.skip(HESITATION)).start_with(_SPEAKER) or rest.start_with(PLAIN_LEAD_IN):
        words = rest
    if words.start_with(_PARAPHRASE):
        return words[1:], True
    if (text := words.after(_ASKING)) is not None:
        return _without_link(text), not quotes.opens(text.verbatim)
    if (text := words.after(_SAYING)) is not None:
        return _without_link(text), False
    if (text := words.after(_TELLING)) is not None:
        return _without_link(text), is_described(text)
    if words.word() == "say" and words[1:].start_with(_SPEAKER):
        return words[1:], False
    if _says_when_or_how(words):
        return words, True
    # After a full stop, "That dog is yours" is a sentence of its own.
    if words.after_pause and words.capitalised:
        return words, False
    return _without_link(words), words.word() in ("about", "regarding") and not _counts(words[1:])


def is_described(text: Words) -> bool:
    """Whether what someone is to be told is not given word for word: "a joke", "where I am"."""
    described = text.word() in lexicon.QUESTION_WORDS | {"a", "an", "about", "of", "regarding"}
    return described and not text.literal


def _says_when_or_how(words: Words) -> bool:
    """Whether the words may ask for what a text message cannot do: "tomorrow saying …"."""
    if words.start_with(_OTHER_SERVICE):
        return True
    timed = words.word() in lexicon.TIMES or words.word() in ("at", "in", "on")
    return timed and (words[:7].contain(PLAIN_LEAD_IN) or words[:6].contain(Phrase("that (i|i'm)")))


def _counts(words: Words) -> bool:
    return words.word()[:1].isdecimal() or words.start_with(Phrase("to|five|ten|twenty|half|an"))


def _without_link(words: Words) -> Words:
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
