"""Disputes as people bring them, from the first message to what staff read."""

from datetime import date, datetime

import pytest
from msgspec.structs import replace

from paysupport.bank.ledger import Account, Card, Statement
from paysupport.store.cases import Cases, case_key, dispute_lock
from paysupport.store.items import dump, put
from paysupport_cli.sandbox.replies import calls
from tests.bank.ledgers import ACCOUNT, NOW, txn, usd
from tests.harness import at_once

NIKE = txn("2025-03-10", "NIKE", "-130", id="TXN-10001")
UBER = txn("2025-03-11", "UBER", "-20", id="TXN-10002")
CASH = txn("2025-03-12", "ATM MAIN ST", "-200", id="TXN-10003", kind="cash")
CHECK = txn("2025-03-13", "CHECK 1041", "-75", id="TXN-10004", kind="check")
PAY = txn("2025-03-14", "BRANCH DEPOSIT", "250", id="TXN-10005", kind="deposit")
NOT_MINE = {"reason": "not_recognised", "merchant": "nike"}
BOTH = {"reason": "not_recognised", "merchant": "Nike, Uber"}


@pytest.fixture
def kim(empty_bank):
    empty_bank.travel_to(NOW)
    card = Card(account_id=ACCOUNT, id="card-1", last4="4821", kind="debit", status="active")
    empty_bank.write(
        [Account(id=ACCOUNT, name="Checking", currency="USD"), card, NIKE, UBER, CASH, CHECK, PAY]
    )
    return empty_bank.add_customer("kim", ACCOUNT)


def say(caller, message, arguments, after=None, tool="propose_dispute"):
    return caller.use(tool, arguments, message, conversation_id=after and after["conversation_id"])


def confirm(caller, turn, **answers):
    return caller.post(f"/v1/actions/{turn['action']['id']}/confirm", answers=answers)


def file(caller, turn, **answers):
    """The reply, and the case as it is stored."""
    response = confirm(caller, turn, **answers)
    assert response.status_code == 200, response.text
    return response.json(), Cases(caller.bank.db).case(caller.sub, response.json()["case"]["id"])


def refund(payment, amount):
    return txn("2025-03-18", payment.description, amount, kind="refund", related_id=payment.id)


def shown_to_staff(caller, case):
    return " ".join(caller.bank.cli("cases", "show", case.id).stdout.split())


def test_several_charges_make_one_claim_and_each_is_locked(kim):
    turn = say(kim, "The Nike and Uber charges aren't mine", BOTH)
    assert turn["action"]["summary"].startswith("Dispute 2 payments in one claim for $150.00")
    _, case = file(kim, turn)
    assert (case.dispute.transaction_ids, case.dispute.amount) == ([NIKE.id, UBER.id], usd("150"))
    assert f"open dispute, case {case.id}" in kim.use("propose_dispute", {"merchant": "uber"})["answer"]
    assert f"{NIKE.id} and {UBER.id}" in kim.use("list_cases")["answer"]
    assert f"Payment {UBER.id}, $20.00, Regulation E" in shown_to_staff(kim, case)

    more = say(kim, "Dispute Uber and the ATM", {"merchant": "Uber, ATM"})
    assert f"Payment {UBER.id} is left out" in more["answer"]
    assert file(kim, more)[1].dispute.transaction_ids == [CASH.id]


@pytest.mark.parametrize(
    ("message", "reference", "meant"),
    [
        ("1 and 3", "1, 3", [CHECK, UBER]),
        ("None of these are mine", "", [CHECK, CASH, UBER, NIKE]),
        ("Not all of them", "", []),
    ],
)
def test_several_can_be_chosen_from_a_list(kim, message, reference, meant):
    listed = say(kim, "There are charges that I don't recognise", {"reason": "not_recognised"})
    turn = say(kim, message, {"reason": "not_recognised", "reference": reference, "every": True}, listed)
    chosen = file(kim, turn)[1].dispute.transaction_ids if "action" in turn else []
    assert chosen == [payment.id for payment in meant]


