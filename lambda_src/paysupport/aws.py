"""AWS calls whose timeouts and retries fit inside a deadline."""

import math
import random
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextvars import ContextVar
from typing import Any

from botocore.config import Config
from botocore.exceptions import ChecksumError, ClientError, ConnectionError, HTTPClientError

from paysupport import background
from paysupport.deadline import Deadline, OutOfTime

Client = Any
# The shape of `boto3.client`. The sandbox passes one whose clients point at loopback.
ClientFactory = Callable[..., Client]

# botocore's own retries know nothing of the deadline, so `call` does the retrying.
_ONE_ATTEMPT = Config(retries={"total_max_attempts": 1}, connect_timeout=1, tcp_keepalive=True)
_THROTTLED = {"ThrottlingException", "ProvisionedThroughputExceededException", "RequestLimitExceeded"}
_read_timeout: ContextVar[float | None] = ContextVar("read_timeout", default=None)
_jitter = random.SystemRandom()  # SnapStart would clone a seeded generator


def bounded_client(clients: ClientFactory, service: str) -> Client:
    """A client to use with `call`."""
    client = clients(service, config=_ONE_ATTEMPT)
    client.meta.events.register("before-call", _set_read_timeout, unique_id="paysupport-deadline")
    return client


def _set_read_timeout(context: dict[str, Any], **_: Any) -> None:
    context["read_timeout"] = _read_timeout.get()


def error_code(error: Exception) -> str:
    """Names an error without its text, which may quote the request."""
    if isinstance(error, ClientError):
        return error.response.get("Error", {}).get("Code") or "ClientError"
    return type(error).__name__


def is_transient(error: Exception) -> bool:
    if isinstance(error, ClientError):
        status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
        return status == 429 or status >= 500 or error_code(error) in _THROTTLED
    return isinstance(error, ConnectionError | HTTPClientError | ChecksumError)


def call(
    operation: Callable[[], dict[str, Any]],
    deadline: Deadline,
    *,
    attempts: int,
    attempt_seconds: float,
    retry_if: Callable[[Exception], bool] = is_transient,
) -> dict[str, Any]:
    attempt = 0
    while (seconds_left := deadline.seconds_left) > 0:
        _read_timeout.set(min(attempt_seconds, seconds_left))
        attempt += 1
        try:
            return _finished_within(seconds_left, operation)
        except OutOfTime:
            raise
        except Exception as error:
            if not retry_if(error) or (attempt == attempts and deadline.seconds_left > 0):
                raise
        back_off(attempt, deadline)
    raise OutOfTime


def _finished_within(seconds: float, operation: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """A socket's timeout starts again with every byte, so a reply that trickles in has to be left behind."""
    if seconds == math.inf:
        return operation()
    reply = background.start(operation)
    if not wait([reply], seconds).done:
        raise OutOfTime
    return reply.result()


def back_off(attempt: int, deadline: Deadline) -> None:
    pause = _jitter.uniform(0, min(0.025 * 2**attempt, 1))
    time.sleep(max(0, min(pause, deadline.seconds_left)))
