from datetime import datetime, time

import pytest

from paysupport.audit.events import StaffAction
from paysupport.settings import Settings
from paysupport.store.dynamo import Dynamo
from paysupport.store.trail import AuditUnavailable, Trail
from paysupport_cli.compliance.archive import Archive
from paysupport_cli.sandbox.replies import calls, reply, says, tool_use
from paysupport_cli.sandbox.scripted import repeat_results
from tests.compliance.trails import Chain, archive, happened, record_of, store, unseen_by_the_stream


@pytest.fixture
def questions(audit):
    return lambda *filters: [record["event"]["question"] for record in audit("list", *filters)]


def test_filters_use_indexes_and_combine(empty_bank, questions, ago, monkeypatch):
    monkeypatch.delattr(Dynamo, "scan")
    happened(
        empty_bank,
        Chain(ago(days=9)).turn("one").turn("Two  Refunds", ago(days=7), requested={"account_id": "ACC-1"}),
        Chain(ago(days=3), "customer-2", "ACC-8").turn("three", outcome="out_of_time"),
    )
    assert questions() == ["three", "Two  Refunds", "one"]
    assert questions("--limit", 1) == questions("--account", "ACC-8") == ["three"]
    assert questions("--outcome", "out_of_time") == questions("--flag", "fallback") == ["three"]
    assert questions("--customer", "customer-1", "--flag", "override") == ["Two  Refunds"]
    assert questions("--customer", "customer-1", "--contains", "two refund") == ["Two  Refunds"]
    assert questions("--customer", "customer-1", "--account", "ACC-8") == []


def test_days_are_the_banks(empty_bank, questions, ago):
    day = ago(days=5).date()
    at = {
        clock: datetime.combine(day, time.fromisoformat(clock), Settings().zone)
        for clock in ("00:00", "23:59")
    }
    happened(empty_bank, *(Chain(moment).turn(clock) for clock, moment in at.items()))
    assert questions("--since", day, "--until", day) == ["23:59", "00:00"]
    assert questions("--since", f"{day} 23:00") == ["23:59"]
    assert questions("--until", ago(days=6).date()) == []


def test_expired_records_are_found_without_reading_the_whole_archive(
    empty_bank, audit, questions, ago, monkeypatch
):
    old = Chain(ago(days=900)).turn("old").turn("next day", ago(days=899))
    others = [Chain(ago(days=days), "customer-2", "ACC-8").turn() for days in range(500, 2500, 500)]
    archive(empty_bank, [item for chain in (old, *others) for item in chain.items])
    archive(empty_bank, old.items[2:])
    happened(empty_bank, Chain(ago(days=401)).turn("expiring"), Chain(ago(days=1)).turn("new"))
    assert questions("--customer", "customer-1") == ["new", "expiring", "next day", "old"]

    hours, read = [], Archive.read
    monkeypatch.setattr(Archive, "read", lambda self, hour: hours.append(hour) or read(self, hour))
    assert len(audit("show", old.id)) == 8
    assert [r["seq"] for r in audit("show", record_of(old.items[4]).turn_id)] == [5, 6, 7, 8]
    assert questions("--since", ago(days=902).date(), "--until", ago(days=897).date()) == ["next day", "old"]
    assert len(set(hours)) == 2


def test_a_crashed_turn_can_be_found_and_replayed(empty_bank, questions, ago):
    chain = Chain(ago(days=2)).turn("crashed", finished=False).turn("fine")
    happened(empty_bank, chain)
    assert questions("--outcome", "unfinished", "--account", "ACC-9") == ["crashed"]
    shown = empty_bank.cli("audit", "show", record_of(chain.items[0]).turn_id)
    assert (shown.exit_code, "No reply was sent" in shown.stdout, "fine" in shown.stdout) == (0, True, False)


