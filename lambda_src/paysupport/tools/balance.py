"""The balance now."""

from datetime import date, timedelta
from typing import ClassVar

from paysupport.agent.results import FactSheet
from paysupport.agent.tools import tool
from paysupport.bank.money import Money
from paysupport.tools.context import Context
from paysupport.tools.forecast_words import AskAheadWords
from paysupport.wording.blocks import Block, Button, Row, button
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card
from paysupport.wording.spelling import SpellingWords, capitalised, spell_date, spell_time


class BalanceWords(Wording):
    your_account = "your {account_name} account"
    yours = "your {account_name}"
    this_account = "this account"
    unknown = "I don't have a balance for {account} yet."
    available = "The available balance of {account} is {amount}, as of {when}."
    available_brief = "The available balance is {amount}."
    current = "The current balance of {account} is {amount}, as of {when}."
    current_brief = "The current balance is {amount}."
    held = "{amount} is on hold for pending payments in {account}, as of {when}."
    held_brief = "{amount} is on hold for pending payments."
    owed = "You owe {amount} on {account}, as of {when}."
    owed_brief = "You owe {amount}."
    credit = "The available credit on {account} is {amount}, as of {when}."
    credit_brief = "The available credit is {amount}."
    available_unknown = "I don't have a figure for how much of that is available to spend."
    stale = "That is the latest I have, and it may be out of date."
    stale_label = "May be out of date"
    available_label = "Available balance"
    current_label = "Current balance"
    owed_label = "Owed"
    credit_label = "Available credit"
    held_label = "On hold"
    as_of_label = "As of {when}"
    ask_held = "What is on hold?"
    ask_coming = "What bills are coming up?"
    ask_latest = "Show my latest transactions"
    explanation = "I read the latest balance of {account}."


class AccountBalance(FactSheet, kw_only=True):
    needs_account_named: ClassVar[bool] = False

    account: str
    available: Money | None = None
    current: Money | None = None
    pending: Money | None = None
    as_of: date | None = None
    as_of_time: str = ""  # in the bank's time zone
    stale: bool = False
    borrowed: bool | None = None  # a loan or a credit card

    def facts(self) -> list[Fact]:
        if self.as_of is None or not (self.available or self.current):
            return [Fact(BalanceWords.unknown(account=self._account()))]
        day = spell_date(self.as_of)
        when = SpellingWords.moment(time=self.as_of_time, date=day) if self.as_of_time else day
        held = self.pending if self.pending and self.pending.minor else None
        amounts = {"available": self.available, "current": self.current, "held": held}
        if self.borrowed and self.current and self.current.minor <= 0:
            amounts = {"owed": abs(self.current), "credit": self.available, "held": held}
        known = {name: amount for name, amount in amounts.items() if amount}
        return [
            Fact(
                BalanceWords[name](account=self._account(), amount=amount, when=when),
                brief=BalanceWords[f"{name}_brief"](amount=amount),
                caveats=[
                    BalanceWords.available_unknown() if name == "current" and not self.available else "",
                    BalanceWords.stale() if self.stale else "",
                ],
                card=None if position else self._card(known, when),
            )
            for position, (name, amount) in enumerate(known.items())
        ]

    def suggestions(self) -> list[Button]:
        if self.borrowed:
            due = button(AskAheadWords.due(), "get_account_details", topic="due")
            return [due, button(BalanceWords.ask_latest(), "list_transactions")]
        held = [button(BalanceWords.ask_held(), "list_transactions", status="pending")]
        return [
            *(held if self.pending and self.pending.minor else []),
            button(BalanceWords.ask_latest(), "list_transactions"),
            button(BalanceWords.ask_coming(), "get_forecast"),
        ]

    def explain(self) -> str:
        return BalanceWords.explanation(account=self._account())

    def _account(self) -> str:
        if not self.account:
            return BalanceWords.this_account()
        message = (
            BalanceWords.yours if self.account.lower().endswith("account") else BalanceWords.your_account
        )
        return message(account_name=self.account)

    def _card(self, amounts: dict[str, Money], when: str) -> Block:
        main, *others = [
            Row(name=BalanceWords[f"{name}_label"](), value=str(a)) for name, a in amounts.items()
        ]
        return card(
            "balance",
            title=self.account or capitalised(BalanceWords.this_account()),
            badge=BalanceWords.stale_label() if self.stale else "",
            figure=main.value,
            caption=main.name,
            rows=others,
            notes=[BalanceWords.as_of_label(when=when)],
        )


@tool
def get_balance(context: Context, account_id: str) -> AccountBalance:
    """Balance now."""
    account, balance = context.ledger.account_and_balance(account_id)
    name = account.name if account else ""
    if balance is None:
        return AccountBalance(account=name)
    local = balance.as_of.astimezone(context.settings.zone)
    return AccountBalance(
        account=name,
        available=balance.available,
        current=balance.current,
        pending=balance.pending and abs(balance.pending),
        as_of=local.date(),
        as_of_time="" if balance.date_only else spell_time(local),
        stale=context.now - balance.as_of > timedelta(minutes=context.settings.balance_stale_minutes),
        borrowed=True if account and account.is_borrowed else None,
    )
