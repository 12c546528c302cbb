"""Patterns in what an account is charged: duplicates, regular payments and price rises."""

from collections.abc import Iterable
from datetime import date, timedelta
from itertools import pairwise

from paysupport.bank.ledger import Transaction
from paysupport.bank.rhythms import Cadence, Series, grouped, payee, series_in, when

__all__ = ["RETRY_WINDOW", "Cadence", "Series", "likely_duplicates", "made_good_by", "regular_payments"]

_DUPLICATE_DAYS = 2
RETRY_WINDOW = timedelta(days=12)  # any later, it could be the next of a regular payment
_HABIT_DAYS = 4  # the same price on this many days is a habit, like the morning coffee


def likely_duplicates(transactions: Iterable[Transaction]) -> list[tuple[Transaction, Transaction]]:
    """(earlier, later) charges of one amount by one merchant, not yet refunded. The newest pair is first."""
    transactions = list(transactions)
    refunded = {t.related_id for t in transactions if t.kind == "refund"}
    standing = [t for t in _charges(transactions) if t.status != "refunded" and t.id not in refunded]
    pairs = []
    for same in grouped(standing, lambda t: (payee(t), t.amount)):
        days = 0 if len({t.date for t in same}) >= _HABIT_DAYS else _DUPLICATE_DAYS
        pairs += [(a, b) for a, b in pairwise(same) if (b.date - a.date).days <= days]
    return sorted(pairs, key=lambda pair: when(pair[1]), reverse=True)


def regular_payments(transactions: list[Transaction]) -> list[Series]:
    """Those still running, the next one due first."""
    # Not today: a ledger that has not been fed for a while must not make them all look cancelled.
    as_of = max((t.date for t in transactions), default=date.min)
    found = series_in(_charges(transactions))
    running = [s for s in found if (as_of - s.charges[-1].date).days < s.cadence.gaps.stop]
    return sorted(running, key=lambda series: series.next_on)


def made_good_by(failed: Transaction, transactions: Iterable[Transaction]) -> Transaction | None:
    """The same payment, made soon after it had failed."""
    repeats = (
        t
        for t in transactions
        if t.status in ("posted", "pending", "refunded")
        and failed.date <= t.date <= failed.date + RETRY_WINDOW
        and (t.amount, payee(t)) == (failed.amount, payee(failed))
    )
    return min(repeats, key=when, default=None)


def _charges(transactions: Iterable[Transaction]) -> list[Transaction]:
    """Oldest first. Cash, checks and fees name no payee, so two that look alike say nothing."""
    charges = [
        t
        for t in transactions
        if t.direction == "out"
        and t.status in ("posted", "pending", "refunded")
        and t.kind not in ("cash", "check", "fee")
    ]
    return sorted(charges, key=when)
