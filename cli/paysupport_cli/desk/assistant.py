"""The customers' loop, run for staff over the staff's tools."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from paysupport import aws
from paysupport.agent.dispatcher import Dispatcher
from paysupport.agent.journal import Journal
from paysupport.agent.model import Model
from paysupport.audit.chain import Record
from paysupport.audit.events import TurnStarted
from paysupport.audit.masking import mask
from paysupport.deadline import Deadline
from paysupport.ids import new_id
from paysupport.prose.figures import unsupported
from paysupport.prose.judge import Judge
from paysupport.prose.loop import Ending, Loop, version_of
from paysupport.store.cases import Cases
from paysupport.store.trail import utc_now
from paysupport_cli.desk.tools import STAFF_TOOLS, DeskContext
from paysupport_cli.sandbox.models import RunningModel
from paysupport_cli.target import Target

SYSTEM = """\
You answer a bank support team's questions about its cases. Get every fact from the tools, and use one \
result to choose the next call when the question has several steps. Copy figures exactly; never calculate. \
Answer briefly, in plain text."""


def ask_about_cases(
    target: Target, running: RunningModel, question: str, account_id: str, on_stored: Callable[[Record], None]
) -> Ending:
    settings, limits = target.settings, target.settings.limits
    today = utc_now().astimezone(settings.zone).date()
    trail = target.trail(account_id=account_id)
    trail.origin, trail.on_stored = replace(trail.origin, turn_id=new_id("turn", utc_now())), on_stored

    started = TurnStarted(
        question=mask(question), model=running.id, prompt_version=version_of(SYSTEM, STAFF_TOOLS)
    )
    trail.append(started)
    journal = Journal(started, trail.append)
    client = aws.bounded_client(running.clients, "bedrock-runtime")
    model = Model(
        client, running.id, settings, Deadline.after(running.deadline_seconds or limits.deadline_seconds)
    )
    loop = Loop(
        model=model,
        system=SYSTEM,
        dispatcher=Dispatcher(STAFF_TOOLS, DeskContext(Cases(target.db), today), account_id, limits),
        check=partial(unsupported, known=[account_id], today=today),
        judge=Judge(model, "off", started.question),
        journal=journal,
        limits=limits,
    )
    ending = loop.run([model.question(started.question)])
    trail.append(*journal.close(ending.text, ending.outcome))
    return ending
