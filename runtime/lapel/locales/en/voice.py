"""Text that the synthetic voice needs written in a particular way."""

import re

ABBREVIATED_TITLE = re.compile(r"\b(Dr|Mr|Mrs|Ms|Prof|St)\.(?= )")
"""Its full stop ends no sentence."""
LEVEL_SAMPLE = "Why not?"
"""Synthesised once, unheard, to measure a voice's loudness."""
