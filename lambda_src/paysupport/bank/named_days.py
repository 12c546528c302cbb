"""Names that come round again: weekdays, days of the month, months, quarters, seasons and holidays."""

from collections.abc import Callable
from datetime import date

from paysupport.bank.spans import DAY, Span, starting
from paysupport.wording.spelling import MONTHS

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "winter": 12}  # their first months, in the north
_MONDAY, _THURSDAY, _SATURDAY = 0, 3, 5


def _on_or_after(day: date, weekday: int) -> date:
    return day + (weekday - day.weekday()) % 7 * DAY


def _thanksgiving(year: int) -> date:
    return _on_or_after(date(year, 11, 22), _THURSDAY)


def _easter(year: int) -> date:
    """The Sunday after the Gregorian calendar's spring full moon, from 1900 to 2199."""
    days = (19 * (year % 19) + 24) % 30
    return _on_or_after(date(year, 3, 22) + (days - (days > 27)) * DAY, WEEKDAYS.index("sunday"))


# As the United States keeps them.
HOLIDAYS: dict[str, Callable[[int], date]] = {
    "new year": lambda year: date(year, 1, 1),
    "valentine": lambda year: date(year, 2, 14),
    "easter": _easter,
    "memorial day": lambda year: _on_or_after(date(year, 5, 25), _MONDAY),
    "labor day": lambda year: _on_or_after(date(year, 9, 1), _MONDAY),
    "halloween": lambda year: date(year, 10, 31),
    "thanksgiving": _thanksgiving,
    "black friday": lambda year: _thanksgiving(year) + DAY,
    "cyber monday": lambda year: _thanksgiving(year) + 4 * DAY,
    "christmas eve": lambda year: date(year, 12, 24),
    "christmas": lambda year: date(year, 12, 25),
    "new year eve": lambda year: date(year, 12, 31),
}
_RUNS_OF_MONTHS = (
    {month: (number, 1) for number, month in enumerate(MONTHS, 1)}
    | {f"q{number}": (3 * number - 2, 3) for number in (1, 2, 3, 4)}
    | {season: (first, 3) for season, first in SEASONS.items()}
)
RECURRING = (*WEEKDAYS, "weekend", *_RUNS_OF_MONTHS, *HOLIDAYS)


def most_recent(name: str, latest: date) -> Span:
    """The last one of `RECURRING` to start by that day."""
    if name in WEEKDAYS:
        return starting(_on_or_after(latest - 6 * DAY, WEEKDAYS.index(name)), 1, "day")
    if name == "weekend":
        return starting(_on_or_after(latest - 6 * DAY, _SATURDAY), 2, "day")
    this_year = _in_year(name, latest.year)
    return this_year if this_year.first <= latest else _in_year(name, latest.year - 1)


def most_recent_day(number: int, month: str, latest: date) -> date:
    """The last 14th, or with a month the last November 14, by that day."""
    for back in range(8 * 12 + 1):  # leap years can be eight apart
        year, index = divmod(latest.year * 12 + latest.month - 1 - back, 12)
        day = date(year, index + 1, 1) + (number - 1) * DAY
        if day.day == number and day <= latest and month in ("", MONTHS[index]):
            return day
    raise ValueError("there is no such day")


def _in_year(name: str, year: int) -> Span:
    if name in HOLIDAYS:
        return starting(HOLIDAYS[name](year), 1, "day")
    first, count = _RUNS_OF_MONTHS[name]
    return starting(date(year, first, 1), count, "month")
