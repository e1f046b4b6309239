"""Short replies, scored against the audio: option numbers, yes and no, labels, "cancel"."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from lapel.core.hearing import Expectation
from lapel.locales.en import recognition
from lapel.speech.recognition.moonshine import spotter
from lapel.speech.recognition.moonshine.confidence import Candidate
from lapel.speech.recognition.moonshine.evidence import Evidence
from lapel.speech.recognition.moonshine.network import Floats
from lapel.speech.recognition.moonshine.pronounce import pronounce
from lapel.speech.recognition.transcripts import expected_replies, meaning, unexpected_replies

_MOST = 6
_MARGIN = 20
_HOPELESS = 6
"""The cost, for each phoneme, past which a reply is not worth the decoder's time."""
_ACCENT_COST = 1


def candidates(heard: Evidence, expectation: Expectation) -> list[Candidate]:
    expected = expected_replies(expectation)
    # What sounds the same is one reply, and the dialogue knows that it settles nothing. It is
    # written "no" and not "Noh", or a refusal would ring her.
    every = sorted((*unexpected_replies(expectation), *expected), key=_is_common_word)
    replies = {pronounce(text): text for text in every}
    transcribed = meaning(heard.transcript)
    if transcribed:
        replies.setdefault(heard.sounds, heard.transcript.rstrip(".,?!"))
    replies.pop(b"", None)

    # One syllable is little to go on, and a second hearing errs differently.
    hearings = heard, heard.slowed()
    texts = list(replies.values())
    each_cost = np.array([_costs(hearing, texts) for hearing in hearings])
    costs = each_cost.mean(axis=0)
    limits = [min(costs.min() + _MARGIN, _HOPELESS * (len(sounds) + 2)) for sounds in replies]
    best = [place for place in np.argsort(costs)[:_MOST] if costs[place] < limits[place]]
    spotted = _spotted(hearings)
    favourites = {heard.sounds}
    if spotted.argmax() != spotter.ANYTHING_ELSE:
        favourites.add(pronounce(spotter.WORDS[spotted.argmax()]))
    best += [n for n, sounds in enumerate(replies) if sounds in favourites and n not in best]
    if not best:
        return []
    written = [[texts[place][0].upper() + texts[place][1:]] for place in best]
    fits = zip(*(hearing.fits(written) for hearing in hearings), strict=True)
    twice = _said_twice(heard.doubled(), [text for (text,) in written])
    meanings = {meaning(text) or text for text in expected}

    found = []
    for place, both, prior, doubled in zip(best, fits, heard.priors(written), twice, strict=True):
        text, sounds = texts[place], pronounce(texts[place])
        meant = meaning(text) or text
        scores = [fit.parts[0] + fit.stop for fit in both]
        features = {
            **doubled,
            **_as_spotted(spotted, text),
            "cost": costs[place],
            "better cost": max(each_cost[:, place].min(), 0) ** 0.5,
            "cost over the transcript's": float(np.clip(costs[place] - heard.cost, -15, 15)),
            "doubt": heard.track.doubt,
            "better score": max(scores),
            "worse score": min(scores),
            "prior": prior.parts[0] + prior.stop,
            "regret": sum(fit.regrets[0] for fit in both) ** 0.5,
            "transcript's score": max(sum(heard.word_scores), -10),
            "edits": min(Levenshtein.distance(sounds, heard.sounds), 8),
            "phonemes": min(len(sounds), 12),
            "expected": meant in meanings,
            "as transcribed": meant == transcribed,
        }
        found.append(Candidate(text, frozenset([meant]), features))
    return found


@lru_cache(256)
def _is_common_word(reply: str) -> bool:
    return reply in recognition.NON_ANSWERS or (reply.islower() and meaning(reply) is not None)


def _spotted(hearings: Sequence[Evidence]) -> Floats:
    scores: Floats = np.mean([spotter.spot(hearing.samples) for hearing in hearings], axis=0)
    scores -= np.logaddexp.reduce(scores)
    return scores


def _as_spotted(spotted: Floats, text: str) -> dict[str, float]:
    place = spotter.place_of(text)
    is_word = place != spotter.ANYTHING_ELSE
    among_words = spotted[place] - np.logaddexp.reduce(spotted[: spotter.ANYTHING_ELSE])
    return {
        "known to the spotter": is_word,
        "spotted": max(spotted[place], -8),
        "spotted among its words": max(among_words, -8) if is_word else 0,
    }


def _said_twice(doubled: Evidence, texts: list[str]) -> list[dict[str, float]]:
    costs = doubled.track.costs([pronounce(text) * 2 for text in texts]) / 2
    fits = doubled.fits([[f"{text},", text.lower()] for text in texts])
    return [
        {"cost said twice": min(cost, 30), "score said twice": max(sum(fit.parts) + fit.stop, -40)}
        for cost, fit in zip(costs, fits, strict=True)
    ]


def _costs(heard: Evidence, texts: list[str]) -> Floats:
    """Each text in whichever accent fits best."""
    ways = [
        (place, pronounce(said), _ACCENT_COST * (said != text))
        for place, text in enumerate(texts)
        for said in (text, *_accented(text))
    ]
    costs = np.full(len(texts), np.inf, np.float32)
    places, sounds, extra = zip(*ways, strict=True)
    np.minimum.at(costs, list(places), heard.track.costs(sounds) + extra)
    return costs


def _accented(text: str) -> list[str]:
    forms = recognition.ACCENTED
    return [text.replace(word, form) for word in text.split() for form in forms.get(word, ())]
