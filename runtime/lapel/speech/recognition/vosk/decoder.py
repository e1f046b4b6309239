"""The Vosk library, with its results as timed words."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lapel.core.errors import LapelError, needs_extra
from lapel.speech.wav import RATE, Samples, pcm16

with needs_extra("vosk", "The Vosk recogniser"):
    import vosk

_ALTERNATIVES = 5


@dataclass(frozen=True)
class Word:
    text: str
    start: float
    end: float
    confidence: float = 1.0


@dataclass(frozen=True)
class Alternative:
    words: tuple[Word, ...] = ()
    score: float = 0.0
    """A log-likelihood."""


def load_model(path: Path) -> Any:
    if not path.is_dir():
        raise LapelError(
            f"There is no Vosk model in {path}; fetch one with 'lapel models', "
            "or set stt to vosk:FOLDER."
        )
    vosk.SetLogLevel(-2)
    try:
        return vosk.Model(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise LapelError(
            f"{path} does not hold a Vosk model; name the unpacked folder, which has 'am' in it."
        ) from error


class Decoder:
    """With `phrases` it gives n-best alternatives; without, each word's confidence."""

    def __init__(self, model: Any, phrases: list[str] | None) -> None:
        if phrases is None:
            self._kaldi = vosk.KaldiRecognizer(model, RATE)
        else:
            self._kaldi = vosk.KaldiRecognizer(model, RATE, json.dumps(phrases, ensure_ascii=False))
            self._kaldi.SetMaxAlternatives(_ALTERNATIVES)
        self._kaldi.SetWords(True)
        self._fed = self._began = 0
        self._so_far = [Alternative()]

    def restart(self) -> None:
        self._kaldi.FinalResult()
        self._began = self._fed  # Vosk's clock runs on from one utterance to the next
        self._so_far = [Alternative()]

    def feed(self, samples: Samples) -> None:
        self._fed += len(samples)
        if self._kaldi.AcceptWaveform(pcm16(samples)):
            self._join(self._kaldi.Result())

    def alternatives(self) -> list[Alternative]:
        """Best first. Feeding may go on afterwards."""
        self._join(self._kaldi.FinalResult())
        return self._so_far

    def _join(self, text: str) -> None:
        """Append a result to the alternatives so far: Vosk ends a segment at each pause."""
        result = json.loads(text)
        joined = [
            Alternative(so_far.words + self._words(more), so_far.score + more.get("confidence", 0))
            for so_far in self._so_far
            for more in result.get("alternatives") or [result]
        ]
        self._so_far = sorted(joined, key=lambda each: -each.score)[:_ALTERNATIVES]

    def _words(self, result: dict[str, Any]) -> tuple[Word, ...]:
        began = self._began / RATE
        return tuple(
            Word(word["word"], word["start"] - began, word["end"] - began, word.get("conf", 1.0))
            for word in result.get("result", ())
        )
