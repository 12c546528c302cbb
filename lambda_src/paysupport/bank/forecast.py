"""Where a balance is heading, given what is expected."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Literal

from msgspec import Struct

from paysupport.bank.forecast_schedule import Expected, Schedule
from paysupport.bank.ledger import Balance, Transaction
from paysupport.bank.money import Money

Verdict = Literal["covered", "short_later", "short"]


class DayEnd(Struct, frozen=True):
    date: date
    balance: Money


@dataclass(frozen=True)
class Projection:
    """Balances are those at the end of a day, since nobody knows the order of one day's payments."""

    opening: Money
    schedule: Schedule
    extra: Mapping[date, Money] = field(default_factory=dict)  # spending that the customer has in mind

    def on(self, day: date) -> Money:
        spent = (-amount for spent_on, amount in self.extra.items() if spent_on <= day)
        return sum((*spent, *(each.amount for each in counted(self.schedule, day))), self.opening)

    def days(self, start: date, end: date) -> list[DayEnd]:
        """The first and the last, and those on which the balance moves."""
        days = {start, end, *self.extra, *(each.day for each in counted(self.schedule, end))}
        return [DayEnd(day, self.on(day)) for day in sorted(days) if start <= day <= end]

    def lowest(self, start: date, end: date) -> DayEnd:
        return min(self.days(start, end), key=lambda day: day.balance.minor)

    def first_shortfall(self, end: date) -> DayEnd | None:
        return next((day for day in self.days(self.schedule.today, end) if day.balance.minor < 0), None)

    def paying(self, amount: Money, day: date, instead_of: Expected | None = None) -> "Projection":
        others = [each for each in self.schedule.expected if each is not instead_of]
        return Projection(self.opening, replace(self.schedule, expected=others), {**self.extra, day: amount})

    def verdict(self, day: date, bills_until: date) -> Verdict:
        if self.on(day).minor < 0:
            return "short"
        return "short_later" if self.lowest(day, bills_until).balance.minor < 0 else "covered"

    def income_relied_on(self, end: date) -> Expected | None:
        """Income without which its own day's payments are not covered, so that it has to come first."""
        coming = counted(self.schedule, end)
        paying_days = {*self.extra, *(each.day for each in coming if each.is_bill)}
        needed = (each for each in coming if 0 <= self.on(each.day).minor < each.amount.minor)
        return next((each for each in needed if each.day in paying_days), None)


def counted(schedule: Schedule, end: date) -> list[Expected]:
    """A late bill may be taken at any moment, but late income cannot be spent."""
    return [
        each for each in schedule.expected if each.day <= end and (each.is_bill or each.day >= schedule.today)
    ]


def spendable(balance: Balance, local_time: datetime, history: Iterable[Transaction]) -> Money | None:
    """The balance less its holds, brought up to date with what the ledger has recorded since."""
    figure = balance.available or balance.current
    if figure is None:
        return None
    moment = (local_time.date(), time.max if balance.date_only else local_time.time())
    since = held = 0
    for t in history:
        is_held = t.status == "pending" and t.direction == "out"
        if (t.date, (t.time or time.min).replace(tzinfo=None)) > moment:
            since += t.amount.minor if is_held or t.status in ("posted", "refunded") else 0
        elif is_held and local_time.date() - t.date <= timedelta(days=31):  # an older hold has lapsed
            held -= t.amount.minor
    if balance.available is None:
        since -= abs(balance.pending.minor) if balance.pending else held
    return Money(figure.minor + since, figure.currency)
