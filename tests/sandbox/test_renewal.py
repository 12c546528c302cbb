"""The demo bank is as new on any day, and what its user did stays."""

from datetime import date, timedelta

from msgspec.structs import replace

from paysupport.bank.ledger import Balance, Transaction
from paysupport.bank.money import Money
from paysupport.settings import Settings
from paysupport.store.dynamo import Dynamo
from paysupport.store.items import Key
from paysupport.store.ledger import Ledger
from paysupport.store.ledger_writer import LedgerWriter
from paysupport.store.tables import AUDIT, CASES, LEDGER
from paysupport.store.trail import utc_now
from paysupport_cli.sandbox import demo_bank, snapshot
from paysupport_cli.sandbox.backends import stored
from paysupport_cli.sandbox.cloud import running_cloud
from paysupport_cli.sandbox.demo_renewal import renew
from paysupport_cli.sandbox.folder import Folder

ACCOUNT = "ACC-1001"


def later(bank, days):
    bank.advance(days=days)
    renew(bank.db, bank.core.state, bank.now())
    return bank.now().astimezone(bank.settings.zone).date()


def payments(db):
    return list(Ledger(db).transactions(ACCOUNT, date.min, date.max))


def confirm(customer, tool, arguments=None):
    action = customer.use(tool, arguments)["action"]
    customer.post(f"/v1/actions/{action['id']}/confirm").raise_for_status()
    customer.bank.execute()


def demo_entries():
    """Cards and links are never renewed."""
    rows = (row for row in stored(LEDGER).rows() if row["pk"]["S"] != "DEMO")
    return [row for row in rows if not row["sk"]["S"].startswith(("CARD#", "HOLDER#"))]


def test_an_old_folder_opens_with_the_ledger_of_a_new_one(emulator, demo_snapshot, tmp_path):
    snapshot.write(demo_snapshot, tmp_path / "sandbox.json")
    for days in (1, 100):
        now = (utc_now() + timedelta(days=days)).astimezone(Settings().zone)
        with Folder(tmp_path, lambda now=now: now).open(Settings()):
            renewed = demo_entries()
    with running_cloud(emulator) as cloud:
        LedgerWriter(Dynamo(cloud.clients("dynamodb"), Settings())).apply(demo_bank.entries(now))
        assert renewed == demo_entries()


def test_what_a_case_or_an_order_names_stays_and_the_rest_moves_on(bank, mike):
    bank.configure(fee_refund_kinds=("foreign",), fee_refunds_per_year=2, fee_refund_largest="35.00")
    confirm(mike, "propose_dispute", {"reason": "duplicate"})
    confirm(mike, "lock_card")
    [fee] = (each for each in payments(bank.db) if each.description == "FOREIGN TRANSACTION FEE")
    confirm(mike, "refund_fee", {"reference": fee.id})
    named = [
        t
        for t in payments(bank.db)
        if any(word in t.description for word in ("DOORDASH", "FOREIGN", "PARIS"))
    ]
    records = stored(CASES).rows(), stored(AUDIT).rows()
    assert len(named) == 5

    later(bank, 1)
    assert sum("DOORDASH" in each.description for each in payments(bank.db)) == 2
    today = later(bank, 60)
    now = payments(bank.db)
    assert set(named) <= set(now) and len({each.id for each in now}) == len(now)
    assert (stored(CASES).rows(), stored(AUDIT).rows()) == records
    assert all(each.expected_on >= today for each in now if each.status == "pending")
    assert sum("DOORDASH" in t.description and t.date == today - timedelta(days=4) for t in now) == 2
    balance = Ledger(bank.db).account_and_balance(ACCOUNT)[1]
    assert (balance.as_of.date(), str(balance.available.decimal)) == (today, "4827.41")
    assert [card.status for card in Ledger(bank.db).cards(ACCOUNT)] == ["locked"]


def test_what_was_imported_stays(bank):
    [pending] = (each for each in payments(bank.db) if each.status == "pending")
    money = Money(-500, "USD")
    imported = [
        Transaction(account_id=ACCOUNT, id="MINE-1", date=pending.date, amount=money, description="KIOSK"),
        replace(pending, version=1, amount=money),
    ]
    balance = Balance(account_id=ACCOUNT, as_of=bank.now(), current=money)
    bank.write([*imported, balance])
    today = later(bank, 40)
    assert set(imported) <= set(payments(bank.db))
    assert Ledger(bank.db).account_and_balance(ACCOUNT)[1] == balance
    assert payments(bank.db)[0].date == today - timedelta(days=1)


def test_an_erased_account_does_not_come_back(bank):
    later(bank, 1)
    held = bank.db.query(LEDGER, f"ACCOUNT#{ACCOUNT}", "A", "~")
    bank.db.delete_many([Key(LEDGER, item["pk"], item["sk"]) for item in held])
    later(bank, 1)
    assert payments(bank.db) == []


def test_a_ledger_with_no_demo_bank_gets_none(empty_bank):
    empty_bank.write([Balance(account_id=ACCOUNT, as_of=empty_bank.now(), current=Money(1, "USD"))])
    before = stored(LEDGER).rows()
    later(empty_bank, 40)
    assert stored(LEDGER).rows() == before
