"""The two ways of answering, of which the `answers` setting picks one."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from itertools import chain

from paysupport.agent.journal import Journal
from paysupport.agent.model import Model, ModelReply
from paysupport.chat import prompt
from paysupport.chat.answer import Answer
from paysupport.chat.from_facts import answer_from_facts
from paysupport.chat.lease import TurnLease
from paysupport.settings import Settings


@dataclass(frozen=True)
class Mode:
    answer: Callable[[TurnLease, str, Journal], Answer]
    prompt_version: Callable[[], str]
    first_call: Callable[[Model, str, date], ModelReply]  # as a new conversation makes it, to test a model


def mode_of(settings: Settings) -> Mode:
    if settings.answers == "facts":
        return Mode(answer_from_facts, prompt.instructions_version, _first_call)
    from paysupport.prose import answer
    from paysupport.prose.prompt import prompt_version

    return Mode(answer.ask_the_model, prompt_version, answer.first_call)


def _first_call(model: Model, question: str, today: date) -> ModelReply:
    system = prompt.instructions(model.settings, today)
    specs = [tool.spec for tool in prompt.offered_tools().values()]
    messages = [*chain(*prompt.examples_for(question)), model.question(question)]
    return model.ask(system, messages, specs, require_tool=True, cache=True)
