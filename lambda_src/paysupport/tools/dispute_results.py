"""What a customer who asks for a dispute is told."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime, tzinfo
from typing import ClassVar

from msgspec.structs import replace

from paysupport.agent.results import FactSheet, Quoted
from paysupport.audit.gaps import Gap
from paysupport.bank.cases import DisputeReason, DisputeReasonWords, EarlierDispute, MissingDeposit
from paysupport.bank.complaints import Complaint
from paysupport.bank.disputes import MOST_PAYMENTS, Claim, Standing
from paysupport.bank.ledger import Transaction
from paysupport.bank.money import Money
from paysupport.tools.claims import DisputedCardWords
from paysupport.tools.lookup import NO_MONEY_MOVED, Payment, SearchWords, StatusWords
from paysupport.tools.wording import paragraphs, partial_note, sentences
from paysupport.wording.blocks import Block, Button, Row, button
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card
from paysupport.wording.spelling import spell_all, spell_range


class DisputeWords(Wording):
    payment_in = "the {amount} payment from {merchant} on {date}"
    payment_out = "the {amount} payment to {merchant} on {date}"
    with_reference = "{payment} ({reference})"
    summary = "Dispute {payment} ({reference}), because {why}."
    summary_of_part = (
        "Dispute {difference} of {payment} ({reference}), because the right amount was {other_amount}."
    )
    summary_of_deposit = (
        "Dispute {payment} ({reference}), because the right amount was {other_amount}, "
        "a difference of {difference}."
    )
    summary_of_several = (
        "Dispute {count} payments in one claim for {amount}: {payments}. The reason for each: {why}."
    )
    missing_deposit = "Open a claim for a missing deposit {amounts} {payer} {dates}."
    from_payer = "from {merchant}"
    dated = "dated {dates}"
    similar_deposit = "The account does show {payment}, so confirm only if you mean another."
    partly_refunded = "{amount} of it has been refunded."
    one_partly_refunded = "{amount} of {reference} has been refunded, and is left out."
    resolved_before = (
        "This was disputed before, as case {case}, which was resolved on {date}. "
        "Our team will see both, and can't repay the same money twice."
    )
    withdrawn_before = "This was disputed before, as case {case}, which was withdrawn on {date}."
    follows_report = "It follows your report, case {case}, and so is urgent."
    how_to_file = "Nothing is filed yet. Choose Confirm to file this dispute, or Cancel to drop it."
    already_open = "This payment already has an open dispute, case {case}:"
    deposit_already_open = "That deposit already has an open claim, case {case}."
    by_another_holder = "Another holder of this account filed it."
    no_charge = "This payment was {status}, so there is no charge to dispute:"
    refunded_in_full = "refunded in full"
    put_right = "The difference has already been refunded, so there is nothing left to dispute:"
    left_out_open = "Payment {reference} is left out, because it already has an open dispute, case {case}."
    left_out = "Payment {reference} is left out, because it was {status}."
    still_wrong = "If it still looks wrong, ask to talk to a person."
    one_at_a_time = (
        "I can set up one dispute at a time, so this leaves out {payment}. "
        "Once you have confirmed or canceled, ask me to dispute that one next."
    )
    deposit_next = "Once you have confirmed or canceled that, ask me about the missing deposit."
    choice = "Dispute {amount}, {merchant}, on {date}"
    together = "Dispute {payments} in one claim"
    not_filed = "Nothing is filed yet."
    look_again = "Give me the merchant, amount or date and I'll look again, or ask to talk to a person."
    by_name_alone = "I found no {search}, so I looked by name alone."
    which = "Which payment do you want to dispute?"
    reply_with_number = "Reply with its number."
    or_several = "To put several in one claim, give each number."
    too_many = "One claim can hold at most {count} payments."
    not_listed = "If it isn't listed, give me its merchant, amount or date."
    title_label = "Dispute"
    payments_label = "Payments"
    explanation = "I found the payment, and checked it for refunds and open disputes."
    deposit_explanation = "I looked for the deposit, and for an open claim about it."


def not_filed_yet(summary: str) -> str:
    return paragraphs(summary, DisputeWords.how_to_file())


def proposal_block(summary: str, *payments: Payment) -> Block:
    rows = [payment.row() for payment in payments]
    return Block(
        "proposal", not_filed_yet(summary), title=DisputeWords.title_label(), quote=summary, rows=rows
    )


def in_words(payment: Payment) -> str:
    message = DisputeWords[f"payment_{payment.direction}"]
    return message(amount=payment.amount, merchant=payment.merchant, date=payment.date)


def all_in_words(payments: Iterable[Transaction]) -> str:
    each = (DisputeWords.with_reference(payment=in_words(Payment.of(p)), reference=p.id) for p in payments)
    return spell_all(each)


def summary_of(claim: Claim, zone: tzinfo, similar: Sequence[Transaction] = ()) -> str:
    """`similar` is what came in that could be a missing deposit."""
    earlier = [*claim.earlier, *(old for each in claim.standings for old in each.earlier)]
    return sentences(
        _of_deposit(claim.deposit) if claim.deposit else _of_payments(claim),
        DisputeWords.similar_deposit(payment=all_in_words(similar[:1])) if similar else "",
        disputed_before(earlier, zone),
        DisputeWords.follows_report(case=claim.report.id) if claim.report else "",
    )


def disputed_before(earlier: Iterable[EarlierDispute], zone: tzinfo) -> str:
    """The latest of each kind, since one that was withdrawn must not hide one that was paid."""
    latest = {old.withdrawn: old for old in sorted(earlier, key=lambda old: old.closed_at)}
    return sentences(
        *(
            (DisputeWords.withdrawn_before if old.withdrawn else DisputeWords.resolved_before)(
                case=old.case_id, date=old.closed_at.astimezone(zone).date()
            )
            for old in latest.values()
        )
    )


def why_left_out(standing: Standing) -> str:
    payment = standing.payment
    if standing.open_case:
        return DisputeWords.left_out_open(reference=payment.id, case=standing.open_case)
    return DisputeWords.left_out(reference=payment.id, status=what_became_of(payment))


def what_became_of(payment: Transaction) -> str:
    """Of one that leaves nothing to dispute."""
    return (
        StatusWords[payment.status] if payment.status in NO_MONEY_MOVED else DisputeWords.refunded_in_full
    )()


def _of_payments(claim: Claim) -> str:
    why, first = DisputeReasonWords[claim.reason](), claim.standings[0]
    if len(claim.standings) > 1:
        amount = Money(sum(each.left.minor for each in claim.standings), first.left.currency)
        payments = all_in_words(each.payment for each in claim.standings)
        return sentences(
            DisputeWords.summary_of_several(
                count=len(claim.standings), amount=amount, payments=payments, why=why
            ),
            *(
                DisputeWords.one_partly_refunded(amount=each.refunded, reference=each.payment.id)
                for each in claim.standings
                if each.refunded.minor
            ),
        )
    message = DisputeWords.summary
    if claim.right_amount is not None:
        is_in = first.payment.direction == "in"
        message = DisputeWords.summary_of_deposit if is_in else DisputeWords.summary_of_part
    return sentences(
        message(
            payment=in_words(Payment.of(first.payment)),
            reference=first.payment.id,
            why=why,
            difference=first.at_stake(claim.right_amount),
            other_amount=claim.right_amount,
        ),
        DisputeWords.partly_refunded(amount=first.refunded) if first.refunded.minor else "",
    )


def _of_deposit(deposit: MissingDeposit) -> str:
    dates = spell_range(deposit.start, deposit.end) if deposit.start and deposit.end else ""
    return DisputeWords.missing_deposit(
        amounts=SearchWords.exactly(amount=deposit.claimed) if deposit.claimed.minor else "",
        payer=deposit.payer and DisputeWords.from_payer(merchant=deposit.payer),
        dates=dates and DisputeWords.dated(dates=dates),
    )


class _AboutOnePayment(FactSheet, kw_only=True):
    final: ClassVar[bool] = True

    payment: Payment
    buttons: Sequence[Button] = ()

    def suggestions(self) -> list[Button]:
        return list(self.buttons)

    def explain(self) -> str:
        return DisputeWords.explanation()


class Proposed(_AboutOnePayment, kw_only=True):
    """Its buttons lock a card."""

    proposal: Quoted
    others: Sequence[Payment] = ()  # in the same claim
    left_out: Quoted = Quoted("")

    def facts(self) -> list[Fact]:
        payments = [self.payment, *self.others]
        block = proposal_block(str(self.proposal), *payments)
        return [
            Fact(
                block.text,
                caveats=[str(self.left_out), DisputedCardWords.advice() if self.buttons else ""],
                references=[payment.reference for payment in payments],
                card=block,
                card_says_text=True,
            )
        ]


class NotDisputable(_AboutOnePayment, kw_only=True):
    case: str = ""  # the dispute that is already open
    by_another_holder: bool = False
    refunded: bool = False  # in full
    put_right: bool = False  # the part that was wrong is refunded

    def facts(self) -> list[Fact]:
        status = DisputeWords.refunded_in_full if self.refunded else StatusWords[self.payment.status]
        text = DisputeWords.put_right() if self.put_right else DisputeWords.no_charge(status=status())
        whose = DisputeWords.by_another_holder() if self.by_another_holder else ""
        return [
            Fact(
                DisputeWords.already_open(case=self.case) if self.case else text,
                lines=[self.payment.line()],
                caveats=[whose if self.case else DisputeWords.still_wrong()],
                references=[self.payment.reference],
                card=card("payments", title=DisputeWords.payments_label(), rows=[self.payment.row()]),
            )
        ]


class NoneDisputable(FactSheet, kw_only=True):
    final: ClassVar[bool] = True

    payments: list[NotDisputable]

    def facts(self) -> list[Fact]:
        return [fact for each in self.payments for fact in each.facts()]

    def explain(self) -> str:
        return DisputeWords.explanation()


class NextInLine(_AboutOnePayment, kw_only=True):
    """A reply has one proposal to confirm, so a second has to wait, or join it by a button."""

    def facts(self) -> list[Fact]:
        text = DisputeWords.one_at_a_time(payment=in_words(self.payment))
        return [Fact(text, references=[self.payment.reference])]


class AboutADeposit(FactSheet, kw_only=True):
    final: ClassVar[bool] = True

    proposal: Quoted = Quoted("")
    told: Quoted = Quoted("")  # why there is none

    def facts(self) -> list[Fact]:
        if not self.proposal:
            return [Fact(str(self.told))]
        block = proposal_block(str(self.proposal))
        return [Fact(block.text, card=block, card_says_text=True)]

    def explain(self) -> str:
        return DisputeWords.deposit_explanation()


class Candidates(FactSheet, kw_only=True):
    final: ClassVar[bool] = True

    candidates: list[Payment]
    more: bool
    searched: Quoted
    near: bool = False  # nothing fitted every clue, so these fit the merchant alone
    read_back_to: date | None = None
    too_many: bool = False  # were asked for in one claim
    reason: DisputeReason = "other"
    not_found: Quoted = Quoted("")  # the searches for others that the customer named
    part: float | None = None  # of whichever they choose

    def facts(self) -> list[Fact]:
        if not self.candidates:
            none = sentences(SearchWords.none(search=self.searched), DisputeWords.not_filed())
            return [Fact(none, caveats=[partial_note(self.read_back_to), DisputeWords.look_again()])]
        return [
            Fact(
                sentences(
                    DisputeWords.by_name_alone(search=self.searched) if self.near else "",
                    SearchWords.none(search=self.not_found) if self.not_found else "",
                    DisputeWords.too_many(count=MOST_PAYMENTS) if self.too_many else "",
                    DisputeWords.which(),
                ),
                lines=[payment.line() for payment in self.candidates],
                caveats=[
                    DisputeWords.reply_with_number(),
                    DisputeWords.or_several() if self.candidates[1:] else "",
                    DisputeWords.not_listed() if self.more else "",
                    DisputeWords.not_filed(),
                ],
                references=[payment.reference for payment in self.candidates],
                card=card(
                    "choices",
                    title=DisputeWords.payments_label(),
                    rows=[self._row(p) for p in self.candidates],
                ),
            )
        ]

    def _row(self, payment: Payment) -> Row:
        """Tapping it chooses it."""
        label = DisputeWords.choice(amount=payment.amount, merchant=payment.merchant, date=payment.date)
        choice = button(
            label, "propose_dispute", reason=self.reason, reference=payment.reference, part=self.part
        )
        return replace(payment.row(), ask=choice)

    def explain(self) -> str:
        return SearchWords.explanation(search=self.searched)

    @property
    def gap(self) -> Gap | None:
        return None if self.candidates else "no_record"

    def complaint(self, at: datetime) -> Complaint:
        listed = [payment.reference for payment in self.candidates]
        is_open_ended = self.more or self.near or bool(self.not_found) or not listed
        return Complaint(at=at, last_at=at, reason=self.reason, listed=listed, is_open_ended=is_open_ended)
