"""The page's HTTP side. These need no browser."""

import re
import subprocess
import sys
from urllib.parse import urljoin

import pytest

from paysupport.handlers import assets
from paysupport_cli.sandbox.gateway import proxy_event
from tests.harness import Caller


@pytest.fixture
def stranger(empty_bank):
    return Caller(empty_bank, None)


def behind_a_custom_domain(bank, path, resource, **parameters):
    event = proxy_event("GET", path, None) | {"resource": resource, "pathParameters": parameters or None}
    return bank.function.invoke(event)


def test_the_page_allows_nothing_inline_or_foreign(stranger):
    headers = stranger.get("/").headers
    policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))

    assert policy["default-src"] == policy["frame-ancestors"] == policy["trusted-types"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'", "'script'"}
    assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store", "no-referrer")


@pytest.mark.parametrize("path", ["/", "/desk"])
def test_a_page_needs_three_files_which_a_browser_keeps(stranger, path):
    links = set(re.findall(r'"([^"]*assets/[^"]+)"', stranger.get(path).text))
    files = [stranger.request("GET", urljoin(path, link)) for link in links]

    assert len(files) == 3
    assert all("immutable" in file.headers["Cache-Control"] for file in files)
    assert not any(re.search(r"^@?import\b|\b(import|url)\(", file.text, re.MULTILINE) for file in files)
    assert stranger.get("/assets/main.js", v="older").headers["Cache-Control"] == "no-store"


def test_every_script_and_style_is_part_of_a_page():
    entries = (
        "main.js",
        "embedded.js",
        "paysupport-chat.js",
        "main.css",
        "desk/main.js",
        "desk/desk.css",
        "logo.svg",
    )
    served = "".join(map(assets.joined, entries))

    assert [name for name, text in assets.sources().items() if text.splitlines()[0] not in served] == []


@pytest.mark.parametrize(
    ("other", "problem"),
    [
        ('import { a } from "./a.js";', "import each other: a.js, b.js"),
        ('import * as all from "./c.js";', "b.js cannot be joined"),
        ("export let b = 1;", "because of: export let b"),  # an importer would not see it change
    ],
)
def test_a_script_that_would_not_work_once_joined_is_refused(other, problem):
    with pytest.raises(ValueError, match=problem):
        assets.joined_script("a.js", {"a.js": 'import { b } from "./b.js";', "b.js": other})


@pytest.mark.parametrize(
    "name", ["index.html", "..%2Fsettings.py", "%2E%2E", "a/main.js", "main.js%00", "%0A"]
)
def test_nothing_else_is_served(stranger, name):
    assert stranger.request("GET", f"/assets/{name}").json()["code"] == "not_found"


def test_a_custom_domains_base_path_is_not_part_of_the_route(empty_bank):
    page = behind_a_custom_domain(empty_bank, "/help", "/")
    asset = behind_a_custom_domain(empty_bank, "/help/assets/main.js", "/assets/{name}", name="main.js")
    spec = behind_a_custom_domain(empty_bank, "/help/openapi.json", "/openapi.json")
    cases = behind_a_custom_domain(empty_bank, "/help/v1/cases", "/v1/{proxy+}", proxy="cases")

    assert 'src="/help/assets/main.js' in page["body"]
    assert asset["statusCode"] == 200
    assert '"servers":[{"url":"/help"}]' in spec["body"]
    assert "missing_token" in cases["body"]


def test_a_chat_does_not_import_the_page_or_the_spec():
    code = "import sys, paysupport.handlers.api; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout

    assert "paysupport.handlers.routes" in modules
    assert not re.search(r"paysupport\.handlers\.(page|openapi)", modules)
