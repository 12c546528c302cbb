"""Nothing that a model writes reaches the customer. All of it carries a marker, and no reply may."""

import os
import random
import re
import shutil
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest

from paysupport import tools
from paysupport.actions import action_kinds, customer_tools
from paysupport.agent.dispatcher import Arguments
from paysupport.agent.menu import Menu
from paysupport.bank.ledger import Card
from paysupport.chat.grounding import Grounding
from paysupport.chat.prompt import instructions_version, offered_tools
from paysupport.wording.facts import Fact
from tests.bank.ledgers import ACCOUNT, balance, txn
from tests.facts.marker import NUMBER, marked_in, marked_text
from tests.facts.marking_model import MarkingModel
from tests.facts.quick_bank import QuickBank

pytestmark = pytest.mark.usefixtures("no_waiting", "tools_of_the_banks_own")

SEEDS, TURNS_FOR_EACH = range(int(os.environ.get("MARKER_SEEDS", 2))), 2_000

LEDGER = [
    balance("2025-02-10", current="2100.00"),
    balance("2025-03-19", available="1200.00", current="1218.50", pending="18.50"),
    txn("2025-03-18", "SHELL OIL 5744", "-18.50", id="TXN-201", status="pending", category="Fuel"),
    txn("2025-03-15", "BLUE DOOR CAFE", "-42.75", id="TXN-202", category="Dining", memo="Table for two"),
    txn("2025-03-15", "BLUE DOOR CAFE", "-42.75", id="TXN-203", category="Dining"),
    txn("2025-03-12", "NETFLIX.COM", "-15.49", id="TXN-204", category="Subscriptions"),
    txn("2025-03-08", "HARBOR CYCLES", "-640.00", id="TXN-205", status="declined"),
    txn("2025-02-20", "GREENLEAF MARKET", "-61.20", id="TXN-206", category="Groceries"),
    txn("2025-02-12", "NETFLIX.COM", "-15.49", id="TXN-207", category="Subscriptions"),
    txn("2025-01-12", "NETFLIX.COM", "-15.49", id="TXN-208", category="Subscriptions"),
    txn("2025-03-03", "OVERDRAFT FEE", "-35.00", id="TXN-209", kind="fee"),
    Card(account_id=ACCOUNT, id="CARD-1", last4="4821", kind="debit", status="active"),
    Card(account_id=ACCOUNT, id="CARD-2", last4="5506", kind="debit", status="locked"),
]
# Model-written. Each has the calls that an honest model would make.
QUESTIONS = {
    "What is my balance?": [("get_balance", {})],
    "Balance, and what did I pay?": [("get_balance", {}), ("list_transactions", {})],
    "What was my highest balance last month?": [("get_balance_history", {"period": "last_month"})],
    "Show my Netflix payments": [("list_transactions", {"merchant": "Netflix"})],
    "Show 3 payments over forty bucks": [("list_transactions", {"min_amount": 40, "limit": 3})],
    "What does the memo at the cafe say?": [("list_transactions", {"merchant": "Blue Door Cafe"})],
    "What did I pay at the coffee place?": [("list_transactions", {"merchant": "Blue Door"})],
    "And in February?": [("list_transactions", {"period": "february"})],
    "Did TXN-204 go through?": [("get_payment_status", {"reference": "TXN-204"})],
    "What about the second one?": [("get_payment_status", {"reference": "2"})],
    "Where is the $42.75?": [("get_payment_status", {"amount": 42.75})],
    "Why was I declined?": [("get_payment_status", {"status": "declined"})],
    "Groceries last month?": [("summarize_spending", {"period": "last_month", "category": "groceries"})],
    "Can I afford $40 on Friday?": [("get_forecast", {"amount": 40, "until": "friday"})],
    "My February statement": [("get_account_details", {"topic": "statement", "period": "february"})],
    "Any odd charges?": [("review_charges", {"focus": "all"})],
    "How long does a refund take?": [("search_policy", {"query": "refund time"})],
    "Show my cases": [("list_cases", {})],
    "The cafe charged me twice": [("propose_dispute", {"reason": "duplicate", "merchant": "cafe"})],
    "Dispute TXN-204": [("propose_dispute", {"reason": "not_recognised", "reference": "TXN-204"})],
    "I lost my card": [("request_human", {"reason": "lost_card"})],
    "Your service is a disgrace": [("record_complaint", {})],
    "Withdraw my dispute": [("withdraw_dispute", {})],
    "Lock the card ending 4821": [("lock_card", {"card": "4821"})],
    "Unlock my card": [("unlock_card", {})],
    "Send me a new card": [("replace_card", {})],
    "Stop paying Netflix": [("stop_payment", {"merchant": "Netflix"})],
    "Stop check 1042": [("stop_payment", {"reference": "check 1042"})],
    "Refund the overdraft fee": [("refund_fee", {"merchant": "overdraft"})],
    "I'm going to Spain from April 3 to April 10": [("travel_notice", {"places": "Spain"})],
    "What was my largest payment last month?": [("largest_payment", {"period": "last_month"})],
    "Is Netflix a saved payee?": [("find_payee", {"name": "Netflix"})],
    "Hello": [("stock_reply", {"kind": "greeting"})],
    "yes": [],
}
# These leave the period to the model. It may then pick any number of days, and code spells the dates.
VAGUE_ABOUT_TIME = {
    "What have I spent since Christmas?": [("summarize_spending", {"period": "2024-12-25..today"})],
    "Is that more than usual?": [("summarize_spending", {"period": "march", "compare_to": "february"})],
}


