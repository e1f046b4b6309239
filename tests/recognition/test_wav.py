import io
import os

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from lapel.core.errors import LapelError
from lapel.speech.wav import MAX_BYTES, MAX_SECONDS, RATE, decode_wav, read_wav, write_wav


def tone(rate, seconds=0.25):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)


def wav(samples, rate=RATE, subtype="PCM_16", kind="WAV"):
    soundfile.write(file := io.BytesIO(), samples, rate, subtype, format=kind)
    return file.getvalue()


def is_the_tone(samples):
    assert samples.dtype == np.float32
    return np.allclose(samples[200:3800], tone(RATE)[200:3800], atol=0.03)


@pytest.mark.parametrize("rate", [8_000, 11_025, 16_000, 22_050, 44_100, 48_000, 96_000])
@pytest.mark.parametrize("channels", [1, 2, 6])
def test_any_usual_rate_and_channel_count_becomes_16_khz_mono(rate, channels):
    assert is_the_tone(decode_wav(wav(np.tile(tone(rate)[:, None], channels), rate)))


@pytest.mark.parametrize("depth", ["PCM_U8", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW"])
@pytest.mark.parametrize("kind", ["WAV", "WAVEX"])
def test_any_usual_depth_is_read(depth, kind):
    assert is_the_tone(decode_wav(wav(tone(RATE), subtype=depth, kind=kind)))


@pytest.mark.parametrize("length", [0, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_wrong_length_in_the_header_is_ignored(length):
    data = bytearray(wav(tone(RATE)))
    data[4:8] = data[40:44] = length.to_bytes(4, "little")
    assert is_the_tone(decode_wav(bytes(data)))


def test_channels_in_opposite_phase_do_not_cancel():
    assert is_the_tone(decode_wav(wav(np.stack([tone(RATE), -0.99 * tone(RATE)], axis=1))))


def test_samples_that_are_not_numbers_become_silence_and_large_ones_are_scaled():
    samples = np.array([np.nan, np.inf, 16_000, -32_000])
    assert decode_wav(wav(samples, subtype="FLOAT")).tolist() == [0, 0, 0.5, -1]


def test_a_file_with_no_samples_is_empty():
    assert len(decode_wav(wav(np.zeros((0, 2)), 44_100))) == 0


def test_what_is_written_is_read_back(tmp_path):
    write_wav(tmp_path / "tone.wav", tone(22_050).astype(np.float32), 22_050)
    assert is_the_tone(read_wav(tmp_path / "tone.wav"))


def test_too_long_a_recording_is_refused():
    assert len(decode_wav(wav(np.zeros(MAX_SECONDS * RATE)))) == MAX_SECONDS * RATE
    with pytest.raises(LapelError, match="longer than 30 seconds"):
        decode_wav(wav(np.zeros(MAX_SECONDS * RATE + 1)))


def test_what_is_not_a_wav_file_is_refused_with_its_path_and_the_cause(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "text").write_text("hello")
    with (tmp_path / "huge").open("wb") as huge:
        huge.truncate(MAX_BYTES + 1)
    causes = {
        "absent": "No such file",
        "pipe": "not a regular file",
        ".": "not a regular file",
        "text": "not a readable WAV",
        "huge": "larger than 100 MB",
        "nul\0": "not a valid path",
    }
    for name, cause in causes.items():
        with pytest.raises(LapelError, match=cause) as refusal:
            read_wav(tmp_path / name)
        assert str(tmp_path) in str(refusal.value)


def test_a_folder_that_is_missing_is_named_when_writing(tmp_path):
    with pytest.raises(LapelError, match="cannot be written"):
        write_wav(tmp_path / "absent" / "out.wav", np.zeros(1, np.float32))


@given(st.dictionaries(st.integers(0, 47), st.integers(0, 255), max_size=4), st.integers(0, 400))
def test_a_damaged_header_gives_usable_samples_or_a_plain_refusal(damage, length):
    data = bytearray(wav(tone(RATE, 0.01)))
    for index, byte in damage.items():
        data[index] = byte
    try:
        samples = decode_wav(bytes(data[:length]))
    except LapelError as refusal:
        assert ";" in str(refusal)
    else:
        assert samples.ndim == 1
        assert np.isfinite(samples).all()
