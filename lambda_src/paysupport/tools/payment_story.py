"""One payment's state, its reason and its refunds, in words."""

import re
from datetime import date

from msgspec.structs import replace

from paysupport.agent.results import Quoted
from paysupport.bank.ledger import Transaction
from paysupport.bank.money import Money
from paysupport.bank.reasons import code_to_show, reason_for
from paysupport.bank.search import check_number_of
from paysupport.bank.spending import total
from paysupport.tools.lookup import (
    Payment,
)
from paysupport.tools.wording import sentences
from paysupport.wording.catalogue import Wording

CHECK_NUMBER = re.compile(r"[0-9]{1,6}")  # a longer one is not repeated: it could be a phone number


class StoryWords(Wording):
    payment = "payment"
    transfer = "transfer"
    refund = "refund"
    deposit = "deposit"
    subject_in = "The {amount} {kind} from {merchant} on {date} ({reference})"
    subject_out = "The {amount} {kind} to {merchant} on {date} ({reference})"
    subject_check = "Check {check_number} for {amount}, dated {date} ({reference}),"
    pending = "{subject} is still pending."
    posted = "{subject} has gone through."
    declined = "{subject} was declined {because}."
    returned = "{subject} was returned {because}."
    reversed = "{subject} was reversed {because}."
    refunded = "{subject} was refunded {because}."
    partly_refunded = "{subject} was partly refunded {because}."
    because = "because {reason}"
    this_was_because = "This was because {reason}."
    no_reason = "I don't have the reason."
    no_date = "I don't have a date for it yet."
    expected = "It is expected to complete by {date}."
    overdue = "It was expected by {date}, so it is taking longer than usual."
    refund_pending = "A refund of {amount} is on its way, dated {date} ({reference})."
    refund_posted = "A refund of {amount} reached your account on {date} ({reference})."
    refunds_total = "Together they come to {amount}."
    line_with_note = "{line}. {note}"
    failures = "failed payments"
    unsettled = "pending or failed payments"
    latest = "Here are the latest {search}:"
    several = "I found {count} {search}:"
    closest = "The closest is this one, which may be what you mean."
    near = "These are the closest:"
    no_check = "I found no check {check_number} in this account."
    no_number = "I found no check or other payment with the number {check_number} in this account."
    unpresented = "A check that you wrote shows here only once the payee has deposited it."
    which = "Which one do you mean?"
    another_detail = "If you can give me another detail, such as the date or the amount, I'll look again."
    title_label = "Payment status"


class MeaningWords(Wording):
    """What a status means for the money, by direction."""

    pending_out = "The money is on hold until the payment is completed."
    pending_in = "The money is on its way, but has not arrived yet."
    declined_out = "No money left your account."
    declined_in = "No money reached your account."
    returned_out = "It could not be completed, so the money stays with you and they have not been paid."
    returned_in = "The money went back to the sender."
    reversed_out = "The charge was undone, so it costs you nothing."
    reversed_in = "The credit was undone, so that money is not in your account."
    refunded_in = "The money was paid back to the sender."


class Explained(Payment, frozen=True, kw_only=True):
    meaning: str = ""
    reason: str = ""
    reason_code: Quoted = Quoted("")
    expected_on: date | None = None
    overdue: bool = False
    refund: Payment | None = None  # the latest
    earlier_refunds: list[Payment] | None = None
    refunds_total: Money | None = None
    check_number: str = ""

    def story(self) -> str:
        kind = StoryWords[self.kind if self.kind in ("transfer", "refund", "deposit") else "payment"]
        subject = StoryWords["subject_check" if self.check_number else f"subject_{self.direction}"](
            amount=self.amount,
            kind=kind(),
            merchant=self.merchant,
            check_number=self.check_number,
            date=self.date,
            reference=self.reference,
        )
        partly = self.refunds_total is not None and self.refunds_total.minor < self.amount.minor
        state = (
            StoryWords.partly_refunded if partly and self.status == "refunded" else StoryWords[self.status]
        )
        return sentences(
            state(subject=subject, because=self.reason and StoryWords.because(reason=self.reason)),
            StoryWords.no_reason() if self.status in ("declined", "returned") and not self.reason else "",
            self.meaning,
            self._timing() or (StoryWords.no_date() if self.status == "pending" else ""),
        )

    def line(self) -> str:
        return (
            StoryWords.line_with_note(line=super().line(), note=note)
            if (note := self.note())
            else super().line()
        )

    def note(self) -> str:
        return StoryWords.this_was_because(reason=self.reason) if self.reason else self._timing()

    def _timing(self) -> str:
        if self.refund:
            return sentences(
                *map(_tell_refund, [*(self.earlier_refunds or []), self.refund]),
                StoryWords.refunds_total(amount=self.refunds_total) if self.earlier_refunds else "",
            )
        if self.expected_on is None:
            return ""
        return (StoryWords.overdue if self.overdue else StoryWords.expected)(date=self.expected_on)


def _tell_refund(refund: Payment) -> str:
    return StoryWords[f"refund_{refund.status}"](
        amount=refund.amount, date=refund.date, reference=refund.reference
    )


def explained(transaction: Transaction, refunds: list[Transaction], today: date) -> Explained:
    expected_on = transaction.expected_on if transaction.status == "pending" else None
    meaning = MeaningWords.__members__.get(f"{transaction.status}_{transaction.direction}")
    number = check_number_of(transaction) if transaction.direction == "out" else ""
    return replace(
        Explained.of(transaction),
        meaning=meaning() if meaning else "",
        reason="" if transaction.status in ("posted", "pending") else reason_for(transaction),
        reason_code=Quoted(code_to_show(transaction)),
        expected_on=expected_on,
        overdue=expected_on is not None and expected_on < today,
        refund=Payment.of(refunds[-1]) if refunds else None,
        earlier_refunds=[Payment.of(refund) for refund in refunds[:-1]] or None,
        refunds_total=total(refunds, transaction.amount.currency) if refunds else None,
        check_number=number if CHECK_NUMBER.fullmatch(number) else "",
    )
