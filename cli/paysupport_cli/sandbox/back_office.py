"""What follows a confirmation: the real executor and case events on the cases stream, and the demo core."""

import dataclasses
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any, Self

from msgspec.structs import replace

from paysupport import aws
from paysupport.deadline import Deadline
from paysupport.handlers.case_events import publish
from paysupport.handlers.executor import execute_batch
from paysupport.handlers.wiring import Services
from paysupport.settings import Settings
from paysupport.store.ledger import Ledger
from paysupport_cli.sandbox import case_stream
from paysupport_cli.sandbox.backends import backend
from paysupport_cli.sandbox.case_stream import READERS, Reader
from paysupport_cli.sandbox.clients import sandbox_clients
from paysupport_cli.sandbox.cloud import Emulator
from paysupport_cli.sandbox.core_server import CoreAddress, serving_core
from paysupport_cli.sandbox.demo_core import NO_ORDERS, DemoCore, ledger_feed
from paysupport_cli.sandbox.event_bus import Subscriber, bus_app
from paysupport_cli.sandbox.loopback import serving

logger = logging.getLogger("paysupport.sandbox")  # under the functions' logger, to share their log

_SECRET = "paysupport-core"
_BATCH = 10
_POLL_SECONDS = 0.05
_RETRY_SECONDS = 2
_SWEEP_SECONDS = 60


def with_demo_core(settings: Settings, core_url: str) -> Settings:
    """The settings of the sandbox's executor."""
    return replace(settings, core_url=core_url, core_auth="oauth", core_secret=_SECRET)


class BackOffice:
    """Its servers start when first needed, and stop when its context ends."""

    def __init__(
        self,
        emulator: Emulator,
        services: Callable[[], Services],
        on_case_event: Subscriber = lambda event: None,
    ) -> None:
        self._emulator, self._given, self._subscriber = emulator, services, on_case_event
        self._address: CoreAddress | None = None
        self._wired: tuple[Services, Services] | None = None
        self._servers, self._working = ExitStack(), threading.RLock()
        self.core = DemoCore(
            Ledger(services().db), lambda event: ledger_feed(services())(event), lambda: services().clock()
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._servers.close()

    @property
    def address(self) -> CoreAddress:
        with self._emulator.lock:
            if not self._address:
                self._address = self._servers.enter_context(serving_core(self.core))
                secrets = backend("secretsmanager")
                secrets.secrets.clear()  # of an earlier cloud in this process
                secrets.create_secret(_SECRET, self._address.secret, None, None, None, None, None, [], False)
            return self._address

    @property
    def services(self) -> Services:
        """The given ones, with the way to the core and the bus."""
        given = self._given()
        if not self._wired or self._wired[0] is not given:

            def clients(service: str, **options: Any) -> aws.Client:
                return (self._bus if service == "events" else given.clients)(service, **options)

            settings = with_demo_core(given.settings, self.address.url)
            self._wired = given, dataclasses.replace(given, settings=settings, clients=clients)
        return self._wired[1]

    def execute(self) -> bool:
        """Empties the stream, and says whether it could. What fails stays in it, for the next time."""
        with self._working:
            emptied = [self._drain(reader) for reader in READERS]
            return all(emptied)

    def sweep(self) -> None:
        with self._working:
            self.core.deliver()
            execute_batch({"source": "schedule"}, self.services)

    def reset(self) -> None:
        """For a new cases table: an empty stream, and a core that has taken no order."""
        with self._working, self._emulator.lock:
            case_stream.start([])
            self.core.state = NO_ORDERS

    @contextmanager
    def running(self) -> Iterator[None]:
        """Follows the stream and the schedule in the background, and empties the stream before it ends."""
        stopping = threading.Event()

        def work() -> None:
            next_sweep, pause, last = Deadline.after(0), 0.0, False
            while not last:
                last, pause = stopping.wait(pause), _RETRY_SECONDS
                try:
                    if next_sweep.seconds_left <= 0:
                        next_sweep = Deadline.after(_SWEEP_SECONDS)
                        self.sweep()
                    if self.execute():
                        pause = _POLL_SECONDS
                except Exception:
                    logger.exception("A function on the cases stream failed")

        worker = threading.Thread(target=work)
        worker.start()
        try:
            yield
        finally:
            stopping.set()
            worker.join()

    @cached_property
    def _bus(self) -> aws.ClientFactory:
        return sandbox_clients(self._servers.enter_context(serving(bus_app(self._subscriber))))

    def _drain(self, reader: Reader) -> bool:
        function = execute_batch if reader == "executor" else publish
        while True:
            with self._emulator.lock:
                batch = [each for each in case_stream.waiting() if each.reader == reader][:_BATCH]
            if not batch:
                return True
            reply = function({"Records": [each.change for each in batch]}, self.services)
            failed = {failure["itemIdentifier"] for failure in reply["batchItemFailures"]}
            with self._emulator.lock:
                for each in batch:  # like Lambda, it keeps everything from the first failure onwards
                    if each.change["dynamodb"]["SequenceNumber"] in failed:
                        return False
                    case_stream.waiting().remove(each)
                    self._emulator.keep()
