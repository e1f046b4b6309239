"""Where an utterance begins and ends. Pure: its only clock is the frames that it is given."""

from enum import Enum, auto

from lapel.config.device import ListeningSettings

FRAME = 512
FRAME_SECONDS = 0.032

_SPEECH, _STILL_SPEECH = 0.5, 0.3  # probabilities at which speech starts, and goes on
_ONSET = 0.06  # a knock or a click is shorter
_BREATH = 0.16  # a silence that may be the end, and is worth decoding in
_CLICK = 0.4  # a longer press is held to talk
_RELEASE_TAIL = 0.2  # people let go during their last syllable
_WAKE_TAIL = 0.2  # the wake word may be noticed a little before it is over


class Activation(Enum):
    BUTTON = auto()
    WAKE_WORD = auto()
    QUESTION = auto()


class Cue(Enum):
    SPEECH = auto()  # it has begun, or goes on after a pause
    PAUSE = auto()
    END = auto()
    NOTHING_SAID = auto()
    TOO_LONG = auto()


class Endpointer:
    """Follows one activation, up to `END`, `NOTHING_SAID` or `TOO_LONG`."""

    def __init__(self, activation: Activation, settings: ListeningSettings, wait: float) -> None:
        self.activation = activation
        self.begun = False
        self.talking = False
        self.broken_off = False
        """The sound stopped coming in mid-word, and not because a held button was let go."""
        self._settings = settings
        self._wait = wait
        self._holding = False
        # All in seconds.
        self._elapsed = self._length = self._voiced = self._quiet = 0.0
        self._held = self._released = 0.0

    def press_again(self) -> None:
        """A further press ends the utterance at its release, however short it is."""
        self._holding = True
        self._released = 0.0

    def step(self, speech: float | None, held: bool = False) -> Cue | None:
        """Take a frame's probability of speech, None if it never came, and the button's state."""
        in_mid_word = self._voiced > 0 and not self._holding
        self.broken_off = speech is None and (self.broken_off or in_mid_word)
        self._elapsed += FRAME_SECONDS
        self._length += FRAME_SECONDS * self.begun
        self._held += FRAME_SECONDS * held
        self._holding |= self._held >= _CLICK
        self._released = 0 if held else self._released + FRAME_SECONDS
        change = self._follow(speech or 0)
        return change or self._ending(held)

    def _follow(self, speech: float) -> Cue | None:
        if self.activation is Activation.WAKE_WORD and self._elapsed < _WAKE_TAIL:
            return None
        if speech >= (_STILL_SPEECH if self.begun else _SPEECH):
            self._voiced, self._quiet = self._voiced + FRAME_SECONDS, 0
        else:
            self._voiced, self._quiet = 0, self._quiet + FRAME_SECONDS
        if not self.talking and self._voiced >= (FRAME_SECONDS if self.begun else _ONSET):
            self.begun = self.talking = True
            return Cue.SPEECH
        if self.talking and self._quiet >= _BREATH:
            self.talking = False
            return Cue.PAUSE
        return None

    def _ending(self, held: bool) -> Cue | None:
        let_go = self._holding and not held
        if not self.begun:
            patience = self._settings.max_seconds if held else self._wait
            gave_up = self._released >= _RELEASE_TAIL if let_go else self._elapsed >= patience
            return Cue.NOTHING_SAID if gave_up else None
        if let_go and (not self.talking or self._released >= _RELEASE_TAIL):
            return Cue.END
        if not held and self._quiet >= self._settings.pause:
            return Cue.END
        if self._length >= self._settings.max_seconds and (self.talking or held):
            return Cue.TOO_LONG
        return None
