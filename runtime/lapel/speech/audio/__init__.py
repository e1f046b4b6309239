"""Microphones, buttons, the wake word and the speaker."""
