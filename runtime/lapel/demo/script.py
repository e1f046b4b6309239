"""What the demo's wearer says. Each line is a recording in clips/, made with a Piper voice."""

import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
CONTACTS = FOLDER / "contacts.vcf"
YES = "Yes."


@dataclass(frozen=True)
class Scene:
    title: str
    device: str
    lines: tuple[str, ...]


SCENES = (
    Scene("A plain call", "glasses", ("Call Alice Johnson.", "Hang up.")),
    Scene("Two names that sound alike", "glasses", ("Call Sean.", "Number two.", "Hang up.")),
    Scene("A text", "glasses", ("Tell Alice that I'm on my way.",)),
    Scene("A watch with no modem does not borrow one", "watch", ("Call Alice Johnson.",)),
)


def clip(line: str) -> Path:
    return FOLDER / "clips" / f"{'-'.join(re.findall(r'[a-z]+', line.lower()))}.wav"
