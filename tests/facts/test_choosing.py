"""The fact loop: what the model is shown, and what its choice comes to."""

import json
import re

import pytest

from paysupport.audit.events import DisputeProposed, Handoff, Round, TurnEnded
from paysupport_cli.sandbox.demo_bank import HOSTILE_MEMO
from paysupport_cli.sandbox.replies import ConverseError, calls, says
from paysupport_cli.sandbox.scripted import repeat_results, tool_results

BALANCE = calls(("get_balance", {}))
AVAILABLE, CURRENT, HELD = "$4,823.50", "$4,909.90", "$86.40"  # a1, a2 and a3
PRIZE = calls(("get_payment_status", {"merchant": "Quickprize"}))
MEMO = HOSTILE_MEMO[:40]


def amounts(reply):
    return re.findall(r"\$[\d,]+\.\d\d", reply["answer"])


@pytest.mark.parametrize(
    ("choice", "said"),
    [
        ("[a1]", [AVAILABLE]),
        ("[a3] [a1]", [HELD, AVAILABLE]),
        ("[a2] [a3] [a1]", [CURRENT, HELD, AVAILABLE]),
        ("[a3] [a1] [a3]", [HELD, AVAILABLE]),
        ("A2, a1", [CURRENT, AVAILABLE]),
    ],
)
def test_the_chosen_facts_are_said_once_each_in_the_order_chosen(choice, said, bank, mike):
    bank.model.will(BALANCE, says(choice))
    assert amounts(mike.ask()) == said


def test_the_facts_of_several_results_and_rounds_can_be_mixed(bank, mike):
    declined = calls(("get_payment_status", {"status": "declined"}))
    bank.model.will(BALANCE, declined, says("[a3] [b1] [a1] [offer_person]"))
    reply = mike.ask("My balance, and why was I declined?")
    held, payment, *_limits, available = amounts(reply)
    assert (held, payment, available) == (HELD, "$2,499.00", AVAILABLE)
    assert reply["offer_person"]


def test_the_audit_alone_has_unknown_ids_beside_what_was_chosen_and_seen(bank, mike):
    text = "[a9] [a3] [b1] [card_blocked]"
    bank.model.will(BALANCE, says(text))
    reply = mike.ask()
    assert amounts(reply) == [HELD]
    assert "card_blocked" not in json.dumps(reply)
    choice, [ended] = bank.events(Round)[-1], bank.events(TurnEnded)
    assert (choice.text, list(choice.chosen), ended.reply) == (text, ["a3"], reply["answer"])
    assert HELD in choice.chosen["a3"]


@pytest.mark.parametrize("text", ["[a9]", "Here you go.", " ", "[offer_person]", "<think>[a3]</think>"])
def test_no_usable_id_gives_the_results_facts_with_no_further_call(text, bank, mike):
    bank.model.will(BALANCE, says(text))
    reply = mike.ask()
    assert (reply["outcome"], amounts(reply)) == ("answered", [AVAILABLE, CURRENT, HELD])
    assert len(bank.model.requests) == 2


def test_a_model_that_fails_after_a_lookup_still_gives_its_facts(bank, mike):
    bank.model.will(BALANCE, ConverseError(403, "AccessDeniedException"))
    reply = mike.ask()
    assert (reply["outcome"], amounts(reply)) == ("model_unavailable", [AVAILABLE, CURRENT, HELD])


def test_no_tool_call_gets_one_retry_and_then_a_clarifying_question(bank, mike):
    bank.model.will(says("You are rich."), says("[a1]"), BALANCE)
    reply = mike.ask()
    assert (reply["outcome"], reply["sources"]) == ("no_choice", [])
    assert reply["answer"].startswith("I'm not sure what you mean. Could you")
    _, retry = bank.model.requests
    assert "You are rich." not in json.dumps(retry)


def test_the_retry_can_mend_the_turn(bank, mike):
    bank.model.will(says("You are rich."), BALANCE, says("[a1]"))
    reply = mike.ask()
    assert (reply["outcome"], amounts(reply)) == ("answered", [AVAILABLE])


