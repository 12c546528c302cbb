"""A tool is a typed function: its signature is the schema, and its docstring the description."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_args

import msgspec

from paysupport.agent.results import Result

# Never offered to the model, so it never asks a customer for one.
ACCOUNT_ID = "account_id"
# Offered instead, by a tool that is `by_account`: a kind or a name, which the dispatcher alone resolves.
ACCOUNT = "account"
# In `Annotated`, marks an argument that is accepted but not offered: a weak model fills in all that it sees.
NOT_OFFERED = object()


class ToolError(Exception):
    """A refusal that the model can act on. Its message is sent to the model, so code writes it."""

    def __init__(self, code: str, message: str, for_customer: str = "") -> None:
        super().__init__(code)
        self.code = code
        self.message = message
        self.for_customer = for_customer  # said if the turn ends with nothing better


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Result]
    acts: bool = False  # it does more than read
    by_account: bool = False  # a model may ask for it on others of the customer's accounts

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        _context, *rest = inspect.signature(self.function).parameters.values()
        return {parameter.name: parameter for parameter in rest}

    @cached_property
    def spec(self) -> dict[str, Any]:
        offered = [
            p
            for p in self.parameters.values()
            if p.name != ACCOUNT_ID and NOT_OFFERED not in self.marks(p.name)
        ]
        # Nova may ignore a tool whose schema has any other key at the top.
        properties = {p.name: _schema(p.annotation) for p in offered}
        schema = {
            "type": "object",
            "properties": properties | ({ACCOUNT: _schema(str)} if self.by_account else {}),
        }
        if required := [p.name for p in offered if p.default is p.empty]:
            schema["required"] = required
        description = " ".join((self.function.__doc__ or "").split())
        return {"toolSpec": {"name": self.name, "description": description, "inputSchema": {"json": schema}}}

    def marks(self, name: str) -> list[object]:
        """What an argument's type is annotated with."""
        return list(_parts(self.parameters[name].annotation))

    def validate(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        if arguments.keys() - self.parameters.keys():
            offered = ", ".join(name for name in self.parameters if name != ACCOUNT_ID) or "no arguments"
            raise ToolError("invalid_arguments", f"{self.name} takes only: {offered}.")
        valid = {}
        for name, parameter in self.parameters.items():
            # Models send null or "" for an argument that they mean to leave out.
            if arguments.get(name) in (None, ""):
                if parameter.default is parameter.empty:
                    raise ToolError("invalid_arguments", f"{name} is required.")
                continue
            try:
                valid[name] = msgspec.convert(arguments[name], parameter.annotation, strict=False)
            except (msgspec.ValidationError, UnicodeError):
                wanted = msgspec.json.encode(msgspec.json.schema(parameter.annotation)).decode()
                raise ToolError("invalid_arguments", f"{name} must fit this schema: {wanted}") from None
        return valid


def tool(function: Callable[..., Result]) -> Tool:
    """Declares `function(context, account_id, ...)` as a tool."""
    return Tool(function)


def acting_tool(function: Callable[..., Result]) -> Tool:
    """Declares a tool that stores something. It is refused once the model has read a stranger's text."""
    return Tool(function, acts=True)


def _parts(annotation: Any) -> Iterator[object]:
    for part in get_args(annotation):
        yield part
        yield from _parts(part)


def _schema(annotation: Any) -> dict[str, Any]:
    """JSON Schema, less what costs tokens and tells a model nothing. `validate` still applies the bounds."""
    schema = msgspec.json.schema(annotation)
    schema = {**next((s for s in schema.pop("anyOf", []) if s.get("type") != "null"), {}), **schema}
    return {
        "type": "string",
        **{key: schema[key] for key in ("type", "enum", "description") if key in schema},
    }
