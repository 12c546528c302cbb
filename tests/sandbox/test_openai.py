"""`--model openai:NAME`, against a scripted OpenAI-style server."""

import json
import time

import pytest
from flask import Flask, request

from paysupport.audit.events import Round
from paysupport.settings import Settings
from paysupport_cli.sandbox import models
from paysupport_cli.sandbox.loopback import serving
from paysupport_cli.sandbox.openai import completions_url, to_openai
from paysupport_cli.sandbox.replies import ConverseError
from paysupport_cli.sandbox.sandbox import sandbox_services, sandbox_settings

CHOICE = "[a2]"


def completion(finish="stop", **message):
    usage = {"prompt_tokens": 900, "completion_tokens": 12}
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}


def calling(name, arguments, finish="tool_calls"):
    call = {"id": "call_1", "type": "function", "function": {"name": name, "arguments": arguments}}
    return completion(finish, content=None, tool_calls=[call])


class Server:
    """Gives its replies in order, and then the last one again."""

    def __init__(self, bank):
        self.bank, self.replies, self.requests, self.keys = bank, [], [], []
        self.app = Flask(__name__)
        self.app.post("/v1/chat/completions")(self.complete)

    def complete(self):
        self.requests.append(request.get_json())
        self.keys.append(request.headers.get("Authorization"))
        reply = self.replies.pop(0) if self.replies[1:] else self.replies[0]
        return reply() if callable(reply) else reply

    def ask(self, *replies):
        self.replies = list(replies)
        model = ["--model", "openai:org/tiny:1b", "--model-url", self.url]
        return self.bank.cli("ask", "--as", "mike", "--json", *model, "What is my balance?")


@pytest.fixture
def server(bank, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    server = Server(bank)
    with serving(server.app) as server.url:
        yield server


def test_a_turn_is_translated_both_ways(server, bank):
    result = server.ask(calling("get_balance", "{}"), completion(content=f"<think>Easy.</think>{CHOICE}"))

    assert json.loads(result.stdout)["answer"].startswith("The current balance")
    first, second = server.requests
    assert (first["model"], first["max_tokens"], server.keys) == ("org/tiny:1b", 1000, [None, None])
    assert "get_balance" in [tool["function"]["name"] for tool in first["tools"]]
    assert [second["messages"][at]["role"] for at in (0, -3, -2, -1)] == [
        "system",
        "user",
        "assistant",
        "tool",
    ]
    *_, asked, answered = second["messages"]
    assert asked["tool_calls"][0]["id"] == answered["tool_call_id"] == "call_1"
    assert "$4,823.50" in json.loads(answered["content"])["facts"]["a1"]
    assert {(r.model, r.input_tokens, r.output_tokens) for r in bank.events(Round)} == {
        ("openai:org/tiny:1b", 900, 12)
    }


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (calling("get_balance", ""), "answered"),
        (calling("get_balance", {}, finish="stop"), "answered"),
        (calling("get_balance", '{"a": '), "malformed_tool_use"),
        (calling("get_balance", '{"a": ', finish="length"), "truncated"),
        (completion("content_filter", content=""), "filtered"),
        (completion(content=" "), "no_choice"),
    ],
)
def test_odd_replies_get_their_own_outcome(server, reply, outcome):
    assert json.loads(server.ask(reply, completion(content=CHOICE)).stdout)["outcome"] == outcome


@pytest.mark.parametrize(("setting", "choice"), [("auto", "required"), ("off", None)])
def test_a_tool_is_required_of_the_first_call_alone(server, monkeypatch, setting, choice):
    monkeypatch.setenv("PAYSUPPORT_REQUIRE_TOOL", setting)
    server.ask(calling("get_balance", "{}"), completion(content=CHOICE))
    assert [sent.get("tool_choice") for sent in server.requests] == [choice, None]


def test_a_named_tool_can_be_required():
    sent = to_openai({"messages": [], "toolConfig": {"toolChoice": {"tool": {"name": "get_balance"}}}})
    assert sent["tool_choice"] == {"type": "function", "function": {"name": "get_balance"}}


