import pytest

from paysupport.bank.money import Money
from tests.bank.ledgers import txn


@pytest.fixture
def spend(run):
    run.write(
        txn("2025-03-02", "WHOLEFDS MKT", "-60.01", category="Groceries"),
        txn("2025-03-03", "CHIPOTLE", "-20", category="Dining"),
        txn("2025-03-04", "NIKE", "-100", category="Shopping", status="refunded"),
        txn("2025-03-05", "NIKE", "100", category="Shopping", kind="refund"),
        txn("2025-03-06", "MARKET STALL", "-19.99"),
        txn("2025-03-07", "AMZN Mktp", "-7", category="Shopping", status="pending"),
        *(txn("2025-03-08", "BEST BUY", "-999", status=s) for s in ("declined", "returned", "reversed")),
        txn("2025-03-15", "PAYROLL", "2000", category="Salary", kind="deposit"),
        txn("2025-02-10", "WHOLEFDS MKT", "-160", category="Groceries"),
        txn("2024-08-01", "DELTA", "-500", category="Travel"),
    )
    return lambda **arguments: run("summarize_spending", **arguments)


def test_a_total_counts_only_money_that_moved(spend):
    [total] = spend(compare_to="last_month")["totals"]
    assert (total["total"], total["count"], total["average"]) == ("$200.00", 4, "$50.00")
    assert (total["pending"], total["refunds"], total["uncategorized"]) == ("$7.00", "$100.00", "$19.99")
    shares = [(group["name"], group["share_percent"]) for group in total["groups"]]
    assert shares == [("Shopping", 50), ("Groceries", 30), ("Dining", 10), ("No category", 10)]
    change = total["comparison"]
    assert (change["change"], change["difference"], change["change_percent"]) == ("more", "$40.00", 25)
    assert spend(direction="in")["totals"][0]["total"] == "$2,000.00"


def test_a_term_works_as_either_a_category_or_a_merchant(spend):
    assert spend(category="food")["totals"][0]["total"] == "$80.01"
    assert spend(merchant="groceries")["totals"][0]["total"] == "$60.01"
    assert "You spent $20.00 with Chipotle" in spend(category="chipotle")["summary"]


def test_an_unknown_category_is_not_zero_but_an_unused_one_is(spend):
    unknown, unused = spend(category="pets"), spend(category="travel", period="this_month")
    assert unknown["summary"].startswith("I can't tell")
    assert unknown["totals"] == []
    assert "I found no completed payments on travel" in unused["summary"]
    assert "$19.99 have no category" in unused["summary"]


def test_a_partial_total_says_so_and_is_not_compared(spend, empty_bank):
    empty_bank.configure(ledger_items=8)
    result = spend(compare_to="last_month")
    assert "You spent at least $119.99" in result["summary"]
    assert "This is partial" in result["summary"]
    assert "comparison" not in result["totals"][0]


def test_time_before_the_records_is_neither_zero_nor_compared(run):
    run.write(txn("2024-12-20", "SHELL", "-10"), txn("2025-01-15", "SHELL", "-30"))
    for period, compare_to, spent in [("this_year", "last_year", "$30.00"), ("2024", "2025", "$10.00")]:
        result = run("summarize_spending", period=period, compare_to=compare_to)
        assert f"You spent {spent}" in result["summary"]
        assert "My records start on Dec 20, 2024, so I can't compare" in result["summary"]
        assert "comparison" not in result["totals"][0]

    before = run("summarize_spending", period="2023", compare_to="2025")
    assert before["summary"].startswith("I can't tell what you spent in 2023. My records start on Dec 20")
    assert before["totals"] == []
    assert "records" not in run("summarize_spending", period="january")["summary"]


def test_a_new_accounts_first_month_is_exact(run):
    run.write(txn("2025-02-10", "SHELL", "-10"), txn("2025-03-15", "SHELL", "-30"))
    assert run("summarize_spending", period="february")["summary"].startswith("You spent $10.00 in February")
    result = run("summarize_spending", compare_to="last_month")
    assert result["totals"][0]["comparison"]["difference"] == "$20.00"
    assert result["summary"].endswith("My records start on Feb 10, 2025.")
    assert "can't compare" in run("summarize_spending", compare_to="2025-02-01..2025-02-07")["summary"]


def test_an_old_ledger_gives_its_latest_month_in_each_currency(run):
    run.write(txn("2019-12-02", "LAWSON", "-500", "JPY"), txn("2019-12-01", "SOUQ", "-1.005", "KWD"))
    result = run("summarize_spending")
    assert result["period"]["label"] == "in December 2019"
    assert [total["total"] for total in result["totals"]] == ["¥500", "KWD 1.005"]


def test_a_review_finds_each_kind_of_charge(run):
    prices = {"2024-12-31": "-15", "2025-01-31": "-15", "2025-02-28": "-18"}
    run.write(
        *(txn(day, "NETFLIX.COM", price) for day, price in prices.items()),
        txn("2025-03-10", "DOORDASH", "-42.75", id="a"),
        txn("2025-03-10", "DOORDASH", "-42.75", id="b"),
        txn(
            "2025-03-05", "LIBRAIRIE", "-130.20", id="c", original=Money(-12000, "EUR"), exchange_rate="1.085"
        ),
        txn("2025-03-06", "FOREIGN FEE", "-3.91", kind="fee", related_id="c"),
    )
    lines = [line for line in run("review_charges")["summary"].splitlines() if line[:1].isdigit()]
    assert lines == [
        "1. Doordash charged $42.75 on Mar 10, 2025 (a) and again the same day (b)",
        "2. Netflix went from $15.00 to $18.00 on Feb 28, 2025, up $3.00 (20%)",
        "3. Netflix: $18.00 monthly, next expected around Mar 28, 2025",
        "4. Mar 6, 2025: Foreign Fee, $3.91, for Librairie, $130.20, on Mar 5, 2025",
        "5. Mar 5, 2025: Librairie, €120.00 converted to $130.20 at a rate of 1.085",
    ]
    assert (
        run("review_charges", focus="fees", period="february")["summary"]
        == "I found no fees in February 2025."
    )
