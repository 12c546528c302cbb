"""The sandbox's state as one file, so that it outlives the process."""

import os
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from paysupport.store.audit_changes import Change
from paysupport.store.tables import TABLES
from paysupport_cli.errors import UserError
from paysupport_cli.sandbox import bucket, case_stream, streams
from paysupport_cli.sandbox.backends import backend, stored
from paysupport_cli.sandbox.cloud import CloudAddress
from paysupport_cli.sandbox.demo_core import NO_ORDERS, CoreState

SNAPSHOT_FORMAT = 2  # 1 had no staff, no demo core and no stream of cases


class User(Struct):
    username: str
    sub: str
    enabled: bool
    groups: list[str] = []


class Snapshot(Struct):
    format: int
    users: list[User]
    tables: dict[str, list[dict[str, Any]]]  # items as DynamoDB's API spells them
    stream: list[Change] = []  # not yet archived
    archive: list[bucket.Version] = []
    case_changes: list[case_stream.Waiting] = []
    core: CoreState = NO_ORDERS
    staff: list[User] = []


def take(cloud: CloudAddress, core: CoreState = NO_ORDERS) -> Snapshot:
    """Call it under the emulator's lock. It reads moto's memory, as its API would take seconds."""
    return Snapshot(
        SNAPSHOT_FORMAT,
        users_of(cloud.user_pool_id),
        {table.name: stored(table).rows() for table in TABLES},
        list(streams.waiting_changes()),
        bucket.versions(),
        list(case_stream.waiting()),
        core,
        users_of(cloud.staff_pool_id),
    )


def restore(snapshot: Snapshot, cloud: CloudAddress) -> None:
    for table in TABLES:
        stored(table).load(snapshot.tables.get(table.name, []))
    streams.start_stream(snapshot.stream)
    case_stream.start(snapshot.case_changes)
    bucket.restore(snapshot.archive)
    _restore_users(snapshot.users, cloud.user_pool_id)
    _restore_users(snapshot.staff, cloud.staff_pool_id)


def users_of(pool: str) -> list[User]:
    users = backend("cognito-idp").user_pools[pool].users.values()
    return [User(u.username, u.id, u.enabled, sorted(group.group_name for group in u.groups)) for u in users]


def _restore_users(users: list[User], pool: str) -> None:
    cognito = backend("cognito-idp")
    for saved in users:
        user = cognito.admin_create_user(pool, saved.username, "SUPPRESS", "", [])
        user.id, user.enabled = saved.sub, saved.enabled  # no API can choose a `sub`
        user.update_attributes([{"Name": "sub", "Value": saved.sub}])
        for group in saved.groups:
            cognito.admin_add_user_to_group(pool, group, saved.username)


def write(snapshot: Snapshot, path: Path) -> None:
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        file.write(msgspec.json.encode(snapshot))
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave neither the old one nor the new
    partial.replace(path)


def read(path: Path) -> Snapshot:
    try:
        saved = msgspec.json.decode(path.read_bytes(), type=dict[str, Any])
        if saved.get("format") not in range(1, SNAPSHOT_FORMAT + 1):
            raise UserError(f"{path} has format {saved.get('format')}, which needs a newer paysupport.")
        return msgspec.convert(saved, Snapshot)
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}). Restore it, or use another --data folder.") from None
