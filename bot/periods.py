"""Reads periods, weekdays, times and time zones as people type them."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from dateutil.relativedelta import relativedelta

from analysis.errors import InputError
from analysis.model import DAY, Period

ALL_TIME = Period(0, 1e10, "all time")
DEFAULT_PERIOD = "7d"
EXAMPLES = "today, this-week, last-week, this-month, last-month, 30d, 2019-05, 2019-05-01..2019-05-15 or all"

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_UNITS = {"week": relativedelta(weeks=1), "month": relativedelta(months=1), "year": relativedelta(years=1)}
_CHANNEL = re.compile(r"(?:\bin )?(?:<#([A-Z0-9]+)(?:\|[^<>]*)?>|#([^\s#<>,]+)),?")
_ONE_DAY = timedelta(days=1)


def parse_period(text: str, now: datetime) -> Period:
    """`now` carries the time zone in which days begin. Weeks begin on Monday."""
    typed = "-".join(text.lower().replace("_", " ").replace("–", "-").split()).removeprefix("the-")
    if typed in ("all", "all-time"):
        return ALL_TIME
    try:
        # A phone turns two dots into an ellipsis.
        ends = [_days(end.strip("-"), now.date()) for end in re.split(r"\.{2,3}|…|-to-", typed, maxsplit=1)]
        first, after = ends[0][0], ends[-1][1]
        if first >= after:
            raise InputError(f"The period {text!r} ends before it starts. Put the earlier date first.")
        name = ends[0][2] if len(ends) == 1 else f"{first} to {after - _ONE_DAY}"
        return Period(midnight(first, now.tzinfo), midnight(after, now.tzinfo), name)
    except (ValueError, OverflowError):
        raise InputError(f"{text[:60]!r} is not a period. Try {EXAMPLES}.") from None


def parse_since(text: str, now: datetime) -> Period:
    """Like `parse_period`, except that one day, or anything after "since", runs on to the end of today."""
    typed = text.strip().lower()
    period = parse_period(typed.removeprefix("since").strip() or DEFAULT_PERIOD, now)
    is_one_day = period.end - period.start < 1.5 * DAY and ".." not in typed
    end = midnight(now.date() + _ONE_DAY, now.tzinfo)
    if (is_one_day or typed.startswith("since")) and period.end < end:
        return Period(period.start, end, f"{datetime.fromtimestamp(period.start, now.tzinfo).date()} to today")
    return period


def split_channels(text: str) -> tuple[str, list[str]]:
    """Take the channels out of a typed request: an id for Slack's `<#C1|name>`, the name for a plain `#name`."""
    return _CHANNEL.sub(" ", text).strip(), [id or name for id, name in _CHANNEL.findall(text)]


def parse_weekday(text: str) -> int:
    """Monday is 0. Numbers are refused, since people and programs disagree on them."""
    number = _place_among(WEEKDAYS, text.strip().lower().removesuffix("s"))
    if number is None:
        raise InputError(f"{text[:60]!r} is not the name of a weekday, such as monday.")
    return number


def parse_clock(text: str) -> time:
    match = re.fullmatch(r"([0-9]{1,2})(?:[:.]([0-5][0-9]))?(?::([0-5][0-9]))? ?(am|pm)?", text.strip().lower())
    if not match or int(match[1]) > (12 if match[4] else 23):
        raise InputError(f"{text[:60]!r} is not a time of day, such as 09:00 or 4pm.")
    hour = int(match[1]) % 12 + 12 * (match[4] == "pm") if match[4] else int(match[1])
    return time(hour, int(match[2] or 0), int(match[3] or 0))


def parse_zone(text: str) -> ZoneInfo:
    """By its name, or by the city in its name."""
    try:
        return ZoneInfo(text)
    except (KeyError, ValueError, OSError):
        typed = text.strip().lower().replace(" ", "_")
        for name in sorted(available_timezones(), key=lambda name: (name.lower() != typed, name)):
            if typed in (name.lower(), name.lower().rpartition("/")[2]):
                return ZoneInfo(name)
    raise InputError(f"{text[:60]!r} is not a time zone, such as Europe/Helsinki or UTC.")


def midnight(day: date, zone: tzinfo | None) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def _place_among(names: Sequence[str], typed: str) -> int | None:
    """The first three letters of a name are enough."""
    return next((place for place, name in enumerate(names) if len(typed) >= 3 and name.startswith(typed)), None)


def _days(typed: str, today: date) -> tuple[date, date, str]:
    """The first day, the day after the last, and a name for them."""
    if typed in ("today", "yesterday"):
        day = today if typed == "today" else today - _ONE_DAY
        return day, day + _ONE_DAY, typed
    if typed in WEEKDAYS:
        day = today - timedelta((today.weekday() - WEEKDAYS.index(typed)) % 7)
        return day, day + _ONE_DAY, str(day)
    if match := re.fullmatch(r"(?:(this|last)-?)?(week|month|year)", typed):
        which, unit = match[1] or "this", match[2]
        starts = {"week": today - timedelta(today.weekday()), "month": today.replace(day=1)}
        start = starts.get(unit, date(today.year, 1, 1)) - _UNITS[unit] * (which == "last")
        return start, start + _UNITS[unit], f"{which} {unit}"
    if match := re.fullmatch(r"(?:last-)?([1-9][0-9]{0,4})-?(d|days?|w|weeks?)", typed):
        days = int(match[1]) * (7 if match[2].startswith("w") else 1)
        return today - timedelta(days - 1), today + _ONE_DAY, f"the last {days} days" if days > 1 else "today"
    name, _, year = typed.partition("-")
    if (place := _place_among(_MONTHS, name)) is not None:
        month = place + 1
        typed = f"{year or today.year - (month > today.month)}-{month}"
    if match := re.fullmatch(r"([0-9]{4})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?", typed):
        start = date(*(int(number or 1) for number in match.groups()))
        if match[3]:
            return start, start + _ONE_DAY, str(start)
        return (
            (start, start + _UNITS["month"], f"{start:%B %Y}") if match[2] else (start, start + _UNITS["year"], typed)
        )
    raise ValueError(typed)
