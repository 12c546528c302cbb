"""Finding the payments that a customer describes, and showing them."""

import datetime as dt
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from itertools import islice
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct

from paysupport.agent.results import Quoted
from paysupport.agent.tools import Tool
from paysupport.bank.ledger import Direction, Kind, Status, Transaction
from paysupport.bank.money import Money
from paysupport.bank.periods import Period, PeriodWords
from paysupport.bank.search import Search
from paysupport.store.ledger import position_of
from paysupport.tools.context import Context
from paysupport.tools.reading import Reader, resolve_period
from paysupport.tools.wording import excerpt, numbered_lines, safe_name
from paysupport.wording.blocks import Row, Tone, button
from paysupport.wording.catalogue import Wording
from paysupport.wording.spelling import capitalised, spell_all, spell_date


class Clue(Enum):
    """What an argument stands for, and so what in the conversation can give ground for it."""

    REFERENCE = auto()
    NAME = auto()
    AMOUNT = auto()
    PERIOD = auto()
    FUTURE_DAY = auto()
    POLICY_TOPIC = auto()
    RIGHT_AMOUNT = auto()
    COUNT = auto()
    CARD = auto()
    # Choices from a list
    STATUS = auto()
    DIRECTION = auto()
    ORDER = auto()
    LATEST = auto()
    EVERY = auto()
    DISPUTE_REASON = auto()
    HANDOFF_REASON = auto()
    FOCUS = auto()
    GROUPING = auto()
    DETAIL = auto()
    # Beside AMOUNT or PERIOD
    AT_LEAST = auto()
    AT_MOST = auto()
    COMPARISON = auto()
    # Beside NAME
    EXCLUSION = auto()
    # Beside NAME or REFERENCE
    SEVERAL = auto()


Reference = Annotated[str, Meta(max_length=128), Clue.REFERENCE]
Merchant = Annotated[str, Meta(max_length=100), Clue.NAME]
# Models send 0 for one that they mean to leave out.
Amount = Annotated[float, Meta(ge=0, lt=1e15), Clue.AMOUNT]
Order = Literal["newest", "largest", "oldest", "smallest"]
PeriodName = Annotated[str, Meta(max_length=60), Clue.PERIOD]
Excluded = Annotated[str, Meta(max_length=100), Clue.NAME, Clue.EXCLUSION]

_DESCRIPTOR_CHARS, _MEMO_CHARS = 48, 200
_NOTHING = Quoted("")
_TONES: dict[Status, Tone] = {"pending": "warning", "declined": "bad", "returned": "bad"}
NO_MONEY_MOVED = ("declined", "reversed", "returned")


class PaymentWords(Wording):
    line_in = "{date}: {merchant}, {amount} in, {status} ({reference})"
    line_out = "{date}: {merchant}, {amount} out, {status} ({reference})"
    unnamed = "Unnamed"
    ask = "Tell me about {amount}, {merchant}, on {date}"


class StatusWords(Wording):
    pending = "pending"
    posted = "posted"
    declined = "declined"
    returned = "returned"
    reversed = "reversed"
    refunded = "refunded"
    failed = "failed"


class SearchWords(Wording):
    """The parts of a search's description, as in: declined payments of $5.00 matching "Shell" last month."""

    payments = "payments"
    with_status = "{status} {payments}"
    with_clues = "{payments} {amounts} {matching} {with_reference}"
    excluding = '{payments} other than "{name}"'
    in_period = "{payments} {period}"
    by_reference = "{payments} with the reference {reference}"
    exactly = "of {amount}"
    at_least = "of at least {amount}"
    at_most = "of at most {amount}"
    that_amount = "that amount"
    matching = 'matching "{name}"'
    matching_that_name = "matching that name"
    with_that_reference = "with that reference"
    none = "I found no {search}."
    explanation = "I looked for {search}."


class Payment(Struct, frozen=True, kw_only=True):
    """One transaction, as results show it."""

    reference: str
    date: dt.date
    merchant: Quoted  # cleaned, and so safe to say
    amount: Money  # never negative: see `direction`
    direction: Direction
    status: Status
    kind: Kind
    category: Quoted
    descriptor: Quoted  # as on the statement
    memo: Quoted

    @classmethod
    def of(cls, transaction: Transaction) -> Self:
        return cls(
            reference=transaction.id,
            date=transaction.date,
            merchant=merchant_of(transaction),
            amount=abs(transaction.amount),
            direction=transaction.direction,
            status=transaction.status,
            kind=transaction.kind,
            category=safe_name(transaction.category),
            descriptor=excerpt(transaction.description, _DESCRIPTOR_CHARS),
            memo=excerpt(transaction.memo, _MEMO_CHARS),
        )

    def line(self) -> str:
        return PaymentWords[f"line_{self.direction}"](
            date=self.date,
            merchant=self.merchant,
            amount=self.amount,
            status=StatusWords[self.status](),
            reference=self.reference,
        )

    def row(self, *notes: str) -> Row:
        return Row(
            name=str(self.merchant),
            value=str(self.amount),
            details=[str(part) for part in (spell_date(self.date), self.category, self.reference) if part],
            notes=[note for note in notes if note],
            badge="" if self.status == "posted" else capitalised(StatusWords[self.status]()),
            tone=_TONES.get(self.status, ""),
            flow="none" if self.status in NO_MONEY_MOVED else self.direction,
            reference=self.reference,
            ask=button(
                PaymentWords.ask(amount=self.amount, merchant=self.merchant, date=self.date),
                "get_payment_status",
                reference=self.reference,
            ),
        )


