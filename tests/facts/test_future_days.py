import pytest

from paysupport.bank.future_days import is_payday, parse_future_day
from paysupport.chat.grounding.future_days import grounded_day, only_day
from tests.bank.ledgers import TODAY  # Wednesday, March 19


def meaning(text):
    return text and ("payday" if is_payday(text) else str(parse_future_day(text, TODAY)))


@pytest.mark.parametrize(
    ("message", "day"),
    [
        ("will I have enough for rent on the 1st?", "2025-04-01"),
        ("enough for rent on the first?", "2025-04-01"),
        ("will i have enough for the rent the day 1", "2025-04-01"),
        ("can I afford $300 on Friday?", "2025-03-21"),
        ("can I afford 30 on Friday?", "2025-03-21"),
        ("can i spend 20 tomorrow", "2025-03-20"),
        ("may I spend $12.50 next friday", "2025-03-28"),
        ("anything due by wednesday", "2025-03-19"),
        ("what's left at the end of the month", "2025-03-31"),
        ("bills next month", "2025-04-30"),
        ("rent at the start of next month", "2025-04-01"),
        ("what is due this week", "2025-03-23"),
        ("bills in the next two weeks", "2025-04-02"),
        ("in a couple of days", "2025-03-21"),
        ("by April 15th", "2025-04-15"),
        ("on 4/2", "2025-04-02"),
        ("by March 3", "2026-03-03"),
        ("will I make it to payday", "payday"),
        ("can I last until my next paycheck", "payday"),
        ("do I have enough until I get paid", "payday"),
        ("when is my next paycheck?", None),
        ("when is my payday loan due", None),
        ("can I pay my rent", None),
        ("can I afford 15", None),
        ("can I afford twenty", None),
        ("can I afford $20 a month", None),
        ("what about the first one", None),
        ("I was paid last friday, and 2 days ago", None),
        ("friday or saturday", None),
        ("on february 30", None),
    ],
)
def test_the_day_that_a_message_names(message, day):
    assert meaning(only_day(message, TODAY)) == day


@pytest.mark.parametrize(
    ("value", "typed", "day"),
    [
        ("2025-04-01", ["rent on the 1st?"], "2025-04-01"),
        ("2025-03-01", ["rent on the 1st?"], "2025-04-01"),
        ("end_of_month", ["what bills are coming up?"], None),
        ("saturday", ["friday or saturday"], "2025-03-22"),
        ("friday", ["and $500?", "can I afford $300 on friday"], "2025-03-21"),
        ("friday", ["and on the 1st?", "can I afford $300 on friday"], "2025-04-01"),
        ("april 20", ["can I afford it by Easter"], "2025-04-20"),
        ("call this number", ["can I afford it by Easter"], None),
    ],
)
def test_a_models_day_is_held_to_the_conversation(value, typed, day):
    assert meaning(grounded_day(value, typed, TODAY)) == day


@pytest.mark.parametrize("text", ["yesterday", "last friday", "2025-03-18", "2025-13-01", "32nd", "soon", ""])
def test_what_is_not_a_day_to_come_is_refused(text):
    with pytest.raises(ValueError):
        parse_future_day(text, TODAY)
