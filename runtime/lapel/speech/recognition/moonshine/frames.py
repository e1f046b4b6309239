"""The words that may stand around a name: the transcript's own, and the usual ones."""

import re
from dataclasses import dataclass, replace

import numpy as np

from lapel.locales.en import calling, labels, recognition, texting
from lapel.speech.recognition.moonshine.directory import Directory
from lapel.speech.recognition.moonshine.evidence import Evidence
from lapel.speech.recognition.moonshine.network import Floats
from lapel.speech.recognition.moonshine.pronounce import Sounds, pronounce
from lapel.speech.recognition.transcripts import Slot

_WORD = re.compile(r"[\s,]*\S*[^\s,.:;!?]")
_LONGEST_NAME = 5
"""In words of the transcript, which breaks a name that it does not know into several."""
_WORST_OPENING = 12
_WORSE_OPENING = 5
_MOST_OPENINGS = 3
_MOST_DICTATIONS = 2


@dataclass(frozen=True)
class Frame:
    """One opening, and the endings that may follow the name after it."""

    opening: str
    endings: list[str]
    is_message: bool
    start: Floats
    ends: Floats

    def around(self, name: str, ending: int) -> str:
        return f"{self.opening} {name}{self.endings[ending]}".strip()


def with_dictated_endings(heard: Evidence, frame: Frame, directory: Directory) -> Frame:
    """A misheard name spoils the words after it, as in "text shall nine running late".

    So the decoder hears the message again, after each name that could open it.
    """
    anything = np.zeros_like(frame.start)
    openings = [
        f"{frame.opening} {directory.names[sounds][0].said}"
        for sounds in directory.search(
            heard.track.forgiving, frame.start, anything, _MOST_DICTATIONS
        )
    ]
    endings = [heard.dictation(opening).text for opening in openings]
    ends = np.vstack([frame.ends, _ends(heard, endings)])
    return replace(frame, endings=frame.endings + endings, ends=ends)


def _usual(frames: tuple[str, ...]) -> dict[str, list[str]]:
    endings: dict[str, list[str]] = {}
    for frame in frames:
        opening, ending = frame.split(" {name}")
        endings.setdefault(opening.capitalize(), []).append(ending)
    return endings


_CALLS, _MESSAGES = _usual(calling.CALL_FRAMES), _usual(texting.MESSAGE_FRAMES)


def pronounce_ending(ending: str) -> Sounds:
    """A leading "'s" is said as the end of the name, not as the letter."""
    for mark in recognition.POSSESSIVES:
        if ending.startswith(mark):
            return pronounce(recognition.POSSESSIVE_RHYME)[-1:] + pronounce(ending[len(mark) :])
    return pronounce(ending)


def is_usual_ending(ending: str) -> bool:
    usual = {*recognition.USUAL_ENDINGS, *(each for endings in _CALLS.values() for each in endings)}
    return pronounce(ending) in map(pronounce, usual)


def likely_frames(heard: Evidence, own: Slot | None, *, usual: bool, bare: bool) -> list[Frame]:
    """The few whose openings fit. `bare` allows a name alone, as the answer to "Who?"."""
    wordings: dict[tuple[str, bool], list[str]] = {}
    if own:
        wordings[own.before.strip(), own.is_message] = _own_endings(own)
    if bare:
        wordings["", False] = [""]
    if usual:
        for opening, endings in _CALLS.items():
            wordings.setdefault((opening, False), []).extend(endings)
        for opening, endings in _MESSAGES.items():
            wordings.setdefault((opening, True), _message_endings(heard, opening, endings))

    openings = list(wordings)
    starts = heard.track.forgiving.forward([pronounce(opening) for opening, _ in openings])
    costs = -starts.max(axis=1)
    worst = min(_WORST_OPENING, costs[bare + bool(own) :].min(initial=np.inf) + _WORSE_OPENING)
    costs[: bare + bool(own)] = -1  # these are always tried
    frames: list[Frame] = []
    seen = set()
    for place in np.argsort(costs, kind="stable"):
        opening, is_message = openings[place]
        if costs[place] > worst or len(frames) == _MOST_OPENINGS:
            break
        if (sounds := pronounce(opening)) in seen:
            continue
        seen.add(sounds)
        endings = wordings[opening, is_message]
        if not is_message and ("" in endings or not pronounce(endings[0])):
            endings = [*endings, *labels.ENDINGS]
        endings = list(dict.fromkeys(endings))
        ends = _ends(heard, endings)
        frames.append(Frame(opening, endings, is_message, starts[place], ends))
    return frames


def _own_endings(own: Slot) -> list[str]:
    """Where a misheard name stops and a message starts is only the parser's guess."""
    return [own.after, *(_tails(f" {own.name}{own.after}") if own.is_message else ())]


def _message_endings(heard: Evidence, opening: str, endings: list[str]) -> list[str]:
    """The message is the transcript's, less the words that stood for the opening and the name."""
    rest = " ".join(heard.transcript.split()[len(opening.split()) - 1 :])
    return [*endings, *_tails(rest)]


def _tails(text: str) -> list[str]:
    return [text[word.end() :] for word in list(_WORD.finditer(text))[:_LONGEST_NAME]]


def _ends(heard: Evidence, endings: list[str]) -> Floats:
    return heard.track.forgiving.backward(list(map(pronounce_ending, endings)))
