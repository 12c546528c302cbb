"""Today is Wednesday, March 19. Rent is due on the 1st, and pay on April 4 and every other Friday."""

from datetime import date, timedelta

import pytest

from paysupport.bank.ledger import Account
from paysupport_cli.sandbox.scripted import tool_results
from tests.bank.ledgers import ACCOUNT, balance, txn

ESTIMATE = "This is an estimate from your past regular payments, and it leaves out everyday spending."


def monthly(day, name, amount, **details):
    months = ("2024-11", "2024-12", "2025-01", "2025-02", "2025-03")
    days = [f"{month}-{day:02}" for month in months if f"{month}-{day:02}" < "2025-03-19"]
    return [txn(each, name, amount, **{"kind": "direct_debit", **details}) for each in days]


def paychecks(latest="2025-03-07", **details):
    days = (date.fromisoformat(latest) - timedelta(14 * back) for back in range(8))
    return [txn(str(day), "ACME CORP", "500", kind="deposit", **details) for day in days]


RENT = monthly(1, "OAK FLATS", "-900", category="Rent")
USUAL = [*RENT, *monthly(25, "NETFLIX.COM", "-20", kind="card"), *paychecks()]


@pytest.fixture
def ask(run):
    def ask(**arguments):
        return run("get_forecast", **arguments)["summary"]

    return ask


@pytest.mark.parametrize(
    ("available", "verdict"),
    [
        ("420", "You should have enough for $900.00 to Oak Flats on Apr 1, 2025, with about $0.00 left"),
        (
            "419.99",
            "You may not have enough for $900.00 to Oak Flats on Apr 1, 2025: you would be about $0.01",
        ),
    ],
)
def test_a_bill_is_covered_to_the_cent(run, ask, available, verdict):
    run.write(*USUAL, balance("2025-03-19", available=available))
    assert ask(merchant="rent", until="the 1st").startswith(verdict)


def test_the_thing_asked_comes_first_and_every_fact_is_an_estimate(run):
    run.write(*USUAL, balance("2025-03-19", available="600"))
    for arguments, opening in [
        ({"merchant": "paycheck"}, "Your next payment from Acme Corp is expected around Mar 21, 2025"),
        ({"merchant": "netflix"}, "Your next payment to Netflix is expected around Mar 25, 2025"),
        ({"until": "payday"}, "Your next payment from Acme Corp"),
        ({"merchant": "bills"}, "Up to Apr 18, 2025, I expect about $920.00 in regular bills and $1,500.00"),
        ({"amount": 180, "until": "friday"}, "You should have enough for $180.00 on Mar 21, 2025"),
        ({"amount": 300, "until": "friday"}, "You should have $300.00 on Mar 21, 2025, but spending it would "
         "leave you about $120.00 short for your regular bills by Apr 1, 2025."),
        ({"amount": 700}, "You may not have enough for $700.00 on Mar 19, 2025: you would be about $100.00"),
        ({"amount": 1000, "merchant": "rent"}, "You should have enough for $1,000.00 to Oak Flats on Apr 1"),
        ({"merchant": "hulu"}, 'I found no regular payment matching "hulu".'),
    ]:  # fmt: skip
        run("get_forecast", **arguments)
        facts = tool_results(run.customer.bank.model.requests[-1])[0]["facts"]
        assert facts["a1"].startswith(opening), arguments
        assert all(ESTIMATE in fact for fact in facts.values())


def test_the_chart_shows_the_working(run):
    run.write(*USUAL, balance("2025-03-19", available="100"))
    blocks = run.customer.use("get_forecast", {"until": "april 4"})["blocks"]
    [chart] = [block for block in blocks if block["kind"] == "chart"]
    assert chart["lead"].startswith("You may run short on Apr 1, 2025")
    assert [(point["x"], point["y"], point.get("note")) for point in chart["points"]] == [
        (0, 10_000, None), (2, 60_000, None), (6, 58_000, None), (13, -32_000, "Lowest"), (16, 18_000, None),
    ]  # fmt: skip
    assert [row["details"][-1] for row in chart["rows"]] == [
        f"Leaves {amount}" for amount in ("$600.00", "$580.00", "-$320.00", "$180.00")
    ]


