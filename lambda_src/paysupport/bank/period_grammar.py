"""Which days a period's name means, once it has its usual spelling.

A period is a simple one, a bound ("after X") or a range ("X .. Y"). Simple ones nest: "1th week november
last year" is a part of a month within a year.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from paysupport.bank.named_days import RECURRING, WEEKDAYS, most_recent, most_recent_day
from paysupport.bank.period_spelling import MONTH, UNIT, YEAR
from paysupport.bank.spans import DAY, Span, around, ending, moved, share, starting

_COUNT = r"[1-9]\d{0,3}|couple|few"
_VAGUE_COUNTS = {"couple": 2, "few": 3}
_THIRDS = ("early", "mid", "late")
_WEEKLY = "|".join([*WEEKDAYS, "weekend"])
_LONGER = rf"{YEAR}|(?:this|last) (?:week|month|year)|{MONTH}"


class _When(NamedTuple):
    today: date
    latest: date  # "november" or "14th" is the last one to start by this day

    def by(self, latest: date) -> "_When":
        return _When(self.today, latest)


_Rule = Callable[..., Span]  # takes a `_When`, and its pattern's groups
_RULES: list[tuple[re.Pattern[str], _Rule]] = []


def read_span(name: str, today: date) -> Span:
    """Raises ValueError if it is no period."""
    now = _When(today, today)
    # On the 27th, "December 20 to 31" is this month's, although December 31 alone is last year's.
    this_month = now.by(around(today, "month").last)
    first, dots, last = (part.strip() for part in name.partition(".."))
    if dots:
        span = _range(first, last or "today", this_month if re.search(r"\dth", name) else now)
        return span if span.first <= today else _range(first, last or "today", now)
    if name.startswith(("after ", "since ")):
        start = _start(name, now)
        return Span(start, max(start, today))
    if name.startswith(("before ", "until ")):
        return Span(date.min, _end(name, this_month if re.search(MONTH, name) else now))
    return Span(date.min, today, "all") if name == "all" else _simple(name, now)


def _range(first: str, last: str, when: _When) -> Span:
    end = _end(last, when)
    if re.fullmatch(r"\d+th", last) and not re.fullmatch(r"(?:\D+ )?\d+th", first):
        start = _start(first, when)  # "28th october .. 3th" takes its month from its start
        end = _end(last, when.by(moved(start, 1, "month") - DAY))
    else:
        start = date.min if first == "all" else _start(first, when.by(end))
    if start > end:
        raise ValueError("the period ends before it starts")
    return Span(start, end)


def _start(name: str, when: _When) -> date:
    edge = _edge(re.sub("^(?:after|since) ", "", name), when)
    return edge.last + DAY if name.startswith("after ") else edge.first


def _end(name: str, when: _When) -> date:
    edge = _edge(re.sub("^(?:before|until) ", "", name), when)
    return edge.first - DAY if name.startswith("before ") else edge.last


def _edge(name: str, when: _When) -> Span:
    """Alone, "2 week ago" is a whole week. To count from, it is a day."""
    if found := re.fullmatch(rf"({_COUNT}) ({UNIT}) ago", name):
        return around(moved(when.today, -_count(found[1]), found[2]), "day")
    if re.fullmatch(rf"(?:{_COUNT}) (?:{UNIT})", name):
        raise ValueError('"after 3 days" is a wait, and names no day')
    return _simple(name, when)


def _simple(name: str, when: _When) -> Span:
    """By the first rule that makes sense of it."""
    for pattern, rule in _RULES:
        if found := pattern.fullmatch(name):
            with suppress(ValueError, OverflowError):
                return rule(when, *found.groups(""))
    raise ValueError("the period has no known form")


def _rule(pattern: str) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        _RULES.append((re.compile(pattern), rule))
        return rule

    return register


def _count(typed: str) -> int:
    return _VAGUE_COUNTS.get(typed) or int(typed or 1)


@_rule("(today|yesterday)")
def _near_day(when: _When, name: str) -> Span:
    return around(when.today - (name == "yesterday") * DAY, "day")._replace(name=name)


@_rule("(this|last) (week|month|quarter|year)")
def _calendar_unit(when: _When, which: str, unit: str) -> Span:
    return around(moved(when.today, -(which == "last"), unit), unit)._replace(name=f"{which}_{unit}")


@_rule(rf"(?:last |past )?({_COUNT}) ({UNIT})")
@_rule(rf"past ()({UNIT})")
def _rolling(when: _When, count: str, unit: str) -> Span:
    units, unit = (3 * _count(count), "month") if unit == "quarter" else (_count(count), unit)
    return Span(moved(when.today, -units, unit) + DAY, when.today, f"{unit}s", units)


@_rule("recent")
def _recent(when: _When) -> Span:
    return _rolling(when, "30", "day")


@_rule(r"(?:last|past) (\d{1,3}) hour")
def _hours(when: _When, hours: str) -> Span:
    """Whole days, enough to hold them at any time of day."""
    return _rolling(when, str((int(hours) + 23) // 24 + 1), "day")


@_rule(rf"({_COUNT}) ({UNIT}) ago")
def _ago(when: _When, count: str, unit: str) -> Span:
    if count in _VAGUE_COUNTS:  # nobody counted, so it reaches well back
        return _rolling(when, str(2 * _count(count) + 1), unit)
    return around(moved(when.today, -int(count), unit), unit)


@_rule(rf"this (time|{UNIT}) last (week|month|year)")
def _same_time(when: _When, part: str, unit: str) -> Span:
    """The time is the month or the week as far as it had then gone."""
    then = moved(when.today, -1, unit)
    if part == "time":
        return Span(around(then, "week" if unit == "week" else "month").first, then)
    if around(then, part).days >= around(then, unit).days:
        raise ValueError("those are two periods")
    return around(then, part)


@_rule(rf"(?:year )?({YEAR})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?")
def _dated(_: _When, year: str, month: str, day: str) -> Span:
    return around(
        date(int(year), int(month or 1), int(day or 1)), "day" if day else "month" if month else "year"
    )


@_rule(rf"(\d\d?)/({YEAR})")
def _month_and_year(when: _When, month: str, year: str) -> Span:
    return _dated(when, year, month, "")


@_rule(r"(\d\d?)/(\d\d?)(?:/(?:20)?(\d\d))?")
def _slashed(when: _When, one: str, other: str, year: str) -> Span:
    month, day = sorted([int(one), int(other)])
    if month != day <= 12:
        raise ValueError("either number could be the month")
    if year:
        return _dated(when, f"20{year}", str(month), str(day))
    is_past = (month, day) <= (when.latest.month, when.latest.day)
    return _dated(when, str(when.latest.year - (not is_past)), str(month), str(day))


@_rule(rf"(\d\d?)th(?: ({MONTH})| month)?")
def _day_of_month(when: _When, number: str, month: str) -> Span:
    return around(most_recent_day(int(number), month, when.latest), "day")


@_rule(rf"(?:(this|last|past|month) )?({'|'.join(RECURRING)})")
def _recurring(when: _When, which: str, name: str) -> Span:
    """Last Friday and last March are never the ones under way."""
    if which not in ("last", "past"):
        return most_recent(name, when.latest)
    span = most_recent(name, when.today)
    return most_recent(name, span.first - DAY) if span.last >= when.today else span


@_rule(rf"(?:({_COUNT}) )?({UNIT}) (before|after) (.+)")
def _beside(when: _When, count: str, unit: str, side: str, name: str) -> Span:
    other = _simple(f"last {unit}" if name == "last" else name, when)
    if side == "before":
        return ending(other.first - DAY, _count(count), unit)
    return starting(other.last + DAY, _count(count), unit)


@_rule("(week|weekend) (.+)")
def _week_of(when: _When, unit: str, name: str) -> Span:
    day = _simple(name, when)
    if day.days > 1:
        raise ValueError("that is in several weeks")
    week = around(day.first, "week")
    return week if unit == "week" else ending(week.last, 2, "day")


@_rule("(early|mid|late|(?:[12]th|last|past) half) (.+)")
@_rule(rf"((?:[1-5]th|last|past) (?:(?:{_COUNT}) )?(?:{UNIT}|{_WEEKLY})) (.+)")
def _part_of(when: _When, part: str, name: str) -> Span:
    """Early in December, "late december" is last year's, and "late month" is November's."""
    latest = when.latest
    for _ in range(2):
        whole = around(latest, name) if re.fullmatch(UNIT, name) else _simple(name, when.by(latest))
        span = _part(part.replace("past", "last").split(), whole)
        if not whole.holds(span) or span.days == whole.days:
            raise ValueError("that is no part of it")
        if span.first <= when.latest:
            break
        latest = whole.first - DAY
    return span


def _part(part: list[str], whole: Span) -> Span:
    which, unit, count = part[0], part[-1], _count("".join(part[1:-1]))
    if which in _THIRDS:
        return share(whole, _THIRDS.index(which), 3)
    if unit == "half":
        return share(whole, which != "1th", 2)
    if unit in RECURRING:
        by = whole.last if which == "last" else starting(whole.first, int(which[0]), "week").last
        span = most_recent(unit, by)
    elif which == "last":
        span = ending(whole.last, count, unit)
    else:
        span = starting(moved(whole.first, (int(which[0]) - 1) * count, unit), count, unit)
    return Span(span.first, min(span.last, whole.last))


@_rule(rf"(.+?) ({_LONGER})")
def _within(when: _When, name: str, longer: str) -> Span:
    """As in "october last year", "5th last month" and "friday last week"."""
    whole = _simple(longer, when)
    span = _simple(name, when.by(whole.last))
    is_one_of_many = (re.fullmatch(_WEEKLY, name) and whole.months) or (
        re.fullmatch(r"\d+th", name) and whole.months > 1
    )
    if is_one_of_many or span.name or not whole.first <= span.first <= whole.last or span.days >= whole.days:
        raise ValueError("those are two periods")
    return span


@_rule(r"(last month|this month) (\d+th)")
@_rule(rf"(last week|this week) ({_WEEKLY})")
@_rule(rf"({YEAR}|last year|this year) ({MONTH}|q[1-4])")
def _longer_first(when: _When, longer: str, name: str) -> Span:
    return _within(when, name, longer)
