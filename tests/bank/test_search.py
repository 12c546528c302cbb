import pytest

from paysupport.bank.search import Search
from tests.bank.ledgers import txn

LEDGER = {
    "rent": txn("2025-03-01", "OAK PROPERTIES", "-1650", kind="transfer", category="Housing"),
    "netflix": txn("2025-03-02", "NETFLIX.COM", "-17.99", category="Subscriptions"),
    "fee": txn("2025-03-03", "OVERDRAFT", "-35", kind="fee"),
    "check": txn("2025-03-04", "J SMITH", "-80", kind="check"),
}


@pytest.mark.parametrize(
    ("exclude", "left_out"),
    [
        ("", set()),
        ("my rent", {"rent"}),
        ("netflx", {"netflix"}),
        ("cheques", {"check"}),
        ("rent and fees", {"rent", "fee"}),
        ("transfers, Netflix, or checks", {"rent", "netflix", "check"}),
        ("boats,", set()),
    ],
)
def test_names_categories_and_kinds_can_be_left_out(exclude, left_out):
    assert {name for name, t in LEDGER.items() if not Search(exclude=exclude).matches(t)} == left_out


@pytest.mark.parametrize("reference", ["1041", "#1041", "check 1041", "cheque no. 01041"])
@pytest.mark.parametrize(
    ("descriptor", "details", "expected"),
    [
        ("J SMITH", {"check_number": "001041"}, True),
        ("CHECK 1041", {}, True),
        ("Chk#001041 J SMITH", {}, True),
        ("J SMITH CHECK 1041", {"kind": "check"}, True),
        ("CHECK 10412", {}, False),
        ("SAFEWAY #1041", {}, False),
        ("QUICK CHECK 1041", {}, False),
        ("CHECKCARD 1041 SHELL", {}, False),
    ],
)
def test_a_checks_number_finds_that_check_and_no_store(reference, descriptor, details, expected):
    assert Search(reference=reference).matches(txn("2025-03-04", descriptor, "-80", **details)) is expected
