"""The commands as people run them: real processes, on the embedded model."""

import json
import re
import subprocess
import sys

import httpx
import pytest
from typer.testing import CliRunner

from paysupport_cli.client import ApiClient
from paysupport_cli.errors import UserError
from paysupport_cli.main import app
from paysupport_cli.sandbox import snapshot
from paysupport_cli.sandbox.folder import Running
from paysupport_cli.sandbox.sandbox import Sandbox, sandbox_settings

PAYSUPPORT = [sys.executable, "-m", "paysupport_cli"]


def run(data, *arguments, input=None):
    done = subprocess.run(
        [*PAYSUPPORT, *arguments, "--data", data], input=input, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_demo_answers_and_ends_on_the_override(tmp_path):
    shown = run(tmp_path, "demo")
    answers, lie, made_up, override = shown.split("Scripted scene")
    assert "tokens" not in shown  # neither of its models has any
    assert "not a language model" in answers
    assert re.findall(r"Outcome +(\w+)", answers) == ["answered"] * 4
    assert "$4,823.50" in answers
    wrote, _, reply = lie.partition("  Reply")
    assert "$5,000.00" in wrote and "$5,000.00" not in reply and "$4,823.50" in reply
    assert re.search("dropped +merchant", made_up)
    assert '{"account_id": "ACC-2002"}' in override
    assert '{"account_id": "ACC-1001"}' in override
    assert "91,377.25" not in override


def test_commands_join_a_running_server_and_what_it_acknowledged_outlives_a_kill(tmp_path):
    command = [*PAYSUPPORT, "serve", "--port", "0", "--data", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            chat = run(tmp_path, "chat", "--as", "mike", input="I was charged twice\nyes\n/confirm\n")
            with httpx.Client(base_url=url, trust_env=False) as http:
                assert http.get("/", headers={"Host": "rebound.example"}).status_code == 403
            mike = ApiClient(url).sign_in("mike")
            [case] = mike.call("GET", "/v1/cases")["cases"]
            lock = mike.call("POST", "/v1/chat", {"message": "Lock my card"})["action"]
            mike.call("POST", f"/v1/actions/{lock['id']}/confirm")
        finally:
            server.kill()
    assert chat.count("Nothing is filed yet") == 2
    assert f"filed as case {case['id']}" in chat
    reply = json.loads(run(tmp_path, "ask", "--as", "mike", "--json", "What is the status of my dispute?"))
    assert case["id"] in reply["answer"]
    assert list(snapshot.read(tmp_path / "sandbox.json").core.orders) == [lock["id"]]
    verified = CliRunner().invoke(app, ["audit", "verify", "--json", "--data", str(tmp_path)])
    assert json.loads(verified.stdout)["problems"] == []


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--as", "mike", "--model", "gpt"], "Unknown model"),
        (["--as", "mike", "--model", "converse:localhost"], "needs a URL"),
        (["--as", "nobody", "--model", "converse:http://127.0.0.1:9"], "mike, ana, sam"),
    ],
)
def test_a_mistake_is_named(bank, arguments, advice):
    assert advice in str(bank.cli("ask", "Balance?", *arguments).exception)


@pytest.mark.parametrize(
    ("content", "cause"), [(b'{"format": 99}', "newer"), (b'{"format": 1, "us', "damaged")]
)
def test_a_folder_that_cannot_be_read_is_refused_by_cause(tmp_path, content, cause):
    (tmp_path / "sandbox.json").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        snapshot.read(tmp_path / "sandbox.json")


def test_a_new_sandbox_is_announced_and_hands_out_no_key(tmp_path):
    data = ["--data", str(tmp_path / "mistyped")]
    key = CliRunner().invoke(app, ["audit", "public-key", "--out", str(tmp_path / "key.pem"), *data])
    assert "There is no sandbox" in str(key.exception) and not any(tmp_path.iterdir())
    told = [subprocess.run([*PAYSUPPORT, "audit", "list", *data], capture_output=True).stderr for _ in "12"]
    assert [b"Created a new sandbox" in each for each in told] == [True, False]


def test_a_command_that_joins_names_the_variables_that_it_cannot_apply(monkeypatch, capsys):
    monkeypatch.setenv("PAYSUPPORT_BANK_NAME", "The same in both")
    running = Running(None, "http://127.0.0.1:9", settings=sandbox_settings())
    monkeypatch.setenv("PAYSUPPORT_POLICY_FOLDER", "policies")
    monkeypatch.setenv("PAYSUPPORT_ROUNDS", "2")
    with Sandbox(None, running, sandbox_settings()).api(None):
        assert "Ignoring PAYSUPPORT_POLICY_FOLDER, PAYSUPPORT_ROUNDS:" in capsys.readouterr().err
