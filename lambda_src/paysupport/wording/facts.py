"""Facts: true statements that can be said in any selection and any order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from paysupport.wording.blocks import Block

card = partial(Block, text="")  # how a fact is drawn. Its text is filled in when the fact is said.


@dataclass(frozen=True)
class Fact:
    text: str  # stands alone: it names its subject, period and filters
    brief: str = ""  # said instead, straight after another fact of the same result
    lines: Sequence[str] = ()  # a list under the text
    caveats: Sequence[str] = ()  # said whenever the fact is; an empty one is skipped
    references: Sequence[str] = ()  # the payments that "the second one" can then mean
    card: Block | None = None
    lead: str = ""  # shown above the card in place of the text, which has to spell out a link
    card_says_text: bool = False  # so the text need not be shown above it


def blocks_of(runs: Iterable[Sequence[Fact]]) -> list[Block]:
    """A run is the facts of one result that are said together. They share their caveats, said once."""
    blocks: list[Block] = []
    listed = 0
    for run in runs:
        for position, fact in enumerate(run):
            text = fact.brief if position and fact.brief else fact.text
            # Payments are numbered through the whole reply, so that a number means one of them.
            block = _block(fact, text, first_number=listed + 1 if fact.references else 1)
            listed += len(fact.references) if fact.lines else 0
            if position and fact.brief and _can_share_a_paragraph(blocks[-1], block):
                block = _joined(blocks.pop(), block)
            blocks.append(block)
            later = {caveat for other in run[position + 1 :] for caveat in other.caveats}
            if due := [caveat for caveat in dict.fromkeys(fact.caveats) if caveat and caveat not in later]:
                blocks.append(Block("note", " ".join(due)))
    return blocks


def references_of(runs: Iterable[Sequence[Fact]]) -> list[str]:
    """In the order in which `blocks_of` numbers them, and then those that are in no list."""
    facts = sorted((fact for run in runs for fact in run), key=lambda fact: not fact.lines)
    return [reference for fact in facts for reference in fact.references]


def _block(fact: Fact, text: str, first_number: int) -> Block:
    whole = "\n".join([text, *(f"{number}. {line}" for number, line in enumerate(fact.lines, first_number))])
    if fact.card is None:
        return Block("text", whole)
    rows = fact.card.rows
    if fact.lines:
        rows = [replace(row, number=number) for number, row in enumerate(rows, first_number)]
    return replace(fact.card, text=whole, lead="" if fact.card_says_text else fact.lead or text, rows=rows)


def _can_share_a_paragraph(first: Block, second: Block) -> bool:
    are_sentences = all(block.kind == "text" or block.lead == block.text for block in (first, second))
    return are_sentences and "text" in (first.kind, second.kind) and "\n" not in first.text + second.text


def _joined(first: Block, second: Block) -> Block:
    text, drawn = f"{first.text} {second.text}", second if first.kind == "text" else first
    return replace(drawn, text=text, lead=drawn.lead and text)
