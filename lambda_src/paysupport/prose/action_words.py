"""The things that a bank does for a customer, the words for them, and what would show that one was done."""

from typing import NamedTuple

from paysupport.bank.words import word_set


class BankAction(NamedTuple):
    name: str
    verbs: frozenset[str]
    objects: frozenset[str]  # one must be in the sentence; none if the verb says it all
    shown_by: frozenset[str]  # a status, kind or direction of something in the results


def _action(name: str, verbs: str, objects: str = "", shown_by: str = "") -> BankAction:
    return BankAction(name, word_set(verbs), word_set(objects), word_set(shown_by))


_STARTED = (
    "filed opened raised submitted started initiated created logged lodged registered underway progress"
)
_PEOPLE = "agent person team specialist human colleague representative someone advisor somebody staff"
_REFUND = "refunded refund"

PEOPLE = word_set(_PEOPLE)
BANK_ACTIONS = [
    _action("a dispute", f"{_STARTED} open with", "dispute claim chargeback", "dispute"),
    _action("a dispute", "disputed", "", "dispute"),
    _action("a case", f"{_STARTED} open", "case complaint ticket investigation request", "dispute handoff"),
    _action("a case", "escalated reported investigated investigating looking", "", "dispute handoff"),
    _action("a case", "flagged marked", "fraud fraudulent review team", "dispute handoff"),
    _action("a refund", "refunded reimbursed waived", "", _REFUND),
    _action(
        "a refund",
        f"{_STARTED} issued processed approved applied sent requested way added",
        "refund credit reimbursement",
        _REFUND,
    ),
    _action("a refund", "removed", "fee charge", f"{_REFUND} reversed"),
    _action("a reversal", "reversed returned", "", f"{_REFUND} reversed returned"),
    _action("a credit", "credited", "", f"{_REFUND} reversed returned in"),
    _action(
        "a cancellation",
        "cancelled canceled stopped voided paused recalled",
        "",
        "reversed declined returned",
    ),
    _action(
        "a block",
        "blocked frozen locked deactivated disabled suspended secured unblocked unlocked safe",
        "card account merchant charges",
    ),
    _action("a new card", "ordered mailed shipped reissued", "card replacement"),
    _action("a new card", "issued sent way", "replacement"),
    _action("a transfer", "transferred moved", "money funds savings checking", "transfer"),
    _action("a transfer", "scheduled", "transfer", "transfer"),
    _action("an outcome", "resolved closed decided", "dispute case claim", "resolved"),
    _action("a payment", "sent", "transfer payment money funds", "out in"),
    _action("a completed payment", "through", "", "posted refunded"),
    _action("a payment", "way", "money funds", "pending"),
    _action("a credit", "added applied issued given", "goodwill courtesy provisional"),
    _action("a note", "added recorded noted", "note notes comments complaint feedback"),
    _action("a stop", "place", "stop block freeze lock"),
    _action("an agreement", "agreed promised"),
    _action("a second attempt", "resent retried resubmitted reprocessed"),
    _action("a change to the account", "raised increased reset changed", "limit pin password address"),
    _action("contact with someone", "contacted notified informed alerted emailed"),
    _action(
        "a handoff", "connected transferred passed forwarded handed assigned sent", _PEOPLE, "dispute handoff"
    ),
]

# All that the assistant can truly say it did or will do. Any other verb after "I" is a claim.
HARMLESS = word_set("""
    find found finding see saw seen seeing check checked checking look looked looking search searched
    searching review reviewed list listed show shown showing showed include included notice noticed spot
    spotted pull pulled locate located identified count counted compare compared need needed help try tried
    explain summarize summarized break broken grouped sorted wanted mentioned understood understand
    said meant read used gave give given tell share shared walk know assume assumed assuming missed guessing
    retrieved take answer clarify narrow confirmed provide provided do did left run ran get getting having
""")
# What the ledger says of payments every day. After "has been" or "we have", any other verb needs evidence.
ROUTINE = word_set("""
    charged billed debited deducted declined rejected refused paid posted completed finalized finalised
    processed settled cleared received deposited held set taken spent converted made authorized authorised
    collected recorded reflected categorized included excluded counted shown listed expected asked used
    delayed affected done finished found reserved increased added applied
""")
# These follow "I am" or "I have" without being actions.
NOT_VERBS = word_set("""
    sorry happy glad here unable able afraid only an a the your access good limited designed pleased sure
    still always really so very truly one two three some information details data anything everything is for
    on in as shows about more
""")
# It may offer these, since a tool does them once the customer agrees.
OFFERED = word_set("connect pass put hand transfer start open prepare set raise file dispute draft propose")
# It may not even offer these.
IMPOSSIBLE = word_set("""
    refund reverse waive reimburse credit cancel stop block freeze lock unblock unlock move send resend retry
    pay transfer contact email call reach order issue expedite release remove increase close
""")
