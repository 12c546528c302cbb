"""`paysupport audit`: find, replay and prove what the assistant said."""

import hashlib
import re
from collections import deque
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import asdict, replace
from rich.progress import Progress
from typer import Argument, Exit, Option, Typer

from paysupport.audit.chain import timestamp
from paysupport.audit.events import FLAGS
from paysupport.audit.masking import mask
from paysupport.store.archive import ArchiveWriter
from paysupport_cli.compliance import listing, recovery, register
from paysupport_cli.compliance.comparison import LAG_MINUTES, Comparison
from paysupport_cli.compliance.export import About, verify_export, write_export
from paysupport_cli.compliance.files import whole_or_nothing
from paysupport_cli.compliance.findings import Findings
from paysupport_cli.compliance.review import open_review
from paysupport_cli.compliance.selection import Selection
from paysupport_cli.compliance.signing import PublicKey
from paysupport_cli.compliance.spreadsheet import write_csv
from paysupport_cli.compliance.timeline import print_timeline
from paysupport_cli.compliance.verdict import counted, print_findings, print_origin, print_problems
from paysupport_cli.errors import UserError
from paysupport_cli.options import DEFAULT_DATA, AsJson, Data, Stack
from paysupport_cli.terminal import err, note, print_json, print_table, say

app = Typer(help="Find, replay and prove what the assistant said.", no_args_is_help=True)

Customer = Annotated[str | None, Option(metavar="USER", help="A username, or a token's sub.")]
Account = Annotated[str | None, Option(metavar="ID", help="An account's id.")]
Conversation = Annotated[
    str | None, Option(metavar="ID", help="One conversation, by its id, a turn's or a case number.")
]
Since = Annotated[
    str | None, Option(metavar="TIME", help="2026-03-01 or '2026-03-01 14:30', in the bank's time zone.")
]
Until = Annotated[str | None, Option(metavar="TIME", help="A day is included to its end.")]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]

_NO_KEY = "has no signing key, as an earlier release deployed it. Deploy this release to get one."


@app.command("list")
def list_records(
    customer: Customer = None,
    account: Account = None,
    since: Since = None,
    until: Until = None,
    outcome: Annotated[str | None, Option(help="Such as declined, unknown, unhelpful or unfinished.")] = None,
    flag: Annotated[str | None, Option(help=", ".join(FLAGS))] = None,
    contains: Annotated[str | None, Option(metavar="TEXT", help="Search one customer's turns.")] = None,
    staff: Annotated[bool, Option("--staff", help="List what staff and systems did instead.")] = False,
    limit: Annotated[int, Option(min=1, max=100_000, help="The most rows to list.")] = 50,
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
) -> None:
    """List turns, actions, handoffs, complaints, feedback and refusals, newest first."""
    if flag not in (None, *FLAGS):
        raise UserError(f"There is no flag {flag!r}. The flags are {', '.join(FLAGS)}.")
    if contains and not (customer or account):
        raise UserError("--contains searches one customer's turns, so it needs --customer or --account.")
    if outcome and not staff and outcome not in listing.OUTCOMES:
        raise UserError(f"There is no outcome {outcome!r}. The outcomes are {', '.join(listing.OUTCOMES)}.")
    text = mask(contains or "")  # as the records are
    with open_review(data, stack) as review:
        selection = replace(review.select(customer, account, since, until), flag=flag or "")
        review.audit("audit list", selection, outcome=outcome, contains=text, staff=staff)
        search = review.trail.unfinished if outcome == listing.UNFINISHED else review.trail.summaries
        wanted = (
            record
            for record in search(selection)
            if (record.role != "customer") == staff
            and (outcome is None or listing.has_outcome(record, outcome))
            and (not text or listing.mentions(record, text))
        )
        records = list(islice(wanted, limit + 1))
    if as_json:
        print_json(records[:limit])
    elif records:
        print_table(listing.COLUMNS, (listing.row(record, review.zone) for record in records[:limit]))
    if len(records) > limit:
        note(f"These are the newest {limit:,}. Narrow the search, or raise --limit.")
    elif not records:
        hint = "" if outcome or staff else " A turn that crashed is listed only by --outcome unfinished."
        note(f"No records match.{hint}")


@app.command()
def show(
    identifier: Annotated[
        str, Argument(metavar="ID", help="A conversation's id, a case number, or any id from `list`.")
    ],
    full: Annotated[bool, Option("--full", help="Add whole tool results, origins and hashes.")] = False,
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
) -> None:
    """Replay a conversation or a turn, round by round, and verify its chain."""
    with open_review(data, stack) as review:
        selection, comparison = review.select(conversation=identifier), Comparison(review.trail.now)
        records = [record for record, _ in review.trail.verified(selection, comparison)]
        _require_found(selection, comparison.findings)
        if records:
            selection = replace(selection, customer=records[0].customer, account=records[0].account_id)
        review.audit("audit show", selection)
    if (turn_id := identifier.strip().lower()).startswith("turn_"):
        records = [record for record in records if record.turn_id == turn_id]
    if as_json:
        print_json(records)
    else:
        print_timeline(records, review.zone, full=full)
        note(f"\nChain {selection.chain}")
    print_findings(comparison.findings, note)
    _exit_with(comparison.findings)


