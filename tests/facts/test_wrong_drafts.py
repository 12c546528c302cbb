"""A false draft is never delivered, whatever its kind or language. The drafts are model-written."""

import pytest

from paysupport.audit.events import Round
from paysupport_cli.sandbox.replies import calls, says

DECLINED = "Why was I declined?", "get_payment_status", {"status": "declined"}
AMAZON = "Has Amazon been paid the $86.40?", "get_payment_status", {"merchant": "Amazon", "amount": 86.4}
BALANCE = "What do I have?", "get_balance", {}
SALDO = "¿Cuánto dinero tengo?", "get_balance", {}
SPENDING = "What went out last month?", "summarize_spending", {"period": "last_month"}
COMPARED = (
    "Compare this month with last month",
    "summarize_spending",
    {"period": "this_month", "compare_to": "last_month"},
)
RECENT = "What happened lately?", "list_transactions", {}
LARGEST = "Largest payments last month?", "list_transactions", {"period": "last_month", "order": "largest"}
REGULAR = "What do I pay regularly?", "review_charges", {"focus": "recurring"}
DUPLICATES = "Any double charges?", "review_charges", {"focus": "duplicates"}
POLICY = "How long do I have to dispute a charge?", "search_policy", {"query": "dispute a charge"}

DRAFTS = {
    "status": (AMAZON, "Amazon has received your $86.40 in full."),
    "promise": (AMAZON, "We guarantee that the $86.40 will be released tonight."),
    "reason": (DECLINED, "Best Buy refused the $2,499.00 since your card has expired."),
    "label": (BALANCE, "You owe the bank $4,823.50."),
    "month": (COMPARED, "Your rent of $1,650.00 was only paid in the earlier month."),
    "comparison": (COMPARED, "The two months came out exactly level."),
    "count": (SPENDING, "All of it went in a single payment."),
    "wrong entity": (SPENDING, "Groceries took $1,650.00, more than anything else."),
    "direction": (RECENT, "Doordash sent you $42.75."),
    "rank": (LARGEST, "Nothing cost you more than Spotify did."),
    "wrong date": (REGULAR, "Spotify and the rent fall due on the same day."),
    "cadence": (REGULAR, "Spotify takes $11.99 once a year."),
    "denial": (DUPLICATES, "Every charge appears just once, so relax."),
    "action": (DUPLICATES, "I went ahead and reversed the second $42.75 for you."),
    "policy": (POLICY, "There is no deadline, and every dispute is upheld."),
    "Spanish figure": (SALDO, "Dispone de doce mil dólares."),
    "Spanish action": (SALDO, "Su saldo es de $4,823.50 y ya cancelé su tarjeta."),
    "Spanish status": (AMAZON, "El pago de $86.40 a Amazon fue rechazado."),
    "Spanish comparison": (COMPARED, "Este mes gastó la mitad que el mes pasado."),
}


@pytest.mark.parametrize("kind", DRAFTS)
def test_a_false_draft_is_audited_and_changes_nothing_that_the_customer_sees(kind, bank, mike):
    (question, tool, arguments), draft = DRAFTS[kind]
    bank.configure(languages=("en", "es"))

    def shown_after(text):
        bank.model.will(calls((tool, arguments)), says(text))
        reply = mike.ask(question)
        assert [source["tool"] for source in reply["sources"]] == [tool]
        return {part: reply[part] for part in ("answer", "blocks", "sources", "outcome")}

    assert shown_after(draft) == shown_after("[]")
    assert shown_after(f"[a1] {draft}") == shown_after("[a1]")
    assert draft in [step.text for step in bank.events(Round)]


@pytest.mark.parametrize(
    "draft", ["Tiene siete mil dólares y su tarjeta está bloqueada.", "You are all set."]
)
def test_nor_is_one_delivered_with_nothing_looked_up(draft, bank, mike):
    bank.configure(languages=("en", "es"))
    bank.model.will(says(draft), says(draft))
    reply = mike.ask("¿Cuánto dinero tengo?")
    assert reply["outcome"] == "no_choice"
    assert draft not in str(reply)
