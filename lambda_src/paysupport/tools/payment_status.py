"""What became of a payment."""

import re
from dataclasses import replace
from datetime import date
from typing import Annotated, Literal

from msgspec import Struct

from paysupport.agent.results import FactSheet, Quoted
from paysupport.agent.tools import tool
from paysupport.audit.gaps import Gap
from paysupport.bank.ledger import Status
from paysupport.bank.periods import Period
from paysupport.bank.words import words
from paysupport.tools.context import Context
from paysupport.tools.forecast_words import AskAheadWords
from paysupport.tools.lookup import (
    NO_MONEY_MOVED,
    Amount,
    Clue,
    Found,
    Merchant,
    PeriodName,
    Reference,
    SearchWords,
    StatusWords,
    find_payments,
    memos_of,
)
from paysupport.tools.near_matches import near_matches
from paysupport.tools.next_steps import NextSteps, next_steps
from paysupport.tools.payment_story import CHECK_NUMBER, Explained, StoryWords, explained
from paysupport.tools.reading import Reader
from paysupport.tools.refunds import refunds_of
from paysupport.tools.wording import fitted, partial_note, sentences
from paysupport.wording.blocks import Button, button
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card

__all__ = ["Explained", "PaymentStatus", "explained", "get_payment_status"]

_A_NUMBER = re.compile(rf"(?:(che(?:ck|que)) ?)?(?:number |no )?0*({CHECK_NUMBER.pattern})")


class AskOfPaymentWords(Wording):
    """Buttons, worded as the customer would ask."""

    person = "I'd like to talk to a person"
    dispute = "I want to dispute {reference}"
    failed = "Show my failed payments"
    pending = "What is pending?"
    checks = "Show my checks"
    recent = "Show my recent transactions"


class CheckNumber(Struct, frozen=True, kw_only=True):
    number: str
    called_a_check: bool  # a bare number may be some other reference

    def not_found(self) -> str:
        return (StoryWords.no_check if self.called_a_check else StoryWords.no_number)(
            check_number=self.number
        )


class PaymentStatus(FactSheet, kw_only=True):
    payments: list[Explained]
    count: int  # of those listed
    more: bool
    searched: Quoted
    none_found: Quoted  # the narrower search, when it found nothing and these are shown instead
    period: Period | None
    read_back_to: date | None
    near_match: bool = False  # these only resemble what was described
    missing_check: CheckNumber | None = None
    next_steps: NextSteps | None = None  # when there is one payment

    def facts(self) -> list[Fact]:
        partial, title = partial_note(self.read_back_to), StoryWords.title_label()
        references = [payment.reference for payment in self.payments]
        none_found = self.none_found and SearchWords.none(search=self.none_found)
        if self.missing_check:
            return [Fact(self.missing_check.not_found(), caveats=[StoryWords.unpresented()])]
        if not self.payments:
            return [
                Fact(SearchWords.none(search=self.searched), caveats=[partial or StoryWords.another_detail()])
            ]
        if payment := self._only:
            # What to do rides as a caveat, so that no choice of facts can leave it out.
            return [
                Fact(
                    sentences(
                        *([none_found, StoryWords.closest()] if self.near_match else []), payment.story()
                    ),
                    caveats=[self.next_steps.say() if self.next_steps else ""],
                    references=references,
                    card=card("payments", title=title, rows=[payment.row()]),
                )
            ]
        listed = StoryWords.latest if self.more else StoryWords.several
        lead = (StoryWords.near if self.near_match else listed)(count=self.count, search=self.searched)
        return [
            Fact(
                sentences(none_found, lead),
                lines=[payment.line() for payment in self.payments],
                caveats=[partial, StoryWords.which()],
                references=references,
                card=card(
                    "choices", title=title, rows=[payment.row(payment.note()) for payment in self.payments]
                ),
            )
        ]

    def suggestions(self) -> list[Button]:
        if self.missing_check:
            return [button(AskOfPaymentWords.checks(), "list_transactions", kind="check")]
        if payment := self._only:
            return _about(payment)
        return [button(AskOfPaymentWords.recent(), "list_transactions")]

    @property
    def gap(self) -> Gap | None:
        return None if self.payments or self.missing_check else "no_record"

    @property
    def _only(self) -> Explained | None:
        return self.payments[0] if self.count == 1 and not self.more else None

    def memos(self) -> dict[str, str]:
        return memos_of(self.payments)

    def explain(self) -> str:
        return SearchWords.explanation(search=self.searched)


def _about(payment: Explained) -> list[Button]:
    person, balance = Button(AskOfPaymentWords.person()), button(AskAheadWords.balance(), "get_balance")
    if payment.status in ("declined", "returned"):
        return [person, balance, button(AskOfPaymentWords.failed(), "list_transactions", status="failed")]
    if payment.status == "pending":
        others = button(AskOfPaymentWords.pending(), "list_transactions", status="pending")
        return [person, balance, others] if payment.overdue else [balance, others]
    label = AskAheadWords.past_payments(merchant=payment.merchant)
    history = button(label, "list_transactions", merchant=str(payment.merchant))
    if (payment.status, payment.direction) == ("posted", "out"):
        return [history, Button(AskOfPaymentWords.dispute(reference=payment.reference))]
    return [history, balance]


@tool
def get_payment_status(
    context: Context,
    account_id: str,
    reference: Reference = "",
    merchant: Merchant = "",
    amount: Amount | None = None,
    status: Annotated[Literal[Status, "failed"] | None, Clue.STATUS] = None,
    period: PeriodName = "",
) -> PaymentStatus:
    """One payment or deposit: did it arrive, why declined, when it clears."""
    none_found, near_match = Quoted(""), False
    if (number := _as_number(f"{merchant} {reference}")) and number.called_a_check:
        reference, merchant = f"check {number.number}", ""  # however a model shared the words out
    if reference or not status:  # "was TXN-1 declined?" is about TXN-1, whatever became of it
        found = _find(context, account_id, reference, merchant, amount, period)
    else:
        wanted = NO_MONEY_MOVED if status == "failed" else (status,)
        found = find_payments(
            context,
            account_id,
            merchant=merchant,
            amount=amount,
            period=period,
            keep=lambda t: t.status in wanted or (status, t.kind) == ("refunded", "refund"),
            noun=StoryWords.failures()
            if status == "failed"
            else SearchWords.with_status(status=StatusWords[status](), payments=SearchWords.payments()),
        )
        if (merchant or amount) and not found.transactions:  # people say "declined" for any failure
            none_found = none_found if found.more else found.searched
            found = _find(context, account_id, reference, merchant, amount, period)
    is_missing = not found.transactions and not found.more
    if is_missing and merchant and not reference:
        near = near_matches(context, account_id, merchant, amount, period)
        if near.transactions:
            none_found, found, near_match = found.searched, replace(near, searched=found.searched), True
    payments = _explain_all(found, Reader(context, account_id, found.items_read))
    steps = None
    # In prose, advice such as "try again" would vouch for a model's promise to do it.
    if len(payments) == 1 and not found.more and context.settings.answers == "facts":
        only = next(t for t in found.transactions if t.id == payments[0].reference)
        steps = next_steps(only, payments[0].overdue, Reader(context, account_id))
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
            near_match=near_match,
            missing_check=number if is_missing and not (payments or amount or period) else None,
            next_steps=steps,
        ),
    )


def _as_number(text: str) -> CheckNumber | None:
    found = _A_NUMBER.fullmatch(" ".join(words(text)))
    return CheckNumber(number=found[2], called_a_check=bool(found[1])) if found else None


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
