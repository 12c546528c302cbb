"""What the tools' answers have in common: lists, counts, other people's text, and a size that fits."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import TypeVar

from paysupport.agent.messages import as_text
from paysupport.agent.results import Quoted, Result
from paysupport.bank.merchants import display_name
from paysupport.tools.context import Context
from paysupport.wording.catalogue import Wording

_R = TypeVar("_R", bound=Result)


class ReadingWords(Wording):
    partial = (
        "This is partial: there was too much to read at once, so I only got back to {date}. "
        "Ask about a shorter period for a complete answer."
    )
    records_start = "My records start on {date}."
    not_started = "That period has not started yet, so I have no records of it."


def numbered_lines(lines: Iterable[str], start: int = 1) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, start))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def partial_note(read_back_to: date | None) -> str:
    return ReadingWords.partial(date=read_back_to) if read_back_to else ""


def safe_name(text: str) -> Quoted:
    """A merchant, category or search term, fit to stand in an answer. It may come out empty."""
    return Quoted(display_name(text))


def excerpt(text: str, chars: int) -> Quoted:
    """Someone else's text as data: one short line. It never goes into a fact."""
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: chars * 2]).split())
    return Quoted(line if len(line) <= chars else line[: chars - 3] + "...")


def fitted(context: Context, rows: int, build: Callable[[int], _R]) -> _R:
    """`build(n)` for the most rows, up to `rows`, that keep the result within its size limit."""
    limit = context.settings.limits.result_chars
    while len(as_text((result := build(rows)).as_json())) > limit and rows > 1:
        rows -= 1
    return result
