"""Whichever of a result's facts the model chooses, and in whatever order, their caveats come with them."""

from dataclasses import dataclass, field
from itertools import permutations

import pytest

from paysupport_cli.sandbox.replies import calls, says
from paysupport_cli.sandbox.scripted import ScriptedModel, repeat_results, tool_results
from tests.bank.ledgers import balance, txn
from tests.facts.quick_bank import QuickBank

pytestmark = pytest.mark.usefixtures("no_waiting")

STALE = "may be out of date"
SHOPPING = [
    txn("2025-03-17", "GREENLEAF MARKET", "-61.20", category="Groceries"),
    txn("2025-03-15", "CORNER GROCER", "-20.00", category="Groceries"),
    txn("2025-03-14", "CORNER GROCER", "5.00", category="Groceries", kind="refund"),
    txn("2025-03-12", "BLUE DOOR CAFE", "-42.75", category="Dining"),
    txn("2025-03-10", "GREENLEAF MARKET", "-33.10", category="Groceries"),
]
OLD = txn("2024-01-05", "CITY AIRWAYS", "-310.00", category="Travel")
ABROAD = [txn("2025-03-11", shop, "-9.00", "EUR", category=shop) for shop in ("Bar", "Taxi")]
PENDING = txn("2025-03-18", "SHELL OIL", "-18.50", category="Fuel", status="pending")
BALANCES = [
    balance("2025-02-10", current="900.00"),
    balance("2025-02-15", current="2100.00"),
    balance("2025-02-20", current="400.00"),
    balance("2025-02-25", current="700.00"),
    balance("2025-03-19", available="1200.00", current="1218.50", pending="18.50"),
]


def partial(day):
    return f"This is partial: there was too much to read at once, so I only got back to {day}, 2025."


@dataclass
class Scene:
    ledger: list
    tool: str
    arguments: dict
    facts: int  # how many there are at least, so that there is something to leave out
    always: list = field(default_factory=list)  # caveats of every fact
    beside: dict = field(default_factory=dict)  # for words that only some facts have, the caveat of those
    readable: int = 5_000


SCENES = {
    "a stale balance": Scene(
        [balance("2025-03-10", available="80.00", current="98.50", pending="18.50")],
        "get_balance", {}, 3, [STALE],
    ),
    "a stale balance with no available figure": Scene(
        [balance("2025-03-10", current="98.50", pending="18.50")],
        "get_balance", {}, 2, [STALE], {"$98.50": "I don't have a figure for how much of that is available"},
    ),
    "balances that start late": Scene(
        BALANCES, "get_balance_history", {"period": "february"}, 3, ["My records start on Feb 10, 2025."]
    ),
    "balances read in part": Scene(
        BALANCES, "get_balance_history", {"period": "february"}, 3, [partial("Feb 15")], readable=3
    ),
    "spending with a payment pending": Scene(
        [OLD, *SHOPPING, PENDING],
        "summarize_spending", {"period": "march"}, 3, ["leaves out $18.50 that is still pending"],
    ),
    "spending read in part": Scene(
        [OLD, *SHOPPING], "summarize_spending", {"period": "march"}, 3, [partial("Mar 12")], readable=4
    ),
    "spending that starts late, with a payment pending": Scene(
        [*SHOPPING, PENDING],
        "summarize_spending", {"period": "2025"}, 3,
        ["My records start on Mar 10, 2025.", "leaves out $18.50"],
    ),
    "spending that cannot be compared": Scene(
        SHOPPING,
        "summarize_spending", {"period": "march", "compare_to": "january"}, 3,
        ["My records start on Mar 10, 2025, so I can't compare"],
    ),
    "a category beside payments that have none": Scene(
        [OLD, *SHOPPING, txn("2025-03-11", "FARM STAND", "-12.00")],
        "summarize_spending", {"period": "march", "category": "groceries"}, 3,
        ["Payments of $12.00 have no category"],
    ),
    "spending in two currencies": Scene(
        [OLD, *SHOPPING, *ABROAD],
        "summarize_spending", {"period": "march"}, 4, [],
        {"Groceries: ": "leaves out €18.00", "Taxi: ": "leaves out $157.05"},
    ),
    "no spending in the part that was read": Scene(
        [OLD, *SHOPPING],
        "summarize_spending", {"period": "all", "merchant": "Airways"}, 1, [partial("Mar 14")], readable=3,
    ),
    "a category that is not in the part that was read": Scene(
        [OLD, *SHOPPING],
        "summarize_spending", {"period": "all", "category": "travel"}, 1, [partial("Mar 14")], readable=3,
    ),
    "charges read in part": Scene(
        [*SHOPPING, *(txn("2025-03-16", "BLUE DOOR CAFE", "-9.00") for _ in range(2))],
        "review_charges", {}, 4, [partial("Mar 15")], readable=5,
    ),
    "more fees than are listed": Scene(
        [txn(f"2025-03-{day:02}", "SERVICE FEE", f"-{day}.00", kind="fee") for day in range(1, 18)],
        "review_charges", {}, 4, [], {"Service Fee": "There are 17 fees in all"},
    ),
    "a list read in part": Scene(
        SHOPPING, "list_transactions", {"merchant": "Greenleaf"}, 1, [partial("Mar 14")], readable=3
    ),
    "an empty list read in part": Scene(
        SHOPPING, "list_transactions", {"merchant": "cafe"}, 1, [partial("Mar 14")], readable=3
    ),
    "a list that is cut short": Scene(
        [txn("2025-03-10", "KIOSK", f"-{n}.00") for n in range(1, 13)],
        "list_transactions", {}, 1, ["There are more."],
    ),
    "one payment in the part that was read": Scene(
        SHOPPING, "get_payment_status", {"merchant": "Greenleaf"}, 1, [partial("Mar 14")], readable=3
    ),
    "no payment in the part that was read": Scene(
        SHOPPING, "get_payment_status", {"merchant": "cafe"}, 1, [partial("Mar 14")], readable=3
    ),
    "nothing to dispute in the part that was read": Scene(
        SHOPPING,
        "propose_dispute", {"merchant": "cafe"}, 1, [partial("Mar 14"), "Nothing is filed yet."], readable=3,
    ),
    "several payments to dispute": Scene(
        SHOPPING, "propose_dispute", {"merchant": "Greenleaf"}, 1, ["Nothing is filed yet."]
    ),
}  # fmt: skip
ENDS_THE_TURN = ("propose_dispute",)  # the model is not asked to choose


