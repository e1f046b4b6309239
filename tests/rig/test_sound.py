import numpy as np
import pytest

from lapel.core.errors import LapelError
from lapel.rig.sound import mixed, noise, sound_of
from lapel.rig.steps import NOISES, Step
from lapel.speech.wav import RATE, write_wav
from tests.rig.helpers import CLIP
from tests.support import program

TONE = (0.05 * np.sin(np.arange(RATE) * 0.2)).astype(np.float32)


@pytest.mark.parametrize("kind", [*NOISES, str(CLIP)])
def test_noise_is_seeded_and_laid_at_the_ratio_to_the_speech_while_it_sounds(kind):
    speech = np.concatenate([TONE, np.zeros(3 * RATE, np.float32)])
    first, again, other = (noise(kind, len(speech), seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    added = mixed(speech, first, 10) - speech
    assert 10 * np.log10(np.mean(TONE**2) / np.mean(added**2)) == pytest.approx(10, abs=0.1)


def test_each_noise_has_its_own_spectrum():
    def tilt(kind):
        """Decibels by which the octave from 4 kHz outweighs the one from 250 Hz."""
        power = np.abs(np.fft.rfft(noise(kind, 4 * RATE, 0))) ** 2
        return 10 * np.log10(power[16_000:32_000].sum() / power[1000:2000].sum())

    assert tilt("white") == pytest.approx(12, abs=1)
    assert tilt("pink") == pytest.approx(0, abs=1)
    assert tilt("babble") < -20


def test_loud_noise_is_not_clipped():
    assert np.abs(mixed(TONE * 20, noise("white", RATE, 0), -20)).max() <= 1


def test_the_default_voice_speaks():
    sound = sound_of(Step(speak="Call Alice."))
    assert RATE < len(sound) < 4 * RATE and np.abs(sound).max() > 0.1


def test_silent_noise_and_unknown_voices_are_refused(tmp_path):
    program("flite")
    write_wav(tmp_path / "quiet.wav", np.zeros(RATE, np.float32))
    with pytest.raises(LapelError, match="is silent"):
        sound_of(Step(wav=CLIP, noise=str(tmp_path / "quiet.wav"), snr=5))
    with pytest.raises(LapelError, match="use 'slt'"):
        sound_of(Step(speak="Hello", voice="flite:sltt"))
