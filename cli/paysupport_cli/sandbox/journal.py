"""What has changed since the snapshot. Each change is in the file before it is acknowledged.

The first line gives the format, and each of the others is a `Step`.
"""

from collections.abc import Iterable
from io import FileIO
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from paysupport.settings import Settings
from paysupport.store.audit_changes import Change
from paysupport.store.tables import TABLES
from paysupport_cli.errors import UserError
from paysupport_cli.sandbox import bucket, case_stream, snapshot, streams
from paysupport_cli.sandbox.case_stream import Waiting
from paysupport_cli.sandbox.cloud import CloudAddress, Touched
from paysupport_cli.sandbox.demo_core import CoreState, DemoCore
from paysupport_cli.sandbox.snapshot import Snapshot, User

JOURNAL_FORMAT = 1

_T = TypeVar("_T")
_TABLE_NAMES = {table.physical_name(Settings()): table.name for table in TABLES}


class _Heading(Struct):
    format: int


class Step(Struct, omit_defaults=True):
    """New values, by key. None says that it is gone."""

    items: list[tuple[str, str, str, dict[str, Any] | None]] = []  # after its table, `pk` and `sk`
    stream: dict[str, Change | None] = {}
    case_changes: dict[str, Waiting | None] = {}
    users: dict[str, User | None] = {}
    staff: dict[str, User | None] = {}
    archive: dict[str, list[bucket.Version]] = {}
    core: CoreState | None = None


class Journal:
    """Call it under the emulator's lock."""

    def __init__(self, path: Path, cloud: CloudAddress, core: DemoCore) -> None:
        """The file must not exist, and the snapshot must hold all that the cloud and the core do."""
        self._path, self._cloud, self._core = path, cloud, core
        self._unwritten = bytearray(_line(_Heading(JOURNAL_FORMAT)))
        self._saved_core, self._saved = core.state, self._streams() | self._pools()

    def record(self, touched: Touched) -> None:
        """If the disk is full this raises, and the next call writes what this one could not."""
        now = self._streams() | (self._pools() if touched.users else {})
        state, changes = self._core.state, {part: _changes(self._saved[part], now[part]) for part in now}
        step = Step(
            items=[(_TABLE_NAMES[table], *rest) for table, *rest in touched.items if table in _TABLE_NAMES],  # type: ignore[misc]
            archive={touched.object_key: bucket.versions_of(touched.object_key)}
            if touched.object_key
            else {},
            core=None if state is self._saved_core else state,
        )
        self._saved_core, self._saved = state, self._saved | now
        if (step := replace(step, **changes)) != Step():
            self._unwritten += _line(step)
        with FileIO(self._path, "a") as file:
            while self._unwritten:
                del self._unwritten[: file.write(self._unwritten)]

    def _streams(self) -> dict[str, dict[str, Any]]:
        return {"stream": _by_key(streams.waiting_changes()), "case_changes": _by_key(case_stream.waiting())}

    def _pools(self) -> dict[str, dict[str, Any]]:
        pools = {"users": self._cloud.user_pool_id, "staff": self._cloud.staff_pool_id}
        return {part: _by_key(snapshot.users_of(pool)) for part, pool in pools.items()}


def replayed(saved: Snapshot, path: Path) -> Snapshot:
    """The snapshot, with the journal's steps."""
    parts = {name: _by_key(getattr(saved, name)) for name in ("stream", "case_changes", "users", "staff")}
    tables: dict[str, dict[tuple[str, str], Any]] = {
        table.name: {(row["pk"]["S"], row["sk"]["S"]): row for row in saved.tables.get(table.name, [])}
        for table in TABLES
    }
    objects: dict[str, list[bucket.Version]] = {}
    core = saved.core
    for step in _steps(path):
        for table, pk, sk, row in step.items:
            _set(tables[table], (pk, sk), row)
        for name, part in parts.items():
            for key, value in getattr(step, name).items():
                _set(part, key, value)
        objects |= step.archive
        core = step.core or core
    untouched = [version for version in saved.archive if version.key not in objects]
    return replace(
        saved,
        tables={name: list(rows.values()) for name, rows in tables.items()},
        archive=untouched + [version for versions in objects.values() for version in versions],
        core=core,
        **{name: list(part.values()) for name, part in parts.items()},
    )


def _steps(path: Path) -> list[Step]:
    *lines, _torn = path.read_bytes().split(b"\n")  # a line that was not finished was not acknowledged
    try:
        if lines and (found := msgspec.json.decode(lines[0], type=_Heading).format) > JOURNAL_FORMAT:
            raise UserError(f"{path} has format {found}, which needs a newer paysupport.")
        return [msgspec.json.decode(line, type=Step) for line in lines[1:]]
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(
            f"{path} is damaged ({error}). Restore it, or delete it and lose the last run's changes."
        ) from None


def _by_key(values: Iterable[User | Waiting | Change]) -> dict[str, Any]:
    def key(value: User | Waiting | Change) -> str:
        if isinstance(value, User):
            return value.username
        if isinstance(value, Waiting):
            return f"{value.reader} {key(value.change)}"
        return str(value["dynamodb"]["SequenceNumber"])

    return {key(value): value for value in values}


def _changes(old: dict[str, _T], new: dict[str, _T]) -> dict[str, _T | None]:
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


def _set(values: dict[Any, Any], key: object, value: object) -> None:
    if value is None:
        values.pop(key, None)
    else:
        values[key] = value


def _line(value: Struct) -> bytes:
    return msgspec.json.encode(value) + b"\n"
