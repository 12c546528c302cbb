"""The balance over a period."""

from datetime import date
from functools import partial
from itertools import islice
from typing import Literal

from msgspec import Struct

from paysupport.agent.results import FactSheet
from paysupport.agent.tools import tool
from paysupport.bank.ledger import Balance
from paysupport.bank.money import Money
from paysupport.bank.periods import Period, ending_on
from paysupport.bank.spending import percent
from paysupport.tools.context import Context
from paysupport.tools.lookup import PeriodName
from paysupport.tools.reading import resolve_period
from paysupport.tools.wording import ReadingWords, partial_note, sentences
from paysupport.wording.blocks import Row
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card
from paysupport.wording.spelling import spell_date, spell_percent

_DEFAULT_PERIOD = "last_12_months"
Basis = Literal["current", "available"]


class HistoryWords(Wording):
    none = "I have no record of your balance {period}."
    steady = "Your end-of-day balance {period} was {amount}, going by my record of {date}."
    high = "Your highest end-of-day balance {period} was {point}."
    high_brief = "Your highest was {point}."
    low = "Your lowest end-of-day balance {period} was {point}."
    low_brief = "Your lowest was {point}."
    closing = "Your last end-of-day balance {period} was {amount}."
    closing_brief = "The balance ended that period at {amount}."
    point = "{amount} on {date}"
    carried_point = "{amount}, carried over from {date}"
    current = "current balance"
    available = "available balance"
    latest = "As of {date}, your {balance} is {amount}."
    latest_equal = "As of {date}, your {balance} is {amount}, which matches that high."
    latest_below = "As of {date}, your {balance} is {amount}, which is {difference} {share} below that high."
    latest_above = "As of {date}, your {balance} is {amount}, which is {difference} {share} above that high."
    title_label = "Balance {period}"
    high_label = "Highest"
    low_label = "Lowest"
    latest_label = "Latest, for comparison"
    explanation = "I went through this account's end-of-day balances {period}."


class Point(Struct, frozen=True):
    balance: Money
    on: date


class BalanceHistory(FactSheet, kw_only=True):
    period: Period
    basis: Basis | None = None  # which balance every figure here is
    high: Point | None = None
    low: Point | None = None
    closing: Point | None = None  # the last one known by the period's end
    latest: Point | None = None
    latest_against_high: Literal["below", "above", "equal"] | None = None
    gap_to_high: Money | None = None
    gap_percent: int | None = None
    records_start: date | None = None  # set when that is after the period's start
    read_back_to: date | None = None

    def facts(self) -> list[Fact]:
        period, high, low, closing = self.period.spelled(), self.high, self.low, self.closing
        if not (high and low and closing):
            return [Fact(sentences(HistoryWords.none(period=period), self._latest(HistoryWords.latest)))]
        starts = ReadingWords.records_start(date=self.records_start) if self.records_start else ""
        fact = partial(Fact, caveats=[starts, partial_note(self.read_back_to)])
        if high.balance == low.balance:
            steady = HistoryWords.steady(period=period, amount=high.balance, date=closing.on)
            return [fact(sentences(steady, self._latest(HistoryWords.latest)))]

        against_high = self._latest(HistoryWords[f"latest_{self.latest_against_high}"])
        facts = [
            fact(
                sentences(HistoryWords.high(period=period, point=self._spell(high)), against_high),
                brief=sentences(HistoryWords.high_brief(point=self._spell(high)), against_high),
                card=card(
                    "figures", title=HistoryWords.title_label(period=self.period.label), rows=self._rows()
                ),
            ),
            fact(
                HistoryWords.low(period=period, point=self._spell(low)),
                brief=HistoryWords.low_brief(point=self._spell(low)),
            ),
        ]
        if closing != self.latest:
            ended = HistoryWords.closing(period=period, amount=closing.balance)
            facts.append(fact(ended, brief=HistoryWords.closing_brief(amount=closing.balance)))
        return facts

    def explain(self) -> str:
        return HistoryWords.explanation(period=self.period.spelled())

    def _spell(self, point: Point) -> str:
        message = HistoryWords.point if point.on in self.period else HistoryWords.carried_point
        return message(amount=point.balance, date=point.on)

    def _latest(self, message: Wording) -> str:
        if self.latest is None or self.basis is None:
            return ""
        return message(
            date=self.latest.on,
            balance=HistoryWords[self.basis](),
            amount=self.latest.balance,
            difference=self.gap_to_high,
            share=spell_percent(self.gap_percent),
        )

    def _rows(self) -> list[Row]:
        points = {"high": self.high, "low": self.low, "latest": self.latest}
        return [
            Row(
                name=HistoryWords[f"{name}_label"](), value=str(point.balance), details=[spell_date(point.on)]
            )
            for name, point in points.items()
            if point
        ]


@tool
def get_balance_history(context: Context, account_id: str, period: PeriodName = "") -> BalanceHistory:
    """Past, highest or lowest balance."""
    window = resolve_period(context, period or _DEFAULT_PERIOD)
    _, newest = context.ledger.account_and_balance(account_id)
    basis: Basis = "available" if newest and newest.current is None else "current"
    latest = _point(context, newest, basis) if newest else None
    if latest is None:
        return BalanceHistory(period=window)
    if not period and latest.on not in window:
        window = ending_on(latest.on, _DEFAULT_PERIOD)

    points, read_back_to = _read(context, account_id, window, basis)
    points = [point for point in points if point.balance.currency == latest.balance.currency]
    if not points:
        return BalanceHistory(period=window, basis=basis, latest=latest)
    high = max(points, key=lambda point: point.balance.minor)
    gap = latest.balance - high.balance
    starts_late = window.start and points[-1].on > window.start and not read_back_to
    return BalanceHistory(
        period=window,
        basis=basis,
        high=high,
        low=min(points, key=lambda point: point.balance.minor),
        closing=points[0],
        latest=latest,
        latest_against_high="below" if gap.minor < 0 else "above" if gap.minor else "equal",
        gap_to_high=abs(gap),
        gap_percent=percent(gap, high.balance),
        records_start=points[-1].on if starts_late else None,
        read_back_to=read_back_to,
    )


def _read(context: Context, account_id: str, window: Period, basis: Basis) -> tuple[list[Point], date | None]:
    """Newest first, back to the balance that stood on the first day; and where a limit stopped that."""
    allowance, points, count = context.settings.limits.ledger_items, [], 0
    for balance in islice(context.ledger.daily_balances(account_id, date.min, window.end), allowance):
        count += 1
        if point := _point(context, balance, basis):
            points.append(point)
            if point.on <= window.first:
                return points, None
    return points, points[-1].on if points and count == allowance else None


def _point(context: Context, balance: Balance, basis: Basis) -> Point | None:
    amount = balance.current if basis == "current" else balance.available
    return Point(amount, balance.as_of.astimezone(context.settings.zone).date()) if amount else None
