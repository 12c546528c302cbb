"""Where the customer's cases stand."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, tzinfo
from typing import Annotated, Any

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from paysupport.agent.results import FactSheet
from paysupport.agent.tools import NOT_OFFERED, tool
from paysupport.bank.cases import Case, CaseKind, CaseStatus, Dispute
from paysupport.bank.course import Stage
from paysupport.bank.course_words import stage_in_words, stage_of
from paysupport.bank.words import words
from paysupport.tools.context import Context
from paysupport.tools.dispute_results import in_words
from paysupport.tools.lookup import Payment
from paysupport.tools.wording import fitted, sentences
from paysupport.wording.blocks import Row, Tone, button
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card
from paysupport.wording.spelling import spell_all

_SHOWN = 8  # of each kind, so that handoffs never crowd out disputes


class CaseWords(Wording):
    none = "You have no disputes or other cases on this account."
    all = "Your cases:"
    one = "Your case:"
    some = "{count} of your {total_count} cases:"
    dispute = "{case}: dispute of payment {reference}, opened {date}."
    several = "{case}: dispute of payments {reference}, opened {date}."
    deposit = "{case}: claim for a missing deposit, opened {date}."
    of_others = (
        "Another holder of this account has an open dispute: {case}.",
        ("Other holders of this account have open disputes: {case}."),
    )
    none_of_your_own = "You have filed none yourself."
    withdrawn = "You withdrew it on {date}."
    action = "{case}: {summary} Opened {date}."
    handoff = "{case}: request for a person, opened {date}."
    complaint = "{case}: complaint, made {date}."
    about = "It is about {payments}."
    in_dispute = "The amount in dispute is {amount}."
    payer = "The deposit was to come from {merchant}."
    answer_due = "It is with our team, and our answer is due by {date}."
    no_reply_yet = "Nobody has replied yet."
    replied = "{name} wrote on {date}, about {case}: “{passage}”"
    reason_resolved = "Our team gave this reason for resolving {case}: “{resolution}”"
    reason_decided = "Our team gave this reason for its decision on {case}: “{resolution}”"
    no_such_case = "I found no case of yours with that number. Please check it, or ask me for your cases."
    ask = "Any update on {case}?"
    resolved = "Resolved on {date}. {resolution}"
    overdue = "Under review; a decision was due by {date} and is overdue. We are sorry."
    under_review = "Under review; a decision is due by {date}."
    with_staff = "It is with our team."
    title_label = "Cases"
    dispute_label = "Dispute"
    action_label = "Request"
    handoff_label = "Request for a person"
    complaint_label = "Complaint"
    opened_label = "opened {date}"
    payment_label = "Payment {reference}"
    open_label = "Open"
    urgent_label = "Urgent"
    resolved_label = "Resolved"
    explanation = "I looked up your cases on this account."


class CaseView(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A case as its customer sees it, here and in the API."""

    id: str
    kind: CaseKind
    status: CaseStatus
    account_id: str
    summary: str
    urgent: bool
    opened_on: date
    payment: str | None = None  # the first, of a dispute
    payments: list[str] | None = None  # if it has several
    decision_due: date | None = None
    resolution_due: date | None = None
    answer_due: date | None = None  # of an open complaint
    resolved_on: date | None = None
    resolution: str | None = None
    withdrawn: bool | None = None
    stage: Stage | None = None  # of a dispute
    stage_text: str | None = None  # once there is more to say than its status and dates
    conversation_id: str | None = None  # where its messages are
    unread: bool | None = None

    @classmethod
    def of(cls, case: Case, zone: tzinfo) -> "CaseView":
        running = (
            case.dispute
            if case.status == "open" and case.dispute and case.dispute.is_being_reviewed
            else None
        )
        payments = case.dispute.transaction_ids if case.dispute else []
        return cls(
            id=case.id,
            kind=case.kind,
            status=case.status,
            account_id=case.account_id,
            summary=case.summary,
            urgent=case.severity == "urgent",
            opened_on=case.opened_at.astimezone(zone).date(),
            payment=payments[0] if payments else None,
            payments=payments if payments[1:] else None,
            decision_due=_decision_due(case, running) if running else None,
            resolution_due=running.resolution_due if running else None,
            answer_due=case.due_on if (case.kind, case.status) == ("complaint", "open") else None,
            resolved_on=case.resolved_at.astimezone(zone).date() if case.resolved_at else None,
            resolution=case.resolution or None,
            conversation_id=case.thread_id,
            withdrawn=True if case.dispute and case.dispute.withdrawn else None,
            stage=stage_of(case) if case.dispute else None,
            stage_text=stage_in_words(case) or None if case.dispute else None,
        )

    def line(self, overdue: bool, about: str = "") -> str:
        is_of_a_deposit = self.kind == "dispute" and not self.payment
        opened = CaseWords["deposit" if is_of_a_deposit else "several" if self.payments else self.kind](
            case=self.id, reference=self._references, summary=self.summary, date=self.opened_on
        )
        return sentences(opened, about, self.progress(overdue))

    def row(self, overdue: bool, about: str = "") -> Row:
        state = "resolved" if self.resolved_on else "urgent" if self.urgent else "open"
        tones: dict[str, Tone] = {"resolved": "", "urgent": "bad", "open": "warning"}
        payment = [CaseWords.payment_label(reference=self._references)] if self.payment else []
        return Row(
            name=CaseWords[f"{self.kind}_label"](),
            details=[self.id, CaseWords.opened_label(date=self.opened_on)],
            notes=[*payment, *filter(None, [about]), self.progress(overdue)],
            badge=CaseWords[f"{state}_label"](),
            tone=tones[state],
            ask=button(CaseWords.ask(case=self.id), "list_cases", only=self.id),
        )

    @property
    def _references(self) -> str:
        return spell_all(self.payments or [self.payment])

    def progress(self, overdue: bool) -> str:
        if self.withdrawn and self.resolved_on:
            return CaseWords.withdrawn(date=self.resolved_on)
        if self.resolved_on:
            outcome = sentences(self.stage_text or "", self.resolution or "")
            return CaseWords.resolved(date=self.resolved_on, resolution=outcome)
        if self.stage_text and not overdue:
            return self.stage_text
        if self.decision_due:
            return (CaseWords.overdue if overdue else CaseWords.under_review)(date=self.decision_due)
        return CaseWords.answer_due(date=self.answer_due) if self.answer_due else CaseWords.with_staff()


