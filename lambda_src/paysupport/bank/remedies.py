"""What a customer can do about a payment that failed or is held, and the policy that bears on it."""

from collections.abc import Iterable

from paysupport.bank.ledger import Transaction
from paysupport.bank.policies import Passage
from paysupport.bank.reasons import ReasonWords, code_to_match, reason_of
from paysupport.bank.words import words
from paysupport.wording.catalogue import Wording


class RemedyWords(Wording):
    """None promises what only a bank's own policy can."""

    add_money = "If you still owe it, add money first. Then ask the payee whether they will try again."
    within_limit = "To pay it, ask us about raising the limit, or pay in smaller parts or another way."
    check_details = "Check the details with the payee, then make the payment again."
    try_again = "You can try the payment again later."
    authorize = "If you do want to pay it, arrange a new payment with the payee."
    check_duplicate = "Check whether the other payment went through before you pay again."
    ask_us = "If you still need to pay it, talk to a person at the bank first, or pay another way."
    ask_sender = "Ask the sender to check with their bank and pay you again."
    give_details = "Check that the sender has your right account details, and ask them to send it again."
    nothing_to_do = "You don't need to do anything, unless you still owe the payee."
    ask_why = "If you were counting on it, ask the sender why it was taken back."
    wait_out = "You don't need to do anything. If it looks wrong, contact the payee or tell us."
    wait_in = "You don't need to do anything, but don't spend it until it arrives."
    chase_out = "Ask the payee to complete or cancel it, or talk to a person at the bank."
    chase_in = "Ask the sender for proof that it was sent, then talk to a person at the bank."
    made_good = "The same payment was made on {date} ({reference}), so check that one before trying again."


_REASONS_BY_REMEDY = {
    RemedyWords.add_money: "no_funds funds_not_cleared",
    RemedyWords.within_limit: "over_limit",
    RemedyWords.check_details: """wrong_account_number no_matching_account wrong_name payee_closed
        account_moved wrong_bank_code under_minimum wrong_amount wrong_currency wrong_company_id
        wrong_customer_number detail_missing wrong_date""",
    RemedyWords.try_again: "after_cut_off timed_out technical not_settled",
    RemedyWords.authorize: """no_authorization authorization_withdrawn outside_terms stopped payer_recalled
        sender_cancelled initiator_unknown""",
    RemedyWords.check_duplicate: "duplicate",
}
_REMEDIES = {
    ReasonWords[name]: remedy for remedy, names in _REASONS_BY_REMEDY.items() for name in names.split()
}


def remedy_for(transaction: Transaction, is_overdue: bool) -> Wording | None:
    """None for a payment that simply went through."""
    is_out, reason = transaction.direction == "out", reason_of(transaction)
    if transaction.status == "pending":
        return RemedyWords[f"{'chase' if is_overdue else 'wait'}_{transaction.direction}"]
    if transaction.status == "reversed":
        return RemedyWords.nothing_to_do if is_out else RemedyWords.ask_why
    if transaction.status not in ("declined", "returned"):
        return None
    remedy = _REMEDIES.get(reason, RemedyWords.ask_us) if reason else RemedyWords.ask_us
    if reason is ReasonWords.account_closed and transaction.kind == "transfer":  # the receiving one
        remedy = RemedyWords.check_details
    if is_out:
        return remedy
    return RemedyWords.give_details if remedy is RemedyWords.check_details else RemedyWords.ask_sender


def passage_for(transaction: Transaction, passages: Iterable[Passage]) -> Passage | None:
    """One that is marked with the payment's reason, or else the one whose marker says most about it."""
    reason = reason_of(transaction)
    has_failed = transaction.status in ("declined", "returned", "reversed")
    causes = {reason.name if reason else "", code_to_match(transaction).casefold()} if has_failed else set()
    category = "_".join(words(transaction.category))
    traits = {transaction.status, transaction.kind, transaction.direction, category, *causes}
    fits = [(case, passage) for passage in passages for case in passage.explains if case <= traits]
    best = max(fits, key=lambda fit: (bool(fit[0] & causes), len(fit[0])), default=None)
    return best[1] if best else None
