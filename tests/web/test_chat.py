import re
import threading

from playwright.sync_api import expect

from paysupport.audit.events import TurnStarted
from paysupport.store.cases import Cases
from paysupport_cli.sandbox.scripted import repeat_results

DOORDASH = {"reason": "duplicate", "merchant": "doordash"}
MARKUP = "<img src=x onerror=alert(document.domain)><b>bold</b>"


def test_nobodys_words_become_markup(visit, bank):
    bank.configure(bank_name=f'">{MARKUP}')
    visitor = visit().sign_in()

    def poison(request, response):
        if "/v1/" in request.path:
            words = "Best Buy|Shopping|Here are your|Everyday Checking|I looked for"
            response.data = re.sub(words, MARKUP, response.get_data(as_text=True))

    visitor.wire.changes.append(poison)
    turn = visitor.use(
        "list_transactions", {"status": "declined"}, message=f"{MARKUP} declined 4111 1111 1111 1111"
    )

    for place in (".question", ".prose", ".payee", ".details", ".trace li"):
        expect(turn.locator(place).first).to_contain_text(MARKUP)
    expect(turn).not_to_contain_text("4111 1111")
    expect(visitor.page.locator("#conversations")).to_contain_text(MARKUP)
    expect(visitor.page.locator(".bar .brand")).to_contain_text(MARKUP)
    expect(visitor.page.locator("b, [onerror]")).to_have_count(0)


def test_a_dispute_is_filed_by_confirm_alone_and_history_remembers(visitor, bank, mike):
    visitor.use("propose_dispute", DOORDASH, "Dispute it: DoorDash charged me twice").get_by_role(
        "button", name="Cancel"
    ).click()
    expect(visitor.answered).to_contain_text("Nothing was filed")
    turn = visitor.use("propose_dispute", DOORDASH)
    visitor.send("yes")
    expect(visitor.page.get_by_role("button", name="Confirm")).to_have_count(2)
    visitor.refuse("actions/*/confirm", 504, times=1, message="Endpoint request timed out")
    visitor.button("Confirm").click()
    expect(visitor.alert("call us on")).to_be_visible()
    assert not Cases(bank.db).of_customer(mike.sub)

    visitor.button("Confirm").click()

    expect(turn.get_by_text("is filed as case")).to_be_focused()
    [case] = Cases(bank.db).of_customer(mike.sub)
    expect(visitor.page.locator("#cases")).to_contain_text(case.id)
    expect(visitor.button("Confirm")).to_be_hidden()
    expect(turn).not_to_contain_text("Nothing happens", use_inner_text=True)
    visitor.button("New conversation").click()
    expect(visitor.answered).to_have_count(0)
    visitor.button("Dispute it").click()
    expect(visitor.page.locator(".proposal h3")).to_have_text(
        ["DisputeCanceled", "DisputeWith our team", "DisputeWith our team"]
    )


def test_a_corrected_dispute_leaves_one_card_to_confirm(visitor):
    first = visitor.use("propose_dispute", {"reason": "wrong_amount", "merchant": "delta"})
    visitor.send("yes")
    expect(visitor.page.get_by_role("button", name="Confirm")).to_have_count(2)
    visitor.use("propose_dispute", {"reason": "not_recognised", "merchant": "delta"})
    expect(first).to_contain_text("canceled or replaced")
    expect(visitor.page.get_by_role("button", name="Confirm")).to_have_count(1)


def test_a_typed_no_or_a_late_confirm_files_nothing_and_the_card_says_so(visitor, bank):
    turn = visitor.use("propose_dispute", DOORDASH)
    visitor.send("no")
    expect(turn).to_contain_text("canceled or replaced, and changed nothing")

    turn = visitor.use("propose_dispute", DOORDASH)
    bank.advance(hours=1)
    visitor.button("Confirm").click()

    expect(turn).to_contain_text("has expired, and nothing was filed")
    expect(visitor.button("Confirm")).to_be_hidden()


def test_a_lost_reply_is_fetched_again_with_the_same_key(visitor, bank):
    sent = visitor.requests_to("/v1/chat")
    visitor.wire.lose_the_next_reply("/v1/chat")
    visitor.will_use("get_balance")
    visitor.button("What is my balance?").click()
    expect(visitor.alert("couldn't reach the bank")).to_be_visible()
    visitor.button("Try again").click()

    expect(visitor.page.get_by_role("article")).to_contain_text("$4,823.50")
    assert len(bank.events(TurnStarted)) == 1
    visitor.use("get_balance", message="What is my balance?")
    first, retry, later = (request.headers["idempotency-key"] for request in sent)
    assert first == retry != later


def test_a_rate_limit_is_waited_out_and_a_refused_message_comes_back(visitor):
    visitor.page.clock.install()
    visitor.refuse("chat", 429, 1, {"Retry-After": "40"}, code="rate_limited", detail="Too many messages.")
    visitor.send("Balance?")
    expect(visitor.alert("Too many messages.")).to_be_visible()
    expect(visitor.button("Try again in")).to_be_disabled()
    visitor.page.clock.fast_forward(41_000)
    expect(visitor.button("Try again")).to_be_enabled()

    visitor.send("long " * 500 + "end")

    expect(visitor.alert("at most 2,000 characters")).to_be_visible()
    visitor.unanswered.last.get_by_role("button", name="Edit").click()
    expect(visitor.box).to_have_value("long " * 500 + "end")


def test_a_person_can_be_reached_while_a_turn_runs(visitor, bank, mike):
    visitor.use("get_balance")
    released = threading.Event()
    visitor.will_use("get_balance", answer=lambda request: released.wait(20) and repeat_results(request))
    visitor.send("And now?")
    expect(visitor.page.get_by_text("Looking into it")).to_be_visible()
    expect(visitor.button("Send")).to_be_disabled()

    visitor.button("Talk to a person").click()
    visitor.page.get_by_label("lost or stolen").check()
    visitor.button("Ask for a person").click()

    expect(visitor.page.get_by_role("dialog")).to_contain_text(f"call us now on {bank.settings.bank_phone}")
    [case] = Cases(bank.db).of_customer(mike.sub)
    assert (case.reason, case.severity, bool(case.conversation_id)) == ("lost_card", "urgent", True)
    expect(visitor.answered).to_have_count(1)
    released.set()
    expect(visitor.answered).to_have_count(2)


def test_a_question_about_another_account_is_answered_here_with_an_offer_to_switch(visitor):
    expect(visitor.use("get_balance", message="What is in my savings?")).to_contain_text("$12,650.00")
    switcher = visitor.page.get_by_role("combobox", name="Account")
    expect(switcher).to_have_value("ACC-1001")

    visitor.button("Ask about Rainy Day Savings").click()

    expect(visitor.answered).to_have_count(0)
    expect(switcher).to_have_value("ACC-1002")
    switcher.select_option("ACC-1001")
    expect(visitor.page.locator("#welcome")).to_contain_text("Everyday Checking", use_inner_text=True)
    expect(visitor.answered).to_have_count(0)


def test_long_histories_are_read_page_by_page(visit, bank, mike):
    conversation_id = mike.use("get_balance", message="The older one")["conversation_id"]
    mike.use("get_balance", conversation_id=conversation_id)
    mike.use("get_balance", message="The newer one")
    visitor = visit()
    visitor.wire.page_sizes[r"/v1/conversations(/[^/]*)?$"] = 1
    visitor.sign_in().button("Show older").click()

    expect(visitor.button("The older one")).to_be_focused()
    visitor.page.keyboard.press("Enter")
    expect(visitor.answered).to_have_count(2)
