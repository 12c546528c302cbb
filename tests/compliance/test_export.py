import csv
import hashlib
import json
import re

import pytest

from paysupport.audit.events import StaffAction
from paysupport_cli.compliance.export import About, verify_export, write_export
from paysupport_cli.compliance.findings import Findings
from paysupport_cli.compliance.selection import Selection
from paysupport_cli.errors import UserError
from tests.compliance.trails import Chain, archive, happened, remove, unseen_by_the_stream


@pytest.fixture
def file(tmp_path):
    return tmp_path / "audit.jsonl"


@pytest.fixture
def lines(file, ago):
    """Of an export of two chains."""
    docs = [item["doc"] for days in (2, 1) for item in Chain(ago(days=days)).turn("Café?").items]
    with file.open("wb") as opened:
        write_export(opened, docs, About("a test", "a test", "", Selection()), Findings())
    return file.read_bytes().splitlines(keepends=True)


def verified(file, content, digest=None):
    file.write_bytes(content)
    with file.open("rb") as opened:
        return verify_export(opened, digest)


def test_a_filtered_export_holds_whole_chains_and_verifies_with_its_digest(empty_bank, audit, file, ago):
    long = Chain(ago(days=450)).turn().turn(at=ago(days=10)).turn(at=ago(days=2))
    happened(empty_bank, long, Chain(ago(days=10), "customer-2", "ACC-8").turn(), Chain(ago(days=30)).turn())
    with unseen_by_the_stream():
        remove(empty_bank, long.items[:4])

    period = ["--since", ago(days=12).date(), "--until", ago(days=8).date()]
    printed = empty_bank.cli("audit", "export", "--out", file, "--customer", "customer-1", *period).stdout
    digest = re.search("Digest: (.*)", printed)[1]

    assert file.read_text().splitlines()[:-2] == [item["doc"] for item in long.items]
    assert digest == hashlib.sha256(file.read_bytes()).hexdigest()
    assert audit("verify", file, "--digest", digest.upper())["records"] == 12
    assert not audit("verify", file, "--digest", "0" * 64, exit_code=1)["verified"]
    assert [action.action for action in empty_bank.events(StaffAction)] == ["audit export"]


def test_an_export_of_a_tampered_trail_never_verifies(empty_bank, problems, file, ago):
    archive(empty_bank, Chain(ago(days=1)).turn().items)
    assert empty_bank.cli("audit", "export", "--out", file).exit_code == 1
    assert problems(file) == ["the manifest says that the trail did not verify when it was exported"]


def test_an_export_replaces_nothing_unasked_and_leaves_nothing_when_it_fails(empty_bank, file):
    file.write_text("kept")
    assert "exists" in str(empty_bank.cli("audit", "export", "--out", file).exception)
    failed = empty_bank.cli("audit", "export", "--out", file, "--force", "--since", "March")
    assert "--since takes" in str(failed.exception)
    assert (file.read_text(), list(file.parent.glob(".*"))) == ("kept", [])
    assert "Cannot write" in str(
        empty_bank.cli("audit", "export", "--out", file.parent / "no" / "x").exception
    )


def test_line_ends_and_a_byte_order_mark_change_nothing(file, lines):
    content = b"".join(lines)
    resaved = b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n") + b"\r\n"
    found = verified(file, resaved, hashlib.sha256(content).hexdigest())
    assert (found.problems, found.records, found.chains) == ([], 8, 2)
    with pytest.raises(UserError, match="UTF-16"):
        verified(file, content.decode().encode("utf-16"))


def test_a_file_cut_anywhere_fails(file, lines):
    content = b"".join(lines)
    for length in [*range(0, len(content), 97), *(len(b"".join(lines[:n])) for n in range(len(lines)))]:
        assert length >= len(content) - 1 or verified(file, content[:length]).problem_count


@pytest.mark.parametrize(
    ("tamper", "named"),
    [
        (
            lambda x: [*x[:2], x[2].replace(b"$12", b"$99"), *x[3:]],
            "line 3, .* record 3, does not match its hash",
        ),
        (lambda x: [x[0].replace(b"{", b'{"actor":"me",', 1), *x[1:]], "line 1, .* is not spelled"),
        (lambda x: x[:1] + x[2:], "line 2, .* record 3, stands where record 2 should be"),
        (lambda x: x[4:], "the file has 4 records, and its manifest says 8"),
        (lambda x: x[4:8] + x[:4] + x[8:], "the file does not match its manifest"),
        (lambda x: x + x[:1], "line 10 comes after the manifest"),
        (lambda x: [b"[" * 100_000 + b"\n", *x], "line 1 is not an audit record"),
        (lambda x: [b'"\xff"\n', *x], "line 1 is not an audit record"),
    ],
)
def test_the_first_bad_line_is_named(file, lines, tamper, named):
    first = verified(file, b"".join(tamper(lines))).problems[0]
    assert re.match(named, f"{first.where} {first.what}")


def test_altered_records_are_counted_among_those_checked(empty_bank, file, lines):
    file.write_bytes(b"".join(lines).replace(b"$12", b"$99"))
    assert "among 8 records in 2 chains" in empty_bank.cli("audit", "verify", file).stdout


def test_a_line_too_long_to_be_a_record_is_refused(file):
    with pytest.raises(UserError, match="over 1 MB"):
        verified(file, b"x" * 2**21)


def test_csv_keeps_formulas_as_text_and_says_that_it_cannot_be_verified(empty_bank, tmp_path, ago):
    questions = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\n=1", "＝1"]
    chain = Chain(ago(days=1)).turn('Café, "two"\nlines')
    for question in questions:
        chain.turn(question)
    happened(empty_bank, chain)
    file = tmp_path / "audit.CSV"
    assert "cannot be verified" in empty_bank.cli("audit", "export", "--out", file).stdout

    with file.open(encoding="utf-8-sig", newline="") as opened:
        rows = [row for row in csv.DictReader(opened) if row["event"] == "turn_ended"]
    assert [row["question"] for row in rows] == ['Café, "two"\nlines', *(f"'{q}" for q in questions)]
    assert json.loads(rows[0]["details"])["rounds"] == 2
    assert "cannot be verified" in str(empty_bank.cli("audit", "verify", file).exception)


def test_both_exports_hold_the_chosen_facts_and_the_wordings_version(bank, mike, audit, file):
    turn = mike.use("list_transactions", {"limit": 1, "merchant": "Acme Casino"}, "My last payment?")
    for name in (file, file.with_suffix(".csv")):
        bank.cli("audit", "export", "--out", name, "--conversation", turn["turn_id"])
    assert audit("verify", file)["records"] == 4
    records = [json.loads(line) for line in file.read_text().splitlines()[:-2]]
    with file.with_suffix(".csv").open(encoding="utf-8-sig", newline="") as opened:
        rows = list(csv.DictReader(opened))

    for _, called, chose, _ in ([r["event"] for r in records], [json.loads(r["details"]) for r in rows]):
        assert called["tools"][0]["dropped"] == ["merchant"]
        assert turn["answer"].startswith(chose["chosen"]["a1"])
    [version] = {each["wording_version"] for each in records + rows}
    assert re.fullmatch("[0-9a-f]{12}", version)
