"""What every tool is given. It holds no account: that arrives only as the enforced argument."""

from dataclasses import dataclass
from datetime import date, datetime

from paysupport.bank.calendar import BankCalendar
from paysupport.languages import ENGLISH, typed_for
from paysupport.settings import Settings
from paysupport.store.desk_requests import DeskRequests
from paysupport.store.ledger import Ledger
from paysupport.wording.catalogue import in_use


@dataclass(frozen=True)
class Context:
    settings: Settings
    now: datetime
    ledger: Ledger
    desk: DeskRequests

    @property
    def today(self) -> date:
        return self.now.astimezone(self.settings.zone).date()

    @property
    def calendar(self) -> BankCalendar:
        return BankCalendar(self.settings.holidays)

    def as_typed(self, term: str) -> str:
        """A search runs on the English gloss of a word, which a reply in another language must not show."""
        if not term or (language := in_use().language) == ENGLISH:
            return term
        earlier = (exchange.question for exchange in reversed(self.desk.recent))
        return typed_for(term, [self.desk.message, *earlier], language)
