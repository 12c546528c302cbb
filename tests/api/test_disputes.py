"""The model proposes, and the customer confirms."""

import random
from datetime import UTC, date, datetime

import pytest

from paysupport.audit.events import DisputeDecided
from paysupport.bank.ledger import Transaction
from paysupport.bank.money import Money
from paysupport.store.cases import Cases
from paysupport_cli.sandbox.replies import calls, says
from tests.harness import at_once, aws_error

DOUBLE_CHARGE = {"reason": "duplicate"}


def decide(caller, turn, decision="confirm"):
    return caller.post(f"/v1/actions/{turn['action']['id']}/{decision}")


def cases_of(caller):
    return Cases(caller.bank.db).of_customer(caller.sub)


@pytest.mark.usefixtures("either_mode")
def test_a_proposal_files_nothing_until_it_is_confirmed(bank, mike):
    bank.model.will(calls(("propose_dispute", DOUBLE_CHARGE)), says("I've filed it."))
    turn = mike.ask("I was charged twice")
    assert "$42.75" in turn["action"]["summary"]
    assert "Nothing is filed yet" in turn["answer"]
    assert cases_of(mike) == []

    filed = decide(mike, turn).json()
    [case] = cases_of(mike)
    assert (filed["case"]["id"], filed["action"]["state"]) == (case.id, "confirmed")
    assert decide(mike, turn).json() == filed
    [record] = bank.records(turn["conversation_id"], DisputeDecided)
    assert (record.event.case_id, record.event.reply) == (case.id, filed["answer"])
    history = mike.get(f"/v1/conversations/{turn['conversation_id']}").json()
    assert history["turns"][0]["action"]["state"] == "confirmed"

    bank.model.steps.clear()
    assert case.id in mike.use("list_cases")["answer"]
    assert case.id in mike.use("list_cases", account_id="ACC-1002")["answer"]  # found from any account


@pytest.mark.parametrize("agreement", ["yes", "Yes, please!", "ok go ahead", "confirm"])
def test_a_typed_yes_shows_the_proposal_again(bank, mike, agreement):
    turn = mike.use("propose_dispute", DOUBLE_CHARGE)
    again = mike.ask(agreement, conversation_id=turn["conversation_id"])
    assert (again["action"], again["rounds"]) == (turn["action"], 0)
    assert "Nothing is filed yet" in again["answer"]
    assert cases_of(mike) == []


def test_without_a_unique_match_it_lists_numbered_candidates(mike):
    turn = mike.use("propose_dispute", {"reason": "not_recognised"})
    candidates = turn["sources"][0]["result"]["candidates"]
    assert "action" not in turn
    assert f"({candidates[1]['reference']})\n3. " in turn["answer"]
    assert {(c["direction"], c["status"]) for c in candidates} <= {("out", "posted"), ("out", "pending")}


def test_a_declined_payment_or_another_customers_cannot_be_proposed(mike, ana):
    declined = mike.use("get_payment_status", {"status": "declined"})["sources"][0]["result"]["payments"][0]
    dispute = {"reason": "not_recognised", "reference": declined["reference"]}
    for caller, words in [(mike, "no charge to dispute"), (ana, "I found no")]:
        turn = caller.use("propose_dispute", dispute)
        assert words in turn["answer"]
        assert "action" not in turn


def test_a_payment_has_one_open_dispute_at_most(bank, mike):
    first, second = (mike.use("propose_dispute", DOUBLE_CHARGE) for _ in range(2))
    case_id = decide(mike, first).json()["case"]["id"]
    assert decide(mike, second).json()["code"] == "already_disputed"
    assert (
        f"already has an open dispute, case {case_id}" in mike.use("propose_dispute", DOUBLE_CHARGE)["answer"]
    )

    bank.cli("cases", "resolve", case_id)
    assert "action" in mike.use("propose_dispute", DOUBLE_CHARGE)


def test_a_corrected_reason_replaces_the_first_proposal(bank, mike):
    first = mike.use("propose_dispute", {"reason": "wrong_amount", "merchant": "delta"})
    same = {"conversation_id": first["conversation_id"]}
    mike.use("get_balance", **same)
    unrelated = mike.use("propose_dispute", DOUBLE_CHARGE, **same)
    second = mike.use("propose_dispute", {"reason": "not_recognised", "merchant": "delta"}, **same)

    for decision in ("confirm", "cancel"):
        assert "has replaced this one" in decide(mike, first, decision).json()["detail"]
    assert [decide(mike, turn).status_code for turn in (second, unrelated)] == [200, 200]
    assert {case.reason for case in cases_of(mike)} == {"not_recognised", "duplicate"}
    assert sorted(event.outcome for event in bank.events(DisputeDecided)) == [*["confirmed"] * 2, "replaced"]
    assert "replaced" in bank.cli("audit", "show", first["conversation_id"]).stdout


def test_cancelling_does_not_say_that_nothing_was_filed_when_something_was(mike):
    clicked, typed, filed = (mike.use("propose_dispute", DOUBLE_CHARGE) for _ in range(3))
    decide(mike, filed)
    assert "has an open dispute" in decide(mike, clicked, "cancel").json()["detail"]
    assert "has an open dispute" in mike.ask("no", conversation_id=typed["conversation_id"])["answer"]
    assert decide(mike, clicked).json()["code"] == "action_cancelled"


