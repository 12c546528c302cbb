"""Whether the companies, categories and periods that a question names reach the tools."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Literal

from paysupport.bank.periods import parse_period
from paysupport.bank.words import stems
from paysupport_cli.evals.stage import Stage
from training.nlupp import PERIOD_SLOTS, Marked

# Not kept is "said" if the customer was declined, asked or told, and "dropped" if given a wider answer.
Result = Literal["kept", "said", "dropped"]

_NAMES = ("merchant", "category", "exclude", "kind")
_PERIODS = ("period", "compare_to")
_TELLS_OF_A_PERIOD = "I did not look separately"
_FILLER = frozenset(stems("the a my for on"))


def filters_kept(questions: Iterable[Marked], stage: Stage) -> Iterator[tuple[Marked, Result, list[object]]]:
    """Through the real handler, so it is the arguments that the tools ran with that count."""
    for question in questions:
        reply = stage.customers["mike"].ask(question.text, None, None)
        calls = [source.arguments for source in reply.sources]
        lost = [slot for slot in question.filters if not _is_kept(question, slot, calls, stage.now)]
        is_told = not calls or (set(lost) <= PERIOD_SLOTS and _TELLS_OF_A_PERIOD in reply.answer)
        yield question, "kept" if not lost else "said" if is_told else "dropped", list(calls)


def _is_kept(question: Marked, slot: str, calls: list[dict[str, object]], now: datetime) -> bool:
    marked = question.filters[slot]
    given = [
        str(call[name])
        for call in calls
        for name in (_PERIODS if slot in PERIOD_SLOTS else _NAMES)
        if name in call
    ]
    if set(stems(marked)) - _FILLER <= set(stems(" ".join(given))):
        return True
    return slot in PERIOD_SLOTS and any(_same_days(marked, period, now) for period in given)


def _same_days(one: str, other: str, now: datetime) -> bool:
    try:
        first, second = (parse_period(name, now.date()) for name in (one, other))
    except ValueError:
        return False
    return (first.start, first.end) == (second.start, second.end)
