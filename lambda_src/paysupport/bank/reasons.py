"""Why a payment failed, in plain words: ISO 20022 status reasons and NACHA return codes."""

from paysupport.bank.ledger import Transaction
from paysupport.wording.catalogue import Wording


class ReasonWords(Wording):
    """Each completes "because ...". `which_account` is the one that the payment was presented to."""

    no_funds = "there wasn't enough money in the paying account"
    funds_not_cleared = "money in the paying account had not cleared yet"
    cannot_debit = "the money could not be taken from the paying account"
    wrong_account_number = "the account number was wrong"
    no_matching_account = "no account matched the details given"
    wrong_name = "the name did not match the account"
    account_closed = "{which_account} is closed"
    payer_closed = "the paying account is closed"
    payee_closed = "the receiving account is closed"
    account_blocked = "{which_account} is blocked"
    account_moved = "the account has moved to another bank"
    not_allowed = "{which_account} does not allow this kind of payment"
    wrong_account_type = "the paying account is the wrong type for it"
    bank_limit = "a block or limit set at the paying bank stopped it"
    wrong_bank_code = "the bank code or routing number was wrong"
    payee_bank_unreachable = "the receiving bank could not be reached through this payment system"
    payer_bank_unreachable = "the paying bank could not be reached through this payment system"
    over_limit = "the amount was over the limit allowed"
    under_minimum = "the amount was under the minimum allowed"
    wrong_amount = "the amount was not valid or not the one agreed"
    wrong_currency = "the currency is not accepted"
    duplicate = "it looked like a duplicate of another payment"
    no_authorization = "there was no valid authorization for it"
    authorization_withdrawn = "its authorization had been withdrawn"
    outside_terms = "it did not follow the terms that were authorized"
    stopped = "a stop had been placed on it"
    payer_recalled = "the payer asked for the money back"
    sender_cancelled = "the sender asked for it to be canceled"
    holder_refused = "the account holder refused it"
    initiator_unknown = "the account holder did not recognize who had started it"
    wrong_company_id = "the company's identification number was not valid"
    wrong_customer_number = "the customer number given with it was not valid"
    holder_died = "the account holder or their representative has died"
    detail_missing = "a name, address or other required detail was missing"
    unreadable = "its details could not be processed"
    wrong_date = "its date was not valid"
    after_cut_off = "it arrived after the cut-off time"
    timed_out = "the other bank did not answer in time"
    technical = "of a technical problem"
    not_settled = "the banks could not settle it between them"
    # Naming a suspicion could warn a fraudster, or accuse an innocent customer.
    failed_checks = "it did not pass a bank's checks"


class WhichAccountWords(Wording):
    yours = "your account"
    paying = "the paying account"
    receiving = "the receiving account"
    either = "one of the two accounts"


_CODES_BY_REASON = {
    ReasonWords.no_funds: "AM04 R01",
    ReasonWords.funds_not_cleared: "R09",
    ReasonWords.cannot_debit: "AG07",
    ReasonWords.wrong_account_number: "AC01 AC02 AC03 R04",
    ReasonWords.no_matching_account: "BE06 R03",
    ReasonWords.wrong_name: "BE01",
    ReasonWords.account_closed: "AC04 R02",
    ReasonWords.payer_closed: "AC05",
    ReasonWords.payee_closed: "AC07",
    ReasonWords.account_blocked: "AC06 R16",
    ReasonWords.account_moved: "R12",
    ReasonWords.not_allowed: "AG01 AG03 R20",
    ReasonWords.wrong_account_type: "AC13",
    ReasonWords.bank_limit: "SL01",
    ReasonWords.wrong_bank_code: "RC01 RC03 RC04 R13 R28",
    ReasonWords.payee_bank_unreachable: "CNOR",
    ReasonWords.payer_bank_unreachable: "DNOR",
    ReasonWords.over_limit: "AM02 AM13 AM14 AM21",
    ReasonWords.under_minimum: "AM06",
    ReasonWords.wrong_amount: "AM01 AM09 AM12 R19",
    ReasonWords.wrong_currency: "AM03 AM11 CURR",
    ReasonWords.duplicate: "AM05 DUPL R24",
    ReasonWords.no_authorization: "MD01 MD02 R05 R10 R29",
    ReasonWords.authorization_withdrawn: "R07",
    ReasonWords.outside_terms: "R11",
    ReasonWords.stopped: "R08 SP01",
    ReasonWords.payer_recalled: "MD06",
    ReasonWords.sender_cancelled: "CUST FOCR R06",
    ReasonWords.holder_refused: "R23",
    ReasonWords.initiator_unknown: "BE05",
    ReasonWords.wrong_company_id: "R21",
    ReasonWords.wrong_customer_number: "R22",
    ReasonWords.holder_died: "MD07 R14 R15",
    ReasonWords.detail_missing: "BE04 RR01 RR02 RR03",
    ReasonWords.unreadable: "AG02 FF01 R17",
    ReasonWords.wrong_date: "DT01 R18",
    ReasonWords.after_cut_off: "TM01",
    ReasonWords.timed_out: "AB05 AB06",
    ReasonWords.technical: "TECH",
    ReasonWords.not_settled: "ED05",
    ReasonWords.failed_checks: "FR01 FRAD RR04",
}
_REASONS = {code: reason for reason, codes in _CODES_BY_REASON.items() for code in codes.split()}
# Anyone can look a code up, and these can mean suspected fraud, sanctions or a legal order.
_WITHHELD = {"AC06", "FR01", "FRAD", "R16", "R17", "RR04"}
_COLLECTED = ("card", "cash", "check", "direct_debit", "fee")  # the payee asks for the money


def reason_of(transaction: Transaction) -> ReasonWords | None:
    return _REASONS.get(_code(transaction))


def reason_for(transaction: Transaction) -> str:
    """Empty for a code that is unknown, or that itself means "no reason given", as MS02 and MS03 do."""
    reason = reason_of(transaction)
    return reason(which_account=_account_presented_to(transaction)()) if reason else ""


def code_to_show(transaction: Transaction) -> str:
    """Empty unless the code is known to give nothing away."""
    code = _code(transaction)
    return code if code in _REASONS and code not in _WITHHELD else ""


def code_to_match(transaction: Transaction) -> str:
    """For choosing a policy to quote, which would give a withheld code away. A bank's own codes count."""
    code = _code(transaction)
    return "" if code in _WITHHELD else code


def _code(transaction: Transaction) -> str:
    return transaction.reason_code.strip().upper()


def _account_presented_to(transaction: Transaction) -> Wording:
    """A transfer is presented to the account that it pays; a direct debit, to the one that pays it."""
    outgoing = transaction.direction == "out"
    if transaction.kind in _COLLECTED:
        return WhichAccountWords.yours if outgoing else WhichAccountWords.paying
    if transaction.kind in ("transfer", "refund"):
        return WhichAccountWords.receiving if outgoing else WhichAccountWords.yours
    return WhichAccountWords.either
