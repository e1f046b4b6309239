"""From the evidence about one utterance to its readings: act, ask, or "no such contact"."""

import math
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

from lapel.contacts.store import ContactStore
from lapel.core.hearing import Expectation, Expecting, Reading
from lapel.core.intents import Call, Control, Intent, Message, Other
from lapel.language import answers
from lapel.language.recipients import IsName
from lapel.locales import recognition
from lapel.speech.recognition import transcripts
from lapel.speech.recognition.moonshine import digits, frames, recipients, replies
from lapel.speech.recognition.moonshine.confidence import Candidate, rank
from lapel.speech.recognition.moonshine.evidence import Evidence
from lapel.speech.recognition.moonshine.name_tree import NameTree
from lapel.speech.recognition.moonshine.pronounce import pronounce
from lapel.speech.recognition.moonshine.spelling import letters_of, spelled_readings
from lapel.speech.recognition.transcripts import Slot, intents, meaning

# The probabilities from which a reading is acted on, or offered.
_SURE_NAME = 0.9
_OFFERED_NAME = 0.04
_OFFERED_EMERGENCY = 0.01
_SURE_REPLY = 0.85
_SURE_DISPUTED_REPLY = 0.98

# A transcript this confident, which fits the phonemes this much better, overrides any probability.
_CONFIDENT_NAME = -1
_BETTER_FIT = 3
# The same for a reply, which then needs the higher of its two probabilities.
_CONFIDENT_WORD = -0.3
_BETTER_WORD_FIT = 0.5

_MAX_OFFERED = 3
"""People. The dialogue adds their nicknames, sound-alikes and lines."""
_MAX_REPLY_WORDS = 6
_SHORT_DIGITS = 4
"""A number this short may be a misheard name."""


