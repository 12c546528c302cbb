"""What a question reads does not grow with the account. Its ledgers are too large to store for a test."""

import json
from datetime import timedelta

import pytest
from botocore.awsrequest import AWSResponse

from paysupport.bank.ledger import Transaction
from paysupport.bank.money import Money
from paysupport.store.items import dump, to_attributes


def items_read(bank, caller, size, tool, arguments=None, turn_page=False):
    """Serves the account's transactions as `size` payments of a dollar, spread over the last 300 days."""
    today, read = bank.now().astimezone(bank.settings.zone).date(), []

    def item(n):
        day = today - timedelta(days=n * 300 // size)
        payment = Transaction(
            account_id="ACC-1001", id=f"T{n}", date=day, amount=Money(-100, "USD"), description="SHOP"
        )
        return to_attributes({"format": 1, "doc": dump(payment)})

    def query(params, **_):
        request = json.loads(params["body"])
        if request["ScanIndexForward"]:  # only ever for the oldest
            return AWSResponse("", 200, {}, None), {"Items": [item(size - 1)]}
        start = int(request.get("ExclusiveStartKey", {"n": {"N": 0}})["n"]["N"])
        end = min(start + request["Limit"], size)
        more = {"LastEvaluatedKey": {"n": {"N": str(end)}}} if end < size else {}
        return AWSResponse("", 200, {}, None), {"Items": [item(n) for n in range(start, end)], **more}

    def count(parsed, **_):
        batched = sum(map(len, parsed.get("Responses", {}).values()))
        read.append(len(parsed.get("Items", [])) + ("Item" in parsed) + batched)

    bank.configure()  # a new client, without the hooks of an earlier size
    bank.db.client.meta.events.register("before-call.dynamodb.Query", query)
    bank.db.client.meta.events.register("after-call", count)
    reply = caller.use(tool, arguments)
    if turn_page:
        read.clear()
        reply = caller.press(reply["blocks"][0]["more"], reply)
    return sum(read), reply["answer"]


@pytest.mark.parametrize("tool", ["get_balance", "list_transactions"])
def test_a_large_account_costs_no_more_reads_than_a_small_one(bank, mike, tool):
    (small, _), (large, _) = (items_read(bank, mike, size, tool) for size in (100, 100_000))
    assert 0 < large == small < 20


@pytest.mark.parametrize("arguments", [{}, {"period": "last_12_months"}, {"merchant": "shop"}])
def test_a_further_page_costs_the_same_reads_in_a_large_account(bank, mike, arguments):
    (small, _), (large, _) = (
        items_read(bank, mike, size, "list_transactions", arguments, turn_page=True)
        for size in (100, 100_000)
    )
    assert 20 < large == small < 30


def test_a_years_spending_is_exact_or_says_that_it_is_partial(bank, mike):
    year = {"period": "last_12_months"}
    _, exact = items_read(bank, mike, 4_000, "summarize_spending", year)
    read, partial = items_read(bank, mike, 100_000, "summarize_spending", year)
    assert "$4,000.00" in exact
    assert "partial" not in exact
    assert "partial" in partial
    assert read < bank.settings.limits.ledger_items + 10
