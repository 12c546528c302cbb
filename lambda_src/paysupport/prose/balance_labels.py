"""Catches a true figure under the wrong name: the current balance passed off as the available one."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from paysupport.bank.money import Money
from paysupport.bank.words import word_set
from paysupport.prose.figures.finding import Figure, find

_NAMES = ("available", "current", "pending")
_LABEL = (
    r"(?P<available>available|spendable|usable|spending power|(?:at )?your disposal"
    r"|(?:can|to) (?:\w+ly )?(?:spend|use|withdraw|access))"
    r"|(?P<current>(?:current|ledger)\b(?! available| account)|(?:posted|booked) balance)"
    r"|(?P<pending>pending|on hold|held)"
)
# Words that may stand between an amount and a label after it, and between a label and an amount after it.
_TO_LABEL = word_set("""
    is are in of as your the that that's which you left free it currently still now ready funds all remains
    what right being fully entirely
""")
_TO_AMOUNT = word_set("is are of at balance amount total totals payments transactions")
_ASIDES = ("after", "before", "including", "excluding", "minus", "less ")
_THE_BALANCE = ("your balance is", "account balance is", "a balance of")
_BELOW_ZERO = ("overdrawn", "negative", "minus", "owe", "overdraft", "below zero")


class _Mention(NamedTuple):
    label: str
    figure: Figure
    direct: bool  # only linking words part the label from the amount


def mislabelled_balances(sentences: Sequence[str], records: list[dict[str, Any]]) -> list[str]:
    balances = _balances(records)
    if not balances["available"] and not balances["current"]:
        return []
    reasons = (
        _fault(mention, sentence, balances)
        for sentence in _with_headings(sentences)
        for mention in _mentions(sentence)
    )
    unlabelled = (_unlabelled_fault(sentence, balances) for sentence in sentences)
    return list(dict.fromkeys(filter(None, [*reasons, *unlabelled])))


def _balances(records: list[dict[str, Any]]) -> dict[str, dict[Decimal, Money]]:
    """By name, then by size. A history names the one kind that its balances are in `basis`."""
    found: dict[str, dict[Decimal, Money]] = {name: {} for name in _NAMES}
    basis = None
    for record in records:
        basis = record.get("basis", basis)
        for field, value in record.items():
            name = basis if field == "balance" else field
            if name in found and isinstance(value, Money):
                found[name][abs(value.decimal)] = value
    return found


def _fault(mention: _Mention, sentence: str, balances: dict[str, dict[Decimal, Money]]) -> str:
    label, figure, direct = mention
    size = figure.value.size if figure.kind == "amount" else figure.value
    if money := balances[label].get(size):
        signed = bool(re.search(r"-\W?\d", sentence[max(figure.start - 1, 0) : figure.end]))
        in_words = any(word in sentence.lower() for word in _BELOW_ZERO)
        misleads = not (signed or in_words) if money.minor < 0 else signed and label != "pending"
        return f"The {label} balance is {money}: the draft has its sign wrong." if misleads else ""
    for name in _NAMES:
        if size in balances[name] and (direct or "pending" not in (label, name)):
            return f"{balances[name][size]} is the {name} figure, not the {label} one."
    return ""


def _unlabelled_fault(sentence: str, balances: dict[str, dict[Decimal, Money]]) -> str:
    """The amount on hold passed off as "your balance", or money in the account as an overdraft."""
    real = balances["available"] | balances["current"]
    for figure in (each for each in find(sentence) if each.kind == "amount"):
        size, before = figure.value.size, sentence[: figure.start].lower().rstrip()
        if size not in real and size in balances["pending"] and before.endswith(_THE_BALANCE):
            return f"{balances['pending'][size]} is the pending figure, not the balance."
        if size in real and real[size].minor > 0 and before.endswith(("overdrawn by", "you owe")):
            return f"The balance of {real[size]} is in credit, not overdrawn."
    return ""


def _with_headings(sentences: Sequence[str]) -> Iterator[str]:
    """A line with no figure heads one that opens with an amount; a table's first row heads its cells."""
    heading = ""
    for sentence in sentences:
        if not find(sentence):
            heading = sentence if any(map(str.isalpha, sentence)) else heading
        elif sentence.startswith("|") and not re.search(_LABEL, sentence.lower()):
            yield from map(" ".join, zip(heading.split("|"), sentence.split("|"), strict=False))
        else:
            yield sentence if sentence[0].isalpha() else f"{heading} {sentence}"
            heading = heading if sentence.startswith("|") else ""


def _mentions(sentence: str) -> Iterator[_Mention]:
    amounts = [
        figure
        for figure in find(sentence)
        if figure.kind == "amount" or (figure.kind == "number" and figure.value >= 100)
    ]
    lower, done = sentence.lower(), 0
    for figure, following in zip(amounts, [*amounts[1:], None], strict=False):
        before = re.sub(r", which [^,]*,|\([^()]*\)(?=.*\w)", "", lower[done : figure.start])
        after = lower[figure.end : following.start if following else None]
        done = figure.end
        if label := _label_after(after, before_another=following is not None):
            done += label.end()
            yield _Mention(str(label.lastgroup), figure, direct=True)
        elif labels := list(re.finditer(_LABEL, before)):
            # In "your current balance, with what is pending, is ..." the aside is not the label.
            label = next((each for each in reversed(labels) if each.lastgroup != "pending"), labels[-1])
            linked = set(re.findall(r"[a-z']+", before[label.end() :])) <= _TO_AMOUNT
            yield _Mention(str(label.lastgroup), figure, linked and not any(w in before for w in _ASIDES))


def _label_after(after: str, *, before_another: bool) -> re.Match[str] | None:
    """The label of "$5 is available", but not that of "$5, available: $7"."""
    label = re.search(_LABEL, after)
    if not label or not set(re.findall(r"[a-z']+|[;|]", after[: label.start()])) <= _TO_LABEL:
        return None
    opens_the_next = before_another and set(re.findall(r"[a-z']+|[,;)]", after[label.end() :])) <= _TO_AMOUNT
    return None if opens_the_next else label