def _decision_due(case: Case, dispute: Dispute) -> date:
    """Under Regulation Z, the first date is for a letter only."""
    is_for_a_letter = dispute.rule == "regulation_z" and not dispute.course.reopening
    return dispute.resolution_due if is_for_a_letter else case.due_on


class CaseList(FactSheet, kw_only=True):
    cases: list[CaseView]
    overdue: list[str]  # the cases whose decision date has passed
    total: int
    of_others: Sequence[str] = ()  # all that a joint holder is told of another's open disputes
    about: Mapping[str, str] = field(
        default_factory=dict
    )  # by case: its payments, or that it is still unanswered
    # By case, the latest first. It is in no fact, and is never shown to a model.
    from_staff: Mapping[str, list[str]] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in super().as_json().items() if name != "from_staff"}

    def facts(self) -> list[Fact]:
        count = len(self.of_others)
        others = CaseWords.of_others(case=spell_all(self.of_others), count=count) if count else ""
        if not self.cases:
            return [Fact(sentences(others, CaseWords.none_of_your_own()) if others else CaseWords.none())]
        is_whole = self.total == len(self.cases)
        heading = (CaseWords.all if self.cases[1:] else CaseWords.one) if is_whole else CaseWords.some
        rows = [case.row(case.id in self.overdue, self.about.get(case.id, "")) for case in self.cases]
        return [
            Fact(
                heading(count=len(self.cases), total_count=self.total),
                lines=[
                    case.line(case.id in self.overdue, self.about.get(case.id, "")) for case in self.cases
                ],
                caveats=[others],
                card=card(
                    "cases",
                    title=CaseWords.title_label(),
                    rows=rows if rows[1:] else [replace(rows[0], ask=None)],
                ),
                card_says_text=is_whole,
            )
        ]

    def explain(self) -> str:
        return CaseWords.explanation()


@tool
def list_cases(
    context: Context, account_id: str, only: Annotated[str, Meta(max_length=300), NOT_OFFERED] = ""
) -> CaseList:
    """Progress of filed disputes."""
    cases = sorted(context.desk.cases(account_id), key=lambda case: case.status != "open")
    named = [case for case in cases if words(case.id)[-1] in words(only)]
    cases = named or cases
    disputes = [case for case in cases if case.kind == "dispute"][:_SHOWN]
    handoffs = [case for case in cases if case.kind != "dispute"][:_SHOWN]
    shown = sorted(disputes + handoffs, key=lambda case: case.status != "open")
    views = [replace(CaseView.of(case, context.settings.zone), resolution=None) for case in shown]
    about = {case.id: _about(context, case) for case in shown}
    latest_first = sorted(shown, key=_last_heard_of, reverse=True)
    of_others = [] if named else context.desk.others_disputes(account_id)[:_SHOWN]
    return fitted(
        context,
        len(views),
        lambda rows: CaseList(
            cases=views[:rows],
            overdue=[v.id for v in views[:rows] if v.decision_due and v.decision_due < context.today],
            total=len(cases),
            of_others=of_others,
            about={view.id: about[view.id] for view in views[:rows]},
            from_staff={case.id: said for case in latest_first if (said := _from_staff(context, case))},
        ),
    )


def _about(context: Context, case: Case) -> str:
    if not (dispute := case.dispute):
        return CaseWords.no_reply_yet() if case.awaits_a_person and not case.first_reply_at else ""
    found = (context.ledger.transaction(case.account_id, id) for id in dispute.transaction_ids)
    payments = [Payment.of(payment) for payment in found if payment]
    amount = abs(dispute.deposit.claimed if dispute.deposit else dispute.amount)
    is_all_of_them = amount.minor == sum(payment.amount.minor for payment in payments)
    return sentences(
        CaseWords.about(payments=spell_all(map(in_words, payments))) if payments else "",
        CaseWords.payer(merchant=dispute.deposit.payer) if dispute.deposit and dispute.deposit.payer else "",
        "" if is_all_of_them else CaseWords.in_dispute(amount=amount),
    )


def _last_heard_of(case: Case) -> datetime:
    return case.latest_news.at if case.latest_news else case.resolved_at or case.opened_at


def _from_staff(context: Context, case: Case) -> list[str]:
    """Only what the customer was sent. Internal notes are not in a case at all."""
    said = []
    if reply := case.last_reply:
        day = reply.at.astimezone(context.settings.zone).date()
        said.append(CaseWords.replied(name=reply.name, date=day, case=case.id, passage=reply.text))
    decision = case.dispute.course.decision if case.dispute else None
    if decision and decision.reason:
        said.append(CaseWords.reason_decided(case=case.id, resolution=decision.reason))
    if case.resolution and not (decision and decision.reason == case.resolution):
        said.append(CaseWords.reason_resolved(case=case.id, resolution=case.resolution))
    return said
