"""The name of every way that a turn can end."""

from typing import Literal

Outcome = Literal[
    "answered",
    "no_choice",  # the model neither called a tool nor chose a fact, even when asked again
    "draft_rejected",  # prose only: by the checks or the judge, and again after its rewrite
    "judge_unavailable",  # prose only
    "empty_answer",
    "out_of_rounds",
    "out_of_tokens",
    "out_of_time",
    "model_unavailable",
    "truncated",
    "blocked",
    "filtered",
    "malformed_output",
    "malformed_tool_use",
    "context_exceeded",
    "unknown_stop",
]

# None: the reply is whole, and its blocks decide what happens, since they can disagree with the reason.
STOP_REASONS: dict[str, Outcome | None] = {
    "end_turn": None,
    "tool_use": None,
    "stop_sequence": None,
    "max_tokens": "truncated",
    "guardrail_intervened": "blocked",
    "content_filtered": "filtered",
    "malformed_model_output": "malformed_output",
    "malformed_tool_use": "malformed_tool_use",
    "model_context_window_exceeded": "context_exceeded",
}
