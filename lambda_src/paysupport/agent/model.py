"""One Converse call. Whatever goes wrong comes back as a named failure."""

import math
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from paysupport import aws
from paysupport.agent.messages import Message, ToolUse, read_content
from paysupport.agent.outcomes import STOP_REASONS, Outcome
from paysupport.deadline import Deadline, OutOfTime
from paysupport.ids import new_reference
from paysupport.settings import Settings, Switch

_ATTEMPTS = 3
_LARGEST_REPLY_CHARS = 40_000  # keeps a round's audit record within one DynamoDB item
# What a model's id says that it supports. The settings decide for any other, such as a profile's ARN.
_TAKES_A_REQUIRED_TOOL = re.compile(
    r"amazon\.nova|mistral\.mistral-large|anthropic\.claude-(?!(?:sonnet|opus)-(?:5-[5-9]\b|[6-9]))"
)
_TAKES_A_CACHE_POINT = re.compile(r"amazon\.nova|anthropic\.claude-(?:3-7|3-5-haiku|haiku|sonnet|opus)")


@dataclass(frozen=True, kw_only=True)
class ModelReply:
    failure: Outcome | None = None
    error: str = ""
    stop_reason: str = ""
    written: str = ""  # all of its text, for the audit
    text: str = ""  # less any thinking aloud
    tool_uses: Sequence[ToolUse] = ()
    message: Message = field(default_factory=dict)  # the reply, ready to replay
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    latency_ms: int = 0


@dataclass(frozen=True)
class Model:
    client: aws.Client  # from `aws.bounded_client`
    id: str
    settings: Settings
    deadline: Deadline
    metadata: Mapping[str, str] = field(default_factory=dict)  # for Bedrock's invocation logs
    guarded: bool = False  # by the guardrail of the settings

    @property
    def can_require_a_tool(self) -> bool:
        return self._supports(self.settings.require_tool, _TAKES_A_REQUIRED_TOOL)

    @property
    def can_cache(self) -> bool:
        return self._supports(self.settings.prompt_cache, _TAKES_A_CACHE_POINT)

    def _supports(self, setting: Switch, models: re.Pattern[str]) -> bool:
        return bool(models.search(self.id)) if setting == "auto" else setting == "on"

    def question(self, text: str) -> Message:
        """Under a guardrail, only the newest question is marked for checking, not the whole history."""
        block = {"guardContent": {"text": {"text": text}}} if self.guarded else {"text": text}
        return {"role": "user", "content": [block]}

    def ask(
        self,
        system: str,
        messages: Sequence[Message],
        tools: Sequence[dict[str, Any]] = (),
        *,
        require_tool: bool = False,
        cache: bool = False,
    ) -> ModelReply:
        """`require_tool`, and `cache` for the tools and the system prompt, apply where the model has them."""
        request, started = self._request(system, messages, tools), time.monotonic()
        if require_tool and self.can_require_a_tool:
            request["toolConfig"]["toolChoice"] = {"any": {}}
        if cache and self.can_cache:
            request["system"].append({"cachePoint": {"type": "default"}})
        try:
            reply = _read(self._converse(request), new_reference("call"))
        except OutOfTime:
            reply = ModelReply(failure="out_of_time", error="OutOfTime")
        except Exception as error:
            reply = ModelReply(failure="model_unavailable", error=aws.error_code(error))
        return replace(reply, latency_ms=round((time.monotonic() - started) * 1000))

    def _request(
        self, system: str, messages: Sequence[Message], tools: Sequence[dict[str, Any]]
    ) -> dict[str, Any]:
        request: dict[str, Any] = {
            "modelId": self.id,
            "system": [{"text": system}],
            "messages": list(messages),
            "inferenceConfig": {"maxTokens": self.settings.limits.output_tokens},
        }
        if "amazon.nova" in self.id:  # Nova calls tools best when greedy; newer Claudes refuse `temperature`
            request["inferenceConfig"]["temperature"] = 0
            request["additionalModelRequestFields"] = {"inferenceConfig": {"topK": 1}}
        if tools:
            request["toolConfig"] = {"tools": list(tools)}
        if self.metadata:
            request["requestMetadata"] = dict(self.metadata)
        if self.guarded:
            request["guardrailConfig"] = {
                "guardrailIdentifier": self.settings.guardrail_id,
                "guardrailVersion": self.settings.guardrail_version,
            }
        return request

    def _converse(self, request: dict[str, Any]) -> dict[str, Any]:
        errors: list[str] = []

        def worth_retrying(error: Exception) -> bool:
            errors.append(aws.error_code(error))
            # Nova garbling a tool call: if it happens twice, it will keep happening.
            garbled_once = errors[-1] == "ModelErrorException" and errors.count(errors[-1]) == 1
            return garbled_once or aws.is_transient(error)

        return aws.call(
            lambda: self.client.converse(**request),
            self.deadline,
            attempts=_ATTEMPTS,
            attempt_seconds=math.inf,
            retry_if=worth_retrying,
        )


def _read(response: dict[str, Any], id_prefix: str) -> ModelReply:
    stop_reason, usage = str(response.get("stopReason", ""))[:100], response.get("usage", {})
    failure = STOP_REASONS.get(stop_reason, "unknown_stop")
    blocks = response.get("output", {}).get("message", {}).get("content", [])
    if len(ascii(blocks)) > _LARGEST_REPLY_CHARS:
        failure, blocks = "malformed_output", []
    text, tool_uses, message = read_content(blocks, id_prefix)
    return ModelReply(
        failure=failure or (None if text or tool_uses else "empty_answer"),
        stop_reason=stop_reason.encode(errors="replace").decode(),
        written="\n".join(block["text"] for block in message["content"] if "text" in block),
        text=text,
        tool_uses=tool_uses,
        message=message,
        input_tokens=int(usage.get("inputTokens", 0)),
        output_tokens=int(usage.get("outputTokens", 0)),
        cache_read_tokens=int(usage.get("cacheReadInputTokens", 0)),
        cache_write_tokens=int(usage.get("cacheWriteInputTokens", 0)),
    )
