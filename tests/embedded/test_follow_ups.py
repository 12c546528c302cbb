import pytest

from paysupport_cli.sandbox.embedded.wording import REPLIES

THREE = "TXN-A, TXN-B, TXN-C"


@pytest.mark.parametrize(
    ("follow_up", "changes"),
    [
        ("and last month?", {"period": "last month"}),
        ("what about Uber?", {"merchant": "Uber"}),
        ("and the month before?", {"period": "2026-02"}),
        ("compared to the month before", {"compare_to": "previous month"}),
    ],
)
def test_repeats_the_call_with_what_changed(chat, follow_up, changes):
    before = {"merchant": "Waitrose", "period": "this month", "direction": "out"}
    chat.after("How much did I spend at Waitrose this month?")
    assert chat.ask(follow_up) == [("summarize_spending", before | changes)]


def test_changes_build_up_across_small_talk(chat):
    chat.after("Show my Waitrose payments").after("and in June?").after("thanks")
    assert chat.ask("what about Texaco?") == [("list_transactions", {"merchant": "Texaco", "period": "june"})]


@pytest.mark.parametrize(
    ("choice", "reference"),
    [("2", "TXN-B"), ("the first one", "TXN-A"), ("the last one", "TXN-C"), ("dispute number 3", "TXN-C")],
)
def test_choosing_a_candidate_keeps_the_reason(chat, choice, reference):
    chat.after("I was charged twice", references=THREE)
    assert chat.ask(choice) == [("propose_dispute", {"reason": "duplicate", "reference": reference})]


def test_a_new_dispute_inherits_nothing(chat):
    chat.after("I was charged twice", references="TXN-A")
    assert chat.ask("I want to dispute a charge") == [("propose_dispute", {})]


def test_disputes_a_payment_from_a_list(chat):
    chat.after("Show my recent transactions", references=THREE)
    [(tool, arguments)] = chat.ask("dispute the second one")
    assert (tool, arguments["reference"]) == ("propose_dispute", "TXN-B")


def test_never_guesses_a_place_beyond_the_list(chat):
    chat.after("Show my recent transactions", references=THREE)
    assert chat.ask("dispute the ninth one") == REPLIES["which_one"]


def test_it_means_the_one_payment_just_shown(chat):
    chat.after("What was my last transaction?", references="TXN-A")
    assert chat.ask("why was it declined?") == [("get_payment_status", {"reference": "TXN-A"})]


def test_a_follow_up_about_the_rules_searches_them(chat):
    chat.after("How long do refunds take?")
    assert chat.ask("and transfers?") == [("search_policy", {"query": "and transfers?"})]


def test_that_means_the_payments_just_listed(chat):
    chat.after("Show my Waitrose payments in June", references=THREE)
    assert chat.ask("how much is that in total?") == [
        ("summarize_spending", {"merchant": "Waitrose", "period": "june"})
    ]


def test_a_question_about_the_rules_keeps_the_payment_in_mind(chat):
    chat.after("What was my last transaction?", references="TXN-A").after("How do disputes work?")
    assert chat.ask("ok, dispute it")[0][1]["reference"] == "TXN-A"


def test_yes_accepts_the_offer_of_a_person(chat):
    chat.after("How do I change my PIN?", REPLIES["other_banking"])
    assert chat.ask("yes please") == [("request_human", {"reason": "other"})]


def test_yes_to_no_offer_calls_nothing(chat):
    assert chat.after("What's my balance?").ask("yes please") == REPLIES["yes"]


def test_a_new_comparison_does_not_inherit_the_last_period(chat):
    chat.after("How much did I spend at Waitrose in June?")
    asked = chat.ask("how does my balance compare with its 12-month high?")
    assert asked == [("get_balance_history", {"period": "12-month"})]


@pytest.mark.parametrize(
    ("correction", "reference"),
    [
        ("no I meant 3", "TXN-C"),
        ("actually the first one", "TXN-A"),
        ("sorry, 1", "TXN-A"),
        ("no, 3", "TXN-C"),
    ],
)
def test_a_correction_picks_from_the_earlier_list(chat, correction, reference):
    chat.after("I don't recognise a charge", references=THREE).after("2", references="TXN-B")
    assert chat.ask(correction) == [("propose_dispute", {"reason": "not_recognised", "reference": reference})]


def test_a_list_outlives_a_question_about_one_of_its_payments(chat):
    chat.after("show my last 3 transactions", references=THREE)
    chat.after("what is the second one?", references="TXN-B")
    assert chat.ask("dispute the last one") == [("propose_dispute", {"reference": "TXN-C"})]


def test_a_new_search_replaces_the_list(chat):
    chat.after("Show my recent transactions", references=THREE)
    chat.after("Show my Waitrose payments", references="TXN-B")
    assert chat.ask("dispute the first one") == [("propose_dispute", {"reference": "TXN-B"})]


@pytest.mark.parametrize(
    ("correction", "reason"),
    [
        ("I do recognise it, the amount is wrong", "wrong_amount"),
        ("no, the real problem is that I was overcharged", "wrong_amount"),
        ("I did make it, but it never arrived", "not_received"),
    ],
)
def test_a_correction_changes_the_reason_and_keeps_the_payment(chat, correction, reason):
    chat.after("I don't recognise a charge", references=THREE).after("2", references="TXN-B")
    assert chat.ask(correction) == [("propose_dispute", {"reason": reason, "reference": "TXN-B"})]


@pytest.mark.parametrize(
    ("answer", "period"), [("December", "december 3"), ("March", "march 12"), ("3 December", "3 december")]
)
def test_the_months_name_completes_an_unclear_date(chat, answer, period):
    chat.after("Show my transactions on 12/3", REPLIES["which_date"])
    assert chat.ask(answer) == [("list_transactions", {"period": period})]