@pytest.mark.parametrize("figures", [{"available": "70", "current": "100"}, {"current": "100"}])
def test_a_held_bill_is_counted_once(run, ask, figures):
    *paid, _ = monthly(18, "GYM", "-30")
    held = txn("2025-03-18", "GYM", "-30", kind="direct_debit", status="pending")
    run.write(*paid, held, balance("2025-03-19", **figures))
    answer = ask(merchant="gym")
    assert "already on hold" in answer
    assert "on Apr 18, 2025, with about $40.00 left" in answer


def test_a_late_bill_is_counted_and_late_pay_is_not(run, ask):
    run.write(
        *monthly(17, "GYM", "-30")[:-1], *paychecks("2025-03-04"), balance("2025-03-19", available="50")
    )
    answer = ask(amount=40)
    assert "you would be about $20.00 short" in answer
    assert "Due since Mar 17, 2025: Gym" in answer
    assert "I left out about $500.00 from Acme Corp" in answer


def test_a_pending_paycheck_is_counted_once_and_must_arrive_first(run, ask):
    pending = txn("2025-03-19", "ACME CORP", "500", kind="deposit", status="pending")
    run.write(*paychecks("2025-03-05"), pending, balance("2025-03-19", available="0"))
    answer = ask(amount=400, until="tomorrow")
    assert "with about $100.00 left" in answer
    assert "It depends on about $500.00 from Acme Corp arriving on Mar 20, 2025" in answer


def test_a_stale_balance_is_brought_up_to_date_and_said(run, ask):
    run.write(*RENT, balance("2025-03-16", available="1000"), txn("2025-03-18", "SHOP", "-150"))
    answer = ask(merchant="rent")
    assert "about $50.00 short" in answer
    assert "is from Mar 16, 2025, and it may be out of date" in answer


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ([], "I don't have a balance"),
        ([balance("2025-03-05", available="5000")], "too old to tell"),
        (
            [
                balance("2025-03-19", available="5000"),
                Account(id=ACCOUNT, name="Visa", currency="USD", kind="credit_card", version=1),
            ],
            "This is a credit or loan account",
        ),
    ],
)
def test_without_a_balance_to_project_there_are_dates_and_no_verdict(run, ask, entries, reason):
    run.write(*USUAL, *entries)
    answer = ask(merchant="rent", until="the 1st")
    assert "expected around Apr 1, 2025" in answer and reason in answer
    assert "enough" not in answer
    assert reason in ask(amount=5).split("\n")[0]


def test_old_records_give_no_forecast(run, ask):
    run.write(*RENT[:3], balance("2025-01-02", available="5000"))
    assert ask().startswith("My records of this account end on Jan 2, 2025")


def test_a_short_or_partly_read_history_is_said(run, ask):
    run.write(*RENT[-2:], balance("2025-03-19", available="50"))
    assert "only go by payments since Feb 1, 2025" in ask(amount=5)
    run.write(*RENT)
    assert "only go by" not in ask(amount=5)
    run.customer.bank.configure(ledger_items=3)
    assert "only go by payments since Jan 1, 2025" in ask(amount=5)


def test_a_name_that_is_not_expected_is_explained(run, ask):
    run.write(
        *monthly(3, "GYM", "-30")[:3], txn("2025-03-10", "SHOP", "-5"), balance("2025-03-19", available="9")
    )
    assert "seem to have stopped. The last was $30.00 on Jan 3, 2025" in ask(merchant="gym")
    assert "no regular pattern" in ask(merchant="shop")
    assert "on top of your regular bills" in ask(merchant="shop", amount=5)
    assert "can't tell when payday is" in ask(until="payday")


def test_a_far_day_and_a_long_list_are_cut_short_and_say_so(run, ask):
    bills = [t for day in range(1, 11) for t in monthly(day, f"FIRM {'ABCDEFGHIJ'[day - 1]}", "-10")]
    run.write(*bills, balance("2025-03-19", available="1000"))
    answer = ask(until="december 1")
    for words in ("further ahead than Jun 19, 2025", "10 later payments are counted", "at about $700.00"):
        assert words in answer


def test_rosas_rent_is_not_covered(bank):
    reply = bank.sign_in("rosa").use("get_forecast", {"merchant": "rent", "until": "the 1st"})
    assert "you would be about $135.40 short" in reply["answer"]
