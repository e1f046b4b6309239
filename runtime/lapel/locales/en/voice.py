"""Text that the synthetic voice and the HUD treat in a particular way."""

import re

_TITLES = "Dr|Mr|Mrs|Ms|Prof|St"
ABBREVIATED_TITLE = re.compile(rf"\b({_TITLES})\.(?= )")
"""Its full stop ends no sentence."""
ABBREVIATIONS = rf"{_TITLES}|vs|e\.g|i\.e"
"""A pattern for the words whose full stop is no place to end a page."""
LEVEL_SAMPLE = "Why not?"
"""Synthesised once, unheard, to measure a voice's loudness."""
