"""Finds the payments, in or out, that repeat to a rhythm."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import pairwise

from paysupport.bank.ledger import Transaction
from paysupport.bank.merchants import display_name
from paysupport.bank.periods import add_months

_VARYING_CHARGES = 5  # a purchase whose amount varies needs this long a run to count as regular
_BILLED = ("direct_debit", "deposit", "interest")  # these vary by nature, and not by chance
_PAYMENTS_PER_ODDITY = 4  # a run this long survives one missed or extra payment
_DRIFT_DAYS = 4  # how far a long weekend moves a payment


@dataclass(frozen=True)
class Cadence:
    name: str
    gaps: range  # days between two charges, allowing for weekends and short months
    months: int = 0
    days: int = 0
    fewest: int = 3  # charges that show the pattern

    @property
    def usual_gap(self) -> int:
        return (self.gaps[0] + self.gaps[-1]) // 2


_TWICE_A_MONTH = Cadence("twice a month", range(11, 21), months=1, fewest=4)
_CADENCES = (
    Cadence("weekly", range(6, 9), days=7, fewest=4),
    Cadence("every other week", range(13, 16), days=14),
    _TWICE_A_MONTH,
    Cadence("monthly", range(26, 36), months=1),
    Cadence("quarterly", range(85, 98), months=3),
    Cadence("yearly", range(358, 373), months=12, fewest=2),
)


@dataclass(frozen=True)
class Series:
    """A regular payment."""

    cadence: Cadence
    charges: list[Transaction]  # oldest first

    @property
    def next_on(self) -> date:
        latest = min(strand[-1].date for strand in self.strands)
        return add_months(latest, self.cadence.months) + timedelta(days=self.cadence.days)

    @property
    def varies(self) -> bool:
        return self.changes * 2 > len(self.charges) - 1

    @property
    def changes(self) -> int:
        return sum(a.amount != b.amount for a, b in pairwise(self.charges))

    @property
    def strands(self) -> list[list[Transaction]]:
        """Twice a month is two monthly payments, each with its own day. Any other series is one strand."""
        if self.cadence != _TWICE_A_MONTH:
            return [self.charges]
        return grouped(self.charges, lambda t: _days_of_month_apart(t, self.charges[-1]) > 7)

    @property
    def keeps_its_day(self) -> bool:
        """Of the month, as a bill does and shopping does not."""
        return bool(self.cadence.months) and all(
            _days_of_month_apart(t, strand[-1]) <= _DRIFT_DAYS for strand in self.strands for t in strand
        )

    def price_rise(self) -> tuple[Transaction, Transaction] | None:
        """The charges either side of the latest change in a steady price, if it went up."""
        changes = [(a, b) for a, b in pairwise(self.charges) if a.amount != b.amount]
        if self.varies or not changes:
            return None
        before, after = changes[-1]
        return (before, after) if after.amount.minor < before.amount.minor else None


def series_in(payments: Iterable[Transaction]) -> list[Series]:
    """Those that have stopped too."""
    found = []
    for same_payee in grouped(sorted(payments, key=when), payee):
        if series := _series(same_payee):
            found.append(series)
        else:  # a subscription can hide among other purchases from its merchant
            found += filter(None, map(_series, grouped(same_payee, lambda t: t.amount)))
    return found


def grouped(payments: list[Transaction], key: Callable[[Transaction], Hashable]) -> list[list[Transaction]]:
    groups = defaultdict(list)
    for payment in payments:
        groups[key(payment)].append(payment)
    return list(groups.values())


def payee(transaction: Transaction) -> tuple[str, str, str]:
    name = display_name(transaction.description) or transaction.description
    return name.casefold(), transaction.amount.currency, transaction.direction


def when(transaction: Transaction) -> tuple[date, time, str]:
    return transaction.date, (transaction.time or time.min).replace(tzinfo=None), transaction.id


def _series(payments: list[Transaction]) -> Series | None:
    """The rhythm that accounts for most of them."""
    payments = list({(t.date, t.amount): t for t in payments}.values())  # a duplicate breaks no rhythm
    runs = [
        (len(series.charges) - oddities, -series.changes, series)
        for cadence in _CADENCES
        for series, oddities in _runs(cadence, payments)
        if _is_convincing(series, oddities)
    ]
    return max(runs, key=lambda run: run[:2])[2] if runs else None


def _runs(cadence: Cadence, payments: list[Transaction]) -> Iterator[tuple[Series, int]]:
    """Each run back from the latest payment, with the number of missed and extra ones along it."""
    for end in range(len(payments))[:-3:-1]:  # the very latest may be an extra, such as a bonus
        at, run, missed = end, [payments[end]], 0
        while step := _step_back(cadence, payments, at):
            at, missed = step[0], missed + step[1]
            run = [payments[at], *run]
            yield Series(cadence, run), missed + len(payments) - at - len(run)


def _step_back(cadence: Cadence, payments: list[Transaction], at: int) -> tuple[int, int] | None:
    """The position of the payment a beat before this one, and the beats missed in between."""
    later = payments[at]
    for missed in (0, 1):
        gaps = {
            earlier: (later.date - payments[earlier].date).days - missed * cadence.usual_gap
            for earlier in range(max(at - 3, 0), at)
        }
        fits = [
            (payments[earlier].amount != later.amount, abs(gap - cadence.usual_gap), earlier)
            for earlier, gap in gaps.items()
            if gap in cadence.gaps
        ]
        if fits:
            return min(fits)[2], missed
    return None


def _is_convincing(series: Series, oddities: int) -> bool:
    length = len(series.charges)
    if length < max(series.cadence.fewest, oddities * _PAYMENTS_PER_ODDITY):
        return False
    may_be_chance = series.charges[-1].kind not in _BILLED and series.varies
    if series.cadence == _TWICE_A_MONTH:  # its gaps are loose, so it has more to prove
        return not may_be_chance and len(series.strands) == 2 and series.keeps_its_day
    return not may_be_chance or (length >= _VARYING_CHARGES and not oddities)


def _days_of_month_apart(one: Transaction, other: Transaction) -> int:
    """The 30th is near the 1st."""
    apart = abs(one.date.day - other.date.day)
    return min(apart, 31 - apart)
