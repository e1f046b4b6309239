"""The sound of a step: a voice or a file, mixed with noise. Blocking."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lapel.core.errors import LapelError
from lapel.core.tables import suggest
from lapel.rig.steps import NOISES, Step
from lapel.speech.tts.voice import load_voice
from lapel.speech.tts.voice_files import DEFAULT_VOICE
from lapel.speech.wav import MAX_SECONDS, RATE, Samples, read_wav

_MARGIN = np.zeros(RATE // 4, np.float32)
_FRAME = RATE // 50
_TALKERS = 6
_PROGRAM_SECONDS = 60

_piper = cache(load_voice)


def sound_of(step: Step) -> Samples:
    if step.wav:
        sound = read_wav(step.wav)
    else:
        speech = synthesise(step.speak or "", step.voice or DEFAULT_VOICE)
        sound = np.concatenate([_MARGIN, speech, _MARGIN])
    if len(sound) > MAX_SECONDS * RATE:
        raise LapelError(f"That takes over {MAX_SECONDS} seconds to say; make it shorter.")
    if step.noise is None or step.snr is None:
        return sound
    return mixed(sound, noise(step.noise, len(sound), step.seed or 0), step.snr)


def synthesise(text: str, voice: str) -> Samples:
    """`voice` is a Piper voice's name or folder, or "flite:NAME"."""
    engine, _, name = voice.partition(":")
    return _flite(text, name) if engine == "flite" else _piper(voice).synthesise(text)


def noise(kind: str, length: int, seed: int) -> Samples:
    """`kind` is one of `NOISES`, or a file, which is looped from a place that the seed picks."""
    rng = np.random.default_rng(seed)
    if kind not in NOISES:
        recorded = read_wav(kind)
        if not recorded.any():
            raise LapelError(f"The noise in {kind} is silent; choose another file.")
        return np.resize(np.roll(recorded, rng.integers(len(recorded))), length)
    length = max(length, RATE)
    if kind == "babble":
        crowd: Samples = np.sum([_talker(length, rng) for _ in range(_TALKERS)], axis=0)
        return crowd
    white = rng.standard_normal(length)
    if kind == "pink":
        hertz = np.fft.rfftfreq(length, 1 / RATE)
        white = np.fft.irfft(np.fft.rfft(white) * (hertz >= 20) / np.sqrt(hertz + 1e-9), length)
    return white.astype(np.float32)


def mixed(speech: Samples, noise: Samples, snr: float) -> Samples:
    """The ratio is that of the speech while it sounds, so pauses do not lower the noise."""
    frames = speech[: len(speech) // _FRAME * _FRAME].reshape(-1, _FRAME)
    powers = np.square(frames).mean(axis=1)
    noise = noise[: len(speech)]
    if not (powers.any() and noise.any()):
        raise LapelError("Silence has no signal-to-noise ratio; use a sound that can be heard.")
    level = powers[powers > powers.max() / 1000].mean()
    mix = speech + noise * np.sqrt(level / np.square(noise).mean() / 10 ** (snr / 10))
    unclipped: Samples = (mix / np.abs(mix).max(initial=1)).astype(np.float32)
    return unclipped


def _talker(length: int, rng: np.random.Generator) -> Samples:
    """No words: syllables of a buzz at a voice's pitch, each through a vowel's two resonances."""
    pitch = rng.uniform(95, 230)
    syllables: list[NDArray[np.float64]] = []
    while sum(each.size for each in syllables) < length:
        size = int(RATE * rng.uniform(0.12, 0.3))
        glide = pitch * np.linspace(rng.uniform(0.85, 1.15), rng.uniform(0.85, 1.15), size)
        buzz = np.cumsum(glide / RATE) % 1 - 0.5 + 0.05 * rng.standard_normal(size)
        hertz = np.fft.rfftfreq(size, 1 / RATE)
        formants = rng.uniform(300, 800), rng.uniform(900, 2400)
        vowel = sum(1 / (1 + np.square((hertz - centre) / 120)) for centre in formants)
        syllable = np.fft.irfft(np.fft.rfft(buzz) * vowel, size)
        syllables.append(syllable * np.hanning(size) * rng.uniform(0.2, 1))
    return np.concatenate(syllables)[:length].astype(np.float32)


def _flite(text: str, name: str) -> Samples:
    if not (program := shutil.which("flite")):
        raise LapelError("The voice needs flite; install it with 'sudo apt install flite'.")
    # It would take an unknown name for a path or URL, and then use its default voice.
    voices = _run(program, "-lv").partition(":")[2].split()
    if name not in voices:
        raise LapelError(f"flite has no voice {name!r}; {suggest(name, voices)}.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "speech.wav")
        _run(program, "-voice", name, "-t", text, "-o", str(path))
        return read_wav(path)


def _run(*command: str) -> str:
    try:
        return subprocess.check_output(command, text=True, timeout=_PROGRAM_SECONDS)
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        raise LapelError("flite could not speak that; use plainer words.") from error
