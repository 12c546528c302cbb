"""Actions in the page, from the button to the result."""

import re

import pytest
from playwright.sync_api import expect

from paysupport.store.cases import Cases
from tests.web.checks import PHONE, check

LOCK, UNLOCK = (re.compile(f"^{verb} my debit card") for verb in ("Lock", "Unlock"))


def latest_card(visitor):
    return visitor.page.locator(".proposal").last


def test_a_card_is_locked_from_the_menu_with_no_model_and_is_done_only_when_the_core_says(visitor, bank):
    page, card = visitor.page, latest_card(visitor)
    visitor.button(LOCK).click()
    expect(card.get_by_role("heading")).to_have_text("Lock a cardNot confirmed yet")
    visitor.button("Lock card").click()

    expect(card.get_by_text("It isn't done yet")).to_be_focused()
    expect(page.locator("#cases")).to_contain_text("Lock your debit card")
    page.reload()
    expect(card).to_contain_text("It isn't done yet")
    expect(card.get_by_role("heading")).to_have_text("Lock a cardIn progress")
    check(page)

    bank.execute()

    expect(page.locator("#announcer")).to_contain_text("is now locked")
    expect(page.locator("#wallet .badge")).to_have_text("Locked")
    page.clock.install()
    asked = []
    page.on("request", lambda request: "/v1/actions/" in request.url and asked.append(request))
    page.reload()
    expect(card).to_contain_text("is now locked")
    expect(card.get_by_role("heading")).to_have_text("Lock a cardDone")
    page.clock.run_for(60_000)
    check(page)
    card.get_by_role("button", name="Review my latest card charges").click()
    expect(visitor.answered.nth(1).locator(".payments")).to_be_visible()
    assert len(asked) == 1 and not bank.model.requests


def test_the_page_stops_asking_for_a_result_and_says_that_it_has_none(visit, bank):
    bank.configure(idle_minutes=24 * 60)
    visitor = visit().sign_in()
    page, card = visitor.page, latest_card(visitor)
    page.clock.install()
    visitor.button(LOCK).click()
    visitor.refuse("actions/act_*", 503, times=2)
    visitor.button("Lock card").click()
    expect(card).to_contain_text("In progress")

    for _ in range(200):
        if visitor.button("Check again").is_visible():
            break
        page.clock.fast_forward(30_000)
        page.evaluate("fetch('openapi.json', {method: 'OPTIONS'}).then(() => {})")  # after any that began

    expect(page.locator("#announcer")).to_contain_text("don't count on this being done")
    expect(card).to_contain_text(bank.settings.bank_phone)
    bank.execute()
    visitor.button("Check again").click()
    expect(card.get_by_text("is now locked")).to_be_focused()


def test_an_unlock_waits_for_a_fresh_sign_in_and_then_for_the_customer(visitor, bank, mike):
    card = latest_card(visitor)
    mike.post(f"/v1/actions/{mike.use('lock_card')['action']['id']}/confirm")
    bank.execute()
    bank.advance(minutes=11)
    visitor.page.reload()  # a sign-in by the cookie alone, which is not a recent one
    visitor.button(UNLOCK).click()
    visitor.button("Unlock card").click()
    expect(visitor.alert("please sign in again")).to_be_visible()
    expect(visitor.button("Sign in again")).to_be_focused()

    visitor.page.keyboard.press("Enter")
    visitor.button("mike").click()

    expect(card.get_by_text("Nothing has been done yet")).to_be_focused()
    assert len(Cases(bank.db).of_customer(mike.sub)) == 1
    visitor.button("Unlock card").click()
    expect(card).to_contain_text("In progress")
    bank.execute()
    expect(visitor.page.locator("#wallet .badge")).to_have_text("Active")


def test_an_outdated_proposal_says_why_and_one_for_staff_is_not_shown_as_done(visitor, bank, mike):
    bank.configure(core_actions=())
    card = latest_card(visitor)
    visitor.button(LOCK).click()
    visitor.button("Lock card").click()
    expect(card.get_by_role("heading")).to_have_text("Lock a cardWith our team")
    expect(card).to_contain_text("That isn't done yet")

    card.get_by_role("button", name="Replace my").click()
    expect(visitor.answered).to_have_count(2)
    visitor.refuse("actions/*/confirm", 409, code="action_outdated", detail="That card is closed.")
    card.locator(".primary:visible").click()

    expect(card.get_by_text("That card is closed.")).to_be_focused()
    expect(card.get_by_role("heading")).to_contain_text("Not done")
    expect(card.get_by_role("button")).to_have_count(0)


