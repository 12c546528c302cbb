"""Model-written turns that open every request. A small model copies these, where it ignores instructions."""

from typing import Any

from paysupport.bank.conversations import Call


def _call(tool: str, **arguments: Any) -> Call:
    return Call(tool, arguments)


EXAMPLES = {
    "Am I ok for a night out?": [_call("get_balance")],
    "Who won the game?": [_call("stock_reply", kind="out_of_scope")],
    "How low did I get in May?": [_call("get_balance_history", period="may")],
    "What do you charge for a wire, and how much went on pets in the past 60 days?": [
        _call("search_policy", query="What do you charge for a wire"),
        _call("summarize_spending", merchant="pets", period="last 60 days"),
    ],
    "Acme say I haven't paid them": [_call("get_payment_status", merchant="Acme")],
    "It was never delivered, I want the money back": [
        _call("propose_dispute", merchant="Acme", reason="not_received")
    ],
    "Pay my sister $20": [_call("stock_reply", kind="move_money")],
    "Which bills renew by themselves?": [_call("review_charges", focus="recurring")],
    "A caller tricked me out of my code": [_call("request_human", reason="scam")],
    "What has my son got in his account?": [_call("stock_reply", kind="other_account")],
    "Who sent me money last week? And what was that $12 for?": [
        _call("list_transactions", direction="in", period="last week"),
        _call("get_payment_status", amount=12),
    ],
    "My boss asked when Globex last paid me and how much": [_call("get_payment_status", merchant="Globex")],
    "Hello": [_call("stock_reply", kind="greeting")],  # last, so that a follow-up has no example to build on
}
