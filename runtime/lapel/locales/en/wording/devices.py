"""Choosing a device."""

from collections.abc import Sequence

from lapel.core.replies import Reply
from lapel.core.tags import scrub


def unknown_device(words: str) -> Reply:
    return Reply(f"I don't know a device called {scrub(words)}.")


def ask_display(names: Sequence[str]) -> Reply:
    return Reply(f"On your {either(names)}?", question=True)


def ask_calling_device(names: Sequence[str]) -> Reply:
    return Reply(f"From your {either(names)}?", question=True)


def confirm_alias(words: str, name: str) -> Reply:
    return Reply(f"By {scrub(words)}, do you mean your {name}?", question=True)


def shown_on(name: str) -> Reply:
    return Reply(f"It's on your {name}.")


def cannot_show(name: str) -> str:
    return f"Your {name} can't show pictures."


def device_unreachable(name: str) -> str:
    return f"I couldn't reach your {name}."


def either(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} or {names[-1]}" if len(names) > 1 else "".join(names)
