"""The days that a period's name stands for, worked out apart from the tools' own arithmetic."""

from datetime import date, timedelta
from typing import NamedTuple

from paysupport.wording.spelling import MONTHS

_UNITS = [f"{which} {unit}" for which in ("this", "last") for unit in ("week", "month", "year")]
_DAY = timedelta(days=1)


class Span(NamedTuple):
    first: date
    last: date


def span(name: str, today: date) -> Span:
    match name.lower().split():
        case ["yesterday"]:
            return Span(today - _DAY, today - _DAY)
        case ["this", "week"]:
            return Span(today - today.weekday() * _DAY, today)
        case ["this", "month"]:
            return Span(today.replace(day=1), today)
        case ["this", "year"]:
            return Span(today.replace(month=1, day=1), today)
        case ["last", days, "days"]:
            return Span(today - (int(days) - 1) * _DAY, today)
        case ["after", *day]:
            return Span(span(" ".join(day), today).last + _DAY, today)
        case ["since", *day]:
            return Span(span(" ".join(day), today).first, today)
        case ["before", *day]:
            return Span(date.min, span(" ".join(day), today).first - _DAY)
        case [month, days] if month in MONTHS:  # "november 14" or "november 1-14"
            start, _, end = days.partition("-")
            whole = span(month, today)
            return Span(whole.first.replace(day=int(start)), whole.first.replace(day=int(end or start)))
        case ["last", unit]:
            return span(f"this {unit}", span(f"this {unit}", today).first - _DAY)
        case [month] if month in MONTHS:
            found = span("this month", today)
            while MONTHS[found.first.month - 1] != month:
                found = span("last month", found.first)
            return found
    raise ValueError(f"{name!r} is not a period")


def names_of(name: str, today: date) -> set[str]:
    """Every name that the period goes by today: last month is also, say, November."""
    return {other for other in (name.lower(), *_UNITS, *MONTHS) if span(other, today) == span(name, today)}
