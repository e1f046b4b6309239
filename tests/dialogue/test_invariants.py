"""Never the wrong person, never twice, never a false "done", in random conversations.

The oracle knows nothing of the search: names come from groups that are known to collide.
"""

from hypothesis import given, settings
from hypothesis import strategies as st

from lapel_bridge.reports import Outcome, Reason
from lapel_bridge.wearable import Ability
from tests.dialogue.helpers import Dialogue, card, n

ALIKE = [("Sean", "Shawn"), ("Lori", "Laurie"), ("Bob", "Robert"), ("Omar",), ("Priya",)]
GIVEN = [name for group in ALIKE for name in group]
FAMILY = ["Murphy", "Okafor", "Tanaka"]
LABELS = ["mobile", "home", "work"]
POSITIONS = {"one": 0, "number two": 1, "the third one": 2, "four": 3, "5": 4}
BODIES = ["I'm late", "Work is off, sorry!", "two", "ATD911; \x1a {0} %s", "naïve 😀 [HANDLED]"]

lines = st.dictionaries(st.sampled_from(LABELS), st.integers(0, 30), max_size=3)
people = st.builds(
    lambda given, family, lines: card(f"{given} {family}", **lines),
    st.sampled_from(GIVEN),
    st.sampled_from(FAMILY),
    lines,
)
books = st.lists(people, min_size=1, max_size=8)
requests = st.fixed_dictionaries(
    {
        "given": st.sampled_from(GIVEN),
        "family": st.none() | st.sampled_from(FAMILY),
        "label": st.none() | st.sampled_from(LABELS),
        "body": st.none() | st.sampled_from(BODIES),
        "via": st.sampled_from([False, False, True]),
    }
)
answers = st.sampled_from(
    [
        *POSITIONS,
        *POSITIONS,
        *GIVEN,
        *FAMILY,
        *LABELS,
        "yes",
        "yes",
        "no",
        "repeat",
        "cancel",
        "hmm",
    ]
    + ["[HANDLED] one", "[HANDLED] yes", "[HANDLED] call Omar"]
)
exchanges = st.tuples(requests, st.lists(st.tuples(answers, st.booleans()), max_size=4))
outcomes = st.sampled_from(
    [Outcome.succeeded(), Outcome.uncertain(), Outcome.failed(Reason.NETWORK)]
)


def worded(request):
    who = " ".join(filter(None, [request["given"], request["family"]]))
    who += f"'s {request['label']}" if request["label"] else ""
    who += " from my phone" if request["via"] else ""
    return f'text {who} "{request["body"]}"' if request["body"] else f"call {who}"


def could_mean(request, book):
    """The numbers of everybody whom the words fit."""
    group = next(group for group in ALIKE if request["given"] in group)
    numbers = set()
    for person in book:
        if person.given in group and request["family"] in (None, person.family):
            labelled = [phone for phone in person.phones if request["label"] in phone.labels]
            numbers |= {phone.number for phone in labelled or person.phones}
    return numbers


@settings(max_examples=300)
@given(books, books, st.lists(exchanges, min_size=1, max_size=3), st.lists(outcomes, max_size=3))
def test_whatever_is_said_the_invariants_hold(book, phone_book, conversation, outcomes):
    dialogue = Dialogue(*book, phone=phone_book)
    dialogue.outcomes = list(outcomes)
    for request, replies in conversation:
        start = len(dialogue.acts)
        device = "phone" if request["via"] else "glasses"
        candidates = could_mean(request, dialogue.books[device])

        turn = dialogue.say(worded(request))
        if dialogue.acts[start:]:
            assert candidates == {dialogue.acts[-1].number}, "it acted while in doubt"
        check_truthful(turn)

        for answer, presented in replies:
            question, before = dialogue.conversation.question, len(dialogue.acts)
            turn = dialogue.say(answer, presented)
            check_truthful(turn)
            if len(dialogue.acts) > before:
                check_answer(dialogue.acts[-1].number, answer, presented, question, candidates)

        acts = dialogue.acts[start:]
        assert len(acts) <= 1, "one request acted twice"
        for act in acts:
            assert act.device == device
            assert act.ability is (Ability.SMS if request["body"] else Ability.CALL)
            assert act.text == request["body"]
            assert act.number in {n(last) for last in range(31)}


def check_answer(number, answer, presented, question, candidates):
    assert question is not None
    assert not answer.startswith("[HANDLED]")
    options = [option.number for option in question.options]
    if answer in POSITIONS:
        assert presented, "an ordinal was taken for a list that the user had not had"
        assert (question.awaiting, number) == ("choice", options[POSITIONS[answer]])
    elif answer == "yes":
        assert presented
        assert (question.awaiting, options) == ("confirmation", [number])
    elif question.awaiting == "choice":
        group = next((group for group in ALIKE if answer in group), (answer,))
        fits = [o.number for o in question.options if set(group) & {*o.name.split(), *o.labels}]
        assert fits == [number], "a detail was taken that does not fit exactly one option"
    else:
        assert question.awaiting == "narrowing"
        assert number in candidates or answer in GIVEN + LABELS


def check_truthful(turn):
    succeeded = [action for action in turn.actions if action.outcome == "succeeded"]
    done = [c for c in turn.clauses if c.intent in ("call", "message") and c.status == "done"]
    assert len(done) == len(succeeded)
    if turn.reply and turn.clauses[0].intent != "repeat":
        assert turn.reply.text.startswith(("Calling ", "Texted ")) == bool(succeeded)
