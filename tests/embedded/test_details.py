from datetime import date

import pytest

from paysupport.bank.periods import parse_period
from paysupport_cli.sandbox.embedded.details import read_details
from paysupport_cli.sandbox.embedded.heads import Name


@pytest.mark.parametrize(
    ("text", "period"),
    [
        ("Last Month", "last_month"),
        ("in the last month", "last_1_months"),
        ("over the past two weeks", "last_2_weeks"),
        ("3 days ago", "2026-03-15"),
        ("after March 10", "march 11..today"),
        ("March 1-14", "2026-03-01..2026-03-14"),
        ("last Friday", "friday"),
        ("on the 3rd of March", "march 3"),
        ("Sept 14, 2025", "september 14 2025"),
        ("on the 3rd", "3rd"),
        ("in May", "may"),
        ("in 2025", "2025"),
        ("on 2025-02-11", "2025-02-11"),
        ("on 12/14", "december 14"),
        ("on 14/12/25", "december 14 2025"),
        ("on 3/3", "march 3"),
        ("on 2025/02/11", "2025-02-11"),
        ("in 2/2025", "2025-02"),
        ("between March and May", "march..may"),
        ("in Q3 2025", "july 2025..september 2025"),
        ("since April", "april..today"),
    ],
)
def test_reads_a_period_that_the_tools_accept(text, period):
    [(name, read)] = read_details(text, []).arguments.items()
    got, meant = (parse_period(each, date(2026, 3, 18)) for each in (read, period))
    assert (name, got.start, got.end) == ("period", meant.start, meant.end)


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("the $1,250.50 one", {"amount": 1250.5}),
        ("18,50 €", {"amount": 18.5}),
        ("100dollars", {"amount": 100}),
        ("$2025", {"amount": 2025}),
        ("a payment of 200", {"amount": 200}),
        ("between $20 and $50", {"min_amount": 20, "max_amount": 50}),
        ("last 5 over 100", {"limit": 5, "min_amount": 100}),
        ("compare March to April", {"period": "march", "compare_to": "april"}),
        ("more than last year", {"compare_to": "last year"}),
        ("payment 2024-INV-00912", {"reference": "2024-INV-00912"}),
        ("more this week than last?", {"period": "this week", "compare_to": "last week"}),
        ("came in over the last 7 days", {"direction": "in", "period": "over the last 7 days"}),
        ("did check #1041 clear", {"reference": "check 1041"}),
        ("in May excluding Rent", {"period": "may", "exclude": "Rent"}),
        ("may I see it", {}),
        ("open 24/7", {}),
        ("I returned a coat", {}),
        ("charged 2 times", {}),
        ("waiting for over 3 days", {}),
        ("my card ending in 2024", {}),
        ("account ACC-2002", {}),
    ],
)
def test_reads_each_figure_as_one_thing_at_most(text, arguments):
    assert read_details(text, []).arguments == arguments


def test_a_name_is_kept_as_typed_and_its_words_are_not_filters():
    details = read_details("at Cash Depot yesterday", [Name("merchant", 3, 23)])
    assert (details.names, details.arguments) == ([{"merchant": "Cash Depot"}], {"period": "yesterday"})
