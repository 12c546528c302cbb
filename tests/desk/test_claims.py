"""Claims that staff enter, and complaints that were never confirmed."""

import json

import pytest

from paysupport.store.items import delete
from paysupport.store.ledger import account_key
from tests.actions.steps import confirm
from tests.desk.disputes import ACCOUNT


@pytest.fixture
def bank(empty_bank):
    return empty_bank


def filled(staff, **query):
    """As a page would send the form, untouched."""
    return {
        each["name"]: each["value"] for each in staff.get("/claims/form", **query)["fields"] if each["value"]
    }


def queue(staff, **query):
    return staff.get("/cases", **query)["cases"]


def test_a_claim_by_phone_runs_from_its_true_notice_time_and_is_filed_once(bank, lena, agent):
    assert agent.get("/claims/form", who="ACC-NOBODY")["problem"]
    for search in ("shoe", "$200"):
        fields = {
            each["name"]: each for each in agent.get("/claims/form", who=ACCOUNT, search=search)["fields"]
        }
        assert [choice["value"] for choice in fields["payments"]["choices"]] == ["TXN-SHOES"]
    claim = filled(agent, who=ACCOUNT) | {"payments": ["TXN-SHOES"], "reason": "not_recognised"}

    def enter(key=None, **changes):
        return agent.request("POST", "/claims", claim | changes, key=key)

    for time in (
        "2026-03-09T12:00",
        "2026-03-04T12:29",
        "0001-01-01T00:00+23:00",
        "9999-12-31T23:59",
        "soon",
    ):
        assert enter(notified_at=time).status_code == 400, time
    assert enter(customer="someone-else").status_code == enter(payments=["TXN-NONE"]).status_code == 404

    true = {"notified_at": "2026-03-05T09:00", "note": "Card 4111 1111 1111 1111 is in her purse"}
    case = enter("k", **true).json()["case"]
    assert (case["due_on"], enter("k", **true).json()["case"]["id"]) == ("2026-03-19", case["id"])
    assert enter().json()["code"] == "already_disputed"
    assert "claim that you made on Mar" in lena.told(case["id"])
    assert "purse" not in json.dumps(lena.sees(case["id"]))
    assert "4111 1111" not in agent.get(f"/cases/{case['id']}")["history"][0]["note"]
    assert enter(payments=[], reason="missing_deposit", deposit_amount="300").status_code == 200


def test_a_customer_of_an_earlier_release_is_found_by_their_account_too(bank, lena, agent):
    lena.propose("TXN-SHOES")
    bank.db.commit([delete(account_key(ACCOUNT)._replace(sk=f"HOLDER#{lena.caller.sub}"))])
    assert filled(agent, who=ACCOUNT)["customer"] == lena.caller.sub


def test_an_unconfirmed_complaint_is_seen_by_staff_alone_until_it_is_filed(bank, lena, agent):
    listed = lena.caller.use("propose_dispute", {"merchant": "City Cab"})
    [notice] = queue(agent)
    assert (notice["kind"], notice["due_on"]) == ("notice", "2026-03-23")
    assert notice["summary"].startswith("Asked which payment")

    bank.advance(minutes=5)
    proposed = lena.propose("TXN-CAB1", conversation_id=listed["conversation_id"])
    [narrowed] = queue(agent)
    assert (narrowed["id"], narrowed["opened_at"]) == (notice["id"], notice["opened_at"])
    lena.caller.post(f"/v1/actions/{proposed['action']['id']}/cancel")
    both = lena.propose("TXN-CAB1, TXN-SHOES")
    assert [row["id"] for row in queue(agent, kind="notice")] == [notice["id"]]

    assert agent.do(notice["id"], "replies", text="Hello").status_code == 409
    bank.execute()
    assert (bank.case_events, lena.caller.get("/v1/cases").json()["cases"]) == ([], [])
    assert lena.caller.get(f"/v1/cases/{notice['id']}").status_code == 404
    assert json.loads(bank.cli("cases", "list", "--all", "--json").stdout) == []
    assert notice["id"] in bank.cli("cases", "notices", "--json").stdout

    bank.add_customer("joint", ACCOUNT)
    type(lena)(bank, bank.sign_in("joint")).dispute("TXN-CAB1")
    assert agent.get(f"/cases/{notice['id']}")["payments"][0]["id"] == "TXN-SHOES"
    confirm(lena.caller, both)
    assert [row["kind"] for row in queue(agent) + queue(agent, status="resolved")] == ["dispute"] * 2


def test_staff_dismiss_a_notice_or_make_it_a_claim_that_keeps_its_time(bank, lena, agent):
    lena.caller.use("propose_dispute", {"merchant": "Zebra Books"})
    lena.propose("TXN-SOFA")
    lena.caller.use("propose_dispute", {"merchant": "Footwear"})
    idle, left, unmatched = queue(agent)
    bank.advance(days=3)

    assert agent.decide(idle["id"], "dismiss", reason="She meant another bank").status_code == 200
    agent.do(left["id"], "notes", text="Rang her")
    for notice, chosen in [(left, {}), (unmatched, {"payments": ["TXN-SHOES"]})]:
        case = agent.request("POST", "/claims", filled(agent, who=notice["id"]) | chosen).json()["case"]
        assert (case["dispute"]["complained_at"], case["due_on"]) == (notice["opened_at"], "2026-03-23")
    assert [row["kind"] for row in queue(agent)] == ["dispute"] * 2
    assert {row["id"] for row in queue(agent, status="resolved")} == {idle["id"], left["id"]}
    assert "another bank" not in lena.caller.get("/v1/cases").text
