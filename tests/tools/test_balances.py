import pytest
from msgspec.structs import replace

from paysupport.audit.events import Round
from tests.bank.ledgers import balance


def test_a_balance_names_its_account_and_time_in_one_read(run, ledger_reads):
    run.write(balance("2025-03-19", available="80", current="100", pending="20"))
    assert run("get_balance")["summary"] == (
        "The available balance of your Checking account is $80.00, as of 11:00 AM EDT on Mar 19, 2025. "
        "The current balance is $100.00. $20.00 is on hold for pending payments."
    )
    assert ledger_reads == [1]


def test_a_missing_or_old_figure_is_never_passed_off(run):
    assert "I don't have a balance" in run("get_balance")["summary"]
    assert "no record" in run("get_balance_history")["summary"]

    run.write(replace(balance("2019-12-14", current="100"), date_only=True))
    result = run("get_balance")
    assert not {"available", "pending", "as_of_time"} & result.keys()
    assert "$100.00, as of Dec 14, 2019" in result["summary"]
    assert "may be out of date" in result["summary"]
    assert run("get_balance_history")["period"]["end"] == "2019-12-14"


@pytest.mark.parametrize(
    "tool", ["get_balance_history", "summarize_spending", "list_transactions", "review_charges"]
)
def test_a_period_that_has_not_started_is_refused(run, empty_bank, tool):
    run.write(balance("2025-03-19", current="100"))
    run.customer.use(tool, {"period": "2025-03-20"}, "And on March 20, 2025?")
    [call] = empty_bank.events(Round)[0].tools
    assert (call.status, call.result["error"]) == ("error", "future_period")


def test_history_gives_the_high_the_low_and_the_gap(run):
    amounts = {"2023-01-01": "9000", "2024-03-01": "500", "2024-07-04": "2000", "2025-01-10": "-40"}
    run.write(*(balance(day, current=a) for day, a in amounts.items()), balance("2025-03-19", current="1500"))

    year = run("get_balance_history")
    assert year["high"] == {"balance": "$2,000.00", "on": "2024-07-04"}
    assert year["low"] == {"balance": "-$40.00", "on": "2025-01-10"}
    assert "$500.00 (25%) below that high" in year["summary"]
    assert "$500.00, carried over from Mar 1, 2024" in run("get_balance_history", period="july")["summary"]
    assert run("get_balance_history", period="2024-12-25")["closing"]["balance"] == "$2,000.00"
