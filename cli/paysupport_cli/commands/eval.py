"""`paysupport eval`."""

import math
from pathlib import Path
from random import Random
from typing import Annotated

from typer import Exit, Option

from paysupport.store.trail import utc_now
from paysupport_cli.errors import UserError
from paysupport_cli.evals.prices import Price
from paysupport_cli.evals.question_file import GROUPS_FILE, labelled_questions
from paysupport_cli.evals.questions import RoutingReport, grade_routing, show_routing
from paysupport_cli.evals.report import Report, show
from paysupport_cli.evals.run import run
from paysupport_cli.evals.scenario import choose
from paysupport_cli.options import AsJson, ModelName, ModelUrl
from paysupport_cli.sandbox.models import running_model
from paysupport_cli.sandbox.sandbox import sandbox_settings
from paysupport_cli.terminal import print_json


def evaluate(
    model: ModelName = None,
    model_url: ModelUrl = None,
    kind: Annotated[list[str] | None, Option(help="Only scenarios of this kind. Repeatable.")] = None,
    scenario: Annotated[list[str] | None, Option(metavar="NAME", help="Only this one. Repeatable.")] = None,
    sample: Annotated[int | None, Option(min=1, help="Only this many, spread over the kinds.")] = None,
    seed: Annotated[int, Option(help="Picks the sample.")] = 1,
    repeat: Annotated[int, Option(min=1, max=100, help="A scenario passes if right every time.")] = 1,
    threshold: Annotated[float, Option(min=0, max=1, help="Fail below this share of passes.")] = 0.9,
    price: Annotated[
        tuple[float, float] | None, Option(metavar="IN OUT", help="Dollars for a million tokens.")
    ] = None,
    questions: Annotated[
        Path | None, Option(metavar="FILE", help="Grade the choice of tool on this labelled CSV instead.")
    ] = None,
    groups: Annotated[
        Path | None,
        Option(metavar="FILE", help=f"Maps its labels to groups. Default: {GROUPS_FILE} beside it."),
    ] = None,
    as_json: AsJson = False,
    scenarios: Annotated[
        Path | None, Option(metavar="FOLDER", help="Play these scenario files instead of the bundled ones.")
    ] = None,
) -> None:
    """Grade a model on tables of its own. Fails below the threshold, or on any leak."""
    if questions and (kind or scenario or scenarios or price or repeat > 1):
        raise UserError("--kind, --scenario, --scenarios, --repeat and --price do not go with --questions.")
    if groups and not questions:
        raise UserError("--groups goes with --questions.")
    if not all(0 <= dollars < math.inf for dollars in price or ()):
        raise UserError("--price takes two amounts of 0 or more, such as --price 0.035 0.14.")
    settings, now = sandbox_settings(), utc_now()
    starting = running_model(model or "embedded", settings, model_url)
    report: Report | RoutingReport
    if questions:
        asked = labelled_questions(questions, groups, settings.limits.message_chars)
        asked = Random(seed).sample(asked, min(sample, len(asked))) if sample else asked
        with starting as running:
            report = grade_routing(asked, running, settings, now.astimezone(settings.zone).date(), threshold)
        (print_json if as_json else show_routing)(report)
    else:
        chosen = choose(kind or [], scenario or [], sample, seed, scenarios)
        given = Price(*price) if price else None
        with starting as running:
            report = run(chosen, running, settings, now, repeat=repeat, threshold=threshold, price=given)
        (print_json if as_json else show)(report)
    raise Exit(0 if report.passed else 1)
