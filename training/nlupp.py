"""NLU++'s banking questions, whose companies, categories and periods people have marked."""

import json
from pathlib import Path
from typing import NamedTuple

from paysupport_cli.errors import UserError

FILENAME = "nlupp-banking.jsonl"
NAME_SLOTS = {"company_name": "merchant", "person_name": "person", "shopping_category": "category"}
PERIOD_SLOTS = {"date", "date_period", "date_from", "date_to"}

_ASKS = {"how_much", "request_info"}
_COMPARES = {"more_higher_after", "less_lower_before"}
# Any other intent, such as limits or fees, makes it a question of another kind.
_MAY_ACCOMPANY = {
    *("transfer_payment_deposit", "account", "current", "savings", "business"),
    *("greet", "thank", "acknowledge", "affirm", "deny"),
}


class Marked(NamedTuple):
    text: str
    intents: frozenset[str]
    spans: dict[str, tuple[int, int]]  # by slot

    @property
    def filters(self) -> dict[str, str]:
        """The words of each company, category and period."""
        slots = {"company_name", "shopping_category", *PERIOD_SLOTS}
        return {slot: self.text[start:end] for slot, (start, end) in self.spans.items() if slot in slots}

    @property
    def is_spending_or_list(self) -> bool:
        """With at least one filter to keep."""
        slots = self.filters.keys()
        is_of_payments = (
            "transfer_payment_deposit" in self.intents
            or "shopping_category" in slots
            or ("company_name" in slots and bool(slots & PERIOD_SLOTS))
        )
        only_asks = bool(self.intents & _ASKS) and self.intents <= _ASKS | _COMPARES | _MAY_ACCOMPANY
        return bool(slots) and is_of_payments and only_asks

    @property
    def route(self) -> str | None:
        """None where the intents do not settle it."""
        if not self.is_spending_or_list:
            return None
        compares_a_category = self.intents & _COMPARES and "shopping_category" in self.spans
        is_a_total = "how_much" in self.intents or "spen" in self.text.lower().replace("expen", "")
        return "summarize_spending" if is_a_total or compares_a_category else "list_transactions"


def read_nlupp(folder: Path) -> tuple[list[Marked], list[Marked]]:
    """The even lines, counting from zero, for training, and the odd ones for measuring."""
    path = folder / FILENAME
    if not path.exists():
        return [], []
    try:
        questions = [_marked(line) for line in path.read_text(encoding="utf-8").splitlines()]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"Could not read {path} as NLU++ in JSON Lines: {error!r}") from None
    held_out = {question.text.lower() for question in questions[1::2]}
    return [question for question in questions[::2] if question.text.lower() not in held_out], questions[1::2]


def _marked(line: str) -> Marked:
    entry = json.loads(line)
    spans = {slot: (value["span"][0], value["span"][1]) for slot, value in entry.get("slots", {}).items()}
    return Marked(entry["text"], frozenset(entry.get("intents", [])), spans)
