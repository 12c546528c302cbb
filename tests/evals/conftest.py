from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from paysupport.settings import Settings
from paysupport_cli.evals.play import play
from paysupport_cli.evals.scenario import choose
from paysupport_cli.evals.stage import open_stage
from paysupport_cli.sandbox.models import RunningModel, behind_converse
from paysupport_cli.sandbox.scripted import ScriptedModel

NOW = datetime(2027, 3, 18, 15, tzinfo=UTC)


@contextmanager
def scripted_stage(now=NOW, **settings):
    model = ScriptedModel()
    with (
        behind_converse(model) as clients,
        open_stage(
            RunningModel("scripted", "scripted", clients), Settings(judge="off", **settings), now
        ) as stage,
    ):
        yield model, stage


@pytest.fixture(scope="module")
def staged():
    with scripted_stage() as model_and_stage:
        yield model_and_stage


@pytest.fixture
def trial(staged):
    model, stage = staged

    def trial(name, *steps):
        model.steps.clear()
        model.will(*steps)
        return play(choose([], [name], None, 1)[0], stage)

    return trial
