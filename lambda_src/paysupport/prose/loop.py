"""The tool loop for prose: ask the model, run its tools, check its draft, and audit every step."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from paysupport.agent.dispatcher import Dispatcher
from paysupport.agent.journal import Journal
from paysupport.agent.messages import Message, as_text, tool_results, user
from paysupport.agent.model import Model
from paysupport.agent.outcomes import Outcome
from paysupport.agent.results import Result
from paysupport.agent.tools import Tool
from paysupport.prose.judge import INSTRUCTIONS, Judge
from paysupport.settings import Limits

REWRITE = (
    "[Automatic check] Your reply was not sent. {} Write it again, stating only what the tool results "
    "of this turn say; call a tool if you need one. Do not mention this check."
)


def version_of(system: str, tools: Mapping[str, Tool]) -> str:
    """The prompt version: it changes whenever any standing text that a model reads does."""
    texts = [system, REWRITE, INSTRUCTIONS, [tool.spec for tool in tools.values()]]
    return hashlib.sha256(as_text(texts).encode()).hexdigest()[:12]


class Ending(NamedTuple):
    outcome: Outcome
    text: str  # empty if the model gave no usable answer and nothing was fetched


@dataclass(frozen=True, kw_only=True)
class Loop:
    model: Model
    system: str
    dispatcher: Dispatcher
    check: Callable[[str, Sequence[Result]], list[str]]  # the objections to a draft
    judge: Judge
    journal: Journal
    limits: Limits

    def run(self, messages: list[Message]) -> Ending:
        specs = [tool.spec for tool in self.dispatcher.tools.values()]
        may_rewrite = True

        for _ in range(self.limits.rounds):
            if self.journal.tokens >= self.limits.turn_tokens:
                return self._worded_by_code("out_of_tokens")
            self.journal.store()
            reply = self.model.ask(self.system, messages, specs)

            if reply.failure:
                self.journal.note_round(reply, calls=self.dispatcher.skip(reply.tool_uses))
                return self._worded_by_code(reply.failure)

            if reply.tool_uses:
                calls = self.dispatcher.run(reply.tool_uses)
                self.journal.note_round(reply, calls=calls)
                if any(result.final for result in self.dispatcher.results):
                    return self._worded_by_code("answered")
                messages = [*messages, reply.message, tool_results(reply.tool_uses, calls)]
                continue

            results = self.dispatcher.results
            objections = self.check(reply.text, results)
            self.journal.note_round(reply, objections=objections)
            if not objections and self.judge.is_needed(reply.text, results):
                self.journal.store()
                verdict = self.judge.grade(reply.text, results)
                self.journal.note(verdict)
                if verdict.error:
                    return self._worded_by_code("judge_unavailable")
                objections = [] if verdict.approved else [f"A reviewer failed it: {verdict.reason}"]

            if not objections:
                return Ending("answered", reply.text)
            if not may_rewrite:
                return self._worded_by_code("draft_rejected")
            may_rewrite = False
            messages = [*messages, reply.message, user(REWRITE.format(" ".join(objections)))]

        return self._worded_by_code("out_of_rounds")

    def _worded_by_code(self, outcome: Outcome) -> Ending:
        results = sorted(self.dispatcher.results, key=lambda result: not result.final)
        return Ending(outcome, "\n\n".join(result.say() for result in results))
