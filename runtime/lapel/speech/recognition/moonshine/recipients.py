"""Whom an utterance may name, and the evidence for each."""

from lapel.contacts.store import ContactStore
from lapel.speech.recognition.moonshine.confidence import Candidate
from lapel.speech.recognition.moonshine.directory import Directory
from lapel.speech.recognition.moonshine.evidence import Evidence
from lapel.speech.recognition.moonshine.frames import Frame
from lapel.speech.recognition.moonshine.name_features import features
from lapel.speech.recognition.moonshine.placing import Placed, place
from lapel.speech.recognition.moonshine.pronounce import pronounce
from lapel.speech.recognition.names import SpokenName, Use
from lapel.speech.recognition.transcripts import IsName, Slot, intents, recipient_of

_FOUND = 20
"""By espeak's reading alone, so with room for names that it misreads."""
_MOST = 5
_MARGIN = 9
"""A name whose phonemes fit this much worse than the best is not worth the decoder's time."""
_HOPELESS = 2.8
"""Nor is one that costs this much for each of its phonemes."""


def candidates(
    heard: Evidence,
    frames: list[Frame],
    own: Slot | None,
    directory: Directory,
    book: ContactStore,
    is_name: IsName,
) -> list[Candidate]:
    """The phoneme layer picks a few names from the whole book; the decoder then scores those."""
    names = {
        sounds: _spelling(directory.names[sounds], own)
        for frame in frames
        for sounds in directory.search(
            heard.track.forgiving, frame.start, frame.ends.max(axis=0), _FOUND
        )
    }
    if own and (written := pronounce(own.name)):
        nearest = directory.nearest(written)
        names[nearest] = _spelling(directory.names[nearest], own)
        if nearest != written and is_name(own.name):  # "my mother", "Doctor Lee"
            found = book.search(own.name).candidates
            people = tuple(each.contact.id for each in found if each.plausible)
            names[written] = SpokenName(own.name, own.name, people, Use.RARE)
    placed = _shortlist(place(heard.track, list(names.values()), frames), own, is_name)
    texts = [_for_decoder(each, own) for each in placed]
    return [
        Candidate(
            each.text,
            frozenset(each.name.people),
            features(heard, each, fit, prior, own, len(directory.names)),
            each.name.written,
            each.frame.endings[each.ending],
            each.frame.is_message,
        )
        for each, fit, prior in zip(placed, heard.fits(texts), heard.priors(texts), strict=True)
    ]


def _spelling(alike: list[SpokenName], own: Slot | None) -> SpokenName:
    """One of several names that sound the same. The dialogue's search finds the others."""
    best = max(alike, key=lambda name: (name.use, bool(own and own.name == name.written)))
    people = tuple(person for name in alike for person in name.people)
    return SpokenName(best.written, best.said, people, best.use)


def _shortlist(placed: list[Placed], own: Slot | None, is_name: IsName) -> list[Placed]:
    kept: list[Placed] = []
    for each in placed:
        total = len(each.way.sounds) + len(pronounce(each.frame.around("", each.ending)))
        as_written = own is not None and pronounce(each.name.said) == pronounce(own.name)
        close = not kept or (len(kept) < _MOST and each.merit > kept[0].merit - _MARGIN)
        if (as_written or (close and each.cost < _HOPELESS * total)) and _parses(each, is_name):
            kept.append(each)
    return kept


def _parses(placed: Placed, is_name: IsName) -> bool:
    """In "text Alice Smith I'm late", Alice fits the audio well but is not the recipient."""
    if not placed.frame.is_message:
        return True
    named = [recipient_of(intent) for intent in intents(placed.text, is_name)]
    return any(who and who.name.casefold() == placed.name.written.casefold() for who in named)


def _for_decoder(placed: Placed, own: Slot | None) -> list[str]:
    """The opening and each word of the name, spelled the decoder's way where that sounds alike."""
    spellings = {pronounce(word): word for word in own.name.split()} if own else {}
    words = placed.name.said.split()
    return [placed.frame.opening, *(spellings.get(pronounce(word), word) for word in words)]
