"""The evidence for one name, as the numbers that confidence is fitted on."""

import math

import numpy as np
from rapidfuzz.distance import Levenshtein

from lapel.speech.recognition.moonshine.evidence import Evidence, Fit
from lapel.speech.recognition.moonshine.placing import Placed
from lapel.speech.recognition.moonshine.pronounce import pronounce
from lapel.speech.recognition.names import Use
from lapel.speech.recognition.wording import Slot


def features(
    heard: Evidence, placed: Placed, fit: Fit, own: Slot | None, book_size: int
) -> dict[str, float]:
    frame, ending = placed.frame, placed.frame.endings[placed.ending]
    before, after = -frame.start.max(), -frame.ends[placed.ending].max()
    opening, closing = pronounce(frame.opening), pronounce(ending)
    whole, as_read = (
        opening + name + closing for name in (placed.way.sounds, pronounce(placed.name.said))
    )
    own_frame = own is not None and pronounce(own.before + own.after) == opening + closing
    in_name = len(frame.opening.split()), len(heard.word_scores) - len(ending.split())
    free = heard.word_scores[slice(*in_name)]
    cost, read_cost = heard.track.costs([whole, as_read])
    words = len(placed.way.words)
    return _of_words(heard, placed, fit) | {
        # The phoneme layer
        "opening cost": min(before, 20),
        "ending cost": min(after / max(len(ending.split()), 1), 20),
        "cost over the transcript's": _within(30, cost + sum(placed.way.oddness) - heard.cost),
        "espeak's cost over the transcript's": _within(30, read_cost - heard.cost),
        "transcript's cost": min(heard.cost / max(len(heard.sounds), 1), 5),
        "doubt": heard.track.doubt,
        "phonemes left over": _within(6, len(heard.track.sounds) - len(whole)),
        # The decoder
        "opening regret": fit.regrets[0],
        "stop score": fit.stop,
        "transcript's name score": max(sum(free), -20),
        "next word's score": max(sum(heard.word_scores[in_name[1] :][:1]), -5),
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
        "one word, then more": words == 1 and bool(closing),
        "message": frame.is_message,
        "book size": math.log(book_size),
    }


def _of_words(heard: Evidence, placed: Placed, fit: Fit) -> dict[str, float]:
    """The weakest word apart from the rest, so that a right first name cannot carry a surname."""
    track, frame, way = heard.track, placed.frame, placed.way
    start = track.forward([pronounce(frame.opening)])[0]
    end = track.backward([pronounce(frame.endings[placed.ending])])[0]
    costs = track.forgiving.word_costs(frame.start, way.words, frame.ends[placed.ending])
    each_word = {
        "cost": np.add(costs, way.oddness),
        "strict cost": np.add(track.word_costs(start, way.words, end), way.oddness),
        "surprise": np.negative(fit.parts[1:]),
        "regret": np.array(fit.regrets[1:]),
        "tokens": np.array(fit.tokens[1:]),
        "phonemes": np.array(list(map(len, way.words))),
    }
    weakest = (each_word["cost"] + each_word["regret"] / 3).argmax()
    found = {}
    for name, values in each_word.items():
        roots = np.sqrt(values.clip(0))  # the first unit of cost says more than the tenth
        found[f"weakest word's {name}"] = float(roots[weakest])
        found[f"other words' {name}"] = float(roots.sum() - roots[weakest])
    return found


def _within(limit: int, value: float) -> float:
    return max(-limit, min(float(value), limit))
