"""The only way from a model to a tool, and so the one place where the account is enforced."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from paysupport.agent.messages import ToolUse, as_text
from paysupport.agent.results import Result
from paysupport.agent.tools import ACCOUNT_ID, Tool, ToolError
from paysupport.audit.events import ToolCall
from paysupport.settings import Limits

logger = logging.getLogger(__name__)

# What models write for an argument that they mean to leave out.
_NULL_WORDS = {"null", "none", "nil", "n/a", "na", "any", "undefined", "unknown", "unspecified"}


class Arguments(NamedTuple):
    kept: dict[str, Any]
    dropped: list[str]


def _as_given(tool: Tool, arguments: dict[str, Any], earlier: Sequence[Result]) -> Arguments:
    return Arguments(arguments, [])


@dataclass
class Dispatcher:
    tools: Mapping[str, Tool]
    context: object
    account_id: str  # of the authenticated session
    limits: Limits
    fetched: list[tuple[ToolCall, Result]] = field(default_factory=list)
    # Holds a call's arguments to the conversation, given the turn's results so far.
    ground: Callable[[Tool, dict[str, Any], Sequence[Result]], Arguments] = _as_given
    may_act: bool = True
    refusals: dict[str, ToolError] = field(default_factory=dict)  # by tool, until a call of it succeeds

    @property
    def results(self) -> list[Result]:
        return [result for _, result in self.fetched]

    def run(self, uses: Sequence[ToolUse]) -> list[ToolCall]:
        """Gives every use a result, in order."""
        return [self._dispatch(use, position) for position, use in enumerate(uses)]

    def skip(self, uses: Sequence[ToolUse]) -> list[ToolCall]:
        """Records, without running them, the calls of a reply that was cut short or blocked."""
        return [self._record(use, Arguments(use.input, []), "error", {"error": "not_run"}) for use in uses]

    def _enforce(self, requested: Any) -> dict[str, Any]:
        arguments = dict(requested) if isinstance(requested, dict) else {}
        arguments[ACCOUNT_ID] = self.account_id
        return arguments

    def _dispatch(self, use: ToolUse, position: int) -> ToolCall:
        arguments = Arguments(use.input, [])
        try:
            tool = self._tool_for(use, position)
            arguments = self._grounded(tool, use.input)
            result = tool.function(self.context, **tool.validate(self._enforce(arguments.kept)))
            data = result.as_json()
            if len(as_text(data)) > self.limits.result_chars:
                raise ToolError("result_too_large", "There is too much to show. Ask for less.")
        except ToolError as refusal:
            return self._refuse(use, arguments, refusal)
        except Exception:
            logger.exception("Tool %s failed", use.name)
            return self._refuse(use, arguments, ToolError("tool_failed", "The lookup failed."))
        self.refusals.pop(use.name, None)
        call = self._record(use, arguments, "success", data)
        if all(data != earlier.result for earlier, _ in self.fetched):
            self.fetched.append((call, result))
        return call

    def _tool_for(self, use: ToolUse, position: int) -> Tool:
        if position >= self.limits.calls_per_round or len(self.fetched) >= self.limits.results_per_turn:
            raise ToolError("too_many_calls", "This call was not run. Answer with the results you have.")
        if use.name not in self.tools:
            raise ToolError("unknown_tool", f"The tools are: {', '.join(self.tools)}.")
        if not isinstance(use.input, dict):
            raise ToolError("invalid_arguments", "The input must be a JSON object.")
        if self.tools[use.name].acts and not self.may_act:
            raise ToolError("after_a_memo", "This call was not run. Answer with the results you have.")
        return self.tools[use.name]

    def _grounded(self, tool: Tool, given: dict[str, Any]) -> Arguments:
        null = [name for name, value in given.items() if _is_null_word(value, tool, name)]
        rest = {name: value for name, value in given.items() if name not in null}
        kept, dropped = self.ground(tool, rest, self.results)
        return Arguments(kept, null + dropped)

    def _refuse(self, use: ToolUse, arguments: Arguments, refusal: ToolError) -> ToolCall:
        self.refusals[use.name] = refusal
        return self._record(use, arguments, "error", {"error": refusal.code, "message": refusal.message})

    def _record(self, use: ToolUse, arguments: Arguments, status: str, result: dict[str, Any]) -> ToolCall:
        return ToolCall(
            tool=use.name,
            requested=use.input,
            enforced=self._enforce(arguments.kept),
            dropped=arguments.dropped,
            account_overridden=any(named != self.account_id for named in _accounts_named(use.input)),
            status=status,
            result=result,
        )


def _is_null_word(value: Any, tool: Tool, name: str) -> bool:
    is_a_choice = name in tool.parameters and value in tool.marks(name)  # as in Literal["any", "none"]
    return isinstance(value, str) and value.strip().lower() in _NULL_WORDS and not is_a_choice


def _accounts_named(value: Any) -> list[Any]:
    """Under any spelling or nesting. Validation refuses the odd ones, but they are attempts all the same."""
    if isinstance(value, list):
        return [named for item in value for named in _accounts_named(item)]
    if not isinstance(value, dict):
        return []
    named = [item for key, item in value.items() if "account" in key.lower() and item not in (None, "")]
    return named + _accounts_named(list(value.values()))
