"""Finding a device's commands by what they do, and building their arguments from their schemas.

Names differ from one firmware to the next, so both go by keywords in a command's name, description
and JSON Schema. When in doubt, the device is taken not to have the command. The keywords are those
of firmware authors, not of the wearer, so they are not part of the locale.
"""

import copy
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeGuard

from lapel_bridge.wearable import Ability, Command

CommandCall = tuple[str, dict[str, Any]]
"""A command's name and its arguments."""
_Schema = Mapping[str, Any]
_Path = tuple[str, ...]


class Topic:
    """What a command may be about: any of `keywords` marks it, and any of `unless` rules it out."""

    def __init__(self, keywords: str, unless: str = "") -> None:
        self.keywords, self.excluded = set(keywords.split()), set(unless.split())

    def commands_in(self, commands: Iterable[Command]) -> list[Command]:
        """Matches by name come before matches by description or argument."""
        named, described = [], []
        for command in commands:
            name, summary = _words(command.name), _words(_summary(command))
            arguments = _words(" ".join(_properties(command.schema)))
            if name & self.keywords and not name & self.excluded:
                named.append(command)
            elif (summary | arguments) & self.keywords and not (name | summary) & self.excluded:
                described.append(command)
        return named + described


# Calls and messages

_NOT_SENDING = (
    "history log logs list read get recent status state forward forwarding divert block unblock"
    " draft compose schedule delete save add set video assistant agent ai email mail"
    " search find lookup report spam whatsapp telegram"
)
_NOT_DIALLING = " sms transfer reject decline hold mute record ussd"
_STARTING = {"dial", "place", "make", "start", "originate", "initiate", "send"}
# Tried in order, so that "call.end" is a hang-up and not a call.
_ABILITIES = {
    Ability.HANG_UP: Topic("hang hangup", _NOT_SENDING),
    Ability.ANSWER: Topic("answer pickup", _NOT_SENDING + " auto question"),
    Ability.TONES: Topic("tones dtmf keypad", "play"),
    Ability.SEARCH: Topic(
        "contacts contact phonebook addressbook", "add delete save set call dial sms"
    ),
    Ability.SMS: Topic(
        "sms text texts message messages messaging msg", _NOT_SENDING + " show display"
    ),
    Ability.CALL: Topic("call calls dial dialer dialler ring", _NOT_SENDING + _NOT_DIALLING),
}
_REQUIRED_ROLES = {
    Ability.TONES: ("keys",),
    Ability.SEARCH: ("query",),
    Ability.SMS: ("number", "text"),
    Ability.CALL: ("number",),
}
_CALL_SYNONYMS = {"hangup": {"end", "terminate", "disconnect"}, "pickup": {"accept", "pick"}}
# The roles that an argument can have, each with its keywords, the most reliable first.
_ROLES = {
    "number": "number phone msisdn tel telephone e164 to recipient recipients destination dest"
    " callee called party num address target",
    "text": "text body message content msg sms payload",
    "keys": "keys key digits tones tone dtmf sequence",
    "query": "query name q search term text",
}
_NO_ROLE = {"from", "sender", "caller", "source", "sim", "id", "type", "smsc"}
_PHONE = Topic("call calls dial redial sms mms comms telephony modem ussd dtmf message msg phone")
_RECIPIENT = {"phone", "msisdn", "recipient"}
_STANDARD_NAMES = frozenset(Ability)


def ability_of(command: Command) -> Ability | None:
    if command.name in _STANDARD_NAMES:
        return Ability(command.name)
    summary = _summary(command)
    name, action = _with_synonyms(command.name), _with_synonyms(summary.partition(" and ")[0])
    caveats = _words(summary) & {"draft", "assistant", "video"}
    for words in (name, action):
        for ability, topic in _ABILITIES.items():
            roles = _REQUIRED_ROLES.get(ability, ())
            if (
                words & topic.keywords
                and not (name | words | caveats) & topic.excluded
                and set(roles) <= _role_paths(command.schema, roles).keys()
            ):
                return ability
    return None


def command_for(ability: Ability, commands: Iterable[Command]) -> Command | None:
    """Prefers the standard name, and then a name with a verb such as "start"."""
    return min(
        (command for command in commands if ability_of(command) is ability),
        key=lambda command: (command.name != ability, not _words(command.name) & _STARTING),
        default=None,
    )