def test_a_decision_is_final_and_a_proposal_expires(bank, mike):
    cancelled, expired, confirmed = (mike.use("propose_dispute", DOUBLE_CHARGE) for _ in range(3))
    assert [decide(mike, cancelled, "cancel").status_code for _ in range(2)] == [200, 200]
    assert decide(mike, cancelled).json()["code"] == "action_cancelled"
    decide(mike, confirmed)
    assert decide(mike, confirmed, "cancel").json()["code"] == "action_confirmed"
    bank.advance(minutes=bank.settings.proposal_minutes)
    assert decide(mike, expired).json()["code"] == "action_expired"
    assert decide(mike, confirmed).status_code == 200
    assert len(cases_of(mike)) == 1


def test_twenty_racing_confirms_with_conflicts_file_one_case(bank, mike):
    turn, rng, injected = mike.use("propose_dispute", DOUBLE_CHARGE), random.Random(20), []

    def conflict(**_):
        if injected and (len(injected) >= 30 or rng.random() > 0.5):  # or the first could win with no race
            return None
        injected.append(1)
        return aws_error(
            "TransactionCanceledException", CancellationReasons=[{"Code": "TransactionConflict"}]
        )

    bank.db.client.meta.events.register("before-call.dynamodb.TransactWriteItems", conflict)
    responses = at_once(*[lambda: decide(mike, turn)] * 20)
    [case] = cases_of(mike)
    assert injected
    assert {(r.status_code, r.json()["case"]["id"]) for r in responses} == {(200, case.id)}
    assert len(bank.records(kind=DisputeDecided)) == 1


@pytest.fixture
def kim(empty_bank):
    """On the evening before Thanksgiving in New York, which is already the next day in UTC."""
    empty_bank.travel_to(datetime(2026, 11, 26, 2, tzinfo=UTC))
    empty_bank.write(
        Transaction(account_id="A", id=id, date=day, amount=Money(-500, "USD"), description="SHOP", kind=kind)
        for id, day, kind in [
            ("CARD", date(2026, 11, 20), "card"),
            ("DEBIT", date(2026, 9, 1), "direct_debit"),
            ("OLD", date(2026, 8, 31), "direct_debit"),
        ]
    )
    return empty_bank.add_customer("kim", "A")


@pytest.mark.parametrize(
    ("reference", "resolution_due", "late"),
    [("CARD", date(2027, 2, 23), False), ("DEBIT", date(2027, 1, 9), False), ("OLD", date(2027, 1, 9), True)],
)
def test_deadlines_follow_regulation_e_and_a_late_notice_is_still_filed(kim, reference, resolution_due, late):
    decide(kim, kim.use("propose_dispute", {"reason": "wrong_amount", "reference": reference}))
    [case] = cases_of(kim)
    assert (case.dispute.decision_due, case.dispute.resolution_due) == (date(2026, 12, 10), resolution_due)
    assert case.dispute.late_notice is late


def test_the_case_keeps_the_time_of_the_first_complaint(kim):
    vague = kim.use("propose_dispute", {"reason": "not_recognised"})
    chosen = {"reason": "not_recognised", "reference": "CARD"}
    kim.bank.advance(days=2)
    kim.use("propose_dispute", chosen, conversation_id=vague["conversation_id"])  # and left to expire
    kim.bank.advance(days=2)
    decide(kim, kim.use("propose_dispute", chosen))
    [case] = cases_of(kim)
    assert case.dispute.complained_at == datetime.fromisoformat(vague["at"])
    assert case.dispute.decision_due == date(2026, 12, 10)


def test_a_typed_no_drops_the_proposal(mike):
    turn = mike.use("propose_dispute", DOUBLE_CHARGE)
    assert (
        "Nothing was filed" in mike.ask("No, cancel that", conversation_id=turn["conversation_id"])["answer"]
    )
    assert decide(mike, turn).json()["code"] == "action_cancelled"


@pytest.mark.usefixtures("either_mode")
def test_a_model_cannot_leave_the_customer_thinking_that_it_was_filed(bank, mike):
    turn = mike.use("propose_dispute", DOUBLE_CHARGE)
    bank.model.will(says("Thanks for confirming."))
    vague = mike.ask("Sounds like a plan", conversation_id=turn["conversation_id"])
    assert ("Nothing is filed yet" in vague["answer"], vague["action"]) == (True, turn["action"])
    bank.advance(hours=1)
    assert (
        "expired, and nothing was filed" in mike.ask("yes", conversation_id=turn["conversation_id"])["answer"]
    )


def test_the_case_holds_the_customers_words_and_promises_no_date_in_the_past(bank, mike):
    mike.use("propose_dispute", DOUBLE_CHARGE)
    bank.advance(days=25)
    filed = decide(mike, mike.use("propose_dispute", DOUBLE_CHARGE, message="I was charged twice")).json()
    assert "front of our queue" in filed["answer"]
    assert [exchange.question for exchange in cases_of(mike)[0].transcript] == ["I was charged twice"]
