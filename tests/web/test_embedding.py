"""<paysupport-chat> in the sample host page, which is served from another site."""

import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import jwt
import pytest
from playwright.sync_api import expect
from werkzeug.wrappers import Response

from paysupport.store.cases import Cases
from paysupport_cli.sandbox.cognito import signed
from paysupport_cli.sandbox.loopback import serving
from tests.harness import Caller
from tests.web.checks import check

SAMPLE = (Path(__file__).parents[2] / "examples/host/index.html").read_text(encoding="utf-8")
# The page's token function from now on: it notes each wish, and gives whatever `window.answer` does.
USE_TOKENS = """([first, refreshed]) => {
    window.wishes = [];
    window.answer = ({refresh}) => (refresh ? (first = refreshed) : first);
    document.querySelector("paysupport-chat").getToken = (wish) => (wishes.push(wish), answer(wish));
}"""


class Host:
    def __init__(self, visitor):
        self._visitor, self.page = visitor, visitor.page

    @property
    def chat(self):
        """The visitor, inside the frame that is there now."""
        return replace(self._visitor, page=self.page.locator("iframe").element_handle().content_frame())

    def use_tokens(self, first, refreshed=None):
        self.page.evaluate(USE_TOKENS, [first, refreshed or first])
        return self.chat


@pytest.fixture
def embed(visit, bank):
    with ExitStack() as stack:

        def embed(allowed=True, change=("", "")):
            visitor = visit("/prod")
            page = SAMPLE.replace("http://127.0.0.1:8000/", visitor.home).replace(*change)
            served = serving(Response(page, mimetype="text/html"))
            origin = stack.enter_context(served).replace("127.0.0.1", "localhost")
            bank.configure(allowed_origins=("https://bank.example", *[origin] * allowed))
            visitor.page.clock.install()
            visitor.page.goto(origin)
            return Host(visitor)

        yield embed


def test_a_customer_asks_and_confirms_and_neither_page_touches_the_other(embed, bank, mike):
    loud = "<style>html { font-size: 62.5%; height: 300vh } * { color: red !important; letter-spacing: 1em }"
    host = embed(change=("<style>", loud))
    host.page.evaluate("addEventListener('paysupport-activity', () => (window.active = true))")
    chat = host.chat

    expect(chat.use("get_balance")).to_contain_text("$4,823.50")
    turn = chat.use("propose_dispute", {"reason": "duplicate", "merchant": "doordash"})
    assert host.page.evaluate("[scrollY, window.active]") == [0, True]
    chat.button("Confirm").click()

    expect(turn).to_contain_text("is filed as case")
    assert len(Cases(bank.db).of_customer(mike.sub)) == 1
    expect(turn.locator(".question")).to_have_css("color", "rgb(255, 255, 255)")
    expect(turn.locator(".question")).to_have_css("font-size", "16px")
    assert host.page.evaluate("[document.styleSheets.length, document.adoptedStyleSheets.length]") == [1, 0]
    host.page.reload()
    expect(host.chat.answered).to_have_count(2)


def test_it_speaks_the_pages_language_and_has_no_sign_out_of_its_own(embed, bank):
    bank.configure(languages=("en", "es"))
    host = embed(change=('lang="en"', 'lang="es-MX"'))
    chat = host.chat

    chat.button("Menú").click()

    expect(chat.button("Nueva conversación")).to_be_visible()
    expect(chat.page.locator("#sign-out, .language").filter(visible=True)).to_have_count(0)
    check(host.page, chat.page)


def test_an_expired_token_is_refreshed_and_a_refused_one_closes_the_chat(embed, bank, mike):
    claims = jwt.decode(mike.token, options={"verify_signature": False})
    expired = signed(claims | {"exp": int(time.time()) - 60})
    host = embed()
    chat = host.use_tokens(expired, mike.token)
    expect(chat.use("get_balance")).to_contain_text("$4,823.50")
    assert host.page.evaluate("wishes.filter(wish => wish.refresh).length") == 1

    host.page.evaluate("token => { answer = () => token }", expired)
    chat.send("And now?")

    expect(chat.alert("session has expired")).to_be_visible()
    assert "4,823.50" not in chat.page.content()
    host.page.evaluate("token => { answer = () => token }", mike.token)
    chat.button("Try again").click()
    expect(chat.unanswered).to_contain_text("And now?")


def test_an_unlock_asks_the_page_for_a_fresh_sign_in(embed, bank, mike):
    mike.post(f"/v1/actions/{mike.use('lock_card')['action']['id']}/confirm")
    bank.execute()
    chat = embed().chat
    chat.use("unlock_card")
    bank.advance(minutes=11)
    chat.button("Unlock card").click()

    chat.button("Sign in again").click()

    expect(chat.page.get_by_text("Nothing has been done yet")).to_be_visible()
    chat.button("Unlock card").click()
    expect(chat.page.locator(".proposal")).to_contain_text("In progress")


