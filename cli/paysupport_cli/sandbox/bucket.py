"""The sandbox's archive bucket: versioned and locked, as the stack's is."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any
from unittest.mock import patch

from msgspec import Struct

from paysupport.settings import Settings
from paysupport_cli.sandbox.backends import backend
from paysupport_cli.sandbox.clients import REGION

LOCKED_DAYS = 2557
_NAME = Settings().archive_bucket


class Version(Struct):
    key: str
    at: datetime
    body: bytes | None  # None is a delete marker


@contextmanager
def archive_bucket() -> Iterator[None]:
    _list_without_copying_the_bucket()
    s3 = backend("s3")
    with patch("moto.s3.models.events_send_notification"):  # which would import moto's EventBridge
        s3.create_bucket(_NAME, REGION).versioning_status = "Enabled"
    s3.put_object_lock_configuration(_NAME, True, "GOVERNANCE", days=LOCKED_DAYS, years=0)
    try:
        yield
    finally:
        s3.get_bucket(_NAME).keys.clear()
        s3.delete_bucket(_NAME)


def versions() -> list[Version]:
    return [version for key in list(backend("s3").get_bucket(_NAME).keys) for version in versions_of(key)]


def versions_of(key: str) -> list[Version]:
    return [
        Version(key, version.last_modified.replace(tzinfo=UTC), getattr(version, "value", None))
        for version in backend("s3").get_bucket(_NAME).keys.getlist(key, [])
    ]


def restore(saved: list[Version]) -> None:
    s3 = backend("s3")
    bucket = s3.get_bucket(_NAME)
    lock = {"lock_mode": bucket.default_lock_mode, "lock_until": bucket.default_retention()}
    for version in saved:
        if version.body is None:
            s3.delete_object(_NAME, version.key)
        else:
            s3.put_object(_NAME, version.key, version.body, disable_notification=True, **lock)
        bucket.keys[version.key].last_modified = version.at.replace(tzinfo=None)


@cache
def _list_without_copying_the_bucket() -> None:
    """To list a few versions, moto copies every object. Here it sees only those under the prefix."""
    from moto.s3.models import S3Backend

    list_versions: Any = S3Backend.list_object_versions

    def list_under_prefix(s3: Any, bucket_name: str, **request: Any) -> Any:
        keys = s3.get_bucket(bucket_name).keys
        wanted = [(key, history) for key, history in keys.iterlists() if key.startswith(request["prefix"])]
        with patch.object(keys, "iterlists", return_value=wanted):
            return list_versions(s3, bucket_name, **request)

    S3Backend.list_object_versions = list_under_prefix  # type: ignore[method-assign, assignment]