def may_call_or_send(command: Command) -> bool:
    """Whether it might call or send. This errs towards yes, for use as a guard."""
    return (
        ability_of(command) is not None
        or bool(_words(f"{command.name} {command.description}") & _PHONE.keywords)
        or any(_words(path[-1]) & _RECIPIENT for path in _text_arguments(command.schema))
    )


def arguments_for(command: Command, values: Mapping[str, str | None]) -> dict[str, Any]:
    """Lay out `values`, keyed by role, as the command's schema requires."""
    given = {role: value for role, value in values.items() if value is not None}
    return _fill(command, _presets(command.schema), given)


def with_number(command: Command, arguments: Mapping[str, Any], number: str) -> dict[str, Any]:
    return _fill(command, copy.deepcopy(dict(arguments)), {"number": number})


def values_by_role(command: Command, arguments: Mapping[str, Any], *roles: str) -> dict[str, Any]:
    """The reverse of `arguments_for`."""
    found = {}
    for role, path in _role_paths(command.schema, roles).items():
        value: Any = arguments
        for key in path:
            value = value.get(key) if isinstance(value, Mapping) else None
        found[role] = value[0] if isinstance(value, list) and len(value) == 1 else value
    return found


def _fill(command: Command, arguments: dict[str, Any], values: Mapping[str, str]) -> dict[str, Any]:
    schemas = _text_arguments(command.schema)
    for role, path in _role_paths(command.schema, tuple(values)).items():
        table = arguments
        for key in path[:-1]:
            table = table.setdefault(key, {})
        table[path[-1]] = [values[role]] if schemas[path].get("type") == "array" else values[role]
    return arguments


def _with_synonyms(text: str) -> set[str]:
    """The words of `text`. Next to "call", "end" also counts as "hangup", and so on."""
    words = _words(text)
    if words & {"call", "calls", "phone", "telephony"}:
        words |= {verb for verb, synonyms in _CALL_SYNONYMS.items() if words & synonyms}
    return words


def _text_arguments(schema: _Schema) -> dict[_Path, _Schema]:
    """The arguments that take free text, the required ones first."""
    return {
        path: each
        for path, each in _leaves(schema, required_first=True)
        if each.get("type") not in ("boolean", "integer", "number")
        and not {"enum", "const"} & each.keys()
    }


def _role_paths(schema: _Schema, roles: tuple[str, ...]) -> dict[str, _Path]:
    """The argument for each role, found by its name or else by its description."""
    free = {p: each for p, each in _text_arguments(schema).items() if not _words(p[-1]) & _NO_ROLE}
    names = {path: _words(path[-1]) for path in free}
    descriptions = {path: _words(str(free[path].get("description", ""))) - {"to"} for path in free}
    paths: dict[str, _Path] = {}
    for clues in (names, descriptions):
        for role in roles:
            taken = set(paths.values())
            if role == "number" and clues is names:  # "recipient_name" holds no number
                taken |= {path for path in names if names[path] & {"name", "label"}}
            matches = (p for word in _ROLES[role].split() for p in clues if word in clues[p])
            if role not in paths and (path := next((p for p in matches if p not in taken), None)):
                paths[role] = path
    return paths


def _presets(schema: _Schema) -> dict[str, Any]:
    """The required arguments whose value the schema itself gives."""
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


# Levels, switches and readings

_READING = {"get", "read", "query", "status", "state", "report", "current", "info"}
_NOT_SETTING = {"get", "read", "query", "auto", "automatic", "limit", "timeout", "sensor", "test"}
_RELATIVE = {"delta", "step", "steps", "by", "change", "offset", "increment"}
_LEVELS = {"level", "value", "percent", "percentage", "pct", "brightness", "volume", "intensity"}
_NO_LEVEL = {"ms", "duration", "seconds", "fade", "time", "index", "id", "channel", "count"}
_ON_OR_OFF = {"on", "enable", "enabled", "state", "power", "value", "lit", "active"}
_ENUM_PERCENTAGES = {
    **dict.fromkeys(["off", "mute", "muted", "silent"], 0),
    **dict.fromkeys(["min", "minimum", "lowest"], 5),
    **dict.fromkeys(["low", "dim", "quiet", "soft"], 25),
    **dict.fromkeys(["medium", "mid", "normal", "half"], 50),
    **dict.fromkeys(["high", "bright", "loud"], 80),
    **dict.fromkeys(["max", "maximum", "highest", "full"], 100),
}
_ACTIONS = {
    "up": {"up", "increase", "raise", "brighter", "louder"},
    "down": {"down", "decrease", "lower", "dimmer", "quieter"},
    "on": {"on", "enable", "enabled"},
    "off": {"off", "disable", "disabled"},
    **{action: {action} for action in ("mute", "unmute", "toggle")},
}


