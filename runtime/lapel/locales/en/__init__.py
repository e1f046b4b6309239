"""English: word lists, phrasings and wording."""
