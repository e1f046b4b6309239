"""What each built-in skill takes and says. Slot names are fixed: the skills look them up."""