@dataclass(frozen=True)
class LevelCommand:
    """A command that sets a level through the argument at `path`, and that argument's range."""

    command: Command
    path: _Path
    low: float = 0
    high: float = 100
    step: float | None = 1
    choices: Sequence[tuple[int, Any]] = ()
    """For an enum, each percentage with the value that stands for it."""

    @property
    def resolution(self) -> float:
        """The smallest change that it can make, as a percentage."""
        if self.choices:
            return 100 / len(self.choices)
        return 100 * (self.step or 0) / (self.high - self.low)

    def value(self, percent: float) -> Any:
        if self.choices:
            return min(self.choices, key=lambda choice: abs(choice[0] - percent))[1]
        value = percent if self._in_percent else self.low + (self.high - self.low) * percent / 100
        if self.step:
            value = math.floor(value / self.step + 0.5) * self.step
        value = round(min(max(value, self.low), self.high), 6)
        return int(value) if value == int(value) else value

    def percent(self, value: Any) -> int | None:
        if self.choices:
            return next((percent for percent, each in self.choices if each == value), None)
        if not (is_number(value) and self.low <= value <= self.high):
            return None
        share = (value - self.low) / (self.high - self.low)
        return round(float(value if self._in_percent else 100 * share))

    def invocation(self, value: Any) -> CommandCall:
        return self.command.name, _arguments(self.command.schema, self.path, value) or {}

    @property
    def _in_percent(self) -> bool:
        """True also of a range such as 1 to 100."""
        return self.high == 100 and self.low >= 0


def find_level_command(topic: Topic, commands: Iterable[Command]) -> LevelCommand | None:
    own = topic.keywords
    for command in _setters(topic, commands):
        if _words(command.name) & (_RELATIVE - {"change"} | _ACTIONS["up"] | _ACTIONS["down"]):
            continue
        # In a command named for the light, "brightness" is the light's level and not the screen's.
        others = set() if _words(command.name) & own else {"brightness", "volume"} - own
        leaves = sorted(_leaves(command.schema), key=lambda leaf: not _words(leaf[0][-1]) & own)
        alone = sum(not {"const", "default"} & schema.keys() for _, schema in leaves) == 1
        for path, schema in leaves:
            name = _words(path[-1])
            fits = (name & (_LEVELS | own) or alone) and not name & (_RELATIVE | _NO_LEVEL | others)
            settable = _arguments(command.schema, path, 0) is not None
            if fits and settable and (found := _level_command(command, path, schema)):
                return found
    return None


def find_switch(topic: Topic, commands: Iterable[Command], action: str) -> CommandCall | None:
    """For an action that needs no level: up, down, on, off, toggle, mute or unmute."""
    for command in _setters(topic, commands):
        for path, schema in _leaves(command.schema):
            value = _value_for(action, _words(path[-1]), schema)
            if value is not None and (arguments := _arguments(command.schema, path, value)):
                return command.name, arguments
        required = _arguments(command.schema, (), None)
        if required is not None and _words(command.name) & _ACTIONS[action]:
            return command.name, required
    return None


def find_getter(topic: Topic, commands: Iterable[Command]) -> str | None:
    """The name of the command that reports the topic and changes nothing."""
    nouns = topic.keywords | {"level", "strength", "percent"}
    for command in topic.commands_in(commands):
        name = re.findall(r"[a-z0-9]+", _split_camel_case(command.name))
        verb = _split_camel_case(command.description).split()[:1]
        reads = _READING & {*name, *verb} or (name and name[-1] in nouns and not verb)
        if reads and "set" not in name and not _properties(command.schema):
            return command.name
    return None


def reported_value(data: Mapping[str, Any], *names: str) -> Any:
    """What a getter returned under one of `names`, perhaps inside a single wrapper object."""
    for wanted in names:
        for key, value in data.items():
            if wanted in _words(key) and not isinstance(value, Mapping | bool):
                return value
    values = list(data.values())
    if len(values) == 1 and isinstance(values[0], Mapping):
        return reported_value(values[0], *names)
    return None


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15


