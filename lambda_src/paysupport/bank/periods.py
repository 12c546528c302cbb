"""Periods by name. The model says "last month"; only code works out which days that is."""

import re
from calendar import isleap, monthrange
from datetime import date, timedelta

from msgspec import Struct

from paysupport.wording.catalogue import Wording
from paysupport.wording.spelling import MONTHS, spell_month, spell_range

FORMS = (
    "today, yesterday, this_ or last_ week, month, quarter or year, last_N_days (or weeks, months, years), "
    "a weekday, 3rd, march, march 3, 3 march 2026, YYYY, YYYY-MM, YYYY-MM-DD, A..B, all"
)

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_FILLER = {"in", "on", "of", "the", "for", "from", "during", "over", "between"}
_SAME_AS = {"past": "last", "previous": "last", "current": "this", "until": "..", "to": "..", "and": ".."}
_ALIASES = {
    "all time": "all",
    "ever": "all",
    "now": "today",
    "last night": "yesterday",
    "ytd": "this year",
    "year .. date": "this year",
    "month .. date": "this month",
    "recent": "last 30 days",
    "recently": "last 30 days",
}
_YEAR = r"(?:19|20)\d\d"


class PeriodWords(Wording):
    """Each ends a sentence."""

    all = "in this account's history"
    today = "today"
    yesterday = "yesterday"
    this_week = "this week"
    this_month = "this month"
    this_quarter = "this quarter"
    this_year = "this year"
    last_week = "last week"
    last_month = "last month"
    last_quarter = "last quarter"
    last_year = "last year"
    days = "in the last day", "in the last {count} days"
    weeks = "in the last week", "in the last {count} weeks"
    months = "in the last month", "in the last {count} months"
    years = "in the last year", "in the last {count} years"
    on_day = "on {date}"
    in_month = "in {month}"
    in_year = "in {year}"
    up_to = "up to {date}"
    between = "from {start} to {end}"
    with_dates = "{period} ({dates})"


class Period(Struct, frozen=True):
    """Whole days in the bank's time zone, both ends included."""

    label: str  # ends a sentence: "in the last 30 days"
    start: date | None  # None reaches back to the first transaction
    end: date
    days: int | None

    @classmethod
    def of(cls, start: date | None, end: date, label: str = "") -> "Period":
        if start is None:
            return cls(label or PeriodWords.up_to(date=end), None, end, None)
        dated = PeriodWords.on_day(date=end) if start == end else PeriodWords.between(start=start, end=end)
        return cls(label or dated, start, end, (end - start).days + 1)

    @property
    def first(self) -> date:
        return self.start or date.min

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.end

    def spelled(self) -> str:
        """The label, with its dates unless it already gives them."""
        if self.start is None or str(self.end.year) in self.label:
            return self.label
        return PeriodWords.with_dates(period=self.label, dates=spell_range(self.start, self.end))


def parse_period(text: str, today: date) -> Period:
    """Raises ValueError unless the text has one of the `FORMS`. A period under way ends today."""
    words = text.lower().replace("..", " .. ").replace("_", " ").replace(",", " ").split()
    name = " ".join(_SAME_AS.get(word, word) for word in words if word not in _FILLER)
    name = re.sub(r"^since (.+)", r"\1 .. today", _ALIASES.get(name, name))
    try:
        period = _between(name, today) if ".." in name else _single(name, today)
    except OverflowError:
        raise ValueError("the period is out of range") from None
    if period.first <= today < period.end:
        return Period.of(period.start, today, "" if ".." in name else period.label)
    return period


def ending_on(day: date, name: str) -> Period:
    """A period such as "last_90_days" as it was on an earlier day, labelled by its dates."""
    return Period.of(parse_period(name, day).start, day)


def add_months(day: date, count: int) -> date:
    """The same day of another month, or that month's last day if it is too short."""
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _between(name: str, today: date) -> Period:
    first_name, _, last_name = (part.strip() for part in name.partition(".."))
    last = _single(last_name or "today", today)
    first = _single(first_name, today)
    if first.first > last.end and not first_name.startswith(("this", "last", "today", "yesterday")):
        first = _single(first_name, last.end)  # "november..february" starts in the year before
    if first.first > last.end:
        raise ValueError("the period ends before it starts")
    return Period.of(first.start, last.end)


