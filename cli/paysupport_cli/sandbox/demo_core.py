"""The demo bank's core: the rules of the contract, with no HTTP. `demo_effects` says what an order does."""

import logging
import threading
import uuid
from collections.abc import Callable, Sequence
from datetime import datetime

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from paysupport.bank import events
from paysupport.bank.ledger import Card
from paysupport.bank.orders import SUPERSEDED, Order
from paysupport.core.contract import OrderBody
from paysupport.core.outcomes import CoreUnavailable, Outcome
from paysupport.deadline import NO_DEADLINE
from paysupport.handlers.feed import apply_batch
from paysupport.handlers.wiring import Services
from paysupport.store.ledger import Ledger
from paysupport.store.trail import Clock, utc_now
from paysupport_cli.sandbox.demo_effects import EFFECTS, Books, Refused

logger = logging.getLogger("paysupport.demo_core")  # under the functions' logger, to share their log

KINDS = tuple(EFFECTS)
_SETS_A_STATUS = ("lock_card", "unlock_card")

Feed = Callable[[str], object]  # takes one ledger event, or raises


class Conflict(CoreUnavailable):
    """The id belongs to another order."""


class InvalidOrder(CoreUnavailable):
    """Its terms are not those of its kind."""


class Taken(Struct, frozen=True):
    order: OrderBody
    outcome: Outcome


class CoreState(Struct, frozen=True):
    """Replaced whole at each change, so that it can be saved at any moment."""

    orders: dict[str, Taken] = {}
    events: tuple[str, ...] = ()  # all that its orders changed, as the feed spells it
    delivered: int = 0  # how many of those the feed has taken


NO_ORDERS = CoreState()


class DemoCore:
    """It has the client's `submit` and `ask`, so it can stand in the client's place."""

    def __init__(
        self, ledger: Ledger, feed: Feed, clock: Clock = utc_now, actions: Sequence[str] = KINDS
    ) -> None:
        self.actions, self.clock, self.state = actions, clock, NO_ORDERS
        self.on_order: Callable[[], None] = lambda: None  # saves `state` before the order is answered
        self._ledger, self._feed = ledger, feed
        self._lock = threading.RLock()

    @property
    def applied(self) -> dict[str, OrderBody]:
        """The orders that took effect, by id, oldest first."""
        taken = self.state.orders.items()
        return {order_id: each.order for order_id, each in taken if each.outcome.status == "succeeded"}

    def submit(self, order: Order) -> Outcome:
        return self.put(
            order.id, msgspec.json.decode(msgspec.json.encode(OrderBody.of(order)), type=OrderBody)
        )

    def ask(self, order_id: str) -> Outcome | None:
        taken = self.state.orders.get(order_id)
        return taken.outcome if taken else None

    def put(self, order_id: str, order: OrderBody) -> Outcome:
        with self._lock:
            if not (taken := self.state.orders.get(order_id)):
                outcome, changes = self._decide(order_id, order)
                taken = Taken(order, outcome)
                self.state = replace(
                    self.state,
                    orders=self.state.orders | {order_id: taken},
                    events=(*self.state.events, *map(events.encode, changes)),
                )
            self.on_order()
            if taken.order != order:
                raise Conflict("the core has another order under this id")
            self.deliver()
            return taken.outcome

    def cards(self, account_id: str) -> list[Card]:
        return self._books(account_id).cards()

    def deliver(self) -> None:
        """Sends the feed what it has not had. An order stands even if this fails, and it is tried again."""
        with self._lock:
            for event in self.state.events[self.state.delivered :]:
                try:
                    self._feed(event)
                except Exception:
                    logger.exception("The demo core could not feed the ledger")
                    return
                self.state = replace(self.state, delivered=self.state.delivered + 1)

    def _decide(self, order_id: str, order: OrderBody) -> tuple[Outcome, Sequence[events.Entry]]:
        if order.kind not in self.actions or order.kind not in EFFECTS:
            return Outcome("unsupported"), []
        try:
            changes = EFFECTS[order.kind](self._books(order.account_id), order_id, order.terms)
            if self.clock() > order.expires_at:  # after the reads, which may have been slow
                raise Refused("expired")
            if order.kind in _SETS_A_STATUS and order.confirmed_at < self._last_change(order):
                raise Refused(SUPERSEDED)
        except Refused as refusal:
            return Outcome("refused", str(refusal)), []
        except msgspec.ValidationError as error:
            raise InvalidOrder(str(error)) from None
        return Outcome("succeeded"), changes

    def _last_change(self, order: OrderBody) -> datetime:
        card = order.account_id, order.terms["card_id"]
        changes = (
            other.confirmed_at
            for other in self.applied.values()
            if other.kind in _SETS_A_STATUS and (other.account_id, other.terms["card_id"]) == card
        )
        return max(changes, default=order.confirmed_at)

    def _books(self, account_id: str) -> Books:
        own = (
            each for each in map(events.decode, self.state.events) if events.account_of(each) == account_id
        )
        return Books(self._ledger, account_id, list(own), self.clock())


def ledger_feed(services: Services) -> Feed:
    """The real feed function, given each event as SQS would give it."""

    def feed(event: str) -> None:
        message = {"messageId": str(uuid.uuid4()), "body": event, "attributes": {"SenderId": "demo-core"}}
        if apply_batch([message], services, NO_DEADLINE)["batchItemFailures"]:
            raise RuntimeError("The feed function did not store the event")

    return feed
