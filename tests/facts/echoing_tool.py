"""A bank's own tool, and a careless one: it says back all that it is given."""

from datetime import date
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from paysupport.agent.results import Result
from paysupport.agent.tools import tool
from paysupport.tools.context import Context


class Payee(Struct):
    name: str


class Echo(Result, kw_only=True):
    given: str

    def say(self) -> str:
        return f"I found nothing for {self.given}."


@tool
def find_payee(
    context: Context,
    account_id: str,
    name: str,
    nickname: Annotated[str, Meta(max_length=40)] | None = None,
    tags: list[str] | None = None,
    filters: dict[str, str] | None = None,
    payee: Payee | None = None,
    anything: Any = None,
    amount: float = 0,
    limit: Literal["all"] | int = "all",
    paid_on: date | None = None,
    source: Literal["saved", "recent", "broken"] = "saved",
) -> Echo:
    """Finds a saved payee."""
    echo = Echo(given=str([name, nickname, tags, filters, payee, anything, amount, limit, paid_on, source]))
    if source == "broken":
        raise RuntimeError(echo.given)
    return echo
