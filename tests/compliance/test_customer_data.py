"""Exporting and erasing a customer. Lena and Noah are fictional, and their messages are model-written."""

import dataclasses
import json
from datetime import date, timedelta
from pathlib import Path

import pytest
from msgspec.structs import replace

from paysupport.audit.chain import digest
from paysupport.audit.events import StaffAction
from paysupport.bank.customers import Contact
from paysupport.bank.ledger import Account, Balance, Card, Statement, Transaction
from paysupport.bank.money import Money
from paysupport.bank.retention import kept_until
from paysupport.store.cases import Cases
from paysupport.store.conversations import Conversations, Lease
from paysupport.store.customers import Customers
from paysupport.store.dynamo import Dynamo
from paysupport.store.tables import AUDIT, TABLES
from paysupport.store.trail import utc_now
from paysupport_cli import target
from paysupport_cli.compliance import erasing
from paysupport_cli.compliance.trail import AuditTrail
from paysupport_cli.errors import UserError
from paysupport_cli.sandbox import snapshot
from tests.actions.steps import confirm
from tests.desk.staff import Staff
from tests.harness import Caller

JOINT = "ACC-JOINT"


@pytest.fixture
def bank(empty_bank):
    return empty_bank


@pytest.fixture
def staff(bank):
    return Staff(bank, "supervisor", "Priya")


def open_account(bank, id):
    """Each entry names its account in its text too, so that a leak shows."""
    day, of = bank.now().date() - timedelta(days=3), {"account_id": id}
    paid = [
        Transaction(
            **of,
            id=f"TXN-{n}",
            date=day,
            amount=Money(-100 * n, "USD"),
            description=f"{id} SHOP",
            kind="card",
        )
        for n in (11, 12, 13)
    ]
    bank.write(
        [
            Account(id=id, name="Everyday", currency="USD"),
            Balance(**of, as_of=bank.now(), available=Money(sum(id.encode()) * 100, "USD")),
            Card(**of, id=f"CARD-{id}", last4="4242", kind="debit", status="active"),
            Statement(**of, start=day, end=day, url=f"https://bank.example/{id}"),
            *paid,
        ]
    )


@dataclasses.dataclass
class Person:
    name: str
    caller: Caller
    sub: str

    @classmethod
    def of(cls, bank, name, *shared):
        open_account(bank, f"ACC-{name.upper()}")
        caller = bank.add_customer(name, f"ACC-{name.upper()}", *shared)
        contact = Contact(email=f"{name}@example.com")
        Customers(bank.db).change(caller.sub, lambda customer: customer.with_contact(contact))
        return cls(name, caller, caller.sub)

    def look(self, tool, words="A button", account_id=None, **arguments):
        return self.caller.ask(words, lookup={"tool": tool, "arguments": arguments}, account_id=account_id)

    def propose(self, reference="TXN-11", account_id=None):
        return self.look(
            "propose_dispute", "A claim", account_id, reference=reference, reason="not_recognised"
        )

    def do(self, proposed):
        case_id = confirm(self.caller, proposed).json()["case"]["id"]
        self.caller.bank.execute()
        return case_id

    def live(self, staff):
        """Leaves items of every kind that no rule keeps."""
        turn = self.caller.ask(
            f"Balance, says {self.name}", lookup={"tool": "get_balance", "arguments": {}}, key="k"
        )
        path = f"/v1/conversations/{turn['conversation_id']}/feedback"
        assert self.caller.post(path, turn_id=turn["turn_id"], helpful=False).is_success
        self.do(self.look("lock_card"))
        case_id = self.caller.post("/v1/handoffs", message=f"Ring {self.name}").json()["case"]["id"]
        assert staff.do(case_id, "replies", key="k", text=f"Hello {self.name}").is_success
        assert staff.do(case_id, "notes", text="Sounds like her brother Quentin").is_success
        last = self.caller.get(f"/v1/cases/{case_id}").json()["timeline"][-1]["id"]
        assert self.caller.post(f"/v1/cases/{case_id}/read", message_id=last).is_success
        return case_id


