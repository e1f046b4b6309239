"""Finding a device's commands by what they do, and their arguments by what they mean.

Names differ from one firmware to the next, so both are read from the words of the command's name,
description and schema. Where that is in doubt, the device is taken not to have the ability.
"""

import copy
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from lapel.core.abilities import Ability
from lapel_bridge.wearable import Command


@dataclass(frozen=True)
class _Signs:
    words: str
    """Any of these marks the ability."""
    unless: str = ""
    needs: tuple[str, ...] = ()
    """The meanings that its schema must have room for."""


_NOT_SENDING = (
    "history log logs list read get recent status state forward forwarding divert block unblock"
    " draft compose schedule delete save add set video assistant agent ai email mail"
    " search find lookup report spam whatsapp telegram"
)
_NOT_DIALLING = " sms transfer reject decline hold mute record ussd"
_STARTING = {"dial", "place", "make", "start", "originate", "initiate", "send"}
# In order: "call.end" is a hang-up before it can be a call.
_SIGNS = {
    Ability.HANG_UP: _Signs("hang hangup", _NOT_SENDING),
    Ability.ANSWER: _Signs("answer pickup", _NOT_SENDING + " auto question"),
    Ability.TONES: _Signs("tones dtmf keypad", "play", ("keys",)),
    Ability.SEARCH: _Signs(
        "contacts contact phonebook addressbook", "add delete save set call dial sms", ("query",)
    ),
    Ability.SMS: _Signs(
        "sms text texts message messages messaging msg",
        _NOT_SENDING + " show display",
        ("number", "text"),
    ),
    Ability.CALL: _Signs(
        "call calls dial dialer dialler ring", _NOT_SENDING + _NOT_DIALLING, ("number",)
    ),
}
_SYNONYMS = {
    "hangup": "end terminate disconnect",
    "pickup": "accept pick",
}
_MEANINGS = {
    "number": "number phone msisdn tel telephone e164 to recipient recipients destination dest"
    " callee called party num address target",
    "text": "text body message content msg sms payload",
    "keys": "keys key digits tones tone dtmf sequence",
    "query": "query name q search term text",
}
_NOT_THE_ARGUMENT = {"from", "sender", "caller", "source", "sim", "id", "type", "smsc"}
_PHONE_WORDS = "call calls dial redial sms mms comms telephony modem ussd dtmf message msg phone"

_OWN_NAMES = frozenset(Ability)

_Path = tuple[str, ...]


def ability_of(command: Command) -> Ability | None:
    if command.name in _OWN_NAMES:
        return Ability(command.name)
    name = _verbs(command.name)
    # A description often goes on to say what the command is not; its first sentence is the job.
    sentence = re.split(r"[.;:,(]\s", command.description)[0]
    job = _verbs(sentence.partition(" and ")[0])
    telling = _words(sentence) & {"draft", "assistant", "video"}
    for words, against in ((name, name | telling), (job, name | job | telling)):
        for ability, signs in _SIGNS.items():
            if (
                words & set(signs.words.split())
                and not against & set(signs.unless.split())
                and set(signs.needs) <= _places(command.schema, signs.needs).keys()
            ):
                return ability
    return None


def command_for(ability: Ability, commands: Iterable[Command]) -> Command | None:
    able = [command for command in commands if ability_of(command) is ability]

    def doubt(command: Command) -> tuple[bool, bool]:
        """The usual name is best, and then one that says that it starts something."""
        return command.name != ability, not _words(command.name) & _STARTING

    return min(able, key=doubt, default=None)


def touches_the_phone(command: Command) -> bool:
    """Whether it might call or send. This errs towards yes, for use as a guard."""
    return (
        ability_of(command) is not None
        or bool(_words(f"{command.name} {command.description}") & set(_PHONE_WORDS.split()))
        or any(
            _words(path[-1]) & {"phone", "msisdn", "recipient"}
            for path, _ in _leaves(command.schema)
        )
    )


