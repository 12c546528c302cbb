"""DynamoDB's calls on items, handed to moto without its web framework. Call it under the emulator's lock."""

import json
import logging
from typing import Any

from botocore import xform_name
from moto.core.exceptions import JsonRESTError, ServiceException
from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.dynamodb.models.dynamo_type import Item
from moto.dynamodb.responses import DynamoHandler

from paysupport_cli.sandbox.backends import backend
from paysupport_cli.sandbox.clients import REGION, Reply
from paysupport_cli.sandbox.plain_table import PlainTable, Position, Row, key_of

logger = logging.getLogger("paysupport.sandbox")


def answer(operation: str, body: bytes) -> Reply:
    """What a call wrote stays uncommitted. One that fails has written nothing."""
    handler: Any = DynamoHandler()
    handler.current_account, handler.region = DEFAULT_ACCOUNT_ID, REGION
    try:
        handler.body = json.loads(body)
        return 200, getattr(handler, xform_name(operation))().result
    except Exception as error:
        roll_back()
        return refusal(error)
    finally:
        Item.instances_tracked.clear()  # type: ignore[attr-defined]  # moto keeps them for its dashboard


def refusal(error: Exception) -> Reply:
    if isinstance(error, JsonRESTError):
        return error.code, json.loads(error.description)
    if isinstance(error, ServiceException):
        return 400, {"__type": error.code, "message": error.message}
    logger.error("A call to the sandbox's DynamoDB failed", exc_info=error)
    return 500, {"__type": "InternalServerError", "message": type(error).__name__}


def roll_back() -> None:
    for table in _tables():
        table.roll_back()


def commit() -> list[tuple[str, str, str, Row | None]]:
    """Tells the streams, and lists each item's table, keys and new value. moto may have written it twice."""
    written = []
    for table in _tables():
        changes: dict[Position, list[Row | None]] = {}
        for old, new in table.uncommitted:
            changes.setdefault(key_of(new or old or {}), [old, new])[1] = new
        table.uncommitted.clear()
        for (pk, sk), (old, new) in changes.items():
            written.append((table.name, pk, sk, new))
            if table.stream:
                table.stream.add(old, new)
    return written


def _tables() -> list[PlainTable]:
    return list(backend("dynamodb").tables.values())