def test_a_name_in_doubt_gives_a_list_and_no_smaller_claim(kim):
    kim.bank.write([txn("2025-03-01", "UBER", "-31"), txn("2025-03-02", "BARNES AND NOBLE", "-9")])
    assert "action" not in say(kim, "The Nike and Uber charges aren't mine", BOTH)
    missing = say(kim, "Dispute Nike and Costco", {"merchant": "Nike, Costco"})
    assert ("action" in missing, '"Costco"' in missing["answer"]) == (False, True)
    assert "action" in say(kim, "Dispute Barnes and Noble", {"merchant": "Barnes and Noble"})
    assert "$51.00" in say(kim, "Dispute both Uber charges", {"merchant": "Uber"})["action"]["summary"]


@pytest.mark.parametrize(
    "message", ["Neither my wife nor I used Uber", "We both want to dispute the Uber ride"]
)
def test_words_about_people_do_not_make_a_claim_of_several(kim, message):
    kim.bank.write([txn("2025-03-01", "UBER", "-31")])
    assert "action" not in say(kim, message, {"merchant": "Uber", "every": True})


def test_more_than_a_claim_can_hold_gives_a_list(kim):
    kim.bank.write([txn("2025-03-05", "SHELL", f"-{amount}") for amount in range(1, 12)])
    turn = say(kim, "Dispute all Shell charges", {"merchant": "Shell"})
    assert ("action" in turn, "at most 10 payments" in turn["answer"]) == (False, True)


def test_a_call_for_each_charge_offers_a_button_that_joins_them(kim):
    kim.bank.model.will(calls(*(("propose_dispute", NOT_MINE | {"merchant": m}) for m in ("Nike", "Uber"))))
    turn = kim.ask("The Nike and Uber charges aren't mine")
    [join] = [each for each in turn["suggestions"] if each["lookup"]["tool"] == "propose_dispute"]
    assert file(kim, kim.press(join, turn))[1].dispute.transaction_ids == [NIKE.id, UBER.id]
    assert confirm(kim, turn).json()["code"] == "action_cancelled"


def test_racing_claims_that_overlap_never_share_a_charge(kim):
    turns = [
        kim.use("propose_dispute", {"merchant": names}) for names in ("Nike, Uber", "Uber, ATM", "ATM, Nike")
    ]
    at_once(*(lambda turn=turn: confirm(kim, turn) for turn in turns))
    filed = [id for case in Cases(kim.bank.db).of_customer(kim.sub) for id in case.dispute.transaction_ids]
    assert sorted(filed) == [NIKE.id, UBER.id, CASH.id]


@pytest.mark.parametrize(
    ("message", "arguments", "payment", "amount"),
    [
        ("The ATM gave me $120 but took $200", {"amount": 200, "right_amount": 120}, CASH, "80"),
        ("The ATM gave me $120 but took $200", {"amount": 120, "right_amount": 200}, CASH, "80"),
        ("The ATM only gave me $120", {"merchant": "ATM", "right_amount": 120}, CASH, "80"),
        ("The ATM only gave me $120", {"merchant": "ATM", "right_amount": 110}, CASH, "200"),
        ("Nike overcharged me, it was $130", {"merchant": "Nike", "right_amount": 130}, NIKE, "130"),
        ("I deposited $300 but only $250 was credited", {"amount": 300, "right_amount": 250}, PAY, "50"),
    ],
)
def test_part_of_an_amount_is_disputed_in_the_customers_own_figures(kim, message, arguments, payment, amount):
    _, case = file(kim, say(kim, message, arguments))
    assert (case.reason, case.dispute.transaction_id) == ("wrong_amount", payment.id)
    assert case.dispute.amount == usd(amount)
    assert f"${amount}.00" in case.summary


