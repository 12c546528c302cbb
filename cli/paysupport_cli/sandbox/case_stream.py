"""The cases table's stream, which two functions read, each at its own pace."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, cast, get_args

from paysupport.store.audit_changes import Change
from paysupport.store.cases import case_key
from paysupport.store.tables import CASES
from paysupport_cli.sandbox.backends import stored
from paysupport_cli.sandbox.streams import stream_record

Reader = Literal["executor", "case_events"]
READERS: tuple[Reader, ...] = get_args(Reader)


class Waiting(NamedTuple):
    reader: Reader
    change: Change


@dataclass
class _Shard:
    items: list[Waiting]

    def add(self, old: Any, new: Any) -> None:
        if (new or old)["sk"]["S"].startswith(case_key("", "").sk):  # the stack's filter
            change = stream_record(old, new)
            self.items += [Waiting(reader, change) for reader in READERS]


def start(unread: list[Waiting]) -> None:
    stored(CASES).stream = _Shard(list(unread))


def waiting() -> list[Waiting]:
    """Call it under the emulator's lock."""
    return cast(_Shard, stored(CASES).stream).items
