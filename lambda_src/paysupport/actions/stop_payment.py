"""Stopping a regular debit, a merchant's card charges or a check."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, ClassVar

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from paysupport.actions.choosing import Option, choose_from
from paysupport.actions.offers import Offered, not_offered, offer
from paysupport.actions.orders import OrderTerms, OrderWords, standing
from paysupport.agent.results import Quoted, Result
from paysupport.agent.tools import NOT_OFFERED, acting_tool
from paysupport.bank.calendar import office_calendar
from paysupport.bank.cases import Case
from paysupport.bank.forecast_schedule import is_called, names_all_bills
from paysupport.bank.ledger import Transaction
from paysupport.bank.merchants import display_name, names_merchant
from paysupport.bank.money import Money
from paysupport.bank.periods import Period
from paysupport.bank.search import Search, check_number_of
from paysupport.bank.stops import (
    NOTICE_BUSINESS_DAYS,
    Method,
    Payee,
    Scope,
    earliest_promise,
    payees_in,
    presented_check,
)
from paysupport.tools.context import Context
from paysupport.tools.lookup import Clue, Merchant, Payment, merchant_of
from paysupport.tools.reading import Reader
from paysupport.tools.wording import safe_name, sentences
from paysupport.wording.blocks import Button, Lookup
from paysupport.wording.catalogue import Wording

_HISTORY = timedelta(days=400)  # enough to see a yearly payment twice
_A_CHECK = re.compile(r"(?:che(?:ck|que)\D*0*(\d{1,10})?|#?0*(\d{3,10}))", re.I)


class StopPaymentWords(Wording):
    title_label = "Stop a payment"
    confirm_label = "Stop payment"
    debit_once = "the next automatic payment to {merchant}"
    debit_always = "all future automatic payments to {merchant}"
    card_once = "the next card charge from {merchant}"
    card_always = "all future card charges from {merchant}"
    check_once = "check {check_number}"
    summary = "Stop {stopped}."
    later_ones = "Later ones will be paid as usual."
    fee = "The fee for this is {amount}."
    free = "It is free."
    next_due = "The next is expected around {date}, for about {amount}."
    too_close = (
        "The next is expected around {date}. We need {count} business days' notice, "
        "so I can't promise that one will be stopped."
    )
    no_date = (
        "I can't tell when the next is due. We can promise to stop only one that comes on {date} or later."
    )
    pending = "The {amount} payment of {date} is already approved and pending, and can't be stopped."
    still_owed = (
        "This does not cancel your subscription or agreement with {merchant}. "
        "Cancel it with them too, or you may still owe them."
    )
    skipped_is_owed = (
        "This does not cancel your subscription or agreement with {merchant}, so you may still owe it."
    )
    check_unpaid = (
        "My records don't show it as paid, but it can't be stopped if it has just been cashed. "
        "Any other check needs a stop of its own."
    )
    done = "We have placed a stop on {stopped}."

    in_force = (
        "There is already a stop on {stopped}, from {date} (case {case}). "
        "To lift it, ask to talk to a person."
    )
    asked_before = "You asked us to stop {stopped} on {date}."
    check_cleared = "Check {check_number} for {amount} cleared on {date}, so it can't be stopped."
    check_presented = (
        "Check {check_number} for {amount} was presented on {date} and is being paid, so I can't stop it. "
        "Call us now on {phone}."
    )
    fee_changed = "The fee for a stop has changed since I proposed this one. Please ask me again."
    own_transfer = (
        "{merchant} is a transfer between your own accounts, which I can't stop. "
        "Change it in online banking, or ask to talk to a person."
    )
    one_off = (
        "The {amount} transaction of {date} ({merchant}) is not a card charge or an automatic payment, "
        "so I can't stop it. If it was a mistake, call us now on {phone}."
    )

    which_check = "What is the number of the check? It is printed in its top right corner."
    which = "Which payment do you want to stop?"
    none_regular = "I see no regular payments on this account."
    how_to_name = "Give me the name of the company as it is on your statement, or the number of a check."
    how_to_choose = (
        "Reply with its number. If it isn't listed, give me the company's name or the check's number."
    )
    not_found = 'I found no payment matching "{name}" that I can stop.'
    debit_line = "{merchant}: automatic payment, last {amount} on {date}"
    card_line = "{merchant}: card charge, last {amount} on {date}"
    next_label = "Next around {date}"
    list_label = "Payments you can stop"
    ask = "Stop {stopped}"


class StopPayment(OrderTerms, frozen=True, kw_only=True):
    kind: ClassVar[str] = "stop_payment"
    words: ClassVar[type[Wording]] = StopPaymentWords

    method: Method
    payee: str = ""
    descriptor: str = ""  # of the payee's latest payment, as on the statement
    check_number: str = ""
    scope: Scope
    fee: Money | None

    @property
    def subject(self) -> str:
        return f"stop of {self.method} {self.check_number or _payee_key(self.descriptor)}"

    @property
    def stopped(self) -> str:
        message = StopPaymentWords[f"{self.method}_{self.scope}"]
        return message(merchant=self.payee, check_number=self.check_number)

    def obstacle(self, context: Context, account_id: str, earlier: Sequence[Case]) -> str:
        if self.check_number and (check := _presented(context, account_id, self.check_number)):
            message = StopPaymentWords["check_presented" if check.status == "pending" else "check_cleared"]
            phone = context.settings.bank_phone
            return message(
                check_number=self.check_number, amount=abs(check.amount), date=check.date, phone=phone
            )
        for case in reversed(standing(earlier)):
            if told := self._covered_by(case, context):
                return told
        return "" if self.fee == _fee(context, account_id) else StopPaymentWords.fee_changed()

    def done(self) -> str:
        return StopPaymentWords.done(stopped=self.stopped)

    def _covered_by(self, case: Case, context: Context) -> str:
        assert case.order
        before = msgspec.convert(case.order.terms, StopPayment)
        day = case.order.confirmed_at.astimezone(context.settings.zone).date()
        is_of_one = before.scope == "once" and not self.check_number
        if is_of_one and (self.scope == "always" or self._has_had_its_turn(context, case.account_id, day)):
            return ""
        if case.order.result == "succeeded":
            return StopPaymentWords.in_force(stopped=before.stopped, date=day, case=case.id)
        if case.status == "open":
            return OrderWords.under_way(case=case.id)
        closed = OrderWords.closed_by_staff(case=case.id, resolution=case.resolution)
        return sentences(StopPaymentWords.asked_before(stopped=before.stopped, date=day), closed)

    def _has_had_its_turn(self, context: Context, account_id: str, stopped_on: date) -> bool:
        return any(
            (payee.method, _payee_key(payee.latest.description)) == (self.method, _payee_key(self.descriptor))
            and payee.has_had_its_turn(stopped_on, context.today)
            for payee in _payees(context, account_id)
        )


@acting_tool
def stop_payment(
    context: Context,
    account_id: str,
    merchant: Merchant = "",
    reference: Annotated[str, Meta(max_length=128), Clue.REFERENCE] = "",
    scope: Annotated[Scope | None, NOT_OFFERED] = None,
) -> Result:
    """Stop future charges or a check."""
    named = context.ledger.transaction(account_id, reference) if reference else None
    if named and check_number_of(named):
        return _stop_check(context, account_id, check_number_of(named))
    if not named and (check := _A_CHECK.fullmatch(reference)):
        return _stop_check(context, account_id, check[1] or check[2])
    payees = _payees(context, account_id, named)
    meant = _meant(payees, named, reference, merchant)
    stoppable = [payee for payee in meant if payee.can_be_stopped(context.today)]
    regular = [payee for payee in stoppable if payee.next_due(context.today)]
    if len(candidates := regular if len(regular) == 1 and _are_one(stoppable) else stoppable) == 1:
        return _stop_payee(context, account_id, candidates[0], scope)
    if candidates:
        return _ask_which(context, account_id, candidates, scope)
    if unstoppable := (meant[0].latest if meant else named):
        return not_offered(_why_not(unstoppable, context.settings.bank_phone))
    regular = [p for p in payees if p.can_be_stopped(context.today) and p.next_due(context.today)]
    name = "" if names_all_bills(merchant) else safe_name(context.as_typed(merchant))
    return _ask_which(
        context, account_id, regular, scope, StopPaymentWords.not_found(name=name) if name else ""
    )


def _meant(payees: list[Payee], named: Transaction | None, reference: str, merchant: str) -> list[Payee]:
    if named:
        return [payee for payee in payees if named in payee.payments]
    quoted = Search(reference=reference)
    if reference and (found := [payee for payee in payees if any(map(quoted.matches, payee.payments))]):
        return found
    by_name = [payee for payee in payees if names_merchant(merchant, payee.latest.description)]
    return by_name or [payee for payee in payees if is_called(merchant, payee.latest)]


def _are_one(payees: list[Payee]) -> bool:
    """A company that is paid by debit each month, and was once paid by card."""
    return len({_payee_key(payee.latest.description) for payee in payees}) == 1


def _stop_check(context: Context, account_id: str, number: str | None) -> Result:
    if not number:
        return not_offered(StopPaymentWords.which_check())
    terms = StopPayment(method="check", check_number=number, scope="once", fee=_fee(context, account_id))
    summary = StopPaymentWords.summary(stopped=terms.stopped)
    return offer(
        context, account_id, terms, sentences(summary, _cost(terms), StopPaymentWords.check_unpaid())
    )


def _stop_payee(context: Context, account_id: str, payee: Payee, scope: Scope | None) -> Result:
    due, held = payee.next_due(context.today), payee.pending
    pending = StopPaymentWords.pending(amount=abs(held.amount), date=held.date) if held else ""
    if pending and not due and scope != "always":  # that purchase is what they want to stop
        return not_offered(pending, _button(account_id, payee, "always"))
    terms = _terms(payee, scope or "always", _fee(context, account_id))
    promised_from = earliest_promise(context.today, office_calendar(context.settings))
    if not due:
        timing = StopPaymentWords.no_date(date=promised_from)
    else:
        message = StopPaymentWords.too_close if due.day < promised_from else StopPaymentWords.next_due
        timing = message(date=due.day, amount=abs(due.amount), count=NOTICE_BUSINESS_DAYS)
    is_once = terms.scope == "once"
    summary = sentences(
        StopPaymentWords.summary(stopped=terms.stopped),
        StopPaymentWords.later_ones() if is_once else "",
        _cost(terms),
        timing,
        pending,
        StopPaymentWords["skipped_is_owed" if is_once else "still_owed"](merchant=terms.payee),
    )
    result = offer(context, account_id, terms, summary)
    if due and not scope and isinstance(result, Offered):  # they did not say for how long
        return replace(result, buttons=(_button(account_id, payee, "once"),))
    return result


def _ask_which(
    context: Context, account_id: str, payees: list[Payee], scope: Scope | None, lead: str = ""
) -> Result:
    if not payees:
        return not_offered(sentences(lead or StopPaymentWords.none_regular(), StopPaymentWords.how_to_name()))
    dues = [(payee.next_due(context.today), payee) for payee in payees]
    options = []
    for due, payee in sorted(dues, key=lambda pair: pair[0].day if pair[0] else date.max):
        last = Payment.of(payee.latest)
        line = StopPaymentWords[f"{payee.method}_line"](
            merchant=last.merchant, amount=last.amount, date=last.date
        )
        note = StopPaymentWords.next_label(date=due.day) if due else ""
        options.append(Option(last, Quoted(line), _button(account_id, payee, scope), note))
    question = sentences(lead, StopPaymentWords.which())
    return choose_from(
        context, options, question, StopPaymentWords.list_label(), StopPaymentWords.how_to_choose()
    )


def _why_not(payment: Transaction, phone: str) -> str:
    message = StopPaymentWords.own_transfer if payment.between_own_accounts else StopPaymentWords.one_off
    return message(merchant=merchant_of(payment), amount=abs(payment.amount), date=payment.date, phone=phone)


def _terms(payee: Payee, scope: Scope, fee: Money | None = None) -> StopPayment:
    name, descriptor = str(merchant_of(payee.latest)), payee.latest.description
    return StopPayment(method=payee.method, payee=name, descriptor=descriptor, scope=scope, fee=fee)


def _button(account_id: str, payee: Payee, scope: Scope | None) -> Button:
    label = StopPaymentWords.ask(stopped=_terms(payee, scope or "always").stopped)
    lookup = Lookup("stop_payment", {"reference": payee.latest.id}, account_id)
    return Button(label, replace(lookup, arguments=lookup.arguments | {"scope": scope}) if scope else lookup)


def _cost(terms: StopPayment) -> str:
    return StopPaymentWords.fee(amount=terms.fee) if terms.fee else StopPaymentWords.free()


def _fee(context: Context, account_id: str) -> Money | None:
    if not Decimal(amount := context.settings.stop_payment_fee or "0"):
        return None
    account, _ = context.ledger.account_and_balance(account_id)
    return Money.parse(amount, account.currency if account else "USD")


def _payee_key(descriptor: str) -> str:
    return (display_name(descriptor) or descriptor).casefold()


def _payees(context: Context, account_id: str, named: Transaction | None = None) -> list[Payee]:
    """With the payee of a payment that was named, however old that is."""
    history = set(Reader(context, account_id).read(Period.of(context.today - _HISTORY, context.today)))
    history.update([named] if named else [])
    return payees_in(history, context.calendar)


def _presented(context: Context, account_id: str, number: str) -> Transaction | None:
    return presented_check(number, Reader(context, account_id).read(Period.of(None, context.today)))
