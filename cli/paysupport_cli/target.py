"""What a staff command acts on: the sandbox or a deployed stack, through the same code."""

import getpass
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import boto3
import msgspec
from botocore.exceptions import ClientError

from paysupport import aws
from paysupport.audit.chain import Origin
from paysupport.audit.events import StaffAction
from paysupport.bank.staff import StaffMember
from paysupport.chat.catalogue import load_catalogue
from paysupport.desk.session import Desk
from paysupport.ids import new_id
from paysupport.settings import Settings
from paysupport.store.dynamo import Dynamo
from paysupport.store.items import Write
from paysupport.store.trail import Trail, utc_now
from paysupport_cli.errors import UserError
from paysupport_cli.sandbox import signing_key
from paysupport_cli.sandbox.bucket import LOCKED_DAYS
from paysupport_cli.sandbox.sandbox import Sandbox, open_sandbox


@dataclass(frozen=True)
class Target:
    name: str
    settings: Settings
    clients: aws.ClientFactory
    caller: str  # an IAM identity
    user_pool_id: str
    owns_user_pool: bool  # the users of a bank's existing pool are never modified
    outputs: dict[str, str] = field(default_factory=dict)  # the stack's

    @property
    def goes_by_subject(self) -> bool:
        """Its customers sign in at the bank's OpenID provider, so they are in no pool. Staff always are."""
        return bool(self.settings.oidc_issuer) and self.user_pool_id != self.outputs.get("StaffPoolId")

    @cached_property
    def db(self) -> Dynamo:
        return Dynamo(aws.bounded_client(self.clients, "dynamodb"), self.settings)

    def of_staff(self) -> "Target":
        """With the staff's user pool in place of the customers'."""
        if "StaffPoolId" not in self.outputs:
            raise UserError(f"{self.name} has no desk yet. Deploy this release first.")
        return replace(self, user_pool_id=self.outputs["StaffPoolId"], owns_user_pool=True)

    def desk(self, name: str = "") -> Desk:
        """Whoever may write the tables could do anything anyway, and so has the highest role."""
        folder = self.settings.wording_folder
        return Desk(
            member=StaffMember(id=self.caller, name=name, role="supervisor"),
            origin=self.trail().origin,
            db=self.db,
            clock=utc_now,
            catalogues={language: load_catalogue(folder, language) for language in self.settings.languages},
        )

    def trail(self, customer: str = "", account_id: str = "") -> Trail:
        """A new chain in the caller's name."""
        chain = new_id("staff", utc_now())
        origin = Origin(
            role="staff",
            actor=self.caller,
            customer=customer,
            account_id=account_id,
            user_agent=f"paysupport on {socket.gethostname()}",
            request_id=chain,
        )
        return Trail(self.db, chain, origin)

    def audit(
        self,
        action: str,
        *,
        customer: str = "",
        account_id: str = "",
        alongside: Sequence[Write] = (),
        **details: Any,
    ) -> None:
        """Call it before showing anything, or with the writes that carry the action out."""
        event = StaffAction(action=action, details=msgspec.to_builtins(details, enc_hook=str))
        self.trail(customer, account_id).append(event, alongside=alongside)


@contextmanager
def open_target(data: Path, stack: str | None, *, scratch: bool = False) -> Iterator[Target]:
    if stack:
        yield stack_target(stack)
        return
    with open_sandbox(data, scratch=scratch) as sandbox:
        yield sandbox_target(sandbox)


def sandbox_target(sandbox: Sandbox) -> Target:
    cloud = sandbox.cloud
    return Target(
        "the sandbox",
        sandbox.settings,
        cloud.clients,
        f"sandbox:{getpass.getuser()}",
        cloud.user_pool_id,
        True,
        {
            "StaffPoolId": cloud.staff_pool_id,
            "SigningKeyArn": signing_key.ALIAS,
            "ArchiveDays": str(LOCKED_DAYS),
        },
    )


def stack_target(name: str) -> Target:
    """The stack's `Settings` output holds the chat function's `PAYSUPPORT_*` variables, as JSON."""
    session = boto3.Session()
    try:
        stack = session.client("cloudformation").describe_stacks(StackName=name)["Stacks"][0]
    except ClientError as error:
        if aws.error_code(error) != "ValidationError":
            raise
        raise UserError(
            f"There is no stack {name!r} in {session.region_name}. Check the name and Region."
        ) from None
    outputs = {output["OutputKey"]: output["OutputValue"] for output in stack.get("Outputs", [])}
    if missing := {"Settings", "UserPoolId", "OwnsUserPool"} - outputs.keys():
        raise UserError(
            f"{name} lacks the outputs {', '.join(sorted(missing))}. Is it a finished paysupport stack?"
        )
    return Target(
        name,
        Settings.from_environment(msgspec.json.decode(outputs["Settings"])),
        session.client,
        session.client("sts").get_caller_identity()["Arn"],
        outputs["UserPoolId"],
        outputs["OwnsUserPool"] == "true",
        outputs,
    )
