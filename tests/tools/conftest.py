import pytest

from paysupport.bank.ledger import Account
from tests.bank.ledgers import ACCOUNT, NOW


@pytest.fixture
def run(empty_bank):
    """Runs a tool through the handler, at `NOW`, on an account that `run.write` fills. Gives its result."""
    empty_bank.travel_to(NOW)
    customer = empty_bank.add_customer("kim", ACCOUNT)

    def run(tool, **arguments):
        reply = customer.use(tool, arguments)
        [source] = reply["sources"]
        assert reply["outcome"] == "answered"
        return source["result"]

    run.write = lambda *entries: empty_bank.write(entries)
    run.customer = customer
    run.write(Account(id=ACCOUNT, name="Checking", currency="USD"))
    return run


@pytest.fixture
def ledger_reads(empty_bank):
    """The number of items that each call to the ledger's table returned."""
    counts = []

    def note(params, context, **_):
        context["table"] = params.get("TableName")

    def count(parsed, context, **_):
        if context.get("table") == empty_bank.settings.ledger_table:
            counts.append(parsed.get("Count", 1))

    events = empty_bank.db.client.meta.events
    events.register("provide-client-params.dynamodb", note)
    events.register("after-call.dynamodb", count)
    return counts
