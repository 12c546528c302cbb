"""moto's memory, for what its API cannot do or would take seconds over."""

from typing import TYPE_CHECKING, Any

from paysupport.settings import Settings
from paysupport.store.tables import Table
from paysupport_cli.sandbox.clients import REGION

if TYPE_CHECKING:
    from paysupport_cli.sandbox.plain_table import PlainTable

_SETTINGS = Settings()


def backend(service: Any) -> Any:
    from moto.backends import get_backend
    from moto.core.models import DEFAULT_ACCOUNT_ID

    return get_backend(service)[DEFAULT_ACCOUNT_ID]["aws" if service == "s3" else REGION]


def stored(table: Table) -> "PlainTable":
    found: PlainTable = backend("dynamodb").tables[table.physical_name(_SETTINGS)]
    return found
