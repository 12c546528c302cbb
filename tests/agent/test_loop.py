"""What both loops do, through the real handler. The endpoint refuses any request that Bedrock would."""

import json
import threading

import pytest

from paysupport.agent.outcomes import STOP_REASONS
from paysupport.audit.events import Round
from paysupport.store.ledger import Ledger
from paysupport_cli.sandbox.replies import ConverseError, calls, reply, says, tool_use
from paysupport_cli.sandbox.scripted import own_messages, repeat_results, tool_results
from tests.harness import questions_in

pytestmark = pytest.mark.usefixtures("either_mode")

BALANCE = calls(("get_balance", {}))
ANSWER = repeat_results


def results_sent(bank, request=-1):
    return [block["toolResult"] for block in bank.model.requests[request]["messages"][-1]["content"]]


def test_an_ordinary_question_takes_two_model_calls(bank, mike):
    bank.model.will(BALANCE, ANSWER)
    turn = mike.ask()
    assert turn["answer"].startswith("The available balance of your Everyday Checking account is $4,823.50")
    assert (turn["outcome"], turn["rounds"], len(bank.model.requests)) == ("answered", 2, 2)
    [source] = turn["sources"]
    assert (source["tool"], source["arguments"]) == ("get_balance", {"account_id": "ACC-1001"})
    assert source["result"]["available"] == "$4,823.50"


def test_several_rounds_each_with_several_tools(bank, mike):
    bank.model.will(
        calls(("get_balance", {}), ("list_transactions", {"limit": 2})),
        calls(("get_payment_status", {"status": "declined"})),
        ANSWER,
    )
    turn = mike.ask()
    assert [s["tool"] for s in turn["sources"]] == ["get_balance", "list_transactions", "get_payment_status"]
    assert (turn["outcome"], turn["rounds"]) == ("answered", 3)


def test_no_schema_offers_the_account(bank, mike):
    mike.use("get_balance")
    assert "account_id" not in json.dumps(bank.model.requests[0]["toolConfig"])


@pytest.mark.parametrize(
    ("name", "arguments", "code"),
    [
        ("wire_money", {}, "unknown_tool"),
        ("request_human", {"reason": "bored"}, "invalid_arguments"),
        ("list_transactions", {"colour": "red"}, "invalid_arguments"),
        ("list_transactions", ["limit"], "invalid_arguments"),
        ("search_policy", {}, "invalid_arguments"),
    ],
)
def test_a_bad_call_goes_back_as_an_error_result(bank, mike, name, arguments, code):
    bank.model.will(calls((name, arguments)), BALANCE, ANSWER)
    assert mike.ask()["outcome"] == "answered"
    assert results_sent(bank, 1)[0]["status"] == "error"
    assert tool_results(bank.model.requests[1])[0]["error"] == code


def test_an_amount_that_is_no_number_reaches_no_tool(bank, mike, either_mode):
    mike.use("list_transactions", {"amount": float("nan")}, message="Recent payments?")
    [call] = bank.events(Round)[0].tools
    refused, dropped = ("invalid_arguments", []), (None, ["amount"])
    assert (call.result.get("error"), call.dropped) == (refused if either_mode == "prose" else dropped)


def test_a_failing_tool_shows_its_exception_to_the_log_alone(bank, mike, monkeypatch):
    def fail(*_):
        raise RuntimeError("table is on fire")

    monkeypatch.setattr(Ledger, "account_and_balance", fail)
    turn = mike.use("get_balance")
    assert tool_results(bank.model.requests[1])[0]["error"] == "tool_failed"
    assert "on fire" not in json.dumps([turn, bank.model.requests])
    assert "on fire" in bank.log.getvalue()


def test_every_stop_reason_that_bedrock_has_is_named(bank):
    reasons = bank.services.bedrock.meta.service_model.shape_for("StopReason").enum
    assert set(reasons) == set(STOP_REASONS)


