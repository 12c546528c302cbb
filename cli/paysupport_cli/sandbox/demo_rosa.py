"""Rosa, a fictional customer who lives from paycheck to paycheck. Her next rent is never covered."""

from datetime import date, datetime
from typing import Any

from paysupport.bank.events import Entry
from paysupport.bank.ledger import Kind
from paysupport.bank.money import Money
from paysupport.bank.periods import add_months
from paysupport_cli.sandbox.demo_statement import Statement

CHECKING, CREDIT_CARD, LOAN = ACCOUNTS = ["ACC-5005", "ACC-5006", "ACC-5007"]

_DAYS = 125
_PAY = Money.parse("780.00", "USD")
_SHORTFALL = Money.parse("135.40", "USD")  # once the next rent is paid
_CARD_DAY, _CARD_PAYMENT = 16, "60.00"
_LOAN_DAY, _LOAN_PAYMENT = 14, "164.20"

# Day of the month, descriptor, amount, kind and category. They come to more than two paychecks.
_BILLS: tuple[tuple[int, str, str, Kind, str], ...] = (
    (1, "CEDAR GROVE APARTMENTS", "-1150.00", "direct_debit", "Rent"),
    (_LOAN_DAY, "CAR LOAN AUTOPAY", f"-{_LOAN_PAYMENT}", "transfer", "Loans"),
    (15, "SWIFTCASH PAYDAY LOANS", "-115.00", "direct_debit", "Loans"),
    (_CARD_DAY, "CREDIT CARD AUTOPAY", f"-{_CARD_PAYMENT}", "transfer", "Credit card"),
    (17, "VALLEY ELECTRIC COOP", "-78.00", "direct_debit", "Utilities"),
    (21, "CRICKET WIRELESS 8002742", "-55.00", "direct_debit", "Utilities"),
    (24, "SAFEROAD AUTO INSURANCE", "-97.80", "direct_debit", "Insurance"),
)

# What each rent left, newest first, and where she then found the money to get by.
_SCRAPES = (
    ("-48.17", "ZELLE FROM ELENA RUIZ"),
    ("-86.52", "INSTACART SHOPPER PAYOUT"),
    ("12.40", "BRANCH CASH DEPOSIT"),
    ("-23.90", "SWIFTCASH LOAN ADVANCE"),
)


def entries(now: datetime) -> list[Entry]:
    checking, available = _checking(now)
    card_terms = _due(_CARD_DAY, "45.00", now) | {"credit_limit": Money.parse("1500.00", "USD")}
    return [
        *checking.entries("Essential Checking", available=str(available.decimal)),
        *_credit_card(now).debt_entries(
            "Cashback Credit Card", "credit_card", "1412.66", available="87.34", **card_terms
        ),
        *_loan(now).debt_entries("Used Car Loan", "loan", "5318.45", **_due(_LOAN_DAY, _LOAN_PAYMENT, now)),
    ]


def _checking(now: datetime) -> tuple[Statement, Money]:
    """With the balance that today's date needs for the next rent to fall short."""
    rosa, today = Statement(CHECKING, now, _DAYS), now.date()
    rosa.add_card("7716")
    rent_day = _next(1, today)
    available = -_SHORTFALL

    for days_before_rent in range(12, _DAYS, 14):  # so that a paycheck just misses the rent
        days_ago = days_before_rent - (rent_day - today).days
        if days_ago > 0:
            rosa.add(days_ago, "BRIGHTSIDE HOME CARE PAYROLL", _PAY, "deposit", "Salary")
        else:
            available -= _PAY
    for day, description, amount, kind, category in _BILLS:
        rosa.monthly(day, description, amount, kind, category, between_own_accounts=kind == "transfer")
        if _next(day, today) <= rent_day:
            available -= Money.parse(amount, "USD")

    rosa.scatter("ALDI 72031", "Groceries", 4, 24, 58)
    rosa.scatter("DOLLAR GENERAL #1187", "Shopping", 3, 6, 22)
    rosa.add(2, "WLMRT GIFTCRD", "-79.99", "card", "Shopping")
    rosa.add(
        5, "EASTSIDE AUTO REPAIR", "-1340.00", "direct_debit", "Auto", status="returned", reason_code="R01"
    )
    for days_ago, number, amount in ((9, "1041", "-65.00"), (47, "1040", "-40.00"), (83, "1039", "-27.50")):
        rosa.add(days_ago, f"CHECK {number}", amount, "check", "", check_number=number)
    _scrape_by(rosa, available)
    return rosa, available


def _scrape_by(rosa: Statement, balance_now: Money) -> None:
    """Sizes one odd deposit after each rent, so that every overdraft fee follows a real overdraft."""
    rents = [(rosa.now.date() - t.date).days for t in rosa.transactions if t.category == "Rent"]
    for days_ago, (amount, source) in zip([days for days in rents if days > 2], _SCRAPES, strict=False):
        left = Money.parse(amount, "USD")
        if left.minor < 0:
            rosa.add(days_ago - 1, "OVERDRAFT FEE", "-35.00", "fee", "Fees")
        rosa.add(days_ago - 2, source, balance_now - left - rosa.booked_since(days_ago - 1), "deposit", "")


def _credit_card(now: datetime) -> Statement:
    card = Statement(CREDIT_CARD, now, days=65)
    card.add_card("2258", "credit")
    card.monthly(_CARD_DAY, "PAYMENT THANK YOU", _CARD_PAYMENT, "transfer", "", between_own_accounts=True)
    card.monthly(20, "PURCHASE INTEREST", "-29.00", "interest", "Interest", spread=3)
    card.scatter("CIRCLE K 05512", "Fuel", 3, 18, 34)
    card.scatter("FOOD 4 LESS #0318", "Groceries", 3, 26, 61)
    return card


def _loan(now: datetime) -> Statement:
    loan = Statement(LOAN, now, days=65)
    loan.monthly(_LOAN_DAY, "PAYMENT FROM CHECKING", _LOAN_PAYMENT, "transfer", "", between_own_accounts=True)
    loan.monthly(_LOAN_DAY, "LOAN INTEREST ACCRUED", "-51.00", "interest", "Interest", spread=2)
    return loan


def _due(day: int, amount: str, now: datetime) -> dict[str, Any]:
    return {"due_on": _next(day, now.date()), "amount_due": Money.parse(amount, "USD")}


def _next(day: int, today: date) -> date:
    """Today counts, since the demo ledger ends yesterday."""
    return add_months(today.replace(day=day), 0 if day >= today.day else 1)
