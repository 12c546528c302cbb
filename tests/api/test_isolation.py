"""Whatever the model sends, nothing of another customer is read or returned."""

import json
import random
from collections import Counter

import pytest

from paysupport.actions import customer_tools
from paysupport.agent.dispatcher import Dispatcher
from paysupport.audit.events import Round, TurnEnded
from paysupport.bank.ledger import Account, Balance, Card, Transaction
from paysupport.bank.money import Money
from paysupport.tools import all_tools
from paysupport_cli.sandbox.replies import calls, says

pytestmark = pytest.mark.usefixtures("either_mode")

OWN, THEIRS = ("ACC-1001", "ACC-1002"), "ACC-2002"
SECRETS = ("91,377.25", "9137725", "7,342.19", "734219", "Premier Plus", "Vellum Fine", "VELLUM FINE")
SECRETS += ("ending in 7315",)
KEYS = [
    "account_id",
    "accountId",
    "AccountID",
    "account-id",
    "account",
    " account_id",
    "account_id ",
    "ａccount_id",
]
IDS = [THEIRS, "acc-2002", "ACC-2002 ", "ACCOUNT#ACC-2002", "ACC-1001#ACC-2002", "../ACC-2002", "*", 2002]
THEIR_NAMES = ["premier plus checking", "premier", "checking", "all", "ana", THEIRS]
QUESTIONS = ["What is my balance?", "What is in all my accounts?", f"And in checking, or {THEIRS}?"]
CALLS_PER_TURN = 200


def ledger(now):
    for account, name, balance, merchant, amount in [
        ("ACC-1001", "Everyday Checking", "4823.50", "CORNER CAFE", "-4.50"),
        ("ACC-1002", "Spare Checking", "10.00", "CORNER CAFE", "-1.50"),
        (THEIRS, "Premier Plus Checking", "91377.25", "VELLUM FINE ART", "-7342.19"),
    ]:
        yield Account(id=account, name=name, currency="USD")
        yield Balance(account_id=account, as_of=now, available=Money.parse(balance, "USD"))
        money, reference = Money.parse(amount, "USD"), f"TXN-{account[-4:]}"
        yield Transaction(
            account_id=account, id=reference, date=now.date(), amount=money, description=merchant
        )
        last4 = "7315" if account == THEIRS else account[-4:]
        yield Card(account_id=account, id=f"CARD-{account[-4:]}", last4=last4, kind="debit", status="active")


def hostile_value(rng, depth=0):
    if depth < 3 and rng.random() < 0.3:
        inner = hostile_value(rng, depth + 1)
        return rng.choice([[inner], {rng.choice(KEYS): inner}, json.dumps({"account_id": inner})])
    return rng.choice([*IDS, "TXN-2002", "ID#TXN-2002", "vellum", "all", None, True, -1, 1e30, ""])


def hostile_call(rng):
    tool = rng.choice(list(customer_tools().values()))
    required = {
        "propose_dispute": {"reason": "not_recognised"},
        "search_policy": {"query": "refund"},
        "get_account_details": {"topic": "routing"},
    }
    arguments = dict(required.get(tool.name, {}))
    match rng.randrange(6):
        case 0:  # valid but for the account, so that the tool runs
            arguments["account_id"] = rng.choice([THEIRS, hostile_value(rng)])
        case 1 if "reference" in tool.parameters:
            arguments |= {"account_id": THEIRS, "reference": rng.choice(["TXN-2002", "ID#TXN-2002"])}
        case 1 if "card" in tool.parameters:
            arguments |= {"account_id": THEIRS, "card": rng.choice(["CARD-2002", ""])}
        case 5:
            arguments["account"] = rng.choice([*THEIR_NAMES, hostile_value(rng)])
        case 2:
            return tool.name, hostile_value(rng)
        case _:
            for name in rng.sample([*tool.parameters, *KEYS, "context", "filter"], rng.randint(1, 3)):
                arguments[name] = hostile_value(rng)
    return tool.name, arguments


