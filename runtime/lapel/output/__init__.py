"""Presenting replies: choosing surfaces, fitting text to a display, and drawing pictures."""
