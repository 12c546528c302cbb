"""The Converse tool loop: the model calls tools and then chooses among their facts. Every step is audited."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from paysupport.agent.dispatcher import Dispatcher
from paysupport.agent.journal import Journal
from paysupport.agent.menu import Menu, Run, spelled
from paysupport.agent.messages import AUTOMATIC_CHECK, Message, assistant, results_message
from paysupport.agent.model import Model
from paysupport.agent.outcomes import Outcome
from paysupport.agent.results import Result
from paysupport.audit.events import ToolCall
from paysupport.settings import Limits
from paysupport.wording.facts import Fact

RETRY = f"{AUTOMATIC_CHECK} The customer sees nothing that you write. Call one tool for their message:"
THEN = "If the message asks something else too, call its tool. Otherwise write only ids, out of:"


class Choice(NamedTuple):
    """How a turn ends. It has no place for a model's words."""

    outcome: Outcome
    runs: list[Run]  # empty if nothing was fetched


@dataclass(frozen=True, kw_only=True)
class FactLoop:
    model: Model
    system: str
    dispatcher: Dispatcher
    facts_of: Callable[[ToolCall, Result], list[Fact]]
    phrases: Mapping[str, Fact]
    shows_memos: bool
    journal: Journal
    limits: Limits

    def run(self, messages: list[Message], examples: Sequence[list[Message]] = ()) -> Choice:
        """Once a tool has answered, the last example is enough to show the form of a choice."""
        specs = [tool.spec for tool in self.dispatcher.tools.values()]
        question, may_retry, made = messages[-1], True, list[ToolCall]()
        menu = self._menu()

        for _ in range(self.limits.rounds):
            if self.journal.tokens >= self.limits.turn_tokens:
                return self._all_that_was_found("out_of_tokens")
            self.journal.store()
            found = len(self.dispatcher.results)
            sent = [*chain(*(examples[-1:] if found else examples)), *messages]
            reply = self.model.ask(self.system, sent, specs, require_tool=not found, cache=True)

            if reply.failure and reply.failure != "empty_answer":
                self.journal.note_round(reply, calls=self.dispatcher.skip(reply.tool_uses))
                return self._all_that_was_found(reply.failure)

            if reply.tool_uses:
                by_use = self.dispatcher.run_each(reply.tool_uses)
                calls = [call for each in by_use for call in each]
                self.journal.note_round(reply, calls=calls)
                results = self.dispatcher.results
                is_stuck = all(call in made for call in calls)
                if is_stuck or any(result.final for result in results):
                    return self._all_that_was_found("answered" if results else "no_choice")
                made += calls
                menu = self._menu()
                shown = [self._show(menu, each) for each in by_use]
                messages = [*messages, reply.message, results_message(reply.tool_uses, shown)]
                continue

            if found:
                chosen = menu.chosen_in(reply.text)
                self.journal.note_round(reply, chosen=spelled(chosen))
                return Choice("answered", menu.runs(chosen))

            self.journal.note_round(reply, objections=["No tool was called, so there is no fact to choose."])
            if not may_retry:
                return Choice("no_choice", [])
            may_retry = False
            again = {"role": "user", "content": [{"text": RETRY}, *question["content"]]}
            messages = [*messages, assistant("[]", []), again]

        return self._all_that_was_found("out_of_rounds")

    def _menu(self) -> Menu:
        """Of all that has been fetched so far."""
        return Menu([*self.dispatcher.fetched], self.phrases, self.facts_of)

    def _all_that_was_found(self, outcome: Outcome) -> Choice:
        return Choice(outcome, self._menu().runs({}))

    def _show(self, menu: Menu, calls: list[ToolCall]) -> tuple[str, dict[str, Any]]:
        """The status and the result of one use of a tool, as the model reads them."""
        positions = [at for call in calls if (at := self.dispatcher.position_of(call)) is not None]
        if not positions:
            return "error", calls[0].result
        facts = {id: fact for at in positions for id, fact in menu.facts_of(at).items()}
        shown: dict[str, Any] = {"facts": spelled(facts)}
        memos = {id: memo for at in positions for id, memo in self.dispatcher.results[at].memos().items()}
        if self.shows_memos and memos:
            shown["untrusted_memos"] = memos
            self.dispatcher.may_act = False
        ids = (f"[{id}]" for id in menu.facts_up_to(max(positions)))
        return "success", shown | {"next": " ".join([THEN, *ids])}
