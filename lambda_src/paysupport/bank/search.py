"""Which transactions a customer means."""

import re
from dataclasses import dataclass
from decimal import Decimal

from paysupport.bank.categories import names_category
from paysupport.bank.ledger import Transaction
from paysupport.bank.merchants import names_merchant
from paysupport.bank.words import words

_SHORTEST_REFERENCE = 5
_BETWEEN_NAMES = re.compile(r",|\s(?:and|or|nor|&)\s", re.IGNORECASE)
# The words before a check's number, however it is written: "CHECK 1041", "Chk #001041", "cheque no. 1041".
_CHECK = r"(?:check|cheque|chk|chq|ck) ?(?:(?:no|num|number|paid) ?)?"


@dataclass(frozen=True, kw_only=True)
class Search:
    """A part that is left out matches everything."""

    reference: str = ""
    term: str = ""  # a merchant, a payer or a category
    exclude: str = ""  # the same, to leave out. It may be several: "rent and transfers"
    amount: Decimal | None = None  # as charged, or before conversion
    min_amount: Decimal | None = None
    max_amount: Decimal | None = None

    def matches(self, transaction: Transaction) -> bool:
        amounts = [abs(money.decimal) for money in (transaction.amount, transaction.original) if money]
        size = amounts[0]
        return (
            (self.min_amount or size) <= size <= (self.max_amount or size)
            and (self.amount is None or self.amount in amounts)
            and (not self.term or _is_about(self.term, transaction))
            and not any(_is_about(name, transaction) for name in names_in(self.exclude))
            and (not self.reference or _has_reference(self.reference, transaction))
        )


def names_in(several: str) -> list[str]:
    """Each of a list such as "rent, Netflix and fees"."""
    return [name.strip() for name in _BETWEEN_NAMES.split(several) if words(name)]


def check_number_of(transaction: Transaction) -> str:
    """Without leading zeros, or empty. Older data has it only in the descriptor."""
    if transaction.check_number:
        return transaction.check_number.lstrip("0")
    # Further in, it may be part of a name: "QUICK CHECK 1041" is a store.
    look = re.search if transaction.kind == "check" else re.match
    found = look(rf"\b(?:paid |paper )?{_CHECK}0*(\d+)\b", " ".join(words(transaction.description)))
    return found[1] if found else ""


def in_category(term: str, transaction: Transaction) -> bool:
    """A kind, such as fee or cash, serves as a category too."""
    return names_category(term, transaction.category) or names_category(term, transaction.kind)


def _is_about(term: str, transaction: Transaction) -> bool:
    return names_merchant(term, transaction.description) or in_category(term, transaction)


def _has_reference(reference: str, transaction: Transaction) -> bool:
    """People drop the prefix or the dash, or quote the merchant's own reference from the descriptor."""
    typed = "".join(words(reference))
    if len(typed) >= _SHORTEST_REFERENCE and "".join(words(transaction.id)).endswith(typed):
        return True
    if number := re.fullmatch(rf"({_CHECK})?0*(\d+)", " ".join(words(reference))):
        if number[2] == check_number_of(transaction):
            return True
        if number[1] or len(typed) < _SHORTEST_REFERENCE:  # in a descriptor, it would be a store's number
            return False
    return names_merchant(reference, transaction.description)
