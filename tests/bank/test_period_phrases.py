"""Periods as people type them. All cases are model-written; today is Wednesday, March 19, 2025."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paysupport.bank.period_phrases import find_periods
from paysupport.bank.periods import parse_period
from tests.bank.ledgers import TODAY


@pytest.mark.parametrize(
    ("phrase", "start", "end"),
    [
        ("after February 20", "2025-02-21", "2025-03-19"),
        ("before November 14", "None", "2024-11-13"),
        ("until the 5th", "None", "2025-03-05"),
        ("up to March 31", "None", "2025-03-19"),
        ("since the start of the year", "2025-01-01", "2025-03-19"),
        ("since two weeks ago", "2025-03-05", "2025-03-19"),
        ("since Thanksgiving", "2024-11-28", "2025-03-19"),
        ("since easter", "2024-03-31", "2025-03-19"),
        ("from Feb 3 onwards", "2025-02-03", "2025-03-19"),
        ("after Nov 3 and before Nov 10", "2024-11-04", "2024-11-09"),
        ("November 1-14", "2024-11-01", "2024-11-14"),
        ("November 1-14, 2023", "2023-11-01", "2023-11-14"),
        ("march 10 to 31", "2025-03-10", "2025-03-19"),
        ("1st to 14th of November", "2024-11-01", "2024-11-14"),
        ("between the 3rd and the 10th", "2025-03-03", "2025-03-10"),
        ("between the 30th and the 16th of Jan", "2024-12-30", "2025-01-16"),
        ("from the 28 Dec to the 3rd", "2024-12-28", "2025-01-03"),
        ("first week of November", "2024-11-01", "2024-11-07"),
        ("the second week in February", "2025-02-08", "2025-02-14"),
        ("in the last week of November", "2024-11-24", "2024-11-30"),
        ("the last friday of january", "2025-01-31", "2025-01-31"),
        ("first half of last month", "2025-02-01", "2025-02-15"),
        ("second half of 2024", "2024-07-01", "2024-12-31"),
        ("mid-January", "2025-01-11", "2025-01-20"),
        ("late March", "2024-03-21", "2024-03-31"),
        ("the end of the month", "2025-02-21", "2025-02-28"),
        ("last weekend", "2025-03-15", "2025-03-16"),
        ("two weeks ago", "2025-03-03", "2025-03-09"),
        ("3 days ago", "2025-03-16", "2025-03-16"),
        ("a few days ago", "2025-03-13", "2025-03-19"),
        ("the day before yesterday", "2025-03-17", "2025-03-17"),
        ("the month before last", "2025-01-01", "2025-01-31"),
        ("the week before Christmas", "2024-12-18", "2024-12-24"),
        ("the week of the 1st", "2025-02-24", "2025-03-02"),
        ("Q3", "2024-07-01", "2024-09-30"),
        ("first quarter of last year", "2024-01-01", "2024-03-31"),
        ("February last year", "2024-02-01", "2024-02-29"),
        ("tuesday last week", "2025-03-11", "2025-03-11"),
        ("past fortnight", "2025-03-06", "2025-03-19"),
        ("in the past month", "2025-02-20", "2025-03-19"),
        ("last twenty-one days", "2025-02-27", "2025-03-19"),
        ("this time last year", "2024-03-01", "2024-03-19"),
        ("12/14", "2024-12-14", "2024-12-14"),
        # As a word list glosses Spanish
        ("the month last", "2025-02-01", "2025-02-28"),
        ("14 of november", "2024-11-14", "2024-11-14"),
        ("from the 1 to the 14 of november", "2024-11-01", "2024-11-14"),
        ("ago three days", "2025-03-16", "2025-03-16"),
        ("the 3 last months", "2024-12-20", "2025-03-19"),
    ],
)
def test_a_phrase_is_found_whole_and_gives_its_days(phrase, start, end):
    message = f"What did I spend {phrase}? Thanks"
    [found] = find_periods(message, TODAY)
    period = parse_period(found.text, TODAY)
    assert (message[found.start : found.end], str(period.start), str(period.end)) == (phrase, start, end)


@pytest.mark.parametrize(
    ("message", "phrases"),
    [
        ("May I see what I sent Jan?", []),
        ("A transfer of 2000, and my last 5 payments", []),
        ("I waited 76 days, and was told it comes after 3 days", []),
        ("They bill me every Friday, or on the 4th of each month", []),
        ("What did I spend on Christmas gifts?", []),
        ("Was it 12/3?", []),
        ("Is it between 10 and 20?", []),
        ("Anything over 20 in November", ["november"]),
        ("My top 5 November purchases", ["november"]),
        ("In November, 3 payments failed", ["in november"]),
        ("I paid 20 last week", ["last week"]),
        ("It went through yesterday", ["yesterday"]),
        ("October and November", ["october", "november"]),
        ("Compare last month to this month", ["last month", "this month"]),
    ],
)
def test_words_that_only_look_like_a_period_are_left_alone(message, phrases):
    assert [phrase.text for phrase in find_periods(message, TODAY)] == phrases


WORDS = (
    "after before since the first last 0 2 31 0th 31st 9999 2099 - to and of week month years ago half late "
    "feb friday easter q4 next 2/30 ,"
)


@settings(deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=8), st.dates(date(2000, 1, 1), date(2090, 1, 1)))
def test_whatever_is_found_is_a_period(words, today):
    for phrase in find_periods(" ".join(words), today):
        period = parse_period(phrase.text, today)
        assert period.first <= period.end