@pytest.mark.parametrize(
    ("stop_reason", "outcome"),
    [
        ("max_tokens", "truncated"),
        ("guardrail_intervened", "blocked"),
        ("content_filtered", "filtered"),
        ("malformed_model_output", "malformed_output"),
        ("malformed_tool_use", "malformed_tool_use"),
        ("model_context_window_exceeded", "context_exceeded"),
        ("a_reason_from_the_future", "unknown_stop"),
    ],
)
def test_a_bad_stop_is_named_and_audited_and_code_words_the_results(bank, mike, stop_reason, outcome):
    bank.model.will(BALANCE, reply([{"text": "Looks like an answer"}], stop_reason))
    turn = mike.ask()
    assert turn["outcome"] == outcome
    assert "$4,823.50" in turn["answer"]
    assert "Looks like" not in turn["answer"]
    assert bank.events(Round)[-1].stop_reason == stop_reason


@pytest.mark.parametrize("stop_reason", ["end_turn", "tool_use", "stop_sequence"])
def test_the_blocks_decide_when_the_stop_reason_disagrees(bank, mike, stop_reason):
    bank.model.will(
        reply([tool_use("get_balance", {})], stop_reason),
        lambda request: ANSWER(request) | {"stopReason": stop_reason},
    )
    turn = mike.ask()
    assert (turn["outcome"], len(turn["sources"])) == ("answered", 1)


def test_results_go_as_json_objects_in_text_blocks_even_when_empty(bank):
    bank.sign_in("sam").use("list_transactions")
    [[block]] = [result["content"] for result in results_sent(bank)]
    assert list(block) == ["text"]
    assert isinstance(json.loads(block["text"]), dict)


@pytest.mark.parametrize("blocks", [[], [{"text": " \n"}], [{"text": "<thinking>Hmm.</thinking>"}]])
def test_empty_replies_leave_the_conversation_usable(bank, mike, either_mode, blocks):
    bank.model.will(*[reply(blocks, "end_turn")] * 2)
    turn = mike.ask()
    assert turn["outcome"] == {"facts": "no_choice", "prose": "empty_answer"}[either_mode]
    bank.model.steps.clear()
    assert mike.use("get_balance", conversation_id=turn["conversation_id"])["outcome"] == "answered"


def test_blank_blocks_are_dropped_and_reasoning_is_replayed_unchanged(bank, mike):
    reasoning = {"reasoningContent": {"reasoningText": {"text": "Look it up.", "signature": "c2ln"}}}
    use = tool_use("get_balance", {"account_id": "ACC-2002"})
    bank.model.will(reply([reasoning, {"text": "  "}, use], "tool_use"), ANSWER)
    assert mike.ask()["outcome"] == "answered"
    assert own_messages(bank.model.requests[1])[1]["content"] == [reasoning, use]


def test_a_garbled_tool_call_is_retried_once(bank, mike):
    garbled = ConverseError(424, "ModelErrorException", "invalid sequence as part of ToolUse")
    bank.model.will(garbled, BALANCE, garbled, garbled, ANSWER)
    turn = mike.ask()
    assert (turn["outcome"], len(bank.model.requests)) == ("model_unavailable", 4)
    assert "$4,823.50" in turn["answer"]
    assert bank.events(Round)[-1].error == "ModelErrorException"


@pytest.mark.parametrize(
    ("error", "attempts"),
    [
        (ConverseError(429, "ThrottlingException"), 3),
        (ConverseError(503, "ServiceUnavailableException"), 3),
        (ConverseError(408, "ModelTimeoutException"), 1),
        (ConverseError(403, "AccessDeniedException", "arn:aws:iam::secret"), 1),
    ],
)
def test_only_passing_errors_are_retried(bank, mike, error, attempts):
    bank.model.will(*[error] * 5)
    turn = mike.ask()
    assert (turn["outcome"], len(bank.model.requests)) == ("model_unavailable", attempts)
    assert turn["answer"].startswith("Sorry")
    assert "arn:" not in turn["answer"]


def test_a_model_that_hangs_is_cut_off_in_time_to_store_the_reply(bank, mike):
    released = threading.Event()
    bank.configure(deadline_seconds=22, closing_seconds=20)
    bank.model.will(BALANCE, lambda _: released.wait(60) and ANSWER)
    turn = mike.ask()
    released.set()
    assert turn["outcome"] == "out_of_time"
    assert "$4,823.50" in turn["answer"]


