"""What one message says about time."""

import re
from contextlib import suppress
from datetime import date
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from paysupport.bank.named_days import HOLIDAYS, SEASONS
from paysupport.bank.period_phrases import Phrase, find_periods, possible_periods
from paysupport.bank.period_spelling import MONTH, UNIT, YEAR, usual_spelling
from paysupport.bank.periods import PREVIOUS, Period, parse_period
from paysupport.bank.words import words
from paysupport.wording.spelling import MONTHS

# Time that code cannot read, and so leaves to the model: "since my birthday", "before that", "12/3".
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
_COMPARES = re.compile(
    r"\b(?:compar|differ|chang|increas|decreas|(?:vs|versus|against|(?:up|down) (?:on|from|or))\b"
    r"|(?:than|more|less|higher|lower)\b(?! (?:than )?[$£€]?\d(?!\d{3}\b)))"
)
# In their usual spelling. People mean these loosely: "the past month" may be the calendar's.
_LOOSE = re.compile(
    rf"past (?:{UNIT})|.*\b(?:(?:week|month|year) ago|few|couple|time|hour|{'|'.join(SEASONS)})\b.*"
    rf"|(?:last |this )?(?:weekend|{'|'.join(HOLIDAYS)})"
)
_SAYS_ITS_YEAR = re.compile(rf"{YEAR}|\b(?:this|last|past|ago|today|yesterday)\b")


class Named(NamedTuple):
    text: str
    period: Period

    def overlaps(self, other: Period) -> bool:
        return self.period.first <= other.end and other.first <= self.period.end

    def may_mean(self, other: Period) -> bool:
        if same_days(self.period, other):
            return True
        return bool(other.start and self.overlaps(other) and _LOOSE.fullmatch(usual_spelling(self.text)))

    def recurs_as(self, other: Period) -> bool:
        """In another month or year, if it names none: "the 5th", "after the 20th", "March"."""
        name, own = usual_spelling(self.text), self.period
        if _SAYS_ITS_YEAR.search(name) or (re.search(MONTH, name) and own.end.month != other.end.month):
            return False
        if name.startswith(("before ", "until ")):
            return own.end.day == other.end.day
        is_open = name.startswith(("after ", "since ")) or name in MONTHS
        return own.first.day == other.first.day and (is_open or own.days == other.days)


class Reading:
    def __init__(self, message: str, today: date) -> None:
        self.today = today
        self._message = message
        self.compares = bool(_COMPARES.search(message.lower()))
        found = find_periods(message, today)
        previous = next((p for p in PREVIOUS.finditer(message) if not _goes_on(p, found)), None)
        self.previous = previous[0].lower() if previous else ""  # "the month before"
        self._phrases = [p for p in found if not (previous and p.start <= previous.end() - 1 < p.end)]
        self.certain = [self._named(phrase) for phrase in self._phrases]

    @cached_property
    def doubtful(self) -> list[Named]:
        """Such as "may" and "the 5th": ground for a model's period, but none for code to supply one."""
        return [
            self._named(phrase)
            for phrase in possible_periods(self._message, self.today)
            if not any(phrase.start < other.end and other.start < phrase.end for other in self._phrases)
        ]

    @cached_property
    def needs_interpreting(self) -> bool:
        unread = self._message
        for phrase in reversed(self._phrases):
            unread = f"{unread[: phrase.start]} {unread[phrase.end :]}"
        return speaks_of_time(_HOW_OFTEN.sub("", unread.lower())) or any(
            map(_is_a_misspelt_month, words(unread))
        )

    def names(self, asked: Period) -> bool:
        if any(same_days(asked, each.period) for each in [*self.certain, *self.doubtful]):
            return True
        if whole := self._around(asked):  # "how did it change from October to November?" names each
            name = usual_spelling(whole.text)
            return self.compares and ".." in name and not re.search(r"\dth", name)
        return any(each.may_mean(asked) for each in self.certain)

    def misread_as(self, asked: Period) -> Named | None:
        """The phrase of which the model took only a part: the day or the month of "after December 20"."""
        return None if self.names(asked) else self._around(asked)

    def _around(self, asked: Period) -> Named | None:
        parts = [
            p for p in possible_periods(self._message, self.today) if same_days(asked, self._named(p).period)
        ]
        wholes = (w for w in self._phrases for part in parts if w.start <= part.start and part.end <= w.end)
        return next(map(self._named, wholes), None)

    def _named(self, phrase: Phrase) -> Named:
        return Named(phrase.text, parse_period(phrase.text, self.today))


def parsed(text: str, today: date) -> Period | None:
    with suppress(ValueError):
        return parse_period(text, today)
    return None


def same_days(one: Period, other: Period | None) -> bool:
    return other is not None and (one.start, one.end) == (other.start, other.end)


def speaks_of_time(text: str) -> bool:
    return bool(_SPEAKS_OF_TIME.search(text))


def _goes_on(previous: re.Match[str], phrases: list[Phrase]) -> bool:
    """As "the week before Christmas" does, which needs no other period."""
    return any(phrase.start < previous.end() < phrase.end - len("'s") for phrase in phrases)


def _is_a_misspelt_month(word: str) -> bool:
    return word not in MONTHS and bool(get_close_matches(word, MONTHS, cutoff=0.87))
