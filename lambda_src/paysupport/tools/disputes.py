"""Proposing a dispute. Only the customer's own confirm request can file it."""

from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Annotated

from msgspec import Meta, structs

from paysupport.agent.results import Quoted, Result
from paysupport.agent.tools import NOT_OFFERED, acting_tool
from paysupport.bank.cases import DisputeReason, MissingDeposit
from paysupport.bank.disputes import MOST_PAYMENTS, Standing
from paysupport.bank.ledger import Transaction
from paysupport.bank.money import Money
from paysupport.bank.proposals import Proposal
from paysupport.tools.claims import ClaimReader
from paysupport.tools.context import Context
from paysupport.tools.dispute_results import (
    AboutADeposit,
    Candidates,
    DisputeWords,
    NextInLine,
    NoneDisputable,
    NotDisputable,
    Proposed,
    summary_of,
    why_left_out,
)
from paysupport.tools.dispute_search import Description, is_nothing
from paysupport.tools.lookup import NO_MONEY_MOVED, Amount, Clue, Payment, PeriodName
from paysupport.tools.reading import resolve_period
from paysupport.tools.wording import safe_name, sentences
from paysupport.wording.blocks import Button, button
from paysupport.wording.spelling import spell_all

_LONGEST_LIST = 300  # of a button's argument
References = Annotated[str, Meta(max_length=_LONGEST_LIST), Clue.REFERENCE, Clue.SEVERAL]
Merchants = Annotated[str, Meta(max_length=200), Clue.NAME, Clue.SEVERAL]
RightAmount = Annotated[float, Meta(ge=0, lt=1e15), Clue.RIGHT_AMOUNT]


@acting_tool
def propose_dispute(
    context: Context,
    account_id: str,
    reason: Annotated[DisputeReason, Clue.DISPUTE_REASON] = "other",
    reference: References = "",
    merchant: Merchants = "",
    amount: Amount | None = None,
    period: PeriodName = "",
    latest: Annotated[bool, Clue.LATEST] = False,
    right_amount: RightAmount | None = None,
    every: Annotated[bool, Clue.EVERY, NOT_OFFERED] = False,
    part: Annotated[Amount | None, NOT_OFFERED] = None,  # of the charge, when only that much is disputed
) -> Result:
    """Dispute charges or a missing deposit."""
    reader = ClaimReader(context, account_id)
    if right_amount == amount or reason in ("not_recognised", "duplicate"):
        right_amount = None
    if reason == "missing_deposit" and not (amount and right_amount):
        return _missing_deposit(reader, amount or right_amount, merchant, period)
    described = Description(
        context=context,
        account_id=account_id,
        reason="wrong_amount" if right_amount or part else reason,
        reference=reference,
        merchant=merchant,
        amount=amount,
        period=period,
        latest=latest,
        every=every and not (right_amount or part),
    )
    if amount and right_amount:
        found, right_amount = _either_way_round(described, amount, right_amount)
    else:
        found = described.payments()
    if isinstance(found, Candidates):
        return structs.replace(found, part=part)
    if part and found[0].direction == "out":
        right_amount = max(0.0, float(abs(found[0].amount).decimal - Decimal(str(part))))
    return _propose(reader, found, described.reason, right_amount)


def _either_way_round(
    described: Description, amount: float, right: float
) -> tuple[list[Transaction] | Candidates, float]:
    """A customer complains of paying too much or of receiving too little, whichever figure comes first."""
    low, high = sorted((amount, right))
    readings = [
        (replace(described, amount=high, direction="out"), low),
        (replace(described, amount=low, direction="in"), high),
    ]
    for reading, other in readings if amount > right else reversed(readings):
        if not is_nothing(found := reading.payments()):
            return found, other
    return described.payments(), right


