"""The time and the date."""

from collections.abc import Mapping
from datetime import date, datetime

from .common import TELL_ME, WHAT_IS

_TWELVE_HOUR_REGIONS = {"US", "CA", "GB", "IE", "AU", "NZ", "IN", "PK", "PH"}
_DAYS_AWAY = {
    "tomorrow": 1,
    "yesterday": -1,
    "the day after tomorrow": 2,
    "the day before yesterday": -2,
}

_NOW = "[exactly|currently|here|at the moment|right now|now]"
_TIME = "[current|exact|local|right|correct] time [of day]"
_DATE = "(date|day|month|year|day of the (week|month)|weekday)"
_DATES = f"[current|full|exact] {_DATE} [[and] [the] {_DATE}] [and [the] {_DATE}]"
_WHEN = (
    "({day:today|tomorrow|yesterday|the day after tomorrow|the day before yesterday}"
    "|[in|after [another]] {ahead:number} {unit:day|days|week|weeks} [from (now|today)]"
    "|{ago:number} {unit:day|days|week|weeks} ago)"
)
_ITS = "{day:today's|tomorrow's|yesterday's}"
_IS = "(is|was|will be|would be)"
_IS_IT = (
    "(is it|it is|was it|it was|(will|would) it be|it will be|is it (gonna|going to) be|are we on)"
)

TIME_EXAMPLE = "what time is it"
TIME_PHRASINGS = (
    f"{_NOW} {TELL_ME} [{WHAT_IS}|tell|say] [the] {_TIME} {_NOW} {_NOW}",
    f"{TELL_ME} what (time|hour [and minute]) (is it|it is) [getting to be] {_NOW} {_NOW}",
    f"{TELL_ME} what the {_TIME} is {_NOW}|what time (do you have|have you got|do you make it)",
    "how late is it|what does [it say on] the clock [say]|time check",
    f"{TELL_ME} [{WHAT_IS}] [the] [current] {{both:time and [the] date|(date|day) and [the] time}}",
)
DATE_EXAMPLE = "what's the date"
DATE_PHRASINGS = (
    f"{TELL_ME} [{WHAT_IS}] [the] [current|full] date [[for|of] {_WHEN}] [is what]",
    f"{TELL_ME} [{WHAT_IS}|what was] {_ITS} {_DATES} [is what] [exactly]",
    f"{TELL_ME} [{_WHEN}] (what's|what {_IS}) the {_DATES} [[for|of] {_WHEN}]",
    f"{TELL_ME} [{_WHEN}] (what|which) {_DATES} {_IS_IT} [{_WHEN}]",
    f"{TELL_ME} (what|which) {_DATES} ({_IS} {_WHEN}|{_WHEN} {_IS})",
    f"{TELL_ME} [{_WHEN}] what [will|would] (the|{_ITS}) {_DATES} ({_IS}|be) [[for] {_WHEN}]",
    f"{WHAT_IS} {{day:today|tomorrow}}|{{day:today|tomorrow}} is what {_DATE}",
)
DATE_FOLLOW_UPS = (f"[(what|how) about] {_WHEN}",)
TOO_FAR = "I can only count up to a hundred years from today."


def days_away(slots: Mapping[str, str]) -> int:
    days = int(slots.get("ahead", 0)) - int(slots.get("ago", 0))
    days *= 7 if slots.get("unit", "").startswith("week") else 1
    return days + _DAYS_AWAY.get(slots.get("day", "").removesuffix("s").rstrip("'"), 0)


def time_reply(now: datetime, region: str, *, with_date: bool) -> str:
    day = f" on {_full_date(now, region)}" if with_date else ""
    return f"It's {clock_time(now, region)}{day}."


def date_reply(day: date, days_away: int, region: str) -> str:
    opening = "It's" if days_away == 0 else "It will be" if days_away > 0 else "It was"
    return f"{opening} {_full_date(day, region)}."


def clock_time(moment: datetime, region: str) -> str:
    if region not in _TWELVE_HOUR_REGIONS:
        return f"{moment:%H:%M}"
    return f"{moment.hour % 12 or 12}:{moment:%M} {'AM' if moment.hour < 12 else 'PM'}"


def calendar_day(day: date, region: str) -> str:
    return f"{day:%B} {day.day}" if region in ("US", "CA") else f"{day.day} {day:%B}"


def _full_date(day: date, region: str) -> str:
    comma = "," if region in ("US", "CA") else ""
    return f"{day:%A}, {calendar_day(day, region)}{comma} {day.year}"
