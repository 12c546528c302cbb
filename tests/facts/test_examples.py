"""The example turns that stand in for a new conversation's history."""

import json

import pytest

from paysupport.chat.examples import all_examples, examples_like
from paysupport.chat.prompt import EXAMPLE_ID, offered_tools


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
    assert EXAMPLE_ID in first and EXAMPLE_ID not in follow_up


@pytest.mark.parametrize(
    ("message", "calls"),
    [
        ("balance?", [1, 1, 1]),
        ("balance, and is the rent paid", [1, 1, 2]),
        ("Any fees? Balance?", [1, 1, 2]),
    ],
)
def test_an_example_asks_two_things_only_if_the_message_may(message, calls):
    assert sorted(len(example.calls) for example in examples_like(message)) == calls


def test_the_second_call_keeps_only_the_most_alike_example(bank, mike):
    mike.use("get_balance", message="What is my balance?")
    first, second = (request["messages"] for request in bank.model.requests)
    assert (len(first), second[:5]) == (13, first[-5:])


def test_an_example_gives_no_ground(mike):
    assert "Acme" not in mike.use("list_transactions", {"merchant": "Acme"}, "Show me my purchases")["answer"]
