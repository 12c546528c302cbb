"""The handler records a complaint, so the router is given only the rest of its message."""

import re

from paysupport.chat.case_words import asks_something_besides
from paysupport.chat.complaint_words import (
    complains,
    denies_a_complaint,
    only_mentions_complaints,
    without_complaining,
)
from paysupport.chat.customer_words import handoff_reason
from paysupport_cli.sandbox.embedded.clauses import Reading, is_a_question
from paysupport_cli.sandbox.embedded.context import IDENTIFIERS, Step
from paysupport_cli.sandbox.embedded.cues import asks_for
from paysupport_cli.sandbox.embedded.tools import ACTIONS, PARAMETERS

_OF_MONEY = re.compile(
    r"(?i)\d|charg|pa(?:y|id)|bill|debit|deposit|withdr|purchase|transaction|disput|refund|money|cash|order"
)


def to_route(english: str) -> str:
    is_in_the_way = complains(english) or denies_a_complaint(english)
    return (without_complaining(english) or "thanks") if is_in_the_way else english


def beside_a_complaint(steps: list[Step], reading: Reading, english: str) -> list[Step]:
    """What went wrong is often told as a story, which asks for no lookup."""
    if complains(english):
        return [step for step in steps if _is_asked_for(step, reading, english)] or [Step("unclear", {})]
    if only_mentions_complaints(english) and not handoff_reason(english):
        return [step for step in steps if step.name not in ("request_human", "list_cases")] or [
            Step("other_banking", {})
        ]
    return steps


def _is_asked_for(step: Step, reading: Reading, english: str) -> bool:
    if step.name == "request_human":
        return bool(handoff_reason(english))
    if step.name == "propose_dispute":
        return bool(step.arguments.keys() & {*IDENTIFIERS, "reason"}) and bool(_OF_MONEY.search(english))
    if step.name in ACTIONS:  # to complain of a fee is not to ask for it back
        return asks_for(step.name, english.lower())
    asks = any(map(is_a_question, [reading.whole, *reading.parts]))
    return step.name in PARAMETERS and (asks or asks_something_besides(english))
