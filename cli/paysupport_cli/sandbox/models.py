"""What `--model` can name, and how the handler reaches each through boto3."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import boto3
import httpx
from msgspec.structs import replace

from paysupport import aws
from paysupport.settings import Settings
from paysupport_cli.errors import UserError
from paysupport_cli.sandbox.clients import sandbox_clients
from paysupport_cli.sandbox.converse import converse_app
from paysupport_cli.sandbox.loopback import serving
from paysupport_cli.sandbox.model_failures import BEDROCK_ADVICE, NamingFailures
from paysupport_cli.sandbox.openai import OpenAiModel, completions_url
from paysupport_cli.sandbox.replies import ConverseModel

MODEL_NAMES = "embedded, bedrock:MODEL_ID, openai:NAME or converse:URL"
_LOCAL_DEADLINE_SECONDS = 600  # on a laptop's processor, reading the first prompt alone can take minutes


@dataclass(frozen=True)
class RunningModel:
    id: str  # as requests and audit records give it
    label: str  # as people are shown it
    clients: aws.ClientFactory
    can_judge: bool = True
    deadline_seconds: float | None = None  # in place of the settings'
    takes_a_required_tool: bool = False  # though its id does not say so

    def fit(self, settings: Settings) -> Settings:
        seconds = self.deadline_seconds or settings.limits.deadline_seconds
        is_required = self.takes_a_required_tool and settings.require_tool == "auto"
        return replace(
            settings,
            model=self.id,
            limits=replace(settings.limits, deadline_seconds=seconds),
            require_tool="on" if is_required else settings.require_tool,
        )


@contextmanager
def running_model(name: str, settings: Settings, url: str | None = None) -> Iterator[RunningModel]:
    if url and not name.startswith("openai:"):
        raise UserError("--model-url goes with --model openai:NAME.")
    match name.partition(":"):
        case "embedded", "", "":
            from paysupport_cli.sandbox.embedded import EmbeddedModel  # slow to import

            label = "embedded (a sentence encoder that picks tools, not a language model)"
            with behind_converse(EmbeddedModel()) as clients:
                yield RunningModel("embedded", label, clients, can_judge=False, takes_a_required_tool=True)
        case "bedrock", _, model_id:
            model_id = model_id or settings.model
            yield RunningModel(model_id, f"bedrock:{model_id}", NamingFailures(_your_aws(), BEDROCK_ADVICE))
        case "openai", _, served_as if served_as:
            chosen = "PAYSUPPORT_DEADLINE_SECONDS" in os.environ
            deadline = settings.limits.deadline_seconds if chosen else _LOCAL_DEADLINE_SECONDS
            with _openai(served_as, url, deadline) as clients:
                yield RunningModel(
                    name,
                    name,
                    NamingFailures(clients, {}),
                    deadline_seconds=deadline,
                    takes_a_required_tool=True,
                )
        case "converse", _, endpoint:
            clients = sandbox_clients(checked_url(endpoint, "converse:URL"))
            yield RunningModel(settings.model, name, NamingFailures(clients, {}))
        case _:
            raise UserError(f"Unknown model {name!r}. Use {MODEL_NAMES}.")


@contextmanager
def _openai(name: str, url: str | None, deadline_seconds: float) -> Iterator[aws.ClientFactory]:
    if not url:
        raise UserError(
            "--model openai:NAME needs --model-url, such as http://127.0.0.1:11434/v1 for Ollama."
        )
    route = completions_url(checked_url(url, "--model-url"))
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise UserError("OPENAI_API_KEY holds a character that no key has. Copy it again.")
    with (
        httpx.Client(timeout=httpx.Timeout(deadline_seconds, connect=5), trust_env=False) as http,
        behind_converse(OpenAiModel(http, route, name, key)) as clients,
    ):
        yield clients


@contextmanager
def behind_converse(model: ConverseModel) -> Iterator[aws.ClientFactory]:
    with serving(converse_app(model)) as url:
        yield sandbox_clients(url)


def checked_url(url: str, where: str) -> str:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise UserError(f"{where} needs a URL like http://127.0.0.1:8089, not {url!r}.")
    return url


def _your_aws() -> aws.ClientFactory:
    """Bedrock alone is real: the tables and the user pool stay in the sandbox."""
    session = boto3.Session()
    if not session.region_name:
        raise UserError("Bedrock needs a Region. Set AWS_DEFAULT_REGION, or use a profile that has one.")
    if session.get_credentials() is None:
        raise UserError("Bedrock needs AWS credentials. Run `aws configure`, or set AWS_PROFILE.")
    return session.client