def _propose(
    reader: ClaimReader, payments: list[Transaction], reason: DisputeReason, right_amount: float | None
) -> Result:
    desk = reader.context.desk
    right = _money(right_amount, payments[0].amount.currency) if len(payments) == 1 else None
    standings = reader.standings(payments)
    free = [each for each in standings if each.at_stake(right).minor and not each.open_case]
    if not free:
        refused = [_not_disputable(reader, each) for each in standings]
        return refused[0] if len(refused) == 1 else NoneDisputable(payments=refused)
    claim = reader.claim(reason, free, right)
    first, *others = (Payment.of(each.payment) for each in free)
    # The same payments again, even for another reason, are the same proposal.
    if (made := desk.proposal) and not _is_of(made, claim.account_id, claim.subjects):
        return NextInLine(payment=first, buttons=_together(made, claim.account_id, claim.subjects, reason))
    # Read first: a read that failed after the proposal would leave a Confirm with nothing shown.
    buttons = reader.lock_buttons((made or claim).reason, payments)
    proposal = made or desk.propose_claim(claim, summary_of(claim, reader.context.settings.zone))
    return Proposed(
        payment=first,
        others=others,
        proposal=Quoted(proposal.summary),
        left_out=Quoted(sentences(*(why_left_out(each) for each in standings if each not in free))),
        buttons=buttons,
    )


def _not_disputable(reader: ClaimReader, standing: Standing) -> NotDisputable:
    payment = Payment.of(standing.payment)
    if payment.status in NO_MONEY_MOVED:
        return NotDisputable(payment=payment)
    if case_id := standing.open_case:
        return NotDisputable(payment=payment, case=case_id, by_another_holder=not reader.is_own(case_id))
    return NotDisputable(
        payment=payment, refunded=not standing.left.minor, put_right=bool(standing.left.minor)
    )


def _is_of(made: Proposal, account_id: str, subjects: list[str]) -> bool:
    return made.account_id == account_id and made.dispute is not None and made.dispute.subjects == subjects


def _together(made: Proposal, account_id: str, subjects: list[str], reason: DisputeReason) -> list[Button]:
    """For a model that made a call for each payment."""
    if (
        not made.dispute
        or made.dispute.right_amount
        or (made.account_id, made.reason) != (account_id, reason)
    ):
        return []
    both = list(dict.fromkeys([*made.dispute.transaction_ids, *subjects]))
    if len(both) > MOST_PAYMENTS or len(listed := ", ".join(both)) > _LONGEST_LIST:
        return []
    label = DisputeWords.together(payments=spell_all(both))
    return [button(label, propose_dispute.name, reason=reason, reference=listed)]


def _missing_deposit(reader: ClaimReader, amount: float | None, payer: str, period: str) -> Result:
    context, currency = reader.context, reader.account.currency if reader.account else "USD"
    when = resolve_period(context, period) if period.strip() else None
    deposit = MissingDeposit(
        amount=_money(amount, currency) or Money(0, currency),
        payer=str(safe_name(payer)),
        start=when.start if when else None,
        end=when.end if when and when.start else None,
    )
    lock = reader.locks([deposit.subject])[deposit.subject]
    if lock.open_case:
        whose = "" if reader.is_own(lock.open_case) else DisputeWords.by_another_holder()
        return AboutADeposit(
            told=Quoted(
                sentences(
                    DisputeWords.deposit_already_open(case=lock.open_case), whose, DisputeWords.still_wrong()
                )
            )
        )
    if (made := context.desk.proposal) and not _is_of(made, reader.account_id, [deposit.subject]):
        return AboutADeposit(told=Quoted(DisputeWords.deposit_next()))
    similar = reader.deposits_like(deposit)
    deposit = structs.replace(deposit, similar=[each.id for each in similar])
    claim = reader.claim("missing_deposit", deposit=deposit, earlier=lock.earlier)
    proposal = made or context.desk.propose_claim(claim, summary_of(claim, context.settings.zone, similar))
    return AboutADeposit(proposal=Quoted(proposal.summary))


def _money(amount: float | None, currency: str) -> Money | None:
    with suppress(ValueError):  # it has more decimal places than the currency
        return Money.parse(Decimal(str(amount)), currency) if amount else None
    return None
