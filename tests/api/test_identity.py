"""Who gets in, and what is refused before any model call."""

import time

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from moto.cognitoidp.models import cognitoidp_backends
from msgspec.structs import replace

from paysupport.audit.events import Refused
from paysupport.bank.customers import Link
from paysupport.store.customers import Customers
from paysupport_cli.sandbox.gateway import proxy_event
from tests.harness import Caller


def signed_by_the_pool(bank, token_use="id", client=None, expires_in=3600):
    pool = cognitoidp_backends["123456789012"]["us-east-1"].user_pools[bank.cloud.user_pool_id]
    return pool.create_jwt(client or bank.cloud.client_id, "mike", token_use, expires_in)[0]


def forged(bank, algorithm):
    claims = jwt.decode(signed_by_the_pool(bank), options={"verify_signature": False})
    key = {"RS256": rsa.generate_private_key(65537, 2048), "HS256": "k" * 32, "none": None}[algorithm]
    return jwt.encode(claims | {"exp": time.time() + 60}, key, algorithm)


def assert_refused(bank, response, status, code):
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response.headers["Content-Type"] == "application/problem+json"
    assert response.json()["detail"]
    assert bank.model.requests == []


def test_each_bad_token_gets_its_own_refusal(bank):
    for token, code in [
        (None, "missing_token"),
        ("not.a.token", "invalid_token"),
        (forged(bank, "RS256"), "invalid_token"),
        (forged(bank, "HS256"), "invalid_token"),
        (forged(bank, "none"), "invalid_token"),
        (signed_by_the_pool(bank, token_use="access"), "invalid_token"),
        (signed_by_the_pool(bank, expires_in=-5), "expired_token"),
        (signed_by_the_pool(bank, client="another-app"), "wrong_client"),
    ]:
        assert_refused(bank, Caller(bank, token).send(), 401, code)


def test_the_handler_does_not_rely_on_the_gateway_alone(bank, mike):
    other_pool = bank.users.claims(mike.token) | {"iss": "https://cognito-idp.us-east-1.amazonaws.com/other"}
    for claims in (None, other_pool):
        assert bank.function.invoke(proxy_event("GET", "/v1/accounts", claims))["statusCode"] == 401


def test_no_claim_but_the_sub_decides_the_account(bank, mike):
    claims = bank.users.claims(mike.token) | {"custom:account_id": "ACC-2002", "cognito:username": "ana"}
    body = bank.function.invoke(proxy_event("GET", "/v1/accounts", claims))["body"]
    assert "ACC-1001" in body
    assert "ACC-2002" not in body


def test_accounts_are_listed_with_the_default_first(mike):
    assert mike.get("/v1/accounts").json()["accounts"] == [
        {"id": "ACC-1001", "name": "Everyday Checking", "kind": "checking", "currency": "USD"},
        {"id": "ACC-1002", "name": "Rainy Day Savings", "kind": "savings", "currency": "USD"},
    ]


def test_an_unlinked_user_is_refused_and_the_refusal_is_audited(bank):
    newcomer = bank.add_customer("newcomer")
    assert_refused(bank, newcomer.send(), 403, "customer_not_linked")
    [record] = bank.records(kind=Refused)
    assert (record.actor, record.event.outcome) == (newcomer.sub, "customer_not_linked")


def test_disabling_takes_effect_with_a_live_token(bank, mike):
    Customers(bank.db).change(mike.sub, lambda customer: replace(customer, disabled=True))
    assert_refused(bank, mike.send(), 403, "customer_disabled")


def test_unlinking_takes_the_accounts_history_with_it(bank, mike):
    turn = mike.use("propose_dispute", {"reason": "duplicate"}, "Charged twice", key="k")
    mike.post("/v1/handoffs")
    Customers(bank.db).change(mike.sub, lambda c: c.with_link("ACC-1001", Link(False, bank.now())))
    assert mike.get("/v1/conversations").json()["conversations"] == []
    assert mike.get("/v1/cases").json()["cases"] == []
    for response in (
        mike.get(f"/v1/conversations/{turn['conversation_id']}"),
        mike.send(conversation_id=turn["conversation_id"]),
        mike.send("Charged twice", key="k"),
        mike.post(f"/v1/actions/{turn['action']['id']}/confirm"),
    ):
        assert response.status_code == 404


def test_another_customers_things_look_like_missing_ones(bank, mike, ana):
    turn = mike.use("propose_dispute", {"reason": "duplicate"})
    bank.model.requests.clear()
    for theirs, request in [
        ("ACC-1001", lambda id: ana.send(account_id=id)),
        ("ACC-1001", lambda id: ana.post("/v1/handoffs", account_id=id)),
        (turn["conversation_id"], lambda id: ana.send(conversation_id=id)),
        (turn["conversation_id"], lambda id: ana.get(f"/v1/conversations/{id}")),
        (turn["conversation_id"], lambda id: ana.post("/v1/handoffs", conversation_id=id)),
        (turn["action"]["id"], lambda id: ana.post(f"/v1/actions/{id}/confirm")),
        (turn["action"]["id"], lambda id: ana.post(f"/v1/actions/{id}/cancel")),
    ]:
        refused, missing = request(theirs), request("nothing")
        assert_refused(bank, refused, 404, "not_found")
        assert refused.json()["detail"] == missing.json()["detail"]


def test_each_bad_body_gets_its_own_refusal(bank, mike):
    for body, status, code in [
        (b"{not json", 400, "invalid_json"),
        (b'{"message": "\\ud800"}', 400, "invalid_json"),
        (b"[" * 5_000, 400, "invalid_request"),
        (b"", 400, "invalid_request"),
        (b'{"message": 7}', 400, "invalid_request"),
        (b'{"message": "Hi", "conversationId": "x"}', 400, "invalid_request"),
        (b'{"message": ""}', 400, "blank_message"),
        (b'{"message": " \\n\\u200b\\u00a0"}', 400, "blank_message"),
        (b'{"message": "%s"}' % (b"a" * 2_001), 400, "message_too_long"),
        (b" " * 40_000, 413, "body_too_large"),
    ]:
        assert_refused(bank, mike.request("POST", "/v1/chat", content=body), status, code)