def test_answers_outlast_a_refusal_and_a_reload_and_a_blank_one_is_not_sent(visit, bank, mike):
    visitor = visit(viewport=PHONE).sign_in()
    page = visitor.page
    turn = visitor.use("propose_dispute", {"reason": "wrong_amount", "merchant": "delta"})
    turn.get_by_label("the right amount").fill("12.50")
    turn.get_by_role("group", name="contacted the merchant").last.get_by_label("Yes").check()
    receipt = turn.get_by_role("group", name="a receipt").last
    for choice in ("No", "Skip"):
        receipt.get_by_label(choice).check()
    turn.get_by_label("anything else").fill("  ")
    visitor.refuse("actions/*/confirm", 400, times=1, code="invalid_request", detail="That is no amount.")
    turn.locator(".primary:visible").click()
    expect(visitor.alert("That is no amount.")).to_be_in_viewport()
    check(page)

    page.reload()
    expect(turn.get_by_label("the right amount")).to_have_value("12.50")
    turn.locator(".primary:visible").click()

    expect(turn.get_by_text("is filed as case")).to_be_focused()
    [case] = Cases(bank.db).of_customer(mike.sub)
    assert case.dispute.answers == {"right_amount": "12.50", "contacted_merchant": "yes"}


def test_a_withdrawal_shows_on_the_card_of_its_dispute(visitor):
    dispute = visitor.use("propose_dispute", {"reason": "duplicate", "merchant": "doordash"})
    dispute.locator(".primary:visible").click()
    expect(dispute).to_contain_text("With our team")

    withdrawal = visitor.use("withdraw_dispute", message="Withdraw my dispute")
    withdrawal.locator(".primary:visible").click()

    expect(withdrawal.locator("h3 .badge")).to_have_text("Done")
    expect(dispute.locator("h3 .badge")).to_have_text("Resolved")
    expect(visitor.page.locator("#cases li")).to_have_count(0)
    expect(visitor.page.locator("#resolved-cases li")).to_have_count(1)
    expect(visitor.page.locator(".message")).to_have_count(0)  # each card tells its own result


@pytest.mark.parametrize(("language", "message"), [("en", "I lost my card"), ("es", "Perdí mi tarjeta")])
def test_a_lost_card_has_the_number_and_the_lock_on_a_phones_first_screen(visit, bank, language, message):
    bank.configure(languages=("en", "es"))
    visitor = visit(viewport=PHONE, locale=language).sign_in()

    turn = visitor.use("request_human", {"reason": "lost_card"}, message)

    expect(turn.locator(".payments")).to_be_attached()
    expect(turn.locator(".call")).to_be_in_viewport(ratio=1)
    expect(turn.get_by_role("button").first).to_have_text(re.compile("Lock|Bloquear"))
    expect(turn.get_by_role("button").first).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("language", ["en", "es"])
def test_confirm_and_what_it_confirms_are_wholly_in_view_on_a_small_phone(visit, bank, language):
    bank.configure(languages=("en", "es"))
    visitor = visit(viewport={"width": 360, "height": 640}).sign_in(f"?language={language}")

    for tool, arguments in (
        ("replace_card", {"reason": "lost"}),
        ("propose_dispute", {"reason": "duplicate", "merchant": "doordash"}),
        ("propose_dispute", {"reason": "wrong_amount", "merchant": "delta"}),
    ):
        turn = visitor.use(tool, arguments)
        expect(turn.locator(".primary:visible")).to_be_in_viewport(ratio=1)
        expect(turn.locator(".proposal blockquote")).to_be_in_viewport(ratio=1)


def test_a_small_phone_says_when_questions_are_below_and_returns_to_the_result(visit):
    visitor = visit(viewport={"width": 360, "height": 640}).sign_in()
    turn = visitor.use(
        "propose_dispute", {"reason": "not_recognised", "merchant": "delta"}, "Delta isn't mine"
    )
    expect(turn.locator("textarea")).not_to_be_in_viewport()

    visitor.button("More ↓").click()

    expect(turn.locator("textarea")).to_be_in_viewport(ratio=1)
    expect(turn.locator(".more-below")).to_be_hidden()
    visitor.button("Confirm").click()
    expect(turn.locator(".outcome")).to_contain_text("CASE-")
    visitor.page.reload()
    expect(turn.locator(".outcome")).to_be_in_viewport()


def test_each_of_several_lost_cards_keeps_its_lock_beside_the_number(visit):
    visitor = visit(viewport=PHONE).sign_in(username="rosa")
    buttons = visitor.use("request_human", {"reason": "lost_card"}, "My wallet was stolen").get_by_role(
        "button"
    )
    expect(buttons.nth(1)).to_be_in_viewport(ratio=1)

    buttons.first.click()

    expect(latest_card(visitor)).to_contain_text("Lock your debit card")
    expect(buttons.nth(1)).to_contain_text("Lock my credit card")


def test_a_lock_waits_for_neither_a_person_nor_a_running_turn(visitor):
    visitor.page.route("**/v1/chat", lambda route: None, times=1)  # never answered
    visitor.send("Hello?")
    visitor.button("Talk to a person").click()
    visitor.page.get_by_label("lost or stolen").check()
    visitor.button("Ask for a person").click()
    lock = visitor.page.get_by_role("dialog").get_by_role("button", name=LOCK)
    expect(lock).to_be_visible()
    check(visitor.page)

    lock.click()

    expect(visitor.button("Lock card")).to_be_in_viewport()
