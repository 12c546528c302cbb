from playwright.sync_api import expect

from paysupport_cli.sandbox.replies import calls
from paysupport_cli.sandbox.scripted import repeat_results
from tests.web.checks import check, tab_to

DOORDASH = {"reason": "duplicate", "merchant": "doordash"}
SMALL_PHONE = {"width": 320, "height": 640}


def test_the_way_in_has_no_violations(visit):
    visitor = visit()
    visitor.page.goto(visitor.home + "?error=access_denied")
    expect(visitor.alert("couldn't sign you in")).to_be_visible()
    check(visitor.page)
    visitor.button("Sign in").click()
    expect(visitor.button("mike")).to_be_visible()
    check(visitor.page)
    visitor.button("mike").click()
    expect(visitor.box).to_be_visible()
    check(visitor.page)


def test_every_card_and_panel_has_no_violations(visitor, bank):
    page = visitor.page
    page.set_viewport_size({"width": 1200, "height": 4000})  # axe weighs contrast only for what is in view
    visitor.use("request_human", {"reason": "fraud"})
    visitor.use("propose_dispute", DOORDASH)
    bank.model.steps.clear()
    every_card = calls(
        ("get_balance", {}),
        ("list_transactions", {"limit": 4}),
        ("summarize_spending", {"period": "last_30_days", "compare_to": "last_year"}),
        ("search_policy", {"query": "how long does a refund take"}),
        ("list_cases", {}),
    )
    bank.model.will(every_card, repeat_results)
    visitor.send("My balance: the last 4 payments, the last 30 days against last year, and refunds")
    visitor.answered.nth(2).get_by_text("How I got this").click()
    expect(visitor.answered.nth(2).locator(".card")).to_have_count(5)
    visitor.refuse("chat", 503, times=1)
    visitor.send("And this?")
    expect(visitor.button("Try again")).to_be_visible()
    check(page)

    page.set_viewport_size(SMALL_PHONE)
    visitor.button("Confirm").click()
    expect(page.get_by_text("is filed as case")).to_be_visible()
    page.route("**/v1/chat", lambda route: None)  # never answered
    visitor.button("Try again").click()
    check(page)
    visitor.button("Menu").click()
    check(page)
    page.keyboard.press("Escape")
    visitor.button("Talk to a person").click()
    check(page)


def test_the_keyboard_is_enough(visit):
    visitor = visit(viewport=SMALL_PHONE)
    page, keyboard = visitor.page, visitor.page.keyboard

    def press(name):
        tab_to(page, visitor.button(name))
        keyboard.press("Enter")

    page.goto(visitor.home)
    press("Sign in")
    press("mike")
    tab_to(page, visitor.box)
    visitor.will_use("propose_dispute", DOORDASH)
    keyboard.type("DoorDash charged twice")
    keyboard.press("Shift+Enter")
    keyboard.type("over")
    expect(visitor.box).to_have_value("DoorDash charged twice\nover")
    keyboard.press("Enter")
    expect(page.locator("#announcer")).to_contain_text("Dispute the $42.75 payment")
    press("Confirm")
    expect(page.get_by_text("is filed as case")).to_be_focused()

    press("Talk to a person")
    expect(page.get_by_role("dialog")).to_be_visible()
    keyboard.press("Escape")
    expect(visitor.button("Talk to a person")).to_be_focused()
    press("Menu")
    press("New conversation")
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(visitor.box).to_be_focused()
