"""A model's period is held to the customer's. All cases are model-written; today is March 19, 2025."""

import pytest

from paysupport.bank.ledger import Account
from paysupport.chat.grounding.periods import periods_left_out
from tests.bank.ledgers import ACCOUNT, NOW, TODAY, txn

JANUARY, FEBRUARY = "2025-01-01..2025-01-31", "2025-02-01..2025-02-28"
DECEMBER = "2024-12-01..2024-12-31"


@pytest.fixture
def ask(empty_bank):
    """A turn of one conversation. Gives the days that were added up, and any that they were compared with."""
    empty_bank.travel_to(NOW)
    customer, thread = empty_bank.add_customer("kim", ACCOUNT), {}
    empty_bank.write([Account(id=ACCOUNT, name="Checking", currency="USD"), txn("2023-01-05", "SHELL", "-9")])

    def ask(message, period, compare_to=""):
        reply = customer.use(
            "summarize_spending", {"period": period, "compare_to": compare_to}, message, **thread
        )
        thread["conversation_id"] = reply["conversation_id"]
        result = reply["sources"][0]["result"]
        periods = filter(None, [result["period"], result.get("compared_with")])
        return [f"{each.get('start', '')}..{each['end']}" for each in periods]

    return ask


@pytest.mark.parametrize(
    ("message", "given", "days"),
    [
        ("Spending after February 20", "february", "2025-02-21..2025-03-19"),
        ("Spending after February 20", "2025-02-20", "2025-02-21..2025-03-19"),
        ("Spending after February 20", "2025-02-20..today", "2025-02-21..2025-03-19"),
        ("Spending before November 14", "november 14", "..2024-11-13"),
        ("Spending November 1-14, late ones too", "2024-11", "2024-11-01..2024-11-14"),
        ("Spending in the first week of February", "last_month", "2025-02-01..2025-02-07"),
        ("Spending since Christmas", "2023-12-25..today", "2024-12-25..2025-03-19"),
        ("Spending two weeks ago", "last_21_days", "2025-02-27..2025-03-19"),
        ("Spending two weeks ago", "yesterday", "2025-03-03..2025-03-09"),
    ],
)
def test_the_days_that_the_message_names_are_used(ask, message, given, days):
    assert ask(message, given) == [days]


def test_each_side_of_a_comparison_is_corrected(ask):
    days = ask("Compare February 1-14 with January 1-14", "february", "january")
    assert days == ["2025-02-01..2025-02-14", "2025-01-01..2025-01-14"]
    assert ask("How did it change from January to February?", "february", "january") == [FEBRUARY, JANUARY]


def test_a_new_period_replaces_the_earlier_one(ask):
    ask("Spending last month", "last_month")
    assert ask("And after March 10?", "last_month") == ["2025-03-11..2025-03-19"]
    assert ask("And in all?", "march") == ["2025-03-11..2025-03-19"]


@pytest.mark.parametrize(
    "given",
    [
        ("last_month", "last_month"),
        ("last_month", "previous"),
        ("last_month", "previous month"),
        ("2025-02", "2025-01"),
        ("this_month", "last_month"),
    ],
)
def test_the_previous_month_is_the_one_before_that_under_discussion(ask, given):
    ask("What did I spend last month?", "last_month")
    assert ask("How does that compare to the previous month?", *given) == [FEBRUARY, JANUARY]


def test_the_month_before_steps_back_each_time(ask):
    ask("What did I spend last month?", "last_month")
    assert ask("And the previous month?", "last_month") == [JANUARY]
    assert ask("And the month before that?", "last_month") == [DECEMBER]
    assert ask("Is that more than January?", "2024-12", "january") == [DECEMBER, JANUARY]


def test_with_nothing_under_discussion_the_previous_month_is_last_month(ask):
    assert ask("What did I spend in the previous month?", "last_month") == [FEBRUARY]


def test_previous_does_not_replace_a_period_that_was_named(ask):
    assert ask("Compare February with December", "february", "previous") == [FEBRUARY, DECEMBER]


@pytest.mark.parametrize(
    ("message", "used", "left_out"),
    [
        ("Show payments after February 20", [], ["after february 20"]),
        ("Show payments after February 20", ["february", "", "soon"], ["after february 20"]),
        ("Show payments after February 20", ["2025-02-21..today"], []),
        ("Show last month", ["all"], ["last month"]),
        ("January vs February", ["2025-01"], ["february"]),
        ("January and February", ["january..february"], []),
        ("From January to February", ["january", "february"], []),
        ("And on the 5th?", ["2024-10-05"], []),
        ("In the past month", ["last_30_days"], []),
        ("Compare that to the previous month", ["january", "previous"], []),
        ("May I see my last 5 payments?", [], []),
    ],
)
def test_a_period_that_no_argument_stands_for_is_reported(message, used, left_out):
    assert periods_left_out(message, used, TODAY) == left_out
