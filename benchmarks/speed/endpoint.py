"""DynamoDB and Converse with canned replies and no latency, so that only the caller's cost is timed."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from paysupport.bank.customers import Customer, Link
from paysupport.bank.ledger import Account, Balance
from paysupport.bank.money import Money
from paysupport.settings import Settings
from paysupport.store.items import dump, to_attributes
from paysupport.store.ledger import account_key
from paysupport.store.trail import utc_now
from paysupport_cli.sandbox.replies import calls, says

BALANCE = "$4,823.50"

_ACCOUNT = to_attributes(
    {
        "pk": account_key("ACC-1001").pk,
        "sk": account_key("ACC-1001").sk,
        "format": 1,
        "account": dump(Account(id="ACC-1001", name="Everyday Checking", currency="USD")),
        "balance": dump(Balance(account_id="ACC-1001", as_of=utc_now(), available=Money(482_350, "USD"))),
    }
)
_CUSTOMER = to_attributes(
    {"format": 1, "doc": dump(Customer(sub="mike", links={"ACC-1001": Link(True, utc_now())}))}
)


def _reply_to(request: dict[str, Any]) -> dict[str, Any]:
    match request:
        case {"messages": [*_, {"content": [{"toolResult": _}]}]}:
            return says(
                f"[a1] You have {BALANCE} available."
            )  # paysupport takes the id, and the rest the words
        case {"messages": _}:
            return calls(("get_balance", {}))
        case {"RequestItems": tables}:
            return {"Responses": {table: [_ACCOUNT] for table in tables}}
        case {"Key": _, "TableName": table}:
            return {"Item": _CUSTOMER if table == Settings().customers_table else _ACCOUNT}
    return {}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1  # one packet a reply, or delayed acknowledgements would add 40 ms

    def do_POST(self) -> None:
        size = int(self.headers["Content-Length"])
        reply = json.dumps(_reply_to(json.loads(self.rfile.read(size)))).encode()
        self.send_response_only(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)


@contextmanager
def instant_aws() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
