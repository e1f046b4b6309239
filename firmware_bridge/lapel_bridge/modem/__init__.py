"""Calls and texts through a cellular modem."""
