"""The desk page."""

from datetime import timedelta

from playwright.sync_api import expect

from paysupport.store.cases import Cases
from tests.actions.steps import confirm, press
from tests.harness import Caller
from tests.web.checks import PHONE, check
from tests.web.colleague import Colleague

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def test_the_desk_has_the_chat_pages_policy(empty_bank):
    desk, chat = (Caller(empty_bank, None).get(path).headers for path in ("/desk", "/"))

    assert desk["Content-Security-Policy"] == chat["Content-Security-Policy"]


def test_staff_who_cross_lose_nothing_that_they_typed(visit, bank, mike):
    mike.use("request_human", message=f"I want a person {MARKUP}")
    [case] = Cases(bank.db).of_customer(mike.sub)
    path, omar = f"/desk/v1/cases/{case.id}", bank.sign_in("analyst")
    visitor = visit(stage="/prod")
    dana = Colleague.sign_in(visitor, "agent", f"desk#{case.id}")
    expect(dana["messages"]).to_contain_text(MARKUP)
    expect(dana["to-report"]).to_be_hidden()
    expect(dana.button("Assign")).to_be_hidden()

    dana.press("e")
    dana.page.keyboard.type("jk: settled")
    omar.post(f"{path}/notes", text=f"Wait {MARKUP}")
    dana.press("Control+Enter")
    expect(dana["dialog"].get_by_role("alert")).to_contain_text("Omar added a note")
    expect(dana["dialog"].get_by_role("textbox")).to_have_value("jk: settled")
    expect(dana["history"]).to_contain_text(MARKUP)
    check(dana.page)

    dana.press("Escape", "r")
    dana.page.keyboard.type("take note?")
    omar.post(f"{path}/take")
    dana.look_again()
    expect(dana.rows).to_contain_text(["With Omar"])
    expect(dana["reply-barred"]).to_contain_text("Omar has this case")
    expect(dana["reply"]).to_be_focused()
    dana.press("Control+Enter")
    expect(dana["reply-form"].get_by_role("alert")).to_contain_text(f"Omar has {case.id}")
    expect(dana.button("Resolve")).to_be_hidden()

    dana.page.reload()
    expect(dana["reply"]).to_have_value("take note?")

    visitor.wire.lose_the_next_reply("/notes")
    dana["note"].fill("Once only")
    dana.press("Control+Enter")
    expect(dana["note-form"].get_by_role("alert")).to_contain_text("cannot be reached")
    dana.press("Control+Enter")
    expect(dana["note"]).to_have_value("")
    expect(dana["history"].get_by_text("Once only")).to_have_count(1)
    expect(dana["messages"]).not_to_contain_text("Once only")
    expect(dana.page.locator("b, [onerror]")).to_have_count(0)
    dana.page.set_viewport_size(PHONE)
    check(dana.page)


def test_a_supervisor_works_the_queue_by_keyboard(visit, bank, mike):
    mike.post("/v1/handoffs", reason="other")
    bank.sign_in("sam").post("/v1/handoffs", reason="lost_card")
    visitor = visit()
    priya = Colleague.sign_in(visitor, "supervisor")
    expect(priya.rows).to_have_count(2)
    expect(priya.rows.first).to_contain_text("Urgent")

    priya.press("j", "j")
    held = priya.rows.last.element_handle()
    bank.sign_in("ana").post("/v1/handoffs", reason="fraud")
    priya.look_again()
    expect(priya.rows).to_have_count(3)
    assert held.evaluate("node => node === document.activeElement")

    priya.press("Enter")
    expect(priya["case-title"]).to_be_focused()
    priya.press("a")
    priya["dialog"].get_by_label("Dana").check()
    priya.submit()
    expect(priya["history"]).to_contain_text("Priya gave the case to Dana")

    visitor.wire.page_sizes["/v1/cases$"] = 2
    priya.look_again()
    priya.button("Next").click()
    expect(priya.rows).to_contain_text(["With Dana"])
    expect(priya.rows).to_have_count(1)
    priya.press("/")
    priya.page.keyboard.type("ACC-2002")
    priya.press("Enter")
    expect(priya.rows).to_have_count(1)
    expect(priya.rows).to_be_focused()
    priya.press("?")
    expect(priya["help"]).to_be_visible()
    check(priya.page)
    priya.press("Escape")

    asked = []
    priya.page.on("request", lambda request: asked.append(request.url))
    priya.page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    priya.look_again()
    priya.page.evaluate("fetch('openapi.json')")
    assert [url.rpartition("/")[2] for url in asked] == ["openapi.json"]


def test_a_request_says_why_it_is_with_staff_though_its_conversation_is_gone(visit, bank, mike):
    bank.configure(core_actions=())
    turn = press(mike, "lock_card")
    confirm(mike, turn)
    [case] = Cases(bank.db).of_customer(mike.sub)
    visitor = visit()
    visitor.refuse("cases/*/messages?*", 200, messages=[], more=False, version=case.version)

    dana = Colleague.sign_in(visitor, "agent", f"desk/#{case.id}")

    expect(dana["order"]).to_contain_text("No core is connected")
    expect(dana["messages"]).to_contain_text(case.transcript[-1].question)


def test_a_requests_dates_are_spelled_like_the_desks_others(visit, bank, mike):
    bank.configure(core_actions=())
    first, last = (bank.now().date() + timedelta(days=days) for days in (10, 20))
    message = f"I am going to Portugal from {first:%B} {first.day} to {last:%B} {last.day}"
    confirm(mike, mike.use("travel_notice", {"places": "Portugal"}, message))
    [case] = Cases(bank.db).of_customer(mike.sub)

    dana = Colleague.sign_in(visit(), "agent", f"desk/#{case.id}")

    expect(dana["order"].get_by_text(f"{last:%b} {last.day}, {last.year}", exact=True)).to_be_visible()


def test_a_claim_by_phone_keeps_its_true_notice_time(visit, bank, mike):
    told_at = (bank.now() - timedelta(days=1)).astimezone(bank.settings.zone).replace(second=0, microsecond=0)
    dana = Colleague.sign_in(visit(), "agent")
    form = dana["dialog"]

    dana.press("c")
    form.get_by_label("Account, customer id").fill("ACC-1001")
    form.get_by_label("Merchant").fill("delta")
    dana.press("Enter")
    form.get_by_role("checkbox", name="Delta").first.check()
    form.get_by_label("first told the bank").fill(f"{told_at:%Y-%m-%dT%H:%M}")
    form.get_by_label("Something else").check()
    form.get_by_label("Merchant").fill("no such shop")
    dana.button("Find").click()
    expect(form.get_by_role("alert").first).to_contain_text("No payment fits")
    check(dana.page)
    dana.submit()

    expect(dana["payments"].locator(".subject")).to_contain_text("delta", ignore_case=True)
    expect(dana["course"]).to_contain_text("For a colleague")
    expect(dana["course"].get_by_role("button")).to_have_count(0)
    [case] = Cases(bank.db).of_customer(mike.sub)
    assert case.dispute.complained_at == told_at
