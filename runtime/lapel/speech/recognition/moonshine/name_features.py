"""The evidence for one name, as the numbers that confidence is fitted on."""

import math

import numpy as np
from rapidfuzz.distance import Levenshtein

from lapel.speech.recognition.moonshine.evidence import Evidence, Fit
from lapel.speech.recognition.moonshine.frames import is_usual_ending, pronounce_ending
from lapel.speech.recognition.moonshine.placing import Placed
from lapel.speech.recognition.moonshine.pronounce import Sounds, pronounce
from lapel.speech.recognition.names import Use
from lapel.speech.recognition.transcripts import Slot


def features(
    heard: Evidence, placed: Placed, fit: Fit, prior: Fit, own: Slot | None, book_size: int
) -> dict[str, float]:
    frame, ending = placed.frame, placed.frame.endings[placed.ending]
    before, after = -frame.start.max(), -frame.ends[placed.ending].max()
    opening, closing = pronounce(frame.opening), pronounce_ending(ending)
    whole, as_read = (
        opening + name + closing for name in (placed.way.sounds, pronounce(placed.name.said))
    )
    own_frame = bool(
        own and pronounce(own.before) + pronounce_ending(own.after) == opening + closing
    )
    in_name = _written_name(heard, len(opening), len(closing))
    free = heard.word_scores[in_name]
    cost, read_cost = heard.track.costs([whole, as_read])
    cost += sum(placed.way.oddness)
    words = len(placed.way.words)
    return _of_words(heard, placed, fit, prior) | {
        # The phoneme layer
        "opening cost": min(before, 20),
        "ending cost": min(after / max(len(ending.split()), 1), 20),
        "cost over the transcript's": _within(30, cost - heard.cost),
        "cost over the written name's": _within(30, cost - _written_cost(heard, opening)),
        "espeak's cost over the transcript's": _within(30, read_cost - heard.cost),
        "transcript's cost": min(heard.cost / max(len(heard.sounds), 1), 5),
        "doubt": heard.track.doubt,
        "phonemes left over": _within(6, len(heard.track.sounds) - len(whole)),
        # The decoder
        "opening regret": fit.regrets[0],
        "stop score": fit.stop,
        "stop prior": prior.stop,
        "transcript's name score": max(sum(free), -20),
        "next word's score": max(sum(heard.word_scores[in_name.stop :][:1]), -5),
        "edits": min(*(Levenshtein.distance(each, heard.sounds) for each in (whole, as_read)), 15),
        "written left over": _within(6, len(heard.sounds) - len(whole)),
        "words left over": _within(2, len(free) - words),
        "as transcribed": as_read == heard.sounds,
        "as parsed": as_read == heard.sounds and own_frame,
        # What is likely to be said
        "shortest word": min(map(len, placed.way.words)),
        "one word": words == 1,
        "usual name": placed.name.use is Use.USUAL,
        "own frame": own_frame,
        "names someone": own is not None,
        "another ending": bool(closing) and not own_frame,
        "usual ending": bool(closing) and is_usual_ending(ending),
        "one word, then more": words == 1 and bool(closing),
        "message": frame.is_message,
        "book size": math.log(book_size),
    }


def _written_name(heard: Evidence, opening: int, closing: int) -> slice:
    """The transcript's words that reach past so many phonemes from each end, as "Kaushman" does."""
    lengths = [len(pronounce(word)) for word in heard.transcript.split()]
    ends = np.cumsum(lengths)
    first = (ends <= opening + bool(opening)).sum()
    return slice(int(first), int((ends - lengths < sum(lengths) - closing - bool(closing)).sum()))


def _written_cost(heard: Evidence, opening: Sounds) -> float:
    """The transcript's cost, which is not to grow because it has "Cole" for "call"."""
    cuts = range(max(len(opening) - 2, 0), len(opening) + 2)
    mended = heard.track.costs([opening + heard.sounds[cut:] for cut in cuts])
    return min(heard.cost, float(mended.min()))


def _of_words(heard: Evidence, placed: Placed, fit: Fit, prior: Fit) -> dict[str, float]:
    """The weakest word apart from the rest, so that a right first name cannot carry a surname."""
    track, frame, way = heard.track, placed.frame, placed.way
    start = track.forward([pronounce(frame.opening)])[0]
    end = track.backward([pronounce_ending(frame.endings[placed.ending])])[0]
    costs = track.forgiving.word_costs(frame.start, way.words, frame.ends[placed.ending])
    each_word = {
        "cost": np.add(costs, way.oddness),
        "strict cost": np.add(track.word_costs(start, way.words, end), way.oddness),
        "surprise": np.negative(fit.parts[1:]),
        "regret": np.array(fit.regrets[1:]),
        # The decoder would guess "Nelson" unaided. What counts is how much the audio adds.
        "rarity": np.negative(prior.parts[1:]),
        "gain": np.subtract(fit.parts[1:], prior.parts[1:]),
        "tokens": np.array(fit.tokens[1:]),
        "phonemes": np.array(list(map(len, way.words))),
    }
    weakest = (each_word["cost"] + each_word["regret"] / 3).argmax()
    found = {"least gain": _within(15, each_word["gain"].min())}
    for name, values in each_word.items():
        roots = np.sqrt(values.clip(0))  # the first unit of cost says more than the tenth
        found[f"weakest word's {name}"] = float(roots[weakest])
        found[f"other words' {name}"] = float(roots.sum() - roots[weakest])
    return found


def _within(limit: int, value: float) -> float:
    return max(-limit, min(float(value), limit))
