"""Setting a board up: finding its hardware, checking each part, and fetching the models."""
