"""How many real commands are recognised, and how few other requests are taken for one.

Run with `python -m benchmarks.language`. The commands are CLINC150's, read from the folder that
LAPEL_DATA names.
"""

import asyncio
import csv
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from lapel import Lapel, load_config
from lapel.contacts.store import ContactStore
from lapel.core.contacts import Contact, Phone
from lapel.core.intents import Call, Message
from lapel.language import understand

DATA = Path(os.environ.get("LAPEL_DATA", Path(__file__).parents[2] / "shared" / "data"))
COMMANDS = {"make_call": Call, "text": Message}
# These hold real requests to call or text, so they are neither commands nor mistakes.
LEFT_OUT = {"share_location", "travel_notification", "uber"}
LEAST_RECOGNISED = 0.95
MOST_MISTAKEN = 0.005

Rows = list[tuple[str, ...]]
IsName = Callable[[str], bool]


def column(path: Path, *names: str) -> Rows:
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [tuple(row[name] for name in names) for row in rows]


def common_names(data: Path) -> list[str]:
    """A thousand people, and the cards that everyday words could stumble on."""
    given = column(data / "names" / "given-names-us.tsv", "name")[:1000]
    family = column(data / "names" / "surnames-us.tsv", "name")[:1000]
    people = [f"{first} {last}" for (first,), (last,) in zip(given, reversed(family), strict=True)]
    return [*people, "Mom", "Dad", "Home", "Work", "Bank", "Doctor", "Restaurant"]


def other_requests(rows: Rows) -> list[str]:
    return [text for kind, text in rows if kind not in COMMANDS and kind not in LEFT_OUT]


def taken_for(text: str, is_name: IsName) -> set[type]:
    """Call, Message, both or neither. As in the dialogue, a loose message needs a known name."""
    kinds: set[type] = set()
    for clause in understand(text, is_name):
        match clause.intent:
            case Message(loose=True, recipient=who) if not (who and is_name(who.name)):
                pass
            case Call() | Message():
                kinds.add(type(clause.intent))
    return kinds


def rates(rows: Rows, is_name: IsName) -> tuple[float, float]:
    """The share of commands that is recognised, and of other requests that is mistaken for one."""
    found = [COMMANDS[kind] in taken_for(text, is_name) for kind, text in rows if kind in COMMANDS]
    mistaken = [bool(taken_for(text, is_name)) for text in other_requests(rows)]
    return sum(found) / len(found), sum(mistaken) / len(mistaken)


async def acted_on(requests: list[str], home: Path) -> list[str]:
    """The requests on which the whole loop dials or sends, each heard with nothing pending."""
    config = home / "lapel.toml"
    config.write_text('region = "US"\n[devices.glasses]\nprofile = "even-g2"\nmodem = "sim"\n')
    acted = []
    async with Lapel(load_config(config)) as lapel:
        for text in requests:
            turn = await lapel.hear(text)
            if turn.actions:
                acted.append(text)
                await lapel.hear("hang up")
            if turn.awaiting:
                await lapel.hear("cancel")
    return acted


def main() -> int:
    if not (DATA / "utterances").is_dir():
        sys.exit("The public data is absent; set LAPEL_DATA to its folder.")
    rows = column(DATA / "utterances" / "clinc-train.tsv", "intent", "text")
    contacts = [
        Contact(str(at), name, (Phone(f"+1{201 + at // 100}55501{at % 100:02}"),))
        for at, name in enumerate(common_names(DATA))
    ]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LAPEL_HOME"] = folder
        with ContactStore(Path(folder), "glasses") as book:
            book.add(contacts)
            results = {"empty": rates(rows, lambda words: False), "full": rates(rows, book.knows)}
        # The real command at the end shows that this loop can dial at all.
        acted = asyncio.run(acted_on([*other_requests(rows), "call Mom"], Path(folder)))
    print(f"{'address book':<14} {'recognised':>10} {'mistaken':>9}")
    for name, (recognised, mistaken) in results.items():
        print(f"{name:<14} {recognised:>10.1%} {mistaken:>9.2%}")
    print(f"{'bar':<14} {LEAST_RECOGNISED:>10.1%} {MOST_MISTAKEN:>9.2%}")
    print(f"Acted on, of which only 'call Mom' should be: {acted}")
    within = all(a >= LEAST_RECOGNISED and b <= MOST_MISTAKEN for a, b in results.values())
    return 0 if within and acted == ["call Mom"] else 1


if __name__ == "__main__":
    sys.exit(main())
