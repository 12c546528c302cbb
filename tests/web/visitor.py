"""A customer at a browser."""

import json
from dataclasses import dataclass, replace
from urllib.parse import urljoin

from playwright.sync_api import Page, expect

from paysupport_cli.sandbox.replies import calls
from paysupport_cli.sandbox.scripted import repeat_results
from tests.harness import Bank
from tests.web.wire import Wire


@dataclass
class Visitor:
    page: Page
    bank: Bank
    home: str
    wire: Wire | None = None

    @property
    def box(self):
        return self.page.locator("#message")

    @property
    def answered(self):
        return self.page.locator("[data-turn]")

    @property
    def unanswered(self):
        return self.page.locator("#outbox article")

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def alert(self, text):
        return self.page.get_by_role("alert").filter(has_text=text)

    def sign_in(self, url=None, username="mike"):
        self.page.goto(urljoin(self.home, url or ""))
        for button in (self.page.locator("#sign-in:visible"), self.button(username)):
            button.dispatch_event("click")  # quicker than a real one, which other tests make
        expect(self.box).to_be_visible()
        return self

    def another_tab(self):
        """Signed in too, by the sign-in service's cookie."""
        tab = replace(self, page=self.page.context.new_page())
        tab.page.goto(self.home)
        tab.page.locator("#sign-in:visible").dispatch_event("click")
        expect(tab.box).to_be_visible()
        return tab

    def stored(self):
        return self.page.evaluate("JSON.stringify([sessionStorage, localStorage, document.cookie])")

    def send(self, message):
        self.box.fill(message)
        self.box.press("Enter")

    def look_again(self):
        """As on coming back to the tab, which spares a test the wait for the next poll."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def will_use(self, tool, arguments=None, answer=repeat_results):
        self.bank.model.steps.clear()
        self.bank.model.will(calls((tool, arguments or {})), answer)

    def use(self, tool, arguments=None, message=None, answer=repeat_results):
        """The turn in which the model calls one tool, once it is on screen.

        Unless a message is given, the customer types each argument, so that none is dropped.
        """
        typed = "; ".join(["A question", *map(str, (arguments or {}).values())]).replace("_", " ")
        self.will_use(tool, arguments, answer)
        turn = self.answered.nth(self.answered.count())
        self.send(message or typed)
        expect(turn).to_be_visible()
        return turn

    def refuse(self, path, status, times=None, headers=None, **body):
        """Answers in the API's place, as its gateway can."""
        self.page.route(
            f"**/v1/{path}",
            lambda route: route.fulfill(status=status, headers=headers, json=body),
            times=times,
        )

    def alter_replies(self, change):
        """Stands in for a later release, or for a tool of a bank's own."""

        def alter(request, response):
            if request.path.endswith("/v1/chat"):
                response.data = json.dumps(change(response.json))

        self.wire.changes.append(alter)

    def requests_to(self, ending):
        """A list that grows as the page makes them."""
        requests = []
        self.page.on("request", lambda r: r.url.split("?")[0].endswith(ending) and requests.append(r))
        return requests
