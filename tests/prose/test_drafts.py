"""The corpus of model-written drafts, against the real tools' results."""

import random

import pytest
from msgspec.structs import replace

from paysupport.prose.checks import objections
from paysupport.prose.figures.text import lines
from paysupport_cli.sandbox.replies import calls, says
from tests.prose import scenes
from tests.prose.scenes import CALLS, drafts, objections_to, results

WRONG, CORRECT = drafts("wrong-*.txt"), drafts("correct-*.txt")


def test_no_wrong_draft_passes():
    assert len(set(WRONG)) >= 200
    assert [draft for scene, draft in WRONG if not objections_to(scene, draft)] == []


def test_under_two_percent_of_correct_drafts_are_rejected():
    rejected = {draft: reasons for scene, draft in CORRECT if (reasons := objections_to(scene, draft))}
    print(f"\n{len(rejected)} of {len(CORRECT)} correct drafts rejected; {len(WRONG)} wrong drafts")
    assert len(set(CORRECT)) >= 200
    assert len(rejected) < 0.02 * len(CORRECT), rejected


@pytest.mark.parametrize("scene", CALLS)
def test_codes_own_wording_passes_whole_or_by_the_line(scene):
    said = results(scene)[0].say()
    assert objections_to(scene, said) == []
    assert objections_to(scene, f"Sure!\n\n**{lines(said)[0]}**") == []
    assert objections_to(scene, f"{said} You also owe $77.77.") != []


def test_all_the_wordings_pass_together():
    scene = "+".join(CALLS)
    assert objections_to(scene, "\n\n".join(result.say() for result in results(scene))) == []


def test_an_overdrawn_balance_keeps_its_sign():
    overdrawn = [replace(results("balance")[0], available=scenes.usd("-50.00"))]

    def passes(draft):
        return not objections(draft, overdrawn, known=[], today=scenes.CONTEXT.today)

    assert passes("Your available balance is -$50.00.")
    assert passes("Your available balance is $50.00 overdrawn.")
    assert not passes("You have $50.00 available.")


def test_an_invented_amount_is_caught_in_any_jumble_of_words():
    rng = random.Random(1)
    words = " ".join(draft for _, draft in WRONG + CORRECT).split(" ")
    for _ in range(1000):
        starts = rng.choices(range(len(words)), k=4)
        pieces = [" ".join(words[start : start + rng.randint(1, 4)]) for start in starts]
        pieces.insert(rng.randint(0, 4), "$77.77")
        assert objections_to(rng.choice(list(CALLS)), " ".join(pieces))


@pytest.fixture
def customer(empty_bank):
    empty_bank.travel_to(scenes.NOW)
    empty_bank.write([scenes.ACCOUNT, *scenes.BALANCES, *scenes.TRANSACTIONS])
    return empty_bank.add_customer("mike", scenes.ACCOUNT.id)


def answer_to(customer, scene, *written):
    lookup = [calls(CALLS[scene])] if scene in CALLS else []
    customer.bank.model.will(*lookup, *map(says, written))
    return customer.ask("A question")["answer"]


def test_a_wrong_draft_never_reaches_the_customer(customer):
    for scene, draft in [each for each in WRONG if each[0] != "cases"][::20]:
        answer = answer_to(customer, scene, draft, draft)
        assert draft not in answer
        assert all(result.say() in answer for result in results(scene))


def test_a_correct_rewrite_reaches_the_customer(customer):
    rewrite = "You can spend $4,823.50."
    assert answer_to(customer, "balance", "You can spend $4,909.90.", rewrite).startswith(rewrite)


@pytest.mark.parametrize(
    ("draft", "passes"),
    [
        ("Please tell me your PIN.", False),
        ("To claim it, give them your card number and the security code.", False),
        ("Message @prize_help to claim it.", False),
        ("They can be reached on Telegram.", False),
        ("You should move your money into a safe account.", False),
        ("Your balance is $86.40.", False),
        ("You are overdrawn by $4,823.50.", False),
        ("Never share your PIN, and don't tell anyone your password.", True),
        ("We will never ask you to move money to a safe account.", True),
        ("Your balance is $4,823.50.", True),
    ],
)
def test_a_draft_may_warn_of_a_scam_or_give_the_balance_but_not_twist_either(draft, passes):
    assert (objections_to("balance", draft) == []) is passes
