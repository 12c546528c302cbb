"""What every tool is given. It holds no account: that arrives only as the enforced argument."""

from dataclasses import dataclass
from datetime import date, datetime

from paysupport.bank.calendar import BankCalendar
from paysupport.settings import Settings
from paysupport.store.desk_requests import DeskRequests
from paysupport.store.ledger import Ledger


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
