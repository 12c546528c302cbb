"""A model behind an OpenAI-style server (Ollama, llama.cpp, vLLM), made to speak Converse."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import httpx
import msgspec
from msgspec import Struct

from paysupport_cli.sandbox.replies import ConverseError, Json, reply

_STOP_REASONS = {"length": "max_tokens", "content_filter": "content_filtered"}
# The Bedrock error that the handler would treat the same way, and what the operator can do.
_REFUSALS = {
    400: ("ValidationException", "Can this model call tools, and does its context hold the request?"),
    401: ("AccessDeniedException", "Check OPENAI_API_KEY."),
    403: ("AccessDeniedException", "Check OPENAI_API_KEY."),
    404: ("ResourceNotFoundException", "Check the model's name and --model-url."),
    429: ("ThrottlingException", ""),
}


class _Function(Struct):
    name: str
    arguments: Any = None  # JSON text, though some servers send the object itself


class _Call(Struct):
    function: _Function
    id: str | None = None
    extra_content: Any = None  # Gemini refuses a call that comes back without it


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    tool_calls: list[_Call] | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _PromptDetails(Struct):
    cached_tokens: int | None = None


class _Usage(Struct):
    prompt_tokens: int = 0  # the cached ones included, unlike Converse's
    prompt_tokens_details: _PromptDetails | None = None
    completion_tokens: int = 0


class _Completion(Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


@dataclass(frozen=True)
class OpenAiModel:
    http: httpx.Client
    url: httpx.URL  # from `completions_url`
    name: str
    key: str = ""

    def __call__(self, request: Json) -> Json:
        response = self._post({"model": self.name, **to_openai(request)})
        try:
            return _to_converse(msgspec.json.decode(response.content, type=_Completion))
        except (msgspec.DecodeError, UnicodeError, IndexError):
            problem = f"{self._server} did not send a chat completion. Check --model-url."
            raise ConverseError(424, "ModelErrorException", problem) from None

    def _post(self, body: Json) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        try:
            response = self.http.post(self.url, json=body, headers=headers)
        except httpx.RequestError as error:
            problem = f"No answer from {self._server} ({error}). Is the model server running?"
            raise ConverseError(503, "ServiceUnavailableException", problem) from None
        if response.is_success:
            return response
        code, advice = _REFUSALS.get(response.status_code, ("InternalServerException", ""))
        said = response.text.replace(self.key, "[key]") if self.key else response.text
        problem = f"{self._server} answered {response.status_code}: {' '.join(said[:300].split())} {advice}"
        raise ConverseError(max(response.status_code, 400), code, problem.strip())

    @property
    def _server(self) -> httpx.URL:
        return self.url.copy_with(userinfo=b"", query=None)


def completions_url(url: str) -> httpx.URL:
    """From a bare host, the API's base or the route itself."""
    parsed = httpx.URL(url)
    base = parsed.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
    return parsed.copy_with(path=f"{base}/chat/completions")


def to_openai(request: Json) -> Json:
    system = [{"role": "system", "content": b["text"]} for b in request.get("system", []) if "text" in b]
    body: Json = {"messages": [*system, *(m for message in request["messages"] for m in _messages(message))]}
    if tokens := request.get("inferenceConfig", {}).get("maxTokens"):
        body["max_tokens"] = tokens
    if tools := request.get("toolConfig", {}).get("tools"):
        body["tools"] = [_tool(tool["toolSpec"]) for tool in tools]
    match request.get("toolConfig", {}).get("toolChoice"):
        case {"any": _}:
            body["tool_choice"] = "required"
        case {"tool": {"name": name}}:
            body["tool_choice"] = {"type": "function", "function": {"name": name}}
    return body


def _tool(spec: Json) -> Json:
    function = {"name": spec["name"], "description": spec["description"]}
    return {"type": "function", "function": {**function, "parameters": spec["inputSchema"]["json"]}}


def _messages(message: Json) -> Iterator[Json]:
    texts, calls, extra = [], [], Json()
    for block in message["content"]:
        match block:
            case {"text": text} | {"guardContent": {"text": {"text": text}}}:
                texts.append(text)
            case {"toolUse": use}:
                function = {"name": use["name"], "arguments": json.dumps(use["input"])}
                calls.append({"id": use["toolUseId"], "type": "function", "function": function} | extra)
                extra = {}
            case {"reasoningContent": {"reasoningText": {"signature": signature}}}:
                extra = {"extra_content": json.loads(signature)}
            case {"toolResult": {"toolUseId": use_id, "content": [{"text": text}]}}:
                yield {"role": "tool", "tool_call_id": use_id, "content": text}
    if texts or calls:
        yield {"role": message["role"], "content": "\n".join(texts)} | (
            {"tool_calls": calls} if calls else {}
        )


def _to_converse(completion: _Completion) -> Json:
    choice, usage = completion.choices[0], completion.usage or _Usage()
    content = choice.message.content or ""
    text = content if isinstance(content, str) else "".join(p.text for p in content if p.type == "text")
    blocks: list[Json] = [{"text": text}] if text.strip() else []
    try:
        blocks += [block for call in choice.message.tool_calls or [] for block in _tool_use(call)]
        stop_reason = "tool_use" if choice.message.tool_calls else "end_turn"
    except msgspec.DecodeError:
        stop_reason = "malformed_tool_use"
    stop_reason = _STOP_REASONS.get(choice.finish_reason or "", stop_reason)
    cached = (usage.prompt_tokens_details or _PromptDetails()).cached_tokens or 0
    return reply(blocks, stop_reason, usage.prompt_tokens - cached, usage.completion_tokens, cached)


def _tool_use(call: _Call) -> Iterator[Json]:
    if call.extra_content:  # the handler sends signed reasoning back untouched, so this travels as that
        yield {
            "reasoningContent": {"reasoningText": {"text": "", "signature": json.dumps(call.extra_content)}}
        }
    arguments = call.function.arguments or {}
    arguments = msgspec.json.decode(arguments) if isinstance(arguments, str) else arguments
    yield {"toolUse": {"toolUseId": call.id or "", "name": call.function.name, "input": arguments}}
