"""The tables' streams, and the audit table's handed to the real archiver as Lambda would hand it."""

import threading
import time
import uuid
from dataclasses import dataclass, field
from itertools import count
from typing import Any, cast

from paysupport.handlers.archive import archive_batch
from paysupport.handlers.wiring import Services
from paysupport.store.audit_changes import Change
from paysupport.store.tables import AUDIT
from paysupport_cli.sandbox.backends import stored
from paysupport_cli.sandbox.clients import REGION

_BATCH = 1_000
_sequence = count(time.time_ns())  # rises across restarts too


@dataclass
class Shard:
    items: list[Change] = field(default_factory=list)  # not yet archived

    def add(self, old: Any, new: Any) -> None:
        self.items.append(stream_record(old, new))


def stream_record(old: Any, new: Any) -> Change:
    """Of an item before and after, as the API spells it."""
    return {
        "eventID": uuid.uuid4().hex,
        "eventName": "INSERT" if old is None else "REMOVE" if new is None else "MODIFY",
        "eventSource": "aws:dynamodb",
        "eventVersion": "1.0",
        "awsRegion": REGION,
        "dynamodb": {
            "StreamViewType": "NEW_AND_OLD_IMAGES",
            "ApproximateCreationDateTime": int(time.time()),
            "SequenceNumber": str(next(_sequence)),
            "Keys": {name: (new or old)[name] for name in ("pk", "sk")},
            **{name: item for name, item in (("NewImage", new), ("OldImage", old)) if item},
        },
    }


def start_stream(waiting: list[Change]) -> None:
    stored(AUDIT).stream = Shard(list(waiting))


def waiting_changes() -> list[Change]:
    """Call it under the emulator's lock."""
    return cast(Shard, stored(AUDIT).stream).items


@dataclass
class Pump:
    emulator_lock: threading.RLock
    _pumping: threading.Lock = field(default_factory=threading.Lock)

    def catch_up(self, services: Services) -> None:
        """A batch that fails stays in the stream, for the next time."""
        with self._pumping:
            while True:
                with self.emulator_lock:
                    batch = waiting_changes()[:_BATCH]
                if not batch or archive_batch(batch, services)["batchItemFailures"]:
                    return
                with self.emulator_lock:
                    del waiting_changes()[: len(batch)]
                if len(batch) < _BATCH:
                    return