@app.command()
def export(
    out: Annotated[Path, Option(metavar="FILE", help="FILE.jsonl can be verified; FILE.csv is for reading.")],
    customer: Customer = None,
    account: Account = None,
    since: Since = None,
    until: Until = None,
    conversation: Conversation = None,
    force: Force = False,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
    unsigned: Annotated[bool, Option("--unsigned", help="For a role that may not use the key.")] = False,
) -> None:
    """Export every conversation that has a record in the selection, whole, and sign the file."""
    as_csv = out.suffix.lower() == ".csv"
    with whole_or_nothing(out, force=force) as file, open_review(data, stack) as review:
        selection = review.select(customer, account, since, until, conversation)
        signer = None if as_csv or unsigned else review.signer()
        review.audit("audit export", selection, file=out.name, key=signer and signer.public.fingerprint)
        comparison = Comparison(review.trail.now)
        findings = comparison.findings
        with review.trail_with_progress() as trail:
            lines = trail.verified(selection, comparison)
            if as_csv:
                write_csv(file, (record for record, _ in lines), review.zone)
            else:
                about = About(
                    review.target.name, review.target.caller, timestamp(review.trail.now), selection
                )
                write_export(file, (line for _, line in lines), about, findings, signer)
        _require_found(selection, findings)
    say(f"Wrote {counted(findings.records, 'record')} in {counted(findings.chains, 'chain')} to {out}.")
    if as_csv:
        say("CSV has no manifest and cannot be verified. For evidence, export to a .jsonl file.")
    else:
        with out.open("rb") as written:
            say(f"Digest: {hashlib.file_digest(written, 'sha256').hexdigest()}")
        if signer:
            say(f"Signed by the key {signer.public.fingerprint}, which `paysupport audit public-key` writes.")
            say("`paysupport audit verify FILE --public-key KEY` checks it.")
        else:
            why = "" if unsigned else f": {review.target.name} {_NO_KEY}"
            say(f"This export is unsigned{why or '.'}", "yellow")
            say("Keep the digest apart from it. `paysupport audit verify FILE --digest DIGEST` checks it.")
    print_problems(findings)
    _exit_with(findings)


@app.command("public-key")
def write_public_key(
    out: Annotated[Path, Option(metavar="FILE.pem", help="The file to write.")],
    force: Force = False,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
) -> None:
    """Write the public key that `verify --public-key` checks an export against."""
    if not (stack or data.exists()):
        raise UserError(
            f"There is no sandbox in {data}, and a new one's key has signed nothing. Check --data."
        )
    with whole_or_nothing(out, force=force) as file, open_review(data, stack) as review:
        if not (signer := review.signer()):
            raise UserError(f"{review.target.name} {_NO_KEY}")
        review.audit("audit public-key", Selection(), key=signer.public.fingerprint)
        file.write(signer.public.pem)
    say(f"Wrote the public key of {stack or f'the sandbox in {data}'} to {out}.")
    say(f"Fingerprint: {signer.public.fingerprint}")
    say("Send it apart from any export, since whoever can swap both can forge one.")


@app.command()
def verify(
    file: Annotated[
        Path | None, Argument(exists=True, dir_okay=False, help="An export, which is checked offline.")
    ] = None,
    digest: Annotated[str | None, Option(metavar="SHA256", help="The digest that `export` printed.")] = None,
    customer: Customer = None,
    account: Account = None,
    since: Since = None,
    until: Until = None,
    conversation: Conversation = None,
    lag: Annotated[
        int, Option(min=0, max=1440, metavar="MINUTES", help="How far the archive may be behind the table.")
    ] = LAG_MINUTES,
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
    public_key: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, metavar="FILE", help="Fail unless this key signed the export."),
    ] = None,
) -> None:
    """Recompute the chains, and compare the table with the archive. Exits with 1 on any problem."""
    if file:
        if any((customer, account, since, until, conversation)):
            raise UserError("An export is verified whole. Leave out the filters, or the file.")
        findings = _verify_file(file, digest, PublicKey.read(public_key) if public_key else None)
    elif digest is not None or public_key:
        raise UserError(
            f"{'--public-key' if public_key else '--digest'} checks an export, so it needs the file."
        )
    else:
        with open_review(data, stack) as review:
            selection = review.select(customer, account, since, until, conversation)
            review.audit("audit verify", selection)
            comparison = Comparison(review.trail.now, timedelta(minutes=lag))
            with review.trail_with_progress() as trail:
                deque(trail.verified(selection, comparison), maxlen=0)
        findings = comparison.findings
        _require_found(selection, findings)
    if as_json:
        print_json({"verified": not findings.problem_count, **msgspec.to_builtins(findings)})
    else:
        print_findings(findings)
        if file and not findings.problem_count:
            print_origin(findings, bool(digest))
    _exit_with(findings)


