"""A page that is open while `paysupport serve` restarts."""

import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.web.visitor import Visitor


@contextmanager
def serve(data, no_model, port="0"):
    options = ["--port", port, "--data", data, "--model", f"converse:http://127.0.0.1:{no_model}"]
    command = [sys.executable, "-m", "paysupport_cli", "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def test_its_sign_in_carries_on_where_the_customer_was(browser, dead_end, tmp_path):
    with browser.new_context() as context:
        with serve(tmp_path, dead_end) as url:
            visitor = Visitor(context.new_page(), None, f"{url}/").sign_in()
            visitor.button("Lock my debit card").click()
            expect(visitor.button("Lock card")).to_be_visible()

        with serve(tmp_path, dead_end, url.rpartition(":")[2]):
            for name in ("Lock card", "Sign in", "mike", "Lock card"):
                visitor.button(name).click()

            expect(visitor.page.locator(".proposal")).to_contain_text("is now locked")
