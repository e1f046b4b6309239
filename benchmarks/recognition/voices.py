"""Synthetic speech from a voice named "ENGINE:NAME", cached on disk."""

import hashlib
import json
import os
import random
import re
import subprocess
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download

from benchmarks.recognition.data import CACHE
from lapel.speech.wav import read_wav, write_wav

KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"
# What Kokoro's voices of other languages may make of an English sound.
_ACCENTS = {
    "θ": "t s f", "ð": "d z", "ɹ": "r ɾ ʁ", "(?<![aeɔ])ɪ": "i", "ʌ": "a ɔ", "æ": "a", "oʊ": "o",
    "eɪ": "e ej", "aɪ": "aj", "ɚ": "ɛɾ",
}  # fmt: skip


def wav_path(text, voice):
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    return CACHE / "speech" / voice.replace(":", "-") / f"{digest}.wav"


def speech(text, voice):
    path = wav_path(text, voice)
    if not path.exists():
        engine, name = voice.split(":")
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        ENGINES[engine](text, name, draft)
        draft.replace(path)
    return read_wav(path)


def flite(text, name, path):
    subprocess.run(["flite", "-voice", name, "-t", text, "-o", path], check=True)


def espeak(text, name, path):
    subprocess.run(["espeak-ng", "-v", name, "-s", "160", "-w", path, "--", text], check=True)


def festival(text, name, path):
    command = ["text2wave", "-eval", f"(voice_{name})", "-o", path]
    subprocess.run(command, input=text.encode("ascii", "ignore"), check=True)


def pico(text, name, path):
    from py_nanotts import NanoTTS

    pcm = NanoTTS().speak(text, voice=name)
    write_wav(path, np.frombuffer(pcm, np.int16) / np.float32(32768))


def piper(text, name, path):
    """Piper draws random numbers, and only a new session can seed them.

    A session that serves one utterance is not worth the time to optimise.
    """
    onnxruntime.set_seed(zlib.crc32(text.encode()) >> 1)
    voice = _piper_voice(name)
    audio = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text)])
    write_wav(path, audio, voice.config.sample_rate)


def kokoro(text, name, path):
    """Words between slashes are IPA. KOKORO_VOICES is `voices` in the maker's package kokoro-js."""
    session, vocabulary, phonemiser = _kokoro_model()
    rng, dialect = random.Random(text + name), "en" if name.startswith("b") else "en-us"

    def read(words):
        return " ".join(map("".join, phonemiser.phonemize(dialect, words)))

    parts = re.split("/([^/]+)/", text)
    parts[::2] = [read(part) if part.strip(" .,?") else part for part in parts[::2]]
    ipa = re.sub(r" +([.,? ])", r"\1", " ".join(parts).strip()).replace(" ˈɛs ", "z ")
    for english, accented in _ACCENTS.items():
        if name[0] not in "ab" and rng.random() < 0.6:
            ipa = re.sub(english, rng.choice(accented.split()), ipa)
    ids = [vocabulary[sound] for sound in ipa if sound in vocabulary]
    styles = np.fromfile(Path(os.environ["KOKORO_VOICES"], f"{name}.bin"), np.float32)
    feed = {
        "input_ids": np.array([[0, *ids, 0]]),
        "style": styles.reshape(-1, 1, 256)[len(ids)],
        "speed": np.array([rng.uniform(0.95, 1.3)], np.float32),
    }
    write_wav(path, session.run(None, feed)[0].ravel(), 24_000)


ENGINES = {engine.__name__: engine for engine in (flite, espeak, festival, pico, piper, kokoro)}


def _session(path, *, optimised=True):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if not optimised:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options)


def _piper_voice(name):
    from piper import PiperConfig, PiperVoice

    model, settings = _piper_files(name)
    config = PiperConfig.from_dict(json.loads(settings.read_text()))
    return PiperVoice(session=_session(model, optimised=False), config=config)


@cache
def _piper_files(name):
    stem = f"en/{name.replace('-', '/')}/{name}.onnx"
    return [Path(hf_hub_download("rhasspy/piper-voices", stem + end)) for end in ("", ".json")]


@cache
def _kokoro_model():
    from piper.phonemize_espeak import EspeakPhonemizer

    tokeniser = json.loads(Path(hf_hub_download(KOKORO, "tokenizer.json")).read_text())
    session = _session(hf_hub_download(KOKORO, "onnx/model.onnx"))
    return session, tokeniser["model"]["vocab"], EspeakPhonemizer()
