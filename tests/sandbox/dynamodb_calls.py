"""Seeded calls on one table, good and bad. Run as a program, it prints what unpatched moto answers."""

import json
import random

from botocore.exceptions import ClientError

from paysupport.settings import Settings
from paysupport.store.items import to_attributes
from paysupport.store.tables import CASES
from paysupport_cli.sandbox.clients import sandbox_clients
from paysupport_cli.sandbox.cloud import create_tables
from paysupport_cli.sandbox.loopback import serving

TABLE = {"TableName": Settings().cases_table}
CONDITIONS = [
    ("", {}),
    ("", {}),
    ("attribute_not_exists(pk)", {}),
    ("#n = :n", {":n": 1}),
    ("attribute_not_exists(#n) OR #n < :n", {":n": 2}),
]
UPDATES = [
    ("SET #n = :one", {":one": 1}),
    ("SET #n = if_not_exists(#n, :one) + :one, #doc = :doc", {":one": 1, ":doc": "é"}),
    ("SET #n = #n + :one", {":one": 1}),
    ("REMOVE #by_status_pk", {}),
    ("SET #by_status_pk = :p, #by_status_sk = :s", {":p": "open", ":s": "2"}),
    ("ADD #n :one", {":one": 1}),
]


def write(action, key, item=None, update="", condition="", values=None):
    words = f"{update} {condition}".replace("(", " ").replace(")", " ").replace(",", " ").split()
    request = {
        "Item" if action == "Put" else "Key": to_attributes(key | (item or {})),
        "UpdateExpression": update,
        "ConditionExpression": condition,
        "ExpressionAttributeNames": {word: word[1:] for word in words if word[0] == "#"},
        "ExpressionAttributeValues": to_attributes(values or {}),
    }
    return TABLE | {name: part for name, part in request.items() if part}


def query(pk, low, high, index="", **options):
    prefix = f"{index}_" if index else ""
    return TABLE | {
        "KeyConditionExpression": f"{prefix}pk = :pk AND {prefix}sk BETWEEN :low AND :high",
        "ExpressionAttributeValues": to_attributes({":pk": pk, ":low": low, ":high": high}),
        **({"IndexName": index} if index else {}),
        **options,
    }


def random_calls(count):
    dice = random.Random(0)

    def key():
        return {"pk": dice.choice(["a", "ab", "b"]), "sk": dice.choice(["1", "10", "2", "3", "é"])}

    def action(*kinds):
        kind, (condition, values) = dice.choice(kinds), dice.choice(CONDITIONS)
        if kind == "Update":
            update, more = dice.choice(UPDATES)
            return kind, write(kind, key(), None, update, condition, values | more)
        indexed = {"by_status_pk": dice.choice(["open", "shut"]), "by_status_sk": dice.choice("123")}
        item = {"n": dice.randrange(3), **dice.choice([{}, indexed, indexed])} if kind == "Put" else None
        if kind == "ConditionCheck" and not condition:
            condition = "attribute_exists(pk)"
        return kind, write(kind, key(), item, "", condition, values)

    for _ in range(count):
        kind, request = action("Put", "Put", "Update", "Delete")
        yield f"{kind.lower()}_item", request
        actions = [action("Put", "Update", "Delete", "ConditionCheck") for _ in range(dice.randint(2, 3))]
        yield "transact_write_items", {"TransactItems": [dict([each]) for each in actions]}
        index, pk = dice.choice([("", key()["pk"]), ("by_status", "open")])
        page = {"Limit": dice.randint(1, 4), "ScanIndexForward": dice.random() < 0.5}
        yield "query", query(pk, *sorted([key()["sk"], key()["sk"]]), index, **page)
        keys = {"Keys": [to_attributes(key()), to_attributes(key())]}
        yield dice.choice(
            [
                ("get_item", TABLE | {"Key": keys["Keys"][0]}),
                ("batch_get_item", {"RequestItems": {TABLE["TableName"]: keys}}),
                ("scan", TABLE | {"Limit": 5}),
            ]
        )


def calls_at_the_limits():
    key, one = {"pk": "edge", "sk": "1"}, {":one": 1}
    bad_writes = [
        ("Put", write("Put", key, {"doc": "x" * 410_000})),
        ("Put", write("Put", key | {"sk": ""})),
        ("Put", write("Put", key | {"sk": 1})),
        ("Put", write("Put", key | {"sk": "x" * 1_025})),
        ("Put", write("Put", key, {"by_status_pk": ""})),
        ("Put", write("Put", key, {"n": 1e200})),
        ("Put", write("Put", key, condition="status = :one", values=one)),  # a reserved word
        ("Put", write("Put", key) | {"ExpressionAttributeNames": {"#unused": "n"}}),
        ("Put", write("Put", key) | {"TableName": "missing"}),
        ("Update", write("Update", key, update="SET #doc = :doc", values={":doc": "x" * 410_000})),
        ("Update", write("Update", key, update="SET #sk = :one", values=one)),
        ("Update", write("Update", key, update="SET #n = :one, #n = :one", values=one)),
        ("Update", write("Update", key, update="SET #n = :missing")),
        ("Update", write("Update", key, update="SET #n :one", values=one)),
    ]
    good = {"Put": write("Put", key | {"sk": "rolled back"})}
    yield "put_item", write("Put", key)
    for kind, request in bad_writes:
        yield f"{kind.lower()}_item", request
        yield "transact_write_items", {"TransactItems": [good, {kind: request}]}
    many = [{"Put": write("Put", key | {"sk": str(number)})} for number in range(101)]
    yield "transact_write_items", {"TransactItems": many}
    yield "query", query("open", "0", "9", "by_status", ConsistentRead=True)
    yield "query", query("open", "0", "9", "missing")
    yield "query", query("a", "0", "9", ProjectionExpression="sk")
    yield "query", query("a", "0", "9", FilterExpression="attribute_exists(by_status_pk)")
    yield "scan", TABLE | {"IndexName": "by_status"}
    yield (
        "batch_write_item",
        {"RequestItems": {TABLE["TableName"]: [{"DeleteRequest": {"Key": to_attributes(key)}}]}},
    )
    yield "scan", TABLE
    for number in range(4):  # more than a page's megabyte
        yield "put_item", write("Put", {"pk": "large", "sk": str(number)}, {"doc": "x" * 300_000})
    yield "query", query("large", "0", "9")


def outcomes(client):
    """Each call's pages, or its error."""
    for operation, request in [*random_calls(60), *calls_at_the_limits()]:
        try:
            pages = [getattr(client, operation)(**request)]
            while start := pages[-1].get("LastEvaluatedKey"):
                pages.append(getattr(client, operation)(**request, ExclusiveStartKey=start))
        except ClientError as error:
            yield [operation, error.response["Error"], error.response.get("CancellationReasons")]
            continue
        # As DynamoDB may, moto sometimes ends on an empty page.
        parts = ("Item", "Items", "Responses", "UnprocessedKeys", "UnprocessedItems")
        kept = [page for page in pages if page.get("Items") != []]
        yield [operation, {"Code": "done"}, [[page.get(part) for part in parts] for page in kept]]


if __name__ == "__main__":
    from moto.moto_server.werkzeug_app import DomainDispatcherApplication, create_backend_app

    with serving(DomainDispatcherApplication(create_backend_app)) as url:
        dynamodb = sandbox_clients(url)("dynamodb")
        create_tables(dynamodb, Settings(), [CASES])
        print(json.dumps(list(outcomes(dynamodb))))
