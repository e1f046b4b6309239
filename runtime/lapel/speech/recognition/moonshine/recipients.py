"""Finds the candidate recipients of an utterance, with their features."""

from lapel.contacts.store import ContactStore
from lapel.language.recipients import IsName
from lapel.speech.recognition.moonshine.confidence import Candidate
from lapel.speech.recognition.moonshine.evidence import Evidence
from lapel.speech.recognition.moonshine.frames import Frame
from lapel.speech.recognition.moonshine.name_features import features
from lapel.speech.recognition.moonshine.name_match import NameMatch, match_names
from lapel.speech.recognition.moonshine.name_tree import NameTree
from lapel.speech.recognition.moonshine.pronounce import pronounce
from lapel.speech.recognition.names import SpokenName, Usage
from lapel.speech.recognition.transcripts import Slot, intents, recipient_of

_SEARCH_RESULTS = 20
"""Generous, since the search uses only espeak's pronunciation, which may be wrong."""
_MAX_CANDIDATES = 5
_MARGIN = 9
"""A name whose phonemes fit this much worse than the best is not worth the decoder's time."""
_MAX_COST = 2.8
"""Nor is one that costs this much for each of its phonemes."""


def candidates(
    heard: Evidence,
    frames: list[Frame],
    own: Slot | None,
    name_tree: NameTree,
    book: ContactStore,
    is_name: IsName,
) -> list[Candidate]:
    """The phoneme layer picks a few names from the whole book; the decoder then scores those."""
    names = {
        sounds: _spelling(name_tree.names[sounds], own)
        for frame in frames
        for sounds in name_tree.search(
            heard.aligner.lenient, frame.start, frame.ends.max(axis=0), _SEARCH_RESULTS
        )
    }
    if own and (written := pronounce(own.name)):
        nearest = name_tree.nearest(written)
        names[nearest] = _spelling(name_tree.names[nearest], own)
        if nearest != written and is_name(own.name):  # "my mother", "Doctor Lee"
            found = book.search(own.name).candidates
            people = tuple(each.contact.id for each in found if each.plausible)
            names[written] = SpokenName(own.name, own.name, people, Usage.RARE)
    matches = _shortlist(match_names(heard.aligner, list(names.values()), frames), own, is_name)
    texts = [_for_decoder(each, own) for each in matches]
    return [
        Candidate(
            each.text,
            frozenset(each.name.people),
            features(heard, each, fit, prior, own, len(name_tree.names)),
            each.name.written,
            each.frame.endings[each.ending],
            each.frame.is_message,
        )
        for each, fit, prior in zip(matches, heard.fits(texts), heard.priors(texts), strict=True)
    ]


def _spelling(alike: list[SpokenName], own: Slot | None) -> SpokenName:
    """One of several names that sound the same. The dialogue's search finds the others."""
    best = max(alike, key=lambda name: (name.usage, bool(own and own.name == name.written)))
    people = tuple(person for name in alike for person in name.people)
    return SpokenName(best.written, best.said, people, best.usage)


def _shortlist(matches: list[NameMatch], own: Slot | None, is_name: IsName) -> list[NameMatch]:
    kept: list[NameMatch] = []
    for each in matches:
        total = len(each.pronunciation.sounds) + len(pronounce(each.frame.around("", each.ending)))
        as_written = own is not None and pronounce(each.name.said) == pronounce(own.name)
        close = not kept or (len(kept) < _MAX_CANDIDATES and each.score > kept[0].score - _MARGIN)
        if (as_written or (close and each.cost < _MAX_COST * total)) and _parses(each, is_name):
            kept.append(each)
    return kept


def _parses(match: NameMatch, is_name: IsName) -> bool:
    """In "text Alice Smith I'm late", Alice fits the audio well but is not the recipient."""
    if not match.frame.is_message:
        return True
    named = [recipient_of(intent) for intent in intents(match.text, is_name)]
    return any(who and who.name.casefold() == match.name.written.casefold() for who in named)


def _for_decoder(match: NameMatch, own: Slot | None) -> list[str]:
    """The opening and each word of the name, spelled the decoder's way where that sounds alike."""
    spellings = {pronounce(word): word for word in own.name.split()} if own else {}
    words = match.name.said.split()
    return [match.frame.opening, *(spellings.get(pronounce(word), word) for word in words)]
