"""What a message plainly asks for and a call leaves out, so that it would answer another question."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from paysupport.agent.tools import ACCOUNT_ID, Tool
from paysupport.audit.events import ToolCall
from paysupport.bank.conversations import Exchange
from paysupport.bank.periods import Period, parse_period
from paysupport.chat.customer_words import points_back, speaks_of_more
from paysupport.chat.grounding.choices import is_a_choice, only_choice
from paysupport.chat.grounding.future_days import only_day
from paysupport.chat.grounding.names import excluded_in
from paysupport.chat.grounding.periods import only_period, periods_left_out
from paysupport.tools.lookup import Clue, clues_of

_TWO_REQUESTS = re.compile(
    r"[?.!;] +\w|\b(?:also|then|plus)\b|\w,? and (?:wh\w+|how|is|was|did|show|my)\b", re.I
)
_PAYMENTS_IN_A_STATE = re.compile(
    r"\b(?:pending|failed|declined|returned|bounced|reversed) (?:\w+ )?"
    r"(?:payments|transactions|charges|ones)\b",
    re.I,
)
A_CHECK = re.compile(
    r"\bche(?:ck|que) ?(?:[^\d.?]{0,40}(?:number |# ?)|no\.? ?)?(\d{2,6})\b"
    r"(?![.,]\d| (?!was|is|has)\w+s\b)",  # unlike "check 30 days"
    re.I,
)
_NARROWED_BY_PERIOD = ("list_transactions", "summarize_spending")
_IDENTIFYING = (Clue.REFERENCE, Clue.NAME, Clue.AMOUNT, Clue.PERIOD)


def left_out(
    tool: Tool, given: dict[str, Any], message: str, earlier: Sequence[Exchange], today: date
) -> dict[str, Any]:
    # Of two requests, a detail may belong to the other.
    is_one_request = not _TWO_REQUESTS.search(message)
    # Around one payment, people tell a story with other dates in it.
    may_take_the_period = tool.parameters.keys() == {ACCOUNT_ID, "period"} or (
        is_one_request and "reference" not in tool.parameters and not given.get("compare_to")
    )
    found: dict[str, Any] = {}
    for name, parameter in tool.parameters.items():
        if given.get(name) not in (None, ""):
            continue
        match clues_of(tool, name):
            case [Clue.NAME, Clue.EXCLUSION]:
                found[name] = excluded_in(message, today)
            case [Clue.FUTURE_DAY]:
                found[name] = only_day(message, today)
            case [Clue.PERIOD] if name == "period" and may_take_the_period:
                found[name] = only_period(message, today)
            case [Clue.STATUS] if is_one_request and _PAYMENTS_IN_A_STATE.search(message):
                found[name] = only_choice(Clue.STATUS, message)
            case [clue, *_] if is_a_choice(clue) and parameter.default is not None:
                found[name] = only_choice(clue, message)
    named = {clue for name, value in (given | found).items() if value for clue in clues_of(tool, name)}
    if not tool.acts and Clue.REFERENCE in clues_of(tool, "reference") and named.isdisjoint(_IDENTIFYING):
        check = A_CHECK.search(message)
        found["reference"] = f"check {check[1]}" if check else _subject(message, earlier)
    if "after" in tool.parameters and speaks_of_more(message):
        found["after"] = _next_page(given | found, earlier)
    return {
        name: value for name, value in found.items() if value not in (None, tool.parameters[name].default)
    }


def periods_not_applied(message: str, calls: Sequence[ToolCall], today: date) -> list[Period]:
    """Where a list or a total was given. Today is named beside much that is not about it."""
    if not calls or any(call.tool not in _NARROWED_BY_PERIOD for call in calls):
        return []
    used = [
        call.enforced[name] for call in calls for name in ("period", "compare_to") if call.enforced.get(name)
    ]
    periods = (parse_period(phrase, today) for phrase in periods_left_out(message, used, today))
    return [period for period in periods if period.first < today]


def _next_page(arguments: dict[str, Any], earlier: Sequence[Exchange]) -> Any:
    """Asked for more, a model can only ask for the same list again."""
    asked = {name: value for name, value in arguments.items() if value and name != ACCOUNT_ID}
    pages = earlier[-1].more or [] if earlier else []
    page = dict(pages[0].arguments) if len(pages) == 1 else {}
    after = page.pop("after", None)
    return after if page == asked else None


def _subject(message: str, earlier: Sequence[Exchange]) -> str | None:
    """The one payment that the last answer was about, if the message carries on from it."""
    references = earlier[-1].references if earlier else []
    return references[0] if len(references) == 1 and points_back(message) else None
