"""Follow-ups, history, retries and limits."""

import pytest
from msgspec.structs import replace

from paysupport.audit.events import TurnStarted
from paysupport.bank.money import Money
from paysupport.store.ledger import Ledger
from paysupport_cli.sandbox.replies import ConverseError, calls, says
from paysupport_cli.sandbox.scripted import tool_results
from tests.harness import questions_in


class Crash(BaseException):
    """Nothing in the handler can catch it, as with a function that is killed."""


def test_a_follow_up_sees_earlier_words_and_references_but_reads_figures_afresh(bank, mike):
    first = mike.use("list_transactions", {"limit": 2}, message="Latest 2 payments?")
    conversation = first["conversation_id"]
    _, balance = Ledger(bank.db).account_and_balance("ACC-1001")
    bank.write([replace(balance, as_of=bank.now(), available=Money(100, "USD"))])

    assert "$1.00" in mike.use("get_balance", conversation_id=conversation)["answer"]
    question, called, shown, *_ = bank.model.requests[-2]["messages"]
    [use], [result] = called["content"], tool_results({"messages": [shown]})
    assert question["content"] == [{"text": "Latest 2 payments?"}]
    assert (use["toolUse"]["name"], use["toolUse"]["input"]) == ("list_transactions", {"limit": 2})
    assert list(result["facts"].values()) == [first["answer"]]
    assert result["references"] == [each["reference"] for each in first["sources"][0]["result"]["payments"]]


def test_a_fact_from_an_earlier_turn_cannot_be_chosen_again(bank, mike):
    conversation = mike.use("get_balance")["conversation_id"]
    bank.model.will(*[says("[a1]")] * 2)
    turn = mike.ask("Say that again", conversation_id=conversation)
    assert turn["outcome"] == "no_choice"
    assert "4,823.50" not in turn["answer"]


@pytest.mark.usefixtures("either_mode")
def test_the_model_sees_a_bounded_history(bank, mike):
    bank.configure(history_turns=2)
    conversation = None
    for word in ("one", "two", "three", "four"):
        conversation = mike.use("get_balance", message=word, conversation_id=conversation)["conversation_id"]
    assert [block["text"] for block in questions_in(bank.model.requests[-2])] == ["two", "three", "four"]


def test_a_conversation_keeps_its_default_account_and_offers_the_switch(mike, either_mode):
    savings = mike.use("get_balance", account_id="ACC-1002", message="What's in my savings?")
    assert "$12,650.00" in savings["answer"]
    assert "switch_to" not in savings

    turn = mike.use("get_balance", message="And in checking?", conversation_id=savings["conversation_id"])
    assert turn["switch_to"] == "ACC-1001"
    assert ("To ask about Everyday Checking (ACC-1001), switch" in turn["answer"]) == (either_mode == "prose")
    assert ("4,823.50" in turn["answer"]) == (either_mode == "facts")
    moved = mike.send(conversation_id=savings["conversation_id"], account_id="ACC-1001")
    assert (moved.status_code, moved.json()["code"]) == (409, "account_mismatch")


def pages(caller, path, field):
    found, cursor = [], ""
    while cursor is not None:
        page = caller.get(path, limit=2, cursor=cursor).json()
        found.append(page[field])
        cursor = page["next_cursor"]
    return found


def test_history_is_paged(mike):
    first = mike.use("get_balance", message="a")
    turns = [
        first,
        *(mike.use("get_balance", message=m, conversation_id=first["conversation_id"]) for m in "bc"),
    ]
    for message in "de":
        mike.use("get_balance", message=message)
    listed = pages(mike, "/v1/conversations", "conversations")
    assert [[conversation["title"] for conversation in page] for page in listed] == [["e", "d"], ["a"]]
    assert pages(mike, f"/v1/conversations/{first['conversation_id']}", "turns") == [turns[:2], turns[2:]]


def test_an_expired_conversation_is_gone_before_dynamodb_deletes_it(bank, mike):
    conversation = mike.use("get_balance")["conversation_id"]
    bank.advance(days=bank.settings.conversation_days, seconds=1)
    assert mike.get("/v1/conversations").json()["conversations"] == []
    assert mike.get(f"/v1/conversations/{conversation}").status_code == 404
    assert mike.send(conversation_id=conversation).status_code == 404


