"""Totals of money out or in."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated

from paysupport.agent.results import Quoted
from paysupport.agent.tools import NOT_OFFERED, tool
from paysupport.bank.categories import names_category
from paysupport.bank.ledger import Direction, Transaction
from paysupport.bank.money import Money
from paysupport.bank.periods import Period
from paysupport.bank.search import Search
from paysupport.bank.spending import Flow, Subject, average, largest_first, percent, total
from paysupport.tools.context import Context
from paysupport.tools.lookup import Clue, Merchant, PeriodName, merchant_of
from paysupport.tools.reading import Reader, resolve_period
from paysupport.tools.spending_summary import (
    Comparison,
    Group,
    GroupBy,
    SpendingSummary,
    SpendingWords,
    Total,
)
from paysupport.tools.wording import fitted, safe_name

_GROUPS = 8
_NO_FILTER = ("", "all", "everything", "total")


@tool
def summarize_spending(
    context: Context,
    account_id: str,
    period: PeriodName = "",
    compare_to: Annotated[PeriodName, Clue.COMPARISON] = "",
    direction: Annotated[Direction, Clue.DIRECTION] = "out",
    group_by: Annotated[GroupBy | None, Clue.GROUPING] = None,
    category: Annotated[Merchant, NOT_OFFERED] = "",  # `merchant` finds a category too
    merchant: Merchant = "",
) -> SpendingSummary:
    """How much in total was spent or received: overall, at a merchant or on a category. Also how many
    times, what took the most, and one period against another."""
    reader = Reader(context, account_id)
    other = resolve_period(context, compare_to) if compare_to else None
    terms = [(term, said) for term, said in ((category, True), (merchant, False)) if _is_a_filter(term)]
    window, transactions = _read(reader, period)
    if not (period or other) and not all(_is_among(term, transactions) for term, _ in terms):
        window, transactions = _read(
            reader, "last_12_months"
        )  # "what did I pay Acme?" is not about this month
    if other and (other.start, other.end) == (window.start, window.end):
        other = None
    earlier = list(reader.read(other)) if other else []
    read_back_to = reader.read_back_to
    periods = [window, other] if other else [window]
    starts = [period.start for period in periods if period.start]
    records_start = reader.records_start_after(min(starts)) if starts else None

    subjects = [Subject.read(term, said_category, transactions + earlier) for term, said_category in terms]
    question = _Question(direction, subjects)
    group_by = group_by or question.telling_grouping(transactions)
    unknown = any(_is_unknown(s, transactions + earlier, reader) for s in subjects if s.is_category)
    # A change between periods that are not known whole would be wrong, not merely partial.
    comparable = other is not None and not read_back_to and all(_on_record(p, records_start) for p in periods)
    compared = earlier if comparable else None
    currencies = [] if unknown else question.currencies(transactions + (compared or []))
    totals = [question.total(transactions, compared, currency, group_by) for currency in currencies]
    return fitted(
        context,
        len(totals),
        lambda rows: SpendingSummary(
            direction=direction,
            category=question.name(is_category=True),
            categories_counted=question.categories_among(transactions + earlier),
            merchant=question.name(is_category=False),
            unknown_category=unknown,
            period=window,
            compared_with=other if comparable else None,
            not_compared_with=None if comparable else other,
            records_start=records_start,
            group_by=group_by,
            totals=totals[:rows],
            more_currencies=rows < len(totals),
            read_back_to=reader.read_back_to if unknown else read_back_to,
        ),
    )


def _is_a_filter(term: str) -> bool:
    return term.strip().lower() not in _NO_FILTER


def _is_among(term: str, transactions: list[Transaction]) -> bool:
    return any(map(Search(term=term).matches, transactions))


def _read(reader: Reader, period: str) -> tuple[Period, list[Transaction]]:
    """With no period: this month, or else the latest month that has anything in it."""
    window = resolve_period(reader.context, period or "this_month")
    transactions = list(reader.read(window))
    if not transactions and not period and (latest := reader.latest_day()):
        return _read(reader, f"{latest:%Y-%m}")
    return window, transactions


def _on_record(period: Period, records_start: date | None) -> bool:
    """The month of the first transaction counts as whole: accounts open, and statements begin, mid-month."""
    if records_start is None or period.start is None:
        return True
    return records_start.replace(day=1) <= period.start and records_start <= period.end


def _is_unknown(category: Subject, transactions: list[Transaction], reader: Reader) -> bool:
    """No spending on a category means zero only if the ledger has used that category at some time."""
    history = reader.read(resolve_period(reader.context, "all"))
    return not any(map(category.covers, transactions)) and not any(map(category.covers, history))


@dataclass(frozen=True)
class _Question:
    direction: Direction
    subjects: list[Subject]

    def name(self, is_category: bool) -> Quoted:
        term = next((s.term for s in self.subjects if s.is_category == is_category), None)
        if term is None:
            return Quoted("")
        name = safe_name(term.lower() if is_category else term.upper())
        return name or Quoted(SpendingWords.that_category() if is_category else SpendingWords.that_merchant())

    def categories_among(self, transactions: list[Transaction]) -> list[Quoted] | None:
        """What the ledger calls them: a total for "hotels" is one of Travel, flights included."""
        terms = [subject.term for subject in self.subjects if subject.is_category]
        names = {t.category for t in self._covered(transactions) if t.direction == self.direction}
        if not all(safe_name(name) and any(names_category(term, name) for term in terms) for name in names):
            return None
        return sorted({Quoted(safe_name(name).lower()) for name in names}) or None

    def currencies(self, transactions: list[Transaction]) -> list[str]:
        seen = dict.fromkeys(t.amount.currency for t in transactions)
        return [
            currency
            for currency in seen
            if self._flow(transactions, currency) or self._uncategorized(transactions, currency).minor
        ]

    def telling_grouping(self, transactions: list[Transaction]) -> GroupBy:
        categories = {t.category for t in self._covered(transactions) if t.direction == self.direction}
        return "category" if len(categories) > 1 else "merchant"

    def total(
        self, transactions: list[Transaction], earlier: list[Transaction] | None, currency: str, by: GroupBy
    ) -> Total:
        flow = self._flow(transactions, currency)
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
            groups=_groups(flow.settled, by, amount),
            comparison=None if earlier is None else _compare(amount, self._flow(earlier, currency).settled),
        )

    def _uncategorized(self, transactions: list[Transaction], currency: str) -> Money:
        """Of a category's total: what the category may have missed. Of any other: its own part."""
        categories = [s for s in self.subjects if s.is_category]
        merchants = _Question(self.direction, [s for s in self.subjects if not s.is_category])
        settled = merchants._flow(transactions, currency).settled
        return total(
            (t for t in settled if not t.category and not any(c.covers(t) for c in categories)), currency
        )

    def _flow(self, transactions: list[Transaction], currency: str) -> Flow:
        return Flow.of(self._covered(transactions), self.direction, currency)

    def _covered(self, transactions: list[Transaction]) -> list[Transaction]:
        return [t for t in transactions if all(subject.covers(t) for subject in self.subjects)]


def _groups(settled: list[Transaction], by: GroupBy, whole: Money) -> list[Group]:
    ranked = largest_first(settled, merchant_of if by == "merchant" else _category_of)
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


def _compare(amount: Money, earlier: list[Transaction]) -> Comparison:
    before = total(earlier, amount.currency)
    difference = amount - before
    return Comparison(
        total=before,
        count=len(earlier),
        change="more" if difference.minor > 0 else "less" if difference.minor else "same",
        difference=abs(difference),
        change_percent=percent(difference, before),
    )


def _unless_zero(amount: Money) -> Money | None:
    return amount if amount.minor else None
