"""Typed, validated access to untrusted JSON from a device."""

from __future__ import annotations

import json
import math
from collections.abc import Collection
from typing import Any

MAX_DEPTH = 16


class Malformed(Exception):
    """A device sent something outside the protocol. The text names the field, never its value."""


class Fields:
    """One JSON object. A field with no default is required, and null is the same as absent."""

    def __init__(self, value: object, name: str) -> None:
        if not isinstance(value, dict):
            raise Malformed(f"{name} must be an object")
        self.raw: dict[str, Any] = value
        self.name = name

    @classmethod
    def parse(cls, payload: bytes, name: str) -> Fields:
        try:
            value = json.loads(payload.decode())
            _check(value, MAX_DEPTH)
        except (ValueError, RecursionError):
            raise Malformed(
                f"{name} must be JSON in UTF-8, nested at most {MAX_DEPTH} deep"
            ) from None
        return cls(value, name)

    def __contains__(self, key: str) -> bool:
        return self.raw.get(key) is not None

    def invalid(self, key: str, expected: str) -> Malformed:
        return Malformed(f"{self.name}.{key} must be {expected}")

    def text(self, key: str, max_length: int, default: str | None = None) -> str:
        value = self._get(key, default)
        if not isinstance(value, str) or len(value) > max_length:
            raise self.invalid(key, f"text of at most {max_length} characters")
        return value

    def texts(self, key: str, maximum: int, max_length: int) -> list[str]:
        values = self._list(key, maximum)
        if not all(isinstance(value, str) and len(value) <= max_length for value in values):
            raise self.invalid(key, f"a list of texts of at most {max_length} characters")
        return values

    def choice(self, key: str, choices: Collection[str], default: str | None = None) -> str:
        value = self._get(key, default)
        if not isinstance(value, str) or value not in choices:
            raise self.invalid(key, f"one of {', '.join(choices)}")
        return value

    def integer(self, key: str, minimum: int, maximum: int, default: int | None = None) -> int:
        value = self._get(key, default)
        if type(value) is not int or not minimum <= value <= maximum:
            raise self.invalid(key, f"a whole number from {minimum} to {maximum}")
        return value

    def flag(self, key: str) -> bool:
        value = self._get(key, False)
        if not isinstance(value, bool):
            raise self.invalid(key, "true or false")
        return value

    def child(self, key: str) -> Fields:
        return Fields(self._get(key, {}), f"{self.name}.{key}")

    def children(self, key: str, maximum: int) -> list[Fields]:
        values = self._list(key, maximum)
        return [Fields(value, f"{self.name}.{key}[{at}]") for at, value in enumerate(values)]

    def _get(self, key: str, default: object) -> object:
        return self.raw[key] if key in self else default

    def _list(self, key: str, maximum: int) -> list[Any]:
        values = self._get(key, [])
        if not isinstance(values, list) or len(values) > maximum:
            raise self.invalid(key, f"a list of at most {maximum}")
        return values


def _check(value: object, depth: int) -> None:
    """Python reads NaN and half a surrogate pair, which it then cannot write or store."""
    if isinstance(value, str):
        value.encode()
    elif isinstance(value, float) and not math.isfinite(value):
        raise ValueError
    elif isinstance(value, dict | list):
        if not depth:
            raise ValueError
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(part, depth - 1)
