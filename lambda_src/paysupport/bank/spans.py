"""Runs of days, and the calendar's arithmetic on them."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

DAY = timedelta(days=1)
_DAYS_IN = {"day": 1, "week": 7}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class Span(NamedTuple):
    """Both ends are included. Unlike a `Period`, it may run on past today."""

    first: date  # `date.min` when it has no start
    last: date
    name: str = ""  # one of `PeriodWords`, where that says it better than its dates do
    units: int = 0  # the 30 of "the last 30 days"

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def months(self) -> int:
        """Zero unless it is made of whole calendar months."""
        is_whole = self.first.day == 1 and (self.last + DAY).day == 1
        return is_whole * ((self.last.year - self.first.year) * 12 + self.last.month - self.first.month + 1)

    def holds(self, other: "Span") -> bool:
        return self.first <= other.first <= other.last <= self.last


def add_months(day: date, count: int) -> date:
    """The same day of another month, or that month's last day if it is too short."""
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def moved(day: date, count: int, unit: str) -> date:
    if unit in _MONTHS_IN:
        return add_months(day, count * _MONTHS_IN[unit])
    return day + count * _DAYS_IN[unit] * DAY


def starting(day: date, count: int, unit: str) -> Span:
    return Span(day, moved(day, count, unit) - DAY)


def ending(day: date, count: int, unit: str) -> Span:
    return Span(moved(day + DAY, -count, unit), day)


def around(day: date, unit: str) -> Span:
    """The calendar's day, week, month, quarter or year that holds the day."""
    if unit in _MONTHS_IN:
        return starting(add_months(day.replace(day=1), -((day.month - 1) % _MONTHS_IN[unit])), 1, unit)
    return starting(day - day.weekday() % _DAYS_IN[unit] * DAY, 1, unit)


def share(whole: Span, index: int, parts: int) -> Span:
    """One of its halves or thirds, counted from zero. The last takes what is left over."""
    if whole.months >= parts:
        size, unit = whole.months // parts, "month"
    else:
        size, unit = (30 if whole.months == 1 else whole.days) // parts, "day"
    part = starting(moved(whole.first, index * size, unit), size, unit)
    return Span(part.first, whole.last) if index == parts - 1 else part


def preceding(span: Span, unit: str = "") -> Span:
    """As long a span just before it. With a unit, the same days of the week, month or year before."""
    if not unit:
        count, unit = (span.months, "month") if span.months else (span.days, "day")
        return ending(span.first - DAY, count, unit)
    shifted = Span(moved(span.first, -1, unit), moved(span.last + DAY, -1, unit) - DAY)
    return shifted if shifted.first <= shifted.last < span.first else ending(span.first - DAY, 1, unit)
