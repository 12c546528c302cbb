from datetime import datetime, timedelta

import pytest

from paysupport.bank.charges import likely_duplicates, regular_payments
from paysupport.bank.ledger import Balance, Transaction
from paysupport_cli.sandbox import demo_rosa
from paysupport_cli.sandbox.demo_bank import entries
from tests.bank.ledgers import NOW, usd

LEAP_MIDNIGHT = datetime(2028, 2, 29, tzinfo=NOW.tzinfo)


@pytest.mark.parametrize("now", [LEAP_MIDNIGHT, *(NOW + timedelta(days=days) for days in range(0, 365, 23))])
def test_mikes_year_holds_together_on_any_date(now):
    ledger = [e for e in entries(now) if getattr(e, "account_id", "") == "ACC-1001"]
    payments = [e for e in ledger if isinstance(e, Transaction)]
    balances = sorted((e for e in ledger if isinstance(e, Balance)), key=lambda b: b.as_of)

    assert (balances[-1].as_of, balances[-1].available) == (now, usd("4823.50"))
    assert max(t.date for t in payments) < now.date()
    assert len({t.id for t in payments}) == len(payments)
    assert min(b.current.minor for b in balances) > 0
    booked = [t for t in payments if t.status in ("posted", "refunded") and t.date > balances[0].as_of.date()]
    assert balances[0].current.minor + sum(t.amount.minor for t in booked) == balances[-1].current.minor

    regulars = regular_payments(payments)
    assert (len(regulars), sum(bool(s.price_rise()) for s in regulars)) == (7, 1)
    assert len(likely_duplicates(payments)) == 1


@pytest.mark.parametrize("now", [LEAP_MIDNIGHT, *(NOW + timedelta(days=days) for days in range(0, 365, 4))])
def test_rosa_first_runs_short_on_rent_day_whatever_the_date(now):
    ledger = [e for e in demo_rosa.entries(now) if getattr(e, "account_id", "") == demo_rosa.CHECKING]
    payments = [e for e in ledger if isinstance(e, Transaction)]
    *closing, latest = (e for e in ledger if isinstance(e, Balance))
    bills, pay = regular_payments(payments), max(t.date for t in payments if t.category == "Salary")
    rent_day = next(s.next_on for s in bills if s.charges[-1].category == "Rent")

    def expected(day):
        due = sum(s.charges[-1].amount.minor for s in bills if s.next_on <= day)
        return latest.available.minor + due + (day - pay).days // 14 * 780_00

    days_before = [now.date() + timedelta(days=n) for n in range((rent_day - now.date()).days)]
    assert (len(bills), rent_day.day, expected(rent_day)) == (7, 1, -135_40)
    assert all(expected(day) > 0 for day in days_before) and latest.available.minor > 0

    balances = {b.as_of.date(): b.current.minor for b in closing}
    fees = [t for t in payments if t.description == "OVERDRAFT FEE"]
    assert len(fees) >= 2 and all(balances[fee.date - timedelta(days=1)] < 0 for fee in fees)
    [returned] = [t for t in payments if t.status == "returned"]
    assert balances[max(day for day in balances if day <= returned.date)] < -returned.amount.minor
    assert all(t.amount.minor > 0 for t in payments if t.kind == "deposit")
    assert max(t.date for t in payments) < now.date()
