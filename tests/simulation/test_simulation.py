"""A short simulation, and proof that its checks notice a broken product."""

from dataclasses import replace

import pytest

from paysupport.agent.messages import user
from paysupport.store.conversations import Conversations
from paysupport.store.items import put
from paysupport.store.rates import count_request
from tests.simulation import faults, invariants, promises
from tests.simulation.runs import broken, errand, storm, sweep


def test_the_promises_hold_in_a_storm():
    histories = [storm(seed) for seed in range(2)]
    assert [line for history in histories for line in broken(history)] == []
    statuses = {request.status for history in histories for request in history.requests}
    assert statuses >= {200, 409, None}  # answered, raced and killed


def test_a_seed_replays_exactly():
    first, again, other = (list(storm(seed, seconds=20).trace()) for seed in (1, 1, 2))
    assert first == again != other


def test_a_crash_at_any_step_is_followed_by_a_retry_that_does_the_job_once():
    runs = list(sweep(["crash after"]))
    assert len(runs) > 40
    for once, history in runs:
        assert broken(history) == [], once
        assert sum(request.status is None for request in history.requests) == 1, once
        decided = [write.doc["event"]["outcome"] for write in history.records("dispute_decided")]
        # A retry replaces the proposal that the crashed turn never showed.
        assert [outcome for outcome in decided if outcome != "replaced"] == ["confirmed", "cancelled"], once
        assert len({write.sk for write in history.stored("cases", "CASE#")}) == 2, once


def in_storms():
    return (storm(seed, seconds=60) for seed in range(50))


def on_an_errand(fault=""):
    return lambda: [errand(lambda operation, _: fault if fault in faults.possible(operation) else "")]


def after(fault):
    return lambda: [errand(faults.Once(fault, calls_before=2))]  # the claim of the first turn


def count_generously(kind, customer, now, limit):
    return count_request(kind, customer, now, limit * 10)


def put_any_thread(*arguments, put_thread=Conversations.put_thread):
    return replace(put_thread(*arguments), condition="", values={})


# What is replaced and with what, where that should show, and the check that must object.
SABOTAGE = {
    "the model chooses the account": (
        {
            "agent.dispatcher.Dispatcher._enforce": lambda self, given: {
                "account_id": self.account_id,
                **given,
            }
        },
        on_an_errand("foreign account"),
        promises.one_account,
    ),
    "drafts go unchecked": (
        {"chat.answer.objections": lambda *_, **__: [], "prose.judge.Judge.is_needed": lambda *_: False},
        on_an_errand("invented figure"),
        promises.no_invented_figure,
    ),
    "rounds are stored only at the end": (
        {"agent.journal.Journal.store": lambda _: None},
        on_an_errand(),
        promises.each_step_is_stored_before_the_next,
    ),
    "a failed closing write is ignored": (
        {"chat.lease.Claim.close": lambda *_: None},
        on_an_errand(),
        promises.no_answer_without_its_record,
    ),
    "proposing files the dispute": (
        {
            "store.cases.Cases.to_propose": lambda cases, p, _: cases.to_open(
                p.as_case("CASE-1", p.expires_at)
            )
        },
        on_an_errand(),
        promises.the_customer_confirms,
    ),
    "calls ignore the deadline": (
        {"aws._set_read_timeout": lambda **_: None},
        on_an_errand("model hangs"),
        promises.bounded,
    ),
    "secrets are not masked": (
        {"handlers.request.mask": lambda text: text},
        on_an_errand(),
        promises.no_secret_kept,
    ),
    "a record overwrites another": (
        {"store.trail.put": lambda key, item, _: put(key, item)},
        on_an_errand(),
        invariants.chains_verify,
    ),
    "a claim overwrites a racing one": (
        {"store.conversations.Conversations.put_thread": put_any_thread},
        in_storms,
        invariants.nothing_happens_twice,
    ),
    "a handoff forgets its case": (
        {"store.desk._merged": lambda known, _: known},
        on_an_errand(),
        invariants.nothing_is_lost,
    ),
    "a lease never ends": (
        {"settings.Limits.lease_seconds": 10**6},
        after("crash after"),
        invariants.no_conversation_stays_locked,
    ),
    "overrides go unnoticed": (
        {"agent.dispatcher._accounts_named": lambda _: []},
        on_an_errand("foreign account"),
        promises.every_override_is_audited,
    ),
    "the rate limit is ten times too high": (
        {"chat.lease.count_request": count_generously},
        in_storms,
        promises.rate_limited,
    ),
    "nothing is retried": ({"store.dynamo._ATTEMPTS": 1}, after("throttled"), invariants.recovers),
    "tool calls get no results": (
        {"prose.loop.tool_results": lambda *_: user("Go on.")},
        on_an_errand(),
        invariants.bedrock_would_accept_it,
    ),
}


@pytest.mark.parametrize("name", SABOTAGE)
def test_a_broken_product_is_noticed(name, monkeypatch):
    replacements, runs, check = SABOTAGE[name]
    for target, replacement in replacements.items():
        monkeypatch.setattr(f"paysupport.{target}", replacement)
    assert any(list(check(history)) for history in runs())