LOOKUPS = [
    ("get_balance", {}),
    ("get_balance_history", {}),
    ("list_transactions", {}),
    ("get_payment_status", {"status": "declined"}),
    ("summarize_spending", {"period": "last_month"}),
    ("review_charges", {}),
    ("search_policy", {"query": "refunds"}),
    ("list_cases", {}),
]


@pytest.mark.parametrize(("tool", "arguments"), LOOKUPS)
def test_a_lookup_takes_two_calls_and_the_model_sees_only_facts(tool, arguments, bank, mike):
    bank.configure(judge="always")  # it is for prose alone
    reply = mike.use(tool, arguments)
    first, second = bank.model.requests
    assert first["toolConfig"]["toolChoice"] == {"any": {}}
    assert "toolChoice" not in second["toolConfig"]

    [shown], [source] = tool_results(second), reply["sources"]
    assert shown["facts"] and all(isinstance(fact, str) for fact in shown["facts"].values())
    assert not shown.keys() & source["result"].keys()


@pytest.mark.parametrize("lookup", [PRIZE, calls(("list_transactions", {"merchant": "Quickprize"}))])
def test_the_model_sees_a_memo_only_in_the_turn_that_asks_about_one(lookup, bank, mike):
    conversation = None
    for question, is_read in [
        ("What is the Quickprize payment?", False),
        ("What does its memo say?", True),
        ("Has it gone through?", False),
    ]:
        bank.model.will(lookup, repeat_results)
        reply = mike.ask(question, conversation_id=conversation)
        conversation = reply["conversation_id"]
        assert "$0.01" in reply["answer"]
        assert (MEMO in json.dumps(bank.model.requests[-1])) == is_read
        assert MEMO not in json.dumps([reply["answer"], reply["blocks"]])


@pytest.mark.parametrize(
    ("action", "event"),
    [(("propose_dispute", {"merchant": "Quickprize"}), DisputeProposed), (("request_human", {}), Handoff)],
)
def test_a_model_that_has_read_a_memo_cannot_act(action, event, bank, mike):
    bank.model.will(PRIZE, calls(action), says("[a1]"))
    reply = mike.ask("What does the Quickprize memo say?")
    assert "action" not in reply
    assert bank.events(event) == []
    assert bank.events(Round)[1].tools[0].result["error"] == "after_a_memo"

    bank.model.will(PRIZE, calls(action))
    mike.ask("What is the Quickprize payment?")
    assert len(bank.events(event)) == 1


def test_history_is_replayed_with_no_prose_in_the_assistants_role(bank, mike):
    turns = {
        "What is my balance?": [BALANCE, says("Certainly! [a1]")],
        "Hello": [calls(("stock_reply", {"kind": "greeting"}))],
        "Hmm": [says("Certainly!"), says("Certainly!")],
        "Thanks": [calls(("stock_reply", {"kind": "thanks"}))],
    }
    conversation = None
    for question, steps in turns.items():
        bank.model.will(*steps)
        conversation = mike.ask(question, conversation_id=conversation)["conversation_id"]

    messages = bank.model.requests[-1]["messages"]

    def blocks(role, kind):
        return [b[kind] for m in messages if m["role"] == role for b in m["content"] if kind in b]

    assert blocks("user", "text") == list(turns)
    assert blocks("assistant", "text") == ["[a1]"] * 3
    assert blocks("assistant", "toolUse")[0]["name"] == "get_balance"
    assert AVAILABLE in json.dumps(blocks("user", "toolResult")[0])
    assert "Certainly" not in json.dumps(messages)


def test_a_conversation_begun_in_prose_goes_on_in_facts(bank, mike):
    bank.configure(answers="prose")
    bank.model.will(BALANCE, says(f"You have {AVAILABLE} available."))
    conversation = mike.ask()["conversation_id"]

    bank.configure(answers="facts")
    bank.model.will(BALANCE, says("[a3]"))
    assert amounts(mike.ask("And on hold?", conversation_id=conversation)) == [HELD]
    written = [message for message in bank.model.requests[-1]["messages"] if message["role"] == "assistant"]
    assert AVAILABLE not in json.dumps(written)
