"""What a page of the queue reads does not grow with the queue. Its cases are too many to store for a test."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from datetime import date, timedelta
from functools import cache

import pytest
from msgspec.structs import replace

from paysupport.store.items import dump, to_attributes
from paysupport.store.queue import Entry
from tests.simulation import faults
from tests.simulation.clock import START
from tests.simulation.history import Request
from tests.simulation.staff import TEAM
from tests.simulation.tables import Tables
from tests.simulation.world import World

DANA = TEAM[0]
OPEN = Entry(
    id="",
    kind="handoff",
    status="open",
    severity="normal",
    summary="Asked to talk to a person",
    customer="customer-a",
    account_id="ACC-1001",
    opened_at=START,
    due_on=date(2026, 3, 13),
    version=1,
)
MIX = [
    OPEN,
    replace(OPEN, severity="urgent"),
    replace(OPEN, kind="dispute", assignee=DANA.sub),
    replace(OPEN, status="resolved"),
]


@pytest.fixture(scope="module")
def rows_of():
    """In order, by partition, under the keys that the product gives them."""

    @cache
    def rows(size):
        partitions = defaultdict(list)
        for n in range(size):
            entry, at = MIX[n % len(MIX)], START - timedelta(minutes=n)
            entry = replace(entry, id=f"CASE-{n:010}", opened_at=at)
            entry = replace(entry, resolved_at=at) if entry.status == "resolved" else entry
            for key in entry.keys:
                partitions[key.pk].append((key.sk, entry))
        return {pk: sorted(listed, key=place) for pk, listed in partitions.items()}

    return rows


def place(row):
    return row[0]


def pages(rows, filters, monkeypatch):
    """For each of the first two pages, the items that DynamoDB gave and the rows that staff were shown."""

    def query(tables, others=Tables.query, **request):
        pk, low, high = (request["ExpressionAttributeValues"][name]["S"] for name in (":pk", ":low", ":high"))
        if pk not in rows:
            return others(tables, **request)
        found = range(bisect_left(rows[pk], low, key=place), bisect_right(rows[pk], high, key=place))
        found = found[:: 1 if request["ScanIndexForward"] else -1][request.get("ExclusiveStartKey", 0) :]
        page = (rows[pk][n] for n in found[: request["Limit"]])
        items = [to_attributes({"sk": sk, "format": 2, "doc": dump(entry)}) for sk, entry in page]
        read = request.get("ExclusiveStartKey", 0) + len(items)
        return {"Items": items, **({"LastEvaluatedKey": read} if len(found) > len(items) else {})}

    def turn_pages():
        world.send(Request("staff", member=DANA, path="/desk/v1/cases"))  # the first also sets the desk up
        cursor = ""
        for _ in range(2):
            wanted = {**filters, "limit": "10", "cursor": cursor}
            sent = world.send(Request("staff", member=DANA, path="/desk/v1/cases", query=wanted))
            seen.append((sum(items_in(call.reply) for call in sent.calls), len(sent.reply["cases"])))
            cursor = sent.reply["next_cursor"]

    world, seen = World(seed=0, customers=1, answers="facts"), []
    with monkeypatch.context() as patches:
        patches.setattr(Tables, "query", query)
        world.run(faults.calm, turn_pages)
    return seen


def items_in(reply):
    return (
        len(reply.get("Items", [])) + ("Item" in reply) + sum(map(len, reply.get("Responses", {}).values()))
    )


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"kind": "dispute"},
        {"assignee": "me"},
        {"kind": "handoff", "assignee": "none"},
        {"status": "resolved"},
    ],
)
def test_a_page_reads_the_same_items_in_a_long_queue(rows_of, filters, monkeypatch):
    short, long = (pages(rows_of(size), filters, monkeypatch) for size in (100, 100_000))
    assert short == long == [(15, 10), (15, 10)]
