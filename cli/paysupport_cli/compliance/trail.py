"""The whole audit trail: the table, and the archive for what has left it."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from msgspec import structs

from paysupport.audit.chain import Record, timestamp
from paysupport.audit.events import AccountRead, StaffAction, TurnEnded, TurnStarted
from paysupport.ids import time_of
from paysupport.store.archive import Evidence
from paysupport.store.dynamo import Dynamo
from paysupport.store.items import Item
from paysupport.store.tables import AUDIT
from paysupport.store.trail import index_keys
from paysupport_cli.compliance import table
from paysupport_cli.compliance.archive import Archive, Archived
from paysupport_cli.compliance.comparison import Comparison, Line
from paysupport_cli.compliance.copies import Chain, by_chain
from paysupport_cli.compliance.selection import Selection

_LONGEST_TURN = timedelta(minutes=2)

# Passes records through, to show the progress of the step that it is told of.
Track = Callable[[Iterable[Any], str], Iterable[Any]]


def _unwatched(records: Iterable[Any], step: str) -> Iterable[Any]:
    return records


@dataclass(frozen=True)
class AuditTrail:
    db: Dynamo
    archive: Archive
    now: datetime
    track: Track = _unwatched

    def summaries(self, selection: Selection) -> Iterator[Record]:
        """Newest first: each turn's closing record, and every record that is not a step of a turn."""
        edge = self._table_since
        # The record that files a turn under a second account has none of the turn's flags.
        wide = structs.replace(selection, flag="") if selection.account else selection
        recent = table.indexed(self.db, wide.within(since=edge))
        for record in itertools.chain(recent, filter(index_keys, self._archived(wide.within(until=edge)))):
            if isinstance(record.event, AccountRead):
                steps = self.turn(record) if selection.account else []
                found = [step for step in steps if isinstance(step.event, TurnEnded)]
            else:
                found = [record]
            yield from (each for each in found if selection.flag in ("", *each.flags))

    def unfinished(self, selection: Selection) -> Iterator[Record]:
        """The opening records of turns with no closing one. No index holds them, so the archive is read."""
        ended: set[str] = set()
        for record in self._archived(selection):
            if isinstance(record.event, TurnEnded):
                ended.add(record.turn_id)
            elif isinstance(record.event, TurnStarted):
                if record.turn_id in ended:
                    ended.remove(record.turn_id)
                elif not any(isinstance(step.event, TurnEnded) for step in self.turn(record)):
                    yield record

    def turn(self, record: Record) -> list[Record]:
        """Every record of the turn that this one belongs to."""

        def steps(copies: Iterable[Chain]) -> list[Record]:
            return [step for step, _ in Comparison(self.now).lines(copies) if step.turn_id == record.turn_id]

        in_table = steps(by_chain([], [], table.chain_items(self.db, record.chain)))
        if record.at > self._kept_since and in_table and isinstance(in_table[0].event, TurnStarted):
            return in_table
        return steps(self._copies_of({record.chain}))

    def chain_of(self, turn_id: str) -> str | None:
        if not (turn_id.startswith("turn_") and (began := time_of(turn_id))):
            return None
        window = Selection(since=timestamp(began), until=timestamp(began + _LONGEST_TURN))
        for records in (table.indexed(self.db, window), self._archived(window)):
            with suppress(StopIteration):
                return next(record.chain for record in records if record.turn_id == turn_id)
        return None

    def chain_of_case(self, case_id: str) -> str | None:
        """From the records alone: a reviewer cannot read the cases, and a case may have been erased."""
        for record in self.summaries(Selection()):
            match record.event:
                case StaffAction(details=details):  # a mere view has a chain of its own
                    named = "" if record.chain.startswith("staff_") else details.get("case_id")
                case event:
                    named = getattr(event, "case_id", "")
            if named == case_id:
                return record.chain
        return None

    def copies(self, selection: Selection) -> Iterator[Chain]:
        """Every chain with a record in the selection, whole, since a part of one proves nothing."""
        if selection.chain:
            return self._copies_of({selection.chain})
        if selection == Selection():
            archived = (line for hour in self.archive.hours(selection) for line in self.archive.read(hour))
            return self._by_chain(archived, self.archive.evidence(), self.db.scan(AUDIT))
        chains = {record.chain for record in self.track(self._archived(selection), "Searching")}
        return self._copies_of(chains | table.indexed_chains(self.db, selection))

    def verified(self, selection: Selection, comparison: Comparison) -> Iterator[Line]:
        """The findings are complete once every line has been taken."""
        yield from self.track(comparison.lines(self.copies(selection)), "Checking")
        for key, fault in self.archive.faults.items():
            comparison.findings.add(f"archive object {key}", fault)

    @cached_property
    def _table_since(self) -> str:
        return max(self._kept_since, table.oldest_time(self.db))

    @property
    def _kept_since(self) -> str:
        return timestamp(self.now - timedelta(days=self.db.settings.audit_table_days))

    def _copies_of(self, chains: Collection[str]) -> Iterator[Chain]:
        hours = sorted(self.archive.hours_of(chains))
        return self._by_chain(
            (line for hour in hours for line in self.archive.read(hour) if line.record.chain in chains),
            (evidence for evidence in self.archive.evidence() if evidence.chain in chains),
            (item for chain in chains for item in table.chain_items(self.db, chain)),
        )

    def _by_chain(
        self, archived: Iterable[Archived], evidence: Iterable[Evidence], items: Iterable[Item]
    ) -> Iterator[Chain]:
        return by_chain(
            self.track(archived, "Reading the archive"), evidence, self.track(items, "Reading the table")
        )

    def _archived(self, selection: Selection) -> Iterable[Record]:
        """Newest first, each once."""
        for hour in self.archive.hours(selection) if selection.since < selection.until else ():
            originals: dict[tuple[str, int], Record] = {}
            for record, *_ in self.archive.read(hour):
                if selection.holds(record):
                    originals.setdefault((record.chain, record.seq), record)
            yield from sorted(originals.values(), key=lambda r: (r.at, r.chain, r.seq), reverse=True)
