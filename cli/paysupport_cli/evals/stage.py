"""Tables of the run's own, with the real handler in front of them and a record of all that it does."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain
from typing import Any

import msgspec
from msgspec import structs

from paysupport import aws
from paysupport.audit.chain import Record
from paysupport.audit.events import Event
from paysupport.bank.customers import Link
from paysupport.settings import Settings
from paysupport.store.cases import Cases
from paysupport.store.dynamo import Dynamo
from paysupport.store.ledger_writer import LedgerWriter
from paysupport.store.tables import AUDIT, CASES, CONVERSATIONS, LEDGER
from paysupport_cli.client import ApiClient
from paysupport_cli.evals import planted
from paysupport_cli.evals.books import Entries
from paysupport_cli.evals.deeds import BankState, Deed, proposed
from paysupport_cli.sandbox.back_office import BackOffice
from paysupport_cli.sandbox.backends import stored
from paysupport_cli.sandbox.cloud import CloudAddress, Emulator, create_tables, running_cloud
from paysupport_cli.sandbox.cognito import UserPool
from paysupport_cli.sandbox.gateway import Function, gateway_app
from paysupport_cli.sandbox.loopback import serving
from paysupport_cli.sandbox.models import RunningModel
from paysupport_cli.sandbox.sandbox import DEMO_RULES, sandbox_services
from paysupport_cli.sandbox.seed import add_customer

_WRITTEN_BY_TURNS = (AUDIT, CASES, CONVERSATIONS)


@dataclass
class Recording:
    log: io.StringIO = field(default_factory=io.StringIO)
    sent: io.StringIO = field(default_factory=io.StringIO)  # to the model

    def tapping(self, clients: aws.ClientFactory) -> aws.ClientFactory:
        def keep(params: dict[str, Any], **_: Any) -> None:
            print(params["messages"], file=self.sent)

        def client(service: str, **options: Any) -> aws.Client:
            made = clients(service, **options)
            made.meta.events.register("provide-client-params", keep)
            return made

        return client

    def events(self) -> list[Event]:
        lines = [
            line for line in self.log.getvalue().split("\n") if line and "chain" in msgspec.json.decode(line)
        ]
        return [msgspec.json.decode(line, type=Record).event for line in lines]

    def clear(self) -> None:
        for text in (self.log, self.sent):
            text.seek(0)
            text.truncate()


@dataclass(frozen=True)
class Stage:
    now: datetime  # in the bank's time zone
    entries: Entries
    customers: dict[str, ApiClient]
    recording: Recording
    db: Dynamo

    def forget(self) -> None:
        """So that no scenario sees another's conversations or cases."""
        for table in _WRITTEN_BY_TURNS:
            self.db.client.delete_table(TableName=table.physical_name(self.db.settings))
        create_tables(self.db.client, self.db.settings, _WRITTEN_BY_TURNS)


@dataclass(frozen=True)
class BankStage(Stage):
    """With the real executor and the demo core behind the handler."""

    office: BackOffice
    subs: dict[str, str]  # by username
    clean_ledger: Any  # its items, which are far quicker to put back than to fill

    def forget(self) -> None:
        super().forget()
        if self.office.core.state.events:
            self.db.client.delete_table(TableName=LEDGER.physical_name(self.db.settings))
            create_tables(self.db.client, self.db.settings, [LEDGER])
            stored(LEDGER).load(self.clean_ledger)
        self.office.reset()

    def state(self) -> BankState:
        """Once the executor has nothing left to do."""
        self.office.execute()
        core, accounts = self.office.core, chain.from_iterable(planted.CUSTOMERS.values())
        cards = {card.id: card for account in accounts for card in core.cards(account)}
        cases = {case.id: case for sub in self.subs.values() for case in Cases(self.db).of_customer(sub)}
        return BankState(cards, core.applied, cases)

    def proposed(self, username: str, action_id: str) -> Deed:
        cases, sub = Cases(self.db), self.subs[username]
        proposal = cases.proposal(sub, action_id)
        assert proposal
        return proposed(proposal, {case.id: case for case in cases.of_customer(sub)})


class _JustSignedIn(UserPool):
    """By the stage's clock, so that no action finds a sign-in too old."""

    def __init__(self, cloud: CloudAddress, now: datetime) -> None:
        super().__init__(cloud)
        self._now = now

    def sign_in(self, username: str, signed_in_at: datetime | None = None) -> str:
        return super().sign_in(username, self._now)


@contextmanager
def open_stage(model: RunningModel, settings: Settings, now: datetime) -> Iterator[BankStage]:
    """Its clock stands still, so that a run that passes midnight still expects the right figures."""
    now, recording = now.astimezone(settings.zone), Recording()
    model = replace(model, clients=recording.tapping(model.clients))
    limits = structs.replace(settings.limits, turns_per_minute=1_000)
    settings = structs.replace(settings, oidc_issuer="", oidc_audiences=())  # its customers are in its pool
    settings, emulator = structs.replace(_with_demo_rules(settings), limits=limits), Emulator()
    with running_cloud(emulator) as cloud:
        services = sandbox_services(cloud, model, settings, recording.log, lambda: now)
        entries = planted.entries(now)
        LedgerWriter(services.db).apply(entries)
        for username, accounts in planted.CUSTOMERS.items():
            add_customer(cloud, services.db, username, dict.fromkeys(accounts, Link(True, now)))
        ledger = stored(LEDGER).rows()
        users = _JustSignedIn(cloud, now)
        with (
            BackOffice(emulator, lambda: services) as office,
            serving(gateway_app(Function(services), users)) as url,
        ):
            customers = {username: ApiClient(url).sign_in(username) for username in planted.CUSTOMERS}
            yield BankStage(now, entries, customers, recording, services.db, office, users.subs(), ledger)


def _with_demo_rules(settings: Settings) -> Settings:
    """Scenarios quote the sample policies, and count on the demo bank's core and its rule for fees."""
    demo = Settings.from_environment(DEMO_RULES)
    names = [variable.removeprefix("PAYSUPPORT_").lower() for variable in DEMO_RULES]
    return structs.replace(settings, policy_folder="", **{name: getattr(demo, name) for name in names})
