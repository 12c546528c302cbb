"""Finds the periods that a question names. The tools read them as they were typed."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from paysupport.bank import period_phrases, periods
from paysupport.bank.periods import name_of, parse_period
from paysupport.bank.words import NUMBER_WORDS
from paysupport.store.trail import utc_now
from paysupport.wording.spelling import MONTHS

NUMBERS = {word: number for word, number in NUMBER_WORDS.items() if number} | {"couple of": 2, "few": 3}
COUNT = rf"(?:\d{{1,3}}|{'|'.join(NUMBERS)})"

_SLASHED = r"\d\d?/\d\d?(?:/(?:20)?\d\d)?"
# "In the last month" needs its "in", which makes it 30 days. "Came in on Friday" keeps its own.
_LEAD_IN = re.compile(r"(?:(?:in|on|during|for|of|over|at) (?!the (?:last|past)\b))*")
# A phrase such as "may" or "6-month" is a period only in these places, which `{}` marks.
_SHOWS_A_PERIOD = re.compile(
    r"\{\} (?:high|low|peak)|^(?:(?:and|now|what about|how about|same for|i meant|no,?) )*\{\}\W*$"
    r"|\{\} (?:statement|spending|transactions|payments)|(?:than|vs|versus|to|with) \{\}\W*$"
)


class Period(NamedTuple):
    name: str
    start: int
    end: int


def number(text: str) -> int:
    return NUMBERS.get(text) or int(text)


def find_periods(text: str) -> list[Period]:
    """In the order of the text, which must be lower case. "Between A and B" is one period."""
    today = utc_now().date()
    doubtful = [
        phrase
        for phrase in period_phrases.possible_periods(text, today)
        if re.fullmatch("ever|all.time|lately", phrase.text)
        or (
            not re.fullmatch(r"(?:the )?(?:\w+(?:st|nd|rd|th)|all|recent)", phrase.text)
            and _SHOWS_A_PERIOD.search(f"{text[: phrase.start]}{{}}{text[phrase.end :]}")
        )
    ]
    unclear = [Period(each[0], *each.span()) for each in re.finditer(rf"\b(?!24/7\b){_SLASHED}\b", text)]
    found: list[Period] = []
    for name, start, end in [*period_phrases.find_periods(text, today), *doubtful, *unclear]:
        if all(end <= other.start or other.end <= start for other in found):
            trimmed = _LEAD_IN.sub("", name, count=1)
            found.append(Period(trimmed, end - len(trimmed), end))
    return sorted(found, key=lambda period: period.start)


def days_in(period: object) -> int | None:
    """None if it is no period, or has no start."""
    try:
        return parse_period(str(period), utc_now().date()).days
    except ValueError:
        return None


def is_unclear(period: object) -> bool:
    return bool(re.fullmatch(_SLASHED, str(period))) and not days_in(period)


def clarified(earlier: str, answer: str) -> str:
    """After "12/3", the answer "December" means December 3. Any other answer stands as it is."""
    if is_unclear(earlier) and answer in MONTHS:
        first, second, *year = map(int, earlier.split("/"))
        for month, day in ((first, second), (second, first)):
            if month == MONTHS.index(answer) + 1:
                return " ".join([answer, str(day), *(str(2000 + digits % 100) for digits in year)])
    return answer


def period_before(name: str, unit: str, today: date) -> str | None:
    """The day, week, month or year before the one in which the named period starts."""
    try:
        start = parse_period(name, today).start or today
    except ValueError:  # "February 30"
        return None
    if unit == "period":  # "the one before"
        return name_of(periods.period_before(name, today)) if start < today else None
    monday = start - timedelta(days=start.weekday())
    return {
        "day": f"{start - timedelta(days=1)}",
        "week": f"{monday - timedelta(days=7)}..{monday - timedelta(days=1)}",
        "month": f"{start.replace(day=1) - timedelta(days=1):%Y-%m}",
        "year": f"{start.year - 1}",
    }.get(unit)
