"""The texts that the synthetic voices say. Run it to synthesise everything ahead of time."""

import random
import string
import sys
from dataclasses import dataclass
from functools import cache

from benchmarks.recognition.data import TUNE, Names, Person, half_of, recordings, sentences
from benchmarks.recognition.voices import speech
from lapel.locales.en.fillers import HEARD_HESITATIONS
from lapel.locales.en.numbers import DIGITS
from lapel.speech.recognition.moonshine.pronounce import from_ipa, pronounce
from training import pronunciations


def _voices(engine, names):
    return [f"{engine}:{name}" for name in names.split()]


ESPEAK = [
    f"espeak:{accent}+{variant}"
    for accent in ("en-us", "en-us-nyc", "en-gb", "en-gb-x-rp", "en-gb-scotland", "en-029")
    for variant in ("m1", "m3", "m7", "f2", "f4", "klatt", "klatt3", "Andy", "linda")
]
NATIVE = _voices(
    "kokoro",
    "af_alloy af_bella af_jessica af_nicole af_river af_sky af_kore af_nova am_echo am_fenrir "
    "am_michael am_puck am_liam am_santa bf_alice bf_isabella bf_lily bm_daniel bm_george bm_fable",
)
FOREIGN = _voices(
    "kokoro",
    "ef_dora em_santa ff_siwis hf_alpha hm_omega im_nicola pf_dora pm_alex zm_yunxi zm_yunjian "
    "zf_xiaoni jm_kumo jf_alpha",
)
HELD_OUT = _voices("kokoro", "af_aoede af_heart af_sarah am_adam am_eric am_onyx bf_emma bm_lewis")
HELD_OUT_FOREIGN = _voices("kokoro", "em_alex hf_beta hm_psi if_sara pm_santa zm_yunyang")

ANSWERS = (
    *DIGITS, *DIGITS[1:6], "oh", "yes", "no", "yes", "no", "yeah", "nope", "okay", "yes please",
    "no thanks", "cancel", "repeat", "stop", "hang up", "the first one", "second", "the third",
    "mobile", "home", "work", *(f"number {digit}" for digit in DIGITS[1:6]),
)  # fmt: skip
_TRAILING = {"I": "...", "So": "...", "Well": "...", "Or": "?", "Huh": "?", "Why": "?"}
FRAMES = (
    "Phone {}.", "Ring {}.", "Dial {}.", "Please call {}.", "Give {} a call.", "Can you call {}?",
    "Call {} at work.", "Call {} on mobile.", "Call {} at home.", "Call {}, please.",
    "I need to call {}.", "Make a call to {}.", "Get {} on the phone.", "Text {}.", "Message {}.",
    "Text {} I'm running late.", "Tell {} that dinner is ready.", "Text {} see you at six.",
    "Send a message to {} saying on my way.", "Message {} where are you?",
)  # fmt: skip


@dataclass(frozen=True)
class Prompt:
    text: str
    voice: str
    person: Person | None = None
    """Whom it names, as far as it names them."""
    said: str = ""
    """The text with the name in IPA, where the voice is not to read it in its own way."""

    def audio(self):
        return speech(self.said or self.text, self.voice)


def _training_prompt(names, voice, rng):
    """Mostly names, so that the layer learns phonemes in any order."""

    def word():
        if voice.startswith(("pico", "flite")):
            return rng.choice(agreed_words())
        return rng.choice(rng.choice([names.person, names.rare_person])(rng).name.split())

    def words(least, most):
        return " ".join(word() for _ in range(rng.randint(least, most)))

    kinds = {
        lambda: f"Call {words(1, 4)}.": 3,
        lambda: f"{words(4, 7)}.": 6,
        lambda: rng.choice(FRAMES).format(words(1, 3)): 2,
        lambda: " ".join(rng.choice(sentences(TUNE)).split()[-10:]): 2,
        lambda: f"{rng.choice(ANSWERS).capitalize()}.": 1.5,
        lambda: ", ".join(rng.choices(DIGITS, k=rng.randint(2, 6))): 0.4,
        lambda: ", ".join(rng.choices(string.ascii_uppercase[1:], k=5)): 0.2,
    }
    return Prompt(rng.choices(list(kinds), kinds.values())[0](), voice)


@cache
def agreed_words():
    """Words on which espeak and CMUdict agree, and so most likely Pico and flite too."""
    return [
        word.title()
        for word, ways in pronunciations.dictionary().items()
        if half_of(word) == TUNE
        and 2 < len(word) < 9
        and [pronounce(word)] == list(map(from_ipa, ways))
    ]


def _answer_prompt(_, voice, rng):
    return Prompt(f"{rng.choice((*ANSWERS, *DIGITS * 5)).capitalize()}.", voice)


