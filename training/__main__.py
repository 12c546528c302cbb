"""`python -m training FOLDER`: trains the heads, then grades the whole model on held-out questions."""

import sys
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from paysupport.store.trail import utc_now
from paysupport_cli.errors import UserError
from paysupport_cli.evals.routing import Question, grade
from paysupport_cli.evals.stage import open_stage
from paysupport_cli.sandbox.embedded import EmbeddedModel
from paysupport_cli.sandbox.embedded.encoder import Encoder
from paysupport_cli.sandbox.embedded.heads import WEIGHTS
from paysupport_cli.sandbox.embedded.tools import PARAMETERS
from paysupport_cli.sandbox.models import running_model
from paysupport_cli.sandbox.sandbox import sandbox_settings
from training.examples import marked_examples, public_examples, split_questions, written_examples
from training.filters import filters_kept
from training.fit import fit
from training.nlupp import Marked, read_nlupp


def main(
    folder: Annotated[Path, typer.Argument(help="Labelled questions; see docs/embedded-model.md.")],
    train: Annotated[bool, typer.Option(help="With --no-train, only grade the saved heads.")] = True,
) -> None:
    split, (marked, held_out) = split_questions(folder), read_nlupp(folder)
    if train:
        examples = [*public_examples(split.training), *marked_examples(marked), *written_examples()]
        print(f"Training on {len(examples):,} questions. This takes a few minutes.")
        fit(examples, Encoder()).save(WEIGHTS)
    report(split.validation, EmbeddedModel())
    if questions := [question for question in held_out if question.is_spending_or_list]:
        report_filters(questions)


def report(validation: dict[str, list[Question]], model: EmbeddedModel) -> None:
    offered = {"tools": [{"toolSpec": {"name": name}} for name in PARAMETERS]}

    @cache
    def pick_tools(question: str) -> list[str]:
        reply = model(
            {"messages": [{"role": "user", "content": [{"text": question}]}], "toolConfig": offered}
        )
        return [
            block["toolUse"]["name"] for block in reply["output"]["message"]["content"] if "toolUse" in block
        ]

    both = [question for questions in validation.values() for question in questions]
    off_topic = [question for question in both if question.intent == "oos"]
    for name, questions in (validation | {"both": both, "oos": off_topic}).items():
        grades = grade(questions, pick_tools)
        print(
            f"{name}: fitting tool {grades.fitting_tool}, "
            f"dispute or handoff {grades.dispute_or_handoff}, declined {grades.declined}"
        )


def report_filters(questions: list[Marked]) -> None:
    settings = sandbox_settings()
    with running_model("embedded", settings) as model, open_stage(model, settings, utc_now()) as stage:
        counts = Counter(result for _, result, _ in filters_kept(questions, stage))
    shares = (f"{result} {count / len(questions):.1%} ({count})" for result, count in counts.most_common())
    print(f"NLU++, of {len(questions)}: {', '.join(shares)}")


if __name__ == "__main__":
    try:
        typer.run(main)
    except UserError as error:
        sys.exit(str(error))
