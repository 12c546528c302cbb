"""Decides what to do about a question, in the light of the turns before it."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from paysupport.chat.customer_words import asks_for_them_together, handoff_reason
from paysupport.chat.grounding.future_days import only_day
from paysupport_cli.sandbox.embedded.clauses import Clause
from paysupport_cli.sandbox.embedded.corrections import corrected_route
from paysupport_cli.sandbox.embedded.periods import clarified, period_before
from paysupport_cli.sandbox.embedded.tools import DETAIL, PARAMETERS, Arguments, arguments_for

CONFIDENCE_FOR_A_CASE = 0.5  # below this, only the customer's plain words open one

_SHORT_WORDS = 8
_FIGURE = re.compile(r"\b\d{2,6}\b")
_NAMES = {"merchant", "category"}
_IDENTIFIERS = _NAMES | {"reference", "amount"}
_ABOUT_ONE_PAYMENT = {"get_payment_status", "propose_dispute"}
# A name copied from a statement, in capitals: "what is ACME DIGITAL?"
_ASKS_ABOUT_A_DESCRIPTOR = re.compile(
    r"[Ww]h(?:at|o)(?:'?s| is| are| was)(?: this| that)? \"?([A-Z][A-Z\d*#&.' -]{4,60}[A-Z\d])\"?\??"
)
_ANOTHER_PAYMENT = re.compile(r"(?i)\b(?:an?|another|other|also|some|payments|charges|transactions)\b")
_AWAITS_A_REFUND = re.compile(r"(?i)\b(?:when|how (?:long|soon))\b.{0,60}\b(?:refund|money back).*")
_GETS_PAID = re.compile(r"(?i)\b(?:(?:get|be|am i|getting) paid|pay ?(?:day|che\w+)|salary|direct deposit)\b")
_CANCELS = re.compile(r"(?i)\b(?:cancel|stop|end|unsubscribe)\b(?!.*\b(?:payment|transfer|order|purchase)\b)")


class Step(NamedTuple):
    name: str  # a tool, or a reply that needs none
    arguments: Arguments


@dataclass(frozen=True)
class Context:
    """What earlier turns leave for a follow-up to build on."""

    today: date | None = None
    calls: list[Step] = field(default_factory=list)
    references: list[str] = field(default_factory=list)  # those of the last answer
    listed: list[str] = field(default_factory=list)  # those of the last list, which outlives a pick from it
    person_offered: bool = False


def plan(clauses: list[Clause], context: Context) -> list[Step]:
    steps: list[Step] = []
    for clause in clauses:
        for step in _steps(clause, context):
            if step not in steps:
                steps.append(step)
        if made := tool_calls(steps):  # "it" in the next clause means what this one asked about
            context = replace(context, calls=made)
    return steps


def tool_calls(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.name in PARAMETERS]


def _steps(clause: Clause, context: Context) -> list[Step]:
    if context.calls and _needs_the_last_turn(clause, context):
        clause = replace(clause, route=clause.route._replace(name=clause.route.runner_up))
    if _last_tool(context) == "get_balance" and asks_for_them_together(clause.text):
        return [Step("get_balance", {"account": "all"})]
    name, details = corrected_route(clause, bool(context.listed)), clause.details
    if name == "yes" and context.person_offered:
        return [Step("request_human", {"reason": "other"})]
    if name == "request_human" and _is_a_guess(clause):
        return [Step("unsure", {})]
    if name == "again":
        return context.calls or [Step("unclear", {})]
    is_of_that_payment = _last_tool(context) == "get_payment_status" and details.points_back
    if name == "what_next" or (name == "get_forecast" and is_of_that_payment and not details.arguments):
        return [_what_next(clause, context)]
    asks_about = _ASKS_ABOUT_A_DESCRIPTOR.fullmatch(clause.text)
    if asks_about and name not in _ABOUT_ONE_PAYMENT and "reference" not in details.arguments:
        return [Step("list_transactions", {"merchant": asks_about[1]})]
    if name not in PARAMETERS and name != "follow_up":
        return [Step(name, {})]
    known = dict(details.arguments)
    if details.position is not None and name in {*_ABOUT_ONE_PAYMENT, "follow_up", "list_transactions"}:
        if -len(context.listed) <= details.position < len(context.listed):
            known["reference"] = context.listed[details.position]
        elif context.listed or name == "follow_up":
            return [Step("which_one", {})]
    if name == "follow_up" and known.keys() <= {"amount"} and (figure := _FIGURE.search(clause.text)):
        was_a_check = str(_last_arguments(context).get("reference")).startswith("check ")
        known = {"reference": f"check {figure[0]}"} if was_a_check else {"amount": int(figure[0])} | known
    if name == "follow_up" and "period" in known:
        last = _last_arguments(context)
        known["period"] = clarified(str(last.get("period", last.get("since"))), str(known["period"]))
    if details.unit_before and context.today:
        latest = (_last_arguments(context) | known).get("period", "today")
        if details.compares or "period" in known:
            known["compare_to"] = f"previous {details.unit_before}"
        elif earlier := period_before(str(latest), details.unit_before, context.today):
            known["period"] = earlier
    looks_ahead = name == "get_forecast" or (name == "follow_up" and _last_tool(context) == "get_forecast")
    if looks_ahead and context.today:
        known |= _ahead(clause, context.today)
    variants = [known | named for named in details.names] or [known | _unmarked_name(name, clause)]
    if name == "follow_up" and "query" in _last_arguments(context) and "period" not in known:
        name = "search_policy"  # "and transfers?", after a question about the rules
    if name == "follow_up":
        return [step for variant in variants for step in _follow_up(variant, context)]
    if name == "list_transactions" and "reference" in known:
        name = "get_payment_status"
    return [_request(name, clause, variant, context) for variant in variants]


def _needs_the_last_turn(clause: Clause, context: Context) -> bool:
    """Alone, "when will it go away?" seems off the topic, and "and the account number?" changes nothing."""
    route, details, length = clause.route, clause.details, len(clause.text.split())
    if route.name == "follow_up":
        has_a_detail = details.arguments or details.names or details.unit_before or details.paid_for
        is_a_pick = (
            details.position is not None or len(context.references) == 1 or _FIGURE.search(clause.text)
        )
        return length > 3 and not (has_a_detail or is_a_pick)
    is_a_change = route.runner_up == "follow_up" and (details.arguments or _FIGURE.search(clause.text))
    return (
        route.name == "out_of_scope" and length <= _SHORT_WORDS and bool(details.points_back or is_a_change)
    )


def _is_a_guess(clause: Clause) -> bool:
    return clause.route.confidence < CONFIDENCE_FOR_A_CASE and not handoff_reason(clause.text)


def _what_next(clause: Clause, context: Context) -> Step:
    """The status of the payment under discussion says where the money is, and what to do."""
    if len(context.references) == 1:
        return Step("get_payment_status", {"reference": context.references[0]})
    if _last_tool(context) in ("get_payment_status", "get_forecast", "list_cases"):
        return context.calls[-1]
    if context.references:
        return Step("which_one", {})
    return Step("search_policy", {"query": clause.text}) if "money" in clause.text else Step("unclear", {})


def _unmarked_name(route: str, clause: Clause) -> Arguments:
    """With no name at all, "what did I spend on llamas?" would get the total of everything."""
    is_narrowed = clause.details.arguments.keys() & {"kind", "group_by", "reference"}
    takes_a_name = route in (
        "summarize_spending",
        "list_transactions",
        "get_payment_status",
        "get_forecast",
        "follow_up",
    )
    name = clause.details.paid_for
    return {"merchant": name} if name and takes_a_name and not is_narrowed else {}


def _ahead(clause: Clause, today: date) -> Arguments:
    day, speaks_of_pay = only_day(clause.text, today), _GETS_PAID.search(clause.text)
    if speaks_of_pay and (not day or re.search(r"(?i)\b(?:when|what day)\b", clause.text)):
        return {"merchant": "paycheck"}
    return {"until": day} if day else {}


def _request(tool: str, clause: Clause, known: Arguments, context: Context) -> Step:
    if "compare_to" in known and "compare_to" not in PARAMETERS[tool]:  # "compared with its 12-month high"
        known = {"period": known["compare_to"]} | known
    only_compares = known.keys() - {"direction"} == {"compare_to"}  # "compared to last year"
    points_back = clause.details.points_back or only_compares or _only_gives_reason(clause, context)
    if points_back and not known.keys() & _IDENTIFIERS:
        known = _subject(tool, context) | known
    detail = clause.route.detail if tool == clause.route.name else ""
    # A guessed status would hide a named payment that is in another state.
    is_guess = tool == "get_payment_status" and detail != "refunded" and known.keys() & _IDENTIFIERS
    # The router hears "I do recognise it" as its opposite, so the words outrank that reason.
    if tool != "propose_dispute" or detail not in ("", "not_recognised"):
        known = {name: value for name, value in known.items() if name != "reason"}
    if detail and not is_guess:
        known = {DETAIL[tool]: detail} | known
    if tool == "propose_dispute" and (points_back or clause.details.position is not None):
        known = _earlier_reason(context) | known
    return Step(tool, arguments_for(tool, known | {"query": _query(clause)}))


def _query(clause: Clause) -> str:
    """Policies name no shops or goods, and words that they lack count against a passage."""
    if asked := _AWAITS_A_REFUND.search(clause.text):  # without the story of what was returned
        return asked[0]
    if clause.details.names and _CANCELS.search(clause.text):
        return f"{clause.text} (cancel a recurring subscription)"
    return clause.text


def _only_gives_reason(clause: Clause, context: Context) -> bool:
    """Such as "wrong amount", said of the payment that was just proposed for dispute."""
    is_reason = clause.route.name == "propose_dispute" and clause.route.detail
    is_another = "period" in clause.details.arguments or _ANOTHER_PAYMENT.search(clause.text)
    return bool(is_reason and not is_another and _dispute(context))


def _earlier_reason(context: Context) -> Arguments:
    if (dispute := _dispute(context)) and "reason" in dispute.arguments:
        return {"reason": dispute.arguments["reason"]}
    return {"reason": "duplicate"} if _last_arguments(context).get("focus") == "duplicates" else {}


def _last_arguments(context: Context) -> Arguments:
    return context.calls[-1].arguments if context.calls else {}


def _last_tool(context: Context) -> str:
    return context.calls[-1].name if context.calls else ""


def _dispute(context: Context) -> Step | None:
    return next((call for call in context.calls if call.name == "propose_dispute"), None)


def _subject(tool: str, context: Context) -> Arguments:
    """What "it" or "that" stands for."""
    if len(context.references) == 1 and tool in _ABOUT_ONE_PAYMENT:
        return {"reference": context.references[0]}
    if tool == "list_transactions" and _last_arguments(context).get("focus") == "fees":
        return {"kind": "fee"}
    kept = _IDENTIFIERS if tool == "search_policy" else _IDENTIFIERS | {"period", "direction", "exclude"}
    return {name: value for name, value in _last_arguments(context).items() if name in kept}


def _follow_up(known: Arguments, context: Context) -> list[Step]:
    """The last calls again, with whatever the follow-up changes."""
    dispute = _dispute(context)
    if not known and len(context.references) == 1:
        known = {"reference": context.references[0]}
    if "reference" in known:
        call = dispute or Step("get_payment_status", {})
        return [Step(call.name, arguments_for(call.name, call.arguments | known))]
    steps = [changed for call in context.calls if (changed := _changed(call, known))]
    if steps:
        return steps
    if _last_tool(context) == "get_balance" and known.keys() == {"period"}:
        return [Step("get_balance_history", known)]
    if known.keys() == {"account"}:
        return [Step("get_balance", known)]
    if known.keys() & {"compare_to", "group_by", "exclude"}:
        subject = _subject("summarize_spending", context)
        return [Step("summarize_spending", arguments_for("summarize_spending", subject | known))]
    if known.keys() & {"merchant", "status", "order"} or (context.calls and known.keys() & _IDENTIFIERS):
        return [Step("list_transactions", arguments_for("list_transactions", known))]
    return [Step("unclear", {})]


def _changed(call: Step, known: Arguments) -> Step | None:
    """The call with the new details, or None if its tool takes none of them."""
    if not arguments_for(call.name, known).keys() - {"reason"}:
        return None
    dropped = {"reference"}
    if "exclude" in known and "exclude" in call.arguments and known["exclude"] != call.arguments["exclude"]:
        known = known | {"exclude": f"{call.arguments['exclude']} and {known['exclude']}"}
    if known.keys() & {*_NAMES, "kind"}:
        dropped |= _IDENTIFIERS | {"group_by"}
    if "period" in known:
        dropped |= {"compare_to", "since"}
    if "account" in known:
        dropped.add("amount")
    if "order" in known or "status" in known:
        dropped.add("limit")
    if "group_by" in known:
        dropped.add(str(known["group_by"]))
    kept = {name: value for name, value in call.arguments.items() if name not in dropped}
    return Step(call.name, arguments_for(call.name, kept | known))
