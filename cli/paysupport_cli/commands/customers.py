"""`paysupport customers`: who can sign in, which accounts they see, and what is held about them."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec.structs import replace
from typer import Argument, Option, Typer, confirm

from paysupport.bank.customers import SUBJECT_RULE, Customer, Link, is_subject
from paysupport.bank.ledger import Id
from paysupport.bank.retention import EVIDENCE_YEARS
from paysupport.store.customers import Customers
from paysupport.store.holdings import Holdings
from paysupport.store.ledger import Ledger
from paysupport.store.trail import utc_now
from paysupport_cli.compliance import erasing
from paysupport_cli.compliance.comparison import Comparison
from paysupport_cli.compliance.customer_export import CustomerExport
from paysupport_cli.compliance.erasure_statement import print_statement, statement_of
from paysupport_cli.compliance.files import whole_or_nothing
from paysupport_cli.compliance.review import Review
from paysupport_cli.compliance.selection import Selection
from paysupport_cli.compliance.verdict import counted, print_problems
from paysupport_cli.errors import UserError
from paysupport_cli.options import DEFAULT_DATA, AsJson, Data, Stack
from paysupport_cli.target import Target, open_target
from paysupport_cli.terminal import note, print_json, print_table, say
from paysupport_cli.users import User, Users, temporary_password

app = Typer(
    help="Who can sign in, which accounts they see, and what is held about them. Each is safe to repeat.",
    no_args_is_help=True,
)

Name = Annotated[str, Argument(metavar="USER", help="A username, or a token's `sub`.")]
AccountId = Annotated[str, Argument(metavar="ACCOUNT")]


@app.command()
def add(
    name: Annotated[str, Argument(metavar="USERNAME")],
    accounts: Annotated[
        list[str] | None, Option("--account", metavar="ID", help="Link this account. Can be repeated.")
    ] = None,
    email: Annotated[str | None, Option(help="Cognito sends a new user's first password here.")] = None,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
) -> None:
    """Add a customer, and their Cognito user unless the pool is the bank's own."""
    account_ids = [_checked(account_id) for account_id in accounts or []]
    with open_target(data, stack) as target:
        if target.goes_by_subject:
            if email:
                raise UserError(
                    f"--email is for Cognito. Customers sign in at {target.settings.oidc_issuer}."
                )
            user = _subject(target, name)
        elif (found := Users(target).find(name)) is None:
            password = None if email else temporary_password()
            user = Users(target).create(name, email, password)
            if stack:  # the sandbox asks for no password
                say(f"Temporary password: {password}" if password else f"Cognito is emailing {email}.")
        else:
            user = found
            if email:
                note(f"{user.name} already has a sign-in, so --email was not used.", "yellow")
        _link(target, "add", user, account_ids)


@app.command()
def link(name: Name, account: AccountId, data: Data = DEFAULT_DATA, stack: Stack = None) -> None:
    """Let a customer see an account."""
    account_id = _checked(account)
    with open_target(data, stack) as target:
        user = _subject(target, name) if target.goes_by_subject else _known(target, name)
        _link(target, "link", user, [account_id])


@app.command()
def unlink(name: Name, account: AccountId, data: Data = DEFAULT_DATA, stack: Stack = None) -> None:
    """Take an account away, from the customer's next request on."""

    def edit(customer: Customer) -> Customer:
        if account not in customer.links:  # a slip, which would leave the real account linked
            raise UserError(f"{account} has never been linked. {_standing(target, customer)}")
        return _decided(customer, account, linked=False)

    with open_target(data, stack) as target:
        say(_standing(target, _change(target, "unlink", _known(target, name), edit, account)))


@app.command()
def disable(name: Name, data: Data = DEFAULT_DATA, stack: Stack = None) -> None:
    """Refuse a customer's requests from now on, even with a live token."""
    with open_target(data, stack) as target:
        _switch(target, "disable", _known(target, name), disabled=True)


@app.command()
def enable(name: Name, data: Data = DEFAULT_DATA, stack: Stack = None) -> None:
    """Undo `disable`."""
    with open_target(data, stack) as target:
        _switch(target, "enable", _known(target, name), disabled=False)


