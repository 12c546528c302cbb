import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from fnmatch import filter as matching
from pathlib import Path

import polib
import pytest
from typer.testing import CliRunner

from paysupport.settings import SettingsError
from paysupport.wording.catalogue import PLACEHOLDER, all_messages
from paysupport_cli.errors import UserError
from paysupport_cli.main import app
from paysupport_cli.wording import example_values
from tests.wording.po_files import po, save

OVERRIDES = {
    "refusal.failure": '=1+1, "Désolé"\\\nCall {phone}.',
    "period.days": ("over {count} day", "over {count} days"),
    "spelling.date": "{day} {month} {year}",
}


def wording(*arguments, **variables):
    result = CliRunner().invoke(app, ["wording", *map(str, arguments)], env=variables, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def exported(*arguments, **variables):
    return json.loads(wording("export", "--json", *arguments, **variables))


def examples(listing):
    return {message["id"]: [form["example"] for form in message["forms"]] for message in listing["messages"]}


@pytest.fixture
def folder(tmp_path):
    return save(tmp_path / "wording", po(OVERRIDES))


def test_every_form_of_every_message_has_an_example_with_all_its_values():
    listing = exported()
    forms = {message["id"]: message["forms"] for message in listing["messages"]}
    assert {id: tuple(form["text"] for form in each) for id, each in forms.items()} == {
        id: message.forms for id, message in all_messages().items()
    }
    for id, each in forms.items():
        for form in each:
            example = form["example"]
            assert not set(example) & set("{}"), f"{id} needs a value in example_values.py: {example}"
            assert example == example.strip() and not re.search(r"  | [.,:]|\.\.|\bNone\b", example), id
            for words in PLACEHOLDER.split(form["text"])[::3]:
                assert words.lower() in example.lower(), id


def test_every_example_value_is_for_a_message_that_exists():
    ids = list(examples(exported()))
    tables = (example_values.PARTICULAR, example_values.SINGULAR, example_values.PART_OF)
    patterns = [pattern for table in (*tables, example_values.CAPITALISED) for pattern in table]
    assert [pattern for pattern in patterns if not matching(ids, pattern)] == []


def test_a_part_of_a_sentence_is_shown_in_a_whole_one():
    shown = examples(exported())
    parts = [id for pattern in example_values.PART_OF for id in matching(shown, pattern)]
    assert "reason.no_funds" in parts
    assert [(id, text) for id in parts for text in shown[id] if not text[0].isupper()] == []


def test_an_export_is_headed_by_the_version_in_the_audit(bank, mike, folder):
    bank.configure(wording_folder=str(folder))
    [version] = {r.wording_version for r in bank.records(mike.use("get_balance")["conversation_id"])}
    assert wording("export", "--wording-folder", folder).startswith(f"Wording version {version}: ")
    assert exported("--wording-folder", folder)["wording_version"] == version != exported()["wording_version"]


def test_overrides_are_applied_and_marked_even_within_other_messages(folder):
    listing = exported(PAYSUPPORT_WORDING_FOLDER=str(folder), PAYSUPPORT_BANK_PHONE="159")
    assert {message["id"] for message in listing["messages"] if message["overridden"]} == OVERRIDES.keys()
    shown = examples(listing)
    assert shown["refusal.failure"] == ['=1+1, "Désolé"\\\nCall 159.']
    assert " over 1 day," in shown["period.days"][0] and " over 3 days," in shown["period.days"][1]
    assert "12 Mar 2026" in shown["story.posted"][0]
    text = wording("export", "--wording-folder", folder, PAYSUPPORT_WORDING_FOLDER="the flag wins")
    assert set(re.findall(r"(?m)^(\S+) \(overridden\)$", text)) == OVERRIDES.keys()


def test_policies_are_listed_as_a_customer_is_quoted_them(mike, tmp_path):
    reply = mike.use("search_policy", {"query": "How long does a refund take?"})
    assert reply["blocks"][0]["quote"] in [policy["text"] for policy in exported()["policies"]]
    save(
        tmp_path / "ours",
        "# Fees\n## Cards\n<!-- keywords: unseen -->\nWe charge \x1b[31m**nothing**.",
        "a.md",
    )
    text = wording("export", "--policy-folder", tmp_path / "ours")
    assert text.endswith("1 passage, each quoted whole.\n\nFees: Cards\n  We charge \\x1b[31mnothing.\n")


def test_the_csv_has_a_row_for_each_form_and_passage_and_no_formula(folder, tmp_path):
    wording("export", "--wording-folder", folder, "--out", tmp_path / "all.CSV")
    assert (tmp_path / "all.CSV").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "all.CSV").open(encoding="utf-8-sig", newline="") as file:
        version, *rows = csv.DictReader(file)
    listing = exported("--wording-folder", folder)
    assert listing["wording_version"] in version["text"]
    texts = [form for message in listing["messages"] for form in message["forms"]] + listing["policies"]
    assert [row["text"].removeprefix("'") for row in rows] == [each["text"] for each in texts]
    assert {row["id"] for row in rows if row["overridden"] == "yes"} == OVERRIDES.keys()
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]


