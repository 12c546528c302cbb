"""What can be said with nothing looked up. None of it says yes, no, or that something was done."""

from typing import ClassVar, Literal

from paysupport.agent.results import FactSheet
from paysupport.agent.tools import tool
from paysupport.audit.gaps import Gap
from paysupport.tools.context import Context
from paysupport.wording.blocks import Button, button
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card

Kind = Literal[
    "greeting", "thanks", "goodbye", "identity", "contact",
    "out_of_scope", "other_banking", "other_account", "move_money",
    "unclear", "go_on", "which_one", "which_date", "unsure",
]  # fmt: skip
_SMALL_TALK = ("greeting", "thanks", "goodbye", "identity", "contact", "go_on")
_REFUSALS: dict[Kind, Gap] = {
    "out_of_scope": "out_of_scope",
    "other_banking": "other_banking",
    "other_account": "other_account",
    "move_money": "move_money",
}
_OFFER_A_PERSON = ("other_banking", "contact")


class StockWords(Wording):
    abilities = (
        "I can check your balance, find payments and explain their status, add up your spending, "
        "review fees and subscriptions, estimate what is coming up, or look up the bank's policies. "
        "I can also help you lock or replace a card, stop a payment, ask for a fee back, "
        "add a travel notice or dispute a charge."
    )
    greeting = "Hello! {abilities}"
    thanks = "You're welcome. Ask any time."
    goodbye = "All right. I'm here if you need anything else."
    identity = "I'm the bank's automated payment assistant. {abilities}"
    contact = "You can call the bank on {phone}. Or would you like to talk to a person from here?"
    out_of_scope = "Sorry, I can't help with that. {abilities}"
    other_banking = "Sorry, I can't help with that here. {abilities} Would you like to talk to a person?"
    other_account = "I can only see your own accounts, and nobody else's."
    move_money = "I can't move money or make payments. Please use the bank's app, or visit a branch."
    unclear = "I'm not sure what you mean. Could you ask that as a full question? {abilities}"
    go_on = "What would you like me to look at?"
    which_one = "I'm not sure which payment you mean. Could you give me its merchant, amount or reference?"
    which_date = "I can't tell the day from the month in that date. Could you give me the month's name?"
    unsure = "I want to be sure before I start anything. Which of these do you need?"
    ask_person = "I want to talk to a person"
    ask_dispute = "I want to dispute a charge"
    ask_latest = "Show my latest transactions"
    ask_balance = "What is my balance?"
    ask_spending = "What did I spend this month?"
    cannot_help_with_the_rest = "I can't help with the rest of that."
    offer_person = "Would you like to talk to a person?"


class StockReply(FactSheet, kw_only=True):
    final: ClassVar[bool] = True

    kind: Kind
    phone: str

    @property
    def is_small_talk(self) -> bool:
        return self.kind in _SMALL_TALK

    @property
    def gap(self) -> Gap | None:
        return None if self.is_small_talk else _REFUSALS.get(self.kind, "unclear")

    def facts(self) -> list[Fact]:
        text = StockWords[self.kind](abilities=StockWords.abilities(), phone=self.phone)
        return [Fact(text, card=card("offer_person") if self.kind in _OFFER_A_PERSON else None)]

    def suggestions(self) -> list[Button]:
        latest = button(StockWords.ask_latest(), "list_transactions")
        if self.kind == "unsure":
            return [Button(StockWords.ask_dispute()), Button(StockWords.ask_person()), latest]
        if self.kind == "which_one":
            return [latest]
        if self.kind in ("greeting", "identity", "out_of_scope", "unclear", "go_on"):
            spending = button(StockWords.ask_spending(), "summarize_spending", period="this_month")
            return [button(StockWords.ask_balance(), "get_balance"), latest, spending]
        return []

    def beside_an_answer(self) -> list[Fact]:
        """A refusal still has to be said, but a greeting or "I'm not sure what you mean" does not."""
        if self.kind in ("out_of_scope", "other_banking"):
            return [Fact(StockWords.cannot_help_with_the_rest())]
        return self.facts() if self.kind in (*_REFUSALS, "contact", "which_date") else []


@tool
def stock_reply(context: Context, account_id: str, kind: Kind) -> StockReply:
    """If no tool fits. other_account: anyone else's money."""
    return StockReply(kind=kind, phone=context.settings.bank_phone)


def stock_phrases() -> dict[str, Fact]:
    """What the model may add to the facts that it chooses."""
    return {
        "offer_person": Fact(StockWords.offer_person(), card=card("offer_person")),
        "cannot_help": Fact(StockWords.cannot_help_with_the_rest()),
    }