def _word_prompt(_, voice, rng):
    """Without these the layer would learn that a word on its own is a digit."""
    return Prompt(f"{rng.choice(agreed_words())}.", voice)


def _name_prompt(frame, person, voice, rng):
    """People do not all read a name as espeak does, so Kokoro is told how others would."""
    said = ""
    if voice.startswith("kokoro"):
        reader = rng.choice([pronunciations.espeak, pronunciations.flite, pronunciations.native])
        said = frame.format(" ".join(f"/{reader(word)}/" for word in person.name.split()))
    return Prompt(frame.format(person.name), voice, person, said)


def _call_prompt(names, voice, rng):
    person = names.person(rng)
    if rng.random() < 0.3:
        person = Person(person.given)
    return _name_prompt(
        "Call {}." if rng.random() < 0.8 else rng.choice(FRAMES), person, voice, rng
    )


def _phrased_prompt(names, voice, rng):
    """Mostly messages, and mostly to a first name."""
    person = names.person(rng)
    if rng.random() < 0.6:
        person = Person(person.given)
    body = " ".join(rng.choice(sentences(TUNE)).split()[:5])
    frames = [f"Text {{}} {body}.", f"Tell {{}} that {body}.", *rng.sample(FRAMES, 2)]
    return _name_prompt(rng.choice([*frames, "Call {}'s mobile."]), person, voice, rng)


def _hesitation_prompt(_, voice, rng):
    word = rng.choice(HEARD_HESITATIONS).capitalize()
    return Prompt(word + _TRAILING.get(word, "."), voice)


def _reply_prompt(names, voice, rng):
    """An answer, a name alone, or some words that are neither."""
    draw = rng.random()
    if draw < 0.6:
        return _answer_prompt(names, voice, rng)
    if draw < 0.8:
        person = names.person(rng)
        person = rng.choice([person, Person(person.given), Person(person.family)])
        return _name_prompt("{}.", person, voice, rng)
    words = rng.choice(sentences(TUNE)).split()[-rng.choice([1, 1, 2]) :]
    return Prompt(" ".join(words).capitalize(), voice)


# Each group has its voices, a kind of prompt and a count; its name seeds the draw. The phoneme
# layer learns from `TRAINING`, so confidence is fitted mostly on voices that are new to it.
PLAIN = ["pico:en-US", "pico:en-GB", "flite:kal16"]
KED = ["festival:ked_diphone"]
TRAINING = {
    "native": (NATIVE, _training_prompt, 620),
    "foreign": (FOREIGN, _training_prompt, 130),
    "foreign answers": (FOREIGN, _answer_prompt, 130),
    "words": (PLAIN, _word_prompt, 1200),
    "more words": (PLAIN, _word_prompt, 1200),
    "pico": (PLAIN[:2], _training_prompt, 2000),
    "kal": (PLAIN[2:], _training_prompt, 1000),
    "espeak": (ESPEAK, _training_prompt, 1000),
    "more native": (NATIVE * 3 + FOREIGN, _training_prompt, 450),
    "more plain": (PLAIN * 60 + ESPEAK, _training_prompt, 2500),
}
NAMING = {
    "unheard calls": (HELD_OUT * 3 + HELD_OUT_FOREIGN, _call_prompt, 400),
    "unheard phrasings": (HELD_OUT, _phrased_prompt, 60),
    "ked calls": (KED, _call_prompt, 400),
    "plain calls": (PLAIN, _call_prompt, 600),
    "plain phrasings": (KED + PLAIN, _phrased_prompt, 300),
}
REPLYING = {
    "unheard replies": (HELD_OUT + HELD_OUT_FOREIGN * 2, _reply_prompt, 160),
    "plain replies": (KED + PLAIN, _reply_prompt, 240),
    "espeak replies": (ESPEAK, _reply_prompt, 80),
    "hesitations": (HELD_OUT + HELD_OUT_FOREIGN[:3] + KED + PLAIN, _hesitation_prompt, 150),
}
GROUPS = TRAINING | NAMING | REPLYING


def draw_prompts(*groups):
    names, found = Names(TUNE), []
    for group in groups:
        (voices, write, count), rng = GROUPS[group], random.Random(group)
        found += [write(names, rng.choice(voices), rng) for _ in range(count)]
    return found


def census_rows(for_training):
    """One speaker in four is held out from the phoneme layer, to fit confidence on."""
    rows = recordings(TUNE)
    held_out = sorted({row["speaker"] for row in rows})[::4]
    return [row for row in rows if (row["speaker"] not in held_out) == for_training]


if __name__ == "__main__":
    for prompt in draw_prompts(*sys.argv[1:] or GROUPS):
        prompt.audio()
