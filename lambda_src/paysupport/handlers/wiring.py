"""The one place where the functions meet AWS, the clock and their output."""

import os
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TextIO

from paysupport import aws
from paysupport.aws_session import quick_session
from paysupport.core.outcomes import Core
from paysupport.handlers.telemetry import Telemetry
from paysupport.settings import Settings
from paysupport.store.dynamo import Dynamo
from paysupport.store.trail import Clock, utc_now
from paysupport.wording.catalogue import Catalogue


@dataclass(frozen=True)
class Services:
    settings: Settings
    clients: aws.ClientFactory
    clock: Clock
    telemetry: Telemetry

    @cached_property
    def db(self) -> Dynamo:
        return Dynamo(aws.bounded_client(self.clients, "dynamodb"), self.settings)

    @cached_property
    def bedrock(self) -> aws.Client:
        return aws.bounded_client(self.clients, "bedrock-runtime")

    @cached_property
    def core(self) -> Core:
        from paysupport.core.client import connect  # which the chat function never loads

        return connect(self.settings, self.clients)

    @cached_property
    def catalogues(self) -> dict[str, Catalogue]:
        """One for each language that is served."""
        from paysupport.chat.catalogue import load_catalogue  # the other functions have no use for the tools

        folder = self.settings.wording_folder
        return {language: load_catalogue(folder, language) for language in self.settings.languages}

    @property
    def catalogue(self) -> Catalogue:
        """That of the default language."""
        return self.catalogues[self.settings.languages[0]]


def wire(settings: Settings, clients: aws.ClientFactory, out: TextIO, clock: Clock = utc_now) -> Services:
    return Services(settings, clients, clock, Telemetry(settings.stage, out))


@cache
def deployed() -> Services:
    """As Lambda runs them."""
    return wire(Settings.from_environment(os.environ), quick_session().create_client, sys.stdout)
