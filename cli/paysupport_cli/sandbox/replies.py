"""Converse response bodies, for the models that stand behind the sandbox's endpoint."""

import uuid
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]
# From a Converse request body, with its `modelId`, to a response body.
ConverseModel = Callable[[Json], Json]


class ConverseError(Exception):
    """Raised by a model to make the endpoint fail as Bedrock would."""

    def __init__(self, status: int, code: str, message: str = "") -> None:
        super().__init__(message or code)
        self.status = status
        self.code = code


def reply(
    blocks: list[Json],
    stop_reason: str,
    input_tokens: int = 0,
    output_tokens: int = 0,
    cached_tokens: int = 0,
) -> Json:
    tokens = {"inputTokens": input_tokens, "outputTokens": output_tokens}
    tokens |= {"cacheReadInputTokens": cached_tokens} if cached_tokens else {}
    return {
        "output": {"message": {"role": "assistant", "content": blocks}},
        "stopReason": stop_reason,
        "usage": {**tokens, "totalTokens": sum(tokens.values())},
        "metrics": {"latencyMs": 0},
    }


def tool_use(name: str, arguments: Any) -> Json:
    return {"toolUse": {"toolUseId": f"tooluse_{uuid.uuid4().hex[:12]}", "name": name, "input": arguments}}


def says(text: str) -> Json:
    return reply([{"text": text}], "end_turn")


def calls(*uses: tuple[str, Any]) -> Json:
    return reply([tool_use(name, arguments) for name, arguments in uses], "tool_use")
