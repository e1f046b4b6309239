"""Past calls: the last few in words, or the whole history as a chart."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from lapel.core.abilities import Ability
from lapel.core.replies import Kind, Reply
from lapel.core.tags import scrub
from lapel.skills.builtin import chart
from lapel.skills.builtin.asking import TELL_ME, THE, WHAT_IS
from lapel.skills.builtin.clock import calendar_day, clock_time
from lapel.skills.origin import Origin, PastCall
from lapel.skills.skill import Request, Result, Skill

MOST_DAYS = 31
MOST_LISTED = 3
_MOST_PEOPLE = 4
_HOURS_A_BAR = 4

_WAYS = {
    **dict.fromkeys(["missed", "miss"], ("missed",)),
    **dict.fromkeys(
        ["outgoing", "dialled", "dialed", "made", "make", "did i", "have i"],
        ("made", "unconfirmed"),
    ),
    **dict.fromkeys(["incoming", "received", "called", "rang", "phoned"], ("answered", "missed")),
    **dict.fromkeys(["call", "ring", "been calling", "tried to call"], ("answered", "missed")),
    "answered": ("answered",),
}
_ADJECTIVES = {"missed": "missed ", "made": "outgoing ", "answered": "answered "}

_WAY = "{way:missed|outgoing|dialled|dialed|incoming|received|answered}"
_WHEN = (
    "[for|from|of|in|over|during] [the] ({when:today|yesterday|(this|last|past) (week|month)}"
    "|(last|past) {when:number} days)"
)
_DAYS = "{when:today's|yesterday's|this week's}"
_CALLS = "[phone] (calls|call)"
_SHOW = (
    "((show|display|open|plot|draw|(pull|bring|put) up|put|cast) [me]|(let me|can i) see|see|view)"
)
_FOLLOW_UPS = (
    f"[(what|how) about|{_SHOW}] [only|just] [the] {_WAY} [ones] [only] [{_WHEN}]",
    f"((what|how) about|[{_SHOW}] (only|just)) [the|my] {_WAY} calls [{_WHEN}]",
    f"[(what|how) about|{_SHOW}] [only|just] [the ones] {_WHEN} [only]",
    f"[(what|how) about|{_SHOW}] [only|just] the (ones|calls) [that] i"
    f" {{way:missed|made|answered}}",
    "(which|how many) [ones|of (them|those)] (did i {way:miss|make}|were {way:missed})",
    f"[{_SHOW}] {{way:all}} (of them|[the] calls) [again]|[{_SHOW}] {{way:everything}}",
)


@dataclass(frozen=True)
class _Selection:
    """The calls that were asked about."""

    calls: list[PastCall]
    first: date
    days: int
    period: str
    ways: tuple[str, ...]

    @property
    def adjective(self) -> str:
        if self.ways == _WAYS["incoming"]:
            return "incoming "
        return _ADJECTIVES[self.ways[0]] if self.ways else ""

    @property
    def total(self) -> str:
        """ "3 missed calls today"."""
        count = len(self.calls)
        return f"{count or 'No'} {self.adjective}call{'' if count == 1 else 's'} {self.period}"


async def _select(request: Request) -> _Selection:
    slots: Mapping[str, str] = {**request.earlier, **request.slots}
    when, today = slots.get("when", "week"), date.today()
    if when.startswith(("today", "yesterday")):
        period = "today" if when.startswith("today") else "yesterday"
        first, days = today - timedelta(period == "yesterday"), 1
    else:
        days = min(max(int(when), 1), MOST_DAYS) if when.isdigit() else 30 if "month" in when else 7
        first, period = today - timedelta(days - 1), f"in the last {days} days"
    ways = _WAYS.get(slots.get("way", ""), ())
    calls = [
        call
        for call in await request.device.calls(datetime.combine(first, time()))
        if (call.at.date() - first).days < days and (not ways or call.way in ways)
    ]
    return _Selection(
        calls, first, days, period if days > 1 or not when.isdigit() else "today", ways
    )


class RecentCalls(Skill):
    name = "recent_calls"
    example = "missed calls"
    phrasings = (
        f"{TELL_ME} [list|what (are|were)|{WHAT_IS}|what was|who (is|was)] ({THE}|{_DAYS}) [any]"
        f" ((recent|latest|last [few]) [{_WAY}]|[new] {_WAY}) {_CALLS} [from] [{_WHEN}]",
        f"{TELL_ME} [if|whether] [how many]"
        " [(do|did|have) i (have|get|got|had)|i have|(are|were) there] [any]"
        f" [new] {_WAY} {_CALLS} [(do|did) i (have|get)|are there] [{_WHEN}]",
        f"{TELL_ME} [if] (did i|have i|i) {{way:miss|missed}} [a|any] {_CALLS} [{_WHEN}]",
        f"(what|which|whose|how many) {_CALLS} (did|have) i"
        f" {{way:miss|missed|make|made}} [{_WHEN}]",
        f"{TELL_ME} (who|who's|who has|(has|did) (anyone|anybody|someone)) [just|last]"
        f" {{way:called|rang|phoned|call|ring|been calling|tried to call}} [me]"
        f" [last|recently|earlier] [{_WHEN}]",
        f"who {{way:did i|have i}} [last|just] (call|called|ring|dial|phone)"
        f" [last|recently] [{_WHEN}]",
        f"(any|{_DAYS}|{TELL_ME} my) [phone] calls [{_WHEN}]",
        f"how many {_CALLS} [(did|have) i (have|had|get)] {_WHEN}",
    )
    follow_ups = _FOLLOW_UPS

    def works_on(self, device: Origin) -> bool:
        return Ability.CALL in device.abilities

    async def handle(self, request: Request) -> Result:
        chosen, region = await _select(request), request.device.region
        if not chosen.calls:
            return Result.done(f"{chosen.total}.")
        listed = chosen.calls[:MOST_LISTED]
        more = len(chosen.calls) - len(listed)
        ending = [f"And {more} more."] if more else []
        spoken = [_line(call, region, _spoken(call), chosen) for call in listed]
        shown = [_line(call, region, _who(call), chosen) for call in listed]
        text = " ".join([f"{chosen.total}.", *spoken, *ending])
        return Result.done(Reply(text, screen=(f"{chosen.total}.", *shown, *ending)))


class CallHistory(Skill):
    name = "call_history"
    example = "show my call history"
    _HISTORY = (
        "[phone] (call|calls|calling|phone)"
        " (history|log|logs|chart|graph|stats|statistics|activity)"
    )
    phrasings = (
        f"({_SHOW}|{TELL_ME} [{WHAT_IS} [in]]) ({THE}|{_DAYS}|a) [recent] [{_WAY}] {_HISTORY}"
        f" [{_WHEN}] [again]",
        f"[{_SHOW}|make|give me] [a|the] (chart|graph|picture|history) [of] {THE} [recent]"
        f" [{_WAY}] {_CALLS} [{_WHEN}]",
        f"{_SHOW} [all] ({THE}|{_DAYS}) [phone] calls [{_WHEN}] [(as|in) a (chart|graph)]",
    )
    follow_ups = _FOLLOW_UPS

    def works_on(self, device: Origin) -> bool:
        return Ability.CALL in device.abilities

    async def handle(self, request: Request) -> Result:
        chosen = await _select(request)
        # Calls that may not have gone out are told of, but never counted as made.
        unconfirmed = sum(call.way == "unconfirmed" for call in chosen.calls)
        chosen = replace(chosen, calls=[c for c in chosen.calls if c.way != "unconfirmed"])
        bars = _bars(chosen, request.device.region)
        people = Counter(map(_who, chosen.calls)).most_common(_MOST_PEOPLE)
        sentences = [f"{chosen.total}{_breakdown(chosen)}.", *_highlights(chosen, bars, people)]
        if unconfirmed:
            sentences.append(f"Another {unconfirmed} may have gone through.")
        picture = chart.draw(chosen.total, bars, people)
        return Result.done(Reply(" ".join(sentences), Kind.NARRATIVE, (picture,)))


def _bars(chosen: _Selection, region: str) -> list[chart.Bar]:
    if chosen.days == 1:
        midnight, width = datetime.combine(chosen.first, time()), timedelta(hours=_HOURS_A_BAR)
        starts = [midnight + n * width for n in range(24 // _HOURS_A_BAR)]
        labels = [clock_time(start, region) for start in starts]
        names = [
            (label.replace(":00 ", " "), f"from {label.replace(':00 ', ' ')}") for label in labels
        ]
    else:
        width, weekly = timedelta(1), chosen.days <= 7
        starts = [datetime.combine(chosen.first, time()) + n * width for n in range(chosen.days)]
        names = [
            (f"{day:%a}", f"on {day:%A}")
            if weekly
            else (str(day.day), f"on {calendar_day(day, region)}")
            for day in starts
        ]
    return [
        chart.Bar(*name, Counter(c.way for c in chosen.calls if start <= c.at < start + width))
        for name, start in zip(names, starts, strict=True)
    ]


def _breakdown(chosen: _Selection) -> str:
    counts: Counter[str] = Counter(call.way for call in chosen.calls)
    parts = [f"{counts[way]} {way}" for way in chart.COLOURS if counts[way]]
    return f": {_listed(parts)}" if parts and chosen.adjective in ("", "incoming ") else ""


def _highlights(
    chosen: _Selection, bars: Sequence[chart.Bar], people: Sequence[tuple[str, int]]
) -> list[str]:
    """What the picture shows, for whoever cannot see it."""
    if not chosen.calls:
        return []
    busy = [bar for bar in bars if bar.total]
    if len(busy) > 7:
        top = max(busy, key=lambda bar: bar.total)
        spread = f"The most were {top.total} {top.when}."
    else:
        spread = f"That's {_listed([f'{bar.total} {bar.when}' for bar in busy])}."
    voices = {_who(call): _spoken(call) for call in chosen.calls}
    return [
        spread,
        f"Most often, {_listed([f'{count} with {voices[who]}' for who, count in people])}.",
    ]


def _line(call: PastCall, region: str, who: str, chosen: _Selection) -> str:
    days_ago = (date.today() - call.at.date()).days
    day = f"{call.at:%A}" if days_ago < 7 else calendar_day(call.at, region)
    day = {0: "today", 1: "yesterday"}.get(days_ago, day)
    opening = {
        "made": "To",
        "unconfirmed": "Unconfirmed, to",
        "answered": "From",
        "missed": "From" if chosen.ways == ("missed",) else "Missed, from",
    }[call.way]
    return f"{opening} {who}, {day} at {clock_time(call.at, region)}."


def _who(call: PastCall) -> str:
    return scrub(call.name) or call.number or "a withheld number"


def _spoken(call: PastCall) -> str:
    if scrub(call.name) or not call.number.lstrip("+").isdigit() or len(call.number) < 7:
        return _who(call)
    return f"a number ending in {', '.join(call.number[-4:])}"


def _listed(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
