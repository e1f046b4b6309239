"""Short commands that control the conversation or the current call."""

from lapel.core.intents import Control
from lapel.core.phrases import Words
from lapel.locales.en import fillers, numbers, phrasings


def control(words: Words) -> Control | None:
    request = fillers.request(words)
    return next((name for name, phrase in phrasings.CONTROLS.items() if request.are(phrase)), None)


def pressed_keys(words: Words) -> str | None:
    """The keys of "press one"."""
    request = fillers.request(words)
    named = request.after(phrasings.SEND_TONES) or request.after(phrasings.PRESS)
    return numbers.keys(named.trim(phrasings.AFTER_KEYS)) if named else None
