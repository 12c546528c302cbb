"""Threads for calls that may have to be left behind.

They are reused, since starting one costs as much as a quick call. `ThreadPoolExecutor` would make the
process wait, as it exits, for every call that was left behind.
"""

from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

_T = TypeVar("_T")
_Inbox = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]

_idle: list[_Inbox] = []


def start(operation: Callable[[], _T]) -> Future[_T]:
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        Thread(target=_work, args=[inbox], daemon=True).start()
    reply: Future[_T] = Future()
    inbox.put((partial(copy_context().run, operation), reply))
    return reply


def _work(inbox: _Inbox) -> None:
    while True:
        operation, reply = inbox.get()
        try:
            finish = partial(reply.set_result, operation())
        except BaseException as error:
            finish = partial(reply.set_exception, error)
        _idle.append(inbox)  # first, so that the caller's next call finds this thread free
        finish()
