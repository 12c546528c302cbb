"""Conversations through the real handler, in which it would be easy to answer a nearby question."""

import pytest

from paysupport_cli.sandbox.embedded import planning


@pytest.mark.parametrize(
    ("who", "messages", "said"),
    [
        ("mike", ["What's my balance?", "And my savings?"], "Rainy Day Savings account is $12,650.00"),
        ("mike", ["whats in savings", "and both combined?"], "have $17,473.50 available"),
        ("mike", ["How much interest did I earn this year?"], "Rainy Day Savings: You received"),
        ("mike", ["why was best buy declined", "what should I do?"], "$2,000.00"),
        ("mike", ["why was best buy declined", "will I get my money back?"], "No money left your account"),
        ("mike", ["Why is there a hold on my account?"], "The $86.40 payment to Amazon"),
        ("mike", ["whats pending"], "$86.40"),
        ("mike", ["show my transactions", "older ones"], "Here are the next 20"),
        ("mike", ["show my transactions", "is that all of them"], "Here are the next 20"),
        ("mike", ["last month excluding rent"], "I left out $1,650.00 for rent"),
        ("mike", ["show my failed payments"], "Here are your failed transactions"),
        ("mike", ["when is the next Netflix payment?"], "Your next payment to Netflix"),
        ("mike", ["how much should I tip on this bill"], "I can't help with that"),
        ("mike", ["cual es mi saldo", "y en ahorros?"], "Rainy Day Savings es de $12,650.00"),
        ("mike", ["me robaron la tarjeta"], "llámenos ahora"),
        ("mike", ["I want to complain. Also what's my balance?"], "write it here.\n\nThe available"),
        ("mike", ["DoorDash charged me twice and I'm telling the CFPB"], "write it here.\n\nDispute the"),
        ("mike", ["no complaints, thanks"], "You're welcome"),
        ("rosa", ["when is my payment due?"], "Used Car Loan is $164.20"),
        ("rosa", ["did check 1041 clear?", "what about 1040"], "Check 1040 for $40.00"),
        ("rosa", ["walmart 79.99"], "The closest is this one"),
        ("rosa", ["will I have enough for rent on the 1st?"], "$135.40 short"),
    ],
)
def test_answers_what_was_asked(talk, who, messages, said):
    assert said in talk(*messages, who=who)["answer"]


def test_the_previous_month_is_the_one_before_that_under_discussion(talk):
    result = talk("what did I spend last month", "how does that compare to the previous month?")["sources"][0]
    assert result["result"]["compared_with"]["end"] < result["result"]["period"]["start"]


def test_a_guess_offers_choices_and_opens_no_case(talk, mike, monkeypatch):
    monkeypatch.setattr(planning, "CONFIDENCE_FOR_A_CASE", 1.1)
    assert "talk to a person" in str(talk("I left my card in a taxi")["suggestions"])
    assert mike.get("/v1/cases").json()["cases"] == []
    assert "urgent case" in talk("my card was stolen")["answer"]


def test_a_double_charge_is_not_looked_for_in_a_payment_that_was_declined(talk):
    refused = "I want to dispute the Best Buy payment"
    assert "Doordash" in talk(refused, "I was charged twice")["action"]["summary"]
    assert "no charge to dispute" in talk(refused, "Best Buy charged me twice")["answer"]


def test_a_complaint_brings_an_action_only_if_it_asks_for_one(talk):
    only = talk("I want to make a complaint about the overdraft fee")["answer"]
    assert "recorded your complaint" in only and "refund" not in only
    both = talk("I want to make a complaint. Refund the ATM fee")
    assert "recorded your complaint" in both["answer"] and "$2.50" in both["action"]["summary"]


@pytest.mark.parametrize(
    ("messages", "typed", "gloss"),
    [
        (["¿cuánto gasté en restaurantes hoy?"], "en restaurantes", "restaurants"),
        (["¿cuánto gasté en cine este año?", "¿y hoy?"], "en cine", "movies"),
        (["muéstrame mis pagos de gasolina de hoy"], '"gasolina"', '"gas"'),
        (["¿cuánto gasté el mes pasado sin contar el alquiler?"], "sin contar alquiler", " rent"),
        (["¿cuánto gasté en comida rápida hoy?"], "en comida rápida", "food"),
    ],
)
def test_a_spanish_reply_repeats_the_customers_word_and_not_its_gloss(talk, messages, typed, gloss):
    answer = talk(*messages)["answer"]
    assert typed in answer and gloss not in answer
