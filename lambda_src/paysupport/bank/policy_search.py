"""Ranks passages for a question with BM25, and knows when none of them answers it."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from paysupport.bank.policies import Passage
from paysupport.bank.policy_terms import terms
from paysupport.languages import ENGLISH, in_english

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.5  # BM25's k1 and b
_HEADING_WEIGHT = 3
_RUNNER_UP_SHARE = 0.85  # of the best score
# The share of a question, by weight, that a passage must hold. Each word of its topic lowers the bar.
_COVERAGE = 0.55
_VAGUE = frozenset(terms("long day money card"))  # no sign of what a question is about


def glossed(passage: Passage, language: str) -> Passage:
    parts = ("title", "heading", "text", "keywords")
    title, heading, text, keywords = (in_english(getattr(passage, part), language) for part in parts)
    return replace(passage, title=title, heading=heading, text=text, keywords=keywords)


class PolicyIndex:
    """Compares English terms, so passages and questions in another language are glossed first."""

    def __init__(
        self, passages: Iterable[Passage], written_in: str = ENGLISH, asked_in: str = ENGLISH
    ) -> None:
        self.passages, self.written_in, self._asked_in = list(passages), written_in, asked_in
        english = [glossed(passage, written_in) for passage in self.passages]
        self._topics = [terms(f"{p.title} {p.heading} {p.keywords}") for p in english]
        self._counts = [
            Counter(terms(f"{p.text} {p.title} {p.keywords}") + terms(p.heading) * _HEADING_WEIGHT)
            for p in english
        ]
        self._passages_with = Counter(term for counts in self._counts for term in counts)
        self._mean_length = sum(counts.total() for counts in self._counts) / max(len(self._counts), 1)

    def search(self, question: str) -> list[Passage]:
        """The best passage, and a second if it is nearly as good. None for an unrelated question."""
        asked = set(terms(in_english(question, self._asked_in)))
        scores = {i: self._score(asked, i) for i in range(len(self.passages)) if self._is_about(asked, i)}
        best = sorted(scores, key=lambda i: -scores[i])[:2]
        return [self.passages[i] for i in best if scores[i] >= scores[best[0]] * _RUNNER_UP_SHARE]

    def knows(self, word: str) -> bool:
        return any(term in self._passages_with for term in terms(in_english(word, self._asked_in)))

    def _is_about(self, asked: set[str], position: int) -> bool:
        """One shared word is not enough: "mortgage rates" is not a question about exchange rates."""
        shared = asked & self._counts[position].keys()
        on_topic = asked.intersection(self._topics[position])
        coverage = sum(map(self._rarity, shared)) / sum(map(self._rarity, asked)) if shared else 0
        if on_topic - _VAGUE:
            return coverage >= _COVERAGE / len(on_topic)
        return shared == asked and len(asked - _VAGUE) > 1

    def _score(self, asked: set[str], position: int) -> float:
        counts = self._counts[position]
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * counts.total() / self._mean_length)
        return sum(self._rarity(term) * counts[term] / (counts[term] + damping) for term in sorted(asked))

    def _rarity(self, term: str) -> float:
        having = self._passages_with[term]
        return math.log(1 + (len(self.passages) - having + 0.5) / (having + 0.5))
