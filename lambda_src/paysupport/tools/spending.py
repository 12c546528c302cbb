"""Totals of money out or in."""

from datetime import date
from typing import Annotated

from paysupport.agent.tools import NOT_OFFERED, tool
from paysupport.bank.ledger import Direction, Transaction
from paysupport.bank.periods import PREVIOUS, Period, period_before
from paysupport.bank.search import Search
from paysupport.bank.spending import Subject
from paysupport.tools.context import Context
from paysupport.tools.lookup import Clue, Excluded, Merchant, PeriodName
from paysupport.tools.reading import Reader, resolve_period
from paysupport.tools.spending_question import Question
from paysupport.tools.spending_summary import (
    GroupBy,
    SpendingSummary,
)
from paysupport.tools.wording import fitted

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
    exclude: Excluded = "",
) -> SpendingSummary:
    """Totals in or out. merchant may be a category."""
    reader = Reader(context, account_id)
    terms = [(term, said) for term, said in ((category, True), (merchant, False)) if _is_a_filter(term)]
    name, transactions = _read(reader, period)
    if not (period or compare_to) and not all(_is_among(term, transactions) for term, _ in terms):
        name, transactions = _read(reader, "last_12_months")  # "what did I pay Acme?" is not about this month
    window = resolve_period(context, name)
    other = _other_period(context, name, compare_to.strip()) if compare_to else None
    earlier = list(reader.read(other)) if other else []
    read_back_to = reader.read_back_to
    periods = [window, other] if other else [window]
    starts = [period.start for period in periods if period.start]
    records_start = reader.records_start_after(min(starts)) if starts else None

    relevant = [t for t in transactions + earlier if t.direction == direction or t.kind == "refund"]
    subjects = [Subject.read(term, said_category, relevant) for term, said_category in terms]
    question = Question(direction, subjects, exclude, context.as_typed)
    group_by = group_by or question.telling_grouping(transactions)
    unknown = any(_is_unknown(s, transactions + earlier, reader) for s in subjects if s.is_category)
    # A change between periods that are not known whole would be wrong, not merely partial.
    comparable = other is not None and not read_back_to and all(_on_record(p, records_start) for p in periods)
    compared = earlier if comparable else None
    both = transactions + (compared or [])
    currencies = [] if unknown else question.currencies(both)
    totals = [question.total(transactions, compared, currency, group_by) for currency in currencies]
    # One name goes as `merchant`, which a list takes too.
    names = dict(zip(("merchant", "category"), (term for term, _ in reversed(terms)), strict=False))
    return fitted(
        context,
        len(totals),
        lambda rows: SpendingSummary(
            direction=direction,
            category=question.name(is_category=True),
            categories_counted=question.categories_among(transactions + earlier),
            merchant=question.name(is_category=False),
            excluding=question.exclusions(both, matched=True),
            nothing_to_exclude=question.exclusions(both, matched=False),
            unknown_category=unknown,
            period=window,
            compared_with=other if comparable else None,
            not_compared_with=None if comparable else other,
            nothing_before=bool(compare_to and not other) or None,
            records_start=records_start,
            group_by=group_by,
            totals=totals[:rows],
            more_currencies=rows < len(totals),
            read_back_to=reader.read_back_to if unknown else read_back_to,
            filters={"period": name, "direction": direction, "exclude": exclude, **names},
        ),
    )


def _is_a_filter(term: str) -> bool:
    return term.strip().lower() not in _NO_FILTER


def _is_among(term: str, transactions: list[Transaction]) -> bool:
    return any(map(Search(term=term).matches, transactions))


def _read(reader: Reader, period: str) -> tuple[str, list[Transaction]]:
    """With no period: this month, or else the latest month that has anything in it."""
    name = period or "this_month"
    transactions = list(reader.read(resolve_period(reader.context, name)))
    if not transactions and not period and (latest := reader.latest_day()):
        return _read(reader, f"{latest:%Y-%m}")
    return name, transactions


def _other_period(context: Context, name: str, compare_to: str) -> Period | None:
    """Never the period itself: one that is given twice is compared with the one before it."""
    if not PREVIOUS.fullmatch(compare_to):
        own, other = resolve_period(context, name), resolve_period(context, compare_to)
        if (other.start, other.end) != (own.start, own.end):
            return other
        compare_to = "previous"
    try:
        return period_before(name, context.today, compare_to)
    except ValueError:
        return None


def _on_record(period: Period, records_start: date | None) -> bool:
    """The month of the first transaction counts as whole: accounts open, and statements begin, mid-month."""
    if records_start is None or period.start is None:
        return True
    return records_start.replace(day=1) <= period.start and records_start <= period.end


def _is_unknown(category: Subject, transactions: list[Transaction], reader: Reader) -> bool:
    """No spending on a category means zero only if the ledger has used that category at some time."""
    history = reader.read(resolve_period(reader.context, "all"))
    return not any(map(category.covers, transactions)) and not any(map(category.covers, history))
