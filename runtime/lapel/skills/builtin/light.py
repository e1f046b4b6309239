"""The device's own light: on, off, and brighter or dimmer where it has levels."""

from lapel.devices.schema import Invocation, Topic, find_getter, find_switch
from lapel.skills.builtin.asking import TELL_ME, THE, THIS_DEVICE
from lapel.skills.builtin.levels import Level, level_phrasings
from lapel.skills.origin import Origin
from lapel.skills.skill import Request, Result

_LIGHT = "(light|lights|torch|flashlight|flash light|led|lamp|headlamp)"
_IT = f"{THE} {_LIGHT}"
_SWITCH = "(turn|switch|put|shut|set)"
_HERE = f"[on {THIS_DEVICE}]"
_MORE = "({up:brighter}|{down:dimmer|darker})"
_STATES = {"true": "on", "on": "on", "false": "off", "off": "off"}


class Light(Level):
    name = "light"
    example = "light on"
    topic = Topic(
        "light lights torch flashlight led lamp headlamp",
        unless="screen display backlight ambient theme blink strobe",
    )
    lacking = "can't be made brighter or dimmer"
    phrasings = (
        f"[{_SWITCH}|i (want|need)] {_IT} [back|to] {{way:on|off|out}} [again]",
        f"{_SWITCH} [back] {{way:on|off|out}} {_IT} {_HERE} [again]",
        f"{{way:enable|activate|disable|deactivate|kill|toggle}} {_IT}",
        f"{TELL_ME} ((is|are) {_IT}|(if|whether) {_IT} (is|are)) [still] {{state:on|off}} [or off]",
        f"({{down:dim}}|{{up:brighten}}) {_IT} [{{little:a (bit|little)}}|to {{number:number}}"
        " [percent]]",
        *level_phrasings(f"{_LIGHT} brightness", _LIGHT, _MORE),
    )
    follow_ups = (f"[{_SWITCH} it] [back] {{way:on|off}} [again]", "[{little:a bit}] {more:more}")

    def __init__(self) -> None:
        super().__init__()
        self._last_switched: dict[str, str] = {}

    def works_on(self, device: Origin) -> bool:
        return self._invocation(device, "on") is not None

    async def handle(self, request: Request) -> Result:
        device, slots = request.device, request.slots
        if not self.topic.commands_in(device.commands):
            return Result.unsupported("This device has no light that I can switch.")
        if "state" in slots:
            return await self._tell_state(device)
        if "way" not in slots:
            result = await super().handle(request)
            if device.outcomes:
                self._last_switched.pop(device.id, None)
            return result
        if slots["way"] == "toggle":
            return await self._toggle(device)
        on = slots["way"] in ("on", "enable", "activate")
        return await self._switch(device, "on" if on else "off")

    async def _switch(self, device: Origin, way: str) -> Result:
        if (invocation := self._invocation(device, way)) is None:
            return Result.unsupported(f"This device's light can't be switched {way}.")
        self._last_set.pop(device.id, None)
        self._last_switched.pop(device.id, None)
        outcome = await device.invoke(*invocation)
        if outcome.ok:
            self._last_switched[device.id] = way
        return Result.of(outcome, f"Light {way}.", f"turn the light {way}")

    async def _toggle(self, device: Origin) -> Result:
        if invocation := find_switch(self.topic, device.commands, "toggle"):
            self._last_switched.pop(device.id, None)
            return Result.of(await device.invoke(*invocation), "Light toggled.", "toggle the light")
        state = await self._read_state(device) or self._last_switched.get(device.id)
        return await self._switch(device, "off" if state == "on" else "on")

    async def _tell_state(self, device: Origin) -> Result:
        if state := await self._read_state(device):
            return Result.done(f"The light is {state}.")
        if state := self._last_switched.get(device.id):
            return Result.done(f"I last turned the light {state}.")
        return Result.unsupported("This device doesn't report whether its light is on.")

    async def _read_state(self, device: Origin) -> str | None:
        if not (command := find_getter(self.topic, device.commands)):
            return None
        data = (await device.invoke(command)).data
        said = (str(data.get(key)).lower() for key in ("on", "state", "enabled", "power", "lit"))
        return next((_STATES[each] for each in said if each in _STATES), None)

    def _invocation(self, device: Origin, way: str) -> Invocation | None:
        """A switch, or else a dimmer that goes all the way down."""
        if invocation := find_switch(self.topic, device.commands, way):
            return invocation
        setter = self._setter(device)
        if setter and setter.percent(setter.value(0)) == 0:
            return setter.invocation(setter.value(100 if way == "on" else 0))
        return None
