"""Holds a tool call's arguments to the conversation.

A model invents references, merchants, amounts and periods, and a tool may repeat what it is given. So
text reaches a tool only as the customer, the ledger or the bank's policies spell it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec

from paysupport.agent.dispatcher import Arguments
from paysupport.agent.results import Result
from paysupport.agent.tools import ACCOUNT_ID, Tool, ToolError
from paysupport.bank.conversations import Exchange
from paysupport.bank.merchants import names_merchant
from paysupport.bank.periods import Period
from paysupport.bank.search import names_in
from paysupport.bank.words import words
from paysupport.chat.customer_words import handoff_reason, only_sounds_urgent
from paysupport.chat.english import english
from paysupport.chat.grounding.amounts import grounded_amount, is_typed_number, typed_amount
from paysupport.chat.grounding.cases import check_a_case_is_wanted
from paysupport.chat.grounding.choices import (
    grounded_choice,
    grounded_count,
    is_a_choice,
    is_asked_for,
)
from paysupport.chat.grounding.future_days import grounded_day
from paysupport.chat.grounding.left_out import left_out
from paysupport.chat.grounding.names import as_typed, excluded_in, grounded_name
from paysupport.chat.grounding.parts import part_request
from paysupport.chat.grounding.periods import grounded_period
from paysupport.chat.grounding.requests import refund_request, stop_request
from paysupport.tools.context import Context
from paysupport.tools.lookup import Clue, clues_of
from paysupport.tools.policy import policy_index
from paysupport.tools.reading import Reader

_LONGEST_QUERY_WORDS = 60
_COULD_BE_A_REFERENCE = re.compile(
    r"\d{5}|[a-z]\d|\d[a-z]|[a-z]-\w|^[a-z]{5,}$", re.I
)  # unlike "42.75" or "my rent"


@dataclass(frozen=True)
class Grounding:
    context: Context
    message: str
    earlier: Sequence[Exchange]
    _periods_tried: set[str] = field(default_factory=set)

    def __call__(
        self, tool: Tool, arguments: dict[str, Any], results: Sequence[Result], account_id: str
    ) -> Arguments:
        check_a_case_is_wanted(tool.name, arguments.get("reason"), self.message)
        moves = self._misfiled(tool, arguments)
        arguments = {name: value for name, value in arguments.items() if name not in moves} | {
            right: arguments[wrong] for wrong, right in moves.items()
        }
        kept, dropped = {}, list(moves)
        for name, value in arguments.items():
            # The dispatcher overwrites the first, refuses the second and ignores the third.
            if name == ACCOUNT_ID or name not in tool.parameters or value in (None, "", 0):
                kept[name] = value
                continue
            grounded = self._grounded(tool, name, value, results, account_id)
            if grounded is not None:
                kept[name] = grounded
            elif (parameter := tool.parameters[name]).default is parameter.empty:
                raise ToolError("no_ground", f"{name} must be in the customer's own words.")
            if grounded is None or words(str(grounded)) != words(str(value)):
                dropped.append(name)
        for name in tool.parameters:  # an emergency must not wait in the ordinary queue
            if Clue.HANDOFF_REASON in clues_of(tool, name) and kept.get(name) in (None, "", "other"):
                kept |= {name: urgent} if (urgent := handoff_reason(self.message)) else {}
        kept |= left_out(tool, kept, self._typed[0], self.earlier, self.context.today)
        read = self._read_by_code(tool, arguments, kept)
        dropped = [name for name in dropped if name not in read or name in moves]
        dropped += [name for name in read if arguments.get(name) not in (None, "", read[name])]
        return Arguments({n: value for n, value in (kept | read).items() if n not in read or value}, dropped)

    def _read_by_code(self, tool: Tool, given: dict[str, Any], kept: dict[str, Any]) -> dict[str, Any]:
        """An action's details, which a customer may give over several turns. None takes one away."""
        match tool.name:
            case "stop_payment":
                return stop_request(kept, self.message, self.earlier)
            case "propose_dispute":
                return part_request(kept, self.message, self.earlier)
            case "refund_fee":
                return refund_request(kept, self.message, self.earlier)
            case "travel_notice":
                from paysupport.chat.grounding.trips import trip_request  # slow to import, and seldom needed

                return trip_request(given, self.message, self.earlier, self.context)
        return {}

    def _misfiled(self, tool: Tool, given: dict[str, Any]) -> dict[str, str]:
        """Wrong names to right ones, for `reference="my Acme payment"`, a bound at the wrong end, or a
        name that the customer wants left out."""
        moves = {"reference": "merchant"} if re.fullmatch(r"\D+ \D+", str(given.get("reference"))) else {}
        match is_asked_for(Clue.AT_LEAST, self._typed), is_asked_for(Clue.AT_MOST, self._typed):
            case True, False:
                moves["max_amount"] = "min_amount"
            case False, True:
                moves["min_amount"] = "max_amount"
        excluded = set(words(excluded_in(self._typed[0], self.context.today) or ""))
        for name in ("merchant", "category"):
            if excluded and set(words(english(str(given.get(name))))) <= excluded:
                moves[name] = "exclude"
        return {
            wrong: right
            for wrong, right in moves.items()
            if given.get(wrong) and right in tool.parameters and not given.get(right)
        }

    @cached_property
    def _typed(self) -> list[str]:
        """In English, and newest first."""
        return [english(message) for message in self._as_sent]

    @cached_property
    def _as_sent(self) -> list[str]:
        return [self.message, *(exchange.question for exchange in reversed(self.earlier))]

    def _grounded(self, tool: Tool, name: str, value: Any, results: Sequence[Result], account_id: str) -> Any:
        """The value, another spelling of it, or None."""
        clues = clues_of(tool, name)
        if not all(is_asked_for(clue, self._typed) for clue in clues):
            return None
        match next(iter(clues), None):
            case Clue() as clue if is_a_choice(clue):
                return grounded_choice(clue, value, self._typed, tool.parameters[name].default)
            case Clue.COUNT:
                return grounded_count(value, self._typed)
            case Clue.HANDOFF_REASON if value != "other" and only_sounds_urgent(self.message):
                if not handoff_reason(self.message):
                    raise ToolError("no_emergency", "The customer reports no emergency. Use another tool.")
                return "other"
            case Clue.CARD:
                held = [card.id for card in self.context.ledger.cards(account_id)]
                return value if value in held else as_typed(str(value), self._typed)
            case Clue.REFERENCE if Clue.SEVERAL in clues:
                each = (self._reference(one, results, account_id) for one in names_in(str(value)))
                return ", ".join(filter(None, each)) or None
            case Clue.REFERENCE:
                return self._reference(str(value), results, account_id)
            case Clue.NAME if {Clue.EXCLUSION, Clue.SEVERAL} & set(clues) and (
                "," in str(value) or not as_typed(str(value), self._as_sent)
            ):
                each = (self._name(one, results, account_id) for one in names_in(str(value)))
                return ", ".join(filter(None, each)) or None  # a follow-up may add to an earlier one
            case Clue.NAME:
                return self._name(str(value), results, account_id)
            case Clue.AMOUNT:
                return grounded_amount(value, self._typed, self._shown(results))
            case Clue.RIGHT_AMOUNT:
                return typed_amount(value, self._typed)
            case Clue.PERIOD:
                is_new = str(value) not in self._periods_tried  # a model gets one chance to correct its form
                self._periods_tried.add(str(value))
                return grounded_period(
                    english(str(value)), self._typed, self._shown(results), self.context, is_new
                )
            case Clue.FUTURE_DAY:
                return grounded_day(english(str(value)), self._typed, self.context.today)
            case Clue.POLICY_TOPIC:
                return self._policy_topic(str(value))
        return self._other(value, tool, name)

    def _shown(self, results: Sequence[Result]) -> str:
        return "\n".join([*(exchange.answer for exchange in self.earlier), *(r.say() for r in results)])

    def _name(self, value: str, results: Sequence[Result], account_id: str) -> str | None:
        """The ledger's categories are English words, but a merchant's name is not to be translated."""
        is_a_name = english(value) != value and any(
            names_merchant(value, transaction.description)
            for transaction in Reader(self.context, account_id).read(Period.of(None, self.context.today))
        )
        term, typed = (value, self._as_sent) if is_a_name else (english(value), self._typed)
        return grounded_name(term, typed, self._shown(results), self.context, account_id)

    def _reference(self, value: str, results: Sequence[Result], account_id: str) -> str | None:
        lists = [exchange.references for exchange in self.earlier if exchange.references]
        known = [reference for listed in (*lists, *(r.cites() for r in results)) for reference in listed]
        if cited := next((reference for reference in known if words(reference) == words(value)), None):
            return cited
        by_number = {str(number): each for number, each in enumerate(lists[-1] if lists else [], 1)}
        digits = re.sub(r"(?i)^che(?:ck|que)\D*(?=\d+$)", "", value)
        if digits != value and as_typed(digits, self._typed):
            return f"check {digits}"
        is_called_one = re.search(
            rf"(?:check|cheque|number|ref\w*) #?{re.escape(value)}", self._typed[0], re.I
        )
        if listed := by_number.get(value.lstrip("#")):
            return listed
        typed = as_typed(value, self._typed)
        if not typed or is_called_one or _COULD_BE_A_REFERENCE.search(value):
            return typed
        return typed if self.context.ledger.transaction(account_id, typed[:128]) else None

    def _policy_topic(self, query: str) -> str:
        """Policies are searched by their words, so one that neither they nor the customer used is no loss."""
        index = policy_index(self.context.settings.policy_folder)
        typed = {word for message in self._as_sent + self._typed for word in words(message)}
        asked = words(query)[:_LONGEST_QUERY_WORDS]
        kept = " ".join(word for word in asked if word in typed or index.knows(word))
        return next(
            (q for q in (as_typed(query, self._as_sent + self._typed), kept) if q and index.search(q)),
            self.message,
        )

    def _other(self, value: Any, tool: Tool, name: str) -> Any:
        """An argument that declares no clue. Its text, numbers and dates have to be the customer's."""
        schema = msgspec.json.schema(tool.parameters[name].annotation)
        forms = [part for part in _within(schema) if isinstance(part, dict)]

        def grounded(part: Any) -> Any:
            if isinstance(part, bool | dict | list | None) or part in tool.marks(name):
                return part
            if is_typed_number(part, self._typed):
                return part
            return as_typed(part, self._as_sent) if isinstance(part, str) else None

        if any(form.get("format") == "date" for form in forms):
            return value if grounded_period(str(value), self._typed, "", self.context) == value else None
        if isinstance(value, dict | list):
            return value if all(grounded(part) == part for part in _within(value)) else None
        # Validation refuses what is not one of the choices, and tells the model which there are.
        is_a_list_of_choices = all("enum" in form for form in forms if form.get("type", "null") != "null")
        return value if is_a_list_of_choices and any("enum" in form for form in forms) else grounded(value)


def _within(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _within(part)
