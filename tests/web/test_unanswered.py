"""Requests that fail or hang, and what becomes of the customer's words."""

import re

from playwright.sync_api import expect

from paysupport.audit.events import TurnStarted

SECRETS = "My card is 4111 1111 1111 1111, PIN ４８２１, password Summer2026!"
ANY_OF_THEM = re.compile("4111|４８２１|Summer2026")


def hang_once(visitor, path):
    visitor.page.route(f"**/v1/{path}", lambda route: None, times=1)
    return visitor.page.expect_request(f"**/v1/{path}")


def test_whatever_hangs_ends_in_a_message_and_can_be_tried_again(visit):
    visitor = visit()
    page = visitor.page
    page.clock.install()
    sent = visitor.requests_to("/v1/chat")

    def give_up_and_retry():
        page.clock.fast_forward(36_000)
        expect(visitor.alert("taking too long")).to_contain_text("call us on")
        expect(page.locator(".working")).to_have_count(0)
        visitor.button("Try again").click()

    page.goto(visitor.home)
    visitor.button("Sign in").click()
    with hang_once(visitor, "accounts?*"):
        visitor.button("mike").click()
    give_up_and_retry()

    visitor.will_use("request_human")
    with hang_once(visitor, "chat"):
        visitor.send("A person, please")
    give_up_and_retry()
    expect(visitor.answered).to_have_count(1)
    assert len({request.headers["idempotency-key"] for request in sent}) == 1

    visitor.button("New conversation").click()
    with hang_once(visitor, "conversations/*"):
        page.locator("#conversations button").click()
    give_up_and_retry()
    expect(visitor.answered).to_have_count(1)

    with hang_once(visitor, "cases/*"):
        page.locator("#cases button").click()
    give_up_and_retry()
    expect(page.locator(".timeline li").first).to_contain_text("You asked to talk to a person")


def test_failed_messages_outlast_later_ones_and_go_to_their_own_conversation(visitor, bank):
    visitor.use("get_balance", message="First")
    visitor.refuse("chat", 503, times=3)
    for count, message in enumerate(("Second", "Third", "Never mind"), 1):
        visitor.send(message)
        expect(visitor.unanswered).to_have_count(count)
    visitor.use("get_balance", message="Fourth")
    visitor.unanswered.last.get_by_role("button", name="Remove").click()
    visitor.button("New conversation").click()
    visitor.page.reload()
    expect(visitor.unanswered.locator("bdi")).to_have_text(["Second", "Third"])

    for count in (3, 4):
        visitor.will_use("get_balance")
        visitor.button("Try again").click()
        expect(visitor.answered).to_have_count(count)

    expect(visitor.page.locator(".question bdi")).to_have_text(["First", "Fourth", "Second", "Third"])
    assert len(bank.events(TurnStarted)) == 4


def test_a_typed_secret_is_neither_shown_nor_stored_at_any_stage(visitor):
    page, held = visitor.page, []

    def is_nowhere():
        assert not ANY_OF_THEM.search(page.content() + visitor.box.input_value() + visitor.stored())

    page.route("**/v1/chat", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/chat"):
        visitor.send(SECRETS)
    expect(page.locator(".question")).to_contain_text("My card is •••")
    is_nowhere()
    held[0].abort()
    expect(visitor.button("Try again")).to_be_visible()
    is_nowhere()
    page.reload()
    expect(visitor.unanswered).to_have_count(1)
    is_nowhere()

    visitor.will_use("get_balance")
    visitor.button("Try again").click()

    expect(visitor.answered).to_have_count(1)
    assert [sent.json["message"] for sent in visitor.wire.requests("/v1/chat")] == [SECRETS]
    is_nowhere()