def test_the_form_is_masked_stored_and_shown_to_staff(kim):
    turn = say(kim, "Nike overcharged me", {"reason": "wrong_amount", "merchant": "Nike"})
    asked = {each["name"]: each["kind"] for each in turn["action"]["questions"]}
    assert asked == {
        "right_amount": "amount",
        "contacted_merchant": "yes_no",
        "has_receipt": "yes_no",
        "details": "text",
    }
    details = "Card\x1b 4111 1111 1111 1111"
    reply, case = file(kim, turn, right_amount="$99.50", has_receipt=" ", details=details, has_card="no")
    assert case.dispute.answers == {"right_amount": "$99.50", "details": "Card [card ending 1111]"}
    assert "The amount in dispute is $30.50." in reply["answer"]
    assert "What was the right amount? $99.50" in shown_to_staff(kim, case)


@pytest.mark.parametrize("answer", ["", "no idea", "130", "5000", "1.234", "9" * 400])
def test_no_answer_stops_a_filing(kim, answer):
    turn = say(kim, "Nike overcharged me", {"reason": "wrong_amount", "merchant": "Nike"})
    assert file(kim, turn, right_amount=answer)[1].dispute.amount == usd("130")


def test_a_missing_deposit_needs_no_transaction_and_is_claimed_once(kim):
    message = "I deposited $300 on Monday and it isn't there"
    missing = {"reason": "not_received", "amount": 300, "period": "monday"}
    turn = say(kim, message, missing)
    assert turn["action"]["summary"] == "Open a claim for a missing deposit of $300.00 dated Mar 17, 2025."
    reply, case = file(kim, turn)
    assert (case.reason, case.dispute.transaction_ids, case.dispute.amount) == (
        "missing_deposit",
        [],
        usd("300"),
    )
    assert "If the deposit was electronic" in reply["answer"]
    assert f"already has an open claim, case {case.id}" in say(kim, message, missing)["answer"]
    assert "claim for a missing deposit" in kim.use("list_cases")["answer"]


@pytest.mark.parametrize(("electronic", "rule"), [("yes", "regulation_e"), ("no", "bank_policy")])
def test_the_form_gives_a_missing_deposit_its_amount_and_its_rule(kim, electronic, rule):
    turn = say(kim, "My deposit is missing", {"reason": "missing_deposit"})
    _, case = file(kim, turn, deposit_amount="1,200", electronic=electronic)
    assert (case.dispute.amount, case.dispute.rule) == (usd("1200"), rule)


def test_a_deposit_that_is_there_is_pointed_out_and_one_that_arrives_is_not_claimed(kim):
    turn = say(kim, "My $250 deposit is missing", {"reason": "missing_deposit", "amount": 250})
    again = say(kim, "My $250 deposit is missing", {"reason": "missing_deposit", "amount": 250})
    assert f"({PAY.id}), so confirm only if you mean another" in turn["action"]["summary"]
    _, case = file(kim, turn)
    kim.bank.cli("cases", "resolve", case.id)
    kim.bank.write([txn("2025-03-19", "BRANCH DEPOSIT", "250", kind="deposit")])
    assert "has since arrived" in confirm(kim, again).json()["detail"]


@pytest.mark.parametrize("change", [replace(NIKE, status="reversed", version=2), refund(NIKE, "130")])
def test_a_payment_that_was_undone_meanwhile_is_not_filed(kim, change):
    turn = kim.use("propose_dispute", NOT_MINE)
    kim.bank.write([change])
    response = confirm(kim, turn)
    assert (response.status_code, response.json()["code"]) == (409, "action_outdated")
    assert Cases(kim.bank.db).of_customer(kim.sub) == []


def test_only_what_is_left_is_filed_and_the_customer_is_told(kim):
    one, several = kim.use("propose_dispute", NOT_MINE), kim.use("propose_dispute", {"merchant": "Uber, ATM"})
    kim.bank.write([refund(NIKE, "30"), replace(UBER, status="reversed", version=2)])
    reply, case = file(kim, one)
    assert case.dispute.amount == usd("100")
    assert "partly refunded" in reply["answer"] and "in dispute is $100.00" in reply["answer"]
    reply, case = file(kim, several)
    assert (case.dispute.transaction_ids, UBER.id in case.summary) == ([CASH.id], False)
    assert f"It leaves out {UBER.id}" in reply["answer"]