def deny(staff, case_id):
    done = staff.decide(case_id, "decide", outcome="denied", reason="The chip was read")
    assert done.json()["case"]["status"] == "resolved", done.text


def everything(bank):
    """Every item of every table, but for the audit's and the counts of staff's requests."""
    found = {(t.name, i["pk"], i["sk"]): i for t in TABLES if t is not AUDIT for i in bank.db.scan(t)}
    return {key: item for key, item in found.items() if not key[1].startswith("CUSTOMER#staff-")}


def erased(bank, name, *options):
    done = bank.cli("customers", "erase", name, "--yes", "--json", *options)
    assert done.exit_code == 0, (done.exception, done.output)
    return json.loads(done.stdout)


def exported(bank, name, *options):
    out = bank.data / "export.json"
    done = bank.cli("customers", "export", name, "--out", out, "--force", *options)
    assert done.exit_code == 0, (done.exception, done.output)
    return json.loads(out.read_text())


def actions(bank, sub):
    done = (r.event.action for r in bank.records(kind=StaffAction) if r.customer == sub)
    return [action.removeprefix("customers ") for action in done if action.startswith("customers ")]


def test_an_export_has_all_of_one_customer_and_nothing_of_a_joint_holder_or_of_staff(bank, staff):
    open_account(bank, JOINT)
    lena, noah = Person.of(bank, "lena", JOINT), Person.of(bank, "noah", JOINT)
    handoff, _ = lena.live(staff), noah.live(staff)
    his = noah.do(noah.propose(account_id=JOINT))
    noah.do(noah.look("withdraw_dispute", account_id=JOINT, reference=his))
    hers = lena.do(lena.propose(account_id=JOINT))
    deny(staff, hers)
    lena.propose("TXN-12")
    [notice] = staff.get("/cases", kind="notice")["cases"]
    staff.decide(notice["id"], "dismiss", reason="Quentin made it")

    document = exported(bank, "lena")
    text = json.dumps(document)
    for secret in (noah.sub, "noah", "NOAH", "Quentin", staff.id, "sandbox:"):
        assert secret not in text
    assert (document["format"], document["profile"]["contact"]) == (1, {"email": "lena@example.com"})
    assert document["sign_in"]["attributes"]["sub"] == document["customer"] == lena.sub
    sizes = ("transactions", "cards", "statements", "daily_balances")
    assert [(a["id"], a["joint"], *(len(a[part]) for part in sizes)) for a in document["accounts"]] == [
        ("ACC-LENA", False, 3, 1, 1, 1),
        (JOINT, True, 3, 1, 1, 1),
    ]
    said = {(m["author"], m["text"]) for each in document["conversations"] for m in each["messages"]}
    assert {("customer", "Balance, says lena"), ("customer", "Ring lena"), ("staff", "Hello lena")} < said
    assert [(each["question"], each["helpful"]) for each in document["feedback"]] == [
        ("Balance, says lena", False)
    ]
    cases = {case["kind"]: case for case in document["cases"]}
    assert list(cases) == ["action", "handoff", "dispute", "notice"]
    assert cases["dispute"]["dispute"]["decision"]["reason"] == "The chip was read"
    assert his not in str(cases["dispute"]["dispute"])  # though the assistant told her its number
    assert [each["state"] for each in document["proposals"]] == ["confirmed", "confirmed", "pending"]
    assert [each["count"] for each in document["withheld"]] == [2]

    records = document["audit_records"]
    assert [(r["chain"], r["seq"]) for r in records] == [
        (r.chain, r.seq) for r in bank.records() if r.customer == lena.sub
    ]
    assert all(digest(record) == record["hash"] for record in records if record["role"] == "customer")
    assert actions(bank, lena.sub) == ["export"]

    with_notes = {case["id"]: case for case in exported(bank, lena.sub, "--staff-notes")["cases"]}
    assert with_notes[handoff]["history"][-1]["note"] == "Sounds like her brother Quentin"