def test_the_round_limit_is_enforced_by_code_with_the_tools_still_offered(bank, mike):
    bank.model.will(*[calls(("get_balance", {}), (f"nope_{n}", {})) for n in range(10)])
    turn = mike.ask()
    assert (turn["outcome"], turn["rounds"]) == ("out_of_rounds", bank.settings.limits.rounds)
    assert turn["answer"].count("$4,823.50") == 1
    assert all("toolConfig" in request for request in bank.model.requests)


def test_the_token_limit_ends_a_turn(bank, mike):
    bank.model.will(reply([tool_use("get_balance", {})], "tool_use", input_tokens=60_000), ANSWER)
    assert (mike.ask()["outcome"], len(bank.model.requests)) == ("out_of_tokens", 1)


def test_one_message_answers_every_call_even_those_past_the_limit(bank, mike):
    bank.configure(calls_per_round=2)
    bank.model.will(calls(("get_balance", {}), ("nope", {}), ("list_cases", {})), ANSWER)
    assert mike.ask()["outcome"] == "answered"
    assert [result["status"] for result in results_sent(bank)] == ["success", "error", "error"]
    assert tool_results(bank.model.requests[-1])[2]["error"] == "too_many_calls"


def test_a_result_past_the_size_limit_is_refused(bank, mike):
    bank.configure(result_chars=100)
    assert mike.use("list_transactions")["sources"] == []
    assert tool_results(bank.model.requests[1])[0]["error"] == "result_too_large"


def test_malformed_names_ids_and_keys_are_never_replayed(bank, mike):
    twice = {"toolUse": {"toolUseId": "same", "name": "get_balance", "input": {}}}
    odd = {"toolUse": {"toolUseId": "not an id!", "name": "get balance", "input": {" ": {"": "\ud800"}}}}
    bank.model.will(reply([twice, twice, odd], "tool_use"), ANSWER)
    assert mike.ask()["outcome"] == "answered"
    assert bank.events(Round)[0].tools[2].tool == "get balance"


@pytest.mark.parametrize("depth", [50, 400])
def test_deeply_nested_input_is_refused_not_fatal(bank, mike, depth):
    bank.model.will(calls(("get_balance", json.loads('{"a":' * depth + "1" + "}" * depth))), repeat_results)
    assert mike.ask()["sources"] == []


def test_a_huge_reply_is_refused_and_still_audited(bank, mike):
    bank.model.will(says("word " * 100_000))
    assert mike.ask()["outcome"] == "malformed_output"


def test_a_call_that_was_cut_short_is_not_run_and_not_replayed(bank, mike):
    bank.model.will(reply([tool_use("request_human", {"reason": "fraud"})], "max_tokens"))
    turn = mike.ask()
    assert mike.get("/v1/cases").json()["cases"] == []
    assert bank.events(Round)[0].tools[0].result == {"error": "not_run"}
    assert mike.use("get_balance", conversation_id=turn["conversation_id"])["outcome"] == "answered"


def test_a_blocked_turn_is_left_out_of_history(bank, mike):
    bank.configure(guardrail_id="abc123", guardrail_version="2")
    first = mike.use("get_balance", message="Balance?")["conversation_id"]
    bank.model.will(reply([{"text": "Blocked."}], "guardrail_intervened"))
    mike.ask("Something forbidden", conversation_id=first)
    mike.use("get_balance", message="And now?", conversation_id=first)
    request = bank.model.requests[-2]
    assert "forbidden" not in json.dumps(request)
    assert request["guardrailConfig"] == {"guardrailIdentifier": "abc123", "guardrailVersion": "2"}
    assert questions_in(request) == [
        {"text": "Balance?"},
        {"guardContent": {"text": {"text": "And now?"}}},
    ]


@pytest.mark.parametrize(
    ("model", "sampling"),
    [("us.amazon.nova-micro-v1:0", {"temperature": 0}), ("us.anthropic.claude-haiku-5-5", {})],
)
def test_swapping_the_model_is_a_setting(bank, mike, model, sampling):
    bank.configure(model=model)
    assert mike.use("get_balance")["outcome"] == "answered"
    request = bank.model.requests[0]
    assert (request["modelId"], request["inferenceConfig"]) == (model, {"maxTokens": 1000, **sampling})
