"""Finding the periods in a message."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from paysupport.bank.named_days import HOLIDAYS, SEASONS, WEEKDAYS
from paysupport.bank.period_spelling import (
    FILLER,
    MONTH,
    TOKEN,
    UNIT,
    YEAR,
    may_be_in_a_period,
    usual_spelling,
)
from paysupport.bank.periods import parse_period

_MOST_CHARS = 60  # as a tool takes
_MOST_TRIED = 1_000  # far more than a real message has, and a bound on the time that any can take
_JOINING = {"to", "and", "-", "–", "—", "..", ",", "."}
_YEARS_IN_MIND = 10

# What stands beside a word to show that it is not about time.
_BEFORE_AN_AMOUNT = re.compile(r"\b(?:top|over|under|above|below|than|least|most|check|cheque|number|ref) $")
_AFTER_AN_AMOUNT = re.compile(r" ?(?:[$£€%]|(?:dollar|buck|euro|pound|usd|eur|gbp|cent|time|[ap]\.?m)s?\b)")
_AFTER_A_RANK = re.compile(r" (?:one|time|payment|charge|transaction|purchase|of (?:each|every))\b")
_BEFORE_NO_PAST_TIME = re.compile(r"\b(?:every|each|per|next|coming) $")
_COMPARING = re.compile(r"\b(?:compar|differen)")

# These parse, but are mostly something else: a duration, a rank, "may I", "Jan", "Christmas gifts".
_DURATION = re.compile(rf"all|recent|(?:\d+|few|couple) (?:{UNIT})")
_HAS_OTHER_MEANINGS = re.compile(rf"24/7|{'|'.join([*SEASONS, *HOLIDAYS])}")
_LEADS_TO_A_TIME = ("in ", "on ", "during ", "over ", "at ")


class Phrase(NamedTuple):
    text: str  # in lower case; `parse_period` reads it
    start: int  # where it stands in the message, as a slice
    end: int


def find_periods(text: str, today: date) -> list[Phrase]:
    """The longest phrases that plainly name a period, in the order of the text."""
    found: list[Phrase] = []
    for phrase in sorted(possible_periods(text, today), key=lambda phrase: -len(phrase.text)):
        is_free = all(phrase.end <= other.start or other.end <= phrase.start for other in found)
        if is_free and _is_one_period(phrase, text[: phrase.start].lower()):
            found.append(phrase)
    plain = (phrase for phrase in found if _is_plain(phrase, text, today))
    return sorted(plain, key=lambda phrase: phrase.start)


@lru_cache(maxsize=64)  # each argument of each call is held to every message of the conversation
def possible_periods(text: str, today: date) -> tuple[Phrase, ...]:
    """Every phrase that parses, even within another or by chance."""
    found = []
    for phrase in islice(_candidates(text), _MOST_TRIED):
        with suppress(ValueError):
            parse_period(phrase.text, today)
            found.append(phrase)
    return tuple(found)


def _candidates(text: str) -> Iterator[Phrase]:
    for run in _runs(text):
        for position, first in enumerate(run):
            ends = (last for last in run[position:] if last.end() - first.start() <= _MOST_CHARS)
            for last in ends if first[0].lower() not in _JOINING else []:
                typed = text[first.start() : last.end()].lower()
                if _can_end(typed, last[0].lower(), text[last.end() :]):
                    yield Phrase(typed, first.start(), last.end())


def _runs(text: str) -> Iterator[list[re.Match[str]]]:
    """Words in a row that could all be part of a period."""
    run: list[re.Match[str]] = []
    for token in TOKEN.finditer(text):
        before, after = text[: token.start()].lower(), text[token.end() :].lower()
        if _continues(token[0].lower(), before[-20:], after[:20]):
            run.append(token)
        elif run:
            yield run
            run = []
    yield run


def _continues(word: str, before: str, after: str) -> bool:
    if word == ",":  # "March 3, 2026" and "Friday, March 3"; not "In March, 3 payments failed"
        return bool(re.match(rf" ?{YEAR}\b", after)) or before.endswith(WEEKDAYS)
    if word == ".":  # "Sept. 3"
        return bool(re.search(r"\b(?!may)[a-z]{3,4}$", before) and re.match(r" ?\d", after))
    if word in ("through", "thru"):  # not "it went through yesterday"
        return not re.search(r"\b(?:go|goes|going|gone|went|c[ao]mes?|coming|put|got) (?:\w+ )?$", before)
    if word == "up":  # "up to March", but not "add up to"
        return not re.search(r"\b(?:add|adds|added|adding) $", before)
    if word.isdigit() and (_AFTER_AN_AMOUNT.match(after) or _BEFORE_AN_AMOUNT.search(before)):
        return False
    if word in ("in", "for", "from", "during") and re.search(r"\b(?:one|first|second|third|\d\d?) $", before):
        return False  # "the first in November"
    return may_be_in_a_period(word) and not (word == "of" and before.endswith("the one "))


def _can_end(typed: str, word: str, after: str) -> bool:
    if word == "on":  # "from March 3 on", but not "from March on groceries"
        return typed.startswith("from ") and not re.match(r" \w", after)
    if word == "now":  # "from March until now", but not "now show me"
        return bool(re.search(r"\w (?:to|till?|until) now$", typed))
    if re.search(r"\dth$", usual_spelling(word)) and _AFTER_A_RANK.match(after.lower()):
        return bool(re.search(MONTH, usual_spelling(typed)))
    return word not in FILLER and word not in _JOINING


def _is_one_period(phrase: Phrase, before: str) -> bool:
    """Two are named by "October and November", and by "compare October to November"."""
    if " and " in phrase.text and not re.match("between |after |since ", phrase.text):
        return False
    joins_two = re.search(" (?:to|and) ", phrase.text) and not re.search(
        r"\d+th", usual_spelling(phrase.text)
    )
    return not (joins_two and _COMPARING.search(before) and not phrase.text.startswith("from "))


def _is_plain(phrase: Phrase, text: str, today: date) -> bool:
    name, last_word = usual_spelling(phrase.text), phrase.text.split()[-1]
    if _DURATION.fullmatch(name) or _BEFORE_NO_PAST_TIME.search(text[: phrase.start].lower()):
        return False
    if phrase.text.startswith(_LEADS_TO_A_TIME):
        return not (
            name in HOLIDAYS and re.match(r" \w", text[phrase.end :]) and phrase.text.startswith("on ")
        )
    if re.fullmatch(YEAR, name):
        return 0 <= today.year - int(name) < _YEARS_IN_MIND
    if re.fullmatch(rf"(?:this )?(?:{MONTH}|{'|'.join(WEEKDAYS)})", name) and len(last_word) <= 3:
        return phrase.text.startswith(("for ", "of "))
    if re.fullmatch(r"\d+th", name):
        return bool(re.fullmatch(r"(?:from|for) the \d+(?:st|nd|rd|th)", phrase.text))
    return not _HAS_OTHER_MEANINGS.fullmatch(name)
