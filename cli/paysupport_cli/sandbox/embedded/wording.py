"""What the model writes: the ids of facts, or in prose mode the tools' own sentences."""

import re
from collections.abc import Sequence
from typing import Any, get_args

from paysupport.chat.stock_replies import Kind, StockWords

REPHRASE = "Sorry, I couldn't look that up. Could you try again, perhaps in other words?"
NOT_A_LANGUAGE_MODEL = (
    "The embedded model cannot do that: it is not a language model, and only routes customers' questions "
    "to the payment tools. Choose a language model with --model."
)
PHONE_UNKNOWN = "the number on your card"

_KIND_OF = {"yes": "go_on", "no": "goodbye"}
# What it writes in prose mode when there is nothing to look up, by route or by kind of stock reply.
REPLIES = {
    name: StockWords[_KIND_OF.get(name, name)](abilities=StockWords.abilities(), phone="{phone}")
    for name in (*get_args(Kind), *_KIND_OF)
}
# A word of the question, and how the fact that it asks for begins.
_ASKS_FOR = {
    r"\b(?:available|spend)\b": "The available balance",
    r"\b(?:current|ledger|posted)\b": "The current balance",
    r"\b(?:hold|held|pending)\b": r"\S+ is on hold",
    r"\blow": "Your lowest",
    r"\b(?:high|peak)": "Your highest",
}


def stock_kind(route: str) -> str:
    """For a route that is no tool on offer."""
    kind = _KIND_OF.get(route, route)
    return kind if kind in REPLIES else "out_of_scope"


def in_prose(results: Sequence[dict[str, Any]], kinds: Sequence[str], phone: str) -> str:
    found = [result.get("summary", REPHRASE) for result in results]
    stock = [REPLIES[kind].format(phone=phone) for kind in kinds]
    return "\n\n".join(dict.fromkeys(found + stock))


def as_ids(results: Sequence[dict[str, Any]], question: str) -> str:
    """Every fact, with any that the question names ahead of the rest of its result."""
    openings = [opening for cue, opening in _ASKS_FOR.items() if re.search(cue, question, re.I)]
    ids: list[str] = []
    for facts in (result.get("facts", {}) for result in results):
        ids += [id for id, text in facts.items() if any(re.match(opening, text) for opening in openings)]
        ids += facts
    return " ".join(f"[{id}]" for id in dict.fromkeys(ids)) or "[]"