def test_a_repeated_key_replays_the_reply_without_a_model_or_the_rate_limit(bank, mike, ana):
    bank.configure(turns_per_minute=1)
    first = mike.use("get_balance", message="Balance?", key="k")
    assert mike.ask("Balance?", key="k") == first
    assert len(bank.model.requests) == 2

    other_body = mike.send("Something else", key="k")
    assert (other_body.status_code, other_body.json()["code"]) == (422, "idempotency_key_reused")
    assert "$91,377.25" in ana.use("get_balance", message="Balance?", key="k")["answer"]


def test_a_conversation_takes_one_turn_at_a_time(bank, mike):
    conversation, meanwhile = mike.use("get_balance")["conversation_id"], []

    def interrupt(_):
        meanwhile.extend(
            mike.send("Hi", conversation_id=conversation, key=key) for key in ("k", "other", None)
        )
        return calls(("stock_reply", {"kind": "greeting"}))

    bank.model.will(interrupt)
    mike.ask("Hi", conversation_id=conversation, key="k")
    assert [(r.status_code, r.json()["code"]) for r in meanwhile] == [(409, "turn_in_progress")] * 3
    assert len(bank.events(TurnStarted)) == 2


def test_a_crash_holds_the_conversation_only_until_its_lease_ends(bank, mike, monkeypatch):
    def crash(*_):
        raise Crash

    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(Ledger, "account_and_balance", crash)
        mike.use("get_balance", key="k")
    assert mike.send("A question", key="k").status_code == 409

    bank.model.steps.clear()
    bank.advance(seconds=bank.settings.limits.lease_seconds)
    turn = mike.use("get_balance", key="k")
    assert {record.chain for record in bank.records(kind=TurnStarted)} == {turn["conversation_id"]}


def test_a_turn_that_lost_its_lease_cannot_overwrite_its_successor(bank, mike):
    conversation = mike.use("get_balance")["conversation_id"]

    def stall(_):
        bank.advance(minutes=1)
        mike.use("get_balance", message="Successor", conversation_id=conversation)
        return says("Too late.")

    bank.model.will(stall)
    assert mike.send("Stalled", conversation_id=conversation).status_code == 409
    history = mike.get(f"/v1/conversations/{conversation}").json()["turns"]
    assert [turn["question"] for turn in history] == ["A question", "Successor"]


def test_the_rate_limit_is_per_customer_and_spares_the_way_to_a_person(bank, mike, ana):
    bank.configure(turns_per_minute=2)
    bank.travel_to(bank.now().replace(second=0))
    mike.use("get_balance")
    mike.use("get_balance")
    refused = mike.send()
    assert (refused.status_code, refused.json()["code"]) == (429, "rate_limited")
    assert mike.post("/v1/handoffs").status_code == 200
    assert ana.use("get_balance")["outcome"] == "answered"
    bank.advance(seconds=int(refused.headers["Retry-After"]))
    assert mike.use("get_balance")["outcome"] == "answered"


def test_two_failed_turns_in_a_row_offer_a_person(bank, mike):
    down, offers, conversation = ConverseError(403, "AccessDeniedException"), [], None
    for steps in ([down], [calls(("get_balance", {})), says("All good.")], [down], [down]):
        bank.model.will(*steps)
        turn = mike.ask(conversation_id=conversation)
        conversation = turn["conversation_id"]
        offers.append((turn.get("offer_person", False), "talk to a person" in turn["answer"]))
    assert offers == [(False, False)] * 3 + [(True, True)]


@pytest.mark.usefixtures("either_mode")
def test_a_balance_question_makes_six_dynamodb_calls_follow_ups_too(bank, mike):
    made = []
    bank.db.client.meta.events.register("before-call", lambda model, **_: made.append(model.name))
    conversation = mike.use("get_balance", key="1")["conversation_id"]
    mike.use("get_balance", conversation_id=conversation, key="2")
    assert (
        made
        == ["GetItem", "BatchGetItem", "TransactWriteItems", "GetItem", "PutItem", "TransactWriteItems"] * 2
    )


@pytest.mark.parametrize(("kind", "offered"), [("thanks", False), ("out_of_scope", True)])
def test_declining_twice_is_failing_twice_but_small_talk_is_not(mike, kind, offered):
    first = mike.use("stock_reply", {"kind": kind}, "Hm")
    second = mike.use("stock_reply", {"kind": kind}, "Hm", conversation_id=first["conversation_id"])
    assert (first.get("offer_person", False), second.get("offer_person", False)) == (False, offered)
