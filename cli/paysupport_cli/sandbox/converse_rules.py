"""The rules by which Bedrock refuses a Converse request. botocore checks almost none of them."""

import re
from collections.abc import Iterator
from typing import Any

from paysupport_cli.sandbox.replies import Json

_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
_ID = re.compile(r"[a-zA-Z0-9_.:-]{1,64}")
_METADATA = re.compile(r"[a-zA-Z0-9\s:_@$#=/+,.-]{0,256}")
_REFUSE_TEMPERATURE = re.compile(r"claude-(opus-(4-[7-9]|[5-9])|sonnet-[5-9]|haiku-[5-9])")
_REFUSE_A_REQUIRED_TOOL = re.compile(r"claude-(sonnet|opus)-5-5")


def breaches(request: Json) -> Iterator[str]:
    """Where model families differ, it mostly takes the strictest."""
    yield from _messages(request.get("messages", []))
    yield from _tools(request)
    metadata = request.get("requestMetadata", {})
    if len(metadata) > 16 or not all(map(_METADATA.fullmatch, [*metadata, *metadata.values()])):
        yield "requestMetadata has too many pairs, or a character that is not allowed."
    if any(not block.get("text", "x").strip() for block in request.get("system", [])):
        yield "A system text block is blank."
    model = request["modelId"]
    if _REFUSE_TEMPERATURE.search(model) and "temperature" in request.get("inferenceConfig", {}):
        yield "This model does not accept temperature."
    if "anthropic." in model and "inferenceConfig" in request.get("additionalModelRequestFields", {}):
        yield "This model does not accept inferenceConfig in additionalModelRequestFields."
    if _REFUSE_A_REQUIRED_TOOL.search(model) and request.get("toolConfig", {}).get(
        "toolChoice", {}
    ).keys() - {"auto"}:
        yield "This model takes only auto as its toolChoice."
    in_tools = _blocks([{"content": request.get("toolConfig", {}).get("tools", [])}], "cachePoint")
    if "amazon.nova" in model and in_tools:
        yield "Nova takes no cache point in its tools."
    holders = [*request.get("messages", []), {"content": request.get("system", [])}]
    if len(in_tools + _blocks(holders, "cachePoint")) > 4:
        yield "There are more than four cache points."


def _messages(messages: list[Json]) -> Iterator[str]:
    roles = [message["role"] for message in messages]
    if roles != [("user", "assistant")[turn % 2] for turn in range(len(roles))] or roles[-1:] != ["user"]:
        yield "Messages must alternate, and start and end with the user."
    asked: list[str] = []
    for message in messages:
        if not message["content"] or any(not text.strip() for text in _blocks([message], "text")):
            yield "A message is empty, or has a blank text block."
        uses, results = _blocks([message], "toolUse"), _blocks([message], "toolResult")
        if sorted(result["toolUseId"] for result in results) != sorted(asked):
            yield "The next message must hold exactly one toolResult for each toolUse."
        if results and _blocks([message], "text"):
            yield "Text and tool results cannot share a message."
        asked = [use["toolUseId"] for use in uses]
        if len(set(asked)) < len(asked) or not all(map(_ID.fullmatch, asked)):
            yield "A toolUseId is repeated or malformed."
        if not all(_NAME.fullmatch(use["name"]) for use in uses):
            yield "A toolUse name is malformed."
        documents = [use["input"] for use in uses] + _blocks(results, "json")
        if not all(isinstance(document, dict) and _keys_are_filled(document) for document in documents):
            yield "A tool input or json result is not an object, or has a blank key."


def _tools(request: Json) -> Iterator[str]:
    config = request.get("toolConfig", {})
    specs = [tool["toolSpec"] for tool in config.get("tools", []) if "toolSpec" in tool]
    if not specs and (config or _blocks(request.get("messages", []), "toolUse")):
        yield "toolConfig must hold a tool when it is sent, and when messages have tool blocks."
    if config.get("toolChoice", {}).keys() - {"auto", "any", "tool"}:
        yield "toolChoice must be auto, any or tool."
    for spec in specs:
        schema = spec["inputSchema"]["json"]
        if not _NAME.fullmatch(spec["name"]) or schema.get("type") != "object":
            yield "A tool has a malformed name, or a schema that is not an object's."
        elif "anthropic." not in request["modelId"] and (
            "-" in spec["name"] or schema.keys() - {"type", "properties", "required"}
        ):
            yield "Nova fails on a hyphen in a tool's name, and on extra keys at the top of its schema."


def _blocks(holders: list[Json], kind: str) -> list[Any]:
    return [block[kind] for holder in holders for block in holder["content"] if kind in block]


def _keys_are_filled(value: Any) -> bool:
    if isinstance(value, dict):
        return all(key.strip() and _keys_are_filled(item) for key, item in value.items())
    return not isinstance(value, list) or all(map(_keys_are_filled, value))
