"""Reads what a forecast needs, once."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from paysupport.bank.forecast import Projection, spendable
from paysupport.bank.forecast_schedule import Schedule, schedule_of
from paysupport.bank.ledger import Account, Balance, Transaction
from paysupport.bank.money import Money
from paysupport.bank.periods import Period
from paysupport.tools.context import Context
from paysupport.tools.reading import Reader

# Why there is no balance to project.
Obstacle = Literal["borrowed", "no_balance", "old_balance", "old_records"]

_HISTORY_DAYS = 400  # enough to see a yearly payment twice
_THIN_DAYS = 92  # a shorter history may not show a monthly payment three times
_OLD_BALANCE_DAYS, _OLD_RECORDS_DAYS = 7, 35


@dataclass(frozen=True, kw_only=True)
class Outlook:
    history: list[Transaction]  # newest first
    schedule: Schedule
    opening: Money | None  # what can be spent now
    obstacle: Obstacle | None
    stale_since: date | None  # the day of a balance, or of records, that may be out of date
    seen_from: date | None  # set when the history is too short to show every regular payment

    @property
    def projection(self) -> Projection | None:
        return Projection(self.opening, self.schedule) if self.opening else None


def read_outlook(context: Context, account_id: str) -> Outlook:
    today, reader = context.today, Reader(context, account_id)
    account, balance = context.ledger.account_and_balance(account_id)
    history = list(reader.read(Period.of(today - timedelta(_HISTORY_DAYS), today)))
    figure = balance and (balance.available or balance.current)
    # The balance is in one currency, and nothing here converts another.
    currency = figure.currency if figure else account.currency if account else None
    own = [t for t in history if currency in (None, t.amount.currency)]

    local_time = balance.as_of.astimezone(context.settings.zone) if balance else None
    balance_day = local_time.date() if local_time and figure else None
    known_to = max(filter(None, (balance_day, history[0].date if history else None)), default=today)
    obstacle = _obstacle(account, balance_day, known_to, today)
    if obstacle == "borrowed":  # money in is a repayment, not income
        own = [t for t in own if t.direction == "out"]
    is_thin = bool(history) and (known_to - history[-1].date).days < _THIN_DAYS
    return Outlook(
        history=history,
        schedule=schedule_of([] if obstacle == "old_records" else own, known_to, today, context.calendar),
        opening=spendable(balance, local_time, own) if balance and local_time and not obstacle else None,
        obstacle=obstacle,
        stale_since=known_to
        if obstacle == "old_records"
        else balance_day
        if _is_stale(balance, context)
        else None,
        seen_from=reader.read_back_to or (history[-1].date if is_thin else None),
    )


def _obstacle(
    account: Account | None, balance_day: date | None, known_to: date, today: date
) -> Obstacle | None:
    if (today - known_to).days > _OLD_RECORDS_DAYS:
        return "old_records"
    if account and account.is_borrowed:
        return "borrowed"
    if balance_day is None:
        return "no_balance"
    return "old_balance" if (today - balance_day).days > _OLD_BALANCE_DAYS else None


def _is_stale(balance: Balance | None, context: Context) -> bool:
    allowed = timedelta(minutes=context.settings.balance_stale_minutes)
    return balance is not None and context.now - balance.as_of > allowed
