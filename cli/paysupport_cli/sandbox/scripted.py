"""A test double for a model. It says nothing about how a real one behaves."""

import json
from collections import deque

from paysupport.chat.prompt import EXAMPLE_ID
from paysupport_cli.sandbox.replies import ConverseError, ConverseModel, Json, says

Step = Json | ConverseError | ConverseModel


class ScriptedModel:
    """Gives its steps in order: a reply, an error to fail with, or a function of the request."""

    def __init__(self, *steps: Step) -> None:
        self.steps = deque(steps)
        self.requests: list[Json] = []

    def will(self, *steps: Step) -> None:
        self.steps.extend(steps)

    def __call__(self, request: Json) -> Json:
        self.requests.append(request)
        if not self.steps:
            raise ConverseError(404, "ResourceNotFoundException", "The script has run out.")
        step = self.steps.popleft()
        if isinstance(step, ConverseError):
            raise step
        return step(request) if callable(step) else step


def own_messages(request: Json) -> list[Json]:
    """A request's messages, less the example turns that open a new conversation."""
    messages = list(request["messages"])
    ids = [message["content"][0].get("toolResult", {}).get("toolUseId", "") for message in messages]
    # An example ends with the message after its last result.
    return messages[max((at + 2 for at, id in enumerate(ids) if id.startswith(EXAMPLE_ID)), default=0) :]


def tool_results(request: Json) -> list[Json]:
    """The results in the request's last message."""
    blocks = request["messages"][-1]["content"]
    return [
        json.loads(block["toolResult"]["content"][0]["text"]) for block in blocks if "toolResult" in block
    ]


def repeat_results(request: Json) -> Json:
    """A step that answers in the tools' own wording: every fact's id, or in prose mode each summary."""
    results = tool_results(request)
    ids = " ".join(f"[{id}]" for result in results for id in result.get("facts", {}))
    summaries = "\n\n".join(result["summary"] for result in results if "summary" in result)
    return says(ids or summaries or "Sorry, I could not look that up.")
