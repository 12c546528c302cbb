"""The result of `get_forecast`."""

from datetime import date
from typing import Literal

from msgspec import Struct

from paysupport.agent.results import FactSheet, Quoted
from paysupport.bank.forecast import DayEnd, Verdict
from paysupport.bank.money import Money
from paysupport.tools.forecast_chart import Step, chart
from paysupport.tools.forecast_outlook import Obstacle
from paysupport.tools.forecast_words import AskAheadWords, ForecastWords
from paysupport.tools.wording import sentences
from paysupport.wording.blocks import Block, Button, button
from paysupport.wording.facts import Fact, card


class Cover(Struct, frozen=True, kw_only=True):
    """Whether a sum can be paid on a day."""

    verdict: Verdict
    amount: Money
    date: date
    merchant: Quoted  # empty unless it is one of the regular bills
    left: Money  # at the end of that day
    lowest_after: DayEnd
    short_before: DayEnd | None

    def say(self) -> str:
        low, before = self.lowest_after, self.short_before
        verdict = ForecastWords[f"bill_{self.verdict}" if self.merchant else self.verdict](
            amount=self.amount,
            merchant=self.merchant,
            date=self.date,
            other_amount=self.left,
            difference=abs(self.left if self.verdict == "short" else low.balance),
            end=low.date,
        )
        falls_further = self.verdict == "covered" and low.date != self.date
        return sentences(
            verdict,
            ForecastWords.lowest_after(amount=low.balance, date=low.date) if falls_further else "",
            ForecastWords.short_before(amount=before.balance, date=before.date) if before else "",
        )


class Unscheduled(Struct, frozen=True, kw_only=True):
    """A name that matches nothing expected."""

    why: Literal["stopped", "irregular", "unknown", "extra"]
    name: Quoted
    amount: Money | None = None  # of the latest such payment
    paid_on: date | None = None

    def say(self) -> str:
        return ForecastWords[self.why](name=self.name, amount=self.amount, date=self.paid_on)


class Working(Struct, frozen=True, kw_only=True):
    until: date
    bills: Money | None
    income: Money | None
    steps: list[Step]
    unlisted: int = 0
    opening: Money | None = None
    days: list[DayEnd] = []

    def summary(self) -> str:
        if self.bills and self.income:
            message = ForecastWords.totals
        elif self.bills or self.income:
            message = ForecastWords.only_bills if self.bills else ForecastWords.only_income
        else:
            message = ForecastWords.nothing
        totals = message(end=self.until, amount=self.bills or self.income, other_amount=self.income)
        if not (self.days and self.steps):
            return totals
        low = min(self.days, key=lambda day: day.balance.minor)
        if short := next((day for day in self.days if day.balance.minor < 0), None):
            return sentences(
                ForecastWords.shortfall(start=short.date, amount=low.balance, date=low.date), totals
            )
        return sentences(totals, ForecastWords.lowest(amount=low.balance, date=low.date))

    def fact(self, lead: str, caveats: list[str]) -> Fact:
        return Fact(
            sentences(lead, ForecastWords.opening(amount=self.opening) if self.opening else ""),
            lines=[step.line() for step in self.steps],
            caveats=[ForecastWords.cut_short(count=self.unlisted) if self.unlisted else "", *caveats],
            card=self._card(),
        )

    def _card(self) -> Block | None:
        if not self.steps:
            return None
        if self.opening:
            return chart(self.opening, self.days, self.steps)
        return card("payments", title=ForecastWords.list_label(), rows=[step.row() for step in self.steps])


class Forecast(FactSheet, kw_only=True):
    cover: Cover | None
    asked_about: list[Step]  # the next of each payment that was named
    asks_only_when: bool
    held: Step | None  # the latest of the named bill, if it is pending
    unscheduled: Unscheduled | None
    has_pay: bool
    no_payday: bool  # it was asked about, and there is none
    working: Working
    obstacle: Obstacle | None
    stale_since: date | None
    seen_from: date | None
    furthest: date | None  # set when a later day was asked for
    relies_on: Step | None
    late_income: list[Step]

    def facts(self) -> list[Fact]:
        """The first answers the question whole, since a model may pick no other."""
        if self.obstacle == "old_records":
            return [Fact(ForecastWords.old_records(date=self.stale_since))]
        why_not = ForecastWords[self.obstacle](date=self.stale_since) if self.obstacle else ""
        verdict, timing, caveats = (
            self.cover.say() if self.cover else why_not,
            self._timing(),
            self._caveats(),
        )
        if self.asks_only_when:
            answer = Fact(sentences(timing, verdict), caveats=caveats)
            if not (self.asked_about and self.working.steps):
                return [answer]
            return [answer, self.working.fact(self.working.summary(), caveats)]
        lead = sentences(verdict, timing, "" if self.cover else self.working.summary())
        return [self.working.fact(lead, caveats)]

    def suggestions(self) -> list[Button]:
        if self.obstacle == "borrowed":
            return [button(AskAheadWords.due(), "get_account_details", topic="due")]
        asks_of_pay = any(step.direction == "in" for step in self.asked_about)
        buttons = []
        if self.asked_about or self.cover or self.unscheduled:
            buttons.append(button(AskAheadWords.bills(), "get_forecast"))
        if self.has_pay and not asks_of_pay:
            buttons.append(button(AskAheadWords.paycheck(), "get_forecast", merchant="paycheck"))
        for step in self.asked_about[:1]:
            label = AskAheadWords.past_payments(merchant=step.merchant)
            buttons.append(button(label, "list_transactions", merchant=str(step.merchant)))
        buttons.append(button(AskAheadWords.subscriptions(), "review_charges", focus="recurring"))
        return buttons[:3]

    def explain(self) -> str:
        return ForecastWords.explanation()

    def _timing(self) -> str:
        return sentences(
            ForecastWords.no_payday() if self.no_payday else "",
            self.unscheduled.say() if self.unscheduled else "",
            self.held.worded(ForecastWords.held) if self.held else "",
            *(
                step.worded(ForecastWords[f"{'late' if step.late else 'next'}_{step.direction}"])
                for step in self.asked_about
            ),
        )

    def _caveats(self) -> list[str]:
        is_stale = self.stale_since and not self.obstacle
        return [
            ForecastWords.too_far(date=self.furthest) if self.furthest else "",
            ForecastWords.estimate(),
            self.relies_on.worded(ForecastWords.relies_on) if self.relies_on else "",
            ForecastWords.stale(date=self.stale_since) if is_stale else "",
            ForecastWords.thin(date=self.seen_from) if self.seen_from else "",
            *(step.worded(ForecastWords.not_counted) for step in self.late_income),
        ]
