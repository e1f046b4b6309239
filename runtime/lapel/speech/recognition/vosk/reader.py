"""Readings from Vosk's two decoders: one free, and one constrained by a grammar.

A grammar finds a contact in almost any name, so it only proposes. A reading is sure when the free
decoder heard the same sounds at the same time.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from lapel.contacts.sounds import phonemes, sound_alike
from lapel.core.hearing import Expectation, Expecting, Reading
from lapel.core.intents import Call, Delegation, Message, Other
from lapel.language import answers
from lapel.language.recipients import IsName
from lapel.speech.recognition import transcripts
from lapel.speech.recognition.transcripts import intents, meaning
from lapel.speech.recognition.vosk.decoder import Alternative, Word

_SURE_WORD = 0.8
_SURE_SHARE = 0.9
_MIN_SIMILARITY = 0.45
_MAX_OFFERS = 4
_MAX_NAME_WORDS = 6


@dataclass
class Reader:
    free: Sequence[Word]
    alternatives: Sequence[Alternative]
    expectation: Expectation
    vocabulary: Mapping[str, str]
    """Names or replies, from the grammar's words to how they are written."""
    is_name: IsName

    def readings(self) -> list[Reading]:
        if not self.free:
            return []
        text = _text(self.free)
        clear = all(word.confidence >= _SURE_WORD for word in self.free)
        score = math.prod(word.confidence for word in self.free)
        if self.expectation.kind is Expecting.TEXT:
            return [Reading(text, score, clear, clear)]
        asked = intents(text, self.is_name)
        names = transcripts.slots(text, asked)
        steerable = all(isinstance(each, Call | Message | Delegation | Other) for each in asked)
        steered = self._steered(clear, alone=len(names) <= 1) if steerable else []
        if steered and (steered[0].sure or names or not clear or not self._stands_alone(text)):
            return steered
        # A name that the grammar did not hear too is only ever offered.
        doubtful = bool(names) or (self.expectation.kind is Expecting.NAME and not meaning(text))
        spelled = answers.spelled(text) is not None
        return [Reading(text, score, clear and (spelled or not doubtful), clear)]

    def _stands_alone(self, text: str) -> bool:
        return self.expectation.kind is Expecting.COMMAND or bool(
            meaning(text) or answers.digits(text) or answers.spelled(text)
        )

    def _steered(self, clear: bool, alone: bool) -> list[Reading]:
        best = max((each.score for each in self.alternatives), default=0)
        weights = [math.exp(each.score - best) for each in self.alternatives]
        shares: dict[str, float] = {}
        proposals: dict[str, tuple[str, bool]] = {}
        for alternative, weight in zip(self.alternatives, weights, strict=True):
            if proposal := next(self._proposals(alternative.words), None):
                written, text, confirmed = proposal
                sounds = meaning(written) or phonemes(written)  # Sean is no rival to Shawn
                proposals.setdefault(sounds, (text, confirmed))
                shares[sounds] = shares.get(sounds, 0) + weight / sum(weights)
        readings = []
        for sounds in sorted(shares, key=shares.__getitem__, reverse=True)[:_MAX_OFFERS]:
            text, confirmed = proposals[sounds]
            sure = confirmed and alone and shares[sounds] >= _SURE_SHARE
            sendable = clear and not transcripts.may_be_surname(text, intents(text, self.is_name))
            readings.append(Reading(text, min(shares[sounds], 1), sure, sendable))
        return readings[:1] if readings and readings[0].sure else readings

    def _proposals(self, words: Sequence[Word]) -> Iterator[tuple[str, str, bool]]:
        """Each name in the words, longest first: it, its reading, and whether both heard it."""
        for length in range(min(len(words), _MAX_NAME_WORDS), 0, -1):
            for first in range(len(words) - length + 1):
                span = words[first : first + length]
                if (written := self.vocabulary.get(_text(span))) is None:
                    continue
                before, during, after = self._free_around(span)
                if _similarity(_text(during), _text(span)) < _MIN_SIMILARITY:
                    continue
                alike = sound_alike(_text(during), _text(span))
                text = " ".join(filter(None, [_text(before), written, _text(after)]))
                if self._is_whole(text, written):
                    yield written, text, alike
                elif len(before) <= first and not after:  # the free decoder lost the verb
                    text = f"{_text(words[:first])} {written}"
                    if self._is_whole(text, written):
                        yield written, text, False

    def _free_around(self, span: Sequence[Word]) -> tuple[list[Word], list[Word], list[Word]]:
        parts: tuple[list[Word], list[Word], list[Word]] = [], [], []
        for word in self.free:
            middle = (word.start + word.end) / 2
            parts[(middle >= span[0].start) + (middle > span[-1].end)].append(word)
        return parts

    def _is_whole(self, text: str, written: str) -> bool:
        """Whether `written` is all of the answer, or all of a recipient's name."""
        if self.expectation.kind is not Expecting.COMMAND and text == written:
            return True
        named = transcripts.recipients_of(intents(text, self.is_name))
        return any(written in (who.name, who.number) for who in named)


def _text(words: Sequence[Word]) -> str:
    return " ".join(word.text for word in words)


def _similarity(a: str, b: str) -> float:
    return Levenshtein.normalized_similarity(*(phonemes(each).replace(" ", "") for each in (a, b)))
