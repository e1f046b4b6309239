"""Words said alone, each with its audio: for the spotter, and for fitting confidence in replies."""

import os
import random
import zlib
from pathlib import Path

from benchmarks.recognition.data import recording
from lapel.locales.en.numbers import DIGITS
from lapel.speech.recognition.clip import normalise
from lapel.speech.recognition.moonshine.alignment import Aligner
from lapel.speech.recognition.moonshine.network import Network
from lapel.speech.recognition.moonshine.spotter import WORDS
from lapel.speech.wav import RATE, read_wav
from training import corpora
from training.cache import cached
from training.prompts import (
    ESPEAK,
    FOREIGN,
    NATIVE,
    PLAIN,
    Prompt,
    agreed_words,
    census_rows,
)

_AMBIGUOUS = ("to", "for", "tree", "forward", "yeah", "nope", "n", "y")
"""Too close to an answer to serve as either a positive or a negative example."""

# The real recordings have few of some digits.
_TARGETS = (*WORDS, "two", "three", "three", "four", "six", "six", "seven", "nine")
_CONFUSABLE = (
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
_FOREIGN_PICO = [f"pico:{language}-{language.upper()}" for language in _RESPELLED]
SYNTHETIC = {
    "natural words": (NATIVE + FOREIGN * 2, 800),
    "plain words": (PLAIN * 9 + ESPEAK, 600),
    "accented words": (_FOREIGN_PICO * 3 + [f"espeak:{language}" for language in _RESPELLED], 500),
}


def synthetic(group):
    (voices, count), rng = SYNTHETIC[group], random.Random(group)
    said = [_prompt(rng.choice(voices), rng) for _ in range(count)]
    return [(prompt, prompt.audio()) for prompt in said]


def real(corpus, for_training):
    """Some speakers of each corpus are held out from the spotter, to fit confidence on."""
    return [
        (prompt, samples)
        for prompt, samples in CORPORA[corpus](for_training)
        if prompt.text.lower() not in _AMBIGUOUS
        and len(samples) > RATE // 5
        and samples.std() > 1e-4
    ]


def _prompt(voice, rng):
    """A digit, yes or no, or a word that must not be taken for one."""
    text = rng.choice(rng.choice([_TARGETS, _TARGETS, _TARGETS, _CONFUSABLE]))
    language = voice.partition(":")[2][:2]
    if voice.startswith("kokoro") or language not in _RESPELLED:
        return Prompt(f"{text}{rng.choice('..!?,')}", voice)
    respelled = dict(zip(WORDS, _RESPELLED[language].split(), strict=True)).get(text)
    if respelled is None:
        return Prompt(f"{rng.choice(agreed_words())}.", voice)
    return Prompt(text, voice, said=rng.choice(respelled.split("/")) + rng.choice("..!?"))


def _commands(for_training):
    """Google's Speech Commands, from a thousand people."""
    for path in sorted(Path(os.environ["LAPEL_CORPORA"]).glob("speech_commands/[a-z]*/*.wav")):
        speaker = path.name.partition("_")[0]
        if (zlib.crc32(speaker.encode()) % 4 > 0) == for_training:
            yield Prompt(path.parent.name, speaker), read_wav(path)


@cached("census words")
def _census(for_training):
    """AN4's digits, letters and control words, cut apart at the pauses."""
    network, found = Network(), []
    for row in census_rows(for_training):
        clip, words = normalise(recording(row)), row["transcript"].split()
        aligner = Aligner(network.phoneme_scores(network.encode(clip)))
        spans = corpora.word_spans(clip, aligner, words)
        found += [
            (Prompt(word, row["speaker"]), clip[slice(*span)])
            for word, span in zip(words, spans, strict=True)
        ]
    return found


def _learners(for_training):
    digits = [
        word for word in corpora.childrens_digits() if (int(word.speaker) % 3 > 0) == for_training
    ]
    words = corpora.isolated_words(for_training) + digits
    return [(Prompt(word.text, word.speaker), word.audio()) for word in words]


CORPORA = {"commands": _commands, "census": _census, "learners": _learners}
