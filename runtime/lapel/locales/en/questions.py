"""Words that the dialogue needs, besides the parser's, to interpret an answer."""

import re

from lapel.core.phrases import Phrase

AFFIRMATION = "yes"
CORRECTION = Phrase("no")
"""Opens an answer that names someone else: "no, Tim"."""
REFUSALS = ("no", "none", "cancel", "stop", "wait")
"""A spoken name that sounds like one of these selects nobody."""
IGNORED_IN_NAMES = {"the", "at", "from"}
IGNORED_IN_CHOICES = {"the"}
PRONOUN = Phrase("one")
"""May follow a choice: "the large one"."""
AS_MESSAGE = "text {}"
"""Makes a whole request of an answer to "who?"."""
NAME_AND_LABEL = re.compile(
    r"(.+?)(?:['’]s|\s+(?:at|on|in))\s+(?:(?:the|his|her|their)\s+)?(.+)", re.I
)
"""A name and a label that only a card knows: "Alice at the cabin"."""
