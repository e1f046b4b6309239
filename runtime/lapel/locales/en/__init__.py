"""English: word lists, phrasings and wording.

The parser may rely on a phrase that lists only single words to match exactly one word.
"""
