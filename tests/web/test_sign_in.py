from dataclasses import replace

import httpx
import msgspec
import pytest
from playwright.sync_api import expect

from paysupport.store.customers import Customers
from paysupport_cli.sandbox.gateway import Function, gateway_app

EXPIRED = {"status": 401, "message": "The incoming token has expired"}


def test_signs_in_and_chats_under_a_stage_path(visit):
    """It leaves from `/prod` and comes back to `/prod/`, so the page loads at both."""
    visitor = visit("/prod")
    visitor.sign_in(url=visitor.home.removesuffix("/"))

    assert visitor.page.url == visitor.home
    expect(visitor.use("get_balance").locator(".balance")).to_contain_text("$4,823.50")


def test_signs_in_at_another_origin_as_on_aws(visit, bank):
    visitor = visit()
    login_url = visitor.home.replace("127.0.0.1", "localhost") + "sandbox"
    settings = msgspec.structs.replace(bank.services.settings, login_url=login_url)
    bank.gateway = gateway_app(Function(replace(bank.services, settings=settings)), bank.users)
    exchanges = visitor.requests_to("/oauth2/token")

    visitor.sign_in()

    assert [request.url for request in exchanges] == [f"{login_url}/oauth2/token"]


@pytest.mark.parametrize("forged", ["state", "verifier"])
def test_a_reply_to_another_sign_in_is_refused(visit, forged):
    visitor = visit()
    visitor.page.goto(visitor.home)
    visitor.button("Sign in").click()
    expect(visitor.page.get_by_text("fictional")).to_be_visible()
    other = {"state": "other"} if forged == "state" else {"code_challenge": "x" * 43}
    picked = httpx.post(
        httpx.URL(visitor.page.url).copy_merge_params(other), data={"username": "ana"}, trust_env=False
    )

    visitor.page.goto(picked.headers["Location"])

    expect(visitor.alert("couldn't sign you in")).to_be_visible()
    assert visitor.page.url == visitor.home


def test_a_reload_keeps_the_place_but_stores_no_token_and_no_words(visit):
    visitor = visit()
    visitor.sign_in().use("get_balance")
    visitor.box.fill("Half a thought")
    [tokens] = visitor.wire.replies("/oauth2/token")
    visitor.page.reload()

    expect(visitor.answered).to_contain_text("$4,823.50")
    expect(visitor.box).to_have_value("Half a thought")
    visitor.page.goto(visitor.home + "assets/base.css")
    stored = visitor.stored()
    assert "paysupport.1.place" in stored and "Half a thought" not in stored
    assert tokens["id_token"][:16] not in stored and tokens["refresh_token"] not in stored


def test_an_expired_token_is_renewed_unnoticed(visitor):
    visitor.refuse("chat", times=1, **EXPIRED)

    expect(visitor.use("get_balance")).to_contain_text("$4,823.50")
    grants = [sent.form["grant_type"] for sent in visitor.wire.requests("/oauth2/token")]
    assert grants == ["authorization_code", "refresh_token"]


@pytest.mark.parametrize(("returning", "kept"), [("mike", ["Where is my refund?"]), ("ana", [])])
def test_an_expired_session_keeps_the_message_for_its_author_alone(visitor, bank, returning, kept):
    bank.advance(days=1)
    visitor.refuse("chat", times=1, **EXPIRED)
    visitor.send("Where is my refund?")
    expect(visitor.alert("session has expired")).to_be_visible()
    expect(visitor.box).to_be_hidden()

    visitor.button("Sign in").click()
    visitor.button(returning).click()

    expect(visitor.page.locator("#customer")).to_have_text(returning)
    expect(visitor.unanswered.locator("bdi")).to_have_text(kept)


def test_back_after_signing_in_shows_no_error(visit):
    visitor = visit()
    visitor.page.goto(visitor.home)
    for name in ("Sign in", "mike"):
        visitor.button(name).click()
    expect(visitor.box).to_be_visible()

    with visitor.page.expect_request("**/oauth2/token"):
        visitor.page.evaluate("history.back()")

    expect(visitor.box).to_be_visible()
    expect(visitor.page.get_by_role("alert")).to_have_count(0)


def test_a_browser_fetches_the_pages_files_once(visit):
    visitor = visit()
    visitor.page.context.unroute_all()  # any route turns the cache off

    visitor.sign_in()  # which loads the page twice

    asked = [sent.path for sent in visitor.wire.requests("") if "v" in sent.args]
    assert sorted(asked) == ["/assets/logo.svg", "/assets/main.css", "/assets/main.js"]


def test_a_sign_in_service_that_hangs_is_given_up_on(visit):
    visitor = visit()
    visitor.page.clock.install()
    visitor.page.route("**/oauth2/token", lambda route: None)  # never answered
    visitor.page.goto(visitor.home)
    visitor.button("Sign in").click()
    with visitor.page.expect_request("**/oauth2/token"):
        visitor.button("mike").click()

    visitor.page.clock.fast_forward(36_000)

    expect(visitor.alert("couldn't sign you in")).to_be_visible()
    expect(visitor.button("Sign in")).to_be_focused()


def test_a_customer_who_is_switched_off_gets_the_phone_number(visitor, bank, mike):
    Customers(bank.db).change(mike.sub, lambda customer: msgspec.structs.replace(customer, disabled=True))
    visitor.send("Hello")

    expect(visitor.alert("switched off")).to_contain_text(bank.settings.bank_phone)
    expect(visitor.button("Sign out")).to_be_focused()