def test_of_an_account_linked_by_mistake_an_export_has_only_the_customers_words(bank):
    noah, lena = Person.of(bank, "noah"), Person.of(bank, "lena", "ACC-NOAH")
    balance = f"${sum(b'ACC-NOAH')}.00"
    assert balance in lena.look("get_balance", "What is in there?", "ACC-NOAH")["answer"]
    lena.do(lena.propose(account_id="ACC-NOAH"))
    bank.cli("customers", "unlink", "lena", "ACC-NOAH")

    document = exported(bank, "lena")
    text = json.dumps(document)
    assert (
        balance not in text
        and "TXN-11" not in json.dumps(document | {"accounts": []})
        and noah.sub not in text
    )
    assert [account["id"] for account in document["accounts"]] == ["ACC-LENA"]
    assert [m["text"] for m in document["conversations"][0]["messages"]] == ["What is in there?"]
    assert "no longer linked" in document["withheld"][0]["what"]


def test_erasing_leaves_only_what_is_stated_and_then_nothing(bank, staff, monkeypatch):
    noah = Person.of(bank, "noah")
    his = noah.live(staff)
    deny(staff, noah.do(noah.propose()))
    staff.get("/cases")  # which stores the queue's own marker
    without_her = everything(bank)

    lena = Person.of(bank, "lena")
    handoff = lena.live(staff)
    proposed = lena.propose()
    dispute = lena.do(proposed)
    deny(staff, dispute)
    claim = {"customer": lena.sub, "account_id": "ACC-LENA", "reason": "other", "payments": ["TXN-13"]}
    claim["notified_at"] = bank.now().isoformat()
    by_phone = staff.request("POST", "/claims", claim, key="k").json()["case"]["id"]
    deny(staff, by_phone)
    stop = lena.do(lena.look("stop_payment", "Stop check 1050", reference="check 1050"))
    lena.propose("TXN-12")
    [notice] = [row["id"] for row in staff.get("/cases", kind="notice")["cases"]]
    staff.decide(notice, "dismiss", reason="She found the receipt")
    audited, retained = bank.records(), {dispute, by_phone, stop, notice}
    threads = {Cases(bank.db).find(id).thread_id for id in retained - {notice}}

    statement = erased(bank, "lena")

    after = everything(bank)
    assert {key: after.get(key) for key in without_her} == without_her
    left = {key: json.dumps(item) for key, item in after.items() if key not in without_her}
    assert [key for key, item in left.items() if not any(id in item for id in retained | threads)] == []
    assert {table for table, *_ in left} == {"cases", "conversations"}
    assert not any(word in str(left) for word in (handoff, "says lena", "lena@example.com"))
    assert bank.users.usernames() == ["noah"]
    assert lena.caller.get("/v1/accounts").status_code == 403

    kept = {each["what"].split()[0]: each for each in statement["retained"]}
    assert kept.keys() > retained and "1005.13(b)" in kept[dispute]["why"]
    assert 730 <= (date.fromisoformat(kept[dispute]["until"]) - bank.now().date()).days + 1 < 830
    assert any(handoff in line and "still open" in line for line in statement["deleted"])
    assert [row["id"] for row in staff.get("/cases")["cases"]] == [his]
    for row in staff.get("/cases", status="resolved")["cases"]:
        staff.get(f"/cases/{row['id']}")
    assert bank.records()[: len(audited)] == audited and bank.cli("audit", "verify").exit_code == 0
    assert actions(bank, lena.sub) == ["erase", "erase finished"]
    assert {case["id"] for case in exported(bank, lena.sub)["cases"] if "summary" in case} == retained
    assert "found only by their sub" in str(bank.cli("customers", "erase", "lena", "--yes").exception)

    monkeypatch.setattr(erasing, "utc_now", lambda: utc_now() + timedelta(days=900))
    assert len(erased(bank, lena.sub, "--keep-years", 3)["deleted"]) == 0
    assert len(erased(bank, lena.sub, "--keep-years", 2, "--shorten")["deleted"]) == 5
    assert everything(bank) == without_her


