"""What this turn's results vouch for."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any

from msgspec import Struct, structs

from paysupport.agent.results import Quoted, Result
from paysupport.prose.figures.finding import Amount, Clock, Day, Figure, Length, find
from paysupport.prose.figures.text import lines, sentences, split_line
from paysupport.prose.figures.vocabulary import UNITS, ZONES

_DUE_FIELDS = {"expected", "due", "next", "by"}


def records(value: Any) -> Iterator[dict[str, Any]]:
    """The fields of every struct in `value`, however deep."""
    if isinstance(value, Struct):
        fields = structs.asdict(value)
        yield fields
        value = tuple(fields.values())
    if isinstance(value, list | tuple):
        for item in value:
            if isinstance(item, Struct | list | tuple):
                yield from records(item)


def as_amount(value: Any) -> Amount | None:
    """Money is whatever has a `decimal` and a `currency`."""
    return Amount(abs(value.decimal), value.currency) if hasattr(value, "decimal") else None


class Evidence:
    """Values by kind of figure. They come from typed fields and code's strings, never from quoted text."""

    def __init__(self, results: Sequence[Result], known: Sequence[str]) -> None:
        self.values: defaultdict[str, set[Any]] = defaultdict(set)
        self.due: set[date] = set()  # dates on which something is expected
        self.days: set[date] = set()  # dates on which something happens, unlike the ends of a period
        self.longest_list = 0
        self._records = list(records(results))
        self._texts = set(known)
        for record in self._records:
            self._add_record(record)
        for text in self._texts:
            self._read(text)

    def counts(self, sentence: str) -> set[int]:
        """How many records share a value that the sentence names: "two are pending"."""
        lower = sentence.lower()
        shared = Counter(
            (name, str(value).lstrip("-").lower().replace("_", " "))
            for record in self._records
            for name, value in record.items()
            if isinstance(value, str) or as_amount(value)
        )
        return {count for (_, word), count in shared.items() if len(word) > 2 and word in lower}

    def _add_record(self, record: dict[str, Any]) -> None:
        start, end = record.get("start"), record.get("end")
        is_period = "start" in record and isinstance(end, date)
        if isinstance(start, date) and isinstance(end, date):
            self._add_period(start, end)
        for name, value in record.items():
            if not (is_period and name == "days"):  # how far a search looked, not how long anything takes
                self._add(name, value)
            if isinstance(value, date) and (not is_period or start == end):
                self.days.add(value.date() if isinstance(value, datetime) else value)

    def _add(self, name: str, value: Any) -> None:
        match value:
            case None | Quoted() | bool() | Struct():
                pass
            case str() if "percent" in name:
                self._texts.add(value.rstrip("%") + "%")
            case str():
                self._texts.add(value)
            case list() | tuple():
                self.longest_list = max(self.longest_list, len(value))
                self.values["number"].add(len(value))
                for item in value:
                    self._add(name, item)
            case datetime() | time():
                zone = ZONES.get((value.tzname() or "").lower())
                self.values["time"].add(Clock(frozenset([value.hour * 60 + value.minute]), zone))
                if isinstance(value, datetime):
                    self._add(name, value.date())
            case date():
                self.values["date"].add(Day(value.year, value.month, value.day, value.weekday()))
                if _DUE_FIELDS.intersection(name.split("_")):
                    self.due.add(value)
            case int() | float() | Decimal():
                self._add_number(name, abs(Decimal(str(value))))
            case _ if amount := as_amount(value):
                self.values["amount"].add(amount)

    def _add_period(self, start: date, end: date) -> None:
        after = end + timedelta(days=1)
        lengths = {"day": (after - start).days}
        if after.day == start.day:
            lengths["month"] = (after.year - start.year) * 12 + after.month - start.month
        for word, count in lengths.items():
            size, unit = UNITS[word]
            self.values["period"].add(Length(count * size, count * size, unit))

    def _add_number(self, name: str, number: Decimal) -> None:
        """A field's name gives its number a type: `business_days`, `change_percent`."""
        parts = name.split("_")
        if "min" in parts:
            return  # the low end of a range would promise too much
        if "percent" in parts:
            self.values["percentage"].add(number)
        elif units := [UNITS[part] for part in parts if part in UNITS and part.endswith("s")]:
            size, unit = units[0]
            unit = f"business {unit}" if "business" in parts else unit
            self.values["duration"].add(Length(number * size, number * size, unit))
        else:
            self.values["number"].add(number)

    def _read(self, text: str) -> None:
        for figure in _figures_in(text):
            self.values[figure.kind].add(figure.value)
            if figure.kind == "date" and (day := figure.value.whole()):
                self.days.add(day)


@lru_cache(maxsize=512)  # statuses, policy passages and the bank's own details recur
def _figures_in(text: str) -> tuple[Figure, ...]:
    return tuple(figure for sentence in sentences(text) for figure in find(sentence))


def models_own(draft: str, results: Sequence[Result]) -> list[str]:
    """The draft's sentences, less those that code wrote."""
    drafted = lines(draft)
    codes = set[str]().union(*(_reusable(result, drafted) for result in results))
    return [part for line in drafted if line not in codes for part in split_line(line) if part not in codes]


def _reusable(result: Result, drafted: list[str]) -> set[str]:
    """The parts of a result's wording that stand alone. A sentence lifted out of a quoted memo does not."""
    said = result.say()
    whole = lines(said)
    if set(whole) <= set(drafted):
        return set(whole)
    quoted = {
        text
        for record in records(result)
        for value in record.values()
        for text in (value if isinstance(value, list | tuple) else [value])
        if isinstance(text, Quoted) and " " in text
    }
    reusable = set()
    for parts, split in ((whole, lines), ([part for line in whole for part in split_line(line)], sentences)):
        if not (candidates := [part for part in parts if any(part in line for line in drafted)]):
            continue
        theirs = [split(text) for text in quoted]
        fragments = [piece for pieces in theirs if len(pieces) > 1 for piece in pieces]
        reusable |= {
            part
            for part in candidates
            if [part] not in theirs and not any(piece in part for piece in fragments)
        }
    return reusable
