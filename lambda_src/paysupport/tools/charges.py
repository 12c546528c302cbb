"""A review of what the account is charged."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Annotated, Literal

from msgspec.structs import replace

from paysupport.agent.tools import tool
from paysupport.bank.charges import Series, likely_duplicates, regular_payments
from paysupport.bank.ledger import Transaction
from paysupport.bank.periods import Period, ending_on
from paysupport.bank.spending import percent, total
from paysupport.tools.charge_review import (
    CadenceWords,
    ChargeReview,
    Conversion,
    Duplicate,
    Fee,
    Finding,
    PriceRise,
    Regular,
    Section,
    TopicWords,
)
from paysupport.tools.context import Context
from paysupport.tools.lookup import Clue, Payment, PeriodName
from paysupport.tools.reading import Reader, resolve_period
from paysupport.tools.wording import fitted

_ROWS = 15  # in each section
_RECENT, _YEAR = "last_90_days", "last_12_months"
# Read before the period: enough to see a yearly payment twice, or to tell a habit from a duplicate.
_PATTERN_DAYS, _HABIT_DAYS = 400, 30


@tool
def review_charges(
    context: Context,
    account_id: str,
    focus: Annotated[Literal["all", "recurring", "price_rises", "duplicates", "fees"], Clue.FOCUS] = "all",
    period: PeriodName = "",
) -> ChargeReview:
    """Subscriptions, double charges, fees paid."""
    reader = Reader(context, account_id)
    recent, year = _windows(reader, period)
    lead_in = timedelta(days=_HABIT_DAYS if focus in ("duplicates", "fees") else _PATTERN_DAYS)
    start = recent.start and max(recent.start, date.min + lead_in) - lead_in
    # What is due next depends on the latest charges, whatever period was named.
    end = max(recent.end, context.today) if focus in ("all", "recurring") else recent.end
    transactions = list(reader.read(Period.of(start, end)))

    sections = []
    if focus in ("all", "duplicates"):
        sections.append(_duplicates(transactions, recent))
    if focus in ("all", "price_rises"):
        sections.append(_price_rises(transactions, year))
    if focus in ("all", "recurring"):
        sections.append(
            _section(TopicWords.recurring(), None, list(map(_regular, regular_payments(transactions))))
        )
    if focus in ("all", "fees"):
        sections += _fees(transactions, recent, reader)
    return fitted(
        context,
        _ROWS,
        lambda rows: ChargeReview(
            sections=[replace(section, findings=section.findings[:rows]) for section in sections],
            read_back_to=reader.read_back_to,
        ),
    )


def _windows(reader: Reader, period: str) -> tuple[Period, Period]:
    """For fees and duplicates, and for price rises. With no period, they follow an old ledger back."""
    recent, year = (resolve_period(reader.context, period or default) for default in (_RECENT, _YEAR))
    if period or (latest := reader.latest_day()) is None or latest in recent:
        return recent, year
    return ending_on(latest, _RECENT), ending_on(latest, _YEAR)


def _section(topic: str, period: Period | None, findings: Sequence[Finding]) -> Section:
    return Section(topic=topic, period=period, count=len(findings), findings=findings)


def _duplicates(transactions: list[Transaction], period: Period) -> Section:
    pairs = [(a, b) for a, b in likely_duplicates(transactions) if b.date in period]
    findings = [Duplicate(payment=Payment.of(later), earlier=Payment.of(earlier)) for earlier, later in pairs]
    return _section(TopicWords.duplicates(), period, findings)


def _price_rises(transactions: list[Transaction], period: Period) -> Section:
    regulars = regular_payments([t for t in transactions if t.date <= period.end])
    findings = [
        PriceRise(
            payment=Payment.of(after),
            old_price=abs(before.amount),
            increase=before.amount - after.amount,
            increase_percent=percent(before.amount - after.amount, abs(before.amount)),
        )
        for before, after in filter(None, map(Series.price_rise, regulars))
        if after.date in period
    ]
    return _section(TopicWords.price_rises(), period, findings)


def _regular(series: Series) -> Regular:
    return Regular(
        payment=Payment.of(series.charges[-1]),
        cadence=CadenceWords[series.cadence.name.replace(" ", "_")](),
        amount_varies=series.varies,
        next_on=series.next_on,
    )


def _fees(transactions: list[Transaction], period: Period, reader: Reader) -> list[Section]:
    """Fees, and then currency conversions if there were any."""
    standing = [t for t in transactions if t.date in period and t.status in ("posted", "pending")]
    fees = [t for t in standing if t.kind == "fee" and t.direction == "out"]
    by_id = {t.id: t for t in transactions}
    findings = []
    for fee in fees[:_ROWS]:
        cause = by_id.get(fee.related_id)
        if fee.related_id and cause is None:
            cause = reader.context.ledger.transaction(reader.account_id, fee.related_id)
        findings.append(Fee(payment=Payment.of(fee), cause=Payment.of(cause) if cause else None))
    totals = [total(fees, currency) for currency in dict.fromkeys(t.amount.currency for t in fees)]
    section = Section(
        topic=TopicWords.fees(), period=period, count=len(fees), findings=findings, totals=totals
    )

    conversions = [
        Conversion(payment=Payment.of(t), original=abs(t.original), exchange_rate=_rate(t))
        for t in standing
        if t.original and t.original.currency != t.amount.currency
    ]
    return [section, _section(TopicWords.conversions(), period, conversions)] if conversions else [section]


def _rate(transaction: Transaction) -> str:
    return (
        transaction.exchange_rate if re.fullmatch(r"\d{1,9}(\.\d{1,12})?", transaction.exchange_rate) else ""
    )
