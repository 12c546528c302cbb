"""Converse messages: building ones that Bedrock accepts, and reading whatever a model sends back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from paysupport.audit.events import ToolCall
from paysupport.audit.masking import mask

Message = dict[str, Any]

AUTOMATIC_CHECK = "[Automatic check]"  # opens a message that code sends in the user's role

_DEEPEST = 6  # no tool takes nested arguments; this is enough to audit an attempt
_TOOL_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
_TOOL_USE_ID = re.compile(r"[a-zA-Z0-9_.:-]{1,64}")
# Nova may wrap its answer in tags, and any model may imitate the note that `assistant` adds.
_MARKUP = re.compile(r"</?(?:response|answer)>|\[References, in order:[^\]]*\]")
# Models think aloud, or write out a call, in ordinary text. Either tag of a pair may be missing.
_ASIDE = r"[\w:-]{0,20}(?:think|thought|reason|analysis|reflect|scratch|tool|function)[\w:-]{0,20}"
_ASIDES = re.compile(
    rf"<(?P<tag>{_ASIDE})(?:[ =][^<>]{{0,200}})?>.*?(?:</(?P=tag)>|\Z)|\A(?:(?!<{_ASIDE}>).)*</{_ASIDE}>"
    r'|(?:```\w{0,20}\s{0,9})?\[?\{\s{0,9}"(?:name|tool|function)\w{0,20}"\s{0,9}:.*',
    re.S | re.I,
)


@dataclass(frozen=True)
class ToolUse:
    id: str
    name: str
    input: Any


def user(text: str) -> Message:
    return {"role": "user", "content": [{"text": text}]}


def assistant(answer: str, references: Sequence[str]) -> Message:
    """An earlier answer, with what "the second one" would mean."""
    note = [{"text": f"[References, in order: {', '.join(references)}]"}] if references else []
    return {"role": "assistant", "content": [{"text": answer}, *note]}


def tool_calls(uses: Sequence[ToolUse]) -> Message:
    return {"role": "assistant", "content": [{"toolUse": _replayable(use)} for use in uses]}


def tool_results(uses: Sequence[ToolUse], calls: Sequence[ToolCall]) -> Message:
    return results_message(uses, [(call.status, call.result) for call in calls])


def results_message(uses: Sequence[ToolUse], results: Sequence[tuple[str, Any]]) -> Message:
    """One message answers every call. The JSON goes as text: `json` blocks make Nova invent facts."""
    blocks = [
        {"toolUseId": use.id, "status": status, "content": [{"text": as_text(result)}]}
        for use, (status, result) in zip(uses, results, strict=True)
    ]
    return {"role": "user", "content": [{"toolResult": block} for block in blocks]}


def as_text(value: Any) -> str:
    return msgspec.json.encode(value).decode()


def read_content(blocks: list[dict[str, Any]], prefix: str) -> tuple[str, list[ToolUse], Message]:
    """A reply's text without its asides, its tool calls, and a form of it that is safe to send back."""
    texts, uses, replay = [], list[ToolUse](), list[dict[str, Any]]()
    for block in blocks:
        if "reasoningContent" in block:  # signed, so it goes back unchanged
            replay.append(block)
        elif text := _scrub(block.get("text", "")).strip():
            texts.append(text)
            replay.append({"text": text})
        elif "toolUse" in block:
            use = _tool_use(block["toolUse"], taken={use.id for use in uses}, spare=f"{prefix}_{len(uses)}")
            uses.append(use)
            replay.append({"toolUse": _replayable(use)})
    shown = _MARKUP.sub("", _ASIDES.sub("", "\n".join(texts)))
    return shown.strip(), uses, {"role": "assistant", "content": replay}


def _tool_use(block: dict[str, Any], taken: set[str], spare: str) -> ToolUse:
    use_id = block.get("toolUseId", "")
    usable = _TOOL_USE_ID.fullmatch(use_id) and use_id not in taken
    return ToolUse(use_id if usable else spare, _scrub(block.get("name", "")), _scrub(block.get("input", {})))


def _replayable(use: ToolUse) -> dict[str, Any]:
    return {
        "toolUseId": use.id,
        "name": use.name if _TOOL_NAME.fullmatch(use.name) else "unknown_tool",
        "input": use.input if isinstance(use.input, dict) else {},
    }


def _scrub(value: Any, depth: int = 0) -> Any:
    """A copy with no secret, no blank key, no deep nesting and nothing that JSON cannot hold."""
    match value:
        case str():
            return mask(value.encode(errors="replace").decode())
        case dict() | list() if depth == _DEEPEST:
            return "[too deep]"
        case dict():
            return {_scrub(key).strip() or "[blank]": _scrub(item, depth + 1) for key, item in value.items()}
        case list():
            return [_scrub(item, depth + 1) for item in value]
        case int() | float() if not abs(value) < 10**12:  # not a number, or as long as a card's
            return mask(str(value))
    return value
