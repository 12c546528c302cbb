"""`paysupport import`."""

import shlex
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from rich.progress import Progress
from typer import Argument, Option

from paysupport.bank.ledger import Transaction
from paysupport.store.ledger import Ledger
from paysupport.store.trail import utc_now
from paysupport.wording.spelling import spell_date
from paysupport_cli.errors import UserError
from paysupport_cli.importers import formats
from paysupport_cli.importers.loading import Outcomes, check_ids, check_reading, load
from paysupport_cli.importers.plan import LABELS, CurrencyLookup, Plan
from paysupport_cli.importers.source import DateOrder, DecimalMark, Format, Sign, Source
from paysupport_cli.options import DEFAULT_DATA, Data, Stack
from paysupport_cli.sandbox.sandbox import sandbox_settings
from paysupport_cli.target import Target, open_target
from paysupport_cli.terminal import err, note, print_table, say

_SANDBOX_ROWS = 100_000
_ACCOUNTS_NAMED = 10
_READING = "How to read the file"


def import_file(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="CSV, JSON Lines or camt.053.")],
    account: Annotated[str | None, Option(metavar="ID", help="The account that a statement is for.")] = None,
    name: Annotated[str | None, Option(help="The account's name, if it is new.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Check the file, and write nothing.")] = False,
    file_format: Annotated[
        Format | None, Option("--format", help="By default, from the file's name.", rich_help_panel=_READING)
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="ROLE=HEADING", help="Such as date=Booked or amount=3.", rich_help_panel=_READING),
    ] = None,
    encoding: Annotated[str | None, Option(help="If not UTF-8.", rich_help_panel=_READING)] = None,
    date_order: Annotated[DateOrder | None, Option(help="For 01/02/2026.", rich_help_panel=_READING)] = None,
    decimal: Annotated[DecimalMark | None, Option(help="For 1.234.", rich_help_panel=_READING)] = None,
    sign: Annotated[
        Sign | None, Option(help="Which amounts are money out.", rich_help_panel=_READING)
    ] = None,
    currency: Annotated[
        str | None, Option(metavar="CODE", help="Such as USD.", rich_help_panel=_READING)
    ] = None,
    ignore_ids: Annotated[
        bool, Option("--ignore-ids", help="If the file's ids are not unique.", rich_help_panel=_READING)
    ] = False,
    skip_pending: Annotated[
        bool, Option("--skip-pending", help="Leave out pending rows.", rich_help_panel=_READING)
    ] = False,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
    fees_on_top: Annotated[
        bool, Option("--fees-on-top", help="If amounts leave out the fee column.", rich_help_panel=_READING)
    ] = False,
) -> None:
    """Load accounts, transactions and balances. Importing the same rows again adds nothing."""
    if not file.is_file():
        raise UserError(f"{file} is read more than once, so it cannot be a pipe. Save it to a file first.")
    with ExitStack() as opened:

        @cache
        def target() -> Target:
            """Opened on first use, since the sandbox takes seconds to start."""
            scratch = dry_run and not data.exists()  # a dry run does not even make the sandbox's folder
            folder = Path(opened.enter_context(TemporaryDirectory())) if scratch else data
            return opened.enter_context(open_target(folder, stack, scratch=scratch))

        progress = opened.enter_context(Progress(console=err, transient=True, disable=not err.is_terminal))
        task = progress.add_task("Checking", total=file.stat().st_size)
        source = Source(
            path=file,
            zone=(target().settings if stack else sandbox_settings()).zone,
            account=account,
            name=name,
            currency=currency.upper() if currency else None,
            encoding=encoding,
            columns=_columns(column or []),
            date_order=date_order,
            decimal=decimal,
            sign=sign,
            ignore_ids=ignore_ids,
            skip_pending=skip_pending,
            fees_on_top=fees_on_top,
            on_progress=lambda bytes_read: progress.update(task, completed=bytes_read),
        )
        reads_ledger = bool(stack) or not dry_run

        def stored(account_id: str, start: date, end: date) -> Iterable[Transaction]:
            return Ledger(target().db).transactions(account_id, start, end) if reads_ledger else ()

        plan = opened.enter_context(closing(Plan(_lookup(target, always=reads_ledger), utc_now(), stored)))
        formats.check(source, file_format, plan)
        if reads_ledger and plan.counts:
            progress.update(task, description="Comparing ids with the ledger", total=None)
            check_reading(plan, file, target())
            check_ids(plan, target())
            formats.require_no_problems(source, plan)
        outcomes, rows = None, plan.counts.total()
        if rows and not dry_run:
            note(f"Checked {file.name}. Writing {rows:,} entries to {target().name}.")
            if not stack and rows > _SANDBOX_ROWS:
                note("The sandbox is slow with this many. Ctrl+C is safe, and --dry-run needs no sandbox.")
            progress.reset(task, description="Writing", total=rows)
            outcomes = load(plan, file, target(), lambda count: progress.advance(task, count))
        accounts = plan.accounts(_ACCOUNTS_NAMED + 1)
    place = ["--stack", stack] if stack else ["--data", str(data)] if data != DEFAULT_DATA else []
    _report(plan, accounts, outcomes, place)


