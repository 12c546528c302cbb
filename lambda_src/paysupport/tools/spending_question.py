"""What a question about a total covers, and the sums that answer it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from paysupport.agent.results import Quoted
from paysupport.bank.categories import names_category
from paysupport.bank.ledger import Direction, Transaction
from paysupport.bank.money import Money
from paysupport.bank.search import Search, names_in
from paysupport.bank.spending import (
    Flow,
    Subject,
    average,
    is_between_own_accounts,
    largest_first,
    percent,
    total,
)
from paysupport.tools.lookup import merchant_of
from paysupport.tools.spending_summary import Comparison, Group, GroupBy, Total
from paysupport.tools.spending_words import SpendingWords
from paysupport.tools.transactions import KindWords
from paysupport.tools.wording import safe_name
from paysupport.wording.spelling import capitalised

_GROUPS = 8


@dataclass(frozen=True)
class Question:
    direction: Direction
    subjects: list[Subject]
    exclude: str
    as_typed: Callable[[str], str] = str

    def name(self, is_category: bool) -> Quoted:
        return next((self._name_of(s) for s in self.subjects if s.is_category == is_category), Quoted(""))

    def exclusions(self, transactions: list[Transaction], matched: bool) -> list[Quoted] | None:
        """The names that left something out of the total, or those that did not."""
        left_out = self._excluded(transactions)
        settled = [t for currency in _currencies(left_out) for t in self._settled(left_out, currency)]
        return [
            self._name_of(Subject.read(name, False, settled))
            for name in names_in(self.exclude)
            if any(map(Search(term=name).matches, settled)) == matched
        ] or None

    def categories_among(self, transactions: list[Transaction]) -> list[Quoted] | None:
        """What the ledger calls them: a total for "hotels" is one of Travel, flights included."""
        terms = [subject.term for subject in self.subjects if subject.is_category]
        names = {t.category for t in self._counted(transactions) if t.direction == self.direction}
        if not all(safe_name(name) and any(names_category(term, name) for term in terms) for name in names):
            return None
        return sorted({Quoted(safe_name(name).lower()) for name in names}) or None

    def currencies(self, transactions: list[Transaction]) -> list[str]:
        covered = self._covered(transactions)  # even if all of it is set apart, that is to be said
        return [
            currency
            for currency in _currencies(transactions)
            if Flow.of(covered, self.direction, currency) or self._uncategorized(transactions, currency).minor
        ]

    def telling_grouping(self, transactions: list[Transaction]) -> GroupBy:
        categories = {t.category for t in self._counted(transactions) if t.direction == self.direction}
        return "category" if len(categories) > 1 else "merchant"

    def total(
        self, transactions: list[Transaction], earlier: list[Transaction] | None, currency: str, by: GroupBy
    ) -> Total:
        flow = Flow.of(self._counted(transactions), self.direction, currency)
        amount, refunds = total(flow.settled, currency), total(flow.refunds, currency)
        nets_off = self.direction == "out" and 0 < refunds.minor <= amount.minor
        return Total(
            total=amount,
            count=len(flow.settled),
            average=average(amount, len(flow.settled)) if flow.settled else None,
            pending=_unless_zero(total(flow.pending, currency)),
            refunds=_unless_zero(refunds),
            after_refunds=amount - refunds if nets_off else None,
            uncategorized=_unless_zero(self._uncategorized(transactions, currency)),
            excluded=self._sum(self._excluded(transactions), currency),
            own_transfers=self._sum(self._own_transfers(transactions), currency),
            groups=_groups(flow.settled, by, amount),
            comparison=None if earlier is None else self._compare(amount, earlier),
        )

    def _name_of(self, subject: Subject) -> Quoted:
        term = self.as_typed(subject.term)
        if subject.is_category:
            return safe_name(term.lower()) or Quoted(SpendingWords.that_category())
        return safe_name(term.upper()) or Quoted(SpendingWords.that_merchant())

    def _compare(self, amount: Money, earlier: list[Transaction]) -> Comparison:
        settled = self._settled(self._counted(earlier), amount.currency)
        before = total(settled, amount.currency)
        difference = amount - before
        return Comparison(
            total=before,
            count=len(settled),
            change="more" if difference.minor > 0 else "less" if difference.minor else "same",
            difference=abs(difference),
            change_percent=percent(difference, before),
            excluded=self._sum(self._excluded(earlier), amount.currency),
            own_transfers=self._sum(self._own_transfers(earlier), amount.currency),
        )

    def _uncategorized(self, transactions: list[Transaction], currency: str) -> Money:
        """Of a category's total: what the category may have missed. Of any other: its own part."""
        categories = [s for s in self.subjects if s.is_category]
        merchants = replace(self, subjects=[s for s in self.subjects if not s.is_category])
        settled = self._settled(merchants._counted(transactions), currency)
        return total(
            (t for t in settled if not t.category and not any(c.covers(t) for c in categories)), currency
        )

    def _sum(self, transactions: list[Transaction], currency: str) -> Money | None:
        return _unless_zero(total(self._settled(transactions, currency), currency))

    def _settled(self, transactions: list[Transaction], currency: str) -> list[Transaction]:
        return Flow.of(transactions, self.direction, currency).settled

    def _covered(self, transactions: list[Transaction]) -> list[Transaction]:
        return [t for t in transactions if all(subject.covers(t) for subject in self.subjects)]

    # Each transaction that is covered is in one of these three.

    def _excluded(self, transactions: list[Transaction]) -> list[Transaction]:
        return [t for t in self._covered(transactions) if not self._is_wanted(t)]

    def _own_transfers(self, transactions: list[Transaction]) -> list[Transaction]:
        return [t for t in self._covered(transactions) if self._is_wanted(t) and self._only_moved(t)]

    def _counted(self, transactions: list[Transaction]) -> list[Transaction]:
        return [t for t in self._covered(transactions) if self._is_wanted(t) and not self._only_moved(t)]

    def _is_wanted(self, transaction: Transaction) -> bool:
        return Search(exclude=self.exclude).matches(transaction)

    def _only_moved(self, transaction: Transaction) -> bool:
        """It was neither spent nor earned, but a question that names it ("savings") is about it."""
        return not self.subjects and is_between_own_accounts(transaction)


def _currencies(transactions: list[Transaction]) -> list[str]:
    return list(dict.fromkeys(t.amount.currency for t in transactions))


def _groups(settled: list[Transaction], by: GroupBy, whole: Money) -> list[Group]:
    ranked = largest_first(settled, {"merchant": merchant_of, "category": _category_of, "kind": _kind_of}[by])
    if len(ranked) > _GROUPS:
        ranked[_GROUPS - 1 :] = [
            (SpendingWords.everything_else(), [t for _, rest in ranked[_GROUPS - 1 :] for t in rest])
        ]
    amounts = [(name, len(members), total(members, whole.currency)) for name, members in ranked]
    return [
        Group(name=Quoted(name), total=amount, count=count, share_percent=percent(amount, whole) or 0)
        for name, count, amount in amounts
    ]


def _category_of(transaction: Transaction) -> str:
    return safe_name(transaction.category) or SpendingWords.no_category()


def _kind_of(transaction: Transaction) -> str:
    return capitalised(KindWords[transaction.kind]())


def _unless_zero(amount: Money) -> Money | None:
    return amount if amount.minor else None
