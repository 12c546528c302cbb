"""The one place that spells money, dates, times and counts."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from paysupport.wording.catalogue import Wording, spell

SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_new_topic: Any = Wording  # Enum's way to make a class from data, which mypy cannot follow
_LONG_MONTHS = list(_new_topic("MonthWords", {month: month.title() for month in MONTHS}))
_SHORT_MONTHS = list(_new_topic("ShortMonthWords", {month: month[:3].title() for month in MONTHS}))


class SpellingWords(Wording):
    date = "{month} {day}, {year}"
    month = "{month} {year}"
    moment = "{time} on {date}"
    morning = "{clock} AM {zone}"
    afternoon = "{clock} PM {zone}"
    range = "{start} to {end}"
    both = "{first} and {second}"
    either = "{first} or {second}"
    percent = "({percent}%)"


def spell_money(amount: Decimal, currency: str) -> str:
    return f"{'-' if amount < 0 else ''}{SYMBOLS.get(currency, currency + ' ')}{abs(amount):,f}"


@spell.register
def spell_count(count: int) -> str:
    return f"{count:,}"


@spell.register
def spell_date(day: date) -> str:
    """As every answer writes a date: "Dec 3, 2026"."""
    return SpellingWords.date(month=_SHORT_MONTHS[day.month - 1](), day=day.day, year=str(day.year))


def spell_month(day: date) -> str:
    return SpellingWords.month(month=_LONG_MONTHS[day.month - 1](), year=str(day.year))


def spell_range(start: date, end: date) -> str:
    return spell_date(end) if start == end else SpellingWords.range(start=start, end=end)


def spell_time(moment: datetime) -> str:
    message = SpellingWords.morning if moment.hour < 12 else SpellingWords.afternoon
    return message(clock=f"{moment:%I:%M}".removeprefix("0"), zone=f"{moment:%Z}")


def spell_percent(percent: int | None) -> str:
    """In brackets, or empty where there is none to give."""
    return SpellingWords.percent(percent=percent) if percent else ""


def spell_all(values: Iterable[object]) -> str:
    texts = [spell(value) for value in values]
    return SpellingWords.both(first=", ".join(texts[:-1]), second=texts[-1]) if texts[1:] else "".join(texts)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
