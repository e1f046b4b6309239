"""The battery and the signal, as the device reports them."""

from lapel.devices.schema import Topic, find_getter, is_number, reported_value
from lapel.skills.builtin.asking import TELL_ME, THE, THIS_DEVICE, WHAT_IS
from lapel.skills.origin import Origin
from lapel.skills.skill import Request, Result, Skill
from lapel_bridge.outcome import Outcome, Reason

_BATTERY = Topic("battery", unless="saver saving calibrate reset case")
_SIGNAL = Topic("signal rssi reception", unless="wifi bluetooth ble gps")
_STRENGTHS = ((-75, "Strong"), (-90, "Good"), (-100, "Fair"))
_PROBLEMS = {
    Reason.NO_SIGNAL: "There's no signal.",
    Reason.NO_SIM: "There's no SIM card.",
    Reason.SIM_LOCKED: "The SIM card is locked.",
    Reason.SIM_BUSY: "The SIM card isn't ready.",
    Reason.EMERGENCY_ONLY: "The network allows only emergency calls.",
}
_HERE = f"[(on|of|in|for) {THIS_DEVICE}|here]"
_HAVE = f"((do|have) (i|you|we) (have|got)|(i|you|we) have|is (there|left)|does {THIS_DEVICE} have)"
_HOW_IS = f"({WHAT_IS}|how's|how is)"


class Battery(Skill):
    name = "battery"
    example = "battery"
    phrasings = (
        f"{TELL_ME} [{_HOW_IS}] ({THE}|{THIS_DEVICE}) [current|remaining] battery"
        " [level|status|life|percentage|percent|charge|check]"
        f" [at|left|doing|like|looking] {_HERE}",
        f"{TELL_ME} how much (battery [life|power]|charge|power) [{_HAVE}]"
        f" [left|remaining] {_HERE}",
        f"{TELL_ME} what {THE} battery [level] is [at]|what (percent|percentage|level) is {THE}"
        " battery [at]",
        f"is {THE} battery [running|getting] (low|full|charged|ok|okay)",
        f"how (full|low|charged) (is {THE} battery|(is|are) {THIS_DEVICE}|are you)",
    )

    def works_on(self, device: Origin) -> bool:
        return device.battery is not None or bool(find_getter(_BATTERY, device.commands))

    async def handle(self, request: Request) -> Result:
        device = request.device
        level = device.battery
        if command := find_getter(_BATTERY, device.commands):
            outcome = await device.invoke(command)
            if not outcome.ok:
                return _unread(outcome, "battery")
            names = ("percent", "percentage", "pct", "level", "charge")
            fresh = reported_value(outcome.data, *names)
            fresh = outcome.data.get("battery") if fresh is None else fresh
            if is_number(fresh) and 0 <= fresh <= 100:
                level = round(fresh * 100 if isinstance(fresh, float) and fresh <= 1 else fresh)
        if level is None:
            return Result.unsupported("This device hasn't reported a battery level.")
        return Result.done(f"Battery {level}%.")


class Signal(Skill):
    name = "signal"
    example = "signal"
    _IT = "[cell|cellular|mobile|network|phone] (signal|reception|coverage)"
    phrasings = (
        f"{TELL_ME} [{_HOW_IS}] {THE} [current] {_IT} [strength|level|status|quality|check]"
        f" [like] {_HERE}",
        f"{TELL_ME} how (strong|good) (is {THE} {_IT}|{THE} {_IT} is) {_HERE}",
        f"{TELL_ME} how (much {_IT}|many bars [of {_IT}]) [{_HAVE}] {_HERE}",
        "((do|have) (i|you|we) (have|got|get)|is there) [a|any] [good]"
        f" ({_IT}|[cell] service|bars) {_HERE}",
        f"is {THE} {_IT} (good|ok|okay|strong|weak|bad) {_HERE}|network status|am i roaming",
        "(am i|are (we|you)) (connected to|on) (a|the) [cell|mobile] network",
    )

    def works_on(self, device: Origin) -> bool:
        return device.has_modem or bool(find_getter(_SIGNAL, device.commands))

    async def handle(self, request: Request) -> Result:
        device = request.device
        outcome = await device.network()
        if outcome is None and (command := find_getter(_SIGNAL, device.commands)):
            outcome = await device.invoke(command)
        if outcome is None:
            return Result.unsupported("This device doesn't report a signal.")
        problem = outcome.data.get("problem")
        if not outcome.ok or problem == Reason.UNREACHABLE:
            return _unread(Outcome.failed(Reason.UNREACHABLE) if outcome.ok else outcome, "signal")
        if isinstance(problem, str) and problem in _PROBLEMS:
            return Result.done(_PROBLEMS[Reason(problem)])
        roaming = ", roaming" if outcome.data.get("roaming") else ""
        dbm, bars = (
            reported_value(outcome.data, "dbm", "rssi"),
            reported_value(outcome.data, "bars"),
        )
        if is_number(dbm) and dbm < 0:
            strength = next((word for floor, word in _STRENGTHS if dbm >= floor), "Weak")
            return Result.done(f"{strength} signal, {dbm} dBm{roaming}.")
        if is_number(bars):
            return Result.done(f"Signal: {bars} bar{'' if bars == 1 else 's'}{roaming}.")
        return Result.failed("The device doesn't know its signal strength right now.")


def _unread(outcome: Outcome, what: str) -> Result:
    """A reading that did not come is a plain failure: nothing may have happened."""
    return Result.of(Outcome.failed(outcome.reason or Reason.REFUSED), "", f"read the {what}")
