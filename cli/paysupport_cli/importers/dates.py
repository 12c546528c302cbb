"""Dates as statements write them. The order of day and month is proved by the file or given by a flag."""

import datetime as dt
import re
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from paysupport.wording.spelling import MONTHS
from paysupport_cli.errors import UserError
from paysupport_cli.importers.source import DateOrder

_MONTH_NUMBERS = {name[:size]: n for n, name in enumerate(MONTHS, 1) for size in (3, 4, 9)}
_LONGEST = 60
_DATE = re.compile(
    r"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s)?
    (?: (?P<compact>(?:19|20)\d{6})
      | (?P<a>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)? [-/.,\s]{1,2}
        (?P<b>\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)? [-/.,\s]{1,2} (?P<c>\d{4}|\d{1,2}) )
    (?: (?:t|,?\s+) (?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)? \s?(?P<half>[ap]m)? )?
    \s?(?P<offset>z|utc|gmt|[+-]\d\d(?::?\d\d)?)?""",
    re.VERBOSE | re.ASCII,
)


class When(NamedTuple):
    date: dt.date
    time: dt.time | None = None


def is_date(text: str) -> bool:
    return bool(_readings(text))


def parse(text: str, order: DateOrder | None, zone: ZoneInfo) -> When:
    if not text:
        raise ValueError("the row has no date")
    readings = _readings(text)
    if not readings:
        raise ValueError(f"{text[:_LONGEST]!r} is not a full date, such as 2026-01-31 or 31 Jan 2026")
    moment = readings.get(order) or readings.get(None)
    if not moment:
        raise ValueError(f"{text!r} is not a date in the order {order}; see --date-order")
    if moment.time() == dt.time():  # exports add a midnight, in any zone, to dates that have no time
        return When(moment.date())
    if moment.tzinfo:
        moment = moment.astimezone(zone)
    return When(moment.date(), moment.time())


class OrderSurvey:
    """Sees every date in a file, and then says which order they are in."""

    def __init__(self) -> None:
        self._possible: set[DateOrder | None] = {"dmy", "mdy", "ymd"}
        self._unclear: dict[frozenset[DateOrder | None], tuple[int, str]] = {}

    def see(self, line: int, text: str) -> None:
        readings = _readings(text)
        if not readings or None in readings:
            return
        if "-" not in text[:3]:  # with slashes or dots, only a flag puts a short year first
            readings = {order: moment for order, moment in readings.items() if order != "ymd"}
        # A date that fits none of the orders so far is reported later, as a bad row.
        self._possible = self._possible & readings.keys() or self._possible
        if len(set(readings.values())) > 1:
            self._unclear.setdefault(frozenset(readings), (line, text))

    def order(self) -> DateOrder | None:
        orders = [order for order in ("dmy", "mdy", "ymd") if order in self._possible]
        for line, text in self._unclear.values():
            readings = _readings(text)
            if len({readings[order] for order in orders if order in readings}) > 1:
                flags = " or ".join(
                    f"--date-order {o} ({readings[o]:%d %B %Y})" for o in orders if o in readings
                )
                raise UserError(f"Line {line}: the file does not show how to read {text!r}. Add {flags}.")
        return orders[0]


@lru_cache(maxsize=4096)
def _readings(text: str) -> dict[DateOrder | None, dt.datetime]:
    """Each valid way to read the text, by order. A date that spells out its order is under None."""
    match = _DATE.fullmatch(" ".join(text.lower().split())) if len(text) <= _LONGEST else None
    if not match:
        return {}
    a, b, c = match["a"], match["b"], match["c"]
    ways: dict[DateOrder | None, tuple[str, str, str]]
    if digits := match["compact"]:
        ways = {None: (digits[:4], digits[4:6], digits[6:])}
    elif a.isalpha():
        ways = {None: (c, a, b)}
    elif len(a) == 4:
        ways = {None: (a, b, c)}
    elif b.isalpha():
        ways = {None: (c, b, a)}
    else:
        ways = {"dmy": (c, b, a), "mdy": (c, a, b)}
        if len(a) == len(c) == 2:  # 26-01-31
            ways["ymd"] = (a, b, c)
    return {order: moment for order, parts in ways.items() if (moment := _moment(*parts, match))}


def _moment(year: str, month: str, day: str, match: re.Match[str]) -> dt.datetime | None:
    hour = int(match["hour"] or 0)
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] == "pm" else 0)
    if len(year) == 2:
        year = ("19" if year >= "70" else "20") + year
    if not "1900" <= year < "3000" or len(year) != 4:
        return None
    offset = (match["offset"] or "") if match["hour"] else ""
    clock = (
        f"{hour:02}:{match['minute'] or '00'}:{match['second'] or '00'}{'Z' if offset.isalpha() else offset}"
    )
    try:
        return dt.datetime.fromisoformat(
            f"{year}-{int(_MONTH_NUMBERS.get(month, month)):02}-{int(day):02}T{clock}"
        )
    except ValueError:
        return None