@app.command("list")
def list_(as_json: AsJson = False, data: Data = DEFAULT_DATA, stack: Stack = None) -> None:
    """List the customers and their accounts."""
    with open_target(data, stack) as target:
        target.audit("customers list")
        found = sorted(Customers(target.db).all(), key=lambda customer: (customer.username, customer.sub))
    if as_json:
        print_json(
            [
                {"sub": c.sub, "username": c.username, "disabled": c.disabled, "accounts": c.account_ids}
                for c in found
            ]
        )
    elif not found:
        say("There are no customers. Add one with `paysupport customers add`.")
    else:
        rows = (
            [c.sub, c.username, "disabled" if c.disabled else "active", ", ".join(c.account_ids)]
            for c in found
        )
        print_table(["Sub", "Username", "State", "Accounts"], rows)


@app.command()
def export(
    name: Name,
    out: Annotated[Path, Option(metavar="FILE.json", help="The file to write.")],
    staff_notes: Annotated[
        bool, Option("--staff-notes", help="Add staff's internal notes. Read them before you send the file.")
    ] = False,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
) -> None:
    """Write everything that is held about one customer, to give to them."""
    with whole_or_nothing(out, force=force) as file, open_target(data, stack) as target:
        user, comparison = _known_or_erased(target, name), Comparison(utc_now())
        target.audit("customers export", customer=user.sub, file=out.name, staff_notes=staff_notes)
        with Review(target).trail_with_progress() as trail:
            records = [record for record, _ in trail.verified(Selection(customer=user.sub), comparison)]
        document = CustomerExport(
            target, Holdings(target.db, user.sub), records, staff_notes, utc_now()
        ).document()
        file.write(msgspec.json.format(msgspec.json.encode(document)) + b"\n")
    parts = {
        "accounts": "account",
        "conversations": "conversation",
        "cases": "case",
        "audit_records": "audit record",
    }
    sizes = ", ".join(counted(len(document[part]), noun) for part, noun in parts.items())
    say(f"Wrote what {target.name} holds about {user.name or user.sub} to {out}: {sizes}.")
    for withheld in document["withheld"]:
        say(f"Withheld ({withheld['count']:,}): {withheld['what']}")
    if comparison.findings.problem_count:
        print_problems(comparison.findings, note)
        note("Their audit records did not verify. The file has the archive's copy where there is one.", "red")


@app.command()
def erase(
    name: Name,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would go and what would stay.")] = False,
    keep_years: Annotated[
        int | None,
        Option(
            min=EVIDENCE_YEARS,
            max=100,
            show_default=str(EVIDENCE_YEARS),
            help="How long closed disputes and stopped payments stay. Later runs keep to its dates.",
        ),
    ] = None,
    as_json: AsJson = False,
    data: Data = DEFAULT_DATA,
    stack: Stack = None,
    shorten: Annotated[
        bool, Option("--shorten", help="Let --keep-years replace the later dates of an earlier run.")
    ] = False,
) -> None:
    """Delete all that the bank need not keep about one customer, and say what stays, why and until when."""
    if shorten and not keep_years:
        raise UserError("--shorten needs --keep-years, to say how long the cases now stay.")
    with open_target(data, stack) as target:
        user = _known_or_erased(target, name)
        who = f"{user.name} ({user.sub})" if user.name else user.sub
        retention = erasing.Retention.of(target, user.sub, keep_years)
        if shorten:
            retention = erasing.Retention(retention.years, stated={})
        elif keep_years and retention.stated:
            note("Where an earlier run stated a later date, that stands. --shorten replaces it.", "yellow")
        plan = erasing.Plan.of(target, user.sub, retention)
        if not dry_run:
            erasing.require_finished(target, plan)
        if dry_run or not yes:
            target.audit(f"{erasing.ERASE} plan", customer=user.sub)
        if not (dry_run or yes):
            print_statement(statement_of(target, plan, erased=False), note)
            note(f"This erases {who} from {target.name}, and cannot be undone.", "bold")
            if not confirm("Erase them?", err=True):
                raise UserError("Nothing was erased.")
        if not dry_run:
            plan = erasing.erase(target, user, plan, retention)
        statement = statement_of(target, plan, erased=not dry_run)
    if as_json:
        print_json(statement)
    else:
        say(f"In {target.name}, {who} is {'unchanged: this is a dry run' if dry_run else 'erased'}.")
        print_statement(statement, say)


