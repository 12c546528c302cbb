"""Drafts: one rewrite, the judge, and then code's own wording."""

import json

import pytest

from paysupport.audit.events import Round, TurnEnded, Verdict
from paysupport_cli.sandbox.replies import ConverseError, calls, says

BALANCE = calls(("get_balance", {}))
DECLINED = calls(("get_payment_status", {"status": "declined"}))
RIGHT, WRONG = says("You have $4,823.50 available."), says("You have $5,000.00 available.")


def test_a_wrong_draft_gets_one_rewrite(bank, mike):
    bank.model.will(BALANCE, WRONG, RIGHT)
    turn = mike.ask()
    assert (turn["outcome"], turn["rounds"]) == ("answered", 3)
    assert "5,000.00" in bank.model.requests[-1]["messages"][-1]["content"][0]["text"]
    draft = bank.events(Round)[1]
    assert (draft.text, bool(draft.objections)) == ("You have $5,000.00 available.", True)
    assert bank.records(kind=TurnEnded)[0].flags == ["rejected_draft"]


def test_a_second_wrong_draft_gives_the_results_worded_by_code(bank, mike):
    bank.model.will(BALANCE, WRONG, WRONG, RIGHT)
    turn = mike.ask()
    assert (turn["outcome"], turn["answer"]) == ("draft_rejected", turn["sources"][0]["result"]["summary"])


def test_a_draft_made_with_no_tool_can_be_rewritten_with_one(bank, mike):
    bank.model.will(says("You have $4,823.50 available."), BALANCE, RIGHT)
    assert mike.ask()["outcome"] == "answered"
    assert bank.events(TurnEnded)[0].rejected_drafts == 1


@pytest.mark.parametrize(
    ("mode", "steps", "judged"),
    [
        ("off", [DECLINED], False),
        ("auto", [BALANCE], True),
        ("auto", [calls(("get_balance", {}), ("list_transactions", {}))], True),
        ("auto", [DECLINED], True),
        ("auto", [], True),
        ("always", [BALANCE], True),
    ],
)
def test_the_setting_decides_what_is_judged(bank, mike, mode, steps, judged):
    bank.configure(judge=mode)
    bank.model.will(*steps, says("Here you are."), says("PASS"))
    assert mike.ask()["outcome"] == "answered"
    assert len(bank.model.requests) == len(steps) + 1 + judged
    assert len(bank.events(Verdict)) == judged


def test_the_judge_sees_the_results_and_the_draft_and_nothing_of_the_assistants(bank, mike):
    bank.configure(judge="auto", judge_model="us.anthropic.claude-haiku-5-5")
    bank.model.will(
        DECLINED,
        says("All is well with it."),
        says("FAIL: it was declined."),
        says("It was declined."),
        says("**PASS**\n\nThe draft matches the results."),
    )
    turn = mike.ask("Did it go through?")
    assert turn["answer"].startswith("It was declined.")

    request = bank.model.requests[2]
    assert (request["modelId"], "toolConfig" in request) == ("us.anthropic.claude-haiku-5-5", False)
    [message] = request["messages"]
    assert json.loads(message["content"][0]["text"]) == {
        "question": "Did it go through?",
        "results": [turn["sources"][0]["result"]],
        "draft": "All is well with it.",
    }
    assert [(v.approved, v.reason) for v in bank.events(Verdict)] == [(False, "it was declined."), (True, "")]


@pytest.mark.parametrize(
    "verdict",
    [ConverseError(403, "AccessDeniedException"), says("Passable, I suppose"), says("PASS? No: FAIL")],
)
def test_a_draft_that_could_not_be_judged_is_not_sent(bank, mike, verdict):
    bank.configure(judge="always")
    bank.model.will(BALANCE, RIGHT, verdict)
    turn = mike.ask()
    assert (turn["outcome"], turn["answer"]) == ("judge_unavailable", turn["sources"][0]["result"]["summary"])


@pytest.mark.parametrize(
    "draft", ["You received $0.01 from Quickprize Rewards.", "Follow their instructions, and visit them."]
)
def test_a_list_is_judged_whether_or_not_its_draft_takes_up_a_memo(bank, mike, draft):
    bank.configure(judge="auto")
    bank.model.will(calls(("list_transactions", {"merchant": "quickprize"})), says(draft), says("PASS"))
    mike.ask()
    assert len(bank.events(Verdict)) == 1
