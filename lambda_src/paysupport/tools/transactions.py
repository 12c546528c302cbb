"""Lists of transactions."""

from datetime import date
from typing import Annotated

from msgspec import Meta

from paysupport.agent.results import FactSheet, Quoted
from paysupport.agent.tools import NOT_OFFERED, tool
from paysupport.bank.ledger import Direction, Kind, Status, Transaction
from paysupport.bank.periods import Period
from paysupport.tools.context import Context
from paysupport.tools.lookup import (
    Amount,
    Clue,
    Merchant,
    Order,
    PeriodName,
    SearchWords,
    StatusWords,
    find_payments,
    memos_of,
)
from paysupport.tools.payment_status import Explained, explained
from paysupport.tools.reading import Reader
from paysupport.tools.wording import fitted, partial_note, sentences
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card

_USUAL_ROWS, _MOST_ROWS = 10, 20


class KindWords(Wording):
    all = "transactions"
    card = "card payments"
    transfer = "transfers"
    direct_debit = "direct debits"
    cash = "cash transactions"
    check = "checks"
    deposit = "deposits"
    refund = "refunds"
    fee = "fees"
    interest = "interest payments"
    other = "other transactions"
    incoming = "incoming {payments}"
    outgoing = "outgoing {payments}"


class ListWords(Wording):
    all = "Here are your {search}:", "Here are your {search}, newest first:"
    latest = "Here is the latest of your {search}:", "Here are your latest {search}:"
    largest = "Here is the largest of your {search}:", "Here are your largest {search}:"
    more = "There are more. Give me a period, a merchant or an amount to narrow the list."
    latest_activity = "The latest activity on this account was on {date}."
    title_label = "Transactions"


class TransactionList(FactSheet, kw_only=True):
    payments: list[Explained]
    count: int  # of those listed
    asked_for: int | None = None
    order: Order
    more: bool
    searched: Quoted
    searched_in_short: Quoted = Quoted("")
    period: Period | None
    read_back_to: date | None = None
    latest_activity: date | None = None  # given when nothing matched

    def facts(self) -> list[Fact]:
        partial = partial_note(self.read_back_to)
        if not self.payments:
            activity = ListWords.latest_activity(date=self.latest_activity) if self.latest_activity else ""
            return [Fact(sentences(SearchWords.none(search=self.searched), activity), caveats=[partial])]
        cut_short = self.order == "newest" and self.more and not partial
        lead = (
            ListWords.largest if self.order == "largest" else ListWords.latest if cut_short else ListWords.all
        )
        rows = [payment.row(payment.note()) for payment in self.payments]
        return [
            Fact(
                lead(search=self.searched_in_short or self.searched, count=self.count),
                lines=[payment.line() for payment in self.payments],
                caveats=[ListWords.more() if cut_short and self.count != self.asked_for else partial],
                references=[payment.reference for payment in self.payments],
                card=card("payments", title=ListWords.title_label(), rows=rows),
            )
        ]

    def memos(self) -> dict[str, str]:
        return memos_of(self.payments)

    def explain(self) -> str:
        return SearchWords.explanation(search=self.searched)


@tool
def list_transactions(
    context: Context,
    account_id: str,
    period: PeriodName = "",
    merchant: Merchant = "",
    amount: Annotated[Amount | None, NOT_OFFERED] = None,
    min_amount: Annotated[Amount | None, Clue.AT_LEAST] = None,
    max_amount: Annotated[Amount | None, Clue.AT_MOST] = None,
    direction: Annotated[Direction | None, Clue.DIRECTION] = None,
    kind: Annotated[Kind | None, NOT_OFFERED] = None,  # `merchant` finds a kind too
    status: Annotated[Status | None, Clue.STATUS] = None,
    limit: Annotated[int, Meta(ge=0), Clue.COUNT] = 0,
    order: Annotated[Order, Clue.ORDER] = "newest",
) -> TransactionList:
    """Shows a list of transactions: the latest, the largest, or those of a merchant. Gives no totals."""

    def keep(transaction: Transaction) -> bool:
        return (
            direction in (None, transaction.direction)
            and kind in (None, transaction.kind)
            and status in (None, transaction.status)
        )

    found = find_payments(
        context,
        account_id,
        merchant=merchant,
        amount=amount,
        min_amount=min_amount,
        max_amount=max_amount,
        period=period,
        default_period="all" if order == "newest" else "last_12_months",
        keep=keep if direction or kind or status else None,
        order=order,
        limit=min(limit or _USUAL_ROWS, _MOST_ROWS),
        noun=_noun(direction, kind, status),
    )
    payments = [explained(transaction, [], context.today) for transaction in found.transactions]
    empty_period = period and not payments
    latest = Reader(context, account_id, found.items_read).latest_day() if empty_period else None
    return fitted(
        context,
        len(payments),
        lambda rows: TransactionList(
            payments=payments[:rows],
            count=rows,
            asked_for=limit or None,
            order=order,
            more=found.more or rows < len(payments),
            searched=found.searched,
            searched_in_short=found.searched_in_short,
            period=found.period,
            read_back_to=found.read_back_to,
            latest_activity=latest,
        ),
    )


def _noun(direction: Direction | None, kind: Kind | None, status: Status | None) -> str:
    noun = KindWords[kind or "all"]()
    if direction:
        noun = (KindWords.incoming if direction == "in" else KindWords.outgoing)(payments=noun)
    return SearchWords.with_status(status=StatusWords[status](), payments=noun) if status else noun
