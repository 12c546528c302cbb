"""`paysupport chat` and `ask`, on a scripted model."""

import re

import pytest

from paysupport_cli.client import ApiClient
from paysupport_cli.errors import UserError
from paysupport_cli.sandbox.converse import converse_app
from paysupport_cli.sandbox.loopback import serving
from paysupport_cli.sandbox.replies import calls
from paysupport_cli.sandbox.scripted import repeat_results


@pytest.fixture
def talk(bank):
    with serving(converse_app(bank.model)) as url:

        def talk(*arguments, typed=()):
            options = ("--as", "mike", "--model", f"converse:{url}")
            return bank.cli(*arguments, *options, input="".join(f"{line}\n" for line in typed)).output

        yield talk


def test_a_chat_opens_with_what_needs_attention_and_a_letter_asks_about_it(talk, bank, mike):
    first, second, *_ = mike.get("/v1/attention", account_id="ACC-1001").json()["items"]

    opening, _, answer = talk("chat", typed=["/b"]).partition("mike> /b")

    assert f"/a  {first['name']}" in opening and f"/b  {second['name']}" in opening
    assert f"> {second['ask']['label']}" in answer and "$" in answer
    assert not bank.model.requests


def test_a_chat_opens_even_if_attention_fails(talk, bank, monkeypatch):
    def fail(*_):
        raise UserError("Timed out")

    monkeypatch.setattr(ApiClient, "attention", fail)
    bank.model.will(calls(("get_balance", {})), repeat_results)

    shown = talk("chat", typed=["Balance?"])

    assert "$4,823.50" in shown and "Timed out" not in shown


def test_more_continues_a_list_with_no_model(talk, bank):
    bank.model.will(calls(("list_transactions", {"period": "last_month"})), repeat_results)

    _, first, following, _ = talk("chat", typed=["All my payments last month", "/more"]).split("mike> ")

    pages = [set(re.findall(r"TXN-\w+", page)) for page in (first, following)]
    assert "\n/more  " in first and all(pages) and not pages[0] & pages[1]
    assert len(bank.model.requests) == 2


def test_a_suggestion_is_picked_by_its_letter(talk, bank):
    bank.model.will(calls(("get_balance", {})), repeat_results)

    _, answer, picked, _ = talk("chat", typed=["Balance?", "/a"]).split("mike> ")

    assert f"> {re.search(r'(?m)^/a +(.+)', answer)[1]}" in picked
    assert len(bank.model.requests) == 2


def test_language_sets_the_language_of_a_reply(talk, bank):
    bank.model.will(calls(("get_balance", {})), repeat_results)

    assert "saldo" in talk("ask", "What is my balance?", "--language", "es")
    assert "such as es" in talk("ask", "What is my balance?", "--language", "español")
