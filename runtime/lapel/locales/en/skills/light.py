"""The device's own light."""

from .common import TELL_ME, THE, THIS_DEVICE
from .levels import level_phrasings

_LIGHT = "(light|lights|torch|flashlight|flash light|led|lamp|headlamp)"
_IT = f"{THE} {_LIGHT}"
_SWITCH = "(turn|switch|put|shut|set)"
_HERE = f"[on {THIS_DEVICE}]"
_MORE = "({up:brighter}|{down:dimmer|darker})"

NOUN = "light"
EXAMPLE = "light on"
PHRASINGS = (
    f"[{_SWITCH}|i (want|need)] {_IT} [back|to] {{way:on|off|out}} [again]",
    f"{_SWITCH} [back] {{way:on|off|out}} {_IT} {_HERE} [again]",
    f"{{way:enable|activate|disable|deactivate|kill|toggle}} {_IT}",
    f"{TELL_ME} ((is|are) {_IT}|(if|whether) {_IT} (is|are)) [still] {{state:on|off}} [or off]",
    f"({{down:dim}}|{{up:brighten}}) {_IT} [{{little:a (bit|little)}}|to {{number:number}}"
    " [percent]]",
    *level_phrasings(f"{_LIGHT} brightness", _LIGHT, _MORE),
)
FOLLOW_UPS = (f"[{_SWITCH} it] [back] {{way:on|off}} [again]", "[{little:a bit}] {more:more}")
ACTIONS = {"on": "on", "enable": "on", "activate": "on", "toggle": "toggle"}
"""What each word in the slot `way` asks for. Any other means off."""

STATES = {"on": "on", "off": "off"}
"""What fills `state` in the replies below."""
SWITCHED, SWITCH_ATTEMPT = "Light {state}.", "turn the light {state}"
TOGGLED, TOGGLE_ATTEMPT = "Light toggled.", "toggle the light"
CURRENT = "The light is {state}."
LAST_SET = "I last turned the light {state}."
UNREPORTED = "This device doesn't report whether its light is on."
ABSENT = "This device has no light that I can switch."
CANNOT_SWITCH = "This device's light can't be switched {state}."
CANNOT_DIM = "This device's light can't be made brighter or dimmer."
