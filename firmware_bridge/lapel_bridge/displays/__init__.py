"""Drivers for glasses, watches and panels."""
