"""Whether a model's draft may go to the customer. docs/prose.md says what is checked and what is not."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from paysupport.agent.results import Result
from paysupport.prose import overreach
from paysupport.prose.balance_labels import mislabelled_balances
from paysupport.prose.false_claims import false_claims
from paysupport.prose.figures.compare import unsupported_in
from paysupport.prose.figures.evidence import as_amount, models_own, records
from paysupport.prose.figures.finding import find
from paysupport.prose.figures.text import lines
from paysupport.prose.phishing import phishing

_NAME_FIELDS = ("merchant", "name")
# "7-Eleven", "24 Hour Fitness" and "Ruby Tuesday" are names. One with a price or a contact is a message.
_KINDS_IN_NAMES = {"number", "reference", "duration", "weekday", "month"}


def objections(draft: str, results: Sequence[Result], *, known: Sequence[str], today: date) -> list[str]:
    """Why the draft may not go out, in words for the audit and for the model's rewrite. Empty if it may."""
    sentences = models_own(draft, results)
    if not sentences:
        return []
    fields = list(records(results))
    names = _merchant_names(fields)
    unnamed = [_without(names, sentence) for sentence in sentences]
    return [
        *unsupported_in(unnamed, results, known=[*known, *_reason_codes(fields)], today=today),
        *mislabelled_balances(sentences, fields),
        *false_claims(sentences, fields),
        *overreach.groundless_verdicts(sentences, results),
        *overreach.other_owners(sentences, results),
        *overreach.sweeping_denials(sentences, results),
        *overreach.unread_policies(sentences, results),
        *overreach.echoed_checks(sentences),
        *overreach.repeated_memos(sentences, fields),
        *phishing(sentences),
    ]


def _reason_codes(fields: list[dict[str, Any]]) -> list[str]:
    """The ledger's own, such as AM04: no merchant writes them."""
    return [code for record in fields if (code := record.get("reason_code")) and code.isalnum()]


def _merchant_names(fields: list[dict[str, Any]]) -> list[str]:
    """Names that look like figures, longest first. A search term has no amount beside it, and so is none."""
    names = {
        name
        for record in fields
        for field in _NAME_FIELDS
        if isinstance(record.get(field), str) and any(map(as_amount, record.values()))
        for name in lines(record[field])
    }
    kept = [name for name in names if _looks_like_a_figure(name)]
    return sorted({*kept, *map(str.title, kept)}, key=len, reverse=True)


def _looks_like_a_figure(name: str) -> bool:
    """But is more than one: a merchant called "Friday" does not excuse "by Friday"."""
    figures = find(name)
    return bool(figures) and all(
        figure.kind in _KINDS_IN_NAMES and figure.end - figure.start < len(name) for figure in figures
    )


def _without(names: list[str], sentence: str) -> str:
    for name in names:
        before, found, after = sentence.partition(name)
        if found and not before[-1:].isalnum() and not before.endswith("$") and not after[:1].isalnum():
            sentence = f"{before}merchant{_without([name], after)}"
    return sentence
