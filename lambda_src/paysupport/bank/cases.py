"""Disputes, actions and handoffs: what a customer asks the bank to do."""

from datetime import date, datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from paysupport.bank.conversations import Exchange
from paysupport.bank.course import Course
from paysupport.bank.dispute_rules import Rule
from paysupport.bank.messages import Message
from paysupport.bank.money import Money
from paysupport.bank.orders import Order
from paysupport.ids import id_from
from paysupport.wording.catalogue import Wording
from paysupport.wording.spelling import spell_all

DisputeReason = Literal[
    "not_recognised", "duplicate", "wrong_amount", "not_received", "missing_deposit", "other"
]
HandoffReason = Literal["lost_card", "fraud", "scam", "misdirected_transfer", "freeze", "other"]
CaseKind = Literal["dispute", "handoff", "action", "complaint", "notice"]
CaseStatus = Literal["open", "resolved"]
Severity = Literal["urgent", "high", "normal"]
NOTICE_PREFIX = "NOTICE"  # of the id of a case that only staff see


class DisputeReasonWords(Wording):
    """Each completes "because ..."."""

    not_recognised = "you don't recognize it"
    duplicate = "you were charged twice"
    wrong_amount = "the amount is wrong"
    not_received = "you didn't receive what you paid for"
    missing_deposit = "a deposit is missing"
    other = "something about it is wrong"


class FiledWords(Wording):
    on_time = (
        "Your dispute is filed as case {case}. We will decide it, or credit you provisionally, "
        "by {decision_date}, and finish our review by {final_date}."
    )
    if_electronic = (
        "Your dispute is filed as case {case}. We aim to reply by {decision_date}, and to finish our review "
        "by {final_date}. If the deposit was electronic and we need longer than the first date, "
        "we will credit you provisionally."
    )
    regulation_z = (
        "Your dispute is filed as case {case}. We will acknowledge it in writing by {decision_date}, and "
        "resolve it by {final_date}. Until then you don't have to pay the amount in dispute, "
        "but the rest of your bill is still due."
    )
    check = (
        "Your dispute is filed as case {case}. We aim to reply by {decision_date}, and may ask you for a "
        "signed statement. The provisional credit for electronic payments doesn't cover a paper check."
    )
    bank_policy = (
        "Your dispute is filed as case {case}. We aim to reply by {decision_date}, and to finish our review "
        "by {final_date}. I can't promise a provisional credit for this kind of dispute."
    )
    partly_covered = "That promise covers only {payments}. We will look into the rest as well."
    late_notice = (
        "Your dispute is filed as case {case}. It was reported after the usual notice period, "
        "which may limit what we can recover. We aim to reply by {decision_date}."
    )
    raised_long_ago = (
        "Your dispute is filed as case {case}. "
        "Because you first raised it a while ago, it goes to the front of our queue."
    )


class HandoffWords(Wording):
    urgent = (
        "Please call us now on {phone}. I have passed this to our team as urgent case {case}, "
        "but that alone stops no card or payment."
    )
    routine = (
        "I have asked a person on our team to take this up, as case {case}. "
        "If you would rather not wait, call us on {phone}."
    )


class EarlierDispute(Struct, frozen=True, kw_only=True):
    """A closed one about the same money, which must not be repaid twice."""

    case_id: str
    closed_at: datetime
    withdrawn: bool = False
    claimed: int = 0  # these two are minor units, and of that whole case
    paid: int = 0

    @classmethod
    def of(cls, case: "Case") -> "EarlierDispute":
        assert case.dispute and case.resolved_at
        return cls(
            case_id=case.id,
            closed_at=case.resolved_at,
            withdrawn=case.dispute.withdrawn,
            claimed=abs(case.dispute.amount.minor),
            paid=case.dispute.course.held,
        )


class Charge(Struct, frozen=True, kw_only=True):
    """One payment of a dispute."""

    transaction_id: str
    amount: Money  # in dispute: less refunds, and less what was rightly paid
    complained_at: datetime
    rule: Rule
    late_notice: bool
    earlier: list[EarlierDispute] = []


class MissingDeposit(Struct, frozen=True, kw_only=True):
    amount: Money  # zero if the customer did not say
    payer: str = ""
    start: date | None = None  # of the days on which it was made or due
    end: date | None = None
    similar: list[str] = []  # the deposits like it that the ledger held when it was proposed
    answered_amount: Money | None = None  # these two are from the form
    electronic: bool | None = None

    @property
    def subject(self) -> str:
        """Stands in for a transaction's id. It has no date, which a second claim might give differently."""
        return f"deposit#{self.amount.decimal if self.amount.minor else self.payer.casefold()}"

    @property
    def claimed(self) -> Money:
        return self.answered_amount or self.amount


