"""Brightness and volume: to a level, or up and down from the one that is known."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from lapel.devices.schema import (
    LevelCommand,
    Topic,
    find_getter,
    find_level_command,
    find_switch,
    reported_value,
)
from lapel.skills.builtin.asking import TELL_ME, THE, THIS_DEVICE, TURN, WHAT_IS
from lapel.skills.origin import Origin
from lapel.skills.skill import Request, Result, Skill
from lapel_bridge.outcome import Outcome
from lapel_bridge.wearable import Command

_STEP, _SMALL_STEP, _LARGE_STEP = 20, 10, 40
_FROM_UNKNOWN = {"up": 70, "down": 30, "unmute": 50}
_NAMED = {
    **dict.fromkeys(["max", "maximum", "full", "highest", "brightest", "loudest"], 100),
    **dict.fromkeys(["min", "minimum", "lowest", "dimmest", "quietest"], 5),
    **dict.fromkeys(["half", "halfway", "half way", "medium", "middle", "normal"], 50),
    **dict.fromkeys(["quarter", "low"], 25),
    "third": 33,
    "three quarters": 75,
    "high": 80,
}

_LEVEL = (
    "([level|the number] {number:number} [{percent:percent}|out of {scale:number}] [setting]"
    f"|[a|one|the|its] {{named:{'|'.join(_NAMED)}}} [level|setting])"
)
_MUCH = (
    "[[just] {little:a [little|tiny] bit|a little|slightly|a (touch|notch|tad)}"
    "|{lot:a lot|much|way}|even]"
)
_BY = f"({_MUCH} [more]|[by] {{by:number}} [percent])"
_UP, _DOWN = "{up:up|higher}", "{down:down|lower}"
_RAISE = "({up:increase|raise|boost}|{down:decrease|lower|reduce|drop})"
_RAISED = "({up:increased|raised|higher}|{down:decreased|lowered|reduced|lower})"
_WANT = f"({TURN}|i (want|need)|make sure|(i'd|i would) like)"
_HERE = f"[(on|of) {THIS_DEVICE}]"


def level_phrasings(noun: str, thing: str, more: str) -> tuple[str, ...]:
    """`noun` is the quantity, `thing` is whatever has it, and `more` its comparatives."""
    it = f"{THE} ({noun} [level]|{thing}) {_HERE}"
    return (
        f"[{_WANT}|{_RAISE}] {it} [[back] up|[back] down|set|is] [to|at|on] {_LEVEL}",
        f"{TURN} (up|down) {it} to {_LEVEL}|[{TURN} [it|{THE} {thing}] to|use] {_LEVEL} {noun}",
        f"{it} (should|needs to) be ([set|increased|decreased] [to|at] {_LEVEL}|{_RAISED})",
        f"[{_WANT}] {it} [back|to be] {_MUCH} ({_UP}|{_DOWN}|{more}|{_RAISED}) {_BY}",
        f"({TURN} ({_UP}|{_DOWN})|{_RAISE}) {it} {_BY}",
        f"[{TURN}] {it} ({{all:all the way}} ({_UP}|{_DOWN})|({_UP}|{_DOWN}) {{all:all the way}})",
        f"[{_WANT} (it|this) [to be]] {_MUCH} {more}|({{up:more}}|{{down:less}}) {noun}",
        f"{{named:max}} [out] {it}",
        f"{TELL_ME} {{ask:{WHAT_IS}}} {THE} [current] {noun} [level] [at|set to]",
    )


class Level(Skill):
    topic: Topic
    lacking = "can't be changed"
    follow_ups: Sequence[str] = (
        f"[{TURN} it] [back] {_MUCH} ({_UP}|{_DOWN}|{{more:more}}) {_BY}",
        f"[{TURN} (it|that) [to|at]] {{number:number}} {{percent:percent}}",
        f"{TURN} (it|that) [to|at] {_LEVEL}",
    )

    def __init__(self) -> None:
        self._last_set: dict[str, int] = {}
        self._before_muting: dict[str, int | None] = {}

    def works_on(self, device: Origin) -> bool:
        return bool(self._setter(device) or find_switch(self.topic, device.commands, "up"))

    async def handle(self, request: Request) -> Result:
        device, slots = request.device, request.slots
        setter = self._setter(device)
        if "ask" in slots:
            return await self._tell(device, setter)
        level, way = self._level(slots), _way(request)
        if level is not None and level > 100:
            return Result.failed(f"The {self.name} goes from 0 to 100%.")
        invocation = find_switch(self.topic, device.commands, way) if level is None else None
        # The device's own step starts from its true level, which may not be the last one set.
        if invocation and not (setter and {"all", "by"} & slots.keys()):
            self._last_set.pop(device.id, None)
            said = f"{self.name.capitalize()} {way}{'d' if way.endswith('mute') else ''}."
            return Result.of(await device.invoke(*invocation), said, f"change the {self.name}")
        if setter is None:
            stepped = find_switch(self.topic, device.commands, "up")
            lacks = "can only be turned up or down" if stepped else self.lacking
            return Result.unsupported(f"This device's {self.name} {lacks}.")
        if level is not None:
            return await self._set(device, setter, level)
        return await self._move(device, setter, way, slots)

    async def _move(
        self, device: Origin, setter: LevelCommand, way: str, slots: Mapping[str, str]
    ) -> Result:
        if "all" in slots:
            return await self._set(device, setter, _NAMED["max" if way == "up" else "min"])
        known = await self._read(device, setter)
        known = self._last_set.get(device.id) if known is None else known
        if way == "mute":
            self._before_muting[device.id] = known or self._before_muting.get(device.id)
            return await self._set(device, setter, 0)
        if way == "unmute":
            earlier = known or self._before_muting.get(device.id)
            return await self._set(device, setter, earlier or _FROM_UNKNOWN[way])
        if known is None:
            return await self._set(device, setter, _FROM_UNKNOWN[way], guessed=True)
        size = _SMALL_STEP if "little" in slots else _LARGE_STEP if "lot" in slots else _STEP
        size = max(int(slots.get("by", size)), round(setter.resolution))
        # Going down stops short of nothing, where the user could not see or hear the reply.
        floor = min(known, max(_NAMED["min"], round(setter.resolution)))
        level = min(known + size, 100) if way == "up" else max(known - size, floor)
        return await self._set(device, setter, level)

    async def _set(
        self, device: Origin, setter: LevelCommand, level: int, guessed: bool = False
    ) -> Result:
        value = setter.value(level)
        outcome = await self._write(device, setter, value)
        # A fine scale is as good as what was asked for. A coarse one says where it landed.
        reached = level if setter.resolution < 1 and 0 < level < 100 else setter.percent(value) or 0
        self._last_set.pop(device.id, None)
        if outcome.ok:
            self._last_set[device.id] = reached
        shown = value if isinstance(value, str) else f"{reached}%"
        said = f"{self.name.capitalize()} {shown}."
        if guessed:
            said = f"I can't read the {self.name}, so I set it to {shown}."
        return Result.of(outcome, said, f"change the {self.name}")

    async def _tell(self, device: Origin, setter: LevelCommand | None) -> Result:
        if setter and (level := await self._read(device, setter)) is not None:
            return Result.done(f"The {self.name} is {level}%.")
        if device.id in self._last_set:
            return Result.done(f"I last set the {self.name} to {self._last_set[device.id]}%.")
        return Result.unsupported(f"This device doesn't report its {self.name}.")

    def _level(self, slots: Mapping[str, str]) -> int | None:
        if "number" not in slots:
            return _NAMED.get(slots.get("named", ""))
        return round(100 * int(slots["number"]) / (int(slots.get("scale", 100)) or 1))

    def _setter(self, device: Origin) -> LevelCommand | None:
        return find_level_command(self.topic, device.commands)

    async def _write(self, device: Origin, setter: LevelCommand, value: object) -> Outcome:
        return await device.invoke(*setter.invocation(value))

    async def _read(self, device: Origin, setter: LevelCommand) -> int | None:
        if not (command := find_getter(self.topic, device.commands)):
            return None
        data = (await device.invoke(command)).data
        return setter.percent(
            reported_value(data, self.name, setter.path[-1].lower(), "level", "value")
        )


def _way(request: Request) -> str:
    """ "More" goes on in the way that the last request went."""
    for way in ("mute", "unmute", "up", "down"):
        if way in request.slots:
            return way
    earlier = [slot for slot in request.earlier if slot in ("up", "down")]
    return earlier[-1] if earlier else "up"


class Brightness(Level):
    name = "brightness"
    example = "brightness 50%"
    topic = Topic(
        "brightness backlight luminance dimmer dim",
        unless="led light torch flashlight lamp camera keyboard",
    )
    _SCREEN = "(screen|display|hud|backlight)"
    phrasings = (
        *level_phrasings(
            f"[{_SCREEN}] brightness", _SCREEN, "({up:brighter}|{down:dimmer|darker})"
        ),
        f"({{down:dim|darken}}|{{up:brighten}}) [it|{THE} ({_SCREEN}|brightness|glasses)] [up|down]"
        f" ({_BY}|to {_LEVEL})",
        f"[it's|it is|{THE} {_SCREEN} is] [way|a bit] too ({{down:bright}}|{{up:dim}})",
        f"{THE} {_SCREEN} is too {{up:dark}}|{{ask:how bright}} is {THE} {_SCREEN}",
    )


_SPEAKER = LevelCommand(Command("speaker", "The board's own speaker", {}), ())


class Volume(Level):
    """The wearable's own, or else that of the board's speaker."""

    name = "volume"
    example = "louder"
    topic = Topic("volume vol loudness mute unmute", unless="mic microphone input ringer alarm")
    _SOUND = "(sound|audio|speaker|speakers|voice)"
    _MORE = "({up:louder}|{down:quieter|softer})"
    phrasings = (
        *level_phrasings(f"[{_SOUND}|call] volume", _SOUND, _MORE),
        f"(turn|crank) (it|this|that|yourself) {_MUCH} ({_UP}|{_DOWN}) {_BY}",
        "{up:i can't hear you}",
        f"(speak|talk|be|get) {_MUCH} ({_MORE}|{{up:up}}|{{down:more (quietly|softly)}})",
        f"[it's|it is|that's|you're|you are|{THE} (volume|{_SOUND}) is] [way|a bit] too"
        " ({down:loud}|{up:quiet|soft})",
        f"{THE} (volume|{_SOUND}) is too ({{up:low}}|{{down:high}})",
        f"({{mute:mute}}|{{unmute:unmute}}) {THE} (volume|{_SOUND})|{{unmute:unmute}}",
        "{bare:mute} [it|yourself]",
        f"[turn] {THE} (volume|sound) ({{mute:off}}|{{unmute:[back] on}})",
        f"turn ({{mute:off}}|{{unmute:on}}) {THE} (volume|sound)",
    )

    async def handle(self, request: Request) -> Result:
        if "bare" not in request.slots:
            return await super().handle(request)
        if request.device.in_a_call:  # it means the microphone, and would be taken for done
            return Result.unsupported("I can't mute the microphone, only the sound.")
        return await super().handle(replace(request, slots={"mute": "mute"}))

    def _level(self, slots: Mapping[str, str]) -> int | None:
        level = super()._level(slots)
        plain = "number" in slots and not {"percent", "scale"} & slots.keys()
        return level * 10 if level and plain and level <= 10 else level  # "volume 4" is 4 of 10

    def _setter(self, device: Origin) -> LevelCommand | None:
        return super()._setter(device) or (None if device.speaker_volume is None else _SPEAKER)

    async def _write(self, device: Origin, setter: LevelCommand, value: object) -> Outcome:
        if setter is _SPEAKER and isinstance(value, int):
            return await device.set_speaker_volume(value)
        return await super()._write(device, setter, value)

    async def _read(self, device: Origin, setter: LevelCommand) -> int | None:
        return device.speaker_volume if setter is _SPEAKER else await super()._read(device, setter)