def test_an_unrecognised_card_charge_offers_the_lock_before_and_after_filing(kim):
    turn = kim.use("propose_dispute", NOT_MINE)
    [button] = turn["suggestions"]
    assert kim.press(button, turn)["action"]["kind"] == "lock_card"
    assert file(kim, turn)[0]["suggestions"] == [button]
    for other in ({"reason": "wrong_amount", "merchant": "uber"}, NOT_MINE | {"merchant": "check"}):
        assert not kim.use("propose_dispute", other).get("suggestions")


def test_a_dispute_after_a_scam_report_is_linked_and_urgent(kim):
    assert file(kim, kim.use("propose_dispute", NOT_MINE))[1].severity == "high"
    report = kim.post("/v1/handoffs", reason="scam").json()["case"]["id"]
    reply, case = file(kim, kim.use("propose_dispute", NOT_MINE | {"merchant": "uber"}))
    assert (case.severity, case.dispute.linked_case) == ("urgent", report)
    assert report in reply["answer"] and f"Follows report {report}" in shown_to_staff(kim, case)
    _, unrelated = file(kim, kim.use("propose_dispute", {"reason": "wrong_amount", "merchant": "atm"}))
    assert (unrelated.severity, unrelated.dispute.linked_case) == ("normal", "")


@pytest.mark.parametrize(
    ("arguments", "words", "promises_credit"),
    [
        (NOT_MINE, "by Apr 2, 2025, and finish our review by Jun 17, 2025", True),
        ({"reason": "not_received", "merchant": "nike"}, "can't promise a provisional credit", False),
        (NOT_MINE | {"merchant": "check"}, "paper check", False),
        (NOT_MINE | {"merchant": "nike, check"}, f"That promise covers only {NIKE.id}.", True),
    ],
)
def test_provisional_credit_is_promised_only_under_regulation_e(kim, arguments, words, promises_credit):
    answer = file(kim, kim.use("propose_dispute", arguments))[0]["answer"]
    assert words in answer
    assert ("credit you provisionally" in answer) == promises_credit


def test_a_credit_card_has_its_own_clocks_and_words(kim):
    statement = Statement(
        account_id=ACCOUNT, start=date(2025, 1, 26), end=date(2025, 2, 25), url="https://b.example"
    )
    kim.bank.write(
        [Account(id=ACCOUNT, name="Card", currency="USD", kind="credit_card", version=2), statement]
    )
    reply, _ = file(kim, kim.use("propose_dispute", NOT_MINE))
    assert "in writing by Apr 18, 2025, and resolve it by May 25, 2025" in reply["answer"]
    assert "a decision is due by May 25, 2025" in kim.use("list_cases")["answer"]


def test_a_dispute_is_withdrawn_on_confirming_and_can_be_filed_afresh(kim):
    filed = kim.use("propose_dispute", BOTH)
    _, case = file(kim, filed)
    turn, late = kim.use("withdraw_dispute"), kim.use("withdraw_dispute", {"reference": case.id})
    assert turn["action"]["kind"] == "withdraw_dispute"
    assert Cases(kim.bank.db).case(kim.sub, case.id).status == "open"
    reply, case = file(kim, turn)
    assert (reply["action"]["result"], case.status, case.dispute.withdrawn) == ("succeeded", "resolved", True)
    assert confirm(kim, turn).json() == reply
    assert confirm(kim, late).json()["code"] == "action_outdated"
    assert "You withdrew it" in kim.get(f"/v1/actions/{filed['action']['id']}").json()["answer"]
    assert "Withdrawn by the customer" in shown_to_staff(kim, case)

    kim.bank.advance(days=3)
    again = kim.use("propose_dispute", {"merchant": "uber"})
    assert f"case {case.id}, which was withdrawn" in again["action"]["summary"]
    assert file(kim, again)[1].dispute.complained_at.date() == date(2025, 3, 22)


