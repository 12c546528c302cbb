"""Whether the conversation gives ground for a period."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from difflib import get_close_matches
from typing import NamedTuple

from paysupport.bank.periods import Period, parse_period
from paysupport.tools.context import Context
from paysupport.tools.reading import resolve_period
from paysupport.wording.spelling import MONTHS, spell_date

_WORD = re.compile(r"[^\W_]+(?:[-/]\d+)*|(?<=\w)\.\.(?=\w)")
_LONGEST_NAME = 8  # words
# Time that code cannot read, and so leaves to the model: "since Christmas", "two weeks ago", "Q3", "12/3".
_SPEAKS_OF_TIME = re.compile(
    r"""\b(?:since|ago|before|after|until|earlier|previous|prior|past|end\ of|half
    |vs|versus|compar\w+|onwards?|early|late|mid|hours|black|\d+-\d\d?
    |usual|(?:day|week|weekend|fortnight|month|quarter|year)s?|q[1-4]|\d+/\d+
    |morning|afternoon|evening|(?:to)?night|spring|summer|autumn|fall|winter|christmas|xmas|easter|thanksgiving
    |halloween|holidays?|vacation|birthday|payday|yday|\w*d[ií]as?|semanas?|mes(?:es)?|años?|ayer|hoy|desde
    |enero|febrero|marzo|abril|mayo|ju[nl]io|agosto|\w+[mu]bre)\b""",
    re.VERBOSE,
)
_HOW_OFTEN = re.compile(r"\b(?:every|each|per) \w+")  # says nothing of when
# Readable, but loosely meant: "the past month" may be the last 30 days.
_LOOSE = re.compile(r"\b(?:past|the last) (?:week|month|quarter|year)\b")
# These parse as periods, but are mostly something else.
_DOUBTFUL = re.compile(
    r"(?:(?:the|of|for|from|this|last) )?(?:\w{3}|ever|recent(?:ly)?|\d+(?:st|nd|rd|th)?)(?: \w{2,4})?"
)


class _Named(NamedTuple):
    text: str
    period: Period


def grounded_period(
    value: str, typed: Sequence[str], shown: str, context: Context, may_refuse: bool = False
) -> str | None:
    """Where the model's is not the one period that the message names, that one takes its place."""
    readings = [_Reading(message, context.today) for message in typed]
    asked = _parsed(value, context.today)
    if asked and any(_same_days(asked, named.period) for each in readings for named in each.all_named):
        return _plain(value)
    if asked and _is_pieced_together(asked, readings):
        return _plain(value)
    if readings[0].needs_interpreting or (
        not readings[0].certain and any(r.needs_interpreting for r in readings)
    ):
        if not asked and may_refuse:
            resolve_period(context, value)  # refuses it, and lists the forms
        return _plain(value) if asked else None
    if len(readings[0].certain) == 1:
        return readings[0].certain[0].text
    is_no_filter = asked and asked.start is None
    is_a_day_shown = (
        asked and asked.days == 1 and asked.end != context.today and spell_date(asked.end) in shown
    )
    return _plain(value) if is_no_filter or is_a_day_shown else None


def only_period(message: str, today: date) -> str | None:
    """Other than today, which a message names beside whatever else it asks."""
    reading = _Reading(message, today)
    is_plain = len(reading.certain) == 1 and not reading.needs_interpreting
    return reading.certain[0].text if is_plain and reading.certain[0].period.first != today else None


def is_of_time(word: str, today: date) -> bool:
    return bool(_parsed(word, today) or _SPEAKS_OF_TIME.search(word.lower()))


class _Reading:
    """The periods that one message names."""

    def __init__(self, message: str, today: date) -> None:
        text = re.sub(r"\b(?:through|thru|till?)\b", "to", message.lower())
        said = [word for word in _WORD.findall(text) if word != "now"]  # it is rarely a period
        spans = dict(_spans(said, today))
        self.all_named = list(spans.values())
        self.certain: list[_Named] = []
        unread = list(said)
        for (start, end), named in spans.items():  # the longest at each start comes first
            if all(unread[start:end]) and "and" not in said[start:end]:
                unread[start:end] = [""] * (end - start)
                self.certain += [] if _DOUBTFUL.fullmatch(named.text) else [named]
        self.needs_interpreting = bool(
            _SPEAKS_OF_TIME.search(_HOW_OFTEN.sub("", " ".join(unread)))
            or _LOOSE.search(" ".join(said))
            or any(map(_is_a_misspelt_month, unread))
        )


def _is_pieced_together(asked: Period, readings: Sequence[_Reading]) -> bool:
    """From "October" and "last year" in one message, or from "the 5th" after a question about October."""
    if len(readings[0].certain) > 1:
        return any(asked.first <= each.end and each.first <= asked.end for _, each in readings[0].certain)
    earlier = [each for reading in readings[1:] for _, each in reading.certain]
    return any(asked.first in each and asked.end in each for each in earlier) and any(
        (each.first.day, each.days) == (asked.first.day, asked.days)
        and (each.days == 1 or each.first.month == asked.first.month)
        for _, each in readings[0].all_named
    )


def _is_a_misspelt_month(word: str) -> bool:
    return word not in MONTHS and bool(get_close_matches(word, MONTHS, cutoff=0.87))


def _spans(said: list[str], today: date) -> Iterator[tuple[tuple[int, int], _Named]]:
    for start in range(len(said)):
        for end in range(min(start + _LONGEST_NAME, len(said)), start, -1):
            text = " ".join(said[start:end])
            # "last month to" would parse as a range that ends today.
            if said[end - 1] not in ("to", "until", "and") and (period := _parsed(text, today)):
                yield (start, end), _Named(text, period)


def _parsed(text: str, today: date) -> Period | None:
    with suppress(ValueError):
        return parse_period(text, today)
    return None


def _same_days(one: Period, other: Period) -> bool:
    return (one.start, one.end) == (other.start, other.end)


def _plain(period: str) -> str:
    """It has parsed, so it holds only the words of periods."""
    return " ".join(period.lower().split())
