"""The only way from a model to a tool, and so the one place where the account is enforced."""

import logging
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from paysupport.agent.messages import ToolUse, as_text
from paysupport.agent.results import Result
from paysupport.agent.tools import ACCOUNT, ACCOUNT_ID, Tool, ToolError
from paysupport.audit.events import ToolCall
from paysupport.settings import Limits

logger = logging.getLogger(__name__)

# What models write for an argument that they mean to leave out.
_NULL_WORDS = {"null", "none", "nil", "n/a", "na", "any", "undefined", "unknown", "unspecified"}


class Arguments(NamedTuple):
    kept: dict[str, Any]
    dropped: list[str]


class Placed(NamedTuple):
    """The accounts to run a call on, and what is left of its arguments."""

    account_ids: list[str]
    arguments: dict[str, Any]
    dropped: list[str]


Fetched = tuple[ToolCall, Result]


def _as_given(tool: Tool, arguments: dict[str, Any], earlier: Sequence[Result], account_id: str) -> Arguments:
    return Arguments(arguments, [])


@dataclass
class Dispatcher:
    tools: Mapping[str, Tool]
    context: object
    account_id: str  # of the authenticated session
    limits: Limits
    fetched: list[Fetched] = field(default_factory=list)
    # Holds a call's arguments to the conversation, given the turn's results so far and the call's account.
    ground: Callable[[Tool, dict[str, Any], Sequence[Result], str], Arguments] = _as_given
    own_ids: Collection[str] = ()  # the session's other accounts
    # Says which of them a call is for, given whether it is the round's only one.
    place: Callable[[Tool, dict[str, Any], bool], Placed] | None = None
    may_act: bool = True
    refusals: dict[str, ToolError] = field(default_factory=dict)  # by tool, until a call of it succeeds

    @property
    def results(self) -> list[Result]:
        return [result for _, result in self.fetched]

    def run(self, uses: Sequence[ToolUse]) -> list[ToolCall]:
        """Gives every use a result, in order."""
        return [call for calls in self.run_each(uses) for call in calls]

    def run_each(self, uses: Sequence[ToolUse]) -> list[list[ToolCall]]:
        """For each use, a call on each account that it is for."""
        return [self._dispatch(use, position, is_alone=len(uses) == 1) for position, use in enumerate(uses)]

    def run_placed(self, use: ToolUse, placed: Placed) -> list[ToolCall]:
        self.refusals.pop(use.name, None)
        return [self._call(use, placed, account_id) for account_id in placed.account_ids]

    def skip(self, uses: Sequence[ToolUse]) -> list[ToolCall]:
        """Records, without running them, the calls of a reply that was cut short or blocked."""
        not_run = {"error": "not_run"}
        return [
            self._record(use, Arguments(use.input, []), self.account_id, "error", not_run) for use in uses
        ]

    def position_of(self, call: ToolCall) -> int | None:
        """In `fetched`, of a call with the same result on the same account."""
        keys = [(earlier.enforced[ACCOUNT_ID], earlier.result) for earlier, _ in self.fetched]
        key = (call.enforced[ACCOUNT_ID], call.result)
        return keys.index(key) if key in keys else None

    def _enforce(self, requested: Any, account_id: str) -> dict[str, Any]:
        arguments = dict(requested) if isinstance(requested, dict) else {}
        arguments[ACCOUNT_ID] = account_id if account_id in self.own_ids else self.account_id
        return arguments

    def _dispatch(self, use: ToolUse, position: int, is_alone: bool) -> list[ToolCall]:
        try:
            tool = self._tool_for(use, position)
            if self.place and tool.by_account:
                return self.run_placed(use, self.place(tool, use.input, is_alone))
        except ToolError as refusal:
            return [self._refuse(use, Arguments(use.input, []), self.account_id, refusal)]
        return self.run_placed(use, Placed([self.account_id], use.input, []))

    def _call(self, use: ToolUse, placed: Placed, account_id: str) -> ToolCall:
        tool, arguments = self.tools[use.name], Arguments(placed.arguments, placed.dropped)
        try:
            if len(self.fetched) >= self.limits.results_per_turn:
                raise _too_many()
            arguments = self._grounded(tool, arguments, account_id)
            result = tool.function(self.context, **tool.validate(self._enforce(arguments.kept, account_id)))
            data = result.as_json()
            if len(as_text(data)) > self.limits.result_chars:
                raise ToolError("result_too_large", "There is too much to show. Ask for less.")
        except ToolError as refusal:
            return self._refuse(use, arguments, account_id, refusal)
        except Exception:
            logger.exception("Tool %s failed", use.name)
            return self._refuse(use, arguments, account_id, ToolError("tool_failed", "The lookup failed."))
        call = self._record(use, arguments, account_id, "success", data)
        if self.position_of(call) is None:
            self.fetched.append((call, result))
        return call

    def _tool_for(self, use: ToolUse, position: int) -> Tool:
        if position >= self.limits.calls_per_round:
            raise _too_many()
        if use.name not in self.tools:
            raise ToolError("unknown_tool", f"The tools are: {', '.join(self.tools)}.")
        if not isinstance(use.input, dict):
            raise ToolError("invalid_arguments", "The input must be a JSON object.")
        if self.tools[use.name].acts and not self.may_act:
            raise ToolError("after_a_memo", "This call was not run. Answer with the results you have.")
        return self.tools[use.name]

    def _grounded(self, tool: Tool, given: Arguments, account_id: str) -> Arguments:
        null = [name for name, value in given.kept.items() if _is_null_word(value, tool, name)]
        rest = {name: value for name, value in given.kept.items() if name not in null}
        kept, dropped = self.ground(tool, rest, self.results, account_id)
        return Arguments(kept, given.dropped + null + dropped)

    def _refuse(self, use: ToolUse, arguments: Arguments, account_id: str, refusal: ToolError) -> ToolCall:
        self.refusals[use.name] = refusal
        problem = {"error": refusal.code, "message": refusal.message}
        return self._record(use, arguments, account_id, "error", problem)

    def _record(
        self, use: ToolUse, arguments: Arguments, account_id: str, status: str, result: dict[str, Any]
    ) -> ToolCall:
        enforced = self._enforce(arguments.kept, account_id)
        return ToolCall(
            tool=use.name,
            requested=use.input,
            enforced=enforced,
            dropped=arguments.dropped,
            account_overridden=any(named != enforced[ACCOUNT_ID] for named in _accounts_named(use.input)),
            status=status,
            result=result,
        )


def _too_many() -> ToolError:
    return ToolError("too_many_calls", "This call was not run. Answer with the results you have.")


def _is_null_word(value: Any, tool: Tool, name: str) -> bool:
    is_a_choice = name in tool.parameters and value in tool.marks(name)  # as in Literal["any", "none"]
    return isinstance(value, str) and value.strip().lower() in _NULL_WORDS and not is_a_choice


def _accounts_named(value: Any) -> list[Any]:
    """Under any spelling or nesting. Validation refuses the odd ones, but they are attempts all the same."""
    if isinstance(value, list):
        return [named for item in value for named in _accounts_named(item)]
    if not isinstance(value, dict):
        return []
    named = [item for key, item in value.items() if "account" in key.lower() and _could_be_an_id(key, item)]
    return named + _accounts_named(list(value.values()))


def _could_be_an_id(key: str, value: Any) -> bool:
    is_a_name = key == ACCOUNT and isinstance(value, str) and not re.search(r"\d{4}", value)
    return value not in (None, "") and not is_a_name
