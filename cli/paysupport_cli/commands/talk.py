"""`paysupport ask` and `paysupport chat`: the customer's view, from a terminal."""

import sys
from dataclasses import dataclass
from typing import Annotated

from typer import Argument, Option

from paysupport_cli.blocks import print_reply
from paysupport_cli.client import ApiClient
from paysupport_cli.errors import UserError
from paysupport_cli.options import DEFAULT_DATA, AsJson, Data, ModelName, ModelUrl
from paysupport_cli.sandbox.sandbox import open_sandbox
from paysupport_cli.terminal import note, print_json, say

User = Annotated[
    str, Option("--as", metavar="USER", help="A sandbox customer: mike, ana or sam (all fictional).")
]
AccountId = Annotated[str | None, Option("--account", metavar="ID", help="One of the customer's accounts.")]
ConversationId = Annotated[
    str | None, Option("--conversation", metavar="ID", help="Continue this conversation.")
]

_COMMANDS = "/confirm and /cancel decide a dispute, /person asks for one, /account [ID] switches, /new, /quit"


def ask(
    question: Annotated[list[str], Argument(metavar="QUESTION")],
    user: User,
    account: AccountId = None,
    conversation: ConversationId = None,
    as_json: AsJson = False,
    model: ModelName = None,
    model_url: ModelUrl = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Ask one question as a sandbox customer."""
    with open_sandbox(data) as sandbox, sandbox.api(model, url=model_url) as running:
        reply = ApiClient(running.gateway_url).sign_in(user).ask(" ".join(question), conversation, account)
    if as_json:
        print_json(reply)
        return
    print_reply(reply)
    note(f"\nConversation {reply.conversation_id}, model {running.model_label}")
    if reply.action:
        note(f"To /confirm or /cancel: paysupport chat --as {user} --conversation {reply.conversation_id}")


def chat(
    user: User,
    account: AccountId = None,
    conversation: ConversationId = None,
    model: ModelName = None,
    model_url: ModelUrl = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Hold a conversation as a sandbox customer."""
    with (
        open_sandbox(data) as sandbox,
        sandbox.api(model, url=model_url) as running,
        sandbox.folder.published(running),
    ):
        session = _Chat(ApiClient(running.gateway_url).sign_in(user), account, conversation)
        session.resume()
        note(f"Model: {running.model_label}\n{_COMMANDS}")
        while (line := _read_line(user)) not in ("/quit", "/exit"):
            try:
                session.handle(line)
            except UserError as error:
                note(error, "red")


def _read_line(user: str) -> str:
    try:
        line = input(f"\n{user}> ").strip()
    except (EOFError, KeyboardInterrupt):
        say()
        return "/quit"
    if not sys.stdin.isatty():
        say(line)
    return line


@dataclass
class _Chat:
    client: ApiClient
    account_id: str | None
    conversation_id: str | None
    action_id: str | None = None

    def resume(self) -> None:
        cursor = "" if self.conversation_id else None
        while cursor is not None:
            page = self.client.call("GET", f"/v1/conversations/{self.conversation_id}?cursor={cursor}")
            for turn in page["turns"]:
                say(f"> {turn['question']}\n{turn['answer']}\n", "dim")
                self.action_id = turn.get("action", {}).get("id", self.action_id)
            cursor = page["next_cursor"]

    def handle(self, line: str) -> None:
        match line.split():
            case []:
                pass
            case ["/confirm" | "/cancel" as decision]:
                if not self.action_id:
                    raise UserError("There is no proposal to decide.")
                say(self.client.call("POST", f"/v1/actions/{self.action_id}{decision}")["answer"])
            case ["/person", *words]:
                body = {
                    "conversation_id": self.conversation_id,
                    "account_id": self.account_id,
                    "message": " ".join(words),
                }
                say(self.client.call("POST", "/v1/handoffs", body)["answer"])
            case ["/account", *chosen]:
                self._switch(" ".join(chosen))
            case ["/new"]:
                self.conversation_id = self.action_id = None
            case [word, *_] if word.startswith("/"):
                note(_COMMANDS)
            case _:
                self._ask(line)

    def _ask(self, message: str) -> None:
        reply = self.client.ask(message, self.conversation_id, self.account_id)
        self.conversation_id = reply.conversation_id
        print_reply(reply)
        if reply.action:
            self.action_id = reply.action.id
            note("Type /confirm or /cancel.")
        if reply.switch_to:
            note(f"Type /account {reply.switch_to} to switch.")

    def _switch(self, account_id: str) -> None:
        names = {
            account["id"]: account["name"] for account in self.client.call("GET", "/v1/accounts")["accounts"]
        }
        if account_id in names:
            self.account_id, self.conversation_id, self.action_id = account_id, None, None
            say(f"New conversation about {names[account_id]}.")
        else:
            say("\n".join(f"/account {id}  {name}" for id, name in names.items()))
