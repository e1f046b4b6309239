"""The recogniser's candidates for the tuning data, each marked right or wrong."""

import random
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.recognition.books import cards
from benchmarks.recognition.data import TUNE, Names, Person, sentences
from lapel.contacts.store import ContactStore
from lapel.core.hearing import Expectation, Expecting
from lapel.locales.en.recognition import NON_ANSWERS
from lapel.speech.recognition.clip import normalise
from lapel.speech.recognition.moonshine import spotter
from lapel.speech.recognition.moonshine.evidence import Evidence
from lapel.speech.recognition.moonshine.name_tree import NameTree
from lapel.speech.recognition.moonshine.network import Network
from lapel.speech.recognition.moonshine.pronounce import pronounce
from lapel.speech.recognition.moonshine.reader import Reader
from lapel.speech.recognition.transcripts import meaning
from training import augment, isolated_words
from training.cache import cached
from training.prompts import NAMING, REPLYING, Prompt, draw_prompts
from training.vocoder import VoiceVariants

# What a book holds of the person who is named, and how often.
CASES = {"them": 10, "them and a namesake": 2, "nobody": 3, "both halves": 3, "a near name": 3}
PROMPTS_PER_BOOK = 60
# How many recordings a corpus gives of each answer, and of each other word.
REAL_REPLIES = {"commands": (60, 12), "census": (24, 3), "learners": (24, 0.35)}


@dataclass
class Trial:
    prompt: Prompt
    snr_db: float | None
    case: str
    size: int
    transcript: str
    candidates: list
    right: list[bool]
    answerable: bool
    """There was a right candidate to find."""