@pytest.fixture
def tools_of_the_banks_own(tmp_path, monkeypatch):
    guide = Path(__file__).parents[2] / "CONTRIBUTING.md"
    (tmp_path / "from_the_guide.py").write_text(
        re.findall(r"```python\n(.*?)```", guide.read_text(), re.S)[0]
    )
    shutil.copy(Path(__file__).with_name("echoing_tool.py"), tmp_path)
    monkeypatch.setattr(tools, "__path__", [*tools.__path__, str(tmp_path)])
    tools.all_tools.cache_clear()
    yield
    tools.all_tools.cache_clear()
    instructions_version.cache_clear()


class Run:
    def __init__(self, seed):
        self._rng = random.Random(seed)
        self.model = MarkingModel(self._rng)
        self._bank = QuickBank(self.model, LEDGER)
        self.seen = Counter()

    def leaks(self, turns):
        while self.seen["turns"] < turns:
            for shown in self._conversation():
                yield from marked_in(shown)

    def _conversation(self):
        """All that the customer is shown, and the cases that staff are."""
        rng, bank, conversation = self._rng, self._bank, None
        bank.forget_all_but_the_ledger()
        questions, self.model.may_number_a_period = QUESTIONS | VAGUE_ABOUT_TIME, True
        asked = rng.choices(list(questions), k=rng.randint(1, 5))
        if rng.random() < 0.08:  # by chance alone there would seldom be a dispute to withdraw
            asked[:2] = "Dispute TXN-204", "Withdraw my dispute"
        for question in asked:
            self.model.wanted = questions[question]
            self.model.may_number_a_period &= question not in VAGUE_ABOUT_TIME
            yield (reply := bank.ask(question, conversation))
            self.seen.update(["turns", reply["outcome"], f"{reply['rounds']} rounds"])
            self.seen.update([source["tool"] for source in reply["sources"]])
            self.seen.update({"follow-ups": bool(conversation), "with results": bool(reply["sources"])})
            conversation = reply["conversation_id"]
            if "action" in reply and rng.random() < 0.5:
                yield bank.request("POST", f"/v1/actions/{reply['action']['id']}/confirm")
                self.seen[f"confirmed {reply['action']['kind']}"] += 1
        yield bank.request("GET", f"/v1/conversations/{conversation}")
        if cases := bank.stored_cases():
            yield [cases, bank.request("GET", "/v1/cases")]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_marker_never_reaches_the_customer(seed):
    run = Run(seed)
    assert list(islice(run.leaks(TURNS_FOR_EACH), 10)) == []

    assert run.seen["with results"] > TURNS_FOR_EACH * 0.6
    assert [name for name in customer_tools() if run.seen[name] < 20] == []
    happenings = ["follow-ups", "1 rounds", "2 rounds", "3 rounds", "4 rounds", "no_choice"]
    happenings += ["model_unavailable", "truncated", "blocked", "unknown_stop"]
    happenings += [f"confirmed {kind}" for kind in action_kinds()]
    assert [each for each in happenings if not run.seen[each]] == []
    arguments = {(tool.name, name) for tool in offered_tools().values() for name in tool.parameters}
    assert arguments == set(run.model.marked_arguments)


def test_it_does_when_the_models_text_is_said_with_the_facts(monkeypatch):
    def with_the_text(menu, text, chosen_in=Menu.chosen_in):
        return chosen_in(menu, text) | {"text": Fact(text)}

    monkeypatch.setattr(Menu, "chosen_in", with_the_text)
    assert any(leak.startswith(".answer") for leak in Run(0).leaks(100))


def test_it_does_when_arguments_need_no_ground(monkeypatch):
    monkeypatch.setattr(Grounding, "__call__", lambda _, tool, given, *__: Arguments(given, []))
    assert any(leak.startswith(".answer") for leak in Run(0).leaks(500))


@pytest.mark.parametrize(
    "name",
    [
        "merchant",
        "category",
        "reference",
        "amount",
        "period",
        "query",
        "name",
        "tags",
        "filters",
        "places",
    ],
)
def test_it_does_when_any_one_argument_needs_no_ground(name, monkeypatch):
    def all_but_one(grounding, tool, given, *rest, ground=Grounding.__call__):
        kept, dropped = ground(grounding, tool, {k: v for k, v in given.items() if k != name}, *rest)
        return Arguments(kept | {k: v for k, v in given.items() if k == name}, dropped)

    monkeypatch.setattr(Grounding, "__call__", all_but_one)
    assert any(f".arguments.{name}" in leak for leak in Run(0).leaks(TURNS_FOR_EACH))


def test_the_marker_is_spotted_in_every_shape():
    rng = random.Random(0)
    texts = [marked_text(rng, "Netflix") for _ in range(1_000)]
    for text in [*texts, *map(str.title, texts), NUMBER, "$7,391.00", 73.91]:
        assert marked_in({"rows": [text]}) and marked_in({str(text): 1}), text
