"""Each rhythm is run for a year, and its next days are predicted from every day of the months after."""

from datetime import date, timedelta

import pytest

from paysupport.bank.calendar import BankCalendar
from paysupport.bank.forecast_schedule import schedule_of
from paysupport.bank.periods import add_months
from tests.bank.ledgers import TODAY, txn, usd

CALENDAR = BankCalendar(("US",))


def every(days, first=date(2024, 1, 5)):
    return [first + timedelta(days * beat) for beat in range(800 // days)]


def monthly(*days):
    return [add_months(date(2024, 1, day), month) for month in range(26) for day in days]


def moved(days, step):
    def business_day(day):
        return day if CALENDAR.is_business_day(day) else business_day(day + timedelta(step))

    return list(map(business_day, days))


def expected(history, today=TODAY, known_to=None):
    return schedule_of(history, known_to or today, today, CALENDAR).expected


def bills(name, amount, *days, **details):
    return [txn(day, name, amount, **{"kind": "direct_debit", **details}) for day in days]


RHYTHMS = {
    "weekly": every(7),
    "every other Friday": every(14),
    "every other Thursday, or before a holiday": moved(every(14, date(2024, 1, 4)), -1),
    "the 1st and the 15th": monthly(1, 15),
    "the 15th and the last, or the business day before": moved(monthly(15, 31), -1),
    "the 1st, or the business day after": moved(monthly(1), 1),
    "the 1st, or the business day before": moved(monthly(1), -1),
    "the 30th": monthly(30),
    "the last": monthly(31),
}


@pytest.mark.parametrize("name", RHYTHMS)
def test_the_next_days_of_a_rhythm_are_predicted(name):
    days = RHYTHMS[name]
    for today in (date(2025, 1, 1) + timedelta(ahead) for ahead in range(0, 180, 3)):
        history = [txn(str(day), "ACME", "900", kind="deposit") for day in days if day < today]
        assert [each.day for each in expected(history, today)][:2] == [d for d in days if d >= today][:2], (
            today
        )


def test_a_bonus_or_a_missed_week_breaks_no_rhythm():
    days = [day for day in every(14) if day < TODAY]
    del days[-2]
    history = [txn(str(day), "ACME", "900", kind="deposit") for day in days]
    first = expected([*history, txn("2025-03-18", "ACME", "5000", kind="deposit")])[0]
    assert (first.day, first.amount) == (date(2025, 3, 28), usd("900"))


@pytest.mark.parametrize(
    ("amounts", "likely"),
    [
        (["-60", "-140", "-90", "-200"], "-140"),
        (["-15", "-15", "-15", "-18"], "-18"),
        (["900", "900", "900", "4000"], "900"),
        (["900", "900", "900", "700"], "700"),
    ],
)
def test_the_amount_expected(amounts, likely):
    days = ("2024-12-05", "2025-01-05", "2025-02-05", "2025-03-05")
    history = [
        txn(day, "ACME", amount, kind="direct_debit") for day, amount in zip(days, amounts, strict=True)
    ]
    assert expected(history)[0].amount == usd(likely)


def test_a_series_stops_only_when_the_ledger_has_seen_it_stop():
    gym = bills("GYM", "-30", "2024-11-25", "2024-12-25", "2025-01-25")
    assert expected(gym) == []
    assert expected(gym, known_to=date(2025, 2, 20))[0].day == date(2025, 3, 25)


def test_a_bill_that_bounced_is_owed_until_it_is_paid():
    history = bills("GYM", "-30", "2024-12-14", "2025-01-14", "2025-02-14")
    history += bills("GYM", "-30", "2025-03-14", status="returned")
    assert expected(history)[0].day == date(2025, 3, 14)
    assert expected(history + bills("GYM", "-30", "2025-03-17"))[0].day == date(2025, 4, 14)


def test_shopping_and_cash_are_not_bills():
    saturdays = [day for day in every(7, date(2025, 1, 4)) if day < TODAY]
    shopping = [txn(str(day), "GROCER", f"-{40 + day.day}") for day in saturdays]
    assert expected(shopping + bills("ATM", "-40", *map(str, saturdays), kind="cash")) == []


def test_rent_paid_by_check_is_a_bill():
    checks = [txn(f"2025-0{month}-01", f"CHECK 10{month}", "-900", kind="check") for month in (1, 2, 3)]
    first = expected([*checks, txn("2025-02-11", "CHECK 109", "-35", kind="check")])[0]
    assert (first.day, first.amount) == (date(2025, 4, 1), usd("-900"))
