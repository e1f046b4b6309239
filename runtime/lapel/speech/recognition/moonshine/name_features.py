"""The features of one name. Their keys and scales are those of confidence.json."""

import math

import numpy as np
from rapidfuzz.distance import Levenshtein

from lapel.speech.recognition.moonshine.evidence import Evidence, Fit
from lapel.speech.recognition.moonshine.frames import is_usual_ending, pronounce_ending
from lapel.speech.recognition.moonshine.name_match import NameMatch
from lapel.speech.recognition.moonshine.pronounce import Sounds, pronounce
from lapel.speech.recognition.names import Usage
from lapel.speech.recognition.transcripts import Slot


def features(
    heard: Evidence, match: NameMatch, fit: Fit, prior: Fit, own: Slot | None, book_size: int
) -> dict[str, float]:
    frame, ending = match.frame, match.frame.endings[match.ending]
    before, after = -frame.start.max(), -frame.ends[match.ending].max()
    opening, closing = pronounce(frame.opening), pronounce_ending(ending)
    whole = opening + match.pronunciation.sounds + closing
    as_read = opening + pronounce(match.name.said) + closing
    own_frame = bool(
        own and pronounce(own.before) + pronounce_ending(own.after) == opening + closing
    )
    in_name = _written_name(heard, len(opening), len(closing))
    free = heard.word_scores[in_name]
    cost, read_cost = heard.aligner.costs([whole, as_read])
    cost += sum(match.pronunciation.penalties)
    words = len(match.pronunciation.words)
    return _word_features(heard, match, fit, prior) | {
        # The phoneme layer
        "opening cost": min(before, 20),
        "ending cost": min(after / max(len(ending.split()), 1), 20),
        "cost over the transcript's": _clamp(30, cost - heard.cost),
        "cost over the written name's": _clamp(30, cost - _written_cost(heard, opening)),
        "espeak's cost over the transcript's": _clamp(30, read_cost - heard.cost),
        "transcript's cost": min(heard.cost / max(len(heard.sounds), 1), 5),
        "doubt": heard.aligner.uncertainty,
        "phonemes left over": _clamp(6, len(heard.aligner.sounds) - len(whole)),
        # The decoder
        "opening regret": fit.regrets[0],
        "stop score": fit.stop,
        "stop prior": prior.stop,
        "transcript's name score": max(sum(free), -20),
        "next word's score": max(sum(heard.word_scores[in_name.stop :][:1]), -5),
        "edits": min(*(Levenshtein.distance(each, heard.sounds) for each in (whole, as_read)), 15),
        "written left over": _clamp(6, len(heard.sounds) - len(whole)),
        "words left over": _clamp(2, len(free) - words),
        "as transcribed": as_read == heard.sounds,
        "as parsed": as_read == heard.sounds and own_frame,
        # What is likely to be said
        "shortest word": min(map(len, match.pronunciation.words)),
        "one word": words == 1,
        "usual name": match.name.usage is Usage.USUAL,
        "own frame": own_frame,
        "names someone": own is not None,
        "another ending": bool(closing) and not own_frame,
        "usual ending": bool(closing) and is_usual_ending(ending),
        "one word, then more": words == 1 and bool(closing),
        "message": frame.is_message,
        "book size": math.log(book_size),
    }


def _written_name(heard: Evidence, opening: int, closing: int) -> slice:
    """The transcript's words that overlap the name. `opening` and `closing` count phonemes."""
    lengths = [len(pronounce(word)) for word in heard.transcript.split()]
    ends = np.cumsum(lengths)
    first = (ends <= opening + bool(opening)).sum()
    return slice(int(first), int((ends - lengths < sum(lengths) - closing - bool(closing)).sum()))


def _written_cost(heard: Evidence, opening: Sounds) -> float:
    """The transcript's cost, not counting a misheard opening such as "Cole" for "call"."""
    cuts = range(max(len(opening) - 2, 0), len(opening) + 2)
    corrected = heard.aligner.costs([opening + heard.sounds[cut:] for cut in cuts])
    return min(heard.cost, float(corrected.min()))


def _word_features(heard: Evidence, match: NameMatch, fit: Fit, prior: Fit) -> dict[str, float]:
    """Scores the weakest word apart, so that a right first name cannot hide a wrong surname."""
    aligner, frame, spoken = heard.aligner, match.frame, match.pronunciation
    start = aligner.forward([pronounce(frame.opening)])[0]
    end = aligner.backward([pronounce_ending(frame.endings[match.ending])])[0]
    costs = aligner.lenient.word_costs(frame.start, spoken.words, frame.ends[match.ending])
    each_word = {
        "cost": np.add(costs, spoken.penalties),
        "strict cost": np.add(aligner.word_costs(start, spoken.words, end), spoken.penalties),
        "surprise": np.negative(fit.parts[1:]),
        "regret": np.array(fit.regrets[1:]),
        # The decoder would guess "Nelson" unaided. What counts is how much the audio adds.
        "rarity": np.negative(prior.parts[1:]),
        "gain": np.subtract(fit.parts[1:], prior.parts[1:]),
        "tokens": np.array(fit.tokens[1:]),
        "phonemes": np.array(list(map(len, spoken.words))),
    }
    weakest = (each_word["cost"] + each_word["regret"] / 3).argmax()
    found = {"least gain": _clamp(15, each_word["gain"].min())}
    for name, values in each_word.items():
        roots = np.sqrt(values.clip(0))  # the first unit of cost says more than the tenth
        found[f"weakest word's {name}"] = float(roots[weakest])
        found[f"other words' {name}"] = float(roots.sum() - roots[weakest])
    return found


def _clamp(limit: int, value: float) -> float:
    return max(-limit, min(float(value), limit))
