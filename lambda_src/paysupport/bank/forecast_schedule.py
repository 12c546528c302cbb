"""The regular income and bills that an account can expect."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count

from paysupport.bank.calendar import BankCalendar
from paysupport.bank.categories import names_category
from paysupport.bank.charges import made_good_by
from paysupport.bank.due_dates import timetable_of
from paysupport.bank.ledger import Transaction
from paysupport.bank.merchants import names_merchant
from paysupport.bank.money import Money
from paysupport.bank.rhythms import Series, payee, series_in
from paysupport.bank.words import words

FURTHEST_DAYS = 92  # that a customer may ask about
AFTERMATH_DAYS = 30  # for which a purchase must leave the bills covered
_GRACE_DAYS = 10  # a payment that is later than this, or than half its gap, has stopped
_FAILED = ("declined", "returned")
_PAY = re.compile(
    r"\b(?:pay ?che\w+|payroll|salary|wages?|direct deposit)\b|^(?:my |next |get )*(?:pay(?: ?day)?|paid)$"
)
_BILLS = re.compile(r"(?:(?:my|the|all|regular|upcoming|next) )*(?:bills?|payments?)")


@dataclass(frozen=True)
class Expected:
    day: date  # in the past if it was due and has not been seen
    amount: Money  # negative for a bill
    like: Transaction  # the latest of its series, or the pending deposit itself
    varies: bool = False

    @property
    def is_bill(self) -> bool:
        return self.like.direction == "out"


@dataclass(frozen=True)
class Schedule:
    today: date
    expected: list[Expected]  # soonest first, with at least one of each series
    stopped: list[Transaction]  # the last payment of each series that has ended

    def named(self, term: str) -> list[Expected]:
        """By merchant or category, or as "my paycheck"."""
        if _names_pay(term):
            return self.pay()
        by_name = [each for each in self.expected if names_merchant(term, each.like.description)]
        return by_name or [each for each in self.expected if is_called(term, each.like)]

    def pay(self) -> list[Expected]:
        """Income that is labelled as pay, or else the largest that comes from someone else."""
        income = [
            each
            for each in self.expected
            if not (
                each.is_bill or each.like.between_own_accounts or each.like.kind in ("interest", "refund")
            )
        ]
        if labelled := [each for each in income if _is_labelled_pay(each.like)]:
            return labelled
        regular = [each for each in income if len(_same_payer(each, income)) > 1]
        largest = max(regular, key=lambda each: each.amount.minor, default=None)
        return _same_payer(largest, income) if largest else []

    def payday(self) -> Expected | None:
        return next((each for each in self.pay() if each.day >= self.today), None)


def names_all_bills(term: str) -> bool:
    return bool(_BILLS.fullmatch(" ".join(words(term))))


def is_called(term: str, transaction: Transaction) -> bool:
    if _names_pay(term):
        return _is_labelled_pay(transaction)
    subject = re.sub(r"(?i)\s+bills?$", "", term)  # "my utilities bill"
    return names_merchant(term, transaction.description) or any(
        names_category(subject, label) for label in (transaction.category, transaction.kind)
    )


def _same_payer(one: Expected, among: Sequence[Expected]) -> list[Expected]:
    return [each for each in among if payee(each.like) == payee(one.like)]


def schedule_of(
    history: Sequence[Transaction], known_to: date, today: date, calendar: BankCalendar
) -> Schedule:
    """`known_to` is the last day that the ledger speaks for, so that a late feed stops no series."""
    expected, stopped = list(_on_their_way(history, today, calendar)), []
    for series in filter(_is_foreseeable, series_in(filter(_keeps_time, history))):
        grace = timedelta(min(_GRACE_DAYS, series.cadence.usual_gap // 2))
        if series.next_on + grace < known_to:
            stopped.append(series.charges[-1])
            continue
        for strand in series.strands:
            expected += _coming(series, strand, history, today - grace, today, calendar)
    return Schedule(today, sorted(expected, key=lambda each: (each.day, -each.amount.minor)), stopped)


def _keeps_time(transaction: Transaction) -> bool:
    """A bill that bounced was still due. Cash, refunds and the fee for a payment follow no timetable."""
    if transaction.kind in ("cash", "refund") or (transaction.kind == "fee" and transaction.related_id):
        return False
    return transaction.status != "reversed" and not (
        transaction.status in _FAILED and transaction.direction == "in"
    )


def _is_foreseeable(series: Series) -> bool:
    """Not the weekly shop, nor a subscription that has been declined ever since its card was replaced."""
    if all(each.status in _FAILED for each in series.charges[-2:]):
        return False
    kind = series.charges[-1].kind
    if kind == "fee" or (
        series.varies and kind in ("card", "check") and series.charges[-1].direction == "out"
    ):
        return series.keeps_its_day
    return True


def _coming(
    series: Series,
    strand: list[Transaction],
    history: Sequence[Transaction],
    earliest: date,
    today: date,
    calendar: BankCalendar,
) -> Iterator[Expected]:
    """A pending bill has had its turn, so its hold is not counted again. One that bounced has not."""
    timetable = timetable_of(series.cadence, [each.date for each in strand], calendar)
    is_owed = strand[-1].status in _FAILED and not made_good_by(strand[-1], history)
    amount, horizon = _likely_amount(strand, series.varies), timedelta(FURTHEST_DAYS + AFTERMATH_DAYS)
    for day in map(timetable.day, count(0 if is_owed else 1)):
        if day >= earliest:
            yield Expected(day, amount, series.charges[-1], series.varies)
        if day > today + horizon:
            return


def _likely_amount(strand: list[Transaction], varies: bool) -> Money:
    """A new price is taken at once, but one large paycheck is not taken for a raise."""
    latest = strand[-1].amount
    recent = sorted((each.amount for each in strand[-3:]), key=lambda amount: amount.minor)
    middle = recent[(len(recent) - 1) // 2]
    return middle if varies or 0 < middle.minor < latest.minor else latest


def _on_their_way(history: Sequence[Transaction], today: date, calendar: BankCalendar) -> Iterator[Expected]:
    """Money in that is pending, and so not yet in the balance."""
    for t in history:
        if t.status == "pending" and t.direction == "in":
            day = t.expected_on or calendar.add_business_days(t.date, 1)
            if (today - day).days <= _GRACE_DAYS:
                yield Expected(day, t.amount, t)


def _is_labelled_pay(transaction: Transaction) -> bool:
    return transaction.direction == "in" and (
        names_category("paycheck", transaction.category) or _names_pay(transaction.description)
    )


def _names_pay(text: str) -> bool:
    return bool(_PAY.search(" ".join(words(text))))
