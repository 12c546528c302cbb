"""Questions that sound like one kind and are another."""

import pytest

from paysupport.tools.policy import policy_index
from paysupport_cli.sandbox.embedded.wording import REPLIES


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("dispute the Delta charge", None),
        ("I want to contest my Waitrose payment", None),
        ("dispute the Delta charge, it wasn't me", "not_recognised"),
        ("dispute the unauthorised Delta charge", "not_recognised"),
        ("I have never flown with Delta, so why is there a charge?", "not_recognised"),
        ("I do recognise the Delta charge but the amount is wrong", "wrong_amount"),
    ],
)
def test_a_dispute_has_only_the_reason_that_the_customer_gives(chat, question, reason):
    [(tool, arguments)] = chat.ask(question)
    assert (tool, arguments.get("reason")) == ("propose_dispute", reason)


@pytest.mark.parametrize("question", ["what's the bank's phone number", "how do I contact you"])
def test_gives_the_prompts_phone_number_and_opens_no_case(chat, question):
    assert "555-0100" in chat.ask(question)


@pytest.mark.parametrize(
    ("question", "tools"),
    [
        ("my card is not lost, why was it declined", ["get_payment_status"]),
        ("My card wasn't stolen. What's my balance?", ["get_balance"]),
        ("My card wasn't stolen but someone is using it", ["request_human"]),
        ("I lost my card, what if I lose money?", ["request_human"]),
        (
            "There are payments I didn't make, someone is using my account",
            ["propose_dispute", "request_human"],
        ),
        ("Someone is using my account, there are payments I didn't make", ["request_human"]),
    ],
)
def test_hands_off_for_a_real_emergency_only(chat, question, tools):
    assert [tool for tool, _ in chat.ask(question)] == tools


@pytest.mark.parametrize(
    ("question", "heading", "since"),
    [
        ("what should I do if I ever lose my card?", "If your card is lost or stolen", None),
        ("how much is a wire transfer", "Transfer fees", None),
        ("do you charge a fee for wire transfers?", "Transfer fees", None),
        ("how do I cancel a subscription?", "Canceling a subscription or direct debit", None),
        ("I sent back a jacket on 12/18, when will I be refunded?", "How long a refund takes", "12/18"),
        (
            "I returned something to Target on Monday, when will I get the refund?",
            "How long a refund takes",
            "monday",
        ),
        (
            "I returned shoes on Dec 14, when should the refund arrive?",
            "How long a refund takes",
            "dec 14",
        ),
    ],
)
def test_a_question_about_the_rules_finds_its_passage(chat, question, heading, since):
    [(tool, arguments)] = chat.ask(question)
    assert (tool, arguments.get("since")) == ("search_policy", since)
    assert policy_index("").search(arguments["query"])[0].heading == heading


@pytest.mark.parametrize(
    ("question", "tool", "arguments"),
    [
        ("how much did I transfer to savings this year?", "summarize_spending", {"merchant": "savings"}),
        ("how much did I spend on transfers?", "summarize_spending", {"category": "transfers"}),
        ("how much cash did I withdraw this year", "summarize_spending", {"category": "cash"}),
        ("what is this Uber charge", "list_transactions", {"merchant": "Uber"}),
        ("what is QUICKPRIZE REWARDS", "list_transactions", {"merchant": "QUICKPRIZE REWARDS"}),
        ("Who is SQ *NORTH END 42?", "list_transactions", {"merchant": "SQ *NORTH END 42"}),
        ("what was my biggest purchase last month?", "list_transactions", {"order": "largest"}),
    ],
)
def test_narrows_the_search_to_what_was_asked(chat, question, tool, arguments):
    [(called, given)] = chat.ask(question)
    assert called == tool
    assert given.items() >= arguments.items()


@pytest.mark.parametrize("day", ["12/3", "3/4/2026", "13/14"])
def test_asks_for_the_month_when_a_date_is_unclear(chat, day):
    assert chat.ask(f"what did I spend on {day}") == REPLIES["which_date"]


def test_never_makes_the_same_call_twice(chat):
    assert chat.ask("What's my balance? How much do I have?") == [("get_balance", {})]


def test_an_unclear_date_never_delays_a_handoff(chat):
    assert chat.ask("my card was stolen on 12/3") == [("request_human", {"reason": "lost_card"})]
