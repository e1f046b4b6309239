"""The voice's fixed phrases, kept on disk so that a reply begins at once.

Only phrases that the caller lists are kept, so no name or message text reaches the cache.
"""

import hashlib
import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from lapel.speech.resampling import from_pcm16
from lapel.speech.tts.voice import Voice
from lapel.speech.wav import Samples, pcm16

_AUDIBLE = 0.02
_MARGIN = 0.03
_GAPS = {",": 0.15, ":": 0.15, ".": 0.25, "?": 0.25, "!": 0.25}
_SENTENCE_END = re.compile(r"[.?!]\s+")


class Phrases:
    def __init__(self, voice: Voice, phrases: Iterable[str]) -> None:
        self._voice = voice
        self._phrases = [each for each in dict.fromkeys(map(str.strip, phrases)) if each]

    def missing(self) -> list[str]:
        return [phrase for phrase in self._phrases if not self._file(phrase).exists()]

    def record(self, phrase: str) -> None:
        speech = np.concatenate([np.zeros(0, np.float32), *self._voice.stream(phrase)])
        audible = np.flatnonzero(np.abs(speech) > _AUDIBLE)
        if audible.size:
            margin = int(_MARGIN * self._voice.rate)
            speech = speech[max(audible[0] - margin // 3, 0) : audible[-1] + margin]
        file = self._file(phrase)
        file.parent.mkdir(exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as draft:
            draft.write(pcm16(speech))
        Path(draft.name).replace(file)

    def stream(self, text: str) -> Iterator[Samples]:
        """As `Voice.stream`, with the opening and the last sentences from the cache."""
        opening, middle, closing = self._cut(text.strip())
        if opening:
            yield from self._replay(opening)
            if middle or closing:
                yield self._gap(opening)
        if middle:
            yield from self._voice.stream(middle)
            if closing:
                yield self._gap(middle)
        if closing:
            yield from self._replay(closing)

    def _cut(self, text: str) -> tuple[str, str, str]:
        openings = [each for each in self._phrases if f"{text} ".startswith(f"{each} ")]
        opening = max(filter(self._recorded, openings), key=len, default="")
        rest = text[len(opening) :].lstrip()
        for end in _SENTENCE_END.finditer(rest):
            if self._recorded(closing := rest[end.end() :]):
                return opening, rest[: end.start() + 1], closing
        return opening, rest, ""

    def _recorded(self, phrase: str) -> bool:
        return phrase in self._phrases and self._file(phrase).exists()

    def _replay(self, phrase: str) -> Iterator[Samples]:
        try:
            yield from_pcm16(self._file(phrase).read_bytes())
        except OSError:  # anyone may empty a cache, at any time
            yield from self._voice.stream(phrase)

    def _gap(self, after: str) -> Samples:
        return np.zeros(int(_GAPS.get(after[-1], 0) * self._voice.rate), np.float32)

    def _file(self, phrase: str) -> Path:
        return self._voice.files.phrases / f"{hashlib.sha256(phrase.encode()).hexdigest()[:24]}.pcm"
