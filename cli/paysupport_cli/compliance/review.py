"""A reviewer's use of the audit trail, which is itself recorded."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from botocore.exceptions import ClientError
from msgspec.structs import replace
from rich.progress import Progress, SpinnerColumn, TextColumn

from paysupport import aws
from paysupport.ids import is_reference
from paysupport.store.trail import utc_now
from paysupport_cli.compliance.archive import Archive
from paysupport_cli.compliance.selection import Selection, period
from paysupport_cli.compliance.signing import KEY_OUTPUT, Signer
from paysupport_cli.compliance.trail import AuditTrail
from paysupport_cli.errors import UserError
from paysupport_cli.target import Target, open_target
from paysupport_cli.terminal import err, note

_SUB = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LONGEST_ID = 256


@dataclass(frozen=True)
class Review:
    target: Target

    @cached_property
    def trail(self) -> AuditTrail:
        archive = Archive(self.target.clients("s3"), self.target.settings.archive_bucket)
        return AuditTrail(self.target.db, archive, utc_now())

    @contextmanager
    def trail_with_progress(self) -> Iterator[AuditTrail]:
        columns = SpinnerColumn(), TextColumn("{task.description}: {task.completed:,.0f} records")
        with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
            yield AuditTrail(
                self.trail.db,
                self.trail.archive,
                self.trail.now,
                lambda records, step: progress.track(records, description=step),
            )

    def signer(self) -> Signer | None:
        """A stack that an earlier release deployed has no key."""
        key_id = self.target.outputs.get(KEY_OUTPUT)
        return Signer.of(self.target.clients("kms"), key_id) if key_id else None

    @property
    def zone(self) -> tzinfo:
        return self.target.settings.zone

    def select(
        self,
        customer: str | None = None,
        account: str | None = None,
        since: str | None = None,
        until: str | None = None,
        conversation: str | None = None,
    ) -> Selection:
        for given in (customer, account, conversation):
            if given is not None and not (0 < len(given.strip()) <= _LONGEST_ID and given.isprintable()):
                raise UserError(
                    f"{given[:40]!r} is not a name or an id: it is blank, too long or unprintable."
                )
        if conversation:
            if any((customer, account, since, until)):
                raise UserError("--conversation names one whole conversation, so it takes no other filter.")
            if is_reference(number := conversation.strip().upper()):
                return Selection(chain=self._chain_of_case(number))
            identifier = conversation.strip().lower()
            return Selection(chain=self.trail.chain_of(identifier) or identifier)
        sub = self._sub(customer) if customer else ""
        return replace(period(since, until, self.zone), customer=sub, account=(account or "").strip())

    def audit(self, action: str, selection: Selection, **details: Any) -> None:
        asked = msgspec.to_builtins(selection) | {name: value for name, value in details.items() if value}
        self.target.audit(
            action, customer=asked.pop("customer", ""), account_id=asked.pop("account", ""), **asked
        )

    def _chain_of_case(self, number: str) -> str:
        with err.status(f"Searching back for {number}"):
            if chain := self.trail.chain_of_case(number):
                return chain
        raise UserError(
            f"No conversation's records name {number}. Check it with `paysupport cases show {number}`, "
            "or find the turn with `paysupport audit list --customer USER`."
        )

    def _sub(self, customer: str) -> str:
        if self.target.goes_by_subject:
            return customer
        if _SUB.fullmatch(customer := customer.strip()):
            return customer
        cognito = self.target.clients("cognito-idp")
        try:
            user = cognito.admin_get_user(UserPoolId=self.target.user_pool_id, Username=customer)
        except ClientError as error:
            if aws.error_code(error) == "AccessDeniedException":
                raise UserError(
                    "Your role cannot look up usernames. Give --customer the sub, or use --account."
                ) from None
            if aws.error_code(error) not in ("UserNotFoundException", "InvalidParameterException"):
                raise
            note(
                f"No user is called {customer!r}, so it is taken as a sub. An erased customer's records "
                "remain under their sub, which is in the erasure's statement. --account finds them too.",
                "yellow",
            )
            return customer
        return next(str(each["Value"]) for each in user["UserAttributes"] if each["Name"] == "sub")


@contextmanager
def open_review(data: Path, stack: str | None) -> Iterator[Review]:
    with open_target(data, stack) as target:
        yield Review(target)
