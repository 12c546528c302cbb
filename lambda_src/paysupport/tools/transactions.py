"""Lists of transactions."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import date
from typing import Annotated, Any, Literal

from msgspec import Meta, field

from paysupport.agent.results import FactSheet, Quoted
from paysupport.agent.tools import NOT_OFFERED, ToolError, tool
from paysupport.bank.ledger import Direction, Kind, Transaction
from paysupport.bank.periods import Period
from paysupport.store.ledger import position_of
from paysupport.tools.context import Context
from paysupport.tools.lookup import (
    NO_MONEY_MOVED,
    Amount,
    Clue,
    Excluded,
    Merchant,
    Order,
    PeriodName,
    SearchWords,
    StatusWords,
    find_payments,
    memos_of,
)
from paysupport.tools.payment_status import Explained, PaymentStatus, explained, get_payment_status
from paysupport.tools.reading import Reader
from paysupport.tools.wording import fitted, partial_note, sentences
from paysupport.wording.blocks import Button, button
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card

_USUAL_ROWS, _MOST_ROWS = 10, 20
_COUNTED = 100  # counting means reading, so a long list is only said to be longer than this

_DESCRIBING = {"merchant", "amount", "period", "direction"}

StatusOrFailed = Literal["pending", "posted", "failed", "declined", "returned", "reversed", "refunded"]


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
    oldest = "Here is the oldest of your {search}:", "Here are your oldest {search}:"
    largest = "Here is the largest of your {search}:", "Here are your largest {search}:"
    smallest = "Here is the smallest of your {search}:", "Here are your smallest {search}:"
    next = "Here is the next of your {search}:", "Here are the next {count} of your {search}:"
    rest = "Here is the last of your {search}:", "Here are the last {count} of your {search}:"
    no_more = "There are no more {search}."
    of_all = "That is {shown} of {count}."
    of_many = "That is {shown} of more than {count}."
    still_to_come = "There is {count} more.", "There are {count} more."
    more = "There are more."
    read_up_to = (
        "This is partial: there was too much to read at once, so I only got as far as {date}. "
        "Ask about a shorter period for a complete answer."
    )
    latest_activity = "The latest activity on this account was on {date}."
    title_label = "Transactions"
    more_label = "Show more"
    ask_total = "What do those add up to?"
    ask_largest = "Show the largest first"
    ask_pending = "What is still pending?"
    ask_latest = "Show my latest transactions"


class TransactionList(FactSheet, kw_only=True):
    payments: list[Explained]
    count: int  # of those listed
    total: int | None = None  # of those listed and those still to come, if they were all counted
    more_than: int | None = None  # otherwise
    asked_for: int | None = None
    order: Order
    more: bool
    searched: Quoted
    searched_in_short: Quoted = Quoted("")
    period: Period | None
    read_back_to: date | None = None
    latest_activity: date | None = None  # given when nothing matched
    continues: bool | None = None  # an earlier page
    filters: dict[str, Any] = field(default_factory=dict)  # the arguments that give this list again
    next_page: str = ""

    def facts(self) -> list[Fact]:
        partial = partial_note(self.read_back_to)
        if self.read_back_to and self.order == "oldest":
            partial = ListWords.read_up_to(date=self.read_back_to)
        search = self.searched_in_short or self.searched
        if not self.payments:
            activity = ListWords.latest_activity(date=self.latest_activity) if self.latest_activity else ""
            ended = self.continues and not partial
            none = ListWords.no_more(search=search) if ended else SearchWords.none(search=self.searched)
            return [Fact(sentences(none, activity), caveats=[partial])]
        more = button(ListWords.more_label(), "list_transactions", **self.filters, after=self.next_page)
        return [
            Fact(
                self._lead()(search=search, count=self.count),
                lines=[payment.line() for payment in self.payments],
                caveats=[partial or self._how_many()],
                references=[payment.reference for payment in self.payments],
                card=card(
                    "payments",
                    title=ListWords.title_label(),
                    rows=[payment.row(payment.note()) for payment in self.payments],
                    more=more if self.next_page else None,
                ),
            )
        ]

    def memos(self) -> dict[str, str]:
        return memos_of(self.payments)

    def suggestions(self) -> list[Button]:
        if not self.payments:
            return [button(ListWords.ask_latest(), "list_transactions")] if self.filters else []
        summable = self.filters.keys() <= {"period", "merchant", "exclude", "direction", "order"}
        asked = {name: value for name, value in self.filters.items() if name != "order"}
        directions = {payment.direction for payment in self.payments}
        total = {"period": "all", "direction": max(directions)} | asked
        offered = {
            ListWords.ask_total: ("summarize_spending", total, summable and asked and self.count > 1),
            ListWords.ask_largest: ("list_transactions", asked | {"order": "largest"}, self._could_rank),
            ListWords.ask_pending: ("list_transactions", {"status": "pending"}, not self.filters),
        }
        return [button(label(), tool, **given) for label, (tool, given, fits) in offered.items() if fits]

    def explain(self) -> str:
        return SearchWords.explanation(search=self.searched)

    def as_json(self) -> dict[str, Any]:
        return {name: v for name, v in super().as_json().items() if name not in ("filters", "next_page")}

    @property
    def _could_rank(self) -> bool:
        return self.count > 2 and self.order != "largest" and "period" in self.filters

    def _lead(self) -> ListWords:
        if self.continues:
            return ListWords.next if self.more else ListWords.rest
        if self.order != "newest":
            return ListWords[self.order]
        return ListWords.latest if self.more and not self.read_back_to else ListWords.all

    def _how_many(self) -> str:
        if not self.more or self.count == self.asked_for:
            return ""
        if self.total and self.continues:
            return ListWords.still_to_come(count=self.total - self.count)
        if self.total:
            return ListWords.of_all(shown=self.count, count=self.total)
        return (
            ListWords.of_many(shown=self.count, count=self.more_than) if self.more_than else ListWords.more()
        )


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
    status: Annotated[StatusOrFailed | None, Clue.STATUS] = None,
    limit: Annotated[int, Meta(ge=0), Clue.COUNT] = 0,
    order: Annotated[Order, Clue.ORDER] = "newest",
    exclude: Excluded = "",
    after: Annotated[str, NOT_OFFERED] = "",  # from a More button
) -> TransactionList | PaymentStatus:
    """List transactions, no totals."""
    statuses = NO_MONEY_MOVED if status == "failed" else (status,)

    def keep(transaction: Transaction) -> bool:
        return (
            direction in (None, transaction.direction)
            and kind in (None, transaction.kind)
            and (status is None or transaction.status in statuses)
        )

    search: dict[str, Any] = {"period": period, "merchant": merchant, "exclude": exclude}
    search |= {"amount": amount, "min_amount": min_amount, "max_amount": max_amount}
    choices = {"direction": direction, "kind": kind, "status": status}
    filters = {name: value for name, value in (search | choices).items() if value}
    found = find_payments(
        context,
        account_id,
        **search,
        default_period="all" if order in ("newest", "oldest") else "last_12_months",
        keep=keep if any(choices.values()) else None,
        order=order,
        limit=min(limit or (_MOST_ROWS if after else _USUAL_ROWS), _MOST_ROWS),
        noun=_noun(direction, kind, status),
        after=_position_in(after),
        count_up_to=_COUNTED if filters and not (after or limit) else 0,
    )
    if merchant and not (found.transactions or found.more or after) and filters.keys() <= _DESCRIBING:
        nearest = get_payment_status.function(context, account_id, "", merchant, amount, None, period)
        if isinstance(nearest, PaymentStatus) and nearest.near_match:
            return nearest
    payments = [explained(transaction, [], context.today) for transaction in found.transactions]
    empty_period = period and not payments and not after
    latest = Reader(context, account_id, found.items_read).latest_day() if empty_period else None

    def with_rows(rows: int) -> TransactionList:
        has_next = rows < found.at_least
        return TransactionList(
            payments=payments[:rows],
            count=rows,
            total=found.total,
            more_than=_COUNTED if found.total is None and found.at_least > _COUNTED else None,
            asked_for=limit or None,
            order=order,
            more=found.more or has_next,
            searched=found.searched,
            searched_in_short=found.searched_in_short,
            period=found.period,
            read_back_to=found.read_back_to,
            latest_activity=latest,
            continues=bool(after) or None,
            filters=filters | ({} if order == "newest" else {"order": order}),
            next_page=_cursor_at(found.transactions[rows - 1]) if has_next else "",
        )

    return fitted(context, len(payments), with_rows)


def _cursor_at(transaction: Transaction) -> str:
    """Encoded, or the masking of card numbers could take a long reference for one."""
    return urlsafe_b64encode(position_of(transaction).encode()).decode()


def _position_in(cursor: str) -> str:
    try:
        return urlsafe_b64decode(cursor).decode()
    except ValueError:
        raise ToolError("invalid_arguments", "after must come from a More button.") from None


def _noun(direction: Direction | None, kind: Kind | None, status: StatusOrFailed | None) -> str:
    noun = KindWords[kind or "all"]()
    if direction:
        noun = (KindWords.incoming if direction == "in" else KindWords.outgoing)(payments=noun)
    return SearchWords.with_status(status=StatusWords[status](), payments=noun) if status else noun
