"""Follows chains link by link, and keeps what it finds in bounded memory."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from paysupport.audit.chain import Head, Record
from paysupport.audit.events import StaffAction, TurnEnded, TurnStarted

LISTED = 100  # of problems, and of unfinished turns; the rest are counted


class Problem(Struct, frozen=True):
    where: str
    what: str


class Findings(Struct):
    records: int = 0
    reviews: int = 0  # of those records, the ones that the audit commands left
    chains: int = 0
    problem_count: int = 0
    problems: list[Problem] = []
    unfinished_count: int = 0
    unfinished: list[str] = []
    expired: int = 0  # in the archive alone, as they should be
    awaiting_archive: int = 0
    archived_late: int = 0
    digest: str = ""  # these three are of an export
    signature: Literal["", "unsigned", "unchecked", "valid", "invalid"] = ""
    signed_by: str = ""  # the fingerprint of the key, once the signature is known to be valid
    altered: int = 0  # records beyond `records`, of which no sound copy is left

    def add(self, where: str, what: str) -> None:
        self.problem_count += 1
        if len(self.problems) < LISTED:
            self.problems.append(Problem(where, what))


@dataclass
class ChainCheck:
    """Only a chain's first bad record is reported, since the rest follow from it."""

    chain: str
    findings: Findings
    head: Head = field(default_factory=Head)
    broken: bool = False
    _open_turns: list[str] = field(default_factory=list)

    def follow(self, record: Record, where: str) -> None:
        if record.seq != self.head.seq + 1:
            self.fail(where, f"stands where record {self.head.seq + 1} should be")
        elif record.prev != self.head.hash:
            self.fail(where, "does not link to the record before it")
        self.head = Head(record.seq, record.hash)
        self.findings.records += 1
        if isinstance(record.event, TurnStarted):
            self._open_turns.append(record.turn_id)
        elif isinstance(record.event, TurnEnded) and record.turn_id in self._open_turns:
            self._open_turns.remove(record.turn_id)
        elif isinstance(record.event, StaffAction) and record.event.action.startswith("audit "):
            self.findings.reviews += 1

    def fail(self, where: str, what: str) -> None:
        if not self.broken:
            self.findings.add(where, what)
        self.broken = True

    def close(self) -> None:
        self.findings.chains += 1
        if not self.broken:
            self.findings.unfinished_count += len(self._open_turns)
            self.findings.unfinished += self._open_turns[: LISTED - len(self.findings.unfinished)]
