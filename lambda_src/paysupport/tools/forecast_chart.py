"""A forecast's working: each expected payment, and the balance that it leaves."""

import datetime as dt
from typing import Self

from msgspec import Struct

from paysupport.agent.results import Quoted
from paysupport.bank.forecast import DayEnd
from paysupport.bank.forecast_schedule import Expected
from paysupport.bank.ledger import Direction
from paysupport.bank.money import Money
from paysupport.tools.forecast_words import ForecastWords
from paysupport.tools.lookup import merchant_of
from paysupport.wording.blocks import Block, Point, Row
from paysupport.wording.facts import card
from paysupport.wording.spelling import spell_date


class Step(Struct, frozen=True, kw_only=True):
    date: dt.date
    merchant: Quoted
    amount: Money  # never negative: see `direction`
    direction: Direction
    late: bool = False
    varies: bool = False
    leaves: Money | None = None

    @classmethod
    def of(cls, expected: Expected, today: dt.date) -> Self:
        return cls(
            date=expected.day,
            merchant=merchant_of(expected.like),
            amount=abs(expected.amount),
            direction=expected.like.direction,
            late=expected.day < today,
            varies=expected.varies,
        )

    @property
    def change(self) -> Money:
        return self.amount if self.direction == "in" else -self.amount

    def worded(self, message: ForecastWords) -> str:
        return message(date=self.date, merchant=self.merchant, amount=self.amount)

    def line(self) -> str:
        return self.worded(ForecastWords["line_late" if self.late else f"line_{self.direction}"])

    def row(self) -> Row:
        details = [
            spell_date(self.date),
            ForecastWords.varies_label() if self.varies else "",
            ForecastWords.leaves_label(amount=self.leaves) if self.leaves else "",
        ]
        return Row(
            name=str(self.merchant),
            value=str(self.amount),
            details=[detail for detail in details if detail],
            badge=ForecastWords.late_label() if self.late else "",
            tone="warning" if self.late else "",
            flow=self.direction,
        )


def chart(opening: Money, days: list[DayEnd], steps: list[Step]) -> Block:
    """`days` start with today."""
    lowest, today = min(days, key=lambda day: day.balance.minor), days[0].date
    points = [
        Point(
            x=(day.date - today).days,
            y=day.balance.minor,
            label=spell_date(day.date),
            value=str(day.balance),
            note=ForecastWords.lowest_label() if day is lowest else "",
        )
        for day in days
    ]
    if opening != days[0].balance:
        points.insert(0, Point(x=0, y=opening.minor, label=ForecastWords.now_label(), value=str(opening)))
    return card(
        "chart",
        title=ForecastWords.title_label(),
        badge=ForecastWords.estimate_label(),
        figure=str(lowest.balance),
        caption=ForecastWords.lowest_on_label(date=lowest.date),
        points=points,
        rows=[step.row() for step in steps],
    )
