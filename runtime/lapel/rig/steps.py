"""One step of a scenario: an action and its expected result."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from lapel.core.errors import LapelError
from lapel.core.hearing import Reading
from lapel.rig.expect import Expect, quoted
from lapel_bridge.sim.modem.faults import Fault

Link = Literal["modem", "display"]

NOISES = ("white", "pink", "babble")
_UTTERANCES = ("say", "speak", "wav", "hear")
_ACTIONS = (*_UTTERANCES, "press", "ring", "text", "far_end", "fault", "drop", "restore", "wait")
_MAX_SECONDS = 3600


@dataclass(frozen=True)
class Incoming:
    sender: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Step:
    say: str | None = None
    speak: str | None = None
    wav: Path | None = None
    hear: tuple[Reading, ...] | None = None
    """In place of sound, what a recogniser made of it."""
    press: Literal["click", "tap", "hold"] | None = None
    ring: str | None = None
    text: Incoming | None = None
    far_end: Literal["answer", "busy", "no-answer", "hang-up"] | None = None
    fault: str | None = None
    drop: Link | None = None
    restore: Link | None = None
    wait: float | None = None

    voice: str | None = None
    noise: str | None = None
    snr: float | None = None
    seed: int | None = None
    device: str | None = None
    timeout: float | None = None
    expect: Expect | None = None

    def __post_init__(self) -> None:
        if len(actions := self._actions) > 1:
            raise ValueError(f"{actions[0]} cannot go with {actions[1]}; make them two steps")
        if self.expect and not self.expect.given:
            raise ValueError("expect is empty, so it cannot fail; fill it in or remove it")
        self._check_sound()
        self._check_values()

    @property
    def action(self) -> str | None:
        """The key that says what is done. None for a step that only watches."""
        return next(iter(self._actions), None)

    @property
    def is_empty(self) -> bool:
        return not (self.action or self.expect)

    @property
    def is_utterance(self) -> bool:
        return self.action in _UTTERANCES

    @property
    def has_sound(self) -> bool:
        return self.action in ("speak", "wav")

    @property
    def simulator(self) -> Link | None:
        """The link that must be a simulator for the rig to do this."""
        if self.action in ("ring", "text", "far_end", "fault"):
            return "modem"
        return "display" if self.press == "hold" else self.drop or self.restore

    def __str__(self) -> str:
        if self.action is None:
            return "watch"
        value = getattr(self, self.action)
        match self.action:
            case "say" | "speak":
                value = quoted(value)
            case "wav":
                value = value.name
            case "hear":
                value = " or ".join(quoted(reading.text) for reading in value) or "nothing"
            case "ring":
                value = f"from {value or 'a withheld number'}"
            case "text":
                value = f"{quoted(value.text)} from {value.sender}"
            case "wait":
                value = f"{value:g} s"
        manner = [
            self.voice and f"as {self.voice}",
            self.noise and f"in {Path(self.noise).name} noise at {self.snr:g} dB",
            self.press == "hold" and "holding the button",
        ]
        return " ".join([f"{self.action} {value}", *(each for each in manner if each)])

    @property
    def _actions(self) -> list[str]:
        given = [key for key in _ACTIONS if getattr(self, key) is not None]
        return [key for key in given if key != "press" or self.press != "hold"]

    def _check_sound(self) -> None:
        if self.press == "hold" and not self.has_sound:
            raise ValueError('press = "hold" lasts while something is said; add speak or wav')
        if self.voice is not None and self.speak is None:
            raise ValueError("voice goes with speak, since say is typed; use speak")
        if self.noise is not None and not self.has_sound:
            raise ValueError("noise goes with speak or wav, since say is typed; use one of those")
        if self.noise is None and (self.snr, self.seed) != (None, None):
            raise ValueError("snr and seed go with noise; add it")
        if self.noise is not None:
            if self.noise not in NOISES and not self.noise.lower().endswith(".wav"):
                raise ValueError(f"noise must be {', '.join(NOISES)} or a .wav file")
            if self.snr is None or not -30 <= self.snr <= 100:
                raise ValueError("snr must be given with noise, from -30 to 100 dB")

    def _check_values(self) -> None:
        if self.speak is not None and not re.search(r"\w", self.speak):
            raise ValueError("speak has no words; add some")
        if self.seed is not None and self.seed < 0:
            raise ValueError("seed must be 0 or more")
        if self.ring and not re.fullmatch(r"\+?[0-9]{1,20}", self.ring):
            raise ValueError(
                'ring must be digits, as in "+12025550101", or "" for a withheld number'
            )
        for key in ("wait", "timeout"):
            if (seconds := getattr(self, key)) is not None and not 0 < seconds <= _MAX_SECONDS:
                raise ValueError(f"{key} must be above 0 and at most {_MAX_SECONDS} seconds")
        if self.expect and self.expect.heard and not self.is_utterance:
            raise ValueError("expect.heard needs something to hear; add say, speak or wav")
        if self.fault is not None:
            try:
                Fault.parse(self.fault)
            except LapelError as error:
                raise ValueError(f"fault is wrong: {error}") from error
