"""Ways to say where a reply should be shown: "put it on the TV"."""

import re

from lapel.core.phrases import Phrase

COURTESY = Phrase("and|now|ok|okay|please|just|(can|could|would) you")
SHOW = Phrase("show|display|cast|(let me|can i) see")
DISPLAY_VERB = Phrase("show|display|see|put|bring|pull|cast")
MOVE = Phrase("(send|move|cast|push|put|bring|pull|throw) [up]")
"""These mean `SHOW_VERB` when a device follows."""
CONTINUATION = Phrase("and|now|and now|[and|now] (what|how) about")
"""These mean `SHOW_LAST` when a device follows."""
LAST_REPLY = Phrase(
    "(show|display|put|bring|pull|cast) [me] (it|that|this|them|the (chart|picture))"
    + " [up|again|here]" * 3
)
SHOW_VERB, SHOW_LAST = "show", "show it"
POSSESSIVE = Phrase("[on] (my|our)")
DETERMINER = Phrase(str(POSSESSIVE), "[on] the")
HERE = ("here", "this device", "neither", "none", "nowhere", "tell me", "say it", "read it")

LOCATION, DESTINATION = "on", "onto"
"""Any device may follow these. After another preposition it needs a determiner."""

# These cut the text as it was written, or look inside words, which a `Phrase` does not.
PREPOSITION = re.compile(rf"\s({LOCATION}|{DESTINATION}|to|in)\s+(?=\S)", re.I)
DEVICE_FIRST = re.compile(r"on\s+((?:my|our|the)\s[^,]{1,80}?),?\s+((?:show|display)\s.*)", re.I)
DEFINITE_NON_DATE = re.compile(
    r"the\s+(?!.*(?:\d|(?:day|week|weekend|month|st|nd|rd|th)s?\b))", re.I
)
"""Matches "the big screen", but not "the weekend" or "the fourth"."""