def test_a_stated_retention_holds_until_its_date(bank, staff, monkeypatch):
    lena = Person.of(bank, "lena")
    dispute = lena.do(lena.propose())
    deny(staff, dispute)
    stated = erased(bank, "lena", "--keep-years", 5)["retained"][0]
    assert dispute in stated["what"] and int(stated["until"][:4]) >= bank.now().year + 5

    monkeypatch.setattr(erasing, "utc_now", lambda: utc_now() + timedelta(days=3 * 365))
    for options in [], ["--keep-years", 2], ["--keep-years", 2, "--shorten", "--dry-run"], []:
        assert (stated in erased(bank, lena.sub, *options)["retained"]) != ("--shorten" in options)
    with monkeypatch.context() as without_records:
        without_records.setattr(AuditTrail, "summaries", lambda *_: [])
        assert "Give --keep-years" in str(bank.cli("customers", "erase", lena.sub, "--yes").exception)
    assert Cases(bank.db).find(dispute)

    monkeypatch.setattr(erasing, "utc_now", lambda: utc_now() + timedelta(days=6 * 365))
    erased(bank, lena.sub)
    assert not Cases(bank.db).find(dispute)
    assert "erased customer" in bank.cli("audit", "list", "--customer", "lena").stderr


def test_a_joint_holder_carries_on(bank, staff):
    open_account(bank, JOINT)
    lena, noah = Person.of(bank, "lena", JOINT), Person.of(bank, "noah", JOINT)
    lena.do(lena.look("lock_card", account_id=JOINT))
    noah.do(noah.look("unlock_card", account_id=JOINT))
    his = noah.do(noah.propose(account_id=JOINT))
    before = everything(bank)

    assert any(JOINT in each["what"] for each in erased(bank, lena.sub)["retained"])
    hers = (lena.sub, "ACC-LENA")
    assert everything(bank) == {
        key: item for key, item in before.items() if not any(h in str(item) for h in hers)
    }
    assert bank.users.usernames() == ["noah"]
    locked = noah.do(noah.look("lock_card", account_id=JOINT))  # after a gap among the card's orders
    assert Cases(bank.db).find(locked).order.result == "succeeded"
    deny(staff, his)


def test_nothing_is_erased_while_the_bank_owes_an_answer_or_without_a_yes(bank, staff):
    lena = Person.of(bank, "lena")

    def refusal(*options, typed=None):
        before, done = everything(bank), bank.cli("customers", "erase", "lena", *options, input=typed)
        assert everything(bank) == before
        return done.exit_code, str(done.exception), done.output

    proposed = lena.propose()
    assert "(notice)" in refusal("--yes")[1]
    dispute = lena.do(proposed)
    assert f"{dispute} (dispute)" in refusal("--yes")[1]
    code, _, shown = refusal("--dry-run")
    assert code == 0 and "Their sign-in" in shown and f"until these are closed: {dispute}" in shown
    deny(staff, dispute)
    urgent = lena.caller.post("/v1/handoffs", reason="fraud").json()["case"]["id"]
    assert urgent in refusal("--yes")[1]
    staff.decide(urgent, "resolve", reason="We rang")

    for typed in ("n\n", "\n", ""):
        code, _, shown = refusal(typed=typed)
        assert code == 1 and "To be deleted" in shown and dispute in shown
    assert refusal("--dry-run", "--yes")[0] == 0 and refusal("--yes", "--keep-years", 1)[0] == 2
    assert (
        actions(bank, lena.sub)
        == ["erase refused"] * 2 + ["erase plan", "erase refused"] + ["erase plan"] * 4
    )
    assert "is erased" in bank.cli("customers", "erase", "LENA", input="y\n").stdout

    bank.cli("audit", "list", "--customer", "lna")
    for command in ["erase", "lna", "--yes"], ["export", "lna", "--out", bank.data / "x.json"]:
        assert "There is no user 'lna'" in str(bank.cli("customers", *command).exception)


