"""The payments that a customer may have meant, when their description fits none."""

from dataclasses import replace
from decimal import Decimal

from paysupport.bank.ledger import Transaction
from paysupport.bank.merchants import resembles_merchant
from paysupport.bank.search import Search
from paysupport.tools.context import Context
from paysupport.tools.lookup import Found, find_payments

_CONSIDERED, _OFFERED = 200, 5


def near_matches(
    context: Context, account_id: str, merchant: str, amount: float | None, period: str
) -> Found:
    """Only the likeliest kind of near match."""
    by_name, by_amount = Search(term=merchant), Search(amount=Decimal(str(amount or 0)))
    is_round = not amount or amount % 1 == 0  # "forty bucks" may be a guess, but $79.99 was read somewhere

    def likeness(transaction: Transaction) -> int:
        is_named = by_name.matches(transaction)
        is_abbreviated = resembles_merchant(merchant, transaction.description)
        if amount and by_amount.matches(transaction):
            return 5 if is_abbreviated else 1 if is_round else 4
        return 3 if is_named else 2 if is_abbreviated else 0

    found = find_payments(
        context,
        account_id,
        period=period,
        default_period="last_12_months",
        keep=lambda transaction: likeness(transaction) > 0,
        limit=_CONSIDERED,
    )
    best = max(map(likeness, found.transactions), default=0)
    nearest = [transaction for transaction in found.transactions if likeness(transaction) == best]
    is_cut_short = len(nearest) > _OFFERED or found.read_back_to is not None
    return replace(found, transactions=nearest[:_OFFERED], more=is_cut_short)