def _single(name: str, today: date) -> Period:
    if name == "all":
        return Period.of(None, today, PeriodWords.all())
    if name in ("today", "yesterday"):
        day = today - timedelta(days=name == "yesterday")
        return Period.of(day, day, PeriodWords[name]())
    if found := re.fullmatch(r"(this|last) (week|month|quarter|year)", name):
        return _calendar_unit(found[2], today, back=found[1] == "last")
    if found := re.fullmatch(r"(?:last )?([1-9]\d{0,3}) (day|week|month|year)s?", name):
        return _rolling(int(found[1]), found[2], today)
    if found := re.fullmatch(rf"({_YEAR})(?:-(\d\d?)(?:-(\d\d?))?)?", name):
        return _dated(int(found[1]), *(int(part) for part in found.groups()[1:] if part))
    if found := re.fullmatch(r"(3[01]|[12]\d|[1-9])(?:st|nd|rd|th)", name):
        days_back = (today - timedelta(days=back) for back in range(62))
        day = next(day for day in days_back if day.day == int(found[1]))
        return Period.of(day, day)
    # "Last Friday" and "last March" are never the ones under way.
    back, name = name.startswith("last "), name.removeprefix("last ").removeprefix("this ")
    if (weekday := _position(name, _WEEKDAYS)) is not None:
        day = today - timedelta(days=(today.weekday() - weekday) % 7 or 7 * back)
        return Period.of(day, day)
    return _named_month(name, today.replace(day=1) - timedelta(days=1) if back else today)


def _calendar_unit(unit: str, today: date, back: bool) -> Period:
    if unit == "week":
        start = today - timedelta(days=today.weekday() + 7 * back)
        after = start + timedelta(days=7)
    else:
        months = _MONTHS_IN[unit]
        start = add_months(today.replace(day=1), -((today.month - 1) % months) - months * back)
        after = add_months(start, months)
    return Period.of(start, after - timedelta(days=1), PeriodWords[f"{'last' if back else 'this'}_{unit}"]())


def _rolling(count: int, unit: str, today: date) -> Period:
    if unit in _MONTHS_IN:
        before = add_months(today, -count * _MONTHS_IN[unit])
    else:
        before = today - timedelta(days=count * (7 if unit == "week" else 1))
    return Period.of(before + timedelta(days=1), today, PeriodWords[f"{unit}s"](count=count))


def _dated(year: int, month: int | None = None, day: int | None = None) -> Period:
    if month is None:
        return Period.of(date(year, 1, 1), date(year, 12, 31), PeriodWords.in_year(year=str(year)))
    if day is None:
        start = date(year, month, 1)
        end = start.replace(day=monthrange(year, month)[1])
        return Period.of(start, end, PeriodWords.in_month(month=spell_month(start)))
    return Period.of(date(year, month, day), date(year, month, day))


def _named_month(name: str, latest: date) -> Period:
    """Without a year, the most recent such month or day."""
    day_form = r"(\d\d?)(?:st|nd|rd|th)?"
    found = re.fullmatch(rf"(?:{day_form} )?([a-z]+)\.?(?: {day_form})?(?: ({_YEAR}))?", name)
    if not found or (found[1] and found[3]) or (position := _position(found[2], MONTHS)) is None:
        raise ValueError("the period has no known form")
    month, day = position + 1, int(found[1] or found[3]) if found[1] or found[3] else None
    if found[4]:
        return _dated(int(found[4]), month, day)
    year = latest.year - ((month, day or 1) > (latest.month, latest.day))
    while (month, day) == (2, 29) and not isleap(year):
        year -= 1
    return _dated(year, month, day)


def _position(word: str, names: tuple[str, ...]) -> int | None:
    return next((i for i, name in enumerate(names) if len(word) >= 3 and name.startswith(word)), None)
