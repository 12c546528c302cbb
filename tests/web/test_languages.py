"""Which language the page speaks, and which it asks for."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness import Caller
from tests.web.checks import check


@pytest.fixture(autouse=True)
def bilingual(bank):
    bank.configure(languages=("en", "es"))


def speaks(visitor, language):
    expect(visitor.page.locator("html")).to_have_attribute("lang", language)


def picker(visitor):
    return visitor.page.locator(".language select:visible")


@pytest.mark.parametrize(
    ("accepted", "query", "language"),
    [("es-MX,en;q=0.5", "", "es"), ("fr", "", "en"), ("es", "?language=en", "en")],
)
def test_the_page_says_which_language_it_came_in(bank, accepted, query, language):
    page = Caller(bank, None).request("GET", f"/{query}", {"Accept-Language": accepted})

    assert f'<html lang="{language}"' in page.text
    assert (page.headers["Content-Language"], page.headers["Vary"]) == (language, "Accept-Language")


def test_the_page_follows_the_browser_and_a_reply_follows_what_was_typed(visit):
    visitor = visit(locale="es-MX").sign_in()
    speaks(visitor, "es")
    expect(visitor.page.locator("#attention-items")).to_have_attribute("lang", "es")
    check(visitor.page)

    turn = visitor.use("list_transactions", message="Show me my recent transactions please")

    [sent] = visitor.wire.requests("/v1/chat")
    assert "language" not in sent.json and sent.headers["Accept-Language"] == "es"
    assert turn.locator("tbody:lang(en)").count() == 1
    expect(turn.locator("summary:lang(en)")).to_have_text("How I got this")
    month = "ene|feb|mar|abr|may|jun|jul|ago|sep|oct|nov|dic"
    expect(visitor.page.locator("#conversations small")).to_contain_text(re.compile(rf"^\d+ (de )?({month})"))


def test_a_proposal_in_spanish_has_spanish_labels_on_an_english_page(visitor):
    message = "Me cobraron dos veces en DoorDash y quiero reclamar el cargo"
    turn = visitor.use("propose_dispute", {"reason": "duplicate", "merchant": "doordash"}, message)
    expect(turn.locator(".proposal")).not_to_contain_text(re.compile("onfirmed|Nothing|Payment|Skip"))

    turn.get_by_role("button", name="Cancelar").click()

    expect(turn.locator("h3 .badge")).to_have_text(re.compile("Cancelad"))
    speaks(visitor, "en")


def test_a_picked_language_keeps_the_conversation_is_remembered_and_can_be_undone(visitor):
    visitor.use("get_balance")
    visitor.box.fill("Half a question")
    expect(picker(visitor).get_by_role("option")).to_have_text(["Automatic", "English", "Español"])

    picker(visitor).select_option("es")

    speaks(visitor, "es")
    expect(visitor.box).to_have_value("Half a question")
    expect(visitor.answered).to_have_count(1)
    expect(visitor.use("get_balance", message="What is my balance?").locator(".answer")).to_have_attribute(
        "lang", "es"
    )
    another_tab = visitor.page.context.new_page()
    another_tab.goto(visitor.home)
    expect(another_tab.locator("html")).to_have_attribute("lang", "es")

    picker(visitor).select_option("")
    speaks(visitor, "en")


def test_a_link_can_name_the_language(visit):
    visitor = visit()
    visitor.sign_in(f"{visitor.home}?language=es")

    speaks(visitor, "es")
    expect(picker(visitor)).to_have_value("es")


def test_a_bank_with_one_language_has_no_picker_and_ignores_an_earlier_pick(visit, bank):
    visitor = visit()
    visitor.page.goto(visitor.home)
    picker(visitor).select_option("es")
    speaks(visitor, "es")
    expect(visitor.page.locator("#sign-in")).to_be_visible()
    bank.configure(languages=("en",))

    visitor.sign_in()

    speaks(visitor, "en")
    expect(picker(visitor)).to_have_count(0)
    expect(visitor.use("get_balance")).to_contain_text("Available")
