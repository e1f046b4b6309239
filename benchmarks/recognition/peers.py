"""Two other offline ways to hear a name, on the same audio and the same contacts."""

from functools import cache

from rapidfuzz import fuzz, process, utils

from benchmarks.recognition import calls
from benchmarks.recognition.books import number
from benchmarks.recognition.calls import Answer
from benchmarks.recognition.rows import Row
from lapel.contacts.words import romanise
from lapel.speech.recognition.moonshine.network import packaged_model
from lapel.speech.recognition.moonshine.pronounce import pronounce
from lapel.speech.wav import RATE, pcm16

DIAL_FROM = 90
OFFER_FROM = 60
OFFERS = 4

# In the order of the phoneme layer's phonemes.
ARPABET = (
    "_ P B T D K G CH JH F V TH DH S Z SH ZH HH M N NG L R W Y IY IH EY EH AE AA AO OW UH UW AH AH "
    "ER AY AW OY"
)


@cache
def _transcriber():
    from moonshine_voice import ModelArch, Transcriber

    return Transcriber(str(packaged_model()), ModelArch.TINY)


def transcribe(samples):
    """The maker's own transcriber, as it comes."""
    transcript = _transcriber().transcribe_without_streaming(samples.tolist(), RATE)
    return " ".join(line.text for line in transcript.lines)


def fuzzy_matches(people, snr_db):
    """For each request, the numbers whose "call <name>" is nearest the transcript, and how near."""
    phrases = {number(index): f"call {romanise(each.name)}" for index, each in enumerate(people)}
    options = {"scorer": fuzz.ratio, "processor": utils.default_process, "limit": OFFERS}
    for request in calls.requests():
        found = process.extract(transcribe(request.audio(snr_db)), phrases, **options)
        yield [(key, score) for _, score, key in found]


def fuzzy_answers(matches, dial_from):
    answers = []
    for request, found in zip(calls.requests(), matches, strict=True):
        offered = [key for key, score in found if score >= OFFER_FROM]
        dialled = [key for key, score in found[:1] if score >= dial_from]
        answers.append(Answer(request, dialled, [] if dialled else offered))
    return answers


def sphinx_answers(people, snr_db):
    """It dials whatever its grammar gives. Names that it lacks get espeak's pronunciation."""
    from pocketsphinx import Decoder

    arpabet = ARPABET.split()
    decoder = Decoder(lm=None, samprate=RATE, loglevel="FATAL")
    numbers = {romanise(each.name): number(index) for index, each in enumerate(people)}
    for word in sorted({word for name in numbers for word in name.split()}):
        if decoder.lookup_word(word) is None:
            decoder.add_word(word, " ".join(arpabet[sound] for sound in pronounce(word)), False)
    grammar = f"#JSGF V1.0; grammar book; public <request> = call ({' | '.join(numbers)});"
    decoder.add_jsgf_string("book", grammar)
    decoder.activate_search("book")
    for request in calls.requests():
        decoder.start_utt()
        decoder.process_raw(pcm16(request.audio(snr_db)), full_utt=True)
        decoder.end_utt()
        name = decoder.hyp().hypstr.removeprefix("call ") if decoder.hyp() else ""
        yield Answer(request, [numbers[name]] if name in numbers else [], [])


def measure():
    """Returns the rows, and each peer's shares in each condition, at every threshold it has."""
    people, rows, curves = calls.contacts(), [], {}
    for condition, snr_db in calls.CONDITIONS.items():
        matches = list(fuzzy_matches(people, snr_db))
        sphinx = calls.shares(list(sphinx_answers(people, snr_db)))
        swept = [calls.shares(fuzzy_answers(matches, threshold)) for threshold in range(60, 101)]
        curves[condition] = {"Moonshine + rapidfuzz": swept, "PocketSphinx grammar": [sphinx]}
        fuzzy = calls.shares(fuzzy_answers(matches, DIAL_FROM))
        for peer, shares in zip(curves[condition], (fuzzy, sphinx), strict=True):
            measures = ("dialled or offered", "dialled with no question", "wrong dials")
            rows += [
                Row(f"{peer}: {measure}, {condition}", share)
                for measure, share in zip(measures, shares, strict=True)
            ]
    return rows, curves
