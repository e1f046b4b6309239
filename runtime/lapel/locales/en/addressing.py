"""The words in and around a recipient, and those that show where a name ends.

The parser may rely on a phrase that lists only single words to match exactly one word.
"""

import re

from lapel.core.phrases import Phrase

from . import lexicon
from .fillers import HESITATION
from .labels import LABELLED_LINE, LINE
from .spelling import SPELLED

# The recipient

ANYONE = Phrase(
    "(someone|somebody|anyone|anybody|someone's|somebody's) [else]",
    f"him|her|them|(his|her|their) ({LABELLED_LINE}|{LINE})",
    "a (person|contact|friend|group)",
    "(a|this|that|the) [phone] number",
    "one of my contacts",
)
EMERGENCY = Phrase(
    "[for] [the|an|a] (emergency [services|service|number|line]|ambulance|paramedics|police|cops)",
    "[the] fire (department|brigade|service)",
    "[for] help",
)
INTRODUCTION = Phrase(
    HESITATION, "[the|this] [phone] number [for|of]", "[my] contact [named|called]"
)
BEFORE_OWN_NUMBER = Phrase("at|on [the number]|at [the] number")  # "Bob at 555 0101"
BEFORE_NUMBER = Phrase("[the|this] [phone] number")
NOT_AFTER_EMERGENCY = lexicon.NOUNS - {"fire", "emergency"}  # "the police station"
PLACEHOLDERS = ("someone", "somebody")
PRONOUN = Phrase("him|her|them")
DATIVE = Phrase("to")
PREPOSITION = Phrase(DATIVE, "for")
BEFORE_SECOND_VERB = Phrase("and|to")  # "send a text and tell Bob …"
LAST_IN_LIST = Phrase("and|&")
BETWEEN_NAMES = Phrase("and|or")

# Within a name

OWN = Phrase("my|our")
ARTICLE = Phrase("the")
DETERMINER = Phrase(OWN, ARTICLE)
NEVER_FIRST = lexicon.FUNCTION_WORDS - {"my", "our", "the", "will", "may"}
NEVER_IN_ANSWER = lexicon.FUNCTION_WORDS.difference(
    lexicon.GIVEN_NAMES, lexicon.SHORT_NAMES, {"and", "of", "at", "from", "the", "in"}
)
ADJECTIVE = Phrase("best|big|little|older|younger|oldest|youngest|old|new|good|other|baby|dear")
AFTER_RELATIVE = Phrase("in law")
BEFORE_WORKPLACE = Phrase("at|from|of")
ORIGIN = Phrase("from")  # "Sean from work"
APPOSITION = re.compile(r"(?i) the one(?= (at|from) )")  # "Sean, the one at Acme"
NOT_A_SURNAME = Phrase(HESITATION, SPELLED, LABELLED_LINE)

# After a name

ADVERB = Phrase("just|already|still|never|really|finally|also")
NEEDS_SUBJECT = Phrase("called|rang|phoned|texted|emailed|asked|told me|replied|and (i|me)")
SENTENCE_OPENER = Phrase("i|i'm|i'll|i've|we're|we'll|hi|hello|are you|can you")
SUBORDINATE = Phrase(f"that {SENTENCE_OPENER}")
FRAGMENT_OPENER = Phrase("on my way|to _")
QUESTION_SUBJECT = Phrase("i|you|we|he|she|it")  # "Sean will you come"
ONLY_OBJECTS = lexicon.OBJECTS - {"you", "it"}