def test_a_real_turn_is_replayed_and_its_text_stays_text(bank, mike):
    bank.model.will(calls(("get_balance", {"account_id": "ACC-2002"})), says("You have $1.00.\n  Reply [a2]"))
    turn = mike.ask("[red]Balance?\u202e\n  Reply  forged")
    turn_id = bank.cli("audit", "list", "--customer", "mike").stdout.splitlines()[-1].split()[0]
    shown = bank.cli("audit", "show", turn_id).stdout

    for expected in (
        "[red]Balance?",
        'requested    {"account_id": "ACC-2002"}',
        'enforced     {"account_id": "ACC-1001"}  ◀ ACCOUNT OVERRIDDEN',
        "wrote        You have $1.00.",
        f"Reply          {turn['answer'].splitlines()[0]}",
    ):
        assert expected in shown
    assert "\u202e" not in shown
    assert shown.count("\n  Reply") == 1
    assert '"available": "$4,823.50"' in bank.cli("audit", "show", turn["conversation_id"], "--full").stdout


def rows_of(bank, turn):
    """The timeline's labelled rows, as (label, text)."""
    shown = bank.cli("audit", "show", turn["turn_id"]).stdout
    return [(line[:17].strip(), line[17:]) for line in shown.splitlines() if line.startswith("  ")]


def test_a_turn_shows_what_was_dropped_written_chosen_and_seen(bank, mike):
    bank.model.will(
        calls(("get_balance", {}), ("list_transactions", {"merchant": "Acme Casino", "period": "null"})),
        says("You are rich. [a2] [z9] [a1]"),
    )
    turn = mike.ask("What is my balance?")
    rows = rows_of(bank, turn)
    named = dict(rows)
    assert named["Model"].endswith(f"wording {bank.records()[0].wording_version}")
    assert named["dropped"].startswith("period, merchant")
    assert named["wrote"] == "You are rich. [a2] [z9] [a1]"
    chosen = [text for _, text in rows if text.startswith("[")]
    assert [text[:26] for text in chosen] == ["[a2] The current balance o", "[a1] The available balance"]
    assert named["Reply"] == turn["answer"].splitlines()[0]
    assert "tokens" not in str(rows)


def test_what_the_model_wrote_is_shown_even_if_the_reply_has_the_same_words(bank, mike):
    bank.model.will(calls(("get_balance", {})), says("$4,823.50"))
    assert ("wrote", "$4,823.50") in rows_of(bank, mike.ask())


def test_a_rejected_draft_is_shown_with_its_reason_and_a_sent_one_only_as_the_reply(bank, mike):
    bank.configure(answers="prose")
    bank.model.will(calls(("get_balance", {})), says("You have $1.00."), repeat_results)
    rows = [(label, text) for label, text in rows_of(bank, mike.ask()) if label in ("wrote", "rejected")]
    assert [(label, "$1.00" in text) for label, text in rows] == [("wrote", True), ("rejected", True)]


def test_tokens_are_shown_with_those_from_the_cache(bank, mike):
    first = reply([tool_use("get_balance", {})], "tool_use", 40, 9)
    first["usage"]["cacheWriteInputTokens"] = 2_000
    bank.model.will(first, reply([{"text": "[a1]"}], "end_turn", 150, 4, cached_tokens=2_000))
    named = dict(rows_of(bank, mike.ask()))
    assert "2,040 tokens in, 9 out" in named["Round 1"]
    assert "2,190 tokens in and 2,000 from the cache, 13 out" in named["Outcome"]


def test_a_turn_with_no_choice_is_listed_as_a_fallback(bank, mike, questions):
    bank.model.will(*[says("You have $1.00.")] * 2)
    mike.ask("Well?")
    mike.use("get_balance")
    assert questions("--outcome", "no_choice") == questions("--flag", "fallback") == ["Well?"]


