"""Periods by name. The model says "last month"; only code works out which days that is."""

import re
from datetime import date

from msgspec import Struct

from paysupport.bank.period_grammar import read_span
from paysupport.bank.period_spelling import UNIT, usual_spelling
from paysupport.bank.spans import Span, preceding
from paysupport.bank.spans import add_months as add_months
from paysupport.wording.catalogue import Wording
from paysupport.wording.spelling import spell_month, spell_range

FORMS = (
    "today, yesterday, this_ or last_ week, month, quarter or year, last_N_days (or weeks, months, years), "
    "a weekday, 3rd, march, march 3, 3 march 2026, YYYY, YYYY-MM, YYYY-MM-DD, A..B, after A, before A, "
    "since A, first week of A, N days ago, all"
)
# A period that is named by another one: "the previous month", "the week before", or only "previous".
PREVIOUS = re.compile(
    rf"\b(?:the )?(?:(?:previous|prior|preceding)(?:[ _](?:{UNIT}|period)\b|$)"
    rf"|(?<!\d )(?:{UNIT}|period)[ _]"
    r"(?:before(?: that| it| then|(?! (?:i|we|my|the|you)\b))|prior|previous|earlier)\b)",
    re.IGNORECASE,
)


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
    """As people type it; raises ValueError if it is no period. A period under way ends today."""
    return _period(_span(text, today), today)


def period_before(text: str, today: date, previous: str = "previous") -> Period:
    """What a phrase that `PREVIOUS` matches means beside a period. Raises ValueError if nothing."""
    span, unit = _span(text, today), re.search(UNIT, previous.lower())
    if span.first == date.min:
        raise ValueError("nothing comes before that period")
    try:
        return _period(preceding(span, unit[0] if unit else ""), today)
    except OverflowError:
        raise ValueError("the period is out of range") from None


def ending_on(day: date, name: str) -> Period:
    """A period such as "last_90_days" as it was on an earlier day, labelled by its dates."""
    return Period.of(parse_period(name, day).start, day)


def name_of(period: Period) -> str:
    """A name that gives the same days whenever it is read."""
    return f"{period.start}..{period.end}" if period.start else f"until {period.end}"


def _span(text: str, today: date) -> Span:
    try:
        return read_span(usual_spelling(text), today)
    except OverflowError:
        raise ValueError("the period is out of range") from None


def _period(span: Span, today: date) -> Period:
    end = today if span.first <= today < span.last else span.last
    return Period.of(None if span.first == date.min else span.first, end, _label(span))


def _label(span: Span) -> str:
    """Empty where its first and last days say it best."""
    if span.name:
        return PeriodWords[span.name](count=span.units)
    if span.months == 1:
        return PeriodWords.in_month(month=spell_month(span.first))
    is_a_year = span.months == 12 and span.first.month == 1
    return PeriodWords.in_year(year=str(span.first.year)) if is_a_year else ""
