"""Model-written turns that stand in for a new conversation's history.

A small model copies the form of earlier turns, where it ignores instructions. With none to copy, it fills in
every argument and answers in sentences.
"""

from paysupport.bank.conversations import Call

EXAMPLES = {
    "What has my son got in his account?": [Call("stock_reply", {"kind": "other_account"})],
    "There's an Acme charge that I didn't make": [
        Call("propose_dispute", {"merchant": "Acme", "reason": "not_recognised"})
    ],
    "How soon does a wire arrive?": [Call("search_policy", {"query": "How soon does a wire arrive?"})],
    "Should I buy gold?": [Call("stock_reply", {"kind": "other_banking"})],
    "Am I ok for a night out? And has any bill gone up?": [
        Call("get_balance", {}),
        Call("review_charges", {"focus": "price_rises"}),
    ],
    "Globex say I haven't paid them": [Call("get_payment_status", {"merchant": "Globex"})],
    "What did pets cost me in May?": [Call("summarize_spending", {"merchant": "pets", "period": "may"})],
}
