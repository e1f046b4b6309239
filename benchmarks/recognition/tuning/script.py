"""What the tuning voices say. Run it to synthesise everything ahead of time."""

import random
import string
import sys
from dataclasses import dataclass
from functools import cache

from benchmarks.recognition.data import TUNE, Names, Person, half_of, recordings, sentences
from benchmarks.recognition.tuning import readers
from benchmarks.recognition.voices import speech
from lapel.speech.recognition.moonshine.pronounce import from_ipa, pronounce
from lapel.speech.recognition.wording import HESITATIONS


def _named(engine, names):
    return [f"{engine}:{name}" for name in names.split()]


ESPEAK = [
    f"espeak:{accent}+{variant}"
    for accent in ("en-us", "en-us-nyc", "en-gb", "en-gb-x-rp", "en-gb-scotland", "en-029")
    for variant in ("m1", "m3", "m7", "f2", "f4", "klatt", "klatt3", "Andy", "linda")
]
NATIVE = _named(
    "kokoro",
    "af_alloy af_bella af_jessica af_nicole af_river af_sky af_kore af_nova am_echo am_fenrir "
    "am_michael am_puck am_liam am_santa bf_alice bf_isabella bf_lily bm_daniel bm_george bm_fable",
)
FOREIGN = _named(
    "kokoro",
    "ef_dora em_santa ff_siwis hf_alpha hm_omega im_nicola pf_dora pm_alex zm_yunxi zm_yunjian "
    "zf_xiaoni jm_kumo jf_alpha",
)
UNHEARD = _named(
    "kokoro", "af_aoede af_heart af_sarah am_adam am_eric am_onyx bf_emma bm_lewis"
)  # fmt: skip
UNHEARD_FOREIGN = _named("kokoro", "em_alex hf_beta hm_psi if_sara pm_santa zm_yunyang")

DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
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
class Line:
    text: str
    voice: str
    person: Person | None = None
    """Whom it names, as far as it names them."""
    said: str = ""
    """The text with the name in IPA, where the voice is not to read it in its own way."""

    def audio(self):
        return speech(self.said or self.text, self.voice)


def _teaching_line(names, voice, rng):
    """Mostly names, since what is wanted is an ear for sounds in any order."""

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
    return Line(rng.choices(list(kinds), kinds.values())[0](), voice)


@cache
def agreed_words():
    """Pico and flite read by rules of their own. Where two others agree, so most likely do they."""
    return [
        word.title()
        for word, ways in readers.dictionary().items()
        if half_of(word) == TUNE
        and 2 < len(word) < 9
        and [pronounce(word)] == list(map(from_ipa, ways))
    ]


def _answer_line(_, voice, rng):
    return Line(f"{rng.choice((*ANSWERS, *DIGITS * 5)).capitalize()}.", voice)


def _word_line(_, voice, rng):
    """Or the layer would learn that a word on its own is a digit."""
    return Line(f"{rng.choice(agreed_words())}.", voice)


def _naming(frame, person, voice, rng):
    """People do not all read a name as espeak does, so Kokoro is told how others would."""
    said = ""
    if voice.startswith("kokoro"):
        reader = rng.choice([readers.espeak, readers.flite, readers.native])
        said = frame.format(" ".join(f"/{reader(word)}/" for word in person.name.split()))
    return Line(frame.format(person.name), voice, person, said)


def _call_line(names, voice, rng):
    person = names.person(rng)
    if rng.random() < 0.3:
        person = Person(person.given)
    return _naming("Call {}." if rng.random() < 0.8 else rng.choice(FRAMES), person, voice, rng)


def _phrased_line(names, voice, rng):
    """Mostly messages, and mostly to a first name."""
    person = names.person(rng)
    if rng.random() < 0.6:
        person = Person(person.given)
    body = " ".join(rng.choice(sentences(TUNE)).split()[:5])
    frames = [f"Text {{}} {body}.", f"Tell {{}} that {body}.", *rng.sample(FRAMES, 2)]
    return _naming(rng.choice([*frames, "Call {}'s mobile."]), person, voice, rng)


def _hesitant_line(_, voice, rng):
    word = rng.choice(HESITATIONS).capitalize()
    return Line(word + _TRAILING.get(word, "."), voice)


def _reply_line(names, voice, rng):
    """An answer, a name alone, or some words that are neither."""
    draw = rng.random()
    if draw < 0.6:
        return _answer_line(names, voice, rng)
    if draw < 0.8:
        person = names.person(rng)
        person = rng.choice([person, Person(person.given), Person(person.family)])
        return _naming("{}.", person, voice, rng)
    words = rng.choice(sentences(TUNE)).split()[-rng.choice([1, 1, 2]) :]
    return Line(" ".join(words).capitalize(), voice)


# Each group has its voices, a kind of line and a count. The phoneme layer is trained on the first
# set, so confidence is fitted mostly on voices that are as new to it as a user's.
PLAIN = ["pico:en-US", "pico:en-GB", "flite:kal16"]
KED = ["festival:ked_diphone"]
TEACHING = {
    "native": (NATIVE, _teaching_line, 620),
    "foreign": (FOREIGN, _teaching_line, 130),
    "foreign answers": (FOREIGN, _answer_line, 130),
    "words": (PLAIN, _word_line, 1200),
    "more words": (PLAIN, _word_line, 1200),
    "pico": (PLAIN[:2], _teaching_line, 2000),
    "kal": (PLAIN[2:], _teaching_line, 1000),
    "espeak": (ESPEAK, _teaching_line, 1000),
    "more native": (NATIVE * 3 + FOREIGN, _teaching_line, 450),
    "more plain": (PLAIN * 60 + ESPEAK, _teaching_line, 2500),
}
NAMING = {
    "unheard calls": (UNHEARD * 3 + UNHEARD_FOREIGN, _call_line, 400),
    "unheard phrasings": (UNHEARD, _phrased_line, 60),
    "ked calls": (KED, _call_line, 400),
    "plain calls": (PLAIN, _call_line, 600),
    "plain phrasings": (KED + PLAIN, _phrased_line, 300),
}
REPLYING = {
    "unheard replies": (UNHEARD + UNHEARD_FOREIGN * 2, _reply_line, 160),
    "plain replies": (KED + PLAIN, _reply_line, 240),
    "espeak replies": (ESPEAK, _reply_line, 80),
    "hesitations": (UNHEARD + UNHEARD_FOREIGN[:3] + KED + PLAIN, _hesitant_line, 150),
}
GROUPS = TEACHING | NAMING | REPLYING


def lines(*groups):
    names, found = Names(TUNE), []
    for group in groups:
        (voices, write, count), rng = GROUPS[group], random.Random(group)
        found += [write(names, rng.choice(voices), rng) for _ in range(count)]
    return found


def real_people(taught):
    """One speaker in four is kept from the phoneme layer, to fit confidence on."""
    rows = recordings(TUNE)
    kept = sorted({row["speaker"] for row in rows})[::4]
    return [row for row in rows if (row["speaker"] not in kept) == taught]


if __name__ == "__main__":
    for line in lines(*sys.argv[1:] or GROUPS):
        line.audio()
