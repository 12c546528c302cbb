"""What a file would write. It is kept in a temporary database, so memory does not grow with the file."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import groupby
from operator import itemgetter

import msgspec

from paysupport.bank import events
from paysupport.bank.events import Change, LinkChange
from paysupport.bank.ledger import Account, Balance, Card, Statement, Transaction
from paysupport.bank.money import Money
from paysupport.store.ledger_writer import rank

PROBLEMS_LISTED = 50
_LINES_PER_NOTE = 5
_BASE_32 = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
# In the order of writing: nobody is linked to an account before its data is there.
LABELS: dict[type, str] = {
    Account: "accounts",
    Transaction: "transactions",
    Balance: "balances",
    Card: "cards",
    Statement: "statements",
    LinkChange: "links",
}
_TYPES = list(LABELS)

# An account's currency in the ledger. When not `needed`, a dry run may answer None without looking.
CurrencyLookup = Callable[[str, bool], str | None]


@dataclass
class Note:
    count: int = 0
    lines: list[int] = field(default_factory=list)  # the first few


@dataclass
class Total:
    money_in: Money
    money_out: Money


class Plan:
    def __init__(self, lookup: CurrencyLookup, now: datetime) -> None:
        self.lookup, self.now = lookup, now
        self.problems: list[tuple[int, str]] = []  # the first few
        self.problem_count = 0
        self.notes: dict[str, Note] = {}
        self.skipped = 0
        self.counts: Counter[type] = Counter()
        self.totals: dict[str, Total] = {}
        self.first_day, self.last_day = date.max, date.min  # of its transactions
        self.newest_first = False
        self._added = 0
        self.db = sqlite3.connect("")  # a private file, which SQLite removes however the process ends
        self.db.execute("CREATE TABLE added (line, type, account, currency, key, alike, rank, time, doc)")

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def checking(self, line: int) -> Iterator[None]:
        """Turns a ValueError into a bad row, so that the rest of the file is still checked."""
        try:
            yield
        except ValueError as error:
            self.refuse(line, str(error))

    def refuse(self, line: int, reason: str) -> None:
        self.problem_count += 1
        if len(self.problems) < PROBLEMS_LISTED:
            self.problems.append((line, reason))

    def note(self, text: str, line: int | None = None) -> None:
        note = self.notes.setdefault(text, Note())
        if line is not None:
            note.count += 1
            if len(note.lines) < _LINES_PER_NOTE:
                note.lines.append(line)

    def skip(self, line: int, reason: str) -> None:
        self.skipped += 1
        self.note(f"Skipped {reason}", line)

    def add(self, line: int, change: Change, alike: str | None = None) -> None:
        """A transaction with `alike` has no id yet: it gets one from that and its place among its twins."""
        events.check_not_future(change, self.now)
        self._added += 1
        key, time = "", ""
        if isinstance(change, Transaction):
            key, time = change.id, str(change.time or "")
        elif isinstance(change, Card | Statement):
            key = change.id if isinstance(change, Card) else str(change.end)
        elif not isinstance(change, Account):
            key = f"{self._added:012}"  # these have no id, so the ledger alone picks the newest
        currency, order = (
            (None, 0) if isinstance(change, LinkChange) else (events.currency_of(change), rank(change))
        )
        row = line, _TYPES.index(type(change)), events.account_of(change), currency, key, alike
        self.db.execute(
            "INSERT INTO added VALUES (?,?,?,?,?,?,?,?,?)",
            (*row, f"{order:030}", time, msgspec.msgpack.encode(change)),
        )

    def finish(self) -> None:
        """The checks that need the whole file, then its counts and totals."""
        self._check_currencies()
        self._check_repeated_ids()
        self.problems.sort()
        if not self.problems:
            for change in self.changes():
                self.counts[type(change)] += 1
                if isinstance(change, Transaction):
                    self._count(change)

    def accounts(self, most: int) -> list[str]:
        return [row[0] for row in self.db.execute("SELECT DISTINCT account FROM added LIMIT ?", [most])]

    def changes(self) -> Iterator[Change]:
        """Each account and transaction once, in its newest state."""
        for number, kind in enumerate(_TYPES):
            decode: Callable[[bytes], Change] = msgspec.msgpack.Decoder(kind).decode
            newest = "SELECT doc, max(rank) FROM added WHERE type = ? AND alike IS NULL GROUP BY account, key"
            yield from (decode(doc) for doc, _ in self.db.execute(newest, [number]))
            if kind is Transaction:
                yield from self._with_derived_ids()

    def with_own_ids(self) -> Iterator[tuple[int, Transaction]]:
        """The transactions whose ids the file gives, with their lines."""
        rows = self.db.execute(
            "SELECT line, doc FROM added WHERE type = ? AND alike IS NULL", [_TYPES.index(Transaction)]
        )
        return ((line, msgspec.msgpack.decode(doc, type=Transaction)) for line, doc in rows)

    def _with_derived_ids(self) -> Iterator[Transaction]:
        # Twins are numbered oldest first and pending last, so a later export gives each the same number.
        rows = self.db.execute(
            "SELECT alike, doc FROM added WHERE alike IS NOT NULL ORDER BY alike, rank = ?, time, line * ?",
            [f"{0:030}", -1 if self.newest_first else 1],
        )
        decode = msgspec.msgpack.Decoder(Transaction).decode
        for alike, twins in groupby(rows, itemgetter(0)):
            for place, (_, doc) in enumerate(twins):
                yield msgspec.structs.replace(decode(doc), id=derived_id(f"{alike}\n{place}"))

    def _check_currencies(self) -> None:
        had_problems = bool(self.problems)
        rows = self.db.execute(
            "SELECT account, currency, min(line), min(type) = 0 AS opens FROM added"
            " WHERE currency IS NOT NULL GROUP BY account, currency ORDER BY account, opens DESC, min(line)"
        )
        for account, group in groupby(rows, itemgetter(0)):
            uses = list(group)
            declared = uses[0][1] if uses[0][3] else None
            if not declared and had_problems:  # its `account` event may be one of the bad rows
                continue
            account_currency = self.lookup(account, declared is None) or declared
            for _, currency, line, _ in uses:
                with self.checking(line):
                    events.check_currency(account, currency, account_currency)

    def _check_repeated_ids(self) -> None:
        for first, last, key, differ in self.db.execute(
            "SELECT min(line), max(line), key, min(doc) != max(doc) FROM added WHERE alike IS NULL"
            " GROUP BY type, account, key, rank HAVING count(*) > 1"
        ):
            if differ:
                self.refuse(
                    last,
                    f"line {first} gives other details for {key or 'this account'}. In events, raise "
                    "`version`; if a statement's ids repeat, add --ignore-ids",
                )
            else:
                self.note("Counted once the rows that repeat an earlier one, id and all", last)

    def _count(self, row: Transaction) -> None:
        self.first_day, self.last_day = min(self.first_day, row.date), max(self.last_day, row.date)
        if row.status == "declined":
            return
        amount = row.amount
        if not (total := self.totals.get(amount.currency)):
            total = self.totals[amount.currency] = Total(Money(0, amount.currency), Money(0, amount.currency))
        if amount.minor > 0:
            total.money_in += amount
        else:
            total.money_out -= amount


def derived_id(seed: str) -> str:
    """60 bits: short enough to read out, and two in a million-row account collide once in 2 million."""
    bits = int.from_bytes(hashlib.sha256(seed.encode()).digest()[:8])
    return "TXN-" + "".join([_BASE_32[bits >> shift & 31] for shift in range(0, 60, 5)])
