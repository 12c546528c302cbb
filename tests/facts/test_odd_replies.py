"""Odd replies that real models and servers have been reported to send. These examples are model-written."""

import json
import threading
from contextlib import contextmanager

import httpx
import pytest
from flask import Flask, Response, request

from paysupport.audit.events import Round, TurnEnded
from paysupport_cli.sandbox.clients import sandbox_clients
from paysupport_cli.sandbox.loopback import serving
from paysupport_cli.sandbox.models import behind_converse
from paysupport_cli.sandbox.openai import OpenAiModel, completions_url
from paysupport_cli.sandbox.replies import calls, says
from paysupport_cli.sandbox.scripted import repeat_results
from tests.harness import Bank

FINAL_REPLY = {"facts": "[a1]", "prose": "You have $4,823.50 available."}


@pytest.fixture(params=FINAL_REPLY)
def answers(request, bank):
    bank.configure(answers=request.param)
    return request.param


def mike_using(model_clients, bank, **settings):
    """Signed in to a second function on the same tables, which has another model."""
    other = Bank(bank.cloud, bank.data, None, model_clients)
    other.configure(answers=bank.settings.answers, **settings)
    return other.sign_in("mike")


@contextmanager
def openai_server(complete):
    app = Flask(__name__)
    app.post("/v1/chat/completions")(complete)
    with (
        serving(app) as url,
        httpx.Client(trust_env=False) as http,
        behind_converse(OpenAiModel(http, completions_url(url), "tiny")) as clients,
    ):
        yield clients


def completion(message):
    return {"choices": [{"message": message, "finish_reason": "stop"}]}


def calling_get_balance(**extra):
    function = {"name": "get_balance", "arguments": "{}"}
    return {
        "content": None,
        "tool_calls": [{"id": "call_7", "type": "function", "function": function, **extra}],
    }


@pytest.fixture
def ask_openai(bank):
    """Gives the reply to a question that the server answers with these messages, and its requests."""

    def ask(*messages):
        requests = []

        def complete():
            requests.append(request.get_json())
            return completion(messages[min(len(requests), len(messages)) - 1])

        with openai_server(complete) as clients:
            return mike_using(clients, bank).ask("How much do I have?"), requests

    return ask


def assert_is_the_balance_alone(reply, answers):
    assert reply["outcome"] == "answered"
    first_paragraph = reply["answer"].split("\n\n")[0]
    assert first_paragraph == FINAL_REPLY["prose"] if answers == "prose" else "$4,823.50" in first_paragraph
    assert "on hold" not in reply["answer"]  # as it would be, had the final reply been unreadable
    assert "ponder" not in json.dumps(reply)


CALLS_AS_TEXT = [
    '{"name": "list_transactions", "parameters": {"limit": 2}}',
    '```json\n{"tool": "list_transactions", "input": {}}\n```',
    '[{"function": {"name": "list_transactions"}}]',
    '<tool_call>{"name": "list_transactions", "arguments": {}}</tool_call>',
    "<function=list_transactions>{}</function>",
]


@pytest.mark.parametrize("text", CALLS_AS_TEXT)
def test_a_call_written_as_text_is_neither_run_nor_shown(text, answers, bank, mike):
    bank.model.will(says(text), says(text))
    reply = mike.ask("What did I buy?")
    assert reply["sources"] == []
    assert "list_transactions" not in json.dumps(reply)
    assert reply["outcome"] == {"facts": "no_choice", "prose": "empty_answer"}[answers]


def test_a_call_written_as_text_gets_a_retry_and_then_a_question(ask_openai):
    reply, requests = ask_openai({"content": CALLS_AS_TEXT[3]})
    assert len(requests) == 2
    assert reply["answer"].startswith("I'm not sure what you mean.")


def test_a_call_written_as_text_can_be_made_properly_on_the_retry(ask_openai):
    reply, _ = ask_openai({"content": CALLS_AS_TEXT[3]}, calling_get_balance(), {"content": "[a1]"})
    assert_is_the_balance_alone(reply, "facts")


@pytest.mark.parametrize(
    "thought",
    [
        "<think>{}</think>",
        "<reasoning>{}</reasoning>",
        "<THOUGHT>{}</THOUGHT>\n",
        "<seed:think>{}</seed:think>",
        '<analysis depth="2">{}</analysis>',
        "{}</think>",
    ],
)
def test_reasoning_is_neither_shown_nor_taken_for_a_choice(thought, answers, ask_openai):
    content = thought.format("Let me ponder whether [a3] is wanted.") + FINAL_REPLY[answers]
    reply, _ = ask_openai(calling_get_balance(), {"content": content})
    assert_is_the_balance_alone(reply, answers)


def test_content_may_be_a_list_of_parts(answers, ask_openai):
    text = FINAL_REPLY[answers]
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "I ponder [a3]."}]}
    parts = [thinking, {"type": "text", "text": text[:2]}, {"type": "text", "text": text[2:]}]
    reply, _ = ask_openai(calling_get_balance(), {"content": parts})
    assert_is_the_balance_alone(reply, answers)


def test_a_calls_extra_content_is_sent_back_with_it(answers, ask_openai):
    signed = {"google": {"thought_signature": "cG9uZGVyZWQ="}}
    reply, requests = ask_openai(calling_get_balance(extra_content=signed), {"content": FINAL_REPLY[answers]})
    [call] = requests[1]["messages"][-2]["tool_calls"]
    assert (call["id"], call["extra_content"]) == ("call_7", signed)
    assert_is_the_balance_alone(reply, answers)


@pytest.mark.parametrize("word", ["null", "None", "N/A", "any"])
def test_a_word_for_nothing_is_no_filter(word, answers, bank, mike):
    def spending(**filters):
        bank.model.will(calls(("summarize_spending", {"period": "last_month", **filters})), repeat_results)
        return mike.ask("Did I spend any money last month?")

    whole, filtered = spending(), spending(merchant=word, category=word)
    assert "You spent $" in whole["answer"]
    assert (filtered["answer"], filtered["sources"]) == (whole["answer"], whole["sources"])
    assert bank.events(Round)[-2].tools[0].dropped == ["merchant", "category"]


class Trickle:
    """A reply of which a byte comes often enough that no socket ever times out."""

    def __init__(self, body):
        self._body, self._abandoned = json.dumps(body).encode().ljust(600), threading.Event()
        self.started = self.finished = False

    def respond(self, **_):
        def bytes_one_by_one():
            for at in range(len(self._body)):
                yield self._body[at : at + 1]
                self.started = True
                self._abandoned.wait(0.1)
            self.finished = True

        return Response(bytes_one_by_one(), headers={"Content-Length": len(self._body)})

    def hurry(self):
        self._abandoned.set()


@contextmanager
def converse_server(respond):
    app = Flask(__name__)
    app.post("/model/<path:model_id>/converse")(respond)
    with serving(app) as url:
        yield sandbox_clients(url)


@pytest.mark.parametrize(
    ("server", "body"),
    [(converse_server, calls(("get_balance", {}))), (openai_server, completion(calling_get_balance()))],
    ids=["converse", "openai"],
)
def test_a_model_that_trickles_does_not_outlast_the_deadline(server, body, answers, bank):
    trickle = Trickle(body)
    with server(trickle.respond) as clients:
        reply = mike_using(clients, bank, deadline_seconds=30, closing_seconds=27).ask()
        was_still_sending = trickle.started and not trickle.finished
        trickle.hurry()
    assert was_still_sending
    assert reply["outcome"] == "out_of_time"
    assert [ended.reply for ended in bank.events(TurnEnded)] == [reply["answer"]]
