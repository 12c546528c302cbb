from datetime import date

import pytest

from paysupport_cli.sandbox.replies import calls, says
from tests.bank.ledgers import txn


def test_the_first_fact_alone_says_where_the_money_is_and_what_to_do(mike):
    mike.bank.model.will(calls(("get_payment_status", {"merchant": "Best Buy"})), says("[a1]"))
    answer = mike.ask("What happened at Best Buy?")["answer"]
    for words in ("No money left your account", "raising the limit", "$2,000.00 by card", "Daily limits"):
        assert words in answer


@pytest.mark.parametrize(
    ("amount", "details", "advice", "heading"),
    [
        ("-5", {"status": "returned", "reason_code": "R01"}, "add money first", "Overdraft"),
        ("-5", {"status": "returned", "reason_code": "R01", "kind": "transfer"}, "add money", "Overdraft"),
        ("-5", {"status": "returned", "reason_code": "R03", "kind": "transfer"}, "the details", "Why a"),
        ("-5", {"status": "declined", "reason_code": "FRAD"}, "talk to a person", None),
        ("-5", {"status": "pending"}, "don't need to do anything", "How long a card payment"),
        ("-5", {"status": "pending", "category": "Fuel"}, "don't need to do anything", "Holds by hotels"),
        ("-5", {"status": "pending", "expected_on": date(2025, 3, 14)}, "complete or cancel", "How long"),
        ("5", {"status": "returned", "reason_code": "R01", "kind": "check"}, "Ask the sender", None),
        ("-5", {"status": "reversed"}, "unless you still owe", None),
    ],
)
def test_each_failure_or_hold_has_its_own_advice_and_policy(run, amount, details, advice, heading):
    run.write(txn("2025-03-12", "SHOP", amount, **details))
    steps = run("get_payment_status", merchant="shop")["next_steps"]
    assert advice in steps["advice"]
    assert heading in steps["source"] if heading else "source" not in steps


def test_nobody_is_told_to_pay_again_what_has_since_been_paid(run):
    run.write(
        txn("2025-03-12", "GYM", "-30", status="declined", reason_code="TECH", id="TXN-FIRST"),
        txn("2025-03-13", "GYM", "-30", id="TXN-AGAIN"),
    )
    answer = run("get_payment_status", reference="TXN-FIRST")["summary"]
    assert "was made on Mar 13, 2025 (TXN-AGAIN)" in answer and "try the payment again" not in answer
    assert "next_steps" not in run("get_payment_status", reference="TXN-AGAIN")


@pytest.mark.parametrize(
    ("code", "marker", "is_quoted"),
    [
        ("AM14", "<!-- explains: pending, over_limit card -->", True),
        ("X51", "<!-- explains: X51 -->", True),
        ("AM14", "<!-- explains: over_limit transfer -->", False),
        ("FRAD", "<!-- explains: FRAD -->", False),
        ("AM14", "", False),
        ("AM14", None, False),
    ],
)
def test_a_banks_own_policy_is_quoted_by_its_marker(run, tmp_path, code, marker, is_quoted):
    folder = tmp_path / "policies"
    folder.mkdir()
    if marker is not None:
        (folder / "karten.md").write_text(f"# Karten\n## Limit\n{marker}\nHöchstens 900 am Tag.", "utf-8")
    run.customer.bank.configure(policy_folder=str(folder))
    run.write(txn("2025-03-12", "SHOP", "-999", status="declined", reason_code=code))
    answer = run("get_payment_status", merchant="shop")["summary"]
    assert "No money left your account" in answer and "another way" in answer
    assert ("“Höchstens 900 am Tag.” (Source: Karten, Limit)" in answer) is is_quoted
