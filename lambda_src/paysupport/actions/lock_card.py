"""Locking a card, which the customer can undo."""

from typing import ClassVar

from paysupport.actions.cards import LastDigits, LockTerms
from paysupport.actions.offers import offer
from paysupport.agent.results import Result
from paysupport.agent.tools import acting_tool
from paysupport.bank.ledger import Card, CardStatus
from paysupport.tools.context import Context
from paysupport.wording.blocks import Button, Lookup
from paysupport.wording.catalogue import Wording


class LockCardWords(Wording):
    title_label = "Lock a card"
    confirm_label = "Lock card"
    summary = (
        "Lock your {card}. New purchases and cash withdrawals will be declined, but payments that are "
        "already pending or set up to repeat may still go through. It is free, and you can unlock it again."
    )
    already = "Your {card} is already locked."
    done = "Your {card} is now locked."
    review = "Review my latest card charges"


def latest_charges(account_id: str) -> Lookup:
    return Lookup("list_transactions", {"direction": "out", "kind": "card", "limit": 5}, account_id)


class LockCard(LockTerms, frozen=True, kw_only=True):
    kind: ClassVar[str] = "lock_card"
    words: ClassVar[type[Wording]] = LockCardWords
    usual_status: ClassVar[CardStatus] = "active"
    is_urgent: ClassVar[bool] = True

    def done(self) -> str:
        return LockCardWords.done(card=self.name)

    def next_steps(self, account_id: str) -> list[Button]:
        review = Button(LockCardWords.review(), latest_charges(account_id))
        return [review, self.button(account_id, "replace_card")]


@acting_tool
def lock_card(context: Context, account_id: str, card: LastDigits = "") -> Result:
    """Freeze a card."""

    def propose(found: Card) -> Result:
        terms = LockCard.of(found)
        return offer(context, account_id, terms, LockCardWords.summary(card=terms.name))

    return LockCard.on_one_card(context, account_id, card, propose)
