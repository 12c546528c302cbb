"""A sandbox's data folder. One process runs its cloud at a time, and others join that process."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from paysupport.handlers.wiring import wire
from paysupport.settings import Settings
from paysupport.store.dynamo import Dynamo
from paysupport.store.trail import Clock, utc_now
from paysupport_cli.errors import UserError
from paysupport_cli.sandbox import snapshot
from paysupport_cli.sandbox.back_office import BackOffice
from paysupport_cli.sandbox.cloud import CloudAddress, Emulator, running_cloud
from paysupport_cli.sandbox.demo_core import DemoCore
from paysupport_cli.sandbox.demo_renewal import renew
from paysupport_cli.sandbox.journal import Journal
from paysupport_cli.sandbox.saving import SavedState
from paysupport_cli.sandbox.seed import seed
from paysupport_cli.sandbox.signing_key import keep_signing_key
from paysupport_cli.sandbox.staff_pool import add_demo_staff
from paysupport_cli.terminal import note

_ARCHIVE_SECONDS = 0.5


class Running(Struct, frozen=True):
    """Published by a command that stays up, for others to join."""

    cloud: CloudAddress
    gateway_url: str = ""
    model_label: str = ""
    core_url: str = ""
    core_actions: tuple[str, ...] = ()  # those that its executor carries out
    oidc_issuer: str = ""
    oidc_audiences: tuple[str, ...] = ()
    settings: Settings | None = None  # of its gateway


class Folder:
    def __init__(self, path: Path, clock: Clock = utc_now) -> None:
        self._clock = clock  # of the demo bank
        self.is_new = False  # until opening it finds nothing saved
        self.log = path / "function.log"
        self.case_events = path / "case-events.jsonl"
        self._saved = SavedState(path)
        self._signing_key = path / "signing-key.pem"
        self._running = path / "running.json"
        self._lock = FileLock(path / "lock")
        try:
            path.mkdir(parents=True, exist_ok=True)
            self.log.touch()
        except OSError as error:
            raise UserError(f"Cannot use {path} as the data folder: {error.strerror}.") from None

    @contextmanager
    def open(self, settings: Settings) -> Iterator[Running]:
        """Joins the process that has the folder, or else runs its cloud."""
        if joined := self._lock_or_join():
            yield joined
            return
        try:
            self._running.unlink(missing_ok=True)  # left by a process that was killed
            with self._run(settings) as running:
                yield running
        finally:
            self._lock.release()

    @contextmanager
    def published(self, running: Running) -> Iterator[None]:
        if not self._lock.is_locked:  # we joined, so the folder is another process's to publish
            yield
            return
        partial = self._running.with_suffix(".partial")
        partial.write_bytes(msgspec.json.encode(running))
        partial.replace(self._running)
        try:
            yield
        finally:
            self._running.unlink(missing_ok=True)

    def _lock_or_join(self) -> Running | None:
        patience = 0.0
        while True:
            try:
                self._lock.acquire(timeout=patience)
                return None
            except Timeout:
                if self._running.exists():
                    return msgspec.json.decode(self._running.read_bytes(), type=Running)
            if not patience:
                note("Waiting for another command that is using this sandbox…")
            patience = 0.2

    @contextmanager
    def _run(self, settings: Settings) -> Iterator[Running]:
        saved, emulator = self._saved.read(), Emulator()
        with running_cloud(emulator) as cloud, self.log.open("a", encoding="utf-8") as log:
            keep_signing_key(self._signing_key)
            services = wire(settings, cloud.clients, log)
            emulator.archiver = lambda: services
            office = BackOffice(emulator, lambda: services, self._keep_case_event)
            office.core.actions, office.core.on_order = settings.core_actions, emulator.keep
            if saved:
                snapshot.restore(saved, cloud)
                office.core.state = saved.core
                if not saved.staff:
                    add_demo_staff(cloud, services.db)
            else:
                self.is_new = True
                seed(cloud, services.db, self._clock())
            with self._kept(emulator, cloud, office.core, services.db), office, office.running():
                yield Running(
                    cloud,
                    core_url=office.address.url,
                    core_actions=settings.core_actions,
                    oidc_issuer=settings.oidc_issuer,
                    oidc_audiences=settings.oidc_audiences,
                )

    @contextmanager
    def _kept(self, emulator: Emulator, cloud: CloudAddress, core: DemoCore, db: Dynamo) -> Iterator[None]:
        """Journals each change, keeps the archive and the demo bank up to date, and saves at the end."""
        stopping = threading.Event()

        def save() -> None:
            if emulator.changed.is_set() or self._saved.journal.exists():
                self._saved.write(snapshot.take(cloud, core.state))
                emulator.changed.clear()
            emulator.journal = Journal(self._saved.journal, cloud, core).record

        def start_the_day() -> date:
            now = self._clock().astimezone(db.settings.zone)
            with emulator.lock:
                journal, emulator.journal = emulator.journal, None  # a renewal is saved whole or not at all
                try:
                    renew(db, core.state, now)
                    save()
                finally:
                    emulator.journal = emulator.journal or journal
            return now.date()

        def keep_up(today: date) -> None:
            while not stopping.wait(_ARCHIVE_SECONDS):
                emulator.catch_up()
                if self._clock().astimezone(db.settings.zone).date() > today:
                    today = start_the_day()

        keeper = threading.Thread(target=keep_up, args=[start_the_day()])
        keeper.start()
        try:
            yield
        finally:
            stopping.set()
            keeper.join()
            emulator.catch_up()
            with emulator.lock:
                save()

    def _keep_case_event(self, event: dict[str, Any]) -> None:
        with self.case_events.open("ab") as file:
            file.write(msgspec.json.encode(event) + b"\n")