class Dispute(Struct, frozen=True, kw_only=True):
    transaction_id: str  # of its first payment, and empty for a missing deposit
    amount: Money  # in dispute, in all
    complained_at: datetime  # the bank's deadlines run from here, not from the confirmation
    late_notice: bool  # of every payment
    decision_due: date  # a decision or a provisional credit; under Regulation Z, an acknowledgement
    resolution_due: date
    rule: Rule = "regulation_e"  # which is what a dispute in format 1 was promised
    charges: list[Charge] = []  # empty in format 1
    right_amount: Money | None = None
    deposit: MissingDeposit | None = None
    answers: dict[str, str] = {}  # masked, by question
    earlier: list[EarlierDispute] = []
    linked_case: str = ""  # the report of a scam or fraud that it follows
    withdrawn: bool = False
    course: Course = Course()

    def money(self, minor: int) -> Money:
        return Money(minor, self.amount.currency)

    @property
    def must_be_credited(self) -> bool:
        """If it is not decided by its first deadline."""
        return self.rule == "regulation_e" and not self.late_notice

    @property
    def is_being_reviewed(self) -> bool:
        return not (self.withdrawn or self.course.decision)

    @property
    def transaction_ids(self) -> list[str]:
        return [] if self.deposit else [each.transaction_id for each in self.charges] or [self.transaction_id]

    @property
    def subjects(self) -> list[str]:
        """Each can have only one open dispute."""
        return [self.deposit.subject] if self.deposit else self.transaction_ids

    @property
    def audited_as(self) -> str:
        return ", ".join(self.subjects)

    @property
    def complaint_times(self) -> dict[str, datetime]:
        own = {each.transaction_id: each.complained_at for each in self.charges}
        return {subject: own.get(subject, self.complained_at) for subject in self.subjects}

    def earlier_of(self, subject: str) -> list[EarlierDispute]:
        return next((each.earlier for each in self.charges if each.transaction_id == subject), self.earlier)


class Notice(Struct, frozen=True, kw_only=True):
    """What is known of a complaint that was never confirmed. Its case's `opened_at` is the notice time."""

    times: dict[str, datetime] = {}  # of each subject that was proposed
    listed: list[str] = []  # or else the payments that the customer was asked to choose from
    right_amount: Money | None = None
    deposit: MissingDeposit | None = None
    is_handled: bool = False  # staff have worked on it


class Case(Struct, frozen=True, kw_only=True):
    id: str
    kind: CaseKind
    customer: str
    account_id: str
    conversation_id: str  # empty for a handoff asked for outside a conversation
    reason: DisputeReason | HandoffReason
    severity: Severity
    summary: str
    opened_at: datetime
    due_on: date  # when staff must next have acted
    status: CaseStatus = "open"
    dispute: Dispute | None = None
    order: Order | None = None  # of a case of kind "action"
    notice: Notice | None = None  # of a case of kind "notice"
    transcript: list[Exchange] = []
    resolved_at: datetime | None = None
    resolution: str = ""  # written by staff, and shown to the customer
    assignee: str = ""  # a member of staff's id
    assignee_name: str = ""
    joined: str = ""  # the name of the person whom the customer is talking to instead of the assistant
    first_reply_at: datetime | None = None
    awaits_reply: bool = False  # the customer has written since staff last did
    latest_news: Message | None = None  # the last thing that the customer was told by staff or by notice
    last_reply: Message | None = None  # from staff
    new_message: Message | None = None  # that this version added
    version: int = 1

    @property
    def thread_id(self) -> str:
        """The conversation that holds its messages. A case that began in none has one of its own."""
        return self.conversation_id or id_from("conv", self.id, self.opened_at)

    @property
    def awaits_a_person(self) -> bool:
        return self.status == "open" and self.kind in ("handoff", "complaint")

    @property
    def core_order(self) -> Order | None:
        """An action's own, or that of a dispute's credit or reversal."""
        transfer = self.dispute.course.transfer if self.dispute else None
        return transfer.order if transfer else self.order

    @property
    def transaction_ids(self) -> list[str]:
        if self.notice:
            return [] if self.notice.deposit else list(self.notice.times or self.notice.listed)
        if self.order:
            return [id for id in [self.order.terms.get("transaction_id")] if id]
        return self.dispute.transaction_ids if self.dispute else []

    def with_message(self, message: Message | None) -> "Case":
        case = replace(self, new_message=message)
        if message is None:
            return case
        if message.author == "customer":
            return replace(case, awaits_reply=True)
        if message.author == "staff":
            return replace(case, latest_news=message, last_reply=message, awaits_reply=False)
        return replace(case, latest_news=message)

    def is_overdue(self, today: date) -> bool:
        return self.status == "open" and self.due_on < today


def filed_reply(case_id: str, dispute: Dispute, today: date) -> str:
    if dispute.decision_due < today:  # it was first raised weeks before it was confirmed
        return FiledWords.raised_long_ago(case=case_id)
    if dispute.late_notice:
        message = FiledWords.late_notice
    elif dispute.rule != "regulation_e":
        message = FiledWords[dispute.rule]
    else:
        is_in_doubt = dispute.deposit and not dispute.deposit.electronic
        message = FiledWords.if_electronic if is_in_doubt else FiledWords.on_time
    reply = message(case=case_id, decision_date=dispute.decision_due, final_date=dispute.resolution_due)
    covered = [c.transaction_id for c in dispute.charges if c.rule == dispute.rule and not c.late_notice]
    if message in (FiledWords.on_time, FiledWords.regulation_z) and len(covered) < len(dispute.charges):
        return f"{reply} {FiledWords.partly_covered(payments=spell_all(covered))}"
    return reply


def handoff_reply(case_id: str, urgent: bool, phone: str, expect: str = "") -> str:
    """`expect` says when a person will reply, which someone with an emergency should not wait for."""
    if urgent:
        return HandoffWords.urgent(case=case_id, phone=phone)
    return f"{HandoffWords.routine(case=case_id, phone=phone)} {expect}".strip()
