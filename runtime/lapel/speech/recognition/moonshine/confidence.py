"""Turns the features of candidates into probabilities. Fitted by training/fit_confidence.py."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

WEIGHTS = Path(__file__).with_name("confidence.json")


@dataclass(frozen=True)
class Candidate:
    text: str
    means: frozenset[str]
    """The contacts that it names, or the answer that it gives."""
    features: dict[str, float]
    name: str = ""
    ending: str = ""
    """What follows the name."""
    is_message: bool = False


class Confidence:
    """Each candidate gets a score from a small network, and "none of them" scores 0."""

    def __init__(self, task: str) -> None:
        saved = json.loads(WEIGHTS.read_text(encoding="utf-8"))[task]
        self._features: list[str] = list(saved["hidden"])
        self._hidden = np.array(list(saved["hidden"].values()))
        self._bias, self._output = np.array(saved["bias"]), np.array(saved["output"])
        self._direct = np.array([saved["direct"][name] for name in self._features])
        self._offset: float = saved["offset"]

    def rank(self, candidates: list[Candidate]) -> list[tuple[Candidate, float]]:
        """Best first. Candidates that mean the same pool their probability under the best."""
        if not candidates:
            return []
        values = np.array([[each.features[name] for name in self._features] for each in candidates])
        hidden = np.tanh(values @ self._hidden + self._bias)
        scores = hidden @ self._output + values @ self._direct + self._offset
        probabilities = np.exp(scores - np.logaddexp.reduce(scores, initial=0))
        best: dict[frozenset[str], Candidate] = {}
        pooled: dict[frozenset[str], float] = {}
        for index in np.argsort(-probabilities):
            means = candidates[index].means
            best.setdefault(means, candidates[index])
            pooled[means] = pooled.get(means, 0) + float(probabilities[index])
        return sorted(((best[means], pooled[means]) for means in best), key=lambda pair: -pair[1])


@cache
def confidence(task: Literal["names", "replies"]) -> Confidence:
    return Confidence(task)
