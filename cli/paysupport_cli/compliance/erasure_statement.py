"""What an erasure deletes, and what it retains, why and until when."""

from collections.abc import Iterator
from datetime import date, timedelta

from msgspec import Struct

from paysupport.bank.cases import Case
from paysupport.bank.retention import is_unfinished, rule_of
from paysupport_cli.compliance.erasing import Plan
from paysupport_cli.compliance.verdict import Printer, counted
from paysupport_cli.target import Target

_BACKUP_DAYS = 35  # of DynamoDB's point-in-time recovery


class Retained(Struct, frozen=True):
    what: str
    why: str
    until: date | None
    then: str  # what becomes of it, or what it waits for if it has no date


class Statement(Struct, frozen=True):
    customer: str
    erased: bool  # false for a plan
    deleted: list[str]
    retained: list[Retained]
    close_first: list[str]  # the open cases that stand in a plan's way


def statement_of(target: Target, plan: Plan, *, erased: bool) -> Statement:
    retained = [*_in_the_tables(target, plan), *_copies(target, plan.today)]
    close_first = [f"{id} ({kind})" for id, kind in plan.unfinished.items()]
    return Statement(plan.erasure.held.sub, erased, list(_deleted(plan)), retained, close_first)


def print_statement(statement: Statement, write: Printer) -> None:
    write("Deleted:" if statement.erased else "To be deleted:", "bold")
    for line in statement.deleted or ["Nothing: all that is left is retained."]:
        write(f"  {line}", "")
    write("Retained:", "bold")
    for kept in statement.retained:
        write(f"  {kept.what}", "")
        write(f"    Why: {kept.why}", "")
        write(f"    Until: {f'{kept.until}. ' if kept.until else ''}{kept.then}", "")
    if statement.close_first:
        write(f"They cannot be erased until these are closed: {', '.join(statement.close_first)}.", "yellow")
        write("A retained case's date may move when it closes.", "yellow")


def _deleted(plan: Plan) -> Iterator[str]:
    erasure, profile = plan.erasure, plan.erasure.held.profile
    if profile:
        yield "Their profile, contact details and links"
    if plan.has_sign_in:
        yield "Their sign-in"
    for id in erasure.ledgers:
        is_linked = profile and id in profile.account_ids
        yield f"The ledger's copy of {id}{'' if is_linked else ', which they are no longer linked to'}"
    if erasure.conversations:
        yield f"{counted(len(erasure.conversations), 'conversation')}, with messages and feedback"
    for case in erasure.cases:
        waiting = ". It is still open, and leaves the desk's queue" * (
            case.status == "open" and not is_unfinished(case)
        )
        yield f"{_named(case)}, with staff's notes{waiting}"


def _in_the_tables(target: Target, plan: Plan) -> Iterator[Retained]:
    held = plan.erasure.held
    for case in (case for case in held.cases if case.id in plan.until):
        yield Retained(
            f"{_named(case)}, with its {'transcript' if case.notice else 'conversation'} and staff's notes",
            f"It is evidence of compliance: {rule_of(case)}.",
            plan.until[case.id],
            f"After that, `paysupport customers erase {held.sub}` deletes it.",
        )
    for id in plan.erasure.accounts_in_use:
        yield Retained(
            f"The ledger's copy of {id}, and its note of which payments were disputed",
            "Another customer holds the account, or has a claim open on it.",
            None,
            "Its last holder is erased.",
        )
    if not target.owns_user_pool:
        yield Retained("Their sign-in", "It is the bank's own.", None, "The bank deletes it there.")


def _copies(target: Target, today: date) -> Iterator[Retained]:
    """Dates are of the newest record, which is this erasure's own."""

    def after(output: str) -> date | None:
        return today + timedelta(days=int(target.outputs[output])) if output in target.outputs else None

    yield Retained(
        "Their audit records, which repeat their questions, the answers and staff's notes",
        "They are the bank's evidence of what it said and did, and removing one would break its chain.",
        today + timedelta(days=target.settings.audit_table_days),
        "Each expires from the table by then.",
    )
    locked = after("ArchiveDays")
    yield Retained(
        "The archive's copy of those records",
        "It is what proves them unchanged, and each object holds other customers' records too.",
        locked,
        f"It is locked {'until then' if locked else 'for archive_days'}, and stays until it is removed.",
    )
    if "ChatLogGroup" not in target.outputs:
        yield Retained(
            "function.log and case-events.jsonl, in the sandbox's folder",
            "They stand in for CloudWatch Logs and the bank's own systems.",
            None,
            "You delete them.",
        )
        return
    logged = after("LogDays")
    yield Retained(
        "CloudWatch Logs' copy of those records, and the access log",
        "A single event cannot be deleted.",
        logged,
        "Each expires by then." if logged else "The stack's log_days have passed.",
    )
    if target.settings.stage == "prod":
        yield Retained(
            "The tables' backups",
            "They cannot be edited.",
            today + timedelta(days=_BACKUP_DAYS),
            "If a table is restored before that, erase the customer again.",
        )


def _named(case: Case) -> str:
    return f"{case.id} ({case.order.kind if case.order else case.kind})"
