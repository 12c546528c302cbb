"""Findings, in words."""

from collections.abc import Callable

from paysupport_cli.compliance.findings import Findings
from paysupport_cli.terminal import say

Printer = Callable[[str, str], None]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def print_problems(findings: Findings, write: Printer = say) -> None:
    for problem in findings.problems:
        write(f"FAILED: {problem.where} {problem.what}.", "red")
    if more := findings.problem_count - len(findings.problems):
        write(f"FAILED: and {more:,} more.", "red")


def print_origin(findings: Findings, has_digest: bool) -> None:
    """What shows that an export with no problems is the original."""
    say(f"Digest: {findings.digest}")
    if has_digest:
        say("It is the one that you kept.")
    if findings.signature == "valid":
        say(f"Signed by the key {findings.signed_by}.", "green")
    elif findings.signature == "unchecked":
        say("Its signature was NOT checked. Give --public-key to show who wrote the file.", "yellow")
    else:
        advice = "" if has_digest else " Only --digest shows that it is the original file."
        say(f"This export is unsigned.{advice}", "yellow")


def print_findings(findings: Findings, write: Printer = say) -> None:
    print_problems(findings, write)
    size = f"{counted(findings.records + findings.altered, 'record')} in {counted(findings.chains, 'chain')}"
    if findings.problem_count:
        write(f"Not verified: {counted(findings.problem_count, 'problem')} among {size}.", "bold red")
    else:
        write(f"Verified: {size}.", "green")
    remarks = {
        "Expired from the table, and read from the archive": findings.expired,
        "Too new to be in the archive, so checked by their hashes alone": findings.awaiting_archive,
        "Archived late, so proved unchanged only since then": findings.archived_late,
        "Unfinished turns, which crashed or were still running": findings.unfinished_count,
    }
    for remark, count in remarks.items():
        if count:
            write(f"{remark}: {count:,}", "")
    for turn_id in findings.unfinished:
        write(f"  {turn_id}", "")