def test_the_dispute_to_withdraw_is_never_guessed(kim):
    assert "no open dispute" in kim.use("withdraw_dispute")["answer"]
    nike, uber = (file(kim, kim.use("propose_dispute", {"merchant": name}))[1] for name in ("nike", "uber"))
    for arguments in ({}, {"merchant": "costco"}):
        which = kim.use("withdraw_dispute", arguments)
        assert ("action" in which, len(which["suggestions"])) == (False, 2)
    assert uber.id in kim.press(which["suggestions"][0], which)["action"]["summary"]
    assert nike.id in kim.use("withdraw_dispute", {"merchant": "nike"})["action"]["summary"]


def test_a_joint_holder_hears_of_the_others_dispute_and_cannot_withdraw_it(kim):
    lee = kim.bank.add_customer("lee", ACCOUNT)
    _, case = file(kim, kim.use("propose_dispute", NOT_MINE))
    assert "Another holder of this account filed it" in lee.use("propose_dispute", NOT_MINE)["answer"]
    assert f"Another holder of this account has an open dispute: {case.id}" in lee.use("list_cases")["answer"]
    assert "Another holder" not in kim.use("list_cases")["answer"]
    refused = lee.use("withdraw_dispute", {"reference": case.id})
    assert ("action" in refused, "only they can" in refused["answer"]) == (False, True)

    kim.bank.cli("cases", "resolve", case.id)
    assert "no disputes" in lee.use("list_cases")["answer"]
    assert f"disputed before, as case {case.id}" in lee.use("propose_dispute", NOT_MINE)["answer"]


@pytest.mark.parametrize("again_by", ["kim", "lee"])
def test_a_dispute_that_an_earlier_release_resolved_is_mentioned(kim, again_by):
    old = {"id": "CASE-0123456789", "kind": "dispute", "customer": kim.sub, "account_id": ACCOUNT}
    old |= {
        "conversation_id": "",
        "reason": "other",
        "severity": "normal",
        "summary": "",
        "status": "resolved",
    }
    old |= {
        "opened_at": "2025-03-11T10:00:00Z",
        "resolved_at": "2025-03-12T15:00:00Z",
        "due_on": "2025-03-25",
    }
    dates = {"complained_at": old["opened_at"], "decision_due": "2025-03-25", "resolution_due": "2025-06-09"}
    old |= {"dispute": {"transaction_id": NIKE.id, "amount": usd("130"), "late_notice": False, **dates}}
    item = {
        "doc": dump(old | {"resolution": "Repaid."}),
        "by_status_pk": "resolved",
        "by_status_sk": old["id"],
    }
    kim.bank.db.commit([put(case_key(kim.sub, old["id"]), item)])

    caller = kim if again_by == "kim" else kim.bank.add_customer("lee", ACCOUNT)
    turn = caller.use("propose_dispute", NOT_MINE)
    reply, case = file(caller, turn)
    assert "Disputed before CASE-0123456789, 2025-03-12 11:00 EDT Repaid." in shown_to_staff(caller, case)
    if caller is kim:
        assert all("CASE-0123456789, which was resolved on Mar 12" in r["answer"] for r in (turn, reply))
        assert "disputed before" in " ".join(kim.bank.cli("cases", "list").stdout.split())


@pytest.mark.parametrize(
    ("between", "days", "arguments", "keeps_its_time"),
    [
        (None, 3, NOT_MINE, True),
        (("get_payment_status", {"merchant": "nike"}), 3, NOT_MINE, True),
        (("get_balance", {}), 0, NOT_MINE, True),
        (("get_balance", {}), 3, NOT_MINE, False),
        (("propose_dispute", {"merchant": "uber"}), 3, NOT_MINE, False),
        (None, 3, {"reason": "wrong_amount", "merchant": "nike"}, False),
        (None, 3, NOT_MINE | {"merchant": "zara"}, False),
    ],
)
def test_only_a_continuation_keeps_a_complaints_time(kim, between, days, arguments, keeps_its_time):
    vague = kim.use("propose_dispute", {"reason": "not_recognised"})
    same = {"conversation_id": vague["conversation_id"]}
    if between:
        kim.use(*between, **same)
    kim.bank.advance(days=days, minutes=1)
    kim.bank.write([txn("2025-03-21", "ZARA", "-40")])
    turn = kim.use("propose_dispute", arguments, **same)
    began = (vague if keeps_its_time else turn)["at"]
    assert file(kim, turn)[1].dispute.complained_at == datetime.fromisoformat(began)


