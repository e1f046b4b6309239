"""espeak, which has one voice for the whole process."""

from piper import espeakbridge

from lapel.contacts.sounds import phonemes, sound_alike


def test_the_voice_is_set_only_when_it_changes_since_each_setting_leaks(monkeypatch):
    phonemes("Zorb")
    settings, set_voice = [], espeakbridge.set_voice
    monkeypatch.setattr(espeakbridge, "set_voice", lambda v: [settings.append(v), set_voice(v)])
    assert all(phonemes(f"{letter}orbix") for letter in "BDFGK")
    assert settings == []
    assert sound_alike("Vilbao", "Bilbao", "es")
    assert settings == ["es"]


def test_names_stay_american_when_another_program_changes_the_voice():
    phonemes("Zarb")
    espeakbridge.set_voice("en")
    assert phonemes("Zarber") == "zˈɑːɹbɚ"
