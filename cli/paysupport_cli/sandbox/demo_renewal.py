"""Keeps the demo bank from ageing: its own entries make way for those that a new folder would get today.

A payment that a case or an order names stays as it is, with the rest of its day, and so does whatever
was imported. The ledger's items `DEMO` / account say which entries are the demo's own.
"""

import re
import zlib
from collections.abc import Sequence
from datetime import date, datetime
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from paysupport.bank import events
from paysupport.bank.events import Entry
from paysupport.bank.ledger import Account, Balance, Card, Statement, Transaction
from paysupport.bank.money import Money
from paysupport.store.dynamo import Dynamo
from paysupport.store.items import Key, dump, load, put, update
from paysupport.store.ledger import Ledger, account_key, dated_key, day_key, id_key, statement_key
from paysupport.store.ledger_writer import LedgerWriter, rank
from paysupport.store.tables import CASES, LEDGER
from paysupport_cli.sandbox import demo_bank
from paysupport_cli.sandbox.demo_core import CoreState
from paysupport_cli.sandbox.demo_statement import closing_balances, transaction_id

_ACCOUNTS = [account_id for accounts in demo_bank.CUSTOMERS.values() for account_id in accounts]
_SAME_PAYMENT_DAYS = 14  # no bill or paycheck comes again sooner


class _Written(Struct):
    at: datetime
    marks: set[str]


def renew(db: Dynamo, core: CoreState, now: datetime) -> None:
    """Does nothing twice in a day, or to a folder that has no demo bank."""
    now = now.astimezone(db.settings.zone)
    if not (stale := _stale(db, now)):
        return
    named = set(re.findall(r"TXN-\w{8}", dump([list(db.scan(CASES)), core])))
    fresh, from_core = demo_bank.entries(now), [events.decode(event) for event in core.events]
    for account_id, written in stale.items():
        account = _Renewal(db, account_id, written.marks, now)
        account.renew(_of(account_id, fresh), _of(account_id, from_core), named)
        db.commit([put(Key(LEDGER, "DEMO", account_id), {"doc": dump(_Written(now, account.marks))})])


def _stale(db: Dynamo, now: datetime) -> dict[str, _Written]:
    if found := {item["sk"]: load(item, _Written) for item in db.query(LEDGER, "DEMO", "0", "~")}:
        return {id: written for id, written in found.items() if written.at.date() < now.date()}
    # It has never been renewed, so its oldest balance is from the moment when it was made.
    stored = [Ledger(db).account_and_balance(id) for id in _ACCOUNTS]
    made_at = min((balance.as_of for _, balance in stored if balance), default=now).astimezone(now.tzinfo)
    if made_at.date() >= now.date():
        return {}
    entries, names = demo_bank.entries(made_at), {(each.id, each.name) for each, _ in stored if each}
    accounts = (each.id for each in entries if isinstance(each, Account) and (each.id, each.name) in names)
    return {id: _Written(made_at, set(map(_mark, _of(id, entries)))) for id in accounts}