@dataclass(frozen=True)
class Found:
    transactions: list[Transaction]
    more: bool  # a limit left something out
    searched: Quoted  # completes "I found no ...": 'payments matching "Amazon" last month (...)'
    period: Period | None = None  # None when a reference led straight to the payment
    read_back_to: dt.date | None = None  # set when the search stopped short of the period's start
    items_read: int = 0
    searched_in_short: Quoted = _NOTHING  # without a period of all time
    total: int | None = None  # of all the matches, if they were counted to the end
    at_least: int = 0  # as many as were seen


def clues_of(tool: Tool, name: str) -> list[Clue]:
    return [mark for mark in tool.marks(name) if isinstance(mark, Clue)] if name in tool.parameters else []


def merchant_of(transaction: Transaction) -> Quoted:
    return safe_name(transaction.description) or Quoted(PaymentWords.unnamed())


def memos_of(payments: Iterable[Payment]) -> dict[str, str]:
    return {payment.reference: str(payment.memo) for payment in payments if payment.memo}


def numbered(payments: Iterable[Payment]) -> str:
    return numbered_lines(payment.line() for payment in payments)


def find_payments(
    context: Context,
    account_id: str,
    *,
    reference: str = "",
    merchant: str = "",
    amount: float | None = None,
    min_amount: float | None = None,
    max_amount: float | None = None,
    period: str = "",
    default_period: str = "last_90_days",
    keep: Callable[[Transaction], bool] | None = None,
    limit: int = 5,
    noun: str = "",
    order: Order = "newest",
    exclude: str = "",
    after: str = "",
    count_up_to: int = 0,
) -> Found:
    """An exact reference outranks the other clues. With no `period`, an empty default widens to all time.

    `noun` names what `keep` keeps, such as "declined payments". `after` is a position to carry on from.
    """
    noun = noun or SearchWords.payments()
    search = Search(
        reference=reference.strip(),
        term=merchant.strip(),
        amount=_exact(amount),
        min_amount=_exact(min_amount),
        max_amount=_exact(max_amount),
        exclude=exclude.strip(),
    )
    # Models give a reference as the merchant, too.
    maybe_reference = search.reference or (search.term if re.fullmatch(r"\S*\d\S*", search.term) else "")
    named = context.ledger.transaction(account_id, maybe_reference) if maybe_reference else None
    if named:
        kept = [named] if keep is None or keep(named) else []
        searched = Quoted(SearchWords.by_reference(payments=noun, reference=named.id))
        return Found(kept, False, searched, searched_in_short=searched)

    reader, currency = Reader(context, account_id), ""
    by_size, wanted_count = order in ("largest", "smallest"), max(limit, count_up_to) + 1

    def wanted(transaction: Transaction) -> bool:
        nonlocal currency
        currency = currency or transaction.amount.currency
        return search.matches(transaction) and (keep is None or keep(transaction))

    def look(within: Period) -> list[Transaction]:
        if by_size:
            return _by_size(filter(wanted, reader.read(within)), order == "largest", after)
        transactions = reader.read(within, wanted_count, oldest_first=order == "oldest", after=after)
        return list(islice(filter(wanted, transactions), wanted_count))

    window = resolve_period(context, period.strip() or default_period)
    matches = look(window)
    if not matches and not period.strip() and window.start:
        matches = look(Period.of(None, window.start - dt.timedelta(days=1)))
        window = resolve_period(context, "all")
    stopped = reader.read_back_to if len(matches) <= limit or by_size else None
    what = _described(context, noun, search, currency)
    searched = Quoted(SearchWords.in_period(payments=what, period=window.spelled()))
    saw_all = not reader.read_back_to and (by_size or len(matches) < wanted_count)
    return Found(
        transactions=matches[:limit],
        more=len(matches) > limit or stopped is not None,
        searched=searched,
        period=window,
        read_back_to=stopped,
        items_read=reader.count,
        searched_in_short=Quoted(what) if window.label == PeriodWords.all() else searched,
        total=len(matches) if saw_all else None,
        at_least=len(matches),
    )


def _by_size(transactions: Iterable[Transaction], largest_first: bool, after: str) -> list[Transaction]:
    ranked = sorted(transactions, key=lambda t: abs(t.amount.decimal), reverse=largest_first)
    positions = [position_of(transaction) for transaction in ranked]
    return ranked[positions.index(after) + 1 :] if after in positions else ranked


def _exact(amount: float | None) -> Decimal | None:
    return Decimal(str(amount)) if amount else None


def _described(context: Context, noun: str, search: Search, currency: str) -> str:
    bounds = {
        SearchWords.exactly: search.amount,
        SearchWords.at_least: search.min_amount,
        SearchWords.at_most: search.max_amount,
    }
    name = safe_name(context.as_typed(search.term))
    matching = SearchWords.matching(name=name) if name else SearchWords.matching_that_name()
    described = SearchWords.with_clues(
        payments=noun,
        amounts=spell_all(how(amount=_spell_amount(size, currency)) for how, size in bounds.items() if size),
        matching=matching if search.term else "",
        with_reference=SearchWords.with_that_reference() if search.reference else "",
    )
    return (
        SearchWords.excluding(payments=described, name=safe_name(context.as_typed(search.exclude)))
        if search.exclude
        else described
    )


def _spell_amount(amount: Decimal, currency: str) -> str:
    try:
        return str(Money.parse(amount, currency))
    except ValueError:  # no transaction has shown the currency, or it has fewer decimal places
        return f"{amount:,.2f}" if amount == round(amount, 2) else SearchWords.that_amount()
