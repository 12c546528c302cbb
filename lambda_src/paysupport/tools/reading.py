"""Reads a period of the ledger, within the limit on one tool call."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from paysupport.agent.tools import ToolError
from paysupport.bank.ledger import Transaction
from paysupport.bank.periods import FORMS, Period, parse_period
from paysupport.tools.context import Context
from paysupport.tools.wording import ReadingWords

_PAGE = 1_000


def resolve_period(context: Context, name: str) -> Period:
    try:
        period = parse_period(name, context.today)
    except ValueError:
        raise ToolError("invalid_period", f"That is not a period. Use one of: {FORMS}.") from None
    if period.first > context.today:
        problem = "That period has not started yet, so there are no records of it."
        raise ToolError("future_period", problem, for_customer=ReadingWords.not_started())
    return period


@dataclass
class Reader:
    """One for each tool call: all its reads share one allowance."""

    context: Context
    account_id: str
    count: int = 0
    read_back_to: date | None = None  # the day on which the allowance ran out, if it did

    def read(
        self, period: Period, first_page: int = _PAGE, *, oldest_first: bool = False, after: str = ""
    ) -> Iterator[Transaction]:
        """As `Ledger.transactions`."""
        allowance = self.context.settings.limits.ledger_items
        if self.count >= allowance:
            self.read_back_to = self.read_back_to or period.end
            return
        page = min(first_page, allowance - self.count)
        for transaction in self.context.ledger.transactions(
            self.account_id, period.first, period.end, page, oldest_first=oldest_first, after=after
        ):
            self.count += 1
            if self.count == allowance:
                self.read_back_to = transaction.date
            yield transaction
            if self.read_back_to:
                return

    def latest_day(self) -> date | None:
        """Of the account's newest transaction, which in an imported statement can be years ago."""
        newest = next(self.read(resolve_period(self.context, "all"), first_page=1), None)
        return newest.date if newest else None

    def records_start_after(self, day: date) -> date | None:
        """The day of the account's first transaction, if that is later than `day`."""
        first = self.context.ledger.first_day(self.account_id)
        return first if first and first > day else None
