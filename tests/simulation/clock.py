"""Virtual time. Tasks take turns, and switch only when one sleeps, so a seed fixes every race."""

import heapq
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

from greenlet import getcurrent, greenlet

from paysupport.agent.journal import Journal

START = datetime(2026, 3, 12, 15, tzinfo=UTC)


class Clock:
    def __init__(self):
        self._seconds = 0.0
        self._waiting = []
        self._order = count()
        self._alarms = {}  # for each task, the one entry of `_waiting` that may wake it
        self._scheduler = getcurrent()

    def monotonic(self):
        return self._seconds

    def now(self):
        return START + timedelta(seconds=self._seconds)

    def sleep(self, seconds):
        self._wake(getcurrent(), seconds)
        self._scheduler.switch()

    def spawn(self, task, after=0):
        self._wake(greenlet(task, self._scheduler), after)

    def start(self, operation):
        """As `background.start`."""
        reply = Future()

        def run():
            try:
                reply.set_result(operation())
            except BaseException as error:
                reply.set_exception(error)

        self.spawn(partial(copy_context().run, run))
        return reply

    def wait(self, futures, timeout):
        """As `concurrent.futures.wait`, for one future."""
        [future], task, waiting = futures, getcurrent(), True
        future.add_done_callback(lambda _: waiting and self._wake(task, 0))
        self.sleep(timeout)
        waiting = False
        return SimpleNamespace(done=futures if future.done() else [])

    def run(self):
        """Until every task has finished."""
        while self._waiting:
            seconds, alarm, task = heapq.heappop(self._waiting)
            if self._alarms.get(task) == alarm:
                del self._alarms[task]
                self._seconds = seconds
                task.switch()

    def _wake(self, task, seconds):
        self._alarms[task] = next(self._order)
        heapq.heappush(self._waiting, (self._seconds + seconds, self._alarms[task], task))


@contextmanager
def in_control(clock, rng):
    """Replaces the product's own sources of time, threads and chance."""
    replacements = {
        "paysupport.aws.time": clock,
        "paysupport.aws.background": clock,
        "paysupport.aws.wait": clock.wait,
        "paysupport.deadline.time": clock,
        "paysupport.agent.model.time": clock,
        "paysupport.agent.journal.time": clock,
        "paysupport.chat.turn.Journal": lambda *args: Journal(*args, _since=clock.monotonic()),
        "paysupport.aws._jitter": rng,
        "paysupport.ids.secrets": SimpleNamespace(randbits=rng.getrandbits),
    }
    with ExitStack() as patches:
        for target, replacement in replacements.items():
            patches.enter_context(patch(target, replacement))
        yield
