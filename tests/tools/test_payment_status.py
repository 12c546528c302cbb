from datetime import date

import pytest

from tests.bank.ledgers import txn


def test_each_state_is_explained(run):
    run.write(
        txn("2025-03-18", "AMZN Mktp", "-86.40", status="pending", expected_on=date(2025, 3, 20)),
        txn("2025-03-03", "HILTON", "-300", status="pending", expected_on=date(2025, 3, 6)),
        txn("2025-03-17", "BEST BUY", "-999", status="declined", reason_code="AM04"),
        txn("2025-03-16", "TARGET", "-50", status="declined", reason_code="ZZ99"),
        txn("2025-03-12", "DENTIST", "-240", status="returned", reason_code="r02", kind="transfer"),
        txn("2025-03-11", "HERTZ", "-200", status="reversed"),
        txn("2025-03-01", "NIKE", "-130", status="refunded", id="TXN-SHOES123"),
        txn("2025-03-10", "NIKE", "130", kind="refund", related_id="TXN-SHOES123"),
    )
    for arguments, expected in [
        ({"merchant": "amazon"}, "expected to complete by Mar 20, 2025"),
        ({"merchant": "hilton"}, "was expected by Mar 6, 2025"),
        ({"amount": 999}, "declined because there wasn't enough money"),
        ({"merchant": "target"}, "I don't have the reason"),
        ({"status": "returned"}, "returned because the receiving account is closed"),
        ({"status": "reversed"}, "The charge was undone"),
        ({"status": "refunded"}, "refund of $130.00 reached your account on Mar 10, 2025"),
        ({"reference": "TXN-SHOES123", "status": "declined"}, "was refunded"),
        ({"reference": "shoes123"}, "was refunded"),
    ]:
        result = run("get_payment_status", **arguments)
        assert result["count"] == 1, arguments
        assert expected in result["summary"]


def test_several_matches_are_listed_and_none_says_what_was_searched(run):
    run.write(txn("2025-03-18", "SHELL", "-30"), txn("2025-03-01", "SHELL", "-40", status="declined"))
    several = run("get_payment_status", merchant="shell")
    assert several["count"] == 2
    assert several["summary"].endswith("Which one do you mean?")
    assert [p["status"] for p in run("get_payment_status")["payments"]] == ["declined"]
    assert run("get_payment_status", merchant="Nike", amount=200, period="march")["summary"].startswith(
        'I found no payments of $200.00 matching "Nike" in March 2025.'
    )


def test_a_wrong_status_does_not_hide_the_payment(run):
    run.write(
        txn("2025-03-12", "OAKWOOD DENTAL", "-240", status="returned"),
        *(txn(day, "SHELL", "-30") for day in ("2025-03-01", "2025-03-02")),
    )
    assert "was returned" in run("get_payment_status", merchant="oakwood", status="declined")["summary"]
    assert "was returned" in run("get_payment_status", amount=240, status="pending")["summary"]
    several = run("get_payment_status", merchant="shell", status="declined")
    assert (several["count"], several["summary"][:28]) == (2, "I found no declined payments")
    assert run("get_payment_status", status="declined")["count"] == 0


@pytest.mark.parametrize(("status", "state"), [("refunded", "partly refunded"), ("posted", "gone through")])
def test_all_the_refunds_of_a_payment_are_one_story(run, status, state):
    run.write(
        txn("2025-03-01", "NIKE", "-130", status=status, id="SHOES"),
        txn("2025-03-05", "NIKE", "30", kind="refund", related_id="SHOES"),
        txn("2025-03-18", "NIKE", "45", kind="refund", related_id="SHOES", status="pending"),
    )
    result = run("get_payment_status", merchant="nike")
    assert result["count"] == 1
    for words in (state, "$30.00 reached your account", "$45.00 is on its way", "come to $75.00"):
        assert words in result["summary"]


def test_a_code_that_could_name_a_suspicion_is_in_no_result(run):
    for code in ("FRAD", "FR01", "RR04", "R16", "LEGL", "AM04"):
        run.write(txn("2025-03-12", "SHOP", "-5", status="returned", reason_code=code, id=code[::-1]))
        assert (code in str(run("get_payment_status", reference=code[::-1]))) is (code == "AM04")


