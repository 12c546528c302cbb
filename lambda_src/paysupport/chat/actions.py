"""The customer's decision on a proposal. Confirming is the only way that a dispute is filed."""

from datetime import date

from msgspec.structs import replace

from paysupport.audit.events import DisputeDecided
from paysupport.bank.cases import filed_reply
from paysupport.bank.disputes import Proposal
from paysupport.chat.session import Session
from paysupport.ids import new_reference
from paysupport.refusal import Refusal
from paysupport.store.cases import Cases, dispute_lock
from paysupport.store.dynamo import ConditionFailed
from paysupport.wording.catalogue import Wording
from paysupport.wording.refusals import RefusalWords


class ActionWords(Wording):
    cancelled = "Cancelled. Nothing was filed."
    expired = "That proposal has expired, and nothing was filed. Ask me again."
    already_disputed = "That payment already has an open dispute."
    already_cancelled = "That proposal was cancelled, and nothing was filed."
    already_filed = "That dispute is already filed, as case {case}. A person can withdraw it."
    filed_elsewhere = (
        "This proposal is dropped, but the payment has an open dispute. A person can withdraw it."
    )
    replaced = "A newer proposal for that payment has replaced this one."


def confirm(session: Session, action_id: str) -> Proposal:
    """Files the dispute once, however often it is asked."""
    proposal = _find(session, action_id)
    if proposal.state == "pending":
        if session.now >= proposal.expires_at:
            raise Refusal("action_expired", ActionWords.expired())
        proposal = _decide(session, replace(proposal, state="confirmed", case_id=new_reference("CASE")))
    if proposal.state == "pending":  # so it was the payment's lock that stopped us
        raise Refusal("already_disputed", ActionWords.already_disputed())
    if proposal.state == "cancelled":
        raise Refusal("action_cancelled", ActionWords.already_cancelled())
    return proposal


def cancel(session: Session, action_id: str) -> Proposal:
    proposal = _find(session, action_id)
    if proposal.state == "pending":
        proposal = _decide(session, replace(proposal, state="cancelled"))
    if proposal.state == "confirmed":
        raise Refusal("action_confirmed", ActionWords.already_filed(case=proposal.case_id))
    if Cases(session.db).holder(dispute_lock(proposal.account_id, proposal.dispute.transaction_id)):
        raise Refusal("already_disputed", ActionWords.filed_elsewhere())
    return proposal


def reply_to(decided: Proposal, today: date) -> str:
    if decided.state == "confirmed":
        return filed_reply(decided.case_id, decided.dispute, today)
    return ActionWords.cancelled()


def _find(session: Session, action_id: str) -> Proposal:
    proposal = Cases(session.db).proposal(session.customer.sub, action_id)
    if proposal is None or not session.owns(proposal.account_id):
        raise Refusal("not_found", RefusalWords.no_such_action())
    if proposal.replaced:
        raise Refusal("action_cancelled", ActionWords.replaced())
    return proposal


def _decide(session: Session, decided: Proposal) -> Proposal:
    """The proposal as it then stands: if a racing request decided it first, that decision holds."""
    thread, dispute = session.conversations.thread(decided.conversation_id), decided.dispute
    trail = session.trail(decided.conversation_id, decided.account_id, thread.head if thread else None)
    filed = decided.state == "confirmed"
    event = DisputeDecided(
        action_id=decided.id,
        transaction_id=dispute.transaction_id,
        outcome=decided.state,
        reply=reply_to(decided, session.today),
        case_id=decided.case_id,
        late_notice=filed and dispute.late_notice,
        decision_due=dispute.decision_due.isoformat() if filed else "",
        resolution_due=dispute.resolution_due.isoformat() if filed else "",
    )
    cases = Cases(session.db)
    writes = [cases.to_decide(decided)]
    if filed:
        writes += cases.to_open(decided.as_case(session.now, thread.conversation.recent if thread else []))
    try:
        trail.append(event, alongside=writes)
    except ConditionFailed:
        return _find(session, decided.id)
    return decided