class _Renewal:
    def __init__(self, db: Dynamo, account_id: str, marks: set[str], now: datetime) -> None:
        self.marks = marks
        self._db, self._ledger, self._id, self._now = db, Ledger(db), account_id, now

    def renew(self, fresh: list[Entry], from_core: list[Entry], named: set[str]) -> None:
        account, balance = self._ledger.account_and_balance(self._id)
        if not account:  # it was erased
            return
        payments = self._payments([each for each in fresh if isinstance(each, Transaction)], named)
        self._statements([each for each in fresh if isinstance(each, Statement)])
        self.marks |= {_mark(each) for each in from_core if isinstance(each, Balance)}
        if balance and _mark(balance) in self.marks:  # or else an import has said what the balance is
            latest = max((each for each in fresh if isinstance(each, Balance)), key=rank)
            ordered = [each for each in from_core if isinstance(each, Transaction) and not each.version]
            self._balances(latest, payments, ordered)
        if _mark(account) in self.marks:  # for the day on which a payment is next due
            [today] = (each for each in fresh if isinstance(each, Account))
            self._db.commit([update(account_key(self._id), "#account = :doc", doc=dump(today))])

    def _payments(self, fresh: list[Transaction], named: set[str]) -> list[Transaction]:
        """Returns the demo's, both kept and new."""
        stored = list(self._ledger.transactions(self._id, date.min, date.max))
        ids = {mark.split()[0] for mark in self.marks}
        own = [each for each in stored if each.id in ids]
        named = named | {each.id for each in own if _mark(each) not in self.marks}
        named |= {each.related_id for each in stored if each.id in named}
        days = {each.date for each in own if each.id in named}
        kept, old = [t for t in own if t.date in days], [t for t in own if t.date not in days]

        new = [t for t in fresh if t.date not in days and not any(_is_same(t, each) for each in kept)]
        taken = {each.id for each in stored} - {each.id for each in old}
        renamed = {t.id: transaction_id(Random(f"{t.id} {t.date}")) for t in new if t.id in taken}
        new = [
            replace(t, id=renamed.get(t.id, t.id), related_id=renamed.get(t.related_id, t.related_id))
            for t in new
        ]
        posted = {
            t.id: replace(t, status="posted", expected_on=None)
            for t in kept
            if _mark(t) in self.marks and t.expected_on and t.expected_on < self._now.date()
        }
        keys = [key for t in old for key in (id_key(self._id, t.id), dated_key(t))]
        self._swap(old, keys, [*new, *posted.values()])
        return [*new, *(posted.get(each.id, each) for each in kept)]

    def _statements(self, fresh: list[Statement]) -> None:
        old = [each for each in self._ledger.statements(self._id, date.min) if _mark(each) in self.marks]
        self._swap(old, [statement_key(self._id, each.end) for each in old], fresh)

    def _balances(self, latest: Balance, payments: list[Transaction], ordered: list[Transaction]) -> None:
        """`ordered` are the fees and credits that the core has posted."""
        assert latest.current
        change = Money(sum(each.amount.minor for each in ordered), latest.current.currency)
        current = latest.current + change
        latest = replace(latest, current=current, available=latest.available and latest.available + change)
        stored = {self._day(each): each for each in self._ledger.daily_balances(self._id, date.min, date.max)}
        old = {day: each for day, each in stored.items() if _mark(each) in self.marks}
        closing = closing_balances([*payments, *ordered], current, self._db.settings.zone)
        taken = stored.keys() - old.keys() | {self._now.date()}
        new = [each for each in closing if self._day(each) not in taken]
        self._swap(list(old.values()), [day_key(self._id, day) for day in old], [*new, latest])

    def _swap(self, old: Sequence[Entry], keys: list[Key], new: Sequence[Entry]) -> None:
        self._db.delete_many(keys)
        LedgerWriter(self._db).apply(new)
        self.marks = self.marks - set(map(_mark, old)) | set(map(_mark, new))

    def _day(self, balance: Balance) -> date:
        return balance.as_of.astimezone(self._db.settings.zone).date()


def _is_same(new: Transaction, kept: Transaction) -> bool:
    is_near = abs((new.date - kept.date).days) < _SAME_PAYMENT_DAYS
    return is_near and (new.description, new.amount) == (kept.description, kept.amount)


def _mark(entry: Entry) -> str:
    """An entry that something has replaced has another."""
    match entry:
        case Transaction() | Account() | Card():
            return f"{entry.id} {rank(entry)}"
        case Statement() | Balance():
            return str(zlib.crc32(dump(entry).encode()))


def _of(account_id: str, changes: Sequence[events.Change]) -> list[Entry]:
    entries = (each for each in changes if not isinstance(each, events.LinkChange))
    return [each for each in entries if events.account_of(each) == account_id]