def test_a_reason_names_the_right_account_or_bank(run):
    for number, (code, kind, amount, expected) in enumerate(
        [
            ("R16", "direct_debit", "-5", "because your account is blocked"),
            ("AC04", "direct_debit", "-5", "because your account is closed"),
            ("AC06", "transfer", "-5", "because the receiving account is blocked"),
            ("R02", "transfer", "5", "because your account is closed"),
            ("R02", "check", "5", "because the paying account is closed"),
            ("R02", "other", "-5", "because one of the two accounts is closed"),
            ("DNOR", "direct_debit", "-5", "because the paying bank could not be reached"),
            ("ED05", "transfer", "-5", "could not settle it"),
            ("SP01", "direct_debit", "-5", "a stop had been placed on it"),
            ("MS02", "transfer", "-5", "I don't have the reason"),
        ]
    ):
        reference = f"TXN-{number}"
        run.write(
            txn("2025-03-12", "GYM", amount, status="returned", reason_code=code, kind=kind, id=reference)
        )
        assert expected in run("get_payment_status", reference=reference)["summary"]


def test_with_no_period_an_old_payment_is_still_found(run):
    run.write(txn("2018-04-18", "SHELL", "-3000", "JPY"))
    assert "¥3,000 payment to Shell on Apr 18, 2018" in run("get_payment_status", merchant="shell")["summary"]


def test_another_customers_reference_finds_nothing(mike, ana):
    [source] = ana.use("list_transactions")["sources"]
    reference = source["result"]["payments"][0]["reference"]
    assert "I found no payments" in mike.use("get_payment_status", {"reference": reference})["answer"]


def test_a_near_match_is_offered_as_one(run):
    run.write(
        txn("2025-03-17", "WLMRT GIFTCRD", "-79.99", id="GIFT"),
        txn("2025-03-16", "WALMART 22", "-12.00", id="STORE"),
        txn("2025-03-15", "BLUE CAFE", "-79.99", id="CAFE"),
        txn("2025-03-14", "CHPTL 0021", "-40.00", id="LUNCH"),
    )
    for arguments, references in [
        ({"merchant": "walmart", "amount": 79.99}, ["GIFT"]),
        ({"merchant": "walmart", "amount": 40}, ["STORE"]),
        ({"merchant": "target", "amount": 79.99}, ["GIFT", "CAFE"]),
        ({"merchant": "chipotle"}, ["LUNCH"]),
    ]:
        result = run("get_payment_status", **arguments)
        assert [payment["reference"] for payment in result["payments"]] == references
        assert result["summary"].startswith("I found no payments") and "closest" in result["summary"]
    assert run("get_payment_status", merchant="target", amount=3.33)["count"] == 0
    assert "closest" not in run("get_payment_status", merchant="walmart")["summary"]


def test_a_check_is_found_by_its_number(run):
    run.write(
        txn("2025-03-10", "PAPER ITEM", "-65", kind="check", check_number="001041", id="TXN-A"),
        txn("2025-03-11", "STORE 1042", "-5"),
    )

    def answer(**arguments):
        return run.customer.use("get_payment_status", arguments, "did check 1041 or check 1042 clear?")[
            "answer"
        ]

    for arguments in (
        {"reference": "1041"},
        {"merchant": "check 1041"},
        {"merchant": "check", "reference": "1041"},
    ):
        assert "Check 1041 for $65.00, dated Mar 10, 2025 (TXN-A), has gone through." in answer(**arguments)
    assert "I found no check 1042" in answer(merchant="check 1042")
    assert "I found no check or other payment with the number 1042" in answer(reference="1042")


def test_failed_means_declined_returned_or_reversed(run):
    states = ("declined", "returned", "reversed", "pending", "posted")
    run.write(*(txn("2025-03-10", "SHOP", "-5", status=status) for status in states))
    assert {p["status"] for p in run("get_payment_status", status="failed")["payments"]} == set(states[:3])
