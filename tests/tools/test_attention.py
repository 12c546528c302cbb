"""What needs attention, and the buttons that lead on from it and from answers."""

from datetime import timedelta

import pytest

from paysupport.chat.attention import needs_attention
from paysupport.store.ledger import Ledger
from paysupport.tools import all_tools
from paysupport.tools.context import Context
from tests.bank.ledgers import ACCOUNT, TODAY, balance, txn

TROUBLE = [
    txn("2025-03-15", "HARBOR CYCLES", "-640", status="declined", reason_code="AM14"),
    *(txn("2025-03-14", "BLUE CAFE", "-42.75") for _ in range(2)),
    *(txn(day, "NETFLIX", "-15") for day in ("2024-12-12", "2025-01-12", "2025-02-12")),
    txn("2025-03-12", "NETFLIX", "-18"),
    balance("2025-03-19", available="10"),
]


def context_of(bank):
    return Context(bank.settings, bank.now(), Ledger(bank.db), desk=None)


def press(button, bank, account_id):
    tool = all_tools()[button.lookup.tool]
    arguments = tool.validate({"account_id": account_id, **button.lookup.arguments})
    return tool.function(context_of(bank), **arguments)


def test_each_kind_of_trouble_has_a_row_whose_button_explains_it(run):
    run.write(*TROUBLE)
    rows = needs_attention(context_of(run.customer.bank), ACCOUNT)
    for row, figure in zip(rows, ("$640.00", "$42.75", "$18.00", "$8.00"), strict=True):
        assert figure in row.notes[0]
        assert figure in press(row.ask, run.customer.bank, ACCOUNT).say()


def test_what_is_old_or_put_right_needs_no_attention(run):
    run.write(
        txn("2025-02-15", "HARBOR CYCLES", "-640", status="declined"),
        txn("2025-03-15", "GYM", "-30", status="declined"),
        txn("2025-03-16", "GYM", "-30"),
        *(txn("2025-02-14", "BLUE CAFE", "-42.75") for _ in range(2)),
        balance("2025-03-19", available="10"),
    )
    assert needs_attention(context_of(run.customer.bank), ACCOUNT) == []


def test_it_takes_one_bounded_read(run, request):
    run.write(*(txn(str(TODAY - timedelta(back)), "KIOSK", f"-{back + 1}") for back in range(30)))
    run.customer.bank.configure(ledger_items=10)
    ledger_reads = request.getfixturevalue("ledger_reads")
    needs_attention(context_of(run.customer.bank), ACCOUNT)
    assert ledger_reads == [1, 10]  # the balance, and one page


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("get_forecast", {}),
        ("get_forecast", {"merchant": "rent"}),
        ("get_payment_status", {"merchant": "best buy"}),
        ("get_payment_status", {"status": "pending"}),
        ("get_payment_status", {"merchant": "delta"}),
        ("review_charges", {}),
        ("review_charges", {"focus": "recurring"}),
    ],
)
def test_a_suggested_lookup_finds_something(bank, tool, arguments):
    buttons = all_tools()[tool].function(context_of(bank), "ACC-1001", **arguments).suggestions()
    assert 1 <= len(buttons) <= 3
    for button in (button for button in buttons if button.lookup):
        assert not press(button, bank, "ACC-1001").say().startswith("I found no"), button
