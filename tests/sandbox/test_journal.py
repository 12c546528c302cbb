"""Whatever the sandbox has acknowledged is in its folder."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from paysupport_cli.errors import UserError
from paysupport_cli.sandbox import journal, snapshot
from paysupport_cli.sandbox.journal import Journal
from paysupport_cli.sandbox.saving import SavedState
from tests.desk.staff import Staff


@pytest.fixture
def saved(bank, emulator):
    """The bank's folder, with a journal."""
    saved = SavedState(bank.data)
    saved.write(snapshot.take(bank.cloud))
    emulator.journal, bank.core.on_order = Journal(saved.journal, bank.cloud, bank.core).record, emulator.keep
    return saved


def in_order(state):
    tables = {
        name: sorted(rows, key=lambda r: (r["pk"]["S"], r["sk"]["S"])) for name, rows in state.tables.items()
    }
    return replace(state, tables=tables, archive=sorted(state.archive, key=lambda version: version.key))


def assert_nothing_is_lost(bank, saved):
    assert in_order(saved.read()) == in_order(snapshot.take(bank.cloud, bank.core.state))


def test_after_each_kind_of_change_the_folder_has_all_that_memory_has(bank, mike, emulator, saved, tmp_path):
    (statement := tmp_path / "march.csv").write_text("Date,Description,Amount\n2026-03-14,KIOSK,-4.50\n")

    def command(*arguments):
        assert bank.cli(*arguments).exit_code == 0

    def archive():
        emulator.catch_up()
        emulator.keep()

    action = mike.use("lock_card")["action"]
    for change in (
        lambda: mike.post(f"/v1/actions/{action['id']}/confirm").raise_for_status(),
        bank.execute,
        archive,
        lambda: command("import", statement, "--account", "ACC-1001"),
        lambda: command("customers", "add", "kim"),
        lambda: command("customers", "unlink", "mike", "ACC-1002"),
        lambda: Staff(bank, "agent", "Dana").get("/cases"),
    ):
        change()
        assert_nothing_is_lost(bank, saved)
    state = saved.read()
    assert state.archive and state.stream and list(state.core.orders) == [action["id"]]
    assert "kim" in [user.username for user in state.users]


def test_a_torn_last_line_is_left_out(bank, mike, saved):
    mike.use("get_balance")
    with saved.journal.open("ab") as file:
        file.write(b'{"items":[["audit","\xc3')
    assert_nothing_is_lost(bank, saved)


def test_a_process_killed_while_saving_does_not_replay_an_old_journal(bank, mike, emulator, saved):
    mike.use("get_balance")
    emulator.journal = None
    emulator.catch_up()
    snapshot.write(snapshot.take(bank.cloud), bank.data / "sandbox.next")
    assert_nothing_is_lost(bank, saved)
    assert not saved.journal.exists()


def test_nothing_is_acknowledged_while_the_disk_is_full(bank, mike, saved, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as broken:
        broken.setattr(journal, "FileIO", full)
        broken.setattr("paysupport.aws.back_off", lambda *_: None)
        assert mike.send().status_code == 503
    assert "$4,823.50" in mike.use("get_balance")["answer"]
    assert_nothing_is_lost(bank, saved)


@pytest.mark.parametrize(
    ("content", "cause"), [(b'{"format":99}\n', "newer"), (b'{"format":1}\n{"ite\n{}\n', "damaged")]
)
def test_a_journal_that_cannot_be_read_is_refused_by_cause_and_kept(tmp_path, content, cause):
    shutil.copy(Path(__file__).parents[1] / "formats/sandbox-1.json", tmp_path / "sandbox.json")
    (tmp_path / "journal.jsonl").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        SavedState(tmp_path).read()
    assert (tmp_path / "journal.jsonl").read_bytes() == content
