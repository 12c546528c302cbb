"""Buttons and rows that ask a question."""

import pytest
from playwright.sync_api import expect

from paysupport.audit.events import TurnStarted
from tests.web.checks import PHONE, check, tab_to

LAST_MONTH = {"period": "last_month"}
BALANCE = {"label": "What is my balance?", "lookup": {"tool": "get_balance", "arguments": {}}}


def references(turn):
    return [text.strip() for text in turn.locator("tbody").get_by_text("TXN-").all_inner_texts()]


@pytest.fixture
def suggested(visitor):
    """A turn that ends in a button with a lookup, and one without."""
    visitor.alter_replies(lambda reply: reply | {"suggestions": [BALANCE, {"label": "Dispute it"}]})
    turn = visitor.use("list_cases")
    visitor.wire.changes.clear()
    visitor.bank.model.steps.clear()
    return turn


def test_more_continues_a_list_with_no_model(visitor, bank):
    first = visitor.use("list_transactions", LAST_MONTH)
    asked = len(bank.model.requests)

    first.locator(".more").click()

    expect(visitor.answered).to_have_count(2)
    following = references(visitor.answered.last)
    assert following and not set(following) & set(references(first))
    assert len(bank.model.requests) == asked


@pytest.mark.parametrize("how", ["tap", "keyboard"])
def test_a_row_asks_about_its_payment(visit, browser, how):
    if how == "tap" and browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot tap in an ordinary Firefox")
    visitor = visit(viewport=PHONE, has_touch=how == "tap").sign_in()
    listed = visitor.use("list_transactions")
    row = listed.locator("tbody tr").nth(2)
    check(visitor.page)

    if how == "tap":
        row.locator(".amount").tap()
    else:
        tab_to(visitor.page, row.get_by_role("button"))
        visitor.page.keyboard.press("Enter")

    expect(visitor.answered).to_have_count(2)
    assert references(visitor.answered.last) == [references(listed)[2]]


def test_selecting_a_reference_to_copy_asks_nothing(visitor):
    box = visitor.use("list_transactions").locator("tbody").get_by_text("TXN-").first.bounding_box()
    mouse, middle = visitor.page.mouse, box["y"] + box["height"] / 2

    mouse.move(box["x"] + 1, middle)
    mouse.down()
    mouse.move(box["x"] + box["width"] - 1, middle)
    mouse.up()

    assert "XN-" in visitor.page.evaluate("String(getSelection())")
    assert visitor.page.get_by_role("article").count() == 1


def test_only_the_latest_answer_offers_next_questions(visitor):
    visitor.use("get_balance")
    latest = visitor.use("summarize_spending", LAST_MONTH)
    offered = visitor.page.get_by_role("group", name="Questions you could ask next")
    expect(offered).to_have_count(1)
    question = offered.get_by_role("button").first
    label = question.inner_text()

    question.click()

    expect(visitor.answered.nth(2).locator(".question")).to_contain_text(label)
    expect(latest.locator(".next")).to_be_hidden()
    expect(visitor.box).to_be_focused()


def test_a_button_without_a_lookup_sends_only_its_words(visitor, suggested):
    visitor.will_use("list_cases")
    visitor.button("Dispute it").click()

    expect(visitor.answered).to_have_count(2)
    sent = visitor.wire.requests("/v1/chat")[-1].json
    assert sent["message"] == "Dispute it" and "lookup" not in sent


@pytest.mark.parametrize("reloaded", [False, True])
def test_a_retry_sends_the_same_lookup_and_key(visitor, suggested, reloaded):
    visitor.wire.down_once.append("/v1/chat")
    suggested.get_by_role("button", name=BALANCE["label"]).click()
    expect(visitor.button("Try again")).to_be_visible()

    if reloaded:
        visitor.page.reload()
        expect(visitor.unanswered).to_contain_text("was not answered")
    visitor.button("Try again").click()

    expect(visitor.answered.nth(1)).to_contain_text("$4,823.50")
    _, first, retry = (
        (sent.json, sent.headers["Idempotency-Key"]) for sent in visitor.wire.requests("/chat")
    )
    assert first == retry and first[0]["lookup"] == BALANCE["lookup"]


def test_nothing_more_is_asked_while_a_turn_runs(visitor):
    listed = visitor.use("list_transactions", LAST_MONTH)
    visitor.page.route("**/v1/chat", lambda route: None)  # never answered
    visitor.send("And then?")

    for target in ("tbody tr", ".more"):
        listed.locator(target).first.dispatch_event("click")

    assert visitor.page.get_by_role("article").count() == 2


def test_a_new_conversation_opens_with_what_needs_attention(visit, bank, mike):
    items = mike.get("/v1/attention", account_id="ACC-1001").json()["items"]
    visitor = visit(viewport=PHONE).sign_in()
    rows = visitor.page.locator("#attention li")
    expect(rows).to_contain_text([item["name"] for item in items])
    check(visitor.page)

    rows.first.click()

    expect(visitor.answered.locator(".question")).to_contain_text(items[0]["ask"]["label"])
    expect(rows.first).to_be_hidden()
    assert len(bank.events(TurnStarted)) == 1 and not bank.model.requests


def test_attention_that_comes_late_is_not_shown_for_another_account(visit):
    visitor, held = visit(), []
    visitor.page.route("**/v1/attention?account_id=ACC-1001", lambda route: held.append(route))
    visitor.sign_in()
    with visitor.page.expect_response("**/v1/attention?account_id=ACC-1002"):
        visitor.page.get_by_role("combobox", name="Account").select_option("ACC-1002")

    with visitor.page.expect_request_finished(lambda request: request.url.endswith("ACC-1001")):
        held[0].fulfill(json={"language": "en", "items": [{"name": "About checking"}]})

    visitor.use("get_balance")
    expect(visitor.page.locator("#attention")).not_to_contain_text("About checking")


@pytest.mark.parametrize("trouble", ["fails", "hangs"])
def test_trouble_with_attention_does_not_stand_in_the_way(visit, trouble):
    visitor = visit()
    visitor.page.route("**/v1/attention*", lambda route: trouble == "fails" and route.fulfill(status=503))
    visitor.sign_in()
    expect(visitor.button("What is my balance?")).to_be_visible()
    expect(visitor.page.get_by_text("Needs your attention")).to_be_hidden()

    expect(visitor.use("get_balance")).to_contain_text("$4,823.50")
    expect(visitor.page.get_by_role("alert")).to_have_count(0)
