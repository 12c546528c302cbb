"""Which payments a customer wants to dispute."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from paysupport.agent.results import Quoted
from paysupport.bank.cases import DisputeReason
from paysupport.bank.charges import likely_duplicates
from paysupport.bank.disputes import MOST_PAYMENTS
from paysupport.bank.ledger import Direction, Transaction
from paysupport.bank.search import names_in
from paysupport.tools.context import Context
from paysupport.tools.dispute_results import Candidates
from paysupport.tools.lookup import NO_MONEY_MOVED, Payment, SearchWords, find_payments
from paysupport.wording.spelling import SpellingWords

_CANDIDATES = 8


@dataclass(frozen=True, kw_only=True)
class Description:
    context: Context
    account_id: str
    reason: DisputeReason
    reference: str
    merchant: str
    amount: float | None
    period: str
    latest: bool
    every: bool
    direction: Direction | None = None

    def payments(self) -> list[Transaction] | Candidates:
        """A list for the customer to choose from, wherever there is doubt."""
        if "," in self.reference:
            return self._each_of(
                [replace(self, reference=one, merchant="") for one in names_in(self.reference)]
            )
        if self._is_of_no_charge():
            return replace(self, reference="")._one()
        if self.reference or len(names := names_in(self.merchant)) < 2:
            return self._one()
        whole = None if "," in self.merchant else self._one()  # "Barnes and Noble" is one name
        if whole and not is_nothing(whole):
            return whole
        return self._each_of([replace(self, merchant=name) for name in names])

    def _is_of_no_charge(self) -> bool:
        """A model may take "I was charged twice" to be about the declined payment that was just shown."""
        is_inferred = self.reason == "duplicate" and self._last_shown() == [self.reference]
        if not is_inferred or self.reference.lower() in self.context.desk.message.lower():
            return False
        payment = self.context.ledger.transaction(self.account_id, self.reference)
        return payment is not None and payment.status in NO_MONEY_MOVED

    def _each_of(self, parts: list["Description"]) -> list[Transaction] | Candidates:
        # One amount cannot be that of them all.
        found = [replace(part, amount=None)._one() for part in parts[: MOST_PAYMENTS + 1]]
        sure = list({p.id: p for one in found if isinstance(one, list) for p in one}.values())
        unsure = [one for one in found if isinstance(one, Candidates)]
        if sure and not unsure and max(len(sure), len(parts)) <= MOST_PAYMENTS:
            return sure
        share = max(1, (MOST_PAYMENTS - len(sure)) // max(1, len(unsure)))
        listed = [*map(Payment.of, sure), *(each for one in unsure for each in one.candidates[:share])]
        return Candidates(
            candidates=list({each.reference: each for each in listed}.values())[:MOST_PAYMENTS],
            more=len(listed) > MOST_PAYMENTS or any(one.more or one.candidates[share:] for one in unsure),
            searched=_any_of(one.searched for one in unsure) or Quoted(SearchWords.payments()),
            not_found=_any_of(one.searched for one in unsure if not one.candidates),
            too_many=max(len(sure), len(parts)) > MOST_PAYMENTS,
            reason=self.reason,
        )

    def _one(self) -> list[Transaction] | Candidates:
        named = bool(self.reference or self.merchant or self.amount)
        shown = self._last_shown() if self.every else []

        def could_be_meant(transaction: Transaction) -> bool:
            if self.direction not in (None, transaction.direction):
                return False
            stands = transaction.status in ("pending", "posted")
            return named or (transaction.direction == "out" and (stands or bool(self.period)))

        reads_all = named or self.every or self.reason == "duplicate"
        find = partial(
            find_payments,
            self.context,
            self.account_id,
            merchant=self.merchant,
            default_period="all",  # the only recent match need not be the only match
            keep=could_be_meant,
            limit=self.context.settings.limits.ledger_items if reads_all else _CANDIDATES,
        )
        found = asked = find(reference=self.reference, amount=self.amount, period=self.period)
        # People misremember amounts and dates, and weak models make them up.
        if near := bool(
            self.merchant and (self.reference or self.amount or self.period) and not asked.transactions
        ):
            found = find()
        # Money in can be wrong too, but "the Nike charge" is never Nike's refund.
        matches = [t for t in found.transactions if t.direction == "out"] or found.transactions
        if self.reason == "duplicate" and (repeats := [later for _, later in likely_duplicates(matches)]):
            matches = sorted(repeats, key=lambda transaction: transaction.date, reverse=True)
        if matches and not near:
            if (self.latest and named and not self.every) or (len(matches) == 1 and not found.more):
                return matches[:1]
            is_bounded = self.every and (named or self.period) and not found.more
            chosen = [t for t in matches if t.id in shown]
            chosen = chosen if len(chosen) > 1 or not is_bounded else matches
            if 1 < len(chosen) <= MOST_PAYMENTS:
                return chosen
        return Candidates(
            candidates=[Payment.of(transaction) for transaction in matches[:_CANDIDATES]],
            more=found.more or len(matches) > _CANDIDATES,
            searched=(asked if matches else found).searched,
            near=near and bool(matches),
            read_back_to=found.read_back_to,
            too_many=self.every and len(matches) > MOST_PAYMENTS,
            reason=self.reason,
        )

    def _last_shown(self) -> list[str]:
        return next((each.references for each in reversed(self.context.desk.recent) if each.references), [])


def _any_of(searches: Iterable[str]) -> Quoted:
    first, *rest = list(dict.fromkeys(searches)) or [""]
    return Quoted(SpellingWords.either(first=first, second=", ".join(rest)) if rest else first)


def is_nothing(found: list[Transaction] | Candidates) -> bool:
    return isinstance(found, Candidates) and (found.near or not found.candidates)
