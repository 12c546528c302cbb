"""Finds the periods that a question names. The tools read them as they were typed."""

import re
from datetime import date, timedelta
from typing import NamedTuple

from paysupport.bank import period_phrases
from paysupport.bank.periods import parse_period
from paysupport.bank.words import NUMBER_WORDS
from paysupport.store.trail import utc_now
from paysupport.wording.spelling import MONTHS

NUMBERS = {word: number for word, number in NUMBER_WORDS.items() if number} | {"couple of": 2, "few": 3}
COUNT = rf"(?:\d{{1,3}}|{'|'.join(NUMBERS)})"

_SLASHED = r"\d\d?/\d\d?(?:/(?:20)?\d\d)?"
_LEAD_IN = re.compile(r"^(?:in|on|during|for|of) (?!the (?:last|past)\b)(?:the (?=\d))?")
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
        if re.fullmatch("ever|all.time", phrase.text)
        or (
            not re.fullmatch(r"(?:the )?(?:\w+(?:st|nd|rd|th)|all|recent)", phrase.text)
            and _SHOWS_A_PERIOD.search(f"{text[: phrase.start]}{{}}{text[phrase.end :]}")
        )
    ]
    unclear = [Period(found[0], *found.span()) for found in re.finditer(rf"\b(?!24/7\b){_SLASHED}\b", text)]
    periods: list[Period] = []
    for name, start, end in [*period_phrases.find_periods(text, today), *doubtful, *unclear]:
        if all(end <= other.start or other.end <= start for other in periods):
            periods.append(Period(_LEAD_IN.sub("", name), start, end))
    return sorted(periods, key=lambda period: period.start)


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
    monday = start - timedelta(days=start.weekday())
    return {
        "day": f"{start - timedelta(days=1)}",
        "week": f"{monday - timedelta(days=7)}..{monday - timedelta(days=1)}",
        "month": f"{start.replace(day=1) - timedelta(days=1):%Y-%m}",
        "year": f"{start.year - 1}",
    }.get(unit)