def arguments_for(command: Command, values: Mapping[str, str | None]) -> dict[str, Any]:
    """Lay out `values`, keyed by meaning, as the command's schema wants them."""
    given = {meaning: value for meaning, value in values.items() if value is not None}
    return _filled(command, _presets(command.schema), given)


def with_number(command: Command, arguments: Mapping[str, Any], number: str) -> dict[str, Any]:
    return _filled(command, copy.deepcopy(dict(arguments)), {"number": number})


def meanings_in(command: Command, arguments: Mapping[str, Any], *meanings: str) -> dict[str, Any]:
    """The reverse of `arguments_for`."""
    found = {}
    for meaning, path in _places(command.schema, meanings).items():
        value: Any = arguments
        for key in path:
            value = value.get(key) if isinstance(value, Mapping) else None
        found[meaning] = value[0] if isinstance(value, list) and len(value) == 1 else value
    return found


def _filled(
    command: Command, arguments: dict[str, Any], values: Mapping[str, str]
) -> dict[str, Any]:
    leaves = dict(_leaves(command.schema))
    for meaning, path in _places(command.schema, tuple(values)).items():
        table = arguments
        for key in path[:-1]:
            table = table.setdefault(key, {})
        value = values[meaning]
        table[path[-1]] = [value] if leaves[path].get("type") == "array" else value
    return arguments


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()))


def _verbs(text: str) -> set[str]:
    """The words of `text`, with "end" and "accept" read as the phone's, beside "call" only."""
    words = _words(text)
    if words & {"call", "calls", "phone", "telephony"}:
        words |= {verb for verb, others in _SYNONYMS.items() if words & set(others.split())}
    return words


def _properties(schema: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    properties = schema.get("properties")
    if not isinstance(properties, Mapping):
        return {}
    return {key: each for key, each in properties.items() if isinstance(each, Mapping)}


def _leaves(
    schema: Mapping[str, Any], path: _Path = ()
) -> Iterator[tuple[_Path, Mapping[str, Any]]]:
    """Every argument that takes free text, the required ones first."""
    required = schema.get("required", ())
    for key, each in sorted(_properties(schema).items(), key=lambda item: item[0] not in required):
        if _properties(each):
            yield from _leaves(each, (*path, key))
        elif each.get("type") not in ("boolean", "integer", "number") and not (
            {"enum", "const"} & each.keys()
        ):
            yield (*path, key), each


def _places(schema: Mapping[str, Any], meanings: tuple[str, ...]) -> dict[str, _Path]:
    """Where each meaning goes: by an argument's name, else by its description."""
    free = {
        path: each for path, each in _leaves(schema) if not _words(path[-1]) & _NOT_THE_ARGUMENT
    }
    places: dict[str, _Path] = {}
    names = {path: _words(path[-1]) for path in free}
    descriptions = {path: _words(str(free[path].get("description", ""))) - {"to"} for path in free}
    for clues in (names, descriptions):
        for meaning in meanings:
            taken = set(places.values())
            if meaning == "number" and clues is names:  # "recipient_name" holds no number
                taken |= {path for path in names if names[path] & {"name", "label"}}
            left = {path: words for path, words in clues.items() if path not in taken}
            if meaning not in places and (path := _best_fit(meaning, left)):
                places[meaning] = path
    return places


def _best_fit(meaning: str, clues: Mapping[_Path, set[str]]) -> _Path | None:
    """A meaning's words are listed most telling first."""
    fits = (path for word in _MEANINGS[meaning].split() for path in clues if word in clues[path])
    return next(fits, None)


def _presets(schema: Mapping[str, Any]) -> dict[str, Any]:
    """Required arguments whose value the schema itself settles."""
    presets = {}
    for key, each in _properties(schema).items():
        if key not in schema.get("required", ()):
            continue
        if _properties(each):
            presets[key] = _presets(each)
        elif "const" in each or "default" in each:
            presets[key] = each.get("const", each.get("default"))
        elif len(each.get("enum", ())) == 1:
            presets[key] = each["enum"][0]
    return presets
