"""Complaints that were never confirmed as disputes. Staff see them, since the law's clock has started."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec import convert
from msgspec.structs import replace

from paysupport.bank.calendar import office_calendar
from paysupport.bank.cases import NOTICE_PREFIX, Case, DisputeReason, Notice
from paysupport.bank.complaints import Complaint
from paysupport.bank.conversations import Conversation, Exchange
from paysupport.bank.proposals import Proposal
from paysupport.ids import new_reference
from paysupport.store.cases import Cases
from paysupport.store.dynamo import Dynamo
from paysupport.store.items import Write

_QUOTED_CHARS = 160
_MOST_WRITES = 60  # leaves room in a transaction for the dispute. Staff can dismiss any that are left over


@dataclass(frozen=True)
class Notices:
    """Each method gives writes that fail if a notice has changed since it was read."""

    db: Dynamo

    @property
    def _cases(self) -> Cases:
        return Cases(self.db)

    def to_note_unmatched(
        self, conversation: Conversation, complaint: Complaint, account_id: str, words: str
    ) -> list[Write]:
        """`conversation` includes the turn that complained. A later turn about it updates the one notice."""
        settings, id = self.db.settings, _id_of(conversation.id, complaint)
        transcript = [exchange.for_transcript() for exchange in conversation.recent]
        why = "Asked which payment, and has not chosen" if complaint.listed else "No payment was matched"
        summary = f"{why}: {' '.join(words.split())[:_QUOTED_CHARS]}"
        if known := self._cases.find(id):
            if known.status != "open" or _subjects(known):
                return []
            if known.notice and bool(known.notice.listed) == bool(complaint.listed):
                summary = known.summary  # their first words still describe it
            notice = Notice(listed=complaint.listed, is_handled=_is_handled(known))
            return self._cases.to_change(
                replace(known, notice=notice, summary=summary, transcript=transcript)
            )
        day = complaint.at.astimezone(settings.zone).date()
        case = Case(
            id=id,
            kind="notice",
            customer=conversation.customer,
            account_id=account_id,
            conversation_id=conversation.id,
            reason=convert(complaint.reason, DisputeReason),
            severity="normal",
            summary=summary,
            opened_at=complaint.at,
            due_on=office_calendar(settings).add_business_days(day, settings.dispute_decision_business_days),
            notice=Notice(listed=complaint.listed),
            transcript=transcript,
        )
        return self._cases.to_open(case)

    def to_note_proposal(
        self, proposal: Proposal, carries_on: Complaint | None, said: Sequence[Exchange]
    ) -> list[Write]:
        """`said` ends with this turn. It replaces the customer's notices that say no more than it does."""
        dispute = proposal.dispute
        assert dispute
        subjects = set(dispute.subjects)
        own = [c for c in self._cases.notices(proposal.account_id) if c.customer == proposal.customer]
        unmatched = _id_of(proposal.conversation_id, carries_on) if carries_on else ""
        covered = [c for c in own if c.id == unmatched or (_subjects(c) and _subjects(c) <= subjects)]
        if any(subjects < _subjects(case) for case in own):
            return self._to_end(covered, "It is part of another notice.", said[-1].at)
        case = replace(
            proposal.as_case(dispute.complained_at, list(said)),
            id=new_reference(NOTICE_PREFIX),
            kind="notice",
            severity="normal",
            summary=f"Not confirmed: {proposal.summary}",
            dispute=None,
            notice=Notice(
                times=dispute.complaint_times,
                right_amount=dispute.right_amount,
                deposit=dispute.deposit,
                is_handled=any(map(_is_handled, covered[:1])),
            ),
        )
        if not covered:
            return self._cases.to_open(case)
        first, *others = covered
        kept = {name: getattr(first, name) for name in ("id", "version", "assignee", "assignee_name")}
        ended = self._to_end(others, f"It is part of {first.id}.", said[-1].at)
        return [*self._cases.to_change(replace(case, **kept)), *ended]

    def to_clear(self, filed: Case, subjects: Sequence[str], notice_id: str = "") -> list[Write]:
        """Whichever holder complained. A notice stays for any of its payments that were not claimed."""
        claimed, ended, writes = set(subjects), [], list[Write]()
        for case in self._cases.notices(filed.account_id):
            assert case.notice
            was_listed = case.customer == filed.customer and not claimed.isdisjoint(case.notice.listed)
            rest = {subject: at for subject, at in case.notice.times.items() if subject not in claimed}
            if rest and len(rest) < len(case.notice.times) and len(writes) < _MOST_WRITES:
                trimmed = replace(case.notice, times=rest)
                summary = f"Not confirmed, and not part of {filed.id}: {', '.join(rest)}"
                writes += self._cases.to_change(replace(case, notice=trimmed, summary=summary))
            elif case.id == notice_id or was_listed or (case.notice.times and not rest):
                ended.append(case)
        return [*writes, *self._to_end(ended, f"Filed as {filed.id}.", filed.opened_at, len(writes))]

    def _to_end(self, cases: Sequence[Case], why: str, now: datetime, used: int = 0) -> list[Write]:
        """One that staff have worked on is kept as resolved, with their notes."""
        writes: list[Write] = []
        for case in cases:
            if used + len(writes) >= _MOST_WRITES:
                break
            if _is_handled(case):
                closed = replace(case, status="resolved", resolved_at=now, resolution=why)
                writes += self._cases.to_change(closed)
            else:
                writes += self._cases.to_forget(case)
        return writes


def _subjects(case: Case) -> set[str]:
    return set(case.notice.times if case.notice else ())


def _is_handled(case: Case) -> bool:
    return case.notice is not None and case.notice.is_handled


def _id_of(conversation_id: str, complaint: Complaint) -> str:
    digest = hashlib.sha256(f"{conversation_id} {complaint.at.timestamp()}".encode()).hexdigest()
    return f"{NOTICE_PREFIX}-{digest[:12].upper()}"