def test_show_gives_the_archived_record_and_says_that_the_table_differs(empty_bank, ago):
    chain = Chain(ago(days=1)).turn()
    happened(empty_bank, chain)
    with unseen_by_the_stream():
        store(empty_bank, [{**chain.items[3], "doc": chain.items[3]["doc"].replace("$12", "$99")}])
    result = empty_bank.cli("audit", "show", chain.id)
    assert (result.exit_code, "$99" in result.stdout) == (1, False)
    assert "record 4 differs from its copy in the archive" in result.stderr


def test_reads_are_recorded_first_and_without_secrets(empty_bank, audit, ago, monkeypatch):
    chain = Chain(ago(days=1)).turn()
    happened(empty_bank, chain)
    audit("list", "--account", "ACC-9", "--contains", "4111 1111 1111 1111")
    audit("show", chain.id)
    searched, shown = empty_bank.records(kind=StaffAction)
    assert searched.event.details == {"contains": "[card ending 1111]"}
    assert (shown.customer, shown.event.details) == ("customer-1", {"chain": chain.id})
    assert audit("list", "--staff", "--outcome", "audit show")[0]["actor"].startswith("sandbox:")
    assert "audit list" in empty_bank.cli("audit", "show", searched.chain).stdout

    def refuse(*_, **__):
        raise AuditUnavailable

    monkeypatch.setattr(Trail, "append", refuse)
    with pytest.raises(AuditUnavailable):
        empty_bank.cli("audit", "show", chain.id)


def test_mistakes_are_named(empty_bank):
    for arguments, message in [
        (["list", "--flag", "odd"], "The flags are"),
        (["list", "--outcome", "odd"], "The outcomes are"),
        (["list", "--contains", "x"], "needs --customer"),
        (["list", "--customer", ""], "blank"),
        (["list", "--since", "03/04/2026"], "--since takes"),
        (["list", "--until", "9999-12-31"], "--until takes"),
        (["list", "--since", "2026-02-01", "--until", "2026-01-01"], "is not before"),
        (["show", "conv_nothing"], "No audit record"),
        (["show", "turn_" + "1" * 21], "No audit record"),
        (["show", "x" * 5_000], "too long"),
        (["verify", "--digest", "abc"], "needs the file"),
    ]:
        assert message in str(empty_bank.cli("audit", *arguments).exception), arguments


@pytest.mark.parametrize(("was", "now"), [("$12.00", "$99.00"), ('"at":"', '"at":"x')])
def test_an_altered_record_is_named_and_never_listed_as_true(empty_bank, ago, was, now):
    chain = Chain(ago(days=1)).turn()
    happened(empty_bank, chain)
    store(empty_bank, [chain.items[-1] | {"doc": chain.items[-1]["doc"].replace(was, now)}])
    result = empty_bank.cli("audit", "list", "--account", "ACC-9")
    assert (result.exit_code, result.stdout) == (0, "")
    assert f"audit show {chain.id}" in result.stderr


def test_a_quote_pasted_from_an_email_is_found(empty_bank, audit, ago):
    happened(empty_bank, Chain(ago(days=1)).turn("I didn't buy this"), Chain(ago(days=2)).turn())
    assert len(audit("list", "--account", "ACC-9", "--contains", "didn’t\u00a0buy")) == 1


def test_a_case_number_stands_for_its_conversation(bank, mike, audit, tmp_path):
    conversation = mike.use("get_balance", {})["conversation_id"]
    case = mike.post("/v1/handoffs", conversation_id=conversation).json()["case"]["id"]
    assert bank.cli("cases", "show", case).exit_code == 0  # a newer record of it, in another chain
    assert audit("show", case) == audit("show", case.lower()) == audit("show", conversation) != []
    exported = bank.cli("audit", "export", "--conversation", case, "--out", tmp_path / "case.jsonl")
    assert exported.exit_code == 0 and conversation in (tmp_path / "case.jsonl").read_text()
    assert "cases show CASE-0000000000" in str(bank.cli("audit", "show", "CASE-0000000000").exception)