class TrialGenerator:
    def __init__(self, seed):
        self.rng, self.names = random.Random(seed), Names(TUNE)
        self.network = Network()
        self.home = tempfile.TemporaryDirectory()
        self.sounds = [
            {name: pronounce(name) for name in dict.fromkeys(names)} for names, _ in self.names.us
        ]

    def hear(self, samples):
        snr_db = self.rng.uniform(7, 20) if self.rng.random() < 0.5 else None
        if self.rng.random() < 0.25:
            samples = VoiceVariants(samples).sample(self.rng)
        clip = normalise(augment.distort(samples, self.rng, snr_db))
        return Evidence(self.network, clip), snr_db

    def hear_reply(self, samples):
        """Most replies are real recordings, which have noise and echo of their own."""
        snr_db = self.rng.uniform(7, 20) if self.rng.random() < 0.25 else None
        if self.rng.random() < 0.15:
            samples = VoiceVariants(samples).sample(self.rng)
        if snr_db or self.rng.random() < 0.6:
            samples = augment.distort(samples, self.rng, snr_db, narrow=0)
        clip = normalise(augment.degrade(samples, self.rng))
        return Evidence(self.network, clip), snr_db

    def book(self, people, size):
        people = list(dict.fromkeys(people))
        people += self.names.people(max(size - len(people), 0), self.rng.random())
        book = ContactStore(Path(self.home.name), f"book-{self.rng.getrandbits(48)}")
        book.add(cards(list(dict.fromkeys(people))))
        return book, NameTree(book.contacts())

    def entries(self, person, case):
        """The contacts that make a case."""
        if person is None or case == "nobody":
            return []
        one, other = self.names.person(self.rng), self.names.person(self.rng)
        whole = Person(person.given, person.family or one.family)
        near = Person(self.near(whole.given, 0), whole.family)
        if person.family and self.rng.random() < 0.6:
            near = Person(whole.given, self.near(whole.family, 1))
        halves = [Person(whole.given, other.family), Person(other.given, whole.family)]
        return {
            "them": [whole],
            "them and a namesake": [whole, near],
            "both halves": halves if person.family else [],
            "a near name": [near],
        }[case]

    def near(self, name, part):
        sounds = pronounce(name)
        found = process.extract(sounds, self.sounds[part], scorer=Levenshtein.distance, limit=12)
        return self.rng.choice([other for _, distance, other in found if distance] or [name])

    def name_trial(self, prompt, heard, snr_db, case, book, name_tree):
        bare = prompt.person and prompt.text == f"{prompt.person.name}."
        expectation = Expectation(Expecting.NAME if bare else Expecting.COMMAND)
        found = Reader(heard, expectation, name_tree, book).name_candidates()
        said = prompt.person.name if prompt.person else ""
        meant = {each.contact.id for each in book.search(said).candidates if each.plausible}
        right = [
            pronounce(each.name) == pronounce(said)
            or (bool(each.means & meant) and each.name.count(" ") == said.count(" "))
            for each in found
        ]
        size = book.count()
        return Trial(prompt, snr_db, case, size, heard.transcript, found, right, bool(meant))

    def name_trials(self, prompts):
        """Each prompt against a large book, which it shares with others, and a small one."""
        self.rng.shuffle(prompts)
        for start in range(0, len(prompts), PROMPTS_PER_BOOK):
            batch = prompts[start : start + PROMPTS_PER_BOOK]
            cases = self.rng.choices(list(CASES), CASES.values(), k=2 * len(batch))
            people = [
                entry
                for prompt, case in zip(batch, cases, strict=False)
                for entry in self.entries(prompt.person, case)
            ]
            large = self.book(people, self.rng.choice([100, 500, 500, 500, 2000]))
            for prompt, case, other in zip(batch, cases, cases[len(batch) :], strict=False):
                heard, snr_db = self.hear(prompt.audio())
                yield self.name_trial(prompt, heard, snr_db, case, *large)
                small = self.book(self.entries(prompt.person, other), self.rng.choice([3, 10, 30]))
                yield self.name_trial(prompt, heard, snr_db, other, *small)
                small[0].close()

    def reply_trials(self, clips):
        book, name_tree = self.book([], 3)
        for prompt, samples in clips:
            heard, snr_db = self.hear_reply(samples)
            for question in self.questions(prompt):
                found = Reader(heard, question, name_tree, book).reply_candidates()
                said = meaning(prompt.text)
                right = [
                    said in each.means or pronounce(each.text) == pronounce(prompt.text)
                    for each in found
                ]
                case, size = "yes or no" if question.yes_no else "list", question.options
                yield Trial(prompt, snr_db, case, size, heard.transcript, found, right, any(right))

    def sample_clips(self, clips, answers, others):
        """So many of each answer, using a clip up to three times, and fewer of other words."""
        words = defaultdict(list)
        for prompt, samples in self.rng.sample(clips, len(clips)):
            words[prompt.text.lower()].append((prompt, samples))
        for text, recordings in words.items():
            if text in spotter.WORDS:
                yield from (recordings * 3)[:answers]
            elif text in NON_ANSWERS:
                yield from recordings[: answers // 3]
            elif not meaning(text):
                yield from recordings[: int(others + self.rng.random())]

    def questions(self, prompt):
        """People mostly answer the question that was asked."""
        offered = [self.names.person(self.rng).name for _ in range(5)]
        if prompt.person and self.rng.random() < 0.6:
            offered[0] = prompt.person.name
        count = self.rng.choice([2, 3, 5, 5, 5])
        listed = Expectation(Expecting.ANSWER, count, False, (*offered[:count], "mobile", "work"))
        confirming = Expectation(Expecting.ANSWER, yes_no=True)
        both = [listed, confirming][:: -1 if meaning(prompt.text) in ("yes", "no") else 1]
        return (
            [self.rng.choice(both)]
            if self.rng.random() < 0.2 or not meaning(prompt.text)
            else both[:1]
        )


def names(seed):
    said = [prompt for prompt in draw_prompts(*NAMING, *REPLYING) if prompt.person]
    said += [prompt for prompt in said if prompt.voice.startswith("kokoro")]
    texts = random.Random(0).sample([text for text in sentences(TUNE) if len(text) < 30], 120)
    said += [Prompt(text, "pico:en-US" if n % 2 else "flite:kal16") for n, text in enumerate(texts)]
    return list(TrialGenerator(seed).name_trials(said))


def replies(seed):
    generator = TrialGenerator(seed)
    clips = [(prompt, prompt.audio()) for prompt in draw_prompts(*REPLYING)]
    for corpus, counts in REAL_REPLIES.items():
        clips += generator.sample_clips(isolated_words.real(corpus, for_training=False), *counts)
    return list(generator.reply_trials(clips))


@cached("trials")
def trials(task, seed):
    """One round of "names" or "replies", with augmentations and books drawn from `seed`."""
    return {"names": names, "replies": replies}[task](seed)