def test_what_happens_while_the_operator_reads_the_plan_stops_the_erasure(bank, staff, monkeypatch):
    lena = Person.of(bank, "lena")
    proposed = lena.propose()
    staff.decide(staff.get("/cases")["cases"][0]["id"], "dismiss", reason="No claim")
    monkeypatch.setattr("paysupport_cli.commands.customers.confirm", lambda *_, **__: lena.do(proposed))
    assert "(dispute)" in str(bank.cli("customers", "erase", "lena").exception)
    deny(staff, staff.get("/cases")["cases"][0]["id"])

    store = Conversations(bank.db, lena.sub, bank.now())
    thread = store.thread(proposed["conversation_id"])
    bank.db.commit(
        [store.put_thread(replace(thread, lease=Lease("turn", bank.now() + timedelta(hours=1))), thread)]
    )
    assert "being answered" in str(bank.cli("customers", "erase", "lena", "--yes").exception)
    assert len(exported(bank, "lena")["accounts"][0]["transactions"]) == 3


def test_a_rerun_finishes_after_a_crash_at_each_write(bank, staff, monkeypatch):
    staff.get("/cases")
    without_her = everything(bank)
    lena = Person.of(bank, "lena")
    lena.live(staff)
    call, writes_left, seen = Dynamo._call, 0, []

    def crashing(db, operation, **request):
        """Each run gets one write further than the last, apart from disabling them."""
        nonlocal writes_left
        if operation.startswith(("transact", "batch_write")) and (writes_left := writes_left - 1) < 0:
            raise UserError("Crashed")
        return call(db, operation, **request)

    while Customers(bank.db).get(lena.sub):
        assert len(seen) < 20
        writes_left = 2 + (len(seen) > 1 and seen[-1] == seen[-2])
        with monkeypatch.context() as patched:
            patched.setattr(Dynamo, "_call", crashing)
            bank.cli("customers", "erase", "lena", "--yes")
        seen.append(everything(bank))
        for row in staff.get("/cases")["cases"] + staff.get("/cases", status="resolved")["cases"]:
            staff.get(f"/cases/{row['id']}")
    assert len(seen) > 4
    assert everything(bank) == without_her and not bank.users.usernames()


def test_a_banks_own_sign_in_is_left_and_each_copy_has_its_date(bank, monkeypatch):
    Person.of(bank, "lena")
    sandbox, outputs = target.sandbox_target, {"ChatLogGroup": "logs", "LogDays": "90"}  # and no ArchiveDays

    def stack(running):
        found = sandbox(running)
        settings = replace(found.settings, stage="prod")
        return dataclasses.replace(found, settings=settings, owns_user_pool=False, outputs=outputs)

    monkeypatch.setattr(target, "sandbox_target", stack)
    today = bank.now().astimezone(bank.settings.zone).date()
    days = [
        e["until"] and (date.fromisoformat(e["until"]) - today).days for e in erased(bank, "lena")["retained"]
    ]
    assert days == [None, 400, None, 90, 35]
    assert bank.users.usernames() == ["lena"] and not everything(bank)


def test_a_customer_of_the_first_release_is_exported_and_erased(bank, staff, monkeypatch):
    snapshot.restore(snapshot.read(Path(__file__).parents[1] / "formats/sandbox-1.json"), bank.cloud)
    document = exported(bank, "kim")
    assert document["conversations"][0]["messages"][0]["text"] == "The cafe overcharged me"
    [dispute] = [case["id"] for case in document["cases"] if case["kind"] == "dispute"]
    deny(staff, dispute)
    closed = Cases(bank.db).find(dispute)
    assert kept_until(replace(closed, due_on=date(2096, 2, 29)), 2, bank.settings.zone) == date(2098, 3, 1)
    monkeypatch.setattr(erasing, "utc_now", lambda: utc_now() + timedelta(days=3_000))
    erased(bank, "kim")
    assert {key[1] for key in everything(bank)} <= {"STAFF", "QUEUE"}
