"""`journal-1.jsonl` was left by a `serve` that was killed. It began on `sandbox-3.json`. Never remake it.

Kim, who is fictional, had replaced her card, and had then been disabled.
"""

import json
import shutil
from pathlib import Path

from paysupport.store.ledger import Ledger
from paysupport_cli.sandbox import snapshot
from paysupport_cli.sandbox.journal import JOURNAL_FORMAT
from paysupport_cli.sandbox.saving import SavedState

HERE = Path(__file__).parent


def test_the_newest_format_has_a_sample():
    heading, *_ = max(HERE.glob("journal-*.jsonl")).read_text().splitlines()
    assert json.loads(heading) == {"format": JOURNAL_FORMAT}


def test_what_it_acknowledged_is_there(empty_bank, tmp_path):
    shutil.copy(HERE / "sandbox-3.json", tmp_path / "sandbox.json")
    shutil.copy(HERE / "journal-1.jsonl", tmp_path / "journal.jsonl")
    saved = SavedState(tmp_path).read()
    snapshot.restore(saved, empty_bank.cloud)

    assert [card.status for card in Ledger(empty_bank.db).cards("ACC-1")] == ["active", "closed"]
    assert "replace_card" in [taken.order.kind for taken in saved.core.orders.values()]
    assert [(user.username, user.enabled) for user in saved.users] == [("kim", False)]
    assert json.loads(empty_bank.cli("audit", "verify", "--json").stdout)["problems"] == []