def _setters(topic: Topic, commands: Iterable[Command]) -> list[Command]:
    return [each for each in topic.commands_in(commands) if not _words(each.name) & _NOT_SETTING]


def _level_command(command: Command, path: _Path, schema: _Schema) -> LevelCommand | None:
    if enum := _enum(schema):
        numbers = sorted(filter(is_number, enum))
        if len(numbers) > 1 and numbers[-1] > 0:
            choices = [(round(100 * each / numbers[-1]), each) for each in numbers]
        else:
            named = [each for each in enum if str(each).lower() in _ENUM_PERCENTAGES]
            choices = [(_ENUM_PERCENTAGES[str(each).lower()], each) for each in named]
        return LevelCommand(command, path, choices=choices) if len(choices) > 1 else None
    kind = _type(schema)
    if kind not in ("integer", "number"):
        return None
    step = schema.get("multipleOf", 1 if kind == "integer" else None)
    # Where the schema gives no range, its description may: "0-255".
    stated = re.search(r"(\d+)(?:\.0)? ?(?:-|–|to|\.\.) ?(\d+)", str(schema.get("description")))
    low, high = map(float, stated.groups()) if stated else (0.0, 100.0)
    if is_number(above := schema.get("exclusiveMinimum")):
        low = above + (step or 0.001)
    if is_number(below := schema.get("exclusiveMaximum")):
        high = below - (step or 0.001)
    low, high = schema.get("minimum", low), schema.get("maximum", high)
    usable = is_number(low) and is_number(high) and low < high and (not step or is_number(step))
    return LevelCommand(command, path, low, high, step) if usable else None


def _value_for(action: str, name: set[str], schema: _Schema) -> Any:
    """The value that makes this argument perform `action`, or None."""
    for choice in _enum(schema):
        if str(choice).lower() in _ACTIONS[action]:
            return choice
    if _type(schema) == "boolean":
        if action in ("mute", "unmute") and name & {"mute", "muted"}:
            return action == "mute"
        if action in ("on", "off") and name & _ON_OR_OFF:
            return action == "on"
    low, high = schema.get("minimum", -1), schema.get("maximum", 100)
    if action in ("up", "down") and name & _RELATIVE and is_number(high):
        size = high / 5 if _type(schema) == "number" else max(1, round(high / 5))
        return (size if action == "up" else -size) if is_number(low) and low < 0 else None
    return None


def _arguments(schema: _Schema, path: _Path, value: Any) -> dict[str, Any] | None:
    """`value` at `path`, with the other required arguments. None if one of those has no default."""
    arguments: dict[str, Any] = {}
    required = schema.get("required")
    for key, each in _properties(schema).items():
        on_path = path[:1] == (key,)
        if not (on_path or (isinstance(required, list) and key in required)):
            continue
        if _properties(each):
            given = _arguments(each, path[1:] if on_path else (), value)
        elif on_path:
            given = value
        else:
            only = _enum(each)[0] if len(_enum(each)) == 1 else None
            given = each.get("const", each.get("default", only))
        if given is None:
            return None
        arguments[key] = given
    return arguments


# Reading names and schemas


def _summary(command: Command) -> str:
    """The description's first clause. The rest often says what the command does not do."""
    return re.split(r"[.;:,(]\s", command.description)[0]


def _leaves(
    schema: _Schema, path: _Path = (), *, required_first: bool = False
) -> Iterator[tuple[_Path, _Schema]]:
    required = schema.get("required", ()) if required_first else ()
    for key, each in sorted(_properties(schema).items(), key=lambda item: item[0] not in required):
        if _properties(each):
            yield from _leaves(each, (*path, key), required_first=required_first)
        else:
            yield (*path, key), each


def _properties(schema: _Schema) -> dict[str, _Schema]:
    properties = schema.get("properties")
    items = properties.items() if isinstance(properties, Mapping) else ()
    return {key: each for key, each in items if isinstance(each, Mapping)}


def _enum(schema: _Schema) -> list[Any]:
    values = schema.get("enum")
    return values if isinstance(values, list) else []


def _type(schema: _Schema) -> object:
    kind = schema.get("type")
    return next((each for each in kind if each != "null"), None) if isinstance(kind, list) else kind


def _split_camel_case(text: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", _split_camel_case(text)))
