"""Speech to scored readings, steered by the address book and by what the dialogue expects."""

from lapel.core.errors import LapelError
from lapel.speech.recognition.base import Recogniser, Utterance

__all__ = ["Recogniser", "Utterance", "open_recogniser"]


def open_recogniser(stt: str) -> Recogniser:
    """Load "moonshine", "moonshine:FOLDER", "vosk" or "vosk:FOLDER"."""
    engine, _, folder = stt.partition(":")
    if engine == "moonshine":
        from lapel.speech.recognition.moonshine.engine import MoonshineRecogniser

        return MoonshineRecogniser(folder)
    if engine == "vosk":
        from lapel.speech.recognition.vosk.engine import VoskRecogniser

        return VoskRecogniser(folder)
    raise LapelError(
        f"There is no recogniser called {stt!r}; "
        "set stt to moonshine, moonshine:FOLDER, vosk or vosk:FOLDER."
    )