def test_details_given_at_once_carry_on_a_complaint_that_found_nothing(kim):
    vague = kim.use("propose_dispute", NOT_MINE | {"merchant": "adidas"})
    kim.bank.advance(minutes=5)
    _, case = file(kim, kim.use("propose_dispute", NOT_MINE, conversation_id=vague["conversation_id"]))
    assert case.dispute.complained_at == datetime.fromisoformat(vague["at"])


def test_a_stored_complaint_from_before_the_payment_does_not_backdate_it(kim):
    key = dispute_lock(ACCOUNT, NIKE.id)._replace(sk=f"COMPLAINT#{NIKE.id}")
    kim.bank.db.commit([put(key, {"doc": '"2025-02-01T10:00:00Z"'})])
    assert file(kim, kim.use("propose_dispute", NOT_MINE))[1].dispute.complained_at.date() == NIKE.date


def test_a_claim_is_taken_in_spanish(kim):
    kim.bank.configure(languages=("en", "es"))
    turn = say(kim, "El cajero solo me dio $120 pero me cobró $200", {"amount": 200, "right_amount": 120})
    assert "Disputar $80.00" in turn["action"]["summary"]
    assert turn["action"]["questions"][0]["label"] == "¿Tiene un recibo?"
    assert "Su disputa quedó presentada" in file(kim, turn)[0]["answer"]


def test_staff_see_what_to_do_and_cannot_resolve_an_action_that_is_executing(kim):
    kim.bank.configure(core_actions=())
    _, by_hand = file(kim, kim.use("lock_card"))
    shown = shown_to_staff(kim, by_hand)
    assert "To do lock card: card id card-1, last4 4821" in shown
    assert f"Order {by_hand.order.id}" in shown and "No core is connected" in shown
    assert kim.bank.cli("cases", "resolve", by_hand.id).exception is None

    kim.bank.configure(core_actions=("lock_card",))
    _, running = file(kim, kim.use("lock_card"))
    assert "still with the core" in str(kim.bank.cli("cases", "resolve", running.id).exception)
    assert Cases(kim.bank.db).case(kim.sub, running.id).status == "open"
    assert "executing" in kim.bank.cli("cases", "list").stdout


def test_the_compliance_report_follows_a_claim_of_several_and_its_withdrawal(mike, tmp_path):
    def section(name):
        mike.bank.cli("audit", "report", "--out", tmp_path / "report.html", "--force")
        return (
            (tmp_path / "report.html").read_text().split(f'<section id="{name}">')[1].split("</section>")[0]
        )

    mike.bank.configure(dispute_decision_business_days=1)
    listed = mike.use("propose_dispute")
    say(mike, "1", {"reference": "1"}, listed)
    references = [each["reference"] for each in listed["sources"][0]["result"]["candidates"][:2]]
    _, case = file(mike, mike.use("propose_dispute", {"reference": ", ".join(references)}))
    assert case.id in section("deadlines")
    assert references[0] not in section("complaints")
    file(mike, mike.use("withdraw_dispute"))
    assert case.id not in section("deadlines")


def test_tapping_a_row_of_the_list_chooses_that_payment(mike):
    listed = mike.use("propose_dispute", {"reason": "not_recognised"}, "There is a charge that isn't mine")
    row = listed["blocks"][0]["rows"][1]
    summary = mike.press(row["ask"], listed)["action"]["summary"]
    assert row["reference"] in summary and "you don't recognize it" in summary
