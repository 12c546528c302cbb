"""The sandbox's DynamoDB answers as unpatched moto does."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from botocore.exceptions import ClientError

from paysupport.settings import Settings
from paysupport_cli.sandbox import clients
from paysupport_cli.sandbox.cloud import running_cloud
from paysupport_cli.sandbox.streams import waiting_changes
from tests.sandbox.dynamodb_calls import outcomes, write


@pytest.fixture(scope="module")
def from_moto():
    command = [sys.executable, "-m", "tests.sandbox.dynamodb_calls"]
    return json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[2]))


@pytest.mark.parametrize("way", ["directly", "over HTTP"])
def test_every_call_gets_the_reply_that_moto_gives(emulator, from_moto, way, monkeypatch):
    with running_cloud(emulator) as cloud:
        if way == "over HTTP":
            monkeypatch.setattr(clients, "in_this_process", {})
        for ours, theirs in zip(outcomes(cloud.clients("dynamodb")), from_moto, strict=True):
            assert ours == theirs
    assert {error["Code"] for _, error, _ in from_moto} == {
        "done",
        "ConditionalCheckFailedException",
        "TransactionCanceledException",
        "ValidationException",
        "ResourceNotFoundException",
    }


def test_a_stream_has_one_record_for_each_write_that_stood(emulator):
    key, table = {"pk": "chain", "sk": "1"}, {"TableName": Settings().audit_table}
    update = write("Update", key, update="SET #n = :n", values={":n": 1}) | table
    refused = write("Put", key | {"sk": "2"}, condition="attribute_exists(pk)") | table
    with running_cloud(emulator) as cloud:
        dynamodb = cloud.clients("dynamodb")
        with pytest.raises(ClientError):
            dynamodb.transact_write_items(TransactItems=[{"Update": update}, {"Put": refused}])
        dynamodb.update_item(**update)
        dynamodb.put_item(**write("Put", key) | table)
        dynamodb.delete_item(**write("Delete", key) | table)
        assert [change["eventName"] for change in waiting_changes()] == ["INSERT", "MODIFY", "REMOVE"]
