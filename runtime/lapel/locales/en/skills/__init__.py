"""What each built-in skill takes and says. Slot names are fixed: the skills look them up."""

from . import call_history, clock, help, levels, light, readings

__all__ = ["call_history", "clock", "help", "levels", "light", "readings"]