@dataclass
class Reader:
    heard: Evidence
    expectation: Expectation
    name_tree: NameTree
    book: ContactStore

    def readings(self) -> list[Reading]:
        if not self.heard.aligner.sounds:
            return []
        if self.expectation.kind is Expecting.TEXT:
            return self._as_transcribed(self.heard.is_clear)
        return self._reply() or self._spelling() or self._number() or self._request()

    # What the transcript says

    @cached_property
    def _is_name(self) -> IsName:
        return cache(self.book.knows)

    @cached_property
    def _intents(self) -> list[Intent]:
        return intents(self._text, self._is_name)

    @cached_property
    def _text(self) -> str:
        """The transcript, with "call" put back where it was written as "Cole" or "Carl"."""
        heard, text = self.heard, self.heard.transcript
        corrected = f"{recognition.CALL_VERB.capitalize()} {text.partition(' ')[2]}"
        if (
            " " in text
            and self.expectation.kind is Expecting.COMMAND
            and not recognition.HAS_CALL_VERB.match(text)
            and not heard.is_clear
            and heard.aligner.costs([pronounce(corrected)])[0] <= heard.cost + 1
            and intents(text, self._is_name) == [Other()]
        ):
            return corrected
        return text

    def _as_transcribed(self, sure: bool) -> list[Reading]:
        if not self.heard.is_speech:
            return []
        score = math.exp(sum(self.heard.word_scores))
        sure &= self._text == self.heard.transcript
        return [Reading(self._text, score, sure, self._is_dictation_sure(self._text))]

    def _is_dictation_sure(self, text: str) -> bool:
        if self.expectation.kind is Expecting.TEXT:
            return self.heard.is_sure_of(text)
        asked = self._intents if text == self._text else intents(text, self._is_name)
        if transcripts.may_be_surname(text, asked):
            return False
        bodies = [each.text for each in asked if isinstance(each, Message) and each.text]
        return not bodies or self.heard.is_sure_of(text[max(text.rfind(bodies[0]), 0) :])

    # Answers

    @cached_property
    def _replies(self) -> list[Candidate]:
        return replies.candidates(self.heard, self.expectation)

    def reply_candidates(self) -> list[Candidate]:
        is_short = len(self.heard.transcript.split()) <= _MAX_REPLY_WORDS
        is_expected = self.expectation.kind is Expecting.ANSWER or self.expectation.phrases
        return self._replies if is_short and is_expected else []

    def _reply(self) -> list[Reading]:
        ranked = rank("replies", self.reply_candidates())
        if ranked and ranked[0][1] > 0.5:
            best, probability = ranked[0]
            return [Reading(best.text, probability, probability >= self._threshold(best))]
        if self.expectation.kind is not Expecting.COMMAND and meaning(self.heard.transcript):
            return self._as_transcribed(self.heard.is_clear and not ranked)
        return []

    def _threshold(self, reply: Candidate) -> float:
        """Higher if the transcript disagrees: a wrong yes or a wrong option calls someone."""
        transcribed = meaning(self.heard.transcript) or ""
        word = self.heard.transcript.strip(".,?! ").lower()
        is_no_answer = word in recognition.NON_ANSWERS and word != reply.text.lower()
        heard_another = (
            reply.features["transcript's score"] > _CONFIDENT_WORD
            and reply.features["cost over the transcript's"] > _BETTER_WORD_FIT
        )
        contradicted = transcribed.isdigit() or is_no_answer or heard_another
        if transcribed not in reply.means and ("yes" in reply.means or contradicted):
            return _SURE_DISPUTED_REPLY
        return _SURE_REPLY

    def _control(self) -> list[Reading]:
        """A standing command such as "hang up", where the transcript makes no sense."""
        if self._intents != [Other()] or len(self._text.split()) > _MAX_REPLY_WORDS:
            return []
        ranked = rank("replies", self._replies)
        return [
            Reading(best.text, probability)
            for best, probability in ranked
            if probability >= _SURE_REPLY and not best.means.isdisjoint(Control)
        ]

    def _spelling(self) -> list[Reading]:
        if self.expectation.kind not in (Expecting.ANSWER, Expecting.NAME):
            return []
        offered = [letters_of(word) for each in self.expectation.phrases for word in each.split()]
        return spelled_readings(self.heard, offered or self.name_tree.spellings)

    # Numbers

    def _number(self) -> list[Reading]:
        numbers = [who.number for who in transcripts.recipients_of(self._intents) if who.number]
        if not numbers and self.expectation.kind is not Expecting.COMMAND:
            numbers = list(filter(None, [answers.digits(self._text)]))
        if not numbers:
            return self._number_from_phonemes()
        alone = len(numbers) == 1 and not transcripts.slots(self._text, self._intents)
        sure = alone and digits.is_sure(self.heard, self._text, numbers[0])
        free = self._as_transcribed(sure)
        if sure:
            return free
        if len(numbers[0]) > _SHORT_DIGITS:
            return [each for each in self._number_from_phonemes() if each.sure] or free
        # "Call 10" may have been Ken, and "call 901" an emergency.
        return free + [replace(each, sure=False) for each in self._named()]

    def _number_from_phonemes(self) -> list[Reading]:
        opening, *words = self._text.split() or [""]
        verb = opening.lower().strip(",")
        if self.expectation.kind is Expecting.NUMBER:
            opening = ""
        elif verb not in recognition.DIAL_VERBS or len(words) <= _SHORT_DIGITS:
            return []
        number = digits.from_phonemes(self.heard, opening, _SHORT_DIGITS + 1)
        return [number] if number else []

    # Requests

    def name_candidates(self) -> list[Candidate]:
        """For the first recipient, or for one that is missing from the transcript."""
        own = next(iter(transcripts.slots(self._text, self._intents)), None)
        bare = self.expectation.kind is Expecting.NAME and self._intents == [Other()]
        if bare and (who := answers.recipient(self._text)) and who.name and who.name in self._text:
            own = Slot(*self._text.partition(who.name), is_message=False)
        # "Don't call Tom" and "call him back" sound much like calls, and must stay as they are.
        usual = len(self._intents) <= 1 and all(
            isinstance(each, Other) or (isinstance(each, Call | Message) and not each.via)
            for each in self._intents
        )
        return self._candidates(own, usual=usual, bare=bare)

    def _candidates(self, own: Slot | None, *, usual: bool, bare: bool = False) -> list[Candidate]:
        heard, name_tree = self.heard, self.name_tree
        likely = frames.likely_frames(heard, own, usual=usual, bare=bare)
        if not likely:
            return []
        if likely[0].is_message and not (own and self._is_name(own.name)):
            likely[0] = frames.with_dictated_endings(heard, likely[0], name_tree)
        return recipients.candidates(heard, likely, own, name_tree, self.book, self._is_name)

    def _named(self) -> list[Reading]:
        readings: list[Reading] = []
        people: frozenset[str] = frozenset()
        for each, probability in rank("names", self.name_candidates()):
            emergency = each.name.isdigit()
            if probability < (_OFFERED_EMERGENCY if emergency else _OFFERED_NAME):
                continue
            # A list that is too long to read out would cost the likeliest person their place.
            if len(people | each.means) > _MAX_OFFERED and probability < 0.5 and not emergency:
                continue
            people |= each.means
            sure = not emergency and _is_sure(each, probability)
            sure = sure and self._has_safe_ending(each) and not self._has_words_before(each)
            dictation_sure = not each.is_message or self._is_dictation_sure(each.text)
            readings.append(Reading(each.text, probability, sure, dictation_sure))
        return readings

    def _has_safe_ending(self, candidate: Candidate) -> bool:
        """Whether what follows the name is neither more of the name nor a correction."""
        ending = candidate.ending
        if not self.heard.sounds.endswith(pronounce(ending)[-3:]):
            return False  # "Michael Holmes" is not "Michael home"
        if candidate.is_message and pronounce(ending):
            return True
        if self.heard.aligner.precedes_speech(pronounce(candidate.text)):
            return False
        if not pronounce(ending):
            return True
        if recognition.NEGATION.search(ending):
            return False  # "not Mel" may have been "not now"
        like_a_full_name = len((candidate.name + ending).split()) == 2
        if like_a_full_name and not (frames.is_usual_ending(ending) or answers.label(ending)):
            return False  # "William Chew" is not "William, too"
        # "Karen Turner" is not "Karen, tell me".
        joined = recognition.CONJUNCTION.search(ending)
        return bool(joined) or len(intents(candidate.text, self._is_name)) == 1

    def _has_words_before(self, candidate: Candidate) -> bool:
        """Whether the decoder or the phoneme layer heard other words first: "I'll call"."""
        if self.heard.aligner.follows_speech(pronounce(candidate.text)):
            return True
        opening = candidate.text.partition(candidate.name)[0].split()
        if not opening or self._intents != [Other()]:
            return False
        *lead_in, verb = opening
        found = re.search(rf"\W{re.escape(verb)}{recognition.VERB_SUFFIX}\b", self._text, re.I)
        if not found:
            return False
        return pronounce(self._text[: found.start()]) != pronounce(" ".join(lead_in))

    def _request(self) -> list[Reading]:
        people = transcripts.recipients_of(self._intents)
        if any(who.spelled or who.emergency for who in people):
            return self._as_transcribed(self.heard.is_clear)
        named = self._named()
        if named and named[0].sure:
            return [self._with_later_names(named[0])]
        names_someone = bool(people) or self.expectation.kind is Expecting.NAME
        free = self._as_transcribed(self.heard.is_clear and not names_someone)
        if named and named[0].score > 0.5:
            return named
        if not people and free and free[0].sure:
            return self._control() or free  # a weak match to a name must not override it
        return self._control() or named or free

    def _with_later_names(self, reading: Reading) -> Reading:
        """In "call Ann and text Bob I'm late", Bob needs evidence of his own."""
        if len(self._intents) <= 1:
            return reading
        for index in range(1, len(transcripts.slots(self._text, self._intents))):
            later = transcripts.slots(reading.text, intents(reading.text, self._is_name))[index:]
            found = self._candidates(later[0], usual=False) if later else []
            best, probability = next(iter(rank("names", found)), (None, 0))
            text = best.text if best and probability >= _OFFERED_NAME else reading.text
            sure = best is not None and _is_sure(best, probability) and self._has_safe_ending(best)
            reading = replace(reading, text=text, sure=reading.sure and sure)
        return replace(reading, dictation_sure=self._is_dictation_sure(reading.text))


def _is_sure(name: Candidate, probability: float) -> bool:
    """True if the name passes the threshold and the transcript does not clearly give another.

    The confidence model tolerates one wrong vowel, which is all that separates Tim from Tom.
    """
    evidence = name.features
    heard_another = (
        evidence["transcript's name score"] > _CONFIDENT_NAME
        and evidence["cost over the written name's"] > _BETTER_FIT
    )
    return probability >= _SURE_NAME and not heard_another
