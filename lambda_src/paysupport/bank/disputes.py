"""A proposed dispute, its deadlines, and the case that it becomes."""

from datetime import date, datetime, timedelta
from typing import Literal

from msgspec import Struct

from paysupport.bank.calendar import BankCalendar
from paysupport.bank.cases import Case, Dispute, DisputeReason
from paysupport.bank.conversations import Action, Exchange
from paysupport.bank.ledger import Transaction
from paysupport.settings import Settings


class Proposal(Struct, frozen=True, kw_only=True):
    id: str
    customer: str
    account_id: str
    conversation_id: str
    reason: DisputeReason
    summary: str
    dispute: Dispute
    expires_at: datetime
    state: Literal["pending", "confirmed", "cancelled"] = "pending"
    case_id: str = ""
    replaced: bool = False  # cancelled by a newer proposal, not by the customer

    def as_action(self, now: datetime) -> Action:
        expired = self.state == "pending" and now >= self.expires_at
        return Action(self.id, self.summary, self.expires_at, "expired" if expired else self.state)

    def as_case(self, now: datetime, transcript: list[Exchange]) -> Case:
        return Case(
            id=self.case_id,
            kind="dispute",
            customer=self.customer,
            account_id=self.account_id,
            conversation_id=self.conversation_id,
            reason=self.reason,
            severity="high" if self.reason == "not_recognised" else "normal",
            summary=self.summary,
            opened_at=now,
            due_on=self.dispute.decision_due,
            dispute=self.dispute,
            transcript=[exchange.for_transcript() for exchange in transcript],
        )


def dispute_of(transaction: Transaction, complained_at: datetime, settings: Settings) -> Dispute:
    notice = complained_at.astimezone(settings.zone).date()
    # 12 CFR 1005.11(c)(3) gives longer for point-of-sale and foreign transactions.
    extended = transaction.kind == "card" or transaction.original is not None
    days = settings.dispute_extended_days if extended else settings.dispute_resolution_days
    calendar = BankCalendar(settings.holidays)
    return Dispute(
        transaction_id=transaction.id,
        amount=abs(transaction.amount),
        complained_at=complained_at,
        late_notice=(notice - _statement_day(transaction.date)).days > settings.dispute_notice_days,
        decision_due=calendar.add_business_days(notice, settings.dispute_decision_business_days),
        resolution_due=notice + timedelta(days=days),
    )


def _statement_day(day: date) -> date:
    """The ledger holds no statements, so one is taken to go out on the first of the next month."""
    return date(day.year + day.month // 12, day.month % 12 + 1, 1)
