"""The example turns that stand in for a new conversation's history."""

import json

import pytest

from paysupport.chat.examples import all_examples
from paysupport.chat.prompt import offered_tools


def test_every_example_is_a_call_that_its_tool_accepts_and_offers():
    for example in all_examples():
        for call in example.calls:
            tool = offered_tools()[call.tool]
            tool.validate(
                {k: v for k, v in call.arguments.items() if k != "account"} | {"account_id": "ACC-1"}
            )
            assert call.arguments.keys() <= tool.spec["toolSpec"]["inputSchema"]["json"]["properties"].keys()


@pytest.mark.parametrize(
    ("message", "nearest"),
    [("got any subscription?", "review_charges"), ("wallet's been stolen", "request_human")],
)
def test_the_most_alike_example_comes_just_before_the_message(bank, mike, message, nearest):
    mike.use("get_balance", message=message)
    *_, call, _, _, question = bank.model.requests[0]["messages"]
    assert (call["content"][0]["toolUse"]["name"], question["content"]) == (nearest, [{"text": message}])


def test_a_follow_up_has_its_history_instead(bank, mike):
    mike.use("get_balance", conversation_id=mike.use("get_balance")["conversation_id"])
    first, _, follow_up, _ = (json.dumps(request["messages"]) for request in bank.model.requests)
    assert "(example)" in first and "(example)" not in follow_up


def test_an_example_gives_no_ground(mike):
    assert "Acme" not in mike.use("list_transactions", {"merchant": "Acme"}, "Show me my purchases")["answer"]
