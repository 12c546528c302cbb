"""What a forecast's arguments ask, given what the account expects."""

from dataclasses import dataclass
from datetime import date, timedelta

from paysupport.agent.tools import ToolError
from paysupport.bank.forecast_schedule import AFTERMATH_DAYS, FURTHEST_DAYS, Expected, Schedule
from paysupport.bank.future_days import FORMS, is_payday, parse_future_day
from paysupport.bank.money import Money
from paysupport.tools.forecast_words import ForecastWords

_USUAL_DAYS = 30


@dataclass(frozen=True)
class Spend:
    """A sum to be covered."""

    amount: Money
    day: date
    bill: Expected | None = None  # the one that it stands in for

    @property
    def bills_until(self) -> date:
        """A purchase must leave enough for the bills after it. A bill need only be paid."""
        return self.day if self.bill else self.day + timedelta(AFTERMATH_DAYS)


@dataclass(frozen=True, kw_only=True)
class Question:
    until: date
    named: list[Expected]  # the next of each payment that was named
    spend: Spend | None
    no_payday: bool
    is_too_far: bool


def question_of(until: str, amount: Money | None, merchant: str, schedule: Schedule) -> Question:
    today, payday = schedule.today, schedule.payday()
    furthest = today + timedelta(FURTHEST_DAYS)
    matches = schedule.named(merchant) if merchant else []
    named = _next_of_each(matches)
    if is_payday(until):  # the money has to last until the day before
        day = max(payday.day - timedelta(1), today) if payday else None
        named += [each for each in _next_of_each(schedule.pay()) if each not in named]
    else:
        day = _day(until, today) if until else None
    is_too_far = day is not None and day > furthest
    day = day and min(day, furthest)

    spend = _spend(amount, day, matches, today, may_move=not is_payday(until))
    if spend and spend.day > furthest:
        spend = None
    last_named = max((each.day for each in named if today <= each.day <= furthest), default=None)
    return Question(
        until=spend.day if spend else day or last_named or today + timedelta(_USUAL_DAYS),
        named=named,
        spend=spend,
        no_payday=is_payday(until) and not schedule.pay(),
        is_too_far=is_too_far,
    )


def _day(text: str, today: date) -> date:
    try:
        return parse_future_day(text, today)
    except ValueError:
        problem = f"That is not a day to come. Use one of: {FORMS}."
        raise ToolError("invalid_day", problem, for_customer=ForecastWords.not_a_day()) from None


def _next_of_each(matches: list[Expected]) -> list[Expected]:
    first: dict[str, Expected] = {}
    for each in matches:
        first.setdefault(each.like.id, each)
    return list(first.values())


def _spend(
    amount: Money | None, day: date | None, matches: list[Expected], today: date, may_move: bool
) -> Spend | None:
    if len(_next_of_each(matches)) == 1 and matches[0].is_bill:
        bill = min(matches, key=lambda each: abs(each.day - day)) if day and may_move else matches[0]
        usual = abs(bill.amount)
        # "$300 at Amazon" is not the $15 subscription, but "$1,700 rent" is the $1,650 rent.
        if amount is None or usual.minor / 2 <= amount.minor <= usual.minor * 2:
            due = max(bill.day, today)
            return Spend(amount or usual, min(day, due) if day and may_move else due, bill)
    income_day = next((each.day for each in matches if not each.is_bill and each.day >= today), None)
    return Spend(amount, day or income_day or today) if amount else None