def _checked(account_id: str) -> str:
    try:
        return str(msgspec.convert(account_id, Id))
    except (msgspec.ValidationError, UnicodeError):
        raise UserError(
            f"{account_id!r} is not an account id: up to 128 letters, digits and _.:/+@=-"
        ) from None


def _known(target: Target, name: str) -> User:
    if user := _find(target, name):
        return user
    raise UserError(f"There is no user {name!r} in {target.name}. See `paysupport customers list`.")


def _known_or_erased(target: Target, name: str) -> User:
    """What was retained of someone is filed under their `sub` alone."""
    if user := _find(target, name):
        return user
    held, records = Holdings(target.db, name), Review(target).trail.summaries(Selection(customer=name))
    # A reviewer's search for a mistyped name is filed under that name.
    changes = (r for r in records if not getattr(r.event, "action", "").startswith("audit "))
    if held.cases or held.conversation_items or any(changes):
        return User(name, "", in_pool=False)
    raise UserError(
        f"There is no user {name!r} in {target.name}. See `paysupport customers list`. "
        "Someone who was erased is found only by their sub."
    )


def _find(target: Target, name: str) -> User | None:
    """Someone who has left the pool may still hold a live token, so the table is asked as well."""
    users, customers = Users(target), Customers(target.db)
    if user := users.find(name):
        return user
    named = (c for c in customers.all() if users.spelling(c.username) == users.spelling(name))
    if customer := customers.get(name) or next(named, None):
        return User(customer.sub, customer.username, in_pool=False)
    return None


def _subject(target: Target, sub: str) -> User:
    """The provider cannot be asked who exists, so a new subject is taken exactly as it was typed."""
    if not is_subject(sub):
        raise UserError(f"{sub!r} is not a subject: {SUBJECT_RULE}.")
    if not (known := Customers(target.db).get(sub)):
        note(f"{sub!r} is a new customer. It must be exactly the `sub` of their tokens.", "yellow")
    return User(sub, known.username if known else "", in_pool=False)


def _link(target: Target, action: str, user: User, account_ids: list[str]) -> None:
    if not account_ids:
        customer = _change(target, action, user, lambda customer: customer)
    for account_id in account_ids:  # a record for each, so that a search by account finds it
        edit = partial(_decided, account_id=account_id, linked=True)
        customer = _change(target, action, user, edit, account_id)
    say(_standing(target, customer))
    in_ledger = Ledger(target.db).accounts(account_ids)
    for account_id in account_ids:
        if account_id not in in_ledger:
            note(f"The ledger has no account {account_id} yet. Load it with `paysupport import`.", "yellow")


def _switch(target: Target, action: str, user: User, disabled: bool) -> None:
    """The table first: it alone stops a live token."""
    changed = _change(target, action, user, lambda customer: replace(customer, disabled=disabled))
    say(_standing(target, changed))
    Users(target).allow_sign_in(user, not disabled)


def _decided(customer: Customer, account_id: str, linked: bool) -> Customer:
    """Staff have the last word, even over a feed whose clock runs ahead."""
    known = customer.links.get(account_id)
    at = max(utc_now(), known.at + timedelta(microseconds=1)) if known else utc_now()
    return customer.with_link(account_id, Link(linked, at))


def _change(
    target: Target, action: str, user: User, edit: Callable[[Customer], Customer], account_id: str = ""
) -> Customer:
    return Customers(target.db).change(
        user.sub,
        lambda customer: edit(replace(customer, username=user.name)),
        lambda writes: target.audit(
            f"customers {action}",
            customer=user.sub,
            account_id=account_id,
            alongside=writes,
            username=user.name,
        ),
    )


def _standing(target: Target, customer: Customer) -> str:
    accounts = ", ".join(customer.account_ids) or "no account"
    name = f"{customer.username} ({customer.sub})" if customer.username else customer.sub
    return f"In {target.name}, {name} is {'disabled, and ' * customer.disabled}linked to {accounts}."