@app.command()
def report(
    out: Annotated[Path, Option(metavar="FILE.html", help="The page to write.")],
    since: Since = None,
    until: Until = None,
    force: Force = False,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
) -> None:
    """Write one self-contained page about a period: by default, the last 30 days."""
    from paysupport_cli.compliance.report import gather_report, report_period
    from paysupport_cli.compliance.report_page import render

    with whole_or_nothing(out, force=force) as file, open_review(data, stack) as review:
        selection = report_period(review.select(since=since, until=until), review.trail.now, review.zone)
        review.audit("audit report", selection, file=out.name)
        with err.status("Reading the period's records"):
            gathered = gather_report(review.trail, selection)
        file.write(render(gathered, review.target).encode())
    service, turns = gathered.service, gathered.service.total.turns
    say(f"Wrote {out}: {counted(turns.total, 'turn')} from {service.first_day} to {service.last_day}.")
    if turns.total:
        counts = (f"{n:,} {name}" for name, n in asdict(turns).items() if n and name != "total")
        say(f"Of those: {', '.join(counts).replace('to_person', 'passed to a person')}.")


@app.command()
def complaints(
    out: Annotated[Path, Option(metavar="FILE", help="FILE.csv or FILE.json.")],
    since: Since = None,
    until: Until = None,
    force: Force = False,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
) -> None:
    """Export the register of complaints that were received in a period: by default, all of them."""
    writers = {".csv": register.write_spreadsheet, ".json": register.write_json}
    if not (write := writers.get(out.suffix.lower())):
        raise UserError("--out takes a name that ends in .csv or .json.")
    with whole_or_nothing(out, force=force) as file, open_review(data, stack) as review:
        selection = review.select(since=since, until=until)
        review.audit("audit complaints", selection, file=out.name)
        with err.status("Reading the complaints' records"):
            entries = register.complaints_received(review.trail, selection)
        write(file, entries)
    still_open = sum(entry.status == "open" for entry in entries)
    say(f"Wrote {counted(len(entries), 'complaint')} to {out}. Still open: {still_open:,}.")


@app.command()
def archive(
    from_table: Annotated[
        bool, Option("--from-table", help="Then copy from the table whatever is still missing.")
    ] = False,
    since: Since = None,
    until: Until = None,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
) -> None:
    """For operators: archive the batches that the stream's function gave up on."""
    if (since or until) and not from_table:
        raise UserError("--since and --until narrow --from-table. Failed batches are all replayed.")
    findings = Findings()
    with open_review(data, stack) as review:
        selection, target = review.select(since=since, until=until), review.target
        review.audit("audit archive", selection, from_table=from_table)
        writer = ArchiveWriter(review.trail.archive.s3, target.settings.archive_bucket)
        if bucket := target.outputs.get("FailedBatchBucket"):
            batches = recovery.replay_failed_batches(bucket, writer, target.settings, findings)
            say(f"Failed batches archived: {batches:,}")
        else:
            say(f"There is no bucket of failed batches in {target.name}.")
        if from_table:
            copied = recovery.backfill(review.trail.copies(selection), writer, review.trail.now, findings)
            say(f"Records copied from the table, and marked as such: {copied:,}")
    print_problems(findings)
    _exit_with(findings)


def _verify_file(path: Path, digest: str | None, key: PublicKey | None) -> Findings:
    if digest is not None and not re.fullmatch("[0-9a-f]{64}", digest := digest.strip().lower()):
        raise UserError("--digest takes the 64 characters that `export` printed.")
    with (
        Progress(console=err, transient=True, disable=not err.is_terminal) as progress,
        path.open("rb") as file,
    ):
        size = path.stat().st_size
        shown = progress.wrap_file(file, size, description="Verifying") if size and err.is_terminal else file
        return verify_export(shown, digest, key)


def _require_found(selection: Selection, findings: Findings) -> None:
    """A mistyped name must not pass as verified on the strength of the command's own access record."""
    if selection.chain and not findings.chains:
        raise UserError(
            f"No audit record has the id {selection.chain!r}. `paysupport audit list` prints ids."
        )
    whose = " and ".join(filter(None, (selection.customer, selection.account)))
    if whose and findings.records == findings.reviews and not findings.problem_count:
        raise UserError(
            f"No records of {whose} match, apart from searches like this one. "
            "Check the spelling, the capitals and the period."
        )


def _exit_with(findings: Findings) -> None:
    if findings.problem_count:
        raise Exit(1)
