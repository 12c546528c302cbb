"""boto3 clients that can reach only the URL they are given, whatever the machine's AWS set-up is."""

import json
import threading
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import botocore.session
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.parsers import JSONParser

from paysupport import aws

REGION = "us-east-1"
ITEM_CALLS = {
    *("GetItem", "BatchGetItem", "Query", "Scan"),
    *("PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem", "TransactWriteItems"),
}

Reply = tuple[int, dict[str, Any]]  # a status, and its JSON
in_this_process: dict[str, Callable[[str, bytes], Reply]] = {}  # by URL, what answers those calls

_lock = threading.Lock()  # a botocore session is not thread-safe


def sandbox_clients(url: str) -> aws.ClientFactory:
    def client(service: str, config: Config | None = None) -> aws.Client:
        direct = Config(proxies={}, s3={"addressing_style": "path"})
        with _lock:
            made: aws.Client = _session().create_client(
                service,
                REGION,
                endpoint_url=url,
                aws_access_key_id="sandbox",
                aws_secret_access_key="sandbox",
                config=direct.merge(config) if config else direct,
            )
        if service == "dynamodb":
            made.meta.events.register_last("before-call", partial(_call_directly, url))
        return made

    return client


def _call_directly(url: str, model: Any, params: dict[str, Any], **_: Any) -> tuple[Any, Any] | None:
    """botocore has checked the request by now. Signing it and HTTP would cost more than answering it."""
    if model.name not in ITEM_CALLS or not (answer := in_this_process.get(url)):
        return None
    status, reply = answer(model.name, params["body"])
    if status == 200:
        parsed = {name: reply[name] for name in model.output_shape.members if name in reply}
        parsed["ResponseMetadata"] = {"HTTPStatusCode": status}
    else:
        parser: Any = JSONParser()
        response = {"status_code": status, "headers": {}, "body": json.dumps(reply).encode()}
        parsed = parser.parse(response, model.output_shape)
        if shape := model.service_model.shape_for_error_code(parsed["Error"]["Code"]):
            parsed |= parser.parse(response, shape)
    return AWSResponse(url, status, {}, None), parsed  # type: ignore[arg-type]


@cache
def _session() -> botocore.session.Session:
    # No profile and no files: with keys given as well, nothing asks the metadata service.
    nothing = (None, None, None, None)
    no_file = (None, None, "", None)
    session = botocore.session.Session(
        {"profile": nothing, "config_file": no_file, "credentials_file": no_file}
    )
    session.set_config_variable("defaults_mode", "legacy")
    return session
