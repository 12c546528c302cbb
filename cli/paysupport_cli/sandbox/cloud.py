"""moto on loopback, holding the tables, the archive and the user pool that the stack would."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from msgspec import Struct
from werkzeug import Request, Response

from paysupport import aws
from paysupport.bank.staff import ROLES
from paysupport.handlers.wiring import Services
from paysupport.settings import Settings
from paysupport.store.tables import TABLES, Table
from paysupport_cli.sandbox import case_stream
from paysupport_cli.sandbox.backends import backend
from paysupport_cli.sandbox.bucket import archive_bucket
from paysupport_cli.sandbox.clients import ITEM_CALLS, REGION, Reply, in_this_process, sandbox_clients
from paysupport_cli.sandbox.loopback import serving
from paysupport_cli.sandbox.signing_key import signing_key
from paysupport_cli.sandbox.streams import Pump, start_stream

_READS = ("GetItem", "Query", "Scan", "Describe", "List", "InitiateAuth", "GetSecretValue")


class CloudAddress(Struct, frozen=True):
    """All that another process needs to use a running cloud."""

    url: str
    user_pool_id: str
    client_id: str
    staff_pool_id: str = ""
    staff_client_id: str = ""

    @property
    def staff(self) -> "CloudAddress":
        """The same cloud, for its other pool."""
        return CloudAddress(self.url, self.staff_pool_id, self.staff_client_id)

    @property
    def issuer(self) -> str:
        return f"https://cognito-idp.{REGION}.amazonaws.com/{self.user_pool_id}"

    @property
    def clients(self) -> aws.ClientFactory:
        return sandbox_clients(self.url)


class Touched(Struct, frozen=True):
    """Where to look for what a request changed."""

    items: Sequence[tuple[str, str, str, dict[str, Any] | None]] = ()  # after its table, `pk` and `sk`
    object_key: str = ""
    users: bool = False


@dataclass
class Emulator:
    """moto takes no locks, so it is given one request at a time. Its state is global to the process."""

    lock: threading.RLock = field(default_factory=threading.RLock)
    changed: threading.Event = field(default_factory=threading.Event)
    archiver: Callable[[], Services] | None = None  # gives the services of the function on the stream
    journal: Callable[[Touched], None] | None = None

    def __post_init__(self) -> None:
        os.environ["MOTO_DISABLE_GLOBAL_CORS"] = "true"  # or any web page could read the tables
        # moto is slow to import, and a command that joins a running sandbox never needs it.
        from moto.core.model_instances import reset_model_data
        from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app

        from paysupport_cli.sandbox import dynamodb
        from paysupport_cli.sandbox.moto_speed import speed_up_moto

        speed_up_moto()
        self._moto = DomainDispatcherApplication(create_backend_app)
        self._forget_copies = reset_model_data  # moto keeps each object it ever made, for its dashboard
        self._dynamodb = dynamodb
        self._pump = Pump(self.lock)

    def catch_up(self) -> None:
        """Brings the archive up to date. Never call it under the lock, as the archiver makes requests."""
        if self.archiver:
            self._pump.catch_up(self.archiver())

    def keep(self, touched: Touched | None = None) -> None:
        """Call it after a change, and before anyone is told of it."""
        with self.lock:
            self.changed.set()
            if self.journal:
                self.journal(touched or Touched())

    def call_on_items(self, operation: str, body: bytes) -> Reply:
        with self.lock:
            reply = self._dynamodb.answer(operation, body)
            if not operation.endswith(_READS):
                try:
                    self.keep(Touched(items=self._dynamodb.commit()))
                except OSError as error:
                    return self._dynamodb.refusal(error)
            return reply

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        operation = environ.get("HTTP_X_AMZ_TARGET", "")
        if (call := operation.removeprefix("DynamoDB_20120810.")) in ITEM_CALLS:
            status, reply = self.call_on_items(call, Request(environ).get_data())
            response = Response(msgspec.json.encode(reply), status, mimetype="application/x-amz-json-1.0")
            return response(environ, start_response)
        is_for_s3 = "/s3/" in environ.get("HTTP_AUTHORIZATION", "")
        if environ["REQUEST_METHOD"] == "GET" and is_for_s3:
            self.catch_up()
        with self.lock:
            body = list(self._moto(environ, start_response))
            self._forget_copies()
            if environ["REQUEST_METHOD"] not in ("GET", "HEAD") and not any(r in operation for r in _READS):
                key = Request(environ).path[1:].partition("/")[2] if is_for_s3 else ""
                self.keep(Touched(object_key=key, users="Cognito" in operation))
            return body


@contextmanager
def running_cloud(emulator: Emulator) -> Iterator[CloudAddress]:
    with serving(emulator) as url, archive_bucket(), signing_key():
        for table in TABLES:
            _create_table(table)
        in_this_process[url] = emulator.call_on_items
        start_stream([])
        case_stream.start([])
        customers, staff = _create_pool("paysupport"), _create_pool("staff", *ROLES)
        try:
            yield CloudAddress(url, *customers, *staff)
        finally:
            del in_this_process[url]
            emulator.archiver = emulator.journal = None
            backend("cognito-idp").user_pools.clear()
            backend("dynamodb").tables.clear()


def _create_pool(name: str, *groups: str) -> tuple[str, str]:
    """Its id, and its page's client's. That is always the same, so an open page outlives a restart."""
    cognito = backend("cognito-idp")
    pool = cognito.create_user_pool(name, {})
    for group in groups:
        cognito.create_group(pool.id, group, None, None, None)
    client = cognito.create_user_pool_client(pool.id, False, {"ClientName": "page"})
    client.id = f"{name}page"
    pool.clients = {client.id: client}
    return pool.id, client.id


def create_tables(dynamodb: aws.Client, settings: Settings, tables: Iterable[Table] = TABLES) -> None:
    for table in tables:
        dynamodb.create_table(**_definition(table, settings))


def _create_table(table: Table) -> None:
    """Without a client, which takes longer to make than the rest of a cloud."""
    from paysupport_cli.sandbox.dynamodb import answer

    answer("CreateTable", msgspec.json.encode(_definition(table, Settings())))


def _definition(table: Table, settings: Settings) -> dict[str, Any]:
    prefixes = ["", *(f"{index}_" for index in table.indexes)]
    indexes = [
        {"IndexName": index, "KeySchema": _keys(f"{index}_"), "Projection": {"ProjectionType": "ALL"}}
        for index in table.indexes
    ]
    return {
        "TableName": table.physical_name(settings),
        "BillingMode": "PAY_PER_REQUEST",
        "KeySchema": _keys(""),
        "AttributeDefinitions": [
            {"AttributeName": key["AttributeName"], "AttributeType": "S"}
            for p in prefixes
            for key in _keys(p)
        ],
        **({"GlobalSecondaryIndexes": indexes} if indexes else {}),
    }


def _keys(prefix: str) -> list[dict[str, Any]]:
    return [
        {"AttributeName": f"{prefix}pk", "KeyType": "HASH"},
        {"AttributeName": f"{prefix}sk", "KeyType": "RANGE"},
    ]
