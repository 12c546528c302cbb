"""Holds a tool call's arguments to the conversation.

A model invents references, merchants, amounts and periods, and a tool may repeat what it is given. So
text reaches a tool only as the customer, the ledger or the bank's policies spell it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from paysupport.agent.dispatcher import Arguments
from paysupport.agent.results import Result
from paysupport.agent.tools import ACCOUNT_ID, Tool, ToolError
from paysupport.bank.conversations import Exchange
from paysupport.bank.words import words
from paysupport.chat.grounding.amounts import grounded_amount
from paysupport.chat.grounding.names import as_typed, grounded_name
from paysupport.chat.grounding.periods import grounded_period
from paysupport.tools.context import Context
from paysupport.tools.lookup import Clue
from paysupport.tools.policy import policy_index

_LONGEST_QUERY_WORDS = 60


@dataclass(frozen=True)
class Grounding:
    context: Context
    account_id: str
    message: str
    earlier: Sequence[Exchange]

    def __call__(self, tool: Tool, arguments: dict[str, Any], results: Sequence[Result]) -> Arguments:
        kept, dropped = {}, []
        for name, value in arguments.items():
            # The dispatcher overwrites the first, refuses the second and ignores the third.
            if name == ACCOUNT_ID or name not in tool.parameters or value in (None, "", 0):
                kept[name] = value
                continue
            grounded = self._grounded(tool, name, value, results)
            if grounded is not None:
                kept[name] = grounded
            elif (parameter := tool.parameters[name]).default is parameter.empty:
                raise ToolError("no_ground", f"{name} must be in the customer's own words.")
            if grounded is None or words(str(grounded)) != words(str(value)):
                dropped.append(name)
        return Arguments(kept, dropped)

    @cached_property
    def _typed(self) -> list[str]:
        """Newest first."""
        return [self.message, *(exchange.question for exchange in reversed(self.earlier))]

    def _grounded(self, tool: Tool, name: str, value: Any, results: Sequence[Result]) -> Any:
        """The value, another spelling of it, or None."""
        clue = next((mark for mark in tool.marks(name) if isinstance(mark, Clue)), None)
        match clue:
            case Clue.REFERENCE:
                return self._reference(str(value), results)
            case Clue.NAME:
                return grounded_name(
                    str(value), self._typed, self._shown(results), self.context, self.account_id
                )
            case Clue.AMOUNT:
                return grounded_amount(value, self._typed, self._shown(results))
            case Clue.PERIOD:
                return grounded_period(str(value), self._typed, self._shown(results), self.context)
            case Clue.POLICY_TOPIC:
                return self._policy_topic(str(value))
        return self._other(value, tool, name)

    def _shown(self, results: Sequence[Result]) -> str:
        return "\n".join([*(exchange.answer for exchange in self.earlier), *(r.say() for r in results)])

    def _reference(self, value: str, results: Sequence[Result]) -> str | None:
        lists = [exchange.references for exchange in self.earlier if exchange.references]
        known = [reference for listed in (*lists, *(r.cites() for r in results)) for reference in listed]
        if cited := next((reference for reference in known if words(reference) == words(value)), None):
            return cited
        by_number = {str(number): each for number, each in enumerate(lists[-1] if lists else [], 1)}
        return by_number.get(value.lstrip("#")) or as_typed(value, self._typed)

    def _policy_topic(self, query: str) -> str:
        """Policies are searched by their words, so one that neither they nor the customer used is no loss."""
        index = policy_index(self.context.settings.policy_folder)
        typed = {word for message in self._typed for word in words(message)}
        asked = words(query)[:_LONGEST_QUERY_WORDS]
        kept = " ".join(word for word in asked if word in typed or index.knows(word))
        return as_typed(query, self._typed) or (kept if index.search(kept) else self.message)

    def _other(self, value: Any, tool: Tool, name: str) -> Any:
        """An argument of any other tool. Free text in it has to be the customer's."""
        schema = msgspec.json.schema(tool.parameters[name].annotation)
        choices = tool.marks(name)

        def grounded(text: str) -> str | None:
            return text if text in choices else as_typed(text, self._typed)

        if isinstance(value, str):
            return grounded(value) if any(map(_is_free_text, _within(schema))) else value
        texts = (part for part in _within(value) if isinstance(part, str))
        return value if all(grounded(text) == text for text in texts) else None


def _is_free_text(schema: Any) -> bool:
    """Validation holds a number, a date or a choice to its form."""
    if not isinstance(schema, dict):
        return False
    return not schema or (schema.get("type") == "string" and not schema.keys() & {"enum", "format"})


def _within(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _within(part)
