"""The sandbox, put together: a cloud, and gateways to the real handler on any model."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from msgspec.structs import asdict, replace

from paysupport import aws
from paysupport.handlers.wiring import Services, wire
from paysupport.settings import PREFIX, Settings
from paysupport.store.trail import Clock, utc_now
from paysupport_cli.errors import UserError
from paysupport_cli.sandbox.cloud import CloudAddress
from paysupport_cli.sandbox.cognito import UserPool
from paysupport_cli.sandbox.demo_core import KINDS
from paysupport_cli.sandbox.folder import Folder, Running
from paysupport_cli.sandbox.gateway import Function, gateway_app
from paysupport_cli.sandbox.loopback import serving
from paysupport_cli.sandbox.managed_login import LOGIN_URL
from paysupport_cli.sandbox.models import RunningModel, running_model
from paysupport_cli.sandbox.staff_login import STAFF_LOGIN_URL
from paysupport_cli.sandbox.staff_pool import MACHINE_CLIENT
from paysupport_cli.terminal import note

DEMO_RULES = {
    "PAYSUPPORT_CORE_ACTIONS": ",".join(KINDS),
    "PAYSUPPORT_FEE_REFUND_KINDS": "overdraft,atm,foreign",
    "PAYSUPPORT_FEE_REFUND_LARGEST": "35.00",
    "PAYSUPPORT_FEE_REFUNDS_PER_YEAR": "2",
    "PAYSUPPORT_STOP_PAYMENT_FEE": "30.00",
}
_ITS_OWN = ("_TABLE", "_BUCKET", "_CORE_URL", "_CORE_AUTH", "_CORE_SECRET")
_DEFAULTS = {"PAYSUPPORT_JUDGE": "off", "PAYSUPPORT_STAGE": "sandbox", "PAYSUPPORT_LANGUAGES": "en,es"}


def sandbox_settings() -> Settings:
    """From the `PAYSUPPORT_*` variables, but for the tables and the core, which are the sandbox's own."""
    given = {name: value for name, value in os.environ.items() if not name.endswith(_ITS_OWN)}
    return Settings.from_environment(_DEFAULTS | DEMO_RULES | given)


def with_limits(settings: Settings, **limits: float) -> Settings:
    return replace(settings, limits=replace(settings.limits, **limits))


def sandbox_services(
    cloud: CloudAddress, model: RunningModel, settings: Settings, log: TextIO, clock: Clock = utc_now
) -> Services:
    if settings.is_judged and not model.can_judge:
        raise UserError(
            "The embedded model cannot judge. Set PAYSUPPORT_JUDGE=off, or choose another --model."
        )

    def clients(service: str, **options: Any) -> aws.Client:
        return (model.clients if service == "bedrock-runtime" else cloud.clients)(service, **options)

    with_sign_in = replace(
        model.fit(settings),
        issuer=cloud.issuer,
        client_ids=(cloud.client_id,),
        login_url="" if settings.oidc_issuer else LOGIN_URL,
        staff_issuer=cloud.staff.issuer,
        staff_client_ids=(cloud.staff_client_id, MACHINE_CLIENT),
        staff_login_url=STAFF_LOGIN_URL,
    )
    return wire(with_sign_in, clients, log, clock)


@dataclass(frozen=True)
class Sandbox:
    folder: Folder
    running: Running
    settings: Settings

    @property
    def cloud(self) -> CloudAddress:
        return self.running.cloud

    @contextmanager
    def gateway(self, model: RunningModel, port: int = 0) -> Iterator[Running]:
        with self.folder.log.open("a", encoding="utf-8") as log:
            function = Function(sandbox_services(self.cloud, model, self.settings, log))
            with serving(gateway_app(function, UserPool(self.cloud), model.label), port) as url:
                yield replace(self.running, gateway_url=url, model_label=model.label, settings=self.settings)

    @contextmanager
    def api(
        self, model_name: str | None, port: int | None = None, url: str | None = None
    ) -> Iterator[Running]:
        """The gateway of the process that we joined, unless a model or a port asks for a new one."""
        if self.running.gateway_url and model_name is None and port is None and url is None:
            _note_ignored(self.running.settings or self.settings)
            yield self.running
            return
        with (
            running_model(model_name or "embedded", self.settings, url) as model,
            self.gateway(model, port or 0) as running,
        ):
            _note_ignored(self.settings)
            yield running


def _note_ignored(in_force: Settings) -> None:
    """A command that joins another's process gets that one's settings, whatever its own variables say."""
    asked, used = (asdict(each) | asdict(each.limits) for each in (sandbox_settings(), in_force))
    differing = (PREFIX + name.upper() for name in asked if asked[name] != used[name])
    if ignored := [variable for variable in differing if variable in os.environ]:
        note(
            f"Ignoring {', '.join(ignored)}: the `serve` or `chat` that is running on this folder has its "
            "own settings. Restart it with yours, or use another --data.",
            "yellow",
        )


@contextmanager
def open_sandbox(data: Path, *, scratch: bool = False) -> Iterator[Sandbox]:
    folder, settings = Folder(data), sandbox_settings()
    with folder.open(settings) as running:
        if folder.is_new and not scratch:
            note(f"Created a new sandbox in {data.resolve()}, with the demo bank.", "yellow")
        # A command that joins must not leave an order for an executor that will not carry it out.
        actions = tuple(kind for kind in settings.core_actions if kind in running.core_actions)
        if running.oidc_issuer:  # so that `customers` takes subjects in any terminal
            settings = replace(
                settings, oidc_issuer=running.oidc_issuer, oidc_audiences=running.oidc_audiences
            )
        yield Sandbox(folder, running, replace(settings, core_actions=actions))
