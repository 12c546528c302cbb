"""The largest turns that the limits allow fit DynamoDB's items of 400 KB."""

import pytest

from paysupport.agent.results import Result
from paysupport.agent.tools import tool
from paysupport.bank.ledger import Account
from paysupport.store.tables import TABLES
from paysupport.tools import all_tools
from paysupport_cli.sandbox.replies import calls, says
from tests.bank.ledgers import ACCOUNT, NOW, txn

WIDEST = "𠮷"  # a letter of four bytes
MESSAGE = "𝐀" * 1_900  # as wide, but of no language


@pytest.fixture
def kim(empty_bank):
    empty_bank.travel_to(NOW)
    empty_bank.write([Account(id=ACCOUNT, name=WIDEST * 100, currency="USD")])
    return empty_bank.add_customer("kim", ACCOUNT)


def fullest_turn(kim, uses, message, conversation_id=None):
    """As many results as a turn may have, and every fact of them."""
    bank, limits = kim.bank, kim.bank.settings.limits
    each = limits.calls_per_round
    bank.model.will(*(calls(*uses[at : at + each]) for at in range(0, len(uses), each)), says("[]"))
    turn = kim.ask(message, conversation_id=conversation_id)
    assert (turn["outcome"], len(turn["sources"])) == ("answered", limits.results_per_turn)

    sizes = [
        len("".join(map(str, [*item, *item.values()])).encode()) for t in TABLES for item in bank.db.scan(t)
    ]
    assert 200_000 < max(sizes) <= 400 * 1024
    stored = kim.get(f"/v1/conversations/{turn['conversation_id']}").json()["turns"][-1]
    assert (stored["answer"], stored["sources"]) == (turn["answer"], turn["sources"])
    return turn


def test_lists_of_the_wordiest_payments(kim):
    wordy = {"memo": WIDEST * 2_000, "category": WIDEST * 100}
    days = [f"2025-03-{day:02}" for day in range(1, 11)]
    kim.bank.write(txn(day, WIDEST * 500, "-5", **wordy) for day in days for _ in range(20))
    uses = [("list_transactions", {"period": day, "limit": 20}) for day in days]
    assert fullest_turn(kim, uses, f"20 each from {', '.join(days)} {MESSAGE}"[:2_000])["blocks"]


def test_a_conversation_of_results_that_are_all_wording(kim, monkeypatch):
    class Essay(Result, kw_only=True):
        page: int

        def say(self):
            return "x" * (kim.bank.settings.limits.result_chars - 100)

    @tool
    def read_page(context, account_id: str, page: int) -> Essay:
        """A page of the terms."""
        return Essay(page=page)

    monkeypatch.setitem(all_tools(), read_page.name, read_page)
    uses, conversation = [("read_page", {"page": page}) for page in range(1, 11)], None
    for _ in range(4):
        turn = fullest_turn(kim, uses, f"1 2 3 4 5 6 7 8 9 10 {MESSAGE}", conversation)
        conversation = turn["conversation_id"]