def test_a_token_function_that_fails_or_hangs_loses_nothing(embed, mike):
    host = embed()
    chat = host.use_tokens("Bearer of bad news")
    expect(chat.alert("couldn't check that you are signed in")).to_be_visible()
    expect(host.page.locator("#problem")).to_contain_text("it must give a JWT")
    chat = host.use_tokens(mike.token)
    expect(chat.page.locator("#attention li").first).to_be_visible()

    host.page.evaluate("() => { answer = () => { throw new Error('Offline') } }")
    chat.send("What is my balance?")
    expect(chat.alert("couldn't check that you are signed in")).to_be_visible()
    expect(host.page.locator("#problem")).to_have_text("getToken failed: Offline")
    host.page.evaluate("() => { answer = () => new Promise(() => {}) }")
    chat.button("Try again").click()
    host.page.clock.fast_forward(36_000)
    expect(chat.alert("taking too long")).to_be_visible()

    host.page.evaluate("token => { answer = () => token }", mike.token)
    chat.will_use("get_balance")
    chat.button("Try again").click()
    expect(chat.answered).to_contain_text("$4,823.50")


def test_another_customer_sees_nothing_of_the_last(embed):
    host = embed()
    host.chat.use("get_balance")
    host.chat.box.fill("Private")

    host.page.get_by_label("Signed in as").select_option("ana")

    expect(host.chat.page.locator("#account")).to_have_value("ACC-2002")
    expect(host.chat.box).to_have_value("")
    assert "ACC-1001" not in host.chat.page.content()
    host.page.get_by_label("Signed in as").select_option("")
    expect(host.chat.alert("sign in to the Example Bank app")).to_be_visible()


def test_a_change_of_customer_that_the_page_does_not_announce_sends_nothing(embed, bank, mike, ana):
    host = embed()
    chat = host.use_tokens(mike.token)
    expect(chat.page.locator("#attention li").first).to_be_visible()
    sent = []
    host.page.on("request", lambda request: request.url.endswith("/v1/chat") and sent.append(request))
    host.page.evaluate("token => { answer = () => token }", ana.token)

    chat.send("Something of Mike's")

    expect(chat.page.locator("#account")).to_have_value("ACC-2002")
    assert not sent and "Something of" not in chat.page.content()


def test_an_origin_that_is_not_allowed_gets_the_phone_number_and_its_programmer_the_reason(embed, bank):
    host = embed(allowed=False)

    expect(host.page.locator("paysupport-chat").get_by_role("alert")).to_contain_text(
        bank.settings.bank_phone
    )
    expect(host.page.locator("#problem")).to_contain_text("is not one of the stack's allowed_origins")
    expect(host.page.locator("iframe")).to_have_count(0)


def test_a_frame_that_never_starts_is_given_up_on(embed, bank):
    host = embed()
    host.page.route("**/embedded?*", lambda route: route.fulfill(status=503))
    host.page.evaluate("document.querySelector('paysupport-chat').restart()")

    host.page.clock.fast_forward(36_000)

    expect(host.page.get_by_text("Chat is not available")).to_be_visible()
    host.page.unroute("**/embedded?*")
    host.page.get_by_role("button", name="Try again").click()
    expect(host.chat.box).to_be_visible()


@pytest.mark.parametrize(
    ("origins", "ancestors"),
    [((), "'none'"), (("https://a.example", "https://b.example"), "https://a.example https://b.example")],
)
def test_only_allowed_origins_may_frame_the_chat_and_nobody_the_page(empty_bank, origins, ancestors):
    empty_bank.configure(allowed_origins=origins)
    frame, page = (Caller(empty_bank, None).get(path).headers for path in ("/embedded", "/"))

    strict = page["Content-Security-Policy"]
    assert "frame-ancestors 'none';" in strict and page["X-Frame-Options"] == "DENY"
    assert frame["Content-Security-Policy"] == strict.replace("ancestors 'none'", f"ancestors {ancestors}")


def test_the_script_can_be_fetched_with_cors_and_is_kept_only_briefly(empty_bank):
    empty_bank.configure(allowed_origins=("https://a.example",))

    script = Caller(empty_bank, None).request(
        "GET", "/assets/paysupport-chat.js", {"Origin": "https://a.example"}
    )

    assert script.headers["Access-Control-Allow-Origin"] == "https://a.example"
    assert (script.headers["Cache-Control"], script.headers["Vary"]) == ("max-age=300", "Origin")
