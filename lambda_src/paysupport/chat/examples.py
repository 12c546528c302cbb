"""Example turns, which stand in for a new conversation's history.

A small model copies earlier turns, where it ignores instructions. With none to copy, it picks the wrong
tool, fills in every argument and answers in sentences.
"""

import math
import re
import tomllib
from collections import Counter
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from paysupport.bank.conversations import Call
from paysupport.bank.words import stems

_SHOWN = 3
_MAY_ASK_MORE = re.compile(r"\b(?:and|also|plus)\b|\?.*\w", re.I | re.S)


class Example(NamedTuple):
    question: str
    calls: list[Call]
    terms: frozenset[str]


@cache
def all_examples() -> list[Example]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return [
        Example(question, [Call(*call) for call in calls.items()], frozenset(stems(question)))
        for question, calls in listed.items()
    ]


def examples_like(message: str) -> list[Example]:
    """The most alike comes last, next to the message. One asks two things, if the message may."""
    asked = frozenset(stems(message))
    ranked = sorted(all_examples(), key=lambda each: _weight(each.terms & asked) / _weight(each.terms) ** 0.5)
    singles = [example for example in ranked if len(example.calls) == 1]
    doubles = [example for example in ranked if len(example.calls) > 1]
    shown = doubles[-1:] if _MAY_ASK_MORE.search(message) else []
    shown += singles[len(shown) - _SHOWN :]
    return [example for example in ranked if example in shown]


@lru_cache(maxsize=1_024)
def _weight(terms: frozenset[str]) -> float:
    return math.fsum(_rarity()[term] for term in terms)


@cache
def _rarity() -> dict[str, float]:
    """A word that few examples use says more."""
    using = Counter(term for example in all_examples() for term in example.terms)
    return {term: math.log(len(all_examples()) / count) ** 2 for term, count in using.items()}