def test_a_file_holds_what_is_printed(tmp_path):
    for name in ("all.txt", "all.json"):
        wording("export", "--out", tmp_path / name)
    assert (tmp_path / "all.txt").read_text(encoding="utf-8") == wording("export")
    assert json.loads((tmp_path / "all.json").read_bytes()) == exported()


def test_the_po_form_round_trips(folder, tmp_path):
    before = exported("--wording-folder", folder)
    wording("export", "--wording-folder", folder, "--out", folder / "en.po", "--force")
    assert len(polib.pofile(str(folder / "en.po"))) == len(before["messages"])
    assert exported("--wording-folder", folder) == before
    wording("export", "--out", tmp_path / "en.po")
    assert exported("--wording-folder", tmp_path) == exported()


def overriding_everything(folder):
    wording("export", "--out", folder / "en.po")
    file = polib.pofile(str(folder / "en.po"))
    for entry in file:
        if entry.msgid_plural:
            entry.msgstr_plural = {0: f"{entry.msgid}!", 1: f"{entry.msgid_plural}!"}
        else:
            entry.msgstr = f"{entry.msgid}!"
    file.save()
    return folder


def test_every_message_can_be_overridden_by_editing_the_po_form(tmp_path):
    listing = exported("--wording-folder", overriding_everything(tmp_path))
    forms = [form for message in listing["messages"] for form in message["forms"]]
    assert forms and all(form["text"] == form["standard"] + "!" for form in forms)


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
def test_gettext_finds_nothing_wrong_with_the_po_form(folder, tmp_path):
    wording("export", "--wording-folder", folder, "--out", folder / "en.po", "--force")
    for each in (folder, overriding_everything(tmp_path)):
        done = subprocess.run(["msgfmt", "--check", "en.po"], cwd=each, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")


def test_check_shows_each_override_and_the_version(folder):
    text = wording("check", folder)
    assert set(re.findall(r"(?m)^(\w+\.\w+)", text)) == OVERRIDES.keys()
    assert "Replaces: {month} {day}, {year}" in text and "Nothing would change" not in text
    assert f"{exported('--wording-folder', folder)['wording_version']}: " in text


def test_check_says_when_a_file_changes_nothing(tmp_path):
    assert "Nothing would change" in wording("check", save(tmp_path, po({"refusal.failure": ""})))


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--out", "all.xlsx"], "must end in one of .txt, .csv, .json, .po"),
        (["--out", "all.csv", "--json"], "--json prints"),
        (["--out", "en.po"], "en.po exists"),
        (["--out", "missing/all.csv"], "Cannot write"),
        (["--out", "all.csv", "--wording-folder", "missing"], "missing is not a folder"),
        (["--out", "all.csv", "--policy-folder", "missing"], "no .md file in missing"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(folder, monkeypatch, arguments, advice):
    monkeypatch.chdir(folder)
    with pytest.raises((UserError, SettingsError), match=re.escape(advice)):
        wording("export", *arguments)
    assert {file.name: file.read_text(encoding="utf-8") for file in folder.iterdir()} == {
        "en.po": po(OVERRIDES)
    }


@pytest.mark.parametrize("arguments", [["check", ""], ["export", "--wording-folder", ""]])
def test_a_blank_folder_is_not_taken_for_the_standard_wording(arguments):
    result = CliRunner().invoke(app, ["wording", *arguments])
    assert result.exit_code == 2 and "it is blank" in result.output


@pytest.mark.parametrize("command", ["wording check .", "ask --as mike Hello", "serve --port 0"])
def test_a_bad_override_stops_the_sandbox(bank, tmp_path, command):
    folder = save(tmp_path / "wording", po({"refusal.failure": "Sorry."}))
    variables = {"PAYSUPPORT_WORDING_FOLDER": str(folder), "PAYSUPPORT_DATA": str(bank.data)}
    done = subprocess.run(
        [sys.executable, "-m", "paysupport_cli", *command.split()],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=120,  # a server that did start would never end
    )
    assert done.returncode == 1
    assert done.stderr.endswith("Error: wording_folder: in en.po, 'refusal.failure' leaves out {phone}.\n")


def test_the_manuals_commands_and_overrides_work(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[2] / "docs/wording.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wording").mkdir()
    save(tmp_path / "policies", "# Fees\n\nThere are none.", "fees.md")
    commands = re.findall(r"(?m)^paysupport wording ([^#\n]*)", manual)
    assert commands
    for command in commands:
        wording(*shlex.split(command))
    [overrides] = re.findall(r"```po\n(.*?)```", manual, re.S)
    assert "2 overridden" in wording("check", save(tmp_path / "wording", overrides))
