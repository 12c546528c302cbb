"""The page's own words come from the catalogue."""

import json
import re
from html import unescape
from pathlib import Path

import polib
import pytest
from playwright.sync_api import expect

import paysupport
from paysupport.handlers import signpost
from paysupport.tools.cases import CaseWords
from paysupport.wording.catalogue import PLACEHOLDER, all_messages
from paysupport.wording.overrides import ENGLISH_HEADERS, FILE_NAME, po_entry
from paysupport.wording.page import PageWords
from paysupport.wording.spelling import SpellingWords
from tests.harness import Caller

WEB = Path(paysupport.__file__).parent / "web"
HTML = (WEB / "index.html").read_text(encoding="utf-8") + signpost.MARKUP
SCRIPTS = "".join(file.read_text(encoding="utf-8") for file in WEB.glob("*.js"))
MARKUP = "\"'><img src=x onerror=alert(1)><b>&amp; $& $phone</b>"


@pytest.fixture
def override(bank, tmp_path):
    def override(texts):
        file = polib.POFile()
        file.metadata = dict(ENGLISH_HEADERS)
        file.extend(po_entry(message, [text]) for message, text in texts.items())
        file.save(str(tmp_path / FILE_NAME))
        bank.configure(wording_folder=str(tmp_path))

    return override


def test_an_override_reaches_the_page_as_text(visit, override):
    override(
        {
            PageWords.title: f"</title>{MARKUP} {{bank_name}}",
            PageWords.welcome: MARKUP,
            PageWords.message_hint: MARKUP,
            PageWords.welcome_account: f"{{account_name}} {MARKUP}",
            PageWords.how_i_got_this: MARKUP,
            CaseWords.opened_label: "since {date}",
            SpellingWords.date: "{year}/{month}/{day}",
        }
    )
    visitor = visit().sign_in()
    page = visitor.page

    expect(page).to_have_title(f"</title>{MARKUP} Example Bank")
    expect(page.locator("#welcome h2")).to_have_text(MARKUP)
    expect(page.locator("#welcome-account")).to_have_text(f"Everyday Checking {MARKUP}")
    expect(visitor.box).to_have_attribute("placeholder", MARKUP)
    expect(visitor.use("request_human").locator("summary")).to_have_text(MARKUP)
    expect(page.locator("#cases")).to_contain_text(re.compile(r"since \d{4}/[A-Z][a-z]{2}/\d"))
    expect(page.locator("b, [onerror]")).to_have_count(0)


def test_the_html_has_no_words_of_its_own():
    shown = re.findall(r">([^<]+)<", HTML)
    shown += re.findall(r'(?:aria-label|placeholder|alt|title|data-empty)="([^"]*)"', HTML)

    assert "${page.sign_in}" in shown
    assert [text for text in shown if not re.fullmatch(r"\s*(\$\{[a-z_.]+\})?\s*", text)] == []


def test_the_page_is_sent_each_message_that_it_uses_and_uses_each_of_its_own(empty_bank):
    page = Caller(empty_bank, None).get("/").text
    sent = json.loads(unescape(re.search(r'data-words="([^"]+)"', page)[1]))["en"]
    topics = "|".join({id.partition(".")[0] for id in [*all_messages(), *sent]})
    used = set(re.findall(r"\$\{(\w+\.\w+)\}", HTML)) | set(re.findall(rf'"((?:{topics})\.\w+)"', SCRIPTS))

    of_the_element = {PageWords.chat_unavailable.id}  # which comes with its script

    assert used == {id for id in sent if not id.startswith("short_month.")} - of_the_element
    assert used >= {message.id for message in PageWords} - of_the_element


def test_each_script_gives_a_message_the_values_that_it_names():
    calls = re.findall(r'\bsay(?:InParts)?\("([a-z_.]+)"(?:, (\{.*?\}))?\)', SCRIPTS)

    assert calls
    for id, values in calls:
        named = {name for _, name in PLACEHOLDER.findall(all_messages()[id].value)}
        assert named == set(re.findall(r"[{,] ([a-z_]+)(?=:|,| \})", values)), id