class Asker:
    def __init__(self, scene):
        self._scene, self._model = scene, ScriptedModel()
        self._bank = QuickBank(self._model, scene.ledger, ledger_items=scene.readable)

    def choosing(self, choice):
        """A second result, the list of cases, gives the fact b1."""
        scene = self._scene
        self._model.steps.clear()
        self._model.will(calls((scene.tool, scene.arguments), ("list_cases", {})), choice)
        typed = [f"{name.replace('_', ' ')} {value}" for name, value in scene.arguments.items()]
        reply = self._bank.ask("; ".join(["A question", *typed]))
        assert reply["sources"][0]["arguments"].items() >= scene.arguments.items()
        return reply

    def facts(self):
        reply = self.choosing(repeat_results)
        if self._scene.tool in ENDS_THE_TURN:
            return {"a1": reply["answer"]}
        return tool_results(self._model.requests[-1])[0]["facts"]


def drawn(reply):
    """The sentences that the page shows. Of a card, that is its lead and not its text."""
    return " ".join(block.get("lead") or block["text"] for block in reply["blocks"])


@pytest.mark.parametrize("name", SCENES)
def test_any_facts_in_any_order_carry_their_caveats(name):
    scene = SCENES[name]
    asker = Asker(scene)
    facts = asker.facts()
    assert len(facts) >= scene.facts
    assert all(any(words in text for text in facts.values()) for words in scene.beside)

    for size in range(1, len(facts) + 1):
        for ids in permutations(facts, size):
            own = [caveat for words, caveat in scene.beside.items() if any(words in facts[id] for id in ids)]
            for between in (" ", " [b1] [offer_person] "):
                reply = asker.choosing(says(between.join(f"[{id}]" for id in ids)))
                for caveat in [*scene.always, *own]:
                    assert caveat in reply["answer"] and caveat in drawn(reply), (ids, reply["answer"])


def test_facts_that_are_said_together_share_one_caveat():
    answer = Asker(SCENES["a stale balance"]).choosing(says("[a3] [a1] [a2]"))["answer"]
    assert answer.count(STALE) == 1


def test_a_fresh_balance_has_no_caveat():
    reply = Asker(Scene(BALANCES, "get_balance", {}, 3)).choosing(says("[a1] [a2] [a3]"))
    assert "$1,200.00" in reply["answer"]
    assert STALE not in reply["answer"]