def _columns(flags: list[str]) -> dict[str, str]:
    if any("=" not in flag for flag in flags):
        raise UserError("--column takes ROLE=HEADING, such as --column date=Booked.")
    return {role.strip().lower(): heading.strip() for role, heading in (flag.split("=", 1) for flag in flags)}


def _lookup(target: Callable[[], Target], *, always: bool) -> CurrencyLookup:
    @lru_cache(maxsize=1024)
    def in_ledger(account_id: str) -> str | None:
        account, _ = Ledger(target().db).account_and_balance(account_id)
        return account.currency if account else None

    return lambda account_id, needed: in_ledger(account_id) if needed or always else None


def _report(plan: Plan, accounts: list[str], outcomes: Outcomes | None, place: list[str]) -> None:
    for text, where in plan.notes.items():
        lines = ", ".join(map(str, where.lines))
        more = f" and {where.count - len(where.lines):,} more" if where.count > len(where.lines) else ""
        note(
            f"{text} (line{'s' * (where.count > 1)} {lines}{more})." if lines else f"{text}.",
            "yellow" * bool(lines),
        )
    if not plan.counts:
        say(f"The file has nothing to import. Rows skipped: {plan.skipped:,}.")
        return
    if outcomes is None:
        print_table(
            ["", "In the file"], [(LABELS[kind], f"{count:,}") for kind, count in plan.counts.items()]
        )
    else:
        print_table(
            ["", "New", "Updated", "Already there"],
            [
                (LABELS[kind], f"{n['new']:,}", f"{n['updated']:,}", f"{n['unchanged']:,}")
                for kind, n in outcomes.items()
            ],
        )
    others = " and more" * (len(accounts) > _ACCOUNTS_NAMED)
    say(f"Account{'s' * (len(accounts) > 1)}: {', '.join(accounts[:_ACCOUNTS_NAMED])}{others}")
    if plan.first_day <= plan.last_day:
        say(f"Dates: {spell_date(plan.first_day)} to {spell_date(plan.last_day)}")
    say(f"Rows skipped: {plan.skipped:,}")
    for currency, total in sorted(plan.totals.items()):
        say(f"{currency}: {total.money_in} in, {total.money_out} out, net {total.money_in - total.money_out}")
    if plan.balances_missed:
        say(
            f"Balances: {plan.balances_missed:,} of {plan.balances_checked:,} disagree with the rows.",
            "yellow",
        )
    else:
        say(f"Balances: {'they agree with the rows' if plan.balances_checked else 'not checked'}.")
    if plan.import_id:
        say(f"To undo: {shlex.join(['paysupport', 'imports', 'undo', plan.import_id, *place])}")
    if outcomes is None:
        say("Dry run: nothing was written.")
