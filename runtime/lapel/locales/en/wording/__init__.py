"""Everything that the dialogue says. `text` is for the voice, `screen` is the compact form.

The sentences are grouped by topic, and all are used as `wording.NAME`. A template with
`{who}` is filled in by `fill`, and any other by its `format` method.
"""

# ruff: noqa: F403, F405

from .calls import *
from .formatting import *
from .general import *
from .notifications import *
from .recipients import *

OPENINGS = (
    *("Calling", "Texted", "Call", "Text", "Send", "1,"),
    *("Did you mean", "I found no", "I couldn't"),
    *("Which one should I call?", "Which one should I message?", "Who should I call?"),
    *("Who should I message?", "What should I say to", "Call from", "Message from", "Cancelled."),
    *(NOT_CAUGHT, NOT_FINISHED, FITS_SEVERAL, FITS_NONE, DECLINED.text, CANNOT.text),
    *(CALL_ENDED.text, CALL_DECLINED.text, ANSWERED.text, ASK_NUMBER.text),
)
"""The fixed phrases that usual replies begin with, which are synthesised in advance."""
