"""Text to speech, by Piper."""
