"""A customer and a member of staff, each at their own browser."""

import re

from playwright.sync_api import expect

from paysupport.audit.events import Feedback
from paysupport.store.cases import Cases
from tests.web.checks import PHONE, check
from tests.web.colleague import Colleague

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def said(visitor):
    """Every question, staff reply and notice, in order."""
    return visitor.page.locator(".question bdi, .message .prose")


def reply(bank, mike, text):
    [case] = Cases(bank.db).of_customer(mike.sub)
    assert bank.sign_in("agent").post(f"/desk/v1/cases/{case.id}/replies", text=text).status_code == 200


def test_from_i_want_a_person_to_a_reply_and_back(visit, bank):
    mike = visit(viewport=PHONE, timezone_id="America/Toronto").sign_in()
    page, presence = mike.page, mike.page.locator("#presence")
    mike.use("request_human", message="I want a person")
    expect(presence).to_contain_text(re.compile("Waiting for a person Our team is"))

    dana = Colleague.sign_in(visit(), "agent")
    dana.open("person")
    dana["reply"].fill(f"Hello {MARKUP}")
    dana.press("Control+Enter")

    expect(page.locator(".message.staff h2")).to_contain_text(re.compile(r"Dana.*\s[AP]M E[SD]T"))
    expect(page.locator("#announcer")).to_have_text(f"Dana: Hello {MARKUP}")
    expect(mike.box).to_have_attribute("placeholder", "Write to Dana…")
    expect(page.locator("#caution")).not_to_contain_text("automated")
    asked_of_the_model = len(bank.model.requests)
    mike.send(f"Call me after 5pm {MARKUP}")
    expect(mike.answered.nth(1).locator(".answer")).to_have_text("Sent to Dana.")
    dana.look_again()
    expect(dana["messages"]).to_contain_text(f"Call me after 5pm {MARKUP}")
    assert len(bank.model.requests) == asked_of_the_model
    for each in (page, dana.page):
        expect(each.locator("b, [onerror]")).to_have_count(0)
        check(each)

    mike.button("Back to the assistant").click()
    expect(presence).to_contain_text("Your case is with our team")
    expect(mike.use("get_balance", message="My balance?")).to_contain_text("$4,823.50")
    story = ["I want a person", f"Hello {MARKUP}", f"Call me after 5pm {MARKUP}"]
    story += [re.compile("back with the assistant"), "My balance?"]
    expect(said(mike)).to_have_text(story)
    page.reload()
    expect(said(mike)).to_have_text(story)


def test_from_a_dispute_to_its_final_notice(visit, bank):
    mike = visit().sign_in()
    page, notices = mike.page, mike.page.locator(".message.system")
    card = mike.use("propose_dispute", {"reason": "duplicate", "merchant": "doordash"}).locator(".proposal")
    card.locator(".primary:visible").click()
    expect(page.locator("#cases")).to_contain_text(re.compile(r"\$42\.75 payment to Doordash"))

    omar = Colleague.sign_in(visit(), "analyst")
    omar.open("Dispute")
    omar["course"].get_by_role("button", name="credit").click()
    omar.submit()
    bank.execute()
    mike.look_again()
    expect(notices).to_contain_text(["We credited $42.75"])

    mike.button("New conversation").click()
    omar.look_again()
    omar["course"].get_by_role("button", name="Decide").click()
    omar["dialog"].get_by_role("radio").first.check()
    omar["dialog"].get_by_label("Reasons").fill(f"It was charged twice. {MARKUP}")
    omar.submit()
    check(omar.page)

    mike.look_again()
    expect(page.locator("#resolved-cases .unread")).to_be_visible()
    page.locator("#news").get_by_role("button").click()
    entries = page.locator(".timeline li")
    expect(entries).to_contain_text(["$42.75 payment to Doordash", "is filed", "provisional", "is final"])
    expect(entries.filter(has=page.locator(".unread"))).to_contain_text([MARKUP])
    expect(page.locator("#resolved-cases .badge")).to_have_text("Resolved")
    page.set_viewport_size(PHONE)
    check(page)

    link = page.get_by_role("link", name="Go to the conversation")
    elsewhere = visit().sign_in(link.get_attribute("href").replace(mike.home, "", 1))
    link.click()
    for each in (mike, elsewhere):
        expect(each.page.locator(".message")).to_have_text(
            [re.compile("provisional"), re.compile("is final")]
        )
        expect(each.page.locator("b, [onerror]")).to_have_count(0)
    expect(card.locator("h3 .badge")).to_have_text("Resolved")
    expect(card).to_contain_text("is filed as case")
    check(page)


