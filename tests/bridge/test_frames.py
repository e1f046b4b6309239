import json
import random
import struct

import numpy as np
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from lapel_bridge.protocol import device, frames
from lapel_bridge.protocol.frames import Decoder, Frame
from lapel_bridge.protocol.messages import Microphone
from tests.bridge.helpers import FIRMWARE
from tests.bridge.vectors import check_vectors

awkward = st.lists(st.sampled_from(b"\xc0\xdb\xdc\xdd\x00"), max_size=20).map(bytes)
some_bytes = st.binary(max_size=60) | awkward
words = st.integers(0, 2**32 - 1)
some_frames = st.builds(Frame, st.integers(0, 255), words, words, some_bytes)


def test_the_published_vectors_hold():
    assert check_vectors(FIRMWARE / "vectors.json", frames, device) == 42


def test_every_kind_of_frame_has_a_vector():
    vectors = json.loads((FIRMWARE / "vectors.json").read_text())["frames"]
    kinds = {name for name in vars(frames) if name.isupper() and name[0] != "_"}
    for name in kinds - {"VERSION", "MAX_PAYLOAD"}:
        assert any(v["name"].startswith(name) and v["kind"] == vars(frames)[name] for v in vectors)


@given(st.lists(st.tuples(some_bytes, some_frames), max_size=5), st.integers(1, 50))
def test_frames_survive_any_noise_between_them_and_any_cutting(sent, size):
    stream = b"".join(noise + frame.encode() for noise, frame in sent)
    decoder = Decoder()
    found = [f for at in range(0, len(stream), size) for f in decoder.feed(stream[at : at + size])]
    assert [vars(frame) for frame in found] == [vars(frame) for _, frame in sent]


def test_a_damaged_frame_is_never_taken_for_another():
    rng = random.Random(1)
    decoder = Decoder()
    for number in range(10_000):
        frame = Frame(frames.INVOKE, 0xC0DB, number, rng.randbytes(rng.randrange(40)))
        data = bytearray(frame.encode())
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(data))
            data[at : at + rng.randrange(3)] = rng.randbytes(rng.randrange(3))
        found = decoder.feed(bytes(data) + frame.encode())
        assert found
        assert all(vars(other) == vars(frame) for other in found)


def test_an_endless_frame_takes_bounded_memory():
    decoder = Decoder(max_payload=256)
    for _ in range(1000):
        assert decoder.feed(b"x" * 100) == []
        assert decoder.waiting < 600
    assert len(decoder.feed(Frame(frames.PING, 1, 1).encode())) == 1


def test_the_largest_payload_passes_even_if_every_byte_is_escaped_and_no_larger_one():
    def passes(payload):
        return bool(Decoder().feed(Frame(frames.SOUND, 1, 1, payload).encode()))

    assert passes(b"\xc0" * frames.MAX_PAYLOAD)
    assert not passes(b"x" * (frames.MAX_PAYLOAD + 1))


@given(st.lists(st.tuples(st.integers(0, 0x2A), st.integers(0, 2), st.integers(0, 6), some_bytes)))
def test_no_run_of_frames_crashes_a_device(sent):
    written = []
    wearable = device.Device(written.append, {})
    for fields in sent:
        wearable.receive(Frame(*fields).encode())
        wearable.tick(300)
    wearable.receive(Frame(frames.HELLO, 7, 1, b"\x01").encode())
    assert written[-2] == Frame(frames.ACK, 7, 1).encode()


def test_mulaw_is_expanded_as_libsndfile_does_it(tmp_path):
    codes = bytes(range(256))
    (tmp_path / "codes").write_bytes(codes)
    expected, _ = soundfile.read(
        tmp_path / "codes",
        format="RAW",
        subtype="ULAW",
        channels=1,
        samplerate=8000,
        dtype=np.int16,
    )
    sound = Microphone(8000, "mulaw").read(codes)
    assert (struct.unpack("<256h", sound.pcm), sound.rate) == (tuple(expected), 8000)
