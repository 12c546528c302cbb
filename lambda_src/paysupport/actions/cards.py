"""What the actions on a card share: finding the card, naming it, and the buttons that start them."""

from collections.abc import Callable, Sequence
from typing import Annotated, ClassVar, Self

from msgspec import Meta

from paysupport.actions.offers import not_offered
from paysupport.actions.orders import OrderTerms, OrderWords, standing
from paysupport.agent.results import Result
from paysupport.bank.cases import Case
from paysupport.bank.ledger import Card, CardKind, CardStatus
from paysupport.tools.context import Context
from paysupport.tools.lookup import Clue
from paysupport.wording.blocks import Button, Lookup
from paysupport.wording.catalogue import Wording

LastDigits = Annotated[str, Meta(max_length=128), Clue.CARD]


class CardActionWords(Wording):
    debit = "debit card ending in {last_digits}"
    credit = "credit card ending in {last_digits}"
    none = "I have no card on record for this account. To stop a card, call us now on {phone}."
    no_such_card = "I found no card ending in {last_digits} on this account."
    which = "Which card do you mean?"
    closed = "Your {card} is closed, so it can't be used or changed."
    lock_any = "Lock my card"
    lock_card = "Lock my {card}"
    unlock_card = "Unlock my {card}"
    replace_card = "Replace my {card}"


class CardTerms(OrderTerms, frozen=True, kw_only=True):
    usual_status: ClassVar[CardStatus]  # of a card that it is asked for

    card_id: str
    last4: str
    card_kind: CardKind

    @classmethod
    def of(cls, card: Card) -> Self:
        return cls(card_id=card.id, last4=card.last4, card_kind=card.kind)

    @classmethod
    def on_one_card(
        cls, context: Context, account_id: str, named: str, then: Callable[[Card], Result]
    ) -> Result:
        """`named` is a card's last digits, a button's card id, or nothing."""
        cards = context.ledger.cards(account_id)
        usable = [card for card in cards if card.status != "closed"]
        meant = [card for card in cards if named in (card.last4, card.id)] if named else cards
        meant = [card for card in meant if card in usable] or meant[:1]
        if not named:
            meant = [card for card in meant if card.status == cls.usual_status] or meant
        if len(meant) == 1:
            return then(meant[0])
        if not cards:
            return not_offered(CardActionWords.none(phone=context.settings.bank_phone))
        told = CardActionWords.which() if meant else CardActionWords.no_such_card(last_digits=named[-4:])
        return not_offered(told, *(cls.of(card).button(account_id) for card in meant or usable))

    @property
    def name(self) -> str:
        return CardActionWords[self.card_kind](last_digits=self.last4)

    def button(self, account_id: str, kind: str = "") -> Button:
        """Proposes this kind of action on the card, or another."""
        tool = kind or self.kind
        return Button(CardActionWords[tool](card=self.name), Lookup(tool, {"card": self.card_id}, account_id))

    def status(self, context: Context, account_id: str) -> CardStatus:
        cards = context.ledger.cards(account_id)
        return next((card.status for card in cards if card.id == self.card_id), "closed")


class LockTerms(CardTerms, frozen=True, kw_only=True):
    """A lock and an unlock set one state."""

    latest_wins: ClassVar[bool] = True

    @property
    def subject(self) -> str:
        return f"lock of {self.card_id}"

    def obstacle(self, context: Context, account_id: str, earlier: Sequence[Case]) -> str:
        status = self.status(context, account_id)
        if status == "closed":
            return CardActionWords.closed(card=self.name)
        latest = next(reversed(standing(earlier)), None)
        if latest and latest.order and latest.order.kind != self.kind:
            return ""  # the ledger may not show that order yet, and setting a state twice does no harm
        if latest and latest.status == "open":
            return OrderWords.under_way(case=latest.id)
        return "" if status == self.usual_status else self.words["already"](card=self.name)
