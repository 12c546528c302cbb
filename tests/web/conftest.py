import os
import shutil
import socket
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.exceptions import NotFound
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from paysupport_cli.sandbox.loopback import HOST, serving
from tests.web.visitor import Visitor
from tests.web.wire import Wire

# The first needs a third of the others' processor time.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_LOOPBACK_ONLY = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

expect.set_options(timeout=20_000)  # for a busy machine; a passing check never waits this long


@pytest.fixture(scope="session")
def dead_end():
    """A port of our own that refuses every connection."""
    with socket.socket() as held:
        held.bind((HOST, 0))
        yield held.getsockname()[1]


def firefox_preferences(dead_end):
    proxy = {"type": 1, "http": HOST, "http_port": dead_end, "ssl": HOST, "ssl_port": dead_end}
    return {f"network.proxy.{name}": value for name, value in proxy.items()} | {
        "network.proxy.failover_direct": False,  # so nothing but loopback is reached
        "fission.webContentIsolationStrategy": 0,  # or Playwright's input misses a frame from another site
    }


@pytest.fixture(scope="session")
def browser(dead_end):
    """Chromium, unless FIREFOX gives the path of an ordinary Firefox."""
    firefox = os.environ.get("FIREFOX")
    path = firefox or os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
    if not path:
        pytest.skip("No browser: install Chromium, or set CHROMIUM to its path")
    with sync_playwright() as playwright:
        if firefox:
            options = {"channel": "moz-firefox", "firefox_user_prefs": firefox_preferences(dead_end)}
        else:
            options = {"args": ["--disable-gpu", *_LOOPBACK_ONLY]}
        kind = playwright.firefox if firefox else playwright.chromium
        with closing(kind.launch(executable_path=path, **options)) as browser:
            yield browser


@pytest.fixture
def visit(browser, bank):
    """Serves the bank, perhaps under a stage path. Any script error or breach of the CSP fails the test."""
    faults = []
    with ExitStack() as stack:

        def visit(stage="", **options):
            wire = Wire(bank)
            app = DispatcherMiddleware(NotFound(), {stage: wire}) if stage else wire
            url = stack.enter_context(serving(app))
            page = stack.enter_context(browser.new_context(**options)).new_page()
            # When a page's last route ends, Playwright stops intercepting and can lose a request in flight.
            page.context.route("**/never-requested", lambda route: route.fallback())
            page.context.on("weberror", lambda fault: faults.append(fault.error))
            page.context.on(
                "console", lambda line: "Content Security" in line.text and faults.append(line.text)
            )
            return Visitor(page, bank, f"{url}{stage}/", wire)

        yield visit
    assert not faults


@pytest.fixture
def visitor(visit):
    """Mike, signed in."""
    return visit().sign_in()
