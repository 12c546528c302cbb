"""Withdrawing a dispute, which closes its case once no provisional credit is left to take back."""

from collections.abc import Mapping
from typing import ClassVar

from msgspec import to_builtins

from paysupport.actions.offers import Offered, OfferWords, not_offered
from paysupport.actions.terms import Filing, Outdated, Progress, Terms
from paysupport.agent.results import Quoted, Result
from paysupport.agent.tools import acting_tool
from paysupport.bank.cases import Case, Dispute
from paysupport.bank.course_steps import Proceeding, notice_of_reversal
from paysupport.bank.proposals import Proposal
from paysupport.bank.search import Search
from paysupport.bank.words import words
from paysupport.store.cases import Cases
from paysupport.store.desk_requests import AlreadyProposed
from paysupport.tools.claims import ClaimReader
from paysupport.tools.context import Context
from paysupport.tools.dispute_results import all_in_words
from paysupport.tools.lookup import Merchant, Reference
from paysupport.tools.wording import sentences
from paysupport.wording.blocks import Button, Lookup
from paysupport.wording.catalogue import Wording

_CHOICES = 6


class WithdrawalWords(Wording):
    title_label = "Withdraw a dispute"
    confirm_label = "Withdraw dispute"
    summary = "Withdraw your dispute of {payments}, case {case}. We will stop looking into it."
    a_deposit = "a missing deposit"
    credit_goes = "Any provisional credit for it will be taken back."
    due_again = "You will have to pay the amount that was in dispute."
    done = "Your dispute, case {case}, is withdrawn."
    closed = "Case {case} has already been closed, so there is nothing to withdraw."
    concluded = "Case {case} has already been decided or withdrawn, so there is nothing to withdraw."
    none = "You have no open dispute on this account to withdraw."
    not_yours = "Case {case} was filed by another holder of this account, and only they can withdraw it."
    no_match = "I found no open dispute of yours that fits that."
    which = "Which dispute do you want to withdraw?"
    choice = "Withdraw {case}, about {payments}"
    several = "{count} payments"


class WithdrawDispute(Terms, frozen=True, kw_only=True):
    kind: ClassVar[str] = "withdraw_dispute"

    case_id: str

    def file(self, context: Context, proposal: Proposal, answers: Mapping[str, str]) -> Filing:
        cases = Cases(context.desk.db)
        case = cases.case(proposal.customer, self.case_id)
        assert case and case.dispute
        if why := _too_late(case, case.dispute):
            raise Outdated(why)
        on = Proceeding(case, context.now, context.settings)
        on.withdraw()
        case, _ = on.finish()
        return Filing(case, cases.to_change(case))

    def progress(self, context: Context, proposal: Proposal, case: Case) -> Progress:
        assert case.dispute
        return Progress(
            sentences(WithdrawalWords.done(case=case.id), notice_of_reversal(case.dispute)), "succeeded"
        )


@acting_tool
def withdraw_dispute(
    context: Context, account_id: str, reference: Reference = "", merchant: Merchant = ""
) -> Result:
    """Drop a filed dispute."""
    reader = ClaimReader(context, account_id)
    disputes = [(case, case.dispute) for case in context.desk.cases(account_id) if case.dispute]
    named = [each for each in disputes if _is_named(reader, *each, reference, merchant)]
    running = [each for each in disputes if not _too_late(*each)]
    meant = [each for each in named if each in running]
    if len(meant) == 1:
        return _offer(reader, *meant[0])
    if named and not meant and (reference or merchant):
        return not_offered(_too_late(*named[0]))
    if running:
        told = sentences("" if meant else WithdrawalWords.no_match(), WithdrawalWords.which())
        return not_offered(told, *(_choice(reader, *each) for each in (meant or running)[:_CHOICES]))
    others = (WithdrawalWords.not_yours(case=case_id) for case_id in context.desk.others_disputes(account_id))
    return not_offered(sentences(WithdrawalWords.none(), *others))


def _too_late(case: Case, dispute: Dispute) -> str:
    if case.status != "open":
        return WithdrawalWords.closed(case=case.id)
    return "" if dispute.is_being_reviewed else WithdrawalWords.concluded(case=case.id)


def _is_named(reader: ClaimReader, case: Case, dispute: Dispute, reference: str, merchant: str) -> bool:
    """People give a case's number without its prefix, and models give it as the merchant."""
    if not (reference or merchant):
        return True
    if words(case.id)[-1] in words(f"{reference} {merchant}"):
        return True
    if dispute.deposit:
        return not reference and not set(words(merchant)).isdisjoint(
            ["deposit", *words(dispute.deposit.payer)]
        )
    search = Search(reference=reference) if reference else Search(term=merchant)
    return any(p.id == reference or search.matches(p) for p in reader.payments(dispute.transaction_ids))


def _about(reader: ClaimReader, dispute: Dispute) -> str:
    return all_in_words(reader.payments(dispute.transaction_ids)) or WithdrawalWords.a_deposit()


def _choice(reader: ClaimReader, case: Case, dispute: Dispute) -> Button:
    count = len(dispute.transaction_ids)
    about = WithdrawalWords.several(count=count) if count > 1 else _about(reader, dispute)
    lookup = Lookup(withdraw_dispute.name, {"reference": case.id}, case.account_id)
    return Button(WithdrawalWords.choice(case=case.id, payments=about), lookup)


def _offer(reader: ClaimReader, case: Case, dispute: Dispute) -> Result:
    title = WithdrawalWords.title_label()
    cost = WithdrawalWords.due_again if dispute.rule == "regulation_z" else WithdrawalWords.credit_goes
    try:
        proposal = reader.context.desk.propose_action(
            kind=WithdrawDispute.kind,
            account_id=case.account_id,
            terms=to_builtins(WithdrawDispute(case_id=case.id)),
            subject=f"withdrawal of {case.id}",
            summary=sentences(
                WithdrawalWords.summary(payments=_about(reader, dispute), case=case.id), cost()
            ),
            title=title,
            confirm_label=WithdrawalWords.confirm_label(),
        )
    except AlreadyProposed:
        return not_offered(OfferWords.one_at_a_time(title=title))
    return Offered(title=title, proposal=Quoted(proposal.summary), confirm_label=proposal.confirm_label)