def test_a_person_asked_for_outside_a_conversation_is_found_after_signing_in_again(visit, bank, mike):
    bank.configure(languages=("en", "es"))
    first = visit(locale="es").sign_in()
    first.button("Hablar con una persona").click()
    first.page.get_by_role("dialog").get_by_role("textbox").fill("Llámeme después de las cinco, por favor")
    first.page.locator("#handoff-form > button").click()
    expect(said(first)).to_have_text(["Llámeme después de las cinco, por favor"])
    expect(first.page.locator("#presence")).to_contain_text("Esperando a una persona")
    first.page.close()
    reply(bank, mike, "Con gusto")
    [case] = Cases(bank.db).of_customer(mike.sub)

    later = visit(locale="es", viewport=PHONE).sign_in()
    expect(later.button("Menú, con novedades")).to_be_visible()
    later.page.goto(f"{later.home}?case={case.id}")
    expect(later.page.locator(".timeline li")).to_contain_text(["Usted pidió hablar", "Llámeme", "Con gusto"])
    later.page.get_by_role("link", name="Ir a la conversación").click()

    expect(later.page.locator("#presence")).to_contain_text("Le atiende Dana")
    expect(later.page.locator("#menu-unread")).to_be_hidden()
    check(later.page)


def test_a_complaint_is_a_case_with_a_date_for_its_answer(visitor):
    visitor.use("record_complaint", message="I'm going to report you to the CFPB")
    expect(visitor.page.locator("#cases li")).to_contain_text(re.compile("Complaint.*Answer due"))

    visitor.page.locator("#cases button").click()

    expect(visitor.page.locator(".timeline li").first).to_contain_text("You made a complaint.")
    visitor.page.keyboard.press("Escape")
    expect(visitor.page.locator("#cases button")).to_be_focused()


def test_polling_waits_out_a_429_and_stops_while_hidden_and_once_nothing_is_awaited(visit, bank, mike):
    bank.configure(idle_minutes=60)
    visitor = visit().sign_in()
    page = visitor.page
    page.clock.install()
    polls = visitor.requests_to("/messages")

    def polls_within(seconds):
        before = len(polls)
        page.clock.run_for(seconds * 1000)
        page.evaluate("fetch('openapi.json', {method: 'OPTIONS'}).then(() => {})")  # after any that began
        return len(polls) - before

    visitor.refuse("conversations/*/messages?*", 429, 1, {"Retry-After": "600"}, code="rate_limited")
    with page.expect_response("**/messages?*") as refused:
        visitor.use("request_human")
    refused.value.finished()
    expect(page.locator("#cases li")).to_have_count(1)
    visitor.look_again()
    assert polls_within(300) == 0

    page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
    assert polls_within(900) == 0

    reply(bank, mike, "Hello")
    page.evaluate("delete document.hidden")
    visitor.look_again()
    expect(visitor.button("Back to the assistant")).to_be_visible()
    [case] = Cases(bank.db).of_customer(mike.sub)
    bank.sign_in("agent").post(f"/desk/v1/cases/{case.id}/resolve", reason="Sorted.", version=case.version)
    visitor.look_again()
    expect(said(visitor).last).to_contain_text("is resolved. Sorted.")
    expect(page.locator("#presence")).to_be_hidden()
    expect(page.locator("#resolved-cases .badge")).to_have_text("Resolved")
    assert polls_within(900) == 0


def test_a_turn_from_another_tab_or_whose_reply_was_lost_is_drawn_once_and_in_order(visitor, bank, mike):
    visitor.use("request_human", message="A person, please")
    [case] = Cases(bank.db).of_customer(mike.sub)
    reply(bank, mike, "One")
    mike.ask("Two", conversation_id=case.thread_id)
    reply(bank, mike, "Three")

    visitor.wire.lose_the_next_reply("/v1/chat")
    visitor.send("Four")

    expect(visitor.answered).to_have_count(3)
    expect(said(visitor)).to_have_text(["A person, please", "One", "Two", "Three", "Four"])


def test_a_thumb_is_recorded_and_remembered_and_a_refused_one_is_not_shown(visitor, bank):
    turn = visitor.use("get_balance")
    up, down = (turn.get_by_role("button", name=name, exact=True) for name in ("Helpful", "Not helpful"))
    down.click()
    expect(visitor.page.locator("#announcer")).to_contain_text("Thank you")
    visitor.page.reload()
    expect(down).to_have_attribute("aria-pressed", "true")

    visitor.refuse("conversations/*/feedback", 503, times=1)
    up.click()

    expect(visitor.alert("call us on")).to_be_visible()
    expect(up).to_have_attribute("aria-pressed", "false")
    assert [event.outcome for event in bank.events(Feedback)] == ["unhelpful"]
