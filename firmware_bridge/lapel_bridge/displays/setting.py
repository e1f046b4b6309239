"""The `display` setting: `model:link?option=value&…`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

from lapel_bridge.errors import LapelError


@dataclass(frozen=True)
class Setting:
    model: str
    link: str
    options: Mapping[str, str]

    @classmethod
    def parse(cls, spec: str) -> Self:
        head, _, query = spec.partition("?")
        model, _, link = head.partition(":")
        pairs = (part.partition("=") for part in query.split("&") if part)
        return cls(model, link, {name: unquote(value) for name, _, value in pairs})

    def allow(self, names: Sequence[str]) -> None:
        for name, value in self.options.items():
            if name not in names:
                fix = f"its options are {', '.join(names)}" if names else "it takes none"
                raise LapelError(f"The display {self.model} has no option {name!r}; {fix}.")
            if not value:
                raise LapelError(f"The display option {name} has no value; write {name}=VALUE.")

    def number(self, name: str, default: int, allowed: range) -> int:
        """In decimal, or in hexadecimal after 0x."""
        with suppress(ValueError):
            if (value := int(self.options.get(name, str(default)), 0)) in allowed:
                return value
        example = f"0x{default:X}" if name == "address" else default
        raise LapelError(
            f"The display's {name} cannot be {self.options[name]!r}; "
            f"give a number from {allowed[0]} to {allowed[-1]}, such as {example}."
        )
