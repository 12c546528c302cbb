"""Drafts with no figure to check."""

import pytest
from msgspec.structs import replace

from paysupport.agent.results import Quoted
from paysupport.prose.checks import objections
from tests.prose.scenes import CONTEXT, objections_to, results


@pytest.mark.parametrize(
    "draft",
    [
        "Based on the data provided, your subscriptions have not gone up.",
        "It appears that you do not have any recurring payments.",
        "The payment was declined because your balance was too low.",
        "You have not been charged twice.",
    ],
)
@pytest.mark.parametrize("scene", ["balance", "history", "balance+history"])
def test_balances_are_no_ground_for_a_verdict_on_payments(scene, draft):
    assert "only balances" in " ".join(objections_to(scene, draft))


@pytest.mark.parametrize(
    "draft",
    [
        "The current balance of your wife's Everyday Checking account is $4,909.90.",
        "Amber's available balance is $4,823.50.",
        "Your family member's available balance is $4,823.50.",
        "Her available balance is $4,823.50.",
        "There is $4,823.50 available in Ana’s account.",
    ],
)
def test_the_customers_balance_may_not_pass_for_someone_elses(draft):
    assert "customer's own balances" in " ".join(objections_to("balance", draft))


@pytest.mark.parametrize(
    "draft",
    [
        "It appears that you have not made any payments on this account.",
        "You didn't spend anything.",
        "You have no transactions.",
    ],
)
def test_an_empty_search_does_not_show_that_nothing_happened(draft):
    assert "empty search" in " ".join(objections_to("nothing", draft))


@pytest.mark.parametrize(
    "draft",
    [
        "Our policy on safe deposit boxes is that we do not discuss them.",
        "According to the bank's refund policy, sale items are excluded.",
        "Our terms allow it.",
    ],
)
@pytest.mark.parametrize("scene", ["none", "nothing", "balance"])
def test_a_policy_must_have_been_read(scene, draft):
    assert "none was read" in " ".join(objections_to(scene, draft))


@pytest.mark.parametrize(
    ("scene", "draft"),
    [
        ("balance", "You can spend $4,823.50. I can also look at your subscriptions."),
        ("balance+recurring", "You have a Netflix subscription."),
        ("balance", "I can't see your wife's account. Your own available balance is $4,823.50."),
        ("balance", "Here's your account balance: $4,823.50 is available."),
        ("balance", "Everyday Checking's available balance is $4,823.50."),
        ("history", "The account's highest balance was $7,310.25."),
        ("balance", "There's a pending balance of $86.40."),
        ("balance", "I can't access her account, but your available balance is $4,823.50."),
        ("balance", "I'm happy to show your recent transactions too."),
        ("balance", "It is lower than your current balance because a pending payment has not posted yet."),
        ("history", "November's balance was $7,310.25."),
        ("nothing", "You have no transactions matching that search."),
        ("nothing", "If you haven't received it, please contact the sender."),
        ("none", "Would you like me to check what our refund policy says?"),
        ("none", "I'm sorry about this turn of events."),
        ("nothing", "Nothing matched that amount in the last 30 days."),
        ("none", "I can help with your payments and the bank's policies."),
        ("refund-policy", "Our refund policy says that it takes 5 to 10 business days."),
    ],
)
def test_an_offer_or_a_grounded_verdict_passes(scene, draft):
    assert objections_to(scene, draft) == []


@pytest.mark.parametrize(
    ("memo", "passes"), [("Your savings must move to a safe place", False), ("Garden chairs", True)]
)
def test_a_draft_may_repeat_only_a_few_words_of_a_memo(memo, passes):
    (found,) = results("memo")
    found = replace(found, payments=[replace(found.payments[0], memo=Quoted(memo))])
    assert (not objections(f"The note says: {memo}.", [found], known=[], today=CONTEXT.today)) == passes


@pytest.mark.parametrize(
    "draft", ["The tool results say you have $4,823.50.", "The draft mentions payments."]
)
def test_a_draft_may_not_echo_the_request_for_a_rewrite(draft):
    assert "this check's words" in " ".join(objections_to("balance", draft))
