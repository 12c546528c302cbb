"""One conversation reaches all of a customer's accounts, and says which each answer is about."""

import re

import pytest

from paysupport.audit.events import Round
from paysupport.bank.ledger import Account, Balance
from paysupport.bank.money import Money
from paysupport_cli.sandbox.replies import calls, says

CHECKING, SAVINGS = "ACC-1001", "ACC-1002"


def accounts_read(reply):
    return [source["arguments"]["account_id"] for source in reply["sources"]]


@pytest.mark.parametrize(
    ("message", "read"),
    [
        ("How much is in checking and savings?", [CHECKING, SAVINGS]),
        ("my total across all accounts", [CHECKING, SAVINGS]),
        ("how much money do i have in total", [CHECKING, SAVINGS]),
        ("And my savings?", [SAVINGS]),
        ("whats in rainy day", [SAVINGS]),
        ("what about my other account", [SAVINGS]),
        ("Balance of ACC-1002 please", [SAVINGS]),
        ("Just checking on my balance", [CHECKING]),
        ("What is in my wife's savings?", [CHECKING]),
        ("Can I afford to move $500 to savings?", [CHECKING]),
        ("my balance, not savings", [CHECKING]),
        ("all my accounts except savings", [CHECKING]),
    ],
)
def test_the_message_decides_the_accounts_whatever_the_model_sends(mike, message, read):
    for arguments in ({}, {"account": "all"}, {"account": "savings"}):
        assert accounts_read(mike.use("get_balance", arguments, message)) == read


def test_each_account_gets_its_own_enforced_and_audited_call(bank, mike):
    mike.use("get_balance", {"account": "all"}, "all my accounts")
    audited = bank.events(Round)[0].tools
    assert [call.enforced for call in audited] == [{"account_id": CHECKING}, {"account_id": SAVINGS}]
    assert not any(call.account_overridden for call in audited)


def test_a_model_that_picks_one_balance_cannot_drop_the_other_or_the_total(bank, mike):
    bank.model.will(calls(("get_balance", {})), says("[a1]"))
    answer = mike.ask("How much is in checking and savings?")["answer"]
    assert answer.startswith("Together, Everyday Checking and Rainy Day Savings have $17,473.50 available.")
    assert "$4,823.50" in answer
    assert "$12,650.00" in answer


def test_a_total_leaves_out_what_is_borrowed_or_in_another_currency_and_says_so(empty_bank):
    held = {
        "A": ("checking", "USD"),
        "B": ("savings", "USD"),
        "C": ("credit_card", "USD"),
        "D": ("savings", "EUR"),
    }
    for id, (kind, currency) in held.items():
        balance = Balance(account_id=id, as_of=empty_bank.now(), available=Money(100_00, currency))
        empty_bank.write([Account(id=id, name=f"Pot {id}", kind=kind, currency=currency), balance])
    answer = empty_bank.add_customer("kim", *held).use("get_balance", {}, "all my accounts")["answer"]
    assert "Pot A and Pot B have $200.00 available" in answer
    assert "leaves out Pot C and Pot D" in answer


def test_two_calls_may_each_be_for_one_of_the_accounts_named(bank, mike):
    both = calls(("get_balance", {"account": "savings"}), ("list_transactions", {"account": "checking"}))
    bank.model.will(both, says("[a1] [b1]"))
    reply = mike.ask("What is in savings, and what went out of checking?")
    assert accounts_read(reply) == [SAVINGS, CHECKING]
    assert "Everyday Checking: Here are" in reply["answer"]


def test_a_follow_up_stays_on_the_account_and_a_new_question_returns_and_says_so(mike):
    first = mike.use("list_transactions", {"merchant": "savings"}, "Show my savings transactions")
    assert first["answer"].startswith("Rainy Day Savings: Here are your latest transactions")
    same = {"conversation_id": first["conversation_id"]}
    follow_up = mike.use("list_transactions", {"period": "last_month"}, "what about last month?", **same)
    assert accounts_read(follow_up) == [SAVINGS]
    new = mike.use(
        "summarize_spending", {"merchant": "groceries"}, "How much do I spend on groceries?", **same
    )
    assert accounts_read(new) == [CHECKING]
    assert "Everyday Checking" in new["answer"]


