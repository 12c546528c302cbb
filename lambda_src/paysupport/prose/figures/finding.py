"""Finds the figures in a sentence. Drafts and evidence are read by the same rules."""

import re
from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from paysupport.prose.figures.tokens import Token, tokenize


class Figure(NamedTuple):
    kind: str
    value: Any
    start: int
    end: int


class Amount(NamedTuple):
    size: Decimal
    currency: str  # an ISO code, or a name that several share, such as "dollar"


class Day(NamedTuple):
    """As much of a date as was written."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None

    def whole(self) -> date | None:
        try:
            return date(int(self.year or 0), int(self.month or 0), int(self.day or 0))
        except (ValueError, OverflowError):
            return None


class Length(NamedTuple):
    """How long something takes. "A few days" has no bounds."""

    least: Any
    most: Any
    unit: str


class Clock(NamedTuple):
    minutes: frozenset[int]  # since midnight; two of them if "am" or "pm" was left out
    zone: str | None


NO_WAIT = Length(0, 0, "minute")
_NOT_BEFORE_A_WAIT = {"once", "twice", "times", "not", "isn't", "on", "as"}

_Found = Iterator[tuple[str, Any]]


def _values(tokens: list[Token], shapes: str) -> list[Any]:
    return [token.value for token in tokens if token.shape in shapes]


def _first(tokens: list[Token], shapes: str) -> Any:
    return next(iter(_values(tokens, shapes)), None)


def _link(tokens: list[Token]) -> _Found:
    address = re.sub(r"^(https?://|mailto:)?(www\.)?", "", tokens[0].text.lower()).rstrip("/.,;:!?'")
    if address.startswith("tel:"):
        yield from _phone(tokens)
    else:
        yield "e-mail address" if "@" in address else "link", address


def _phone(tokens: list[Token]) -> _Found:
    digits = "".join(filter(str.isdigit, tokens[0].text))
    yield "phone number", digits.removeprefix("1") if len(digits) == 11 else digits


def _reference(tokens: list[Token]) -> _Found:
    yield "reference", tokens[0].text.upper().replace("-", "")


def _amount(tokens: list[Token]) -> _Found:
    numbers = _values(tokens, "nYa") or [Decimal("NaN")]  # "hundreds of dollars" equals nothing
    numbers = [Decimal(1 if number is None else number) for number in numbers]
    if tokens[-1].shape == "s":
        numbers[-1] /= 100
    currencies = _values(tokens, "c") or _values(tokens, "s")
    # "$12 CAD" is in Canadian dollars; "€12 USD" needs evidence of both.
    for currency in {name for name in currencies if name != "dollar"} or {"dollar"}:
        yield "amount", Amount(sum(numbers, Decimal(0)), currency)
    if "dollar" in currencies and currencies[-1] != "dollar" and not currencies[-1].endswith("D"):
        yield "amount", Amount(sum(numbers, Decimal(0)), "dollar")


def _percentage(tokens: list[Token]) -> _Found:
    for number in _values(tokens, "n"):
        yield "percentage", number


def _duration(tokens: list[Token]) -> _Found:
    size, unit = _first(tokens, "U")
    if _values(tokens, "B"):
        unit = f"business {unit}"
    counts = [(1 if count is None else count) * size for count in _values(tokens, "naYo")]
    if _values(tokens, "v"):
        counts = []
    looks_back = _first(tokens, "N") == -1
    yield (
        "period" if looks_back else "duration",
        Length(min(counts, default=None), max(counts, default=None), unit),
    )


def _time(tokens: list[Token]) -> _Found:
    hour, minute, *_ = [*map(int, map(Decimal, str(tokens[0].value).split(":"))), 0]
    if isinstance(tokens[0].value, Decimal):  # 9.30 am
        minute = int(tokens[0].value % 1 * 100)
    half = _first(tokens, "P")
    if half is not None:
        hours = [hour % 12 + half]
    else:
        hours = [hour, hour + 12] if hour < 12 and not tokens[0].text.startswith(("0", "m")) else [hour]
    yield "time", Clock(frozenset(each * 60 + minute for each in hours), _first(tokens, "Z"))


def _numeric_date(tokens: list[Token]) -> _Found:
    text = tokens[-1].text
    first, second, *rest = map(int, re.findall(r"\d+", text))
    year: int | None
    if first > 31 and rest:
        year, month, day = first, second, rest[0]
    else:
        year = (rest[0] if rest[0] > 99 else rest[0] + 2000) if rest else None
        month, day = (second, first) if first > 12 or "." in text else (first, second)
    yield "date", Day(year, month, day, _first(tokens, "W"))


def _date(tokens: list[Token]) -> _Found:
    year, month, weekday = (_first(tokens, shape) for shape in "YMW")
    for day in _values(tokens, "no") or [None]:
        yield "date" if day is not None else "month", Day(year, month, day, weekday)
        weekday = None


def _weekday(tokens: list[Token]) -> _Found:
    yield "weekday", (tokens[-1].value, _first(tokens, "N"))


def _relative_day(tokens: list[Token]) -> _Found:
    yield "relative date", (tokens[-1].value + (len(tokens) > 1), "day")


def _relative_period(tokens: list[Token]) -> _Found:
    unit = tokens[-1].text.lower().removesuffix("'s")
    if unit in ("day", "week", "month", "year"):
        yield "relative date", (_first(tokens, "N") or 0, "business day" if _values(tokens, "B") else unit)


def _no_wait(_tokens: list[Token]) -> _Found:
    yield "duration", NO_WAIT


def _proportion(tokens: list[Token]) -> _Found:
    yield "proportion", tokens[0].value


def _number(tokens: list[Token]) -> _Found:
    yield "number", tokens[0].value


# Patterns over the shapes of `tokens.py`. Each takes its tokens away from the rules below it.
_RULES: list[tuple[str, str, Callable[[list[Token]], _Found]]] = [
    ("L", "L", _link),
    ("H", "H", _phone),
    ("X", "X", _reference),
    ("c", "c-?[nY](c(?![nY]))?(&ns)?|([nYa]-?|vf?)cc?(?![nY][^s]|[nY]$)(&?ns)?", _amount),
    ("s", "[nv]-?s", _amount),
    ("%", "(n-)?n%", _percentage),
    ("U", "N?(a?vt?|n([-&]n)?|Y)f?-?B?-?U|qB?U(-n)?|[od]BU", _duration),
    ("T", "TP?,?Z?", _time),
    ("P", "nP,?Z?", _time),
    ("D", "(W,?)?D", _numeric_date),
    ("M", "(W,?)?Mt?[no](-[no](?!f?M)|&[no](?![wfM]))?(,?Y)?", _date),
    ("M", "(W,?)?t?[no]([-&]t?[no])?[f-]?M([,-]?Y)?|M([f,]?Y)?", _date),
    ("d", "(W,?)?t?d", _date),
    ("W", "N?W", _weekday),
    ("R", "R", _relative_day),
    ("U", "(eft?N?|N-?)B?U", _relative_period),
    ("i", "i", _no_wait),
    ("r", "r", _proportion),
    ("n", "n", _number),
    ("Y", "Y", _number),
]


@lru_cache(maxsize=256)  # several checks read the same sentence
def find(sentence: str) -> tuple[Figure, ...]:
    """The figures of one of `text.sentences`, in order."""
    tokens = tokenize(sentence)
    shapes = "".join(_shape_in_context(tokens, index) for index in range(len(tokens)))
    figures = []
    for needed, pattern, read in _RULES:
        if needed not in shapes:
            continue
        for match in re.finditer(pattern, shapes):
            taken = tokens[match.start() : match.end()]
            figures += [Figure(kind, value, taken[0].start, taken[-1].end) for kind, value in read(taken)]
            shapes = shapes[: match.start()] + "." * len(taken) + shapes[match.end() :]
    return tuple(sorted(figures, key=lambda figure: figure.start))


def _shape_in_context(tokens: list[Token], index: int) -> str:
    """Adds two shapes: q for the "a" of "within a week" (not of "$9 a week"), and d for "the 3rd"."""
    token = tokens[index]
    if token.shape not in "aoMr" and token.text not in ("within", "in"):
        return token.shape
    before = "".join(each.shape for each in tokens[max(index - 3, 0) : index])
    after = "".join(each.shape for each in tokens[index + 1 : index + 3])
    match token.shape:
        case "a":
            is_rate = before.endswith(("n", "c", "s", "r", "%"))
            no_wait = is_rate or (index and tokens[index - 1].text.lower() in _NOT_BEFORE_A_WAIT)
            return "q" if after.startswith(("U", "BU")) and not no_wait else "a"
        case "w":  # "within hours", "within the hour"
            ahead = [each.text for each in tokens[index + 1 : index + 3]]
            vague = (after.startswith("U") and ahead[0].endswith("s")) or ahead == ["the", "hour"]
            return "v" if vague else "w"
        case "o":
            return "d" if token.text[0].isdigit() and "M" not in before + after else "o"
        case "r":  # "charged twice" and "the first half" compare nothing
            compares = token.text != "twice" or (after and tokens[index + 1].text == "as")
            return "r" if compares and not before.endswith("o") else "w"
        case _:  # "May I help?"
            return "w" if token.text == "May" and not index and after.startswith("w") else "M"
