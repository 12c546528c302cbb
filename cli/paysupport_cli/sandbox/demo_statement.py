"""Builds one fictional account: the same payments on every run, and balances that agree with them."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import groupby
from random import Random
from typing import Any

from paysupport.bank.calendar import BankCalendar
from paysupport.bank.events import Entry
from paysupport.bank.ledger import Account, Balance, Card, CardKind, Kind, Transaction
from paysupport.bank.ledger import Statement as Issued
from paysupport.bank.money import Money
from paysupport.bank.spans import add_months

_SEED = 1001
_ROUTING_NUMBER = "123456780"  # its check digit is right, and no bank has it
_STATEMENTS = 3
_CHARACTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"


class Statement:
    def __init__(self, account_id: str, now: datetime, days: int = 385) -> None:
        self.account_id, self.now, self.days = account_id, now, days
        self.transactions: list[Transaction] = []
        self.cards: list[Card] = []

    @property
    def soon(self) -> date:
        return BankCalendar(("US",)).add_business_days(self.now.date(), 1)

    def add(
        self, days_ago: int, description: str, amount: str | Money, kind: Kind, category: str, **details: Any
    ) -> Transaction:
        repeat = sum(t.description == description for t in self.transactions)
        random = self._random(f"{description} {repeat}")
        transaction = Transaction(
            account_id=self.account_id,
            id=transaction_id(random),
            date=self._day(days_ago),
            time=time(self._random(f"{description} {days_ago}").randint(8, 20), repeat % 60),
            amount=Money.parse(amount, "USD") if isinstance(amount, str) else amount,
            description=description,
            kind=kind,
            category=category,
            **details,
        )
        self.transactions.append(transaction)
        return transaction

    def monthly(
        self,
        day: int,
        description: str,
        amount: str,
        kind: Kind,
        category: str,
        *,
        latest: Sequence[str] = (),
        spread: int = 0,
        **details: Any,
    ) -> None:
        """`latest` replaces the newest amounts, and `spread` makes each up to that many dollars larger."""
        random, amounts = self._random(description), iter(latest)
        for days_ago in range(1, self.days):
            if self._day(days_ago).day == day:
                cents = Money.parse(next(amounts, amount), "USD").minor
                cents += random.randint(0, spread * 100) * (1 if cents > 0 else -1)
                self.add(days_ago, description, Money(cents, "USD"), kind, category, **details)

    def scatter(self, description: str, category: str, count: int, low: int, high: int) -> None:
        """Card purchases at uneven intervals, one in each stretch of the history."""
        random, stretch = self._random(description), self.days // count
        for start in range(1, stretch * count, stretch):
            descriptor = re.sub(r"\?", lambda _: random.choice(_CHARACTERS), description)
            amount = Money(-random.randint(low * 100, high * 100), "USD")
            self.add(start + random.randrange(stretch), descriptor, amount, "card", category)

    def add_card(self, last4: str, kind: CardKind = "debit") -> None:
        """A debit card has the limits that the sample policies give."""
        limits = [Money.parse(each, "USD") if kind == "debit" else None for each in ("2000", "500")]
        card = Card(
            account_id=self.account_id,
            id=f"CARD-{self.account_id[-4:]}{last4}",
            last4=last4,
            kind=kind,
            status="active",
            expires_on=date(self.now.year + 3, 8, 31),
            purchase_limit=limits[0],
            cash_limit=limits[1],
        )
        self.cards.append(card)

    def booked_since(self, days_ago: int) -> Money:
        """What that day's payments, and all later ones, did to the balance."""
        return Money(
            sum(t.amount.minor for t in _booked(self.transactions) if t.date >= self._day(days_ago)), "USD"
        )

    def entries(self, name: str, available: str, kind: str = "checking") -> list[Entry]:
        held = Money(-sum(t.amount.minor for t in self.transactions if t.status == "pending"), "USD")
        free = Money.parse(available, "USD")
        latest = Balance(
            account_id=self.account_id, as_of=self.now, available=free, current=free + held, pending=held
        )
        papers = self._papers(name, kind, routing_number=_ROUTING_NUMBER)
        return [*papers, *self.transactions, *self._closing_balances(free + held), latest]

    def debt_entries(self, name: str, kind: str, owed: str, available: str = "", **terms: Any) -> list[Entry]:
        """What is owed is a negative balance. `available` is the credit that is left."""
        current, credit = -Money.parse(owed, "USD"), Money.parse(available, "USD") if available else None
        latest = Balance(account_id=self.account_id, as_of=self.now, available=credit, current=current)
        return [
            *self._papers(name, kind, **terms),
            *self.transactions,
            *self._closing_balances(current),
            latest,
        ]

    def _papers(self, name: str, kind: str, **terms: Any) -> Iterator[Entry]:
        """The account, its cards, and a statement for each of the last whole months."""
        last4 = str(self._random("number").randint(1000, 9999))
        yield Account(id=self.account_id, name=name, currency="USD", kind=kind, last4=last4, **terms)
        yield from self.cards
        for months_ago in range(_STATEMENTS if self.transactions else 0):
            end = add_months(self.now.date().replace(day=1), -months_ago) - timedelta(days=1)
            url = f"https://bank.example/statements/{last4}/{end:%Y-%m}.pdf"
            yield Issued(account_id=self.account_id, start=end.replace(day=1), end=end, url=url)

    def _closing_balances(self, current: Money) -> Iterator[Balance]:
        return closing_balances(self.transactions, current, self.now.tzinfo)

    def _day(self, days_ago: int) -> date:
        return self.now.date() - timedelta(days=days_ago)

    def _random(self, purpose: str) -> Random:
        """Seeded for each purpose, so that no payment depends on how many others today's date brings."""
        return Random(f"{_SEED} {self.account_id} {purpose}")


def transaction_id(random: Random) -> str:
    return f"TXN-{random.choice('23456789')}{''.join(random.choices(_CHARACTERS, k=7))}"


def closing_balances(payments: list[Transaction], current: Money, zone: tzinfo | None) -> Iterator[Balance]:
    """Of one account, worked backwards from today's."""
    for day, group in groupby(
        sorted(_booked(payments), key=lambda t: t.date, reverse=True), lambda t: t.date
    ):
        close = datetime.combine(day, time(23, 59, 59), zone)
        yield Balance(account_id=payments[0].account_id, as_of=close, current=current)
        current -= Money(sum(t.amount.minor for t in group), "USD")


def _booked(payments: list[Transaction]) -> list[Transaction]:
    """A returned or reversed payment left no mark by the day's end."""
    return [t for t in payments if t.status in ("posted", "refunded")]
