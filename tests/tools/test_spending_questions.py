"""Exclusions, kinds, own transfers, the period before, and what to ask next."""

import pytest

from tests.bank.ledgers import txn


@pytest.fixture
def spend(run):
    run.write(
        txn("2024-02-05", "SHELL", "-7", category="Fuel"),
        txn("2024-12-05", "SHELL", "-11", category="Fuel"),
        txn("2025-01-01", "OAK PROPERTIES", "-900", category="Rent", kind="check"),
        txn("2025-01-20", "SHELL", "-30", category="Fuel"),
        txn("2025-02-01", "OAK PROPERTIES", "-1000", category="Rent", kind="check"),
        txn("2025-02-03", "NETFLIX.COM", "-20", category="Subscriptions"),
        txn("2025-02-20", "SHELL", "-40", category="Fuel"),
        txn(
            "2025-02-16", "RAINY DAY", "-500", category="Savings", kind="transfer", between_own_accounts=True
        ),
        txn("2025-02-17", "TRANSFER FROM SAVINGS", "200", kind="transfer"),
        txn("2025-02-18", "ACME PAYROLL", "2000", kind="deposit"),
        txn("2025-02-28", "CREDIT", "2.24", kind="interest"),
    )
    return lambda **arguments: run("summarize_spending", **{"period": "last_month"} | arguments)


def test_an_exclusion_is_named_with_its_amount(spend):
    said = spend(exclude="rent and Netflix")["summary"]
    assert said.startswith("You spent $40.00 excluding rent and Netflix last month")
    assert "I left out $1,020.00 for rent and Netflix last month." in said


def test_an_exclusion_that_matches_nothing_is_said(spend):
    said = spend(exclude="boats or rent")["summary"]
    assert said.startswith("You spent $60.00 excluding rent last month")
    assert 'I found no completed payments matching "Boats" to leave out last month.' in said


def test_excluding_all_that_there_is_still_gives_its_amount(spend):
    said = spend(merchant="fuel", exclude="Shell")["summary"]
    assert said.startswith("I found no completed payments on fuel excluding Shell")
    assert "I left out $40.00 for Shell" in said


def test_both_periods_of_a_comparison_take_the_exclusion(spend):
    said = spend(exclude="rent", compare_to="previous")["summary"]
    assert "$30.00 (100%) more than the $30.00 in January 2025" in said
    assert "I left out $900.00 for rent in January 2025." in said


def test_a_kind_has_a_total_and_a_share(spend):
    assert spend(merchant="interest", direction="in")["summary"].startswith("You received $2.24 as interest")
    assert spend(merchant="cheques")["totals"][0]["total"] == "$1,000.00"
    groups = spend(group_by="kind")["totals"][0]["groups"]
    assert [(g["name"], g["total"]) for g in groups] == [("Checks", "$1,000.00"), ("Card payments", "$60.00")]


@pytest.mark.parametrize(
    ("direction", "total", "moved"), [("out", "$1,060.00", 500), ("in", "$2,002.24", 200)]
)
def test_own_transfers_are_shown_apart(spend, direction, total, moved):
    result = spend(direction=direction)
    assert result["totals"][0]["total"] == total
    assert (
        f"I did not count ${moved}.00 that moved between your own accounts last month." in result["summary"]
    )


@pytest.mark.parametrize("name", ["savings", "transfers"])
def test_a_question_about_own_transfers_counts_them(spend, name):
    result = spend(merchant=name)
    assert result["totals"][0]["total"] == "$500.00"
    assert "own accounts" not in result["summary"]


@pytest.mark.parametrize(
    ("descriptor", "kind", "is_own"),
    [
        ("Online transfer to SAV ...1234", "transfer", True),
        ("TRANSFER TO APPLE SAVINGS BANK", "transfer", False),
        ("TO SAVINGS CLUB", "transfer", False),
        ("ROAD TO SAVINGS", "card", False),
    ],
)
def test_a_descriptor_must_be_plain_to_mark_an_own_transfer(run, descriptor, kind, is_own):
    run.write(txn("2025-03-02", descriptor, "-5", kind=kind))
    assert run("summarize_spending")["totals"][0]["total"] == ("$0.00" if is_own else "$5.00")


@pytest.mark.parametrize(
    ("period", "compare_to", "start", "end"),
    [
        ("last_month", "previous", "2025-01-01", "2025-01-31"),
        ("last_month", "last_month", "2025-01-01", "2025-01-31"),
        ("february", "2025-02", "2025-01-01", "2025-01-31"),
        ("january", "the previous month", "2024-12-01", "2024-12-31"),
        ("february", "the year before", "2024-02-01", "2024-02-29"),
        ("february 1-14", "the month before", "2025-01-01", "2025-01-14"),
        ("last_10_days", "previous", "2025-02-28", "2025-03-09"),
        ("this_quarter", "previous", "2024-10-01", "2024-12-31"),
    ],
)
def test_a_period_is_compared_with_the_one_before_it(spend, period, compare_to, start, end):
    other = spend(period=period, compare_to=compare_to)["compared_with"]
    assert (other["start"], other["end"]) == (start, end)


def test_a_comparison_that_cannot_be_made_is_said(spend, empty_bank):
    assert "There is no earlier period to compare" in spend(period="all", compare_to="all")["summary"]
    empty_bank.configure(ledger_items=8)
    assert "I can't compare that with the total in January 2025" in spend(compare_to="previous")["summary"]


def test_each_suggestion_keeps_the_question(spend, run):
    reply = run.customer.use("summarize_spending", {"period": "february", "exclude": "rent"})
    compared, listed, grouped = (
        run.customer.ask(each["label"], lookup=each["lookup"])["answer"] for each in reply["suggestions"]
    )
    assert "more than the $30.00 in January 2025" in compared
    assert "Netflix" in listed
    assert "Oak Properties" not in listed
    assert "1. Shell: $40.00" in grouped


def test_nothing_is_suggested_twice_or_about_nothing(spend, run):
    compared = run.customer.use("summarize_spending", {"period": "february", "compare_to": "january"})
    assert not any("compare" in each["label"] for each in compared["suggestions"])
    assert not run.customer.use("summarize_spending", {"merchant": "Nike"}).get("suggestions")
