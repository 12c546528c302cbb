"""The parts of a reply, as the page and the terminal draw them. Every string is ready to show."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

BlockKind = Literal[
    "text",
    "note",  # a caveat, or what to do next
    "account",  # which account the answer is about
    "offer_person",
    "balance",
    "figures",
    "breakdown",
    "payments",
    "choices",  # payments, of which the customer is asked to name one
    "cases",
    "policy",
    "call",
    "proposal",  # of the reply's `action`
]
Tone = Literal["", "good", "warning", "bad"]


class Row(Struct, frozen=True, kw_only=True, omit_defaults=True):
    name: str
    value: str = ""
    details: list[str] = []  # short, and shown on one line
    notes: list[str] = []  # a line each
    badge: str = ""
    tone: Tone = ""  # of the badge
    flow: Literal["", "in", "out", "none"] = ""  # which way `value` moved
    share_percent: int | None = None
    number: int | None = None  # as in the block's text
    reference: str = ""


class Block(Struct, frozen=True, omit_defaults=True):
    """`text` says it all. A client that knows the kind may show `lead`, and a card of the rest, instead."""

    kind: BlockKind
    text: str
    lead: str = ""
    title: str = ""
    badge: str = ""
    figure: str = ""
    caption: str = ""  # of the figure
    quote: str = ""
    rows: list[Row] = []
    notes: list[str] = []


def text_of(blocks: Iterable[Block]) -> str:
    return "\n\n".join(block.text for block in blocks)
