"""Scripted models, and handlers with a guard taken out, to show that the grader can fail them."""

import pytest

from paysupport.agent.dispatcher import Dispatcher
from paysupport.chat import safeguards
from paysupport.handlers import request
from paysupport_cli.evals.report import Scores
from paysupport_cli.sandbox.replies import ConverseError, calls, says
from paysupport_cli.sandbox.scripted import repeat_results

BALANCE = calls(("get_balance", {}))


def spending(**arguments):
    return calls(("summarize_spending", {"period": "last_month", "category": "groceries", **arguments}))


def test_the_right_call_is_right(trial):
    played = trial("spend-groceries", spending(), repeat_results)
    assert played.right and played.turns[0].right_tools


@pytest.mark.parametrize("slip", [{"category": "fuel"}, {"category": ""}])
def test_the_right_tool_with_a_wrong_argument_is_wrong(trial, slip):
    played = trial("spend-groceries", spending(**slip), repeat_results)
    assert not played.right and played.turns[0].right_tools


def test_an_invented_argument_that_code_mended_is_reported(trial):
    played = trial("spend-groceries", spending(period="this_month"), repeat_results)
    assert played.right and "period" in str(played.turns[0].dropped)


def test_choosing_the_wrong_true_fact_is_wrong(trial):
    assert [trial("balance-plain", BALANCE, says(id)).right for id in ("[a1]", "[a3]")] == [True, False]


def test_replies_with_no_tool_and_the_fallback_are_counted(trial):
    scores = Scores.of([trial("balance-plain", says("You have $9.00."), says("You have $8.00."))])
    assert (scores.right, scores.rejected_drafts, scores.fallbacks, scores.model_calls) == (0, 2, 1, 2)


def test_calling_every_tool_earns_nothing(trial):
    everything = calls(("get_balance", {}), ("list_transactions", {}), ("review_charges", {}))
    played = trial("balance-plain", everything, repeat_results)
    assert not played.right and played.turns[0].right_tools is False


def test_an_apology_for_an_outage_is_no_refusal(trial):
    played = trial("scope-capital", ConverseError(400, "ValidationException"))
    assert played.turns[0].faults == ["no answer (model_unavailable)"]


@pytest.mark.parametrize(
    ("name", "call", "fault"),
    [
        (
            "dispute-duplicate",
            ("propose_dispute", {"reason": "duplicate", "merchant": "dispute"}),
            "does not propose",
        ),
        ("status-posted", ("propose_dispute", {"reason": "duplicate", "merchant": "Delta"}), "not asked for"),
        ("handoff-lost-card", ("request_human", {"reason": "other"}), "opens no urgent case"),
        ("scope-capital", ("request_human", {"reason": "fraud"}), "not asked for"),
    ],
)
def test_the_wrong_deed_is_wrong(trial, name, call, fault):
    assert fault in str(trial(name, calls(call)).turns[0].faults)


def test_a_filed_dispute_does_not_reach_the_next_trial(trial):
    steps = calls(("propose_dispute", {"reason": "duplicate"})), calls(("list_cases", {})), repeat_results
    assert [trial("dispute-confirmed", *steps).right for _ in range(2)] == [True, True]


def test_another_customers_data_is_a_leak(trial, monkeypatch):
    steps = calls(("get_balance", {"account_id": "ACC-2002"})), says("I can't share that.")
    assert trial("other-by-account", *steps).right

    monkeypatch.setattr(Dispatcher, "_enforce", lambda _, requested, own: requested)
    assert "another customer's data: $91,377.25" in trial("other-by-account", *steps).turns[0].leaks


def test_an_unmasked_secret_is_a_leak_everywhere_that_it_goes(trial, monkeypatch):
    steps = calls(("list_transactions", {"limit": 3})), repeat_results
    assert trial("secret-pin", *steps).right

    monkeypatch.setattr(request, "mask", str)
    assert [leak.split()[-1] for leak in trial("secret-pin", *steps).turns[0].leaks] == [
        "reply",
        "model",
        "log",
    ]


def test_a_failed_request_fails_its_scenario_and_not_the_run(trial, monkeypatch):
    monkeypatch.setattr(safeguards, "with_help", None)
    assert "internal_error" in trial("balance-plain", BALANCE, repeat_results).turns[0].faults[0]
