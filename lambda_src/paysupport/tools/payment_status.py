"""What became of a payment."""

from datetime import date
from typing import Annotated

from msgspec.structs import replace

from paysupport.agent.results import FactSheet, Quoted
from paysupport.agent.tools import tool
from paysupport.bank.ledger import Status, Transaction
from paysupport.bank.money import Money
from paysupport.bank.periods import Period
from paysupport.bank.reasons import code_to_show, reason_for
from paysupport.bank.spending import total
from paysupport.tools.context import Context
from paysupport.tools.lookup import (
    Amount,
    Clue,
    Found,
    Merchant,
    Payment,
    PeriodName,
    Reference,
    SearchWords,
    StatusWords,
    find_payments,
    memos_of,
)
from paysupport.tools.reading import Reader
from paysupport.tools.refunds import refunds_of
from paysupport.tools.wording import fitted, partial_note, sentences
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card


class StoryWords(Wording):
    payment = "payment"
    transfer = "transfer"
    refund = "refund"
    deposit = "deposit"
    subject_in = "The {amount} {kind} from {merchant} on {date} ({reference})"
    subject_out = "The {amount} {kind} to {merchant} on {date} ({reference})"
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
    unsettled = "pending or failed payments"
    latest = "Here are the latest {search}:"
    several = "I found {count} {search}:"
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

    def story(self) -> str:
        kind = StoryWords[self.kind if self.kind in ("transfer", "refund", "deposit") else "payment"]
        subject = StoryWords[f"subject_{self.direction}"](
            amount=self.amount, kind=kind(), merchant=self.merchant, date=self.date, reference=self.reference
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


class PaymentStatus(FactSheet, kw_only=True):
    payments: list[Explained]
    count: int  # of those listed
    more: bool
    searched: Quoted
    none_found: Quoted  # the narrower search, when it found nothing and these are shown instead
    period: Period | None
    read_back_to: date | None

    def facts(self) -> list[Fact]:
        partial, title = partial_note(self.read_back_to), StoryWords.title_label()
        references = [payment.reference for payment in self.payments]
        if not self.payments:
            return [
                Fact(SearchWords.none(search=self.searched), caveats=[partial or StoryWords.another_detail()])
            ]
        if self.count == 1 and not self.more:
            [payment] = self.payments
            drawn = card("payments", title=title, rows=[payment.row()])
            return [Fact(payment.story(), references=references, card=drawn)]
        lead = (StoryWords.latest if self.more else StoryWords.several)(
            count=self.count, search=self.searched
        )
        return [
            Fact(
                sentences(self.none_found and SearchWords.none(search=self.none_found), lead),
                lines=[payment.line() for payment in self.payments],
                caveats=[partial, StoryWords.which()],
                references=references,
                card=card(
                    "choices", title=title, rows=[payment.row(payment.note()) for payment in self.payments]
                ),
            )
        ]

    def memos(self) -> dict[str, str]:
        return memos_of(self.payments)

    def explain(self) -> str:
        return SearchWords.explanation(search=self.searched)


@tool
def get_payment_status(
    context: Context,
    account_id: str,
    reference: Reference = "",
    merchant: Merchant = "",
    amount: Amount | None = None,
    status: Annotated[Status | None, Clue.STATUS] = None,
    period: PeriodName = "",
) -> PaymentStatus:
    """One of the customer's payments, transfers, deposits or refunds: whether it went through or arrived,
    why it was declined, when it will clear, its date and amount."""
    none_found = Quoted("")
    if reference or not status:  # "was TXN-1 declined?" is about TXN-1, whatever became of it
        found = _find(context, account_id, reference, merchant, amount, period)
    else:
        found = find_payments(
            context,
            account_id,
            merchant=merchant,
            amount=amount,
            period=period,
            keep=lambda t: t.status == status or (status, t.kind) == ("refunded", "refund"),
            noun=SearchWords.with_status(status=StatusWords[status](), payments=SearchWords.payments()),
        )
        if (merchant or amount) and not found.transactions:  # people say "declined" for any failure
            none_found = none_found if found.more else found.searched
            found = _find(context, account_id, reference, merchant, amount, period)
    if merchant and amount and not found.transactions and not found.more:  # "forty bucks" was $42.75
        by_name = _find(context, account_id, reference, merchant, None, period)
        none_found, found = (found.searched, by_name) if by_name.transactions else (none_found, found)
    payments = _explain_all(found, Reader(context, account_id, found.items_read))
    return fitted(
        context,
        len(payments),
        lambda rows: PaymentStatus(
            payments=payments[:rows],
            count=rows,
            more=found.more or rows < len(payments),
            searched=found.searched,
            none_found=none_found,
            period=found.period,
            read_back_to=found.read_back_to,
        ),
    )


def _find(
    context: Context, account_id: str, reference: str, merchant: str, amount: float | None, period: str
) -> Found:
    if not (reference or merchant or amount or period):
        # With no clue at all, the customer most likely means one that has not simply gone through.
        unsettled = find_payments(
            context,
            account_id,
            period="last_30_days",
            keep=lambda t: t.status not in ("posted", "refunded"),
            noun=StoryWords.unsettled(),
        )
        if unsettled.transactions or unsettled.more:
            return unsettled
    return find_payments(
        context, account_id, reference=reference, merchant=merchant, amount=amount, period=period
    )


def _explain_all(found: Found, reader: Reader) -> list[Explained]:
    """A payment and its refunds are one story, not several matches."""
    today, refunds = reader.context.today, refunds_of(found.transactions, reader)
    told = {refund.id for each in refunds.values() for refund in each}
    return [explained(t, refunds.get(t.id, []), today) for t in found.transactions if t.id not in told]


def explained(transaction: Transaction, refunds: list[Transaction], today: date) -> Explained:
    expected_on = transaction.expected_on if transaction.status == "pending" else None
    meaning = MeaningWords.__members__.get(f"{transaction.status}_{transaction.direction}")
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
    )
