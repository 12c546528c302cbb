"""Adding up money out or in. Currencies are never added together."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from paysupport.bank.categories import is_everyday_category
from paysupport.bank.ledger import Direction, Transaction
from paysupport.bank.merchants import names_merchant
from paysupport.bank.money import Money
from paysupport.bank.search import in_category
from paysupport.bank.words import words

# "Online transfer to SAV 1234", but not "Transfer to Apple Savings Bank" or "to Jo's savings".
_NAMES_AN_OWN_ACCOUNT = re.compile(
    r"\b(?:to|from) (?:my )?(?:savings|sav|checking|chk)(?: (?:account|acct))?(?: x*\d.*)?$"
)


@dataclass(frozen=True)
class Subject:
    """What a total is about."""

    term: str
    is_category: bool

    @classmethod
    def read(cls, term: str, said_category: bool, transactions: list[Transaction]) -> "Subject":
        """Models mix up categories and merchants, so the transactions decide which the term is."""
        is_a_kind = any("_".join(words(term)).removesuffix("s") == t.kind for t in transactions)
        if is_a_kind or is_everyday_category(term):  # "food" must not become a total of Whole Foods alone
            return cls(term, is_category=True)
        said, other = cls(term, said_category), cls(term, not said_category)
        return next((s for s in (said, other) if any(map(s.covers, transactions))), said)

    def covers(self, transaction: Transaction) -> bool:
        if self.is_category:
            return in_category(self.term, transaction)
        return names_merchant(self.term, transaction.description)


@dataclass(frozen=True)
class Flow:
    """One direction of one currency. Declined, returned and reversed payments are in none of the lists."""

    settled: list[Transaction]
    pending: list[Transaction]
    refunds: list[Transaction]  # neither taken off spending nor counted as income

    @classmethod
    def of(cls, transactions: Iterable[Transaction], direction: Direction, currency: str) -> "Flow":
        flow = cls([], [], [])
        for t in transactions:
            if t.amount.currency != currency:
                continue
            if t.kind == "refund" and t.direction == "in":
                flow.refunds.extend([t] if t.status == "posted" else [])
            elif t.direction == direction and t.status == "pending":
                flow.pending.append(t)
            elif t.direction == direction and t.status in ("posted", "refunded"):
                flow.settled.append(t)
        return flow

    def __bool__(self) -> bool:
        return bool(self.settled or self.pending or self.refunds)


def is_between_own_accounts(transaction: Transaction) -> bool:
    """Older data and imported statements have only the descriptor to say so."""
    if transaction.between_own_accounts:
        return True
    return transaction.kind == "transfer" and bool(
        _NAMES_AN_OWN_ACCOUNT.search(" ".join(words(transaction.description)))
    )


def total(transactions: Iterable[Transaction], currency: str) -> Money:
    return Money(sum(abs(t.amount.minor) for t in transactions if t.amount.currency == currency), currency)


def average(amount: Money, count: int) -> Money:
    return Money(_rounded(amount.minor, count), amount.currency)


def percent(part: Money, whole: Money) -> int | None:
    """To the nearest whole number. There is no percentage of nothing."""
    return _rounded(abs(part.minor) * 100, whole.minor) if whole.minor > 0 else None


def largest_first(
    transactions: Iterable[Transaction], name: Callable[[Transaction], str]
) -> list[tuple[str, list[Transaction]]]:
    """Grouped by name, whatever its case."""
    groups = defaultdict(list)
    for transaction in transactions:
        groups[name(transaction).casefold()].append(transaction)
    ranked = sorted(groups.values(), key=lambda group: -sum(abs(t.amount.minor) for t in group))
    return [(name(group[0]), group) for group in ranked]


def _rounded(dividend: int, divisor: int) -> int:
    """Halves go up."""
    return (2 * dividend + divisor) // (2 * divisor)
