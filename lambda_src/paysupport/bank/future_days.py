"""Days to come, as people name them: "the 1st", "friday", "end of the month"."""

import re
from calendar import monthrange
from datetime import date, timedelta

from paysupport.bank.periods import add_months
from paysupport.bank.words import NUMBER_WORDS
from paysupport.wording.spelling import MONTHS

FORMS = "today, tomorrow, a weekday, 1st, march 3, YYYY-MM-DD, end of month, next week, in N days, payday"

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_FILLER = {"on", "by", "the", "of", "my", "until", "till", "til", "through", "before", "within", "coming"}
_SAME_AS = {
    **{word: str(number) for word, number in NUMBER_WORDS.items()},
    **{"a": "1", "couple": "2", "few": "3", "first": "1st", "second": "2nd", "third": "3rd", "fifth": "5th"},
    **{"tenth": "10th", "fifteenth": "15th", "twentieth": "20th", "start": "1st", "beginning": "1st"},
    **{"tonight": "today", "now": "today", "tmrw": "tomorrow", "tomorow": "tomorrow", "rest": "end"},
    **{"fortnight": "2 weeks", "christmas": "december 25", "xmas": "december 25", "eom": "end month"},
}
_PAYDAY = re.compile(
    r"(?:next )?(?:pay(?: ?day| ?check| ?cheque)?|salary)|(?:i )?(?:get|am|m) paid(?: next| again)?"
)
_DAY = r"(3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"


def is_payday(text: str) -> bool:
    """Only the account's history can say which day that is."""
    return bool(_PAYDAY.fullmatch(_plain(text)))


def parse_future_day(text: str, today: date) -> date:
    """A span, such as "next week", gives its last day. Raises ValueError for a past day or unknown form."""
    name = _plain(text)
    day = _counted(name, today) or _end_of_span(name, today) or _weekday(name, today) or _dated(name, today)
    if day is None or day < today:
        raise ValueError("that is not a day to come")
    return day


def _plain(text: str) -> str:
    said = re.findall(r"[^\W_]+(?:[-/]\d+)*", text.lower())
    name = " ".join(_SAME_AS.get(word, word) for word in said if word not in _FILLER)
    return re.sub(r"\b1 (?=\d+ (?:day|week|month))", "", name).removeprefix("in ")  # "in a couple of days"


def _counted(name: str, today: date) -> date | None:
    near = ("today", "tomorrow", "day after tomorrow")
    if name in near:
        return today + timedelta(near.index(name))
    if found := re.fullmatch(r"(?:next )?(\d{1,3}) (day|week|month)s?(?: from today| time)?", name):
        count, unit = int(found[1]), found[2]
        return add_months(today, count) if unit == "month" else today + timedelta(**{f"{unit}s": count})
    return None


def _end_of_span(name: str, today: date) -> date | None:
    found = re.fullmatch(r"(?:end )?(?:this |(next) )?([a-z]+)(?: end)?", name)
    if not found:
        return None
    ahead, span = bool(found[1]), found[2]
    if span in ("week", "weekend"):
        return today + timedelta(6 - today.weekday() + 7 * ahead)
    if span == "year":
        return date(today.year + ahead, 12, 31)
    month = _position(span, MONTHS)
    if span != "month" and month is None:
        return None
    day = add_months(today, ahead if month is None else (month + 1 - today.month) % 12)
    return day.replace(day=monthrange(day.year, day.month)[1])


def _weekday(name: str, today: date) -> date | None:
    """Next Friday is the one in next week."""
    found = re.fullmatch(r"(?:this |(next) (?:week )?)?([a-z]+)(?: this week| (next)(?: week)?)?", name)
    if not found or (weekday := _position(found[2], _WEEKDAYS)) is None:
        return None
    ahead = weekday - today.weekday()
    return today + timedelta(ahead + 7 if found[1] or found[3] else ahead % 7)


def _dated(name: str, today: date) -> date | None:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", name):
        return date.fromisoformat(name)
    if found := re.fullmatch(rf"(?:day )?{_DAY}(?: day)?(?: (?:this |(next) )?month)?", name):
        start = add_months(today.replace(day=1), 1) if found[2] else today
        return _first_from(start, int(found[1]))
    if found := re.fullmatch(rf"(1[0-2]|0?[1-9])/{_DAY}(?:/(\d{{4}}))?", name):
        month, day, year = int(found[1]), found[2], found[3]
    elif found := re.fullmatch(rf"(?:{_DAY} )?([a-z]+)(?: {_DAY})?(?: (\d{{4}}))?", name):
        position = _position(found[2], MONTHS)
        if position is None or bool(found[1]) == bool(found[3]):
            return None
        month, day, year = position + 1, found[1] or found[3], found[4]
    else:
        return None
    return date(int(year or today.year + ((month, int(day)) < (today.month, today.day))), month, int(day))


def _first_from(start: date, day_of_month: int) -> date:
    """The "31st" of a short month is its last day."""
    for months in (0, 1):
        month = add_months(start, months)
        day = month.replace(day=min(day_of_month, monthrange(month.year, month.month)[1]))
        if day >= start:
            break
    return day


def _position(word: str, names: tuple[str, ...]) -> int | None:
    return next((i for i, name in enumerate(names) if len(word) >= 3 and name.startswith(word)), None)
