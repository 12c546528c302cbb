"""`--questions`: which tools a model picks first for each question of a labelled CSV file."""

from collections.abc import Sequence
from datetime import date

from msgspec import Struct
from rich.progress import track

from paysupport import aws
from paysupport.agent.model import Model
from paysupport.audit.masking import mask
from paysupport.chat.modes import mode_of
from paysupport.chat.stock_replies import stock_reply
from paysupport.deadline import Deadline
from paysupport.settings import Settings
from paysupport_cli.errors import UserError
from paysupport_cli.evals.report import REPORT_FORMAT, show_verdict
from paysupport_cli.evals.routing import FITTING_TOOLS, Question, grade
from paysupport_cli.sandbox.models import RunningModel
from paysupport_cli.terminal import err, print_table, say

_MISSES_SHOWN = 20
_NO_REPLY = "(no usable reply)"  # fits no group, and is no refusal either


class Miss(Struct):
    question: str
    label: str
    tools: list[str]


class Tally(Struct):
    right: int
    asked: int


class RoutingReport(Struct, kw_only=True):
    format: int = REPORT_FORMAT
    model: str
    threshold: float
    passed: bool
    score: float
    fitting_tool: Tally
    declined: Tally
    by_group: dict[str, Tally]
    misses: list[Miss]


def grade_routing(
    questions: Sequence[Question], model: RunningModel, settings: Settings, today: date, threshold: float
) -> RoutingReport:
    picks = _picks([question.text for question in questions], model, settings, today)
    by_group, misses = {}, []
    for group in sorted({question.group for question in questions}):
        grades = grade((q for q in questions if q.group == group), picks.__getitem__)
        score = grades.fitting_tool if FITTING_TOOLS[group] else grades.declined
        by_group[group] = Tally(score.right, score.asked)
        misses += [Miss(mask(question.text), question.intent, tools) for question, tools in score.misses]
    share = (len(questions) - len(misses)) / len(questions)
    return RoutingReport(
        model=model.label,
        threshold=threshold,
        passed=share >= threshold,
        score=share,
        fitting_tool=_sum([tally for group, tally in by_group.items() if FITTING_TOOLS[group]]),
        declined=_sum([tally for group, tally in by_group.items() if not FITTING_TOOLS[group]]),
        by_group=by_group,
        misses=misses,
    )


def _picks(texts: list[str], model: RunningModel, settings: Settings, today: date) -> dict[str, list[str]]:
    """A turn's first model call, as the handler makes it. No tool runs."""
    client = aws.bounded_client(model.clients, "bedrock-runtime")
    settings = model.fit(settings)
    picks: dict[str, list[str]] = {}
    for text in track(texts, "Grading", console=err, transient=True, disable=not err.is_terminal):
        deadline = Deadline.after(settings.limits.deadline_seconds)
        reply = mode_of(settings).first_call(Model(client, model.id, settings, deadline), mask(text), today)
        if reply.failure == "model_unavailable" and not picks:
            raise UserError("The model has answered nothing, so there is nothing to grade.")
        lookups = [use.name for use in reply.tool_uses if use.name != stock_reply.name]
        picks[text] = [_NO_REPLY] if reply.failure else lookups
    return picks


def _sum(tallies: list[Tally]) -> Tally:
    return Tally(sum(tally.right for tally in tallies), sum(tally.asked for tally in tallies))


def show_routing(report: RoutingReport) -> None:
    if misses := report.misses:
        shown = misses[:: -(-len(misses) // _MISSES_SHOWN)]
        print_table(
            ["Label", "Picked", "Question"], [(m.label, " ".join(m.tools) or "-", m.question) for m in shown]
        )
        say(f"{len(shown)} of {len(misses):,} misses; --json has them all.\n", "dim")
    tallies = report.by_group | {"all in scope": report.fitting_tool, "all to decline": report.declined}
    rows = [
        (name, f"{t.right}/{t.asked}", f"{t.right / t.asked:.1%}") for name, t in tallies.items() if t.asked
    ]
    print_table(["Group", "Right", "Share"], rows)
    say(f"\nModel: {report.model}")
    show_verdict(report.passed, report.score, report.threshold)
