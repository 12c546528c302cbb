"""The facts that a model may choose from in one turn, and what its choice comes to."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from string import ascii_lowercase

from paysupport.agent.dispatcher import Fetched
from paysupport.agent.results import Result
from paysupport.audit.events import ToolCall
from paysupport.wording.blocks import text_of
from paysupport.wording.facts import Fact, blocks_of

Run = tuple[Result | None, list[Fact]]  # facts that are said together, and their result if they have one


@dataclass(frozen=True)
class Menu:
    """The first result's facts are a1, a2 and so on, and the second's b1, b2."""

    fetched: Sequence[Fetched]
    phrases: Mapping[str, Fact]  # stock phrases, which are true whatever was found
    facts: Callable[[ToolCall, Result], list[Fact]]

    @cached_property
    def _worded(self) -> list[list[Fact]]:
        return [self.facts(call, result) for call, result in self.fetched]

    def facts_of(self, position: int) -> dict[str, Fact]:
        laps, letter = divmod(position, len(ascii_lowercase))
        prefix = ascii_lowercase[letter] * (laps + 1)
        return {f"{prefix}{n}": fact for n, fact in enumerate(self._worded[position], 1)}

    def facts_up_to(self, position: int) -> dict[str, Fact]:
        return {id: fact for at in range(position + 1) for id, fact in self.facts_of(at).items()}

    def chosen_in(self, text: str) -> dict[str, Fact]:
        """The only use that is made of a model's text. Stock phrases alone are no choice."""
        facts = self.facts_up_to(len(self.fetched) - 1)
        known = facts | dict(self.phrases)
        chosen = {word: known[word] for word in re.findall(r"\w+", text.lower()) if word in known}
        return chosen if chosen.keys() & facts.keys() else {}

    def runs(self, chosen: Mapping[str, Fact]) -> list[Run]:
        """With nothing chosen, all that was found."""
        if not chosen:
            return [(result, facts) for (_, result), facts in zip(self.fetched, self._worded, strict=True)]
        position = {id: at for at in range(len(self.fetched)) for id in self.facts_of(at)}
        return [
            (None if at is None else self.fetched[at][1], [chosen[id] for id in ids])
            for at, ids in groupby(chosen, position.get)
        ]


def spelled(facts: Mapping[str, Fact]) -> dict[str, str]:
    """Each as it would be said alone, for the model and the audit."""
    return {id: text_of(blocks_of([[fact]])) for id, fact in facts.items()}
