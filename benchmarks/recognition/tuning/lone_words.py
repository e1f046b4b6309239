"""Words said alone, each with its audio: for the spotter, and for fitting confidence in replies."""

import os
import random
import zlib
from pathlib import Path

from benchmarks.recognition.data import kept, recording
from benchmarks.recognition.tuning import people
from benchmarks.recognition.tuning.script import (
    ESPEAK,
    FOREIGN,
    NATIVE,
    PLAIN,
    Line,
    agreed_words,
    real_people,
)
from lapel.locales.en.numbers import DIGITS
from lapel.speech.recognition.clip import tidy
from lapel.speech.recognition.moonshine.alignment import Track
from lapel.speech.recognition.moonshine.network import Network
from lapel.speech.recognition.moonshine.phoneme_layer import PhonemeLayer
from lapel.speech.recognition.moonshine.spotter import WORDS
from lapel.speech.wav import RATE, read_wav

_UNFAIR = ("to", "for", "tree", "forward", "yeah", "nope", "n", "y")
"""Mumbled, or as good as an answer: neither an example of one, nor of anything else."""

# The real recordings have few of some digits.
_WANTED = (*WORDS, "two", "three", "three", "four", "six", "six", "seven", "nine")
_NEAR = (
    "oh", "who", "you", "what", "why", "wait", "um", "huh", "hi", "bye", "fine", "me", "see", "she",
    "please", "sorry", "more", "door", "sure", "call", "home", "work", "none", "new", "now", "so",
    "true", "through", "Sue", "Joe", "Lee", "Dee", "Juan", "Ron", "Paul", "Ford", "Kate", "Jess",
    "Wes", "Kevin", "Chris", "Max", "sis", "text", "thanks", "next", "ten", "first", "third",
    "fourth", "fifth", "sixth", "thirty", "forty", "cancel", "repeat", "okay", "hello", "mobile",
    *(f"number {digit}" for digit in DIGITS[1:7]),
)  # fmt: skip
# `WORDS`, spelled so that a voice of another language says them with its accent.
_RESPELLED = {
    "de": "siero/sieroh uann/wann tuh ßrie/frie/trie fohr/fohe feif ßix ßewwen äit nein jess noh",
    "es": "siro/sero uan tu zri/tri/sri for/foar faif/faib six/siks seven eit nain yes/ies nou",
    "fr": "ziro/zéro ouane tou sri/tri/fri fort/faure faïve sixe sévène eïte naïne yesse nau",
    "it": "ziro/siro uan tu/tiu tri/fri for faiv/faif sics seven eit nain ies no/nou",
}
_ABROAD = [f"pico:{language}-{language.upper()}" for language in _RESPELLED]
SYNTHETIC = {
    "natural words": (NATIVE + FOREIGN * 2, 800),
    "plain words": (PLAIN * 9 + ESPEAK, 600),
    "accented words": (_ABROAD * 3 + [f"espeak:{language}" for language in _RESPELLED], 500),
}


def synthetic(group):
    (voices, count), rng = SYNTHETIC[group], random.Random(group)
    said = [_line(rng.choice(voices), rng) for _ in range(count)]
    return [(line, line.audio()) for line in said]


def real(corpus, taught):
    """Some speakers of each corpus are kept from the spotter, to fit confidence on."""
    return [
        (line, samples)
        for line, samples in CORPORA[corpus](taught)
        if line.text.lower() not in _UNFAIR and len(samples) > RATE // 5 and samples.std() > 1e-4
    ]


def _line(voice, rng):
    """A digit, yes or no, or a word that must not be taken for one."""
    text = rng.choice(rng.choice([_WANTED, _WANTED, _WANTED, _NEAR]))
    language = voice.partition(":")[2][:2]
    if voice.startswith("kokoro") or language not in _RESPELLED:
        return Line(f"{text}{rng.choice('..!?,')}", voice)
    respelled = dict(zip(WORDS, _RESPELLED[language].split(), strict=True)).get(text)
    if respelled is None:
        return Line(f"{rng.choice(agreed_words())}.", voice)
    return Line(text, voice, said=rng.choice(respelled.split("/")) + rng.choice("..!?"))


def _commands(taught):
    """Google's Speech Commands, from a thousand people."""
    for path in sorted(Path(os.environ["LAPEL_CORPORA"]).glob("speech_commands/[a-z]*/*.wav")):
        speaker = path.name.partition("_")[0]
        if (zlib.crc32(speaker.encode()) % 4 > 0) == taught:
            yield Line(path.parent.name, speaker), read_wav(path)


@kept("census words")
def _census(taught):
    """Digits, letters and control words, cut apart at the quietest point between."""
    network, layer, found = Network(), PhonemeLayer(), []
    for row in real_people(taught):
        clip, words = tidy(recording(row)), row["transcript"].split()
        spans = people.word_spans(clip, Track(layer(network.encode(clip))), words)
        found += [
            (Line(word, row["speaker"]), clip[slice(*span)])
            for word, span in zip(words, spans, strict=True)
        ]
    return found


def _learners(taught):
    digits = [word for word in people.childrens_digits() if (int(word.speaker) % 3 > 0) == taught]
    words = people.lone_words(taught) + digits
    return [(Line(word.text, word.speaker), word.audio()) for word in words]


CORPORA = {"commands": _commands, "census": _census, "learners": _learners}
