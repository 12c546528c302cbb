"""Which payment a dispute is about, and how its case is then listed."""

import pytest

from paysupport_cli.sandbox.replies import calls
from tests.bank.ledgers import txn


@pytest.fixture
def dispute(run):
    run.write(
        txn("2025-03-01", "NIKE", "-130", status="refunded", id="SHOES"),
        txn("2025-03-10", "NIKE", "130", kind="refund", related_id="SHOES"),
        txn("2025-03-02", "ZARA", "-90", status="refunded", id="COAT"),
        txn("2025-03-11", "ZARA", "30", kind="refund", related_id="COAT"),
        txn("2025-03-12", "HERTZ", "-200", status="reversed"),
        txn("2025-03-14", "ACME PAYROLL", "2000", kind="deposit", id="PAY"),
        txn("2025-03-15", "ATM", "-100", kind="cash", id="CASH"),
        txn("2024-06-15", "ATM", "-100", kind="cash"),
    )
    return lambda **arguments: run.customer.use("propose_dispute", arguments)


@pytest.mark.parametrize("reason", ["not_recognised", "not_received", "duplicate"])
def test_a_named_payment_that_cost_nothing_is_explained(dispute, reason):
    for clue, state in [
        ({"merchant": "nike"}, "refunded in full"),
        ({"merchant": "hertz"}, "reversed"),
        ({"period": "march 12"}, "reversed"),
    ]:
        turn = dispute(reason=reason, **clue)
        assert turn["answer"].startswith(f"This payment was {state}, so there is no charge to dispute")
        assert "action" not in turn


def test_a_partly_refunded_payment_can_be_disputed_with_no_reason_given(dispute):
    assert dispute(merchant="zara")["action"]["summary"] == (
        "Dispute the $90.00 payment to Zara on Mar 2, 2025 (COAT), because something about it is wrong. "
        "$30.00 of it has been refunded."
    )


def test_money_in_is_proposed_when_no_money_out_matches(dispute):
    assert "(PAY)" in dispute(merchant="acme", reason="wrong_amount")["action"]["summary"]


def test_an_older_match_is_listed_beside_a_recent_one(dispute):
    turn = dispute(merchant="atm", amount=100)
    assert len(turn["sources"][0]["result"]["candidates"]) == 2
    assert "action" not in turn
    assert "(CASH)" in dispute(merchant="atm", period="march")["action"]["summary"]


@pytest.mark.parametrize("mistake", [{"amount": 95}, {"period": "february"}, {"reference": "TXN-12345"}])
def test_a_wrong_clue_lists_the_merchants_payments_and_proposes_none(dispute, mistake):
    turn = dispute(merchant="zara", **mistake)
    assert turn["answer"].startswith("I found no payments")
    assert "1. Mar 2, 2025: Zara, $90.00 out" in turn["answer"]
    assert "action" not in turn
    assert "Which payment" not in dispute(merchant="costco", **mistake)["answer"]


def test_a_search_that_stopped_short_says_so(dispute, empty_bank):
    empty_bank.configure(ledger_items=2)
    assert "This is partial" in dispute(merchant="nike")["answer"]
    assert "action" not in dispute(merchant="atm")


@pytest.mark.usefixtures("dispute")
def test_a_second_dispute_in_one_turn_is_left_for_the_next(run, empty_bank):
    wanted = [{"reference": "CASH"}, {"reference": "COAT"}, {"reference": "CASH", "reason": "duplicate"}]
    empty_bank.model.will(calls(*(("propose_dispute", arguments) for arguments in wanted)))
    turn = run.customer.ask("Dispute both CASH and COAT")
    assert "(CASH)" in turn["action"]["summary"]
    assert turn["answer"].count("Choose Confirm") == turn["answer"].count("one dispute at a time") == 1
    assert "leaves out the $90.00 payment to Zara" in turn["answer"]


def test_handoffs_never_hide_a_dispute_and_a_late_decision_is_called_overdue(dispute, run, empty_bank):
    action = dispute(reference="CASH")["action"]
    case = run.customer.post(f"/v1/actions/{action['id']}/confirm").json()["case"]
    for _ in range(9):
        run.customer.use("request_human")

    empty_bank.advance(days=14)
    listed = run("list_cases")
    assert (listed["cases"][0]["id"], listed["total"]) == (case["id"], 10)
    assert "a decision is due by Apr 2, 2025" in listed["summary"]
    empty_bank.advance(days=1)
    assert "was due by Apr 2, 2025 and is overdue. We are sorry." in run("list_cases")["summary"]
