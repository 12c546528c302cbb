"""Finds the periods that a question names, in the spelling that the tools take."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

from paysupport.bank.periods import parse_period
from paysupport.wording.spelling import MONTHS

NUMBERS = {
    word: number
    for number, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"], 1
    )
} | {"fifteen": 15, "twenty": 20, "thirty": 30, "sixty": 60, "ninety": 90, "couple of": 2, "few": 3}
COUNT = rf"(?:\d{{1,3}}|{'|'.join(NUMBERS)})"

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|sept|{'|'.join(month[:3] for month in MONTHS)})"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>20\d\d))?"
_UNIT = r"(day|week|month|year)s?"
_SLASHED = r"\d\d?/\d\d?(?:/(?:20)?\d\d)?"


class Period(NamedTuple):
    name: str
    start: int
    end: int


def number(text: str) -> int:
    return NUMBERS.get(text) or int(text)


def _date(found: re.Match[str]) -> str:
    month = next(month for month in MONTHS if month.startswith(found["month"]))
    return " ".join(filter(None, [month, found.groupdict().get("day"), found["year"]]))


def _slashed(typed: str, month_name: str = "") -> str:
    """The day that "12/14" must mean. "12/3" stays as typed, unless its month is named."""
    first, second, *year = map(int, typed.split("/"))
    readings = {
        " ".join([MONTHS[month - 1], str(day), *(str(2000 + digits % 100) for digits in year)])
        for month, day in ((first, second), (second, first))
        if 1 <= month <= 12 and 1 <= day <= 31 and month_name in ("", MONTHS[month - 1])
    }
    return readings.pop() if len(readings) == 1 else typed


def is_unclear(period: object) -> bool:
    return "/" in str(period)


def clarified(earlier: str, answer: str) -> str:
    """After "12/3", the answer "December" means December 3. Any other answer stands as it is."""
    if re.fullmatch(_SLASHED, earlier) and not is_unclear(day := _slashed(earlier, answer)):
        return day
    return answer


def _quarter(found: re.Match[str]) -> str:
    months = MONTHS[3 * int(found[1]) - 3 :][:3]
    return "..".join(f"{month} {found['year'] or ''}".strip() for month in (months[0], months[-1]))


def _ago(found: re.Match[str]) -> str:
    """People count back loosely, so the window reaches one unit further than they say."""
    return f"last_{(number(found[1]) if found[1] else 1) + 1}_{found[2]}s"


# Where two spellings overlap, the earlier one wins.
_SPELLINGS: list[tuple[str, Callable[[re.Match[str]], str]]] = [
    (r"20\d\d[-/]\d\d(?:[-/]\d\d)?", lambda found: found[0].replace("/", "-")),
    (rf"(?!24/7\b(?!/)){_SLASHED}", lambda found: _slashed(found[0])),
    (r"(0?[1-9]|1[0-2])/(20\d\d)", lambda found: f"{found[2]}-{found[1]:0>2}"),
    (rf"(?:last|past|previous) ({COUNT}) {_UNIT}", lambda found: f"last_{number(found[1])}_{found[2]}s"),
    (rf"(?:({COUNT})|a) {_UNIT} ago", _ago),
    (rf"({COUNT})[- ]{_UNIT}(?= (?:high|low|peak))", lambda found: f"last_{number(found[1])}_{found[2]}s"),
    (rf"(?:past|(?<=in the )last|(?<=over the )last) {_UNIT}", lambda found: f"last_1_{found[1]}s"),
    (r"(?:this|current) (week|month|quarter|year)", lambda found: f"this_{found[1]}"),
    (r"(?:last|previous|past) (week|month|quarter|year)(?:end)?", lambda found: f"last_{found[1]}"),
    (rf"q([1-4]){_YEAR}", _quarter),
    (r"year to date|ytd", lambda _: "this_year"),
    (r"today|tonight|this (?:morning|afternoon|evening)", lambda _: "today"),
    (r"day before yesterday", lambda _: "last_3_days"),
    (r"yesterday|last night", lambda _: "yesterday"),
    (r"(?:last )?((?:mon|tues|wednes|thurs|fri|satur|sun)day)", lambda found: found[1]),
    (rf"(?<![$£€.]){_DAY} (?:of )?{_MONTH}{_YEAR}", _date),
    (rf"{_MONTH} (?:the )?{_DAY}{_YEAR}", _date),
    (rf"(?!(?<!\bin )may (?:i|have|be|not|need|want)\b){_MONTH}{_YEAR}", _date),
    (r"(?<![$£€.,\d-])20[0-3]\d(?![.,]\d| (?:dollars|euros|pounds|yen))", lambda found: found[0]),
    (r"(?<=\bon the )(?:3[01]|[12]\d|[1-9])(?:st|nd|rd|th)(?! one)", lambda found: found[0]),
    (r"all[- ]time|ever", lambda _: "all"),
]


def find_periods(text: str) -> list[Period]:
    """In the order of the text, which must be lower case. "Between A and B" is one period."""
    found: list[Period] = []
    for pattern, spell in _SPELLINGS:
        for match in re.finditer(rf"\b(?:{pattern})\b", text):
            if all(match.end() <= other.start or other.end <= match.start() for other in found):
                found.append(Period(spell(match), *match.span()))
    periods: list[Period] = []
    for period in sorted(found, key=lambda period: period.start):
        if periods and _is_range(text, periods[-1], period):
            first = periods.pop()
            periods.append(Period(f"{first.name}..{period.name}", first.start, period.end))
        elif text[: period.start].endswith("since "):
            periods.append(period._replace(name=f"{period.name.partition('..')[0]}..today"))
        else:
            periods.append(period)
    return periods


def _is_range(text: str, first: Period, second: Period) -> bool:
    before, link = (
        text[: first.start].removesuffix("the "),
        text[first.end : second.start].removesuffix("the "),
    )
    if ".." in first.name + second.name or "compar" in before:
        return False
    return link.strip() in ("to", "until", "through", "-", "..") or (
        link == " and " and before.endswith("between ")
    )


def period_before(name: str, unit: str, today: date) -> str | None:
    """The day, week, month or year before the one in which the named period starts."""
    try:
        start = parse_period(name, today).start or today
    except ValueError:  # "February 30"
        return None
    monday = start - timedelta(days=start.weekday())
    return {
        "day": f"{start - timedelta(days=1)}",
        "week": f"{monday - timedelta(days=7)}..{monday - timedelta(days=1)}",
        "month": f"{start.replace(day=1) - timedelta(days=1):%Y-%m}",
        "year": f"{start.year - 1}",
    }[unit]
