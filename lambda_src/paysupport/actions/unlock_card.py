"""Unlocking a card. A thief with a borrowed session would want this, so it needs a recent sign-in."""

from typing import ClassVar

from paysupport.actions.cards import LastDigits, LockTerms
from paysupport.actions.offers import offer
from paysupport.agent.results import Result
from paysupport.agent.tools import acting_tool
from paysupport.bank.ledger import Card, CardStatus
from paysupport.tools.context import Context
from paysupport.wording.catalogue import Wording


class UnlockCardWords(Wording):
    title_label = "Unlock a card"
    confirm_label = "Unlock card"
    summary = "Unlock your {card}, so that it works again. It is free. Do this only if you have the card."
    already = "Your {card} is not locked."
    done = "Your {card} is now unlocked."


class UnlockCard(LockTerms, frozen=True, kw_only=True):
    kind: ClassVar[str] = "unlock_card"
    words: ClassVar[type[Wording]] = UnlockCardWords
    usual_status: ClassVar[CardStatus] = "locked"
    needs_recent_sign_in: ClassVar[bool] = True

    def done(self) -> str:
        return UnlockCardWords.done(card=self.name)


@acting_tool
def unlock_card(context: Context, account_id: str, card: LastDigits = "") -> Result:
    """Unfreeze a card."""

    def propose(found: Card) -> Result:
        terms = UnlockCard.of(found)
        return offer(context, account_id, terms, UnlockCardWords.summary(card=terms.name))

    return UnlockCard.on_one_card(context, account_id, card, propose)
