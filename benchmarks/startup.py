"""How long `lapel run` takes to be ready to listen, against loading the recogniser and no more."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lapel.contacts.store import ContactStore
from lapel.core.contacts import Contact, Phone
from lapel.demo.script import clip
from lapel.speech.tts.voice_files import fetch_voice
from tests.audio.pulse import Pulse

BAR = 3
CONTACTS = 1000

BARE = """
from importlib.util import find_spec
from pathlib import Path
from moonshine_voice import ModelArch, Transcriber
folder = Path(find_spec("moonshine_voice").origin).parent / "assets" / "tiny-en"
Transcriber(str(folder), ModelArch.TINY)
print('{"event": "ready"}', flush=True)
"""
OURS_ALONE = """
from lapel.speech.recognition import open_recogniser
open_recogniser("moonshine")
print('{"event": "ready"}', flush=True)
"""
RUN = ("-m", "lapel", "run", "--stdio", "--modem", "sim")
CASES = {
    "The maker's recogniser, bare": ("-c", BARE),
    "Lapel's recogniser alone": ("-c", OURS_ALONE),
    "A modem, no microphone": RUN,
    "Glasses": (*RUN, "--display", "sim", "--microphone", "wearable", "--button", "wearable"),
    "A walkie": (*RUN, "--microphone", "default", "--speaker", "default", "--button", "gpio:17"),
}


def stock(home: Path) -> None:
    syllables = ("an", "bel", "cor", "da", "el", "fi", "gor", "han", "li", "mo")
    names = [f"{a}{b} {c}son".title() for a in syllables for b in syllables for c in syllables]
    with ContactStore(home, "local") as book:
        book.add(
            Contact(str(at), name, (Phone(f"+1{201 + at // 100}55501{at % 100:02}"),))
            for at, name in enumerate(["Alice Johnson", *names[: CONTACTS - 1]])
        )


def start(arguments: tuple[str, ...], environment: dict[str, str]) -> tuple[float, float | None]:
    """Seconds from launch to ready, and to the answer to a command spoken at that very moment."""
    command, pipe = [sys.executable, *arguments], subprocess.PIPE
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, text=True) as process:
        events = map(json.loads, process.stdout)
        if next(events, None) != {"event": "ready"}:
            sys.exit(f"It did not start: {' '.join(arguments)}")
        ready, answered = time.perf_counter() - started, None
        if "run" in arguments:
            print(json.dumps({"wav": str(clip("Call Alice Johnson."))}), file=process.stdin)
            process.stdin.flush()
            turn = next(event for event in events if event["event"] in ("turn", "error"))
            answered = time.perf_counter() - started
            if not turn.get("actions") and not turn.get("options"):
                sys.exit(f"It was not really ready: {turn}")
        process.kill()
    return ready, answered


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    fetch_voice()
    times: dict[str, list[tuple[float, float | None]]] = {name: [] for name in CASES}
    with tempfile.TemporaryDirectory() as home, Pulse() as pulse:
        stock(Path(home))
        own = {"LAPEL_HOME": home, "GPIOZERO_PIN_FACTORY": "mock"}
        # An installed package is compiled already. Here the first round sees to that.
        own |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{home}/compiled"}
        for _ in range(rounds + 1):  # in turn, so that a busy moment slows them all alike
            for name, arguments in CASES.items():
                times[name].append(start(arguments, os.environ | pulse.environment | own))
    ratios = []
    bare = None
    print(f"{'':<30} {'ready':>7} {'ratio':>6} {'first answer':>13}")
    for name, (_cold, *warm) in times.items():
        ready, answers = zip(*warm, strict=True)
        median = statistics.median(ready)
        bare = bare or median
        ratios.append(median / bare)
        answer = f"{statistics.median(answers):.2f} s" if all(answers) else ""
        print(f"{name:<30} {median:>5.2f} s {ratios[-1]:>5.1f}x {answer:>13}")
    print(f"{'Bar':<38} {BAR:>5.1f}x")
    return 0 if max(ratios) <= BAR else 1


if __name__ == "__main__":
    sys.exit(main())
