"""The result of `review_charges`, and its wording."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct

from paysupport.agent.results import FactSheet
from paysupport.bank.money import Money
from paysupport.bank.periods import Period
from paysupport.tools.forecast_words import AskAheadWords
from paysupport.tools.lookup import Payment
from paysupport.tools.wording import partial_note
from paysupport.wording.blocks import Button, button
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card
from paysupport.wording.spelling import capitalised, spell_all, spell_percent


class TopicWords(Wording):
    duplicates = "possible duplicate charges"
    price_rises = "price rises"
    recurring = "regular payments"
    fees = "fees"
    conversions = "currency conversions"


class CadenceWords(Wording):
    weekly = "weekly"
    every_other_week = "every other week"
    twice_a_month = "twice a month"
    monthly = "monthly"
    quarterly = "quarterly"
    yearly = "yearly"


class ReviewWords(Wording):
    none = "I found no {topic} {period}."
    heading = "{topic} {period}:"
    heading_with_total = "{topic} {period}, {amount} in all:"
    cut_short = "There are {count} {topic} in all; I have left out the rest."
    duplicate = "{merchant} charged {amount} on {date} ({reference}) and again {again} ({other_reference})"
    same_day = "the same day"
    later_day = "on {date}"
    duplicate_label = "Also charged {date} ({reference})"
    can_dispute = "If you were charged twice for one purchase, I can help you dispute it."
    price_rise = "{merchant} went from {other_amount} to {amount} on {date}, up {difference} {share}"
    price_rise_label = "Up {difference} from {other_amount}"
    regular = "{merchant}: {amount} {cadence}, next expected around {date}"
    regular_label = "{cadence}, next around {date}"
    varying = "{merchant}: {cadence}, most recently {amount}, next expected around {date}"
    varying_label = "{cadence}, amount varies, next around {date}"
    conversion = "{date}: {merchant}, {other_amount} converted to {amount} {at_rate}"
    conversion_label = "Converted from {other_amount} {at_rate}"
    at_rate = "at a rate of {rate}"
    fee = "{date}: {merchant}, {amount} {pending}"
    pending = "(pending)"
    fee_with_cause = "{line}, {cause}"
    cause = "for {merchant}, {amount}, on {date}"
    explanation = "I went through this account's charges, looking for {topic}."


class AskOfChargesWords(Wording):
    """Buttons, worded as the customer would ask."""

    dispute = "I was charged twice: dispute {reference}"
    price_rises = "Have any prices gone up?"


class Finding(Struct, frozen=True, kw_only=True):
    payment: Payment  # the one that "the second one" means

    def line(self) -> str:
        raise NotImplementedError

    def note(self) -> str:
        """What the line says beyond the payment itself, for its row in a table."""
        raise NotImplementedError

    def _word(self, message: Wording, **values: object) -> str:
        paid = self.payment
        return message(**{"merchant": paid.merchant, "amount": paid.amount, "date": paid.date, **values})


class Duplicate(Finding, frozen=True, kw_only=True):
    earlier: Payment

    def line(self) -> str:
        again, first = self.payment, self.earlier
        return self._word(
            ReviewWords.duplicate,
            date=first.date,
            reference=first.reference,
            again=self._word(ReviewWords.same_day if again.date == first.date else ReviewWords.later_day),
            other_reference=again.reference,
        )

    def note(self) -> str:
        return ReviewWords.duplicate_label(date=self.earlier.date, reference=self.earlier.reference)


class PriceRise(Finding, frozen=True, kw_only=True):
    old_price: Money
    increase: Money
    increase_percent: int | None

    def line(self) -> str:
        share = spell_percent(self.increase_percent)
        return self._word(
            ReviewWords.price_rise, other_amount=self.old_price, difference=self.increase, share=share
        )

    def note(self) -> str:
        return ReviewWords.price_rise_label(difference=self.increase, other_amount=self.old_price)


class Regular(Finding, frozen=True, kw_only=True):
    cadence: str
    amount_varies: bool
    next_on: date  # an estimate from the pattern so far

    def line(self) -> str:
        message = ReviewWords.varying if self.amount_varies else ReviewWords.regular
        return self._word(message, cadence=self.cadence, date=self.next_on)

    def note(self) -> str:
        message = ReviewWords.varying_label if self.amount_varies else ReviewWords.regular_label
        return message(cadence=self.cadence, date=self.next_on)


class Conversion(Finding, frozen=True, kw_only=True):
    original: Money
    exchange_rate: str

    def line(self) -> str:
        return self._word(ReviewWords.conversion, other_amount=self.original, at_rate=self._at_rate())

    def note(self) -> str:
        return ReviewWords.conversion_label(other_amount=self.original, at_rate=self._at_rate())

    def _at_rate(self) -> str:
        return self.exchange_rate and ReviewWords.at_rate(rate=self.exchange_rate)


class Fee(Finding, frozen=True, kw_only=True):
    cause: Payment | None

    def line(self) -> str:
        line = self._word(
            ReviewWords.fee, pending=ReviewWords.pending() if self.payment.status == "pending" else ""
        )
        return ReviewWords.fee_with_cause(line=line, cause=self.note()) if self.cause else line

    def note(self) -> str:
        cause = self.cause
        return (
            ReviewWords.cause(merchant=cause.merchant, amount=cause.amount, date=cause.date) if cause else ""
        )


class Section(Struct, frozen=True, kw_only=True):
    topic: str  # a plural noun, such as "price rises"
    period: Period | None
    count: int  # found, which may be more than are listed
    findings: Sequence[Finding]
    totals: list[Money] = []  # one for each currency

    def fact(self, partial: str) -> Fact:
        period = self.period.spelled() if self.period else ""
        if not self.count:
            return Fact(ReviewWords.none(topic=self.topic, period=period), caveats=[partial])
        heading = ReviewWords.heading_with_total if self.totals else ReviewWords.heading
        rows = [finding.payment.row(capitalised(finding.note())) for finding in self.findings]
        return Fact(
            capitalised(heading(topic=self.topic, period=period, amount=spell_all(self.totals))),
            lines=[finding.line() for finding in self.findings],
            caveats=[
                ReviewWords.cut_short(count=self.count, topic=self.topic) if len(rows) < self.count else "",
                ReviewWords.can_dispute() if any(isinstance(f, Duplicate) for f in self.findings) else "",
                partial,
            ],
            references=[finding.payment.reference for finding in self.findings],
            card=card("payments", title=capitalised(self.topic), rows=rows),
        )


class ChargeReview(FactSheet, kw_only=True):
    sections: list[Section]
    read_back_to: date | None

    def facts(self) -> list[Fact]:
        return [section.fact(partial_note(self.read_back_to)) for section in self.sections]

    def suggestions(self) -> list[Button]:
        findings = [finding for section in self.sections for finding in section.findings]
        topics = {section.topic for section in self.sections}
        buttons = []
        if twice := next((each for each in findings if isinstance(each, Duplicate)), None):
            buttons.append(Button(AskOfChargesWords.dispute(reference=twice.payment.reference)))
        if risen := next((each.payment.merchant for each in findings if isinstance(each, PriceRise)), None):
            buttons.append(
                button(AskAheadWords.next_payment(merchant=risen), "get_forecast", merchant=str(risen))
            )
        if any(isinstance(each, Regular) for each in findings):
            buttons.append(button(AskAheadWords.bills(), "get_forecast"))
        if TopicWords.recurring() not in topics:
            buttons.append(button(AskAheadWords.subscriptions(), "review_charges", focus="recurring"))
        elif TopicWords.price_rises() not in topics:
            buttons.append(button(AskOfChargesWords.price_rises(), "review_charges", focus="price_rises"))
        return buttons[:3]

    def explain(self) -> str:
        return ReviewWords.explanation(topic=spell_all(section.topic for section in self.sections))
