import asyncio
import copy

import numpy as np
import pytest

from lapel.core.errors import LapelError
from lapel.speech.audio.playback import Track
from lapel.speech.audio.speaker import open_speaker
from lapel.speech.audio.tones import Tone
from lapel.speech.tts.phrase_cache import PhraseCache
from lapel.speech.tts.voice_files import VoiceFiles
from lapel.speech.wav import read_wav
from tests.audio.helpers import level, recording, says, sine
from tests.support import until

LONG = "This is a long reply, which goes on and on. " * 20


@pytest.fixture
def fresh_voice(voice, tmp_path):
    """The loaded voice with an empty phrase cache, and a list of what it synthesises."""
    voice.load()
    fresh = copy.copy(voice)
    fresh.files, fresh.asked = VoiceFiles(tmp_path), []
    fresh.stream = lambda text: fresh.asked.append(text) or voice.stream(text)
    return fresh


async def test_replies_go_to_numbered_files_that_outlast_a_restart(voice, tmp_path):
    for replies in ["Good morning.", "Yes."], ["No."]:
        speaker = await open_speaker(f"wav:{tmp_path}/out", voice)
        speaker.tone(Tone.DONE)
        assert all(await asyncio.gather(*map(speaker.say, replies)))
        await speaker.close()
    files = sorted((tmp_path / "out").iterdir())
    assert [file.name for file in files] == ["0001.wav", "0002.wav", "0003.wav"]
    assert says(read_wav(files[0]), "good morning")


async def test_the_volume_scales_the_sound_and_stays_in_range(fresh_voice, tmp_path):
    fresh_voice.stream = lambda text: iter([np.full(5000, 0.5, "f")])
    speaker = await open_speaker(f"wav:{tmp_path}", fresh_voice)
    for speaker.volume in (150, 50, -1):
        await speaker.say("Yes.")
    await speaker.close()
    levels = [np.median(read_wav(file)) for file in sorted(tmp_path.glob("*.wav"))]
    assert levels == pytest.approx([0.5, 0.125, 0], abs=0.001)


@pytest.mark.parametrize("spec", ["wav:", "wav:/dev/null/out"])
async def test_an_unusable_folder_is_refused_at_the_start(voice, spec):
    with pytest.raises(LapelError, match="folder"):
        await open_speaker(spec, voice)


async def test_an_unknown_speaker_is_refused_with_the_names_that_exist(loopback, voice):
    with pytest.raises(LapelError, match=r"no speaker called 'Jabra'.*'pulse'"):
        await open_speaker("Jabra", voice)


async def test_only_fixed_phrases_are_cached_and_they_are_not_synthesised_again(
    loopback, fresh_voice
):
    phrases = ["Call", "Calling", "Which one?"]
    speaker = await open_speaker("pulse", fresh_voice, phrases)
    await speaker.prepared()
    await speaker.close()
    fresh_voice.asked.clear()
    cache = PhraseCache(fresh_voice, phrases)
    assert not cache.missing()
    for text in "Calling Al. Which one?", "Which one?", "Callum.":
        assert list(cache.stream(text))
    assert fresh_voice.asked == ["Al.", "Callum."]
    assert len(list(fresh_voice.files.phrases.iterdir())) == len(phrases)


async def test_a_sound_is_played_to_its_very_end(speaker):
    async with recording() as record:
        speaker.tone(Tone.LISTENING)
        await until(lambda: level(record.samples, Tone.LISTENING.value) > 0.05)
        assert await speaker.play(np.concatenate([sine(440, 0.3), sine(3000, 0.05)]))
        assert not speaker.speaking
        await until(lambda: level(record.samples, 3000) > 0.1)


async def test_a_stopped_or_cancelled_reply_falls_silent_and_is_not_reported_spoken(speaker):
    async with recording() as record:
        replies = [asyncio.create_task(speaker.say(LONG)) for _ in range(3)]
        await until(lambda: record.samples.max() > 0.1)
        replies[0].cancel()
        await asyncio.wait(replies[:1])
        assert speaker.speaking
        speaker.stop()
        assert not speaker.speaking
        assert await asyncio.gather(*replies[1:]) == [False, False]
        await until(lambda: not record.samples[-8000:].any())


async def test_an_unplugged_speaker_fails_the_reply_and_works_once_it_is_back(loopback, speaker):
    reply = asyncio.create_task(speaker.say(LONG))
    await asyncio.to_thread(loopback.stop)
    assert not await reply
    await asyncio.to_thread(loopback.start)
    assert await speaker.say("Yes.")


async def test_a_voice_that_falls_behind_leaves_one_gap_and_does_not_stutter():
    track = Track(rate=100, rebuffer=0.5)
    track.write(np.ones(10, "f"))
    assert len(track.read(20)) == 10
    track.write(np.ones(30, "f"))
    assert len(track.read(20)) == 0
    track.write(np.ones(30, "f"))
    assert [len(track.read(20)) for _ in range(3)] == [20, 20, 20]