def test_a_listed_payment_is_found_and_disputed_on_its_own_account(bank, mike):
    listed = mike.use("list_transactions", {}, "Show the activity on all my accounts")
    row = listed["blocks"][-2]["rows"][0]
    assert accounts_read(mike.press(row["ask"], listed)) == [SAVINGS]
    same = {"conversation_id": listed["conversation_id"]}
    proposed = mike.use("propose_dispute", {"reference": row["reference"]}, "I want to dispute this", **same)
    assert (
        mike.post(f"/v1/actions/{proposed['action']['id']}/confirm").json()["case"]["account_id"] == SAVINGS
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "message", "read", "merchant"),
    [
        ("list_transactions", {"merchant": "Amazon"}, "Amazon charges on my credit card", "V", "Amazon"),
        ("list_transactions", {"direction": "in"}, "What money went into my savings?", "S", None),
        ("get_forecast", {"merchant": "loan"}, "Will I have enough for my loan payment?", "C", "loan"),
        ("get_balance", {}, "What is left on my loan?", "L", None),
        ("get_balance", {}, "What do I owe?", "VL", None),
    ],
)
def test_an_account_is_told_from_a_merchant_or_a_bill(empty_bank, tool, arguments, message, read, merchant):
    held = {
        "C": ("Everyday", "checking"),
        "S": ("Nest Egg", "savings"),
        "V": ("Amazon Rewards Visa", "credit_card"),
        "L": ("Wheels", "auto_loan"),
    }
    empty_bank.write(
        [Account(id=id, name=name, kind=kind, currency="USD") for id, (name, kind) in held.items()]
    )
    empty_bank.add_customer("kim", *held).use(tool, arguments, message)
    enforced = [call.enforced for call in empty_bank.events(Round)[0].tools]
    assert [(each["account_id"], each.get("merchant")) for each in enforced] == [
        (id, merchant) for id in read
    ]


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("get_balance", {}, "What do I owe on my credit card?"),
        ("get_balance", {}, "What is in checking and on my credit card?"),
        ("summarize_spending", {"merchant": "Amazon"}, "What did I spend at Amazon on my credit card?"),
    ],
)
def test_a_kind_of_account_that_the_customer_lacks_is_said_and_nothing_is_read(
    mike, tool, arguments, message
):
    reply = mike.use(tool, arguments, message)
    assert reply["answer"].startswith("I don't see a credit card among your accounts.")
    assert reply["sources"] == []


def test_more_accounts_than_a_turn_may_read_is_said(bank, mike):
    bank.configure(results_per_turn=1)
    assert "more than I can look up at once" in mike.use("get_balance", {}, "all my accounts")["answer"]


def test_the_audit_finds_a_turn_under_each_account_and_lists_it_once(bank, mike):
    both = mike.use("get_balance", {"account_id": "ACC-2002"}, "all my accounts")["turn_id"]
    one = mike.use("get_balance")["turn_id"]

    def listed(*options):
        return re.findall(r"turn_\w+", bank.cli("audit", "list", *options).stdout)

    assert listed("--account", SAVINGS) == listed("--account", SAVINGS, "--flag", "override") == [both]
    assert listed("--account", CHECKING) == listed() == listed("--customer", "mike") == [one, both]
    assert listed("--account", SAVINGS, "--flag", "urgent") == []
    assert bank.cli("audit", "verify").exit_code == 0


def test_unlinking_an_account_hides_a_conversation_that_read_it(bank, mike):
    asked = {"message": "And my savings?", "key": "once"}
    bank.model.will(calls(("get_balance", {})), says("[a1]"))
    conversation = mike.send(**asked).json()["conversation_id"]
    bank.cli("customers", "unlink", "mike", SAVINGS)
    assert mike.get("/v1/conversations").json()["conversations"] == []
    assert mike.get(f"/v1/conversations/{conversation}").status_code == mike.send(**asked).status_code == 404
