"""Refunding one of the bank's own fees: at once within its rule, and otherwise if its staff agree."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Annotated, ClassVar

from paysupport.actions.choosing import Option, choose_from
from paysupport.actions.offers import not_offered, offer
from paysupport.actions.orders import OrderTerms, standing
from paysupport.actions.terms import Progress
from paysupport.agent.results import Quoted, Result
from paysupport.agent.tools import NOT_OFFERED, acting_tool
from paysupport.bank.cases import Case
from paysupport.bank.fee_refunds import YEAR, Outside, RefundRule, credits_in, is_a_fee
from paysupport.bank.ledger import Transaction
from paysupport.bank.money import Money
from paysupport.bank.periods import Period
from paysupport.bank.proposals import Proposal
from paysupport.store.cases import Cases
from paysupport.tools.context import Context
from paysupport.tools.lookup import (
    Amount,
    Clue,
    Merchant,
    Payment,
    PeriodName,
    Reference,
    SearchWords,
    StatusWords,
    find_payments,
    merchant_of,
)
from paysupport.tools.reading import Reader
from paysupport.tools.wording import partial_note, sentences
from paysupport.wording.blocks import Button, Lookup
from paysupport.wording.catalogue import Wording

_SUBJECT = "fee refunds"  # all of an account's, since they share one allowance
_CONSIDERED = 50


class RefundFeeWords(Wording):
    title_label = "Refund a fee"
    confirm_label = "Request refund"
    fee = "the {amount} fee of {date} ({merchant}, {reference})"
    summary = "Refund {fee} to this account. It is free."
    allowance = (
        "We refund {count} such fee on an account in any 365 days. If that is used before you confirm, "
        "our team will decide.",
        "We refund up to {count} such fees on an account in any 365 days. If those are used before you "
        "confirm, our team will decide.",
    )
    request = "Ask our team to refund {fee}."
    no_rule = "I can't approve this refund myself."
    other_kind = "I can't refund this kind of fee myself."
    too_large = "It is more than I can refund myself."
    none_left = "This account has had all the fee refunds that I can give in 365 days."
    may_refuse = "Our team will decide, and may say no. Asking is free."
    outside_the_rule = (
        "This refund is outside what I can give myself, so it has gone to our team as a request."
    )
    done = "The {amount} fee ({reference}) has been refunded to your account."

    already = "We have already refunded {fee}."
    asked_before = "You have already asked us to refund {fee}, as case {case}."
    pending = "I can't refund {fee} while it is pending. Ask me again once it has posted."
    not_charged = "There is nothing to refund: {fee} was {status}."
    changed = "That fee has changed in our records since I proposed this. Please ask me again."
    not_a_fee = (
        "The {amount} payment to {merchant} on {date} is not one of our fees, so I can't refund it. "
        "Ask the merchant for a refund, or ask me to dispute it."
    )
    only_ours = (
        "I can refund only the bank's own fees. "
        "For any other charge, ask the merchant, or ask me to dispute it."
    )

    fees = "fees"
    which = "Which fee do you want refunded?"
    how_to_choose = "Reply with its number. If it isn't listed, give me its date or amount."
    list_label = "Fees"
    ask = "Refund {fee}"


class RefundFee(OrderTerms, frozen=True, kw_only=True):
    kind: ClassVar[str] = "refund_fee"
    words: ClassVar[type[Wording]] = RefundFeeWords

    transaction_id: str
    amount: Money  # positive

    @property
    def subject(self) -> str:
        return _SUBJECT

    def obstacle(self, context: Context, account_id: str, earlier: Sequence[Case]) -> str:
        fee = context.ledger.transaction(account_id, self.transaction_id)
        if not fee or not is_a_fee(fee) or abs(fee.amount) != self.amount:
            return RefundFeeWords.changed()
        return _why_not(fee, _credits_since(context, account_id, fee.date), earlier)

    def needs_a_decision(self, context: Context, account_id: str, earlier: Sequence[Case]) -> bool:
        fee = context.ledger.transaction(account_id, self.transaction_id)
        return not fee or _outside(context, fee, earlier) is not None

    def done(self) -> str:
        return RefundFeeWords.done(amount=self.amount, reference=self.transaction_id)

    def progress(self, context: Context, proposal: Proposal, case: Case) -> Progress:
        """The allowance may have gone since the proposal, so this says again who decides."""
        progress = super().progress(context, proposal, case)
        if case.order and case.order.reason == "needs_a_decision" and case.status == "open":
            return replace(progress, text=sentences(RefundFeeWords.outside_the_rule(), progress.text))
        return progress


@acting_tool
def refund_fee(
    context: Context,
    account_id: str,
    reference: Reference = "",
    merchant: Merchant = "",
    amount: Amount | None = None,
    period: PeriodName = "",
    latest: Annotated[bool, Clue.LATEST, NOT_OFFERED] = False,
) -> Result:
    """Waive a bank fee."""
    named = context.ledger.transaction(account_id, reference) if reference else None
    find = partial(
        find_payments,
        context,
        account_id,
        default_period="last_12_months",
        limit=_CONSIDERED,
        noun=RefundFeeWords.fees(),
    )
    if named and not is_a_fee(named):  # they may mean the fee that it caused
        found = find(keep=lambda t: is_a_fee(t) and t.related_id == named.id)
    else:
        found = find(reference=reference, merchant=merchant, amount=amount, period=period, keep=is_a_fee)
    earlier = Cases(context.desk.db).orders(account_id, _SUBJECT)
    if fees := found.transactions:
        if len(fees) == 1 or latest:
            return _propose(context, fees[0], earlier)
        return _ask_which(context, fees, earlier)
    if named:
        told = RefundFeeWords.not_a_fee(
            amount=abs(named.amount), merchant=merchant_of(named), date=named.date
        )
        return not_offered(told)
    none = sentences(SearchWords.none(search=found.searched), partial_note(found.read_back_to))
    if others := find(keep=is_a_fee).transactions:  # people misremember a fee's name, amount and date
        return _ask_which(context, others, earlier, lead=sentences(none, RefundFeeWords.only_ours()))
    return not_offered(sentences(none, RefundFeeWords.only_ours()))


def _propose(context: Context, fee: Transaction, earlier: Sequence[Case]) -> Result:
    if outside := _outside(context, fee, earlier):
        asked = RefundFeeWords.request(fee=_in_words(fee))
        summary = sentences(asked, RefundFeeWords[outside](), RefundFeeWords.may_refuse())
    else:
        allowance = RefundFeeWords.allowance(count=context.settings.fee_refunds_per_year)
        summary = sentences(RefundFeeWords.summary(fee=_in_words(fee)), allowance)
    return offer(context, fee.account_id, RefundFee(transaction_id=fee.id, amount=abs(fee.amount)), summary)


def _ask_which(context: Context, fees: list[Transaction], earlier: Sequence[Case], lead: str = "") -> Result:
    """Even of one that is left, since a customer who repeats a request does not mean an older fee."""
    credits = _credits_since(context, fees[0].account_id, fees[-1].date)
    lead = lead or _why_not(fees[0], credits, earlier)
    options = [_option(fee) for fee in fees if not _why_not(fee, credits, earlier)]
    if not options:
        return not_offered(lead)
    question = sentences(lead, RefundFeeWords.which())
    return choose_from(
        context, options, question, RefundFeeWords.list_label(), RefundFeeWords.how_to_choose()
    )


def _option(fee: Transaction) -> Option:
    payment, lookup = Payment.of(fee), Lookup("refund_fee", {"reference": fee.id}, fee.account_id)
    return Option(payment, Quoted(payment.line()), Button(RefundFeeWords.ask(fee=_in_words(fee)), lookup))


def _why_not(fee: Transaction, credits: dict[str, Transaction], earlier: Sequence[Case]) -> str:
    name = _in_words(fee)
    asked = [c for c in standing(earlier) if c.order and c.order.terms["transaction_id"] == fee.id]
    was_done = any(case.order and case.order.result == "succeeded" for case in asked)
    if was_done or fee.status == "refunded" or fee.id in credits:
        return RefundFeeWords.already(fee=name)
    if asked:
        return RefundFeeWords.asked_before(fee=name, case=asked[-1].id)
    if fee.status == "pending":
        return RefundFeeWords.pending(fee=name)
    return (
        ""
        if fee.status == "posted"
        else RefundFeeWords.not_charged(fee=name, status=StatusWords[fee.status]())
    )


def _outside(context: Context, fee: Transaction, earlier: Sequence[Case]) -> Outside | None:
    settings, today, account_id = context.settings, context.today, fee.account_id
    largest = Decimal(settings.fee_refund_largest or 0)
    rule = RefundRule(settings.fee_refund_kinds, largest, settings.fee_refunds_per_year)
    if outside := rule.excludes(fee, {}, today):
        return outside
    # The ledger has those that a branch or the desk gave, and the orders those that it does not show yet.
    reader = Reader(context, account_id)
    year = {t.id: t for t in reader.read(Period.of(today - YEAR, today))}
    if reader.read_back_to:  # so the count cannot be vouched for
        return "no_rule"
    refunded_on = {
        t.id: t.date for t in year.values() if is_a_fee(t) and t.status == "refunded" and rule.covers(t)
    }
    for id, credit in credits_in(year.values()).items():
        cause = year.get(id) or context.ledger.transaction(account_id, id)
        if cause and is_a_fee(cause) and rule.covers(cause):
            refunded_on[id] = credit.date
    for order in (case.order for case in standing(earlier) if case.order):
        if order.reason != "needs_a_decision":
            refunded_on[order.terms["transaction_id"]] = order.confirmed_at.astimezone(settings.zone).date()
    return rule.excludes(fee, refunded_on, today)


def _credits_since(context: Context, account_id: str, day: date) -> dict[str, Transaction]:
    return credits_in(Reader(context, account_id).read(Period.of(min(day, context.today), context.today)))


def _in_words(fee: Transaction) -> str:
    return RefundFeeWords.fee(
        amount=abs(fee.amount), date=fee.date, merchant=merchant_of(fee), reference=fee.id
    )
