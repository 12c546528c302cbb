"""A session ends in every tab, whether someone signs out or walks away."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.web.checks import check
from tests.web.colleague import Colleague

MINUTE = 60_000


def refresh_tokens(visitor):
    return [reply["refresh_token"] for reply in visitor.wire.replies("/oauth2/token")]


def is_revoked(bank, mike, token):
    form = {"grant_type": "refresh_token", "refresh_token": token, "client_id": bank.cloud.client_id}
    return mike.request("POST", "/sandbox/oauth2/token", data=form).json() == {"error": "invalid_grant"}


def is_asked_who_they_are(visitor):
    visitor.button("Sign in").click()
    expect(visitor.page.get_by_role("heading", name="Choose a")).to_be_visible()


def test_signing_out_ends_every_tab_and_forgets_everything(visit, bank, mike):
    visitor = visit()
    other = visitor.sign_in().another_tab()
    other.box.fill("Private")
    tokens = refresh_tokens(visitor)
    assert [is_revoked(bank, mike, token) for token in tokens] == [False, False]

    with visitor.page.context.expect_event("request", lambda request: "/logout" in request.url):
        visitor.button("Sign out").click()

    for tab in (visitor, other):
        expect(tab.button("Sign in")).to_be_visible()
        expect(tab.alert("You are signed out.")).to_be_visible()
        assert tab.page.evaluate("sessionStorage.length") == 0
    assert [is_revoked(bank, mike, token) for token in tokens] == [True, True]
    is_asked_who_they_are(other)


def test_another_customers_sign_in_ends_the_tabs_of_the_first(visit):
    mikes = visit().sign_in()
    mikes.use("get_balance")
    mikes.page.context.clear_cookies()  # so that the sign-in service asks who it is

    anas = replace(mikes, page=mikes.page.context.new_page()).sign_in(username="ana")

    expect(mikes.alert("You are signed out.")).to_be_visible()
    expect(mikes.answered).to_have_count(0)
    expect(anas.use("get_balance")).to_contain_text("$91,377.25")


def test_signing_out_offline_ends_it_at_once_and_tells_the_bank_later(visit, bank, mike):
    visitor = visit()
    visitor.sign_in().use("get_balance")
    other = visitor.another_tab()
    tokens = refresh_tokens(visitor)
    visitor.page.context.set_offline(True)

    visitor.button("Sign out").click()

    for tab in (visitor, other):
        expect(tab.alert("signed out on this device")).to_be_visible()
        assert "ACC-1001" not in tab.page.content()
    assert not any(token in visitor.stored() for token in tokens)
    visitor.page.context.set_offline(False)
    for tab in (visitor, other):
        expect(tab.button("Sign in")).to_be_visible()
    assert [is_revoked(bank, mike, token) for token in tokens] == [True, True]


def test_a_tab_closed_before_the_bank_heard_leaves_no_way_back_in(visitor):
    context = visitor.page.context
    context.route("**/oauth2/revoke", lambda route: route.abort())
    visitor.button("Sign out").click()
    expect(visitor.alert("signed out on this device")).to_be_visible()
    left, visitor.page = visitor.page, context.new_page()
    left.close()

    with visitor.page.expect_request("**/logout?*"):
        visitor.page.goto(visitor.home, wait_until="commit")

    is_asked_who_they_are(visitor)


def test_a_tab_that_slept_through_a_sign_out_and_a_sign_in_sends_nothing(visitor):
    sent = visitor.requests_to("/v1/chat")

    # A tab hears no `storage` event for its own write, as a frozen one hears none at all.
    visitor.page.evaluate("""() => {
        localStorage.setItem(Object.keys(localStorage).find(key => key.includes(".session.")), "a newer one");
        document.getElementById("message").value = "What is my balance?";
        document.getElementById("composer").requestSubmit();
    }""")

    expect(visitor.button("Sign in")).to_be_visible()
    assert not sent and "a newer one" in visitor.stored()


def test_an_idle_customer_is_warned_may_stay_and_is_then_signed_out_with_their_place_kept(visit):
    visitor = visit()
    page, warning = visitor.page, visitor.page.get_by_role("alertdialog", name="Are you still there?")
    page.clock.install()
    visitor.sign_in().use("get_balance")
    visitor.box.fill("Half a thought")

    for key in ("Enter", "Escape"):
        page.clock.fast_forward(8 * MINUTE)
        expect(warning).to_be_hidden()
        page.clock.fast_forward(MINUTE + 1000)
        expect(visitor.button("Stay signed in")).to_be_focused()
        page.keyboard.press(key)
        expect(visitor.box).to_be_focused()
    page.clock.fast_forward(9 * MINUTE + 1000)
    check(page)
    with page.expect_request("**/oauth2/revoke"):
        page.clock.fast_forward(MINUTE)

    expect(visitor.alert("You were away")).to_be_visible()
    is_asked_who_they_are(visitor)
    visitor.button("mike").click()
    expect(visitor.answered).to_contain_text("$4,823.50")
    expect(visitor.box).to_have_value("Half a thought")


def test_activity_in_one_tab_keeps_the_other_signed_in(visit):
    visitor = visit()
    visitor.page.clock.install()
    other = visitor.sign_in().another_tab()

    for _ in range(2):
        visitor.page.clock.fast_forward(8 * MINUTE)
        other.box.press("a")

    expect(visitor.use("get_balance")).to_contain_text("$4,823.50")


def test_a_page_that_was_left_for_too_long_asks_for_the_password(visit):
    visitor = visit()
    visitor.page.clock.install()
    visitor.sign_in().page.goto(visitor.home + "assets/base.css")
    visitor.page.clock.fast_forward(11 * MINUTE)

    visitor.page.goto(visitor.home)

    is_asked_who_they_are(visitor)


@pytest.mark.parametrize(("how", "draft"), [("signs out", ""), ("walks away", "Half a note")])
def test_the_desks_session_ends_in_every_tab_too(visit, mike, how, draft):
    mike.post("/v1/handoffs", reason="other")
    visitor = visit()
    visitor.page.clock.install()
    dana = Colleague.sign_in(visitor, "agent")
    dana.open("person")
    dana["note"].fill("Half a note")
    other = Colleague(visitor.page.context.new_page())
    other.page.goto(visitor.home + "desk/")
    other["sign-in"].click()
    expect(other.rows).to_have_count(1)

    if how == "signs out":
        other["sign-out"].click()
    else:
        visitor.page.clock.fast_forward(14 * MINUTE + 1000)
        expect(dana["stay"]).to_be_visible()
        visitor.page.clock.fast_forward(MINUTE)

    for tab in (other, dana):
        expect(tab["sign-in"]).to_be_visible()
    assert "Half a note" not in visitor.stored()
    other.page.close()
    dana.page.bring_to_front()
    is_asked_who_they_are(visitor)
    dana.page.locator("button[value=agent]").click()
    dana.open("person")
    expect(dana["note"]).to_have_value(draft)