@pytest.mark.parametrize(
    ("details", "counted"), [({"cached_tokens": 850}, (50, 850)), ({"cached_tokens": None}, (900, 0))]
)
def test_cached_tokens_are_counted_once_and_no_cache_point_is_sent(
    server, bank, monkeypatch, details, counted
):
    monkeypatch.setenv("PAYSUPPORT_PROMPT_CACHE", "on")
    first = calling("get_balance", "{}")
    first["usage"]["prompt_tokens_details"] = details
    server.ask(first, completion(content=CHOICE))
    step, _ = bank.events(Round)
    assert (step.input_tokens, step.cache_read_tokens) == counted
    assert "cachePoint" not in json.dumps(server.requests)


def test_the_key_is_sent_and_never_shown(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-dummy\n")
    result = server.ask(({"error": "sk-dummy is wrong"}, 401))

    assert server.keys == ["Bearer sk-dummy"]
    assert "401" in result.stderr and "Check OPENAI_API_KEY" in result.stderr
    assert "sk-dummy" not in result.output


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        (({"error": "model not found"}, 404), "model not found"),
        (("out of memory", 500), "out of memory"),
        ("<html>Welcome</html>", "did not send a chat completion"),
        ({"choices": []}, "did not send a chat completion"),
    ],
)
def test_a_refusal_is_named_once_to_the_operator_and_not_to_the_customer(server, reply, named):
    result = server.ask(reply)

    assert result.stderr.count(named) == 1
    assert json.loads(result.stdout)["outcome"] == "model_unavailable"
    assert named not in result.stdout


def test_a_server_that_has_stopped_is_named(bank):
    server = Server(bank)
    with serving(server.app) as server.url:
        pass
    assert f"No answer from {server.url}/v1/chat/completions" in server.ask().stderr


def test_a_slow_server_points_to_the_deadline(server, monkeypatch):
    monkeypatch.setenv("PAYSUPPORT_DEADLINE_SECONDS", "30")
    monkeypatch.setenv("PAYSUPPORT_CLOSING_SECONDS", "27")
    result = server.ask(lambda: time.sleep(5) or completion(content="Late."))

    assert json.loads(result.stdout)["outcome"] == "out_of_time"
    assert "Raise PAYSUPPORT_DEADLINE_SECONDS" in result.stderr


def test_missing_bedrock_access_is_named(bank, monkeypatch):
    def refuse(_):
        raise ConverseError(403, "AccessDeniedException", "You don't have access to the model.")

    with serving(models.converse_app(refuse)) as url:
        monkeypatch.setenv("AWS_ENDPOINT_URL", url)
        result = bank.cli("ask", "--as", "mike", "--model", "bedrock:some.model", "Hello")
    assert "You don't have access to the model. Your identity needs bedrock:InvokeModel" in result.stderr


@pytest.mark.parametrize(("setting", "deadline"), [(None, 600), ("25", 25), ("900", 900)])
def test_a_local_model_gets_longer_unless_the_deadline_is_set(empty_bank, monkeypatch, setting, deadline):
    if setting:
        monkeypatch.setenv("PAYSUPPORT_DEADLINE_SECONDS", setting)
    settings = sandbox_settings()
    with models.running_model("openai:tiny", settings, empty_bank.cloud.url) as model:
        services = sandbox_services(empty_bank.cloud, model, settings, empty_bank.log)
    assert services.settings.limits.deadline_seconds == deadline


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_url_may_be_given_in_any_usual_form(path):
    assert completions_url(f"http://localhost:8080{path}") == "http://localhost:8080/v1/chat/completions"


@pytest.mark.parametrize(
    ("name", "url", "message"),
    [
        ("openai:tiny", None, "needs --model-url"),
        ("openai:tiny", "localhost:8080", "needs a URL like"),
        ("openai:", "http://localhost:8080", "Unknown model"),
        ("embedded", "http://localhost:8080", "goes with --model openai:NAME"),
    ],
)
def test_options_that_do_not_fit_are_explained(name, url, message):
    with pytest.raises(models.UserError, match=message), models.running_model(name, Settings(), url):
        pass