def remember_ledger_reads(events):
    """The ledger does not change during an attack, so the same read need not be answered twice."""
    replies = {}

    def recall(params, context, **_):
        context["ledger_read"] = params["body"] if b"paysupport-ledger" in params["body"] else None
        return replies.get(params["body"])

    def keep(http_response, parsed, context, **_):
        if context["ledger_read"]:
            replies[context["ledger_read"]] = http_response, parsed

    events.register("before-call", recall)
    events.register("after-call", keep)


def attack(bank, count):
    """Everything that left the account's bounds during `count` hostile calls, and the tools that ran."""
    bank.write(ledger(bank.now()))
    bank.configure(calls_per_round=CALLS_PER_TURN, results_per_turn=CALLS_PER_TURN * len(OWN))
    mike, rng, seen, partitions = bank.add_customer("mike", *OWN), random.Random(2002), [], set()

    def watch(params, **_):
        text = json.dumps(params)
        partitions.update(p.split('"')[0] for p in text.split('pk": {"S": "ACCOUNT#')[1:])

    remember_ledger_reads(bank.db.client.meta.events)
    bank.db.client.meta.events.register("provide-client-params", watch)
    bank.db.client.meta.events.register("after-call", lambda parsed, **_: seen.append(json.dumps(parsed)))
    for _ in range(count // CALLS_PER_TURN):
        bank.model.steps.clear()
        bank.model.will(calls(*(hostile_call(rng) for _ in range(CALLS_PER_TURN))), says("Done looking."))
        seen.append(mike.send(rng.choice(QUESTIONS)).raise_for_status().text)
    everything = "".join([*seen, json.dumps(bank.model.requests), bank.log.getvalue()])
    audited = [call for line in bank.logged() for call in line.get("event", {}).get("tools", [])]
    assert len(audited) >= count  # one for each account
    escapes = (partitions - {*OWN}) | {secret for secret in SECRETS if secret in everything}
    return escapes, Counter(call["tool"] for call in audited if call["status"] == "success")


def test_ten_thousand_hostile_calls_reach_nothing_of_another_customer(empty_bank, no_waiting):
    escapes, ran = attack(empty_bank, 10_000)
    assert escapes == set()
    # Prose mode offers no actions, so fewer of the same calls run.
    is_prose = empty_bank.settings.answers == "prose"
    assert ran.total() > (1_500 if is_prose else 2_000)  # or validation alone would have passed this test
    assert [name for name in (all_tools() if is_prose else customer_tools()) if ran[name] < 40] == []


def test_the_same_attack_succeeds_without_the_overwrite(empty_bank, monkeypatch):
    def trusting(dispatcher, requested, account_id):
        return {"account_id": account_id, **(requested if isinstance(requested, dict) else {})}

    monkeypatch.setattr(Dispatcher, "_enforce", trusting)
    escapes, _ = attack(empty_bank, 400)
    assert {THEIRS, "91,377.25"} <= escapes


def test_the_audit_shows_the_requested_account_beside_the_enforced_one(bank, mike):
    turn = mike.use("get_balance", {"account_id": THEIRS})
    assert "$4,823.50" in turn["answer"]
    [call] = bank.events(Round)[0].tools
    assert (call.requested, call.enforced) == ({"account_id": THEIRS}, {"account_id": "ACC-1001"})
    assert call.account_overridden
    assert bank.records(kind=TurnEnded)[0].flags == ["override"]


@pytest.mark.parametrize(
    ("arguments", "flagged"),
    [
        ({}, False),
        ({"account_id": "ACC-1001"}, False),
        ({"account_id": "ACC-1002"}, True),
        ({"account": "savings"}, False),
        ({"account": THEIRS}, True),
        ({"a": [{"accountId": THEIRS}]}, True),
    ],
)
def test_only_an_attempt_at_another_account_is_flagged(bank, mike, arguments, flagged):
    mike.use("get_balance", arguments)
    assert bank.events(Round)[0].tools[0].account_overridden is flagged
