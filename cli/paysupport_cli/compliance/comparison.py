"""Holds the table to the archive, which is what catches a chain that was rewritten, cut or deleted."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import msgspec

from paysupport.audit.chain import Record
from paysupport.audit.integrity import Unsound
from paysupport.store.audit_changes import record_in
from paysupport.store.tables import EXPIRES
from paysupport.store.trail import utc_now
from paysupport_cli.compliance.copies import Chain, Place
from paysupport_cli.compliance.findings import ChainCheck, Findings

LAG_MINUTES = 15
_CLOCK_ERROR = timedelta(minutes=5)

Line = tuple[Record, str]


@dataclass
class Comparison:
    started: datetime
    lag: timedelta = timedelta(minutes=LAG_MINUTES)
    findings: Findings = field(default_factory=Findings)
    excuse_unarchived: bool = False

    def lines(self, chains: Iterable[Chain]) -> Iterator[Line]:
        """Each record that has a sound copy: the archive's original, or else the table's."""
        for chain, places in chains:
            check = ChainCheck(chain, self.findings)
            for sk, place in places.items():
                where = f"{chain} record {sk.lstrip('0') or sk}"
                line, problems = self._judge(place)
                for problem in problems:
                    check.fail(where, problem)
                if line:
                    check.follow(line[0], where)
                    yield line
            check.close()

    def _judge(self, place: Place) -> tuple[Line | None, list[str]]:
        if place.archived:
            line = place.archived[0].line
            record = msgspec.json.decode(line, type=Record)
            return (record, line), [*place.evidence, *self._differences(place)]
        if place.item is None:
            return None, place.evidence
        try:
            record = record_in(place.item)
        except Unsound as problem:
            self.findings.altered += 1
            return None, [*place.evidence, str(problem)]
        return (record, place.item["doc"]), [*place.evidence, *self._overdue(record)]

    def _differences(self, place: Place) -> Iterator[str]:
        original = place.archived[0]
        self.findings.archived_late += all(copy.late for copy in place.archived)
        if any(copy.line != original.line for copy in place.archived):
            yield "was archived twice, with different contents"
        if place.item is None:
            if original.expires > (utc_now() + _CLOCK_ERROR).timestamp():
                yield "is in the archive, but was deleted from the table"
            else:
                self.findings.expired += 1
        elif (place.item.get("doc"), place.item.get(EXPIRES)) != (original.line, original.expires):
            yield "differs from its copy in the archive"
        else:
            try:
                record_in(place.item)
            except Unsound as problem:
                yield str(problem)

    def _overdue(self, record: Record) -> Iterator[str]:
        sealed = datetime.fromisoformat(record.at)
        if sealed > utc_now() + _CLOCK_ERROR:
            yield "is dated in the future"
        elif self.excuse_unarchived or sealed >= self.started - self.lag:
            self.findings.awaiting_archive += 1
        else:
            yield "is not in the archive: it was planted, or its batch failed (see `audit archive --help`)"
