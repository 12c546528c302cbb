"""Whether the conversation gives ground for a day to come."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date

from paysupport.bank.future_days import is_payday, parse_future_day
from paysupport.bank.words import NUMBER_WORDS, word_set
from paysupport.wording.spelling import MONTHS

_PAYDAY = "payday"
_WORD = re.compile(r"[$€£]?[^\W_]+(?:[-/.,]\d+)*")
_LONGEST_NAME = 6  # words
_JOINING = word_set("a the of my on by in until till til through before within coming")
# These parse as days, but are mostly something else: "may I", "$20 a month", "pay my rent", "I have 15".
_DOUBTFUL = re.compile(
    r"(?:(?:on|the|of|my|this|next) )*(?:may|mar|pay(?: ?che\w+)?|salary|start|beginning|now)"
    r"|(?:(?:on|of|my|a|the) )*(?:day|week|month|year)|(?:my |a )?(?:first|second|third|sat|sun|wed)"
)
_A_BARE_NUMBER = re.compile(
    rf"(?:(?:{'|'.join(_JOINING - {'the'})}) )*\d+"
    rf"|(?:(?:{'|'.join(_JOINING)}) )*(?:few|couple|{'|'.join(NUMBER_WORDS)})"
)
_NOT_AHEAD = {"last", "past", "previous", "since", "every", "each", "per"}
_NOT_A_DAY = re.compile(r"ago|one|time|loans?|lenders?|advance|dollars?|bucks|payments?|bills?|charges?")
# Time that code cannot read, and so leaves to the model.
_NEEDS_INTERPRETING = re.compile(
    r"\b(?:after|mid|middle|early|easter|thanksgiving|halloween|new years?|holidays?|spring|summer)\b", re.I
)


def grounded_day(value: str, typed: Sequence[str], today: date) -> str | None:
    """The customer's words for the model's day, or else the one day that they name. Newest first."""
    asked, latest = _meaning(value, today), _days_named(typed[0], today)
    if asked in latest:
        return latest[asked]
    if asked and _NEEDS_INTERPRETING.search(typed[0]):
        return str(asked)
    if latest:
        return only_day(typed[0], today)
    earlier = (_days_named(message, today) for message in typed[1:])
    return next((named[asked] for named in earlier if asked in named), None)


def only_day(message: str, today: date) -> str | None:
    named = _days_named(message, today)
    return next(iter(named.values())) if len(named) == 1 else None


def _days_named(message: str, today: date) -> dict[date | str | None, str]:
    return {_meaning(phrase, today): phrase for phrase in _phrases(_WORD.findall(message.lower()), today)}


def _phrases(said: list[str], today: date) -> Iterator[str]:
    """The longest at each place."""
    start = 0
    while start < len(said):
        ends = range(min(start + _LONGEST_NAME, len(said)), start, -1)
        end = next((end for end in ends if _names_a_day(said[start:end], today)), None)
        if end is None:
            start += 1
            continue
        if not _is_denied_by_its_neighbours(said, start, end):
            yield " ".join(said[start:end])
        start = end


def _is_denied_by_its_neighbours(said: list[str], start: int, end: int) -> bool:
    """As in "last friday", "payday loan" and "february 30", but not "will it last until friday"."""
    before, after = said[start - 1] if start else "", said[end] if end < len(said) else ""
    looks_back = before in _NOT_AHEAD and said[start] not in ("until", "till", "til", "through")
    return looks_back or bool(_NOT_A_DAY.fullmatch(after)) or (said[end - 1] in MONTHS and after.isdecimal())


def _names_a_day(said: list[str], today: date) -> bool:
    phrase = " ".join(said)
    if said[-1] in _JOINING or re.search(r"[$€£.,]", phrase) or not _meaning(phrase, today):
        return False
    return not (_DOUBTFUL.fullmatch(phrase) or _A_BARE_NUMBER.fullmatch(phrase))


def _meaning(text: str, today: date) -> date | str | None:
    with suppress(ValueError):
        return _PAYDAY if is_payday(text) else parse_future_day(text, today)
    return None
