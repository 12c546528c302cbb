"""An account's numbers, cards, limits, payment due and statements."""

from datetime import date, timedelta
from itertools import islice
from typing import Annotated, ClassVar, Literal

from paysupport.agent.results import FactSheet, Result
from paysupport.agent.tools import tool
from paysupport.bank.ledger import Account, Card, Statement
from paysupport.bank.money import Money
from paysupport.bank.periods import Period
from paysupport.tools.context import Context
from paysupport.tools.lookup import Clue, PeriodName
from paysupport.tools.policy import search_policy
from paysupport.tools.reading import resolve_period
from paysupport.tools.wording import sentences
from paysupport.wording.blocks import Button, Row, button
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card
from paysupport.wording.spelling import spell_month, spell_range

Topic = Literal["routing", "cards", "limits", "due", "statement"]

_LONGEST_STATEMENT_DAYS = 92

_STATEMENTS = 12
_CARDS = 10


class DetailWords(Wording):
    routing = "The routing number of {account_name} is {routing_number}."
    no_routing = "I don't have a routing number for {account_name}."
    number = "Its account number ends in {last_digits}. I never show more of it."
    card = "{card} is {status}."
    card_with_expiry = "{card} is {status}, and expires in {month}."
    no_cards = "I have no card on record for {account_name}."
    credit_limit = "The credit limit of {account_name} is {amount}."
    purchase_limit = "{card} can spend up to {amount} a day."
    cash_limit = "{card} can take out up to {amount} in cash a day."
    raise_limit = "A person at the bank can tell you about raising a limit."
    due = "The next payment on {account_name} is due on {date}."
    due_with_amount = "The next payment on {account_name} is {amount}, due on {date}."
    minimum_due = "The minimum payment on {account_name} is {amount}, due on {date}."
    was_due = "That date has passed, and I have no later one. Check whether it has been paid."
    no_due = "I have no payment due on record for {account_name}."
    statement = "Here is the statement of {account_name} for {dates}: {link}"
    statement_lead = "Here is the statement of {account_name} for {dates}."
    no_statement = "I have no statement of {account_name} {period}."
    latest_statement = "The latest that I have is below."
    statement_label = "Statement, {dates}"
    routing_label = "Routing number"
    number_label = "Account number"
    ending_label = "Ending in {last_digits}"
    ask_limits = "What are my limits?"
    ask_owed = "What do I owe?"
    ask_statement = "Show my latest statement"
    explanation = "I read the details that the bank holds for {account_name}."


class CardWords(Wording):
    debit = "Your debit card ending in {last_digits}"
    credit = "Your credit card ending in {last_digits}"
    active = "active"
    locked = "locked"
    closed = "closed"


def card_name(of: Card) -> str:
    return CardWords[of.kind](last_digits=of.last4)


class _Details(FactSheet, kw_only=True):
    needs_account_named: ClassVar[bool] = False

    account: str  # its name

    def explain(self) -> str:
        return DetailWords.explanation(account_name=self.account)


class Numbers(_Details, kw_only=True):
    routing_number: str
    last4: str

    def facts(self) -> list[Fact]:
        routing = DetailWords.routing if self.routing_number else DetailWords.no_routing
        text = sentences(
            routing(account_name=self.account, routing_number=self.routing_number),
            self.last4 and DetailWords.number(last_digits=self.last4),
        )
        shown = {
            DetailWords.routing_label: self.routing_number,
            DetailWords.number_label: self.last4 and DetailWords.ending_label(last_digits=self.last4),
        }
        rows = [Row(name=name(), value=value) for name, value in shown.items() if value]
        return [Fact(text, card=card("figures", title=self.account, rows=rows) if rows else None)]


class CardList(_Details, kw_only=True):
    cards: list[Card]

    def facts(self) -> list[Fact]:
        told = (
            (DetailWords.card_with_expiry if each.expires_on else DetailWords.card)(
                card=card_name(each),
                status=CardWords[each.status](),
                month=each.expires_on and spell_month(each.expires_on),
            )
            for each in self.cards
        )
        return [Fact(sentences(*told) or DetailWords.no_cards(account_name=self.account))]

    def suggestions(self) -> list[Button]:
        return [button(DetailWords.ask_limits(), "get_account_details", topic="limits")] if self.cards else []


class AccountLimits(_Details, kw_only=True):
    credit_limit: Money | None
    cards: list[Card]

    def facts(self) -> list[Fact]:
        credit = self.credit_limit
        told = [DetailWords.credit_limit(account_name=self.account, amount=credit)] if credit else []
        for each in self.cards:
            limits = {
                DetailWords.purchase_limit: each.purchase_limit,
                DetailWords.cash_limit: each.cash_limit,
            }
            told += [say(card=card_name(each), amount=amount) for say, amount in limits.items() if amount]
        return [Fact(sentences(*told), caveats=[DetailWords.raise_limit()])]

    def suggestions(self) -> list[Button]:
        return [button(DetailWords.ask_owed(), "get_balance")] if self.credit_limit else []


class PaymentDue(_Details, kw_only=True):
    due_on: date | None
    amount: Money | None
    is_a_minimum: bool
    has_passed: bool

    def facts(self) -> list[Fact]:
        if self.due_on is None:
            return [Fact(DetailWords.no_due(account_name=self.account))]
        with_amount = DetailWords.minimum_due if self.is_a_minimum else DetailWords.due_with_amount
        message = with_amount if self.amount else DetailWords.due
        text = message(account_name=self.account, amount=self.amount, date=self.due_on)
        return [Fact(text, caveats=[DetailWords.was_due() if self.has_passed else ""])]

    def suggestions(self) -> list[Button]:
        statement = button(DetailWords.ask_statement(), "get_account_details", topic="statement")
        return [button(DetailWords.ask_owed(), "get_balance"), statement] if self.due_on else []


class Statements(_Details, kw_only=True):
    period: Period | None
    statements: list[Statement]
    none_in_period: bool

    def facts(self) -> list[Fact]:
        if not self.none_in_period:
            return [self._fact(each) for each in self.statements]
        period = self.period.spelled() if self.period else ""
        none = DetailWords.no_statement(account_name=self.account, period=period)
        instead = sentences(none, DetailWords.latest_statement())
        return [self._fact(each, instead) for each in self.statements] or [Fact(none)]

    def _fact(self, statement: Statement, before: str = "") -> Fact:
        values = {"account_name": self.account, "dates": spell_range(statement.start, statement.end)}
        link = card("link", title=DetailWords.statement_label(**values), link=statement.url)
        return Fact(
            sentences(before, DetailWords.statement(**values, link=statement.url)),
            lead=sentences(before, DetailWords.statement_lead(**values)),
            card=link,
        )


@tool
def get_account_details(
    context: Context, account_id: str, topic: Annotated[Topic, Clue.DETAIL], period: PeriodName = ""
) -> Result:
    """Account facts, loan payment due."""
    known, _ = context.ledger.account_and_balance(account_id)
    account = known or Account(id=account_id, name=account_id, currency="USD")
    match topic:
        case "routing":
            return Numbers(account=account.name, routing_number=account.routing_number, last4=account.last4)
        case "cards":
            return CardList(account=account.name, cards=context.ledger.cards(account_id)[:_CARDS])
        case "limits":
            return _limits(context, account)
        case "due":
            return PaymentDue(
                account=account.name,
                due_on=account.due_on,
                amount=account.amount_due,
                is_a_minimum=account.kind == "credit_card",
                has_passed=account.due_on is not None and account.due_on < context.today,
            )
        case "statement":
            return _statements(context, account, resolve_period(context, period) if period else None)


def _limits(context: Context, account: Account) -> Result:
    cards = [
        each
        for each in context.ledger.cards(account.id)[:_CARDS]
        if each.status != "closed" and (each.purchase_limit or each.cash_limit)
    ]
    if not (cards or account.credit_limit):  # the account has none of its own, so the bank's apply
        return search_policy.function(context, account.id, "daily limits")
    return AccountLimits(account=account.name, credit_limit=account.credit_limit, cards=cards)


def _statements(context: Context, account: Account, period: Period | None) -> Statements:
    found = _statements_in(context, account, period) if period else []
    latest = None if found else context.ledger.latest_statement(account.id)
    return Statements(
        account=account.name,
        period=period,
        statements=found or ([latest] if latest else []),
        none_in_period=not found and (latest is None or bool(period and latest.end not in period)),
    )


def _statements_in(context: Context, account: Account, period: Period) -> list[Statement]:
    """A statement goes by the month in which it closed, but a single day may be anywhere in one."""
    since = period.start or period.end - timedelta(_LONGEST_STATEMENT_DAYS)
    near = list(islice(context.ledger.statements(account.id, since), _STATEMENTS))
    closed = [each for each in near if each.end in period]
    if not period.start:  # "before November" means the last one by then
        return closed[-1:]
    return closed or [each for each in near if each.start <= period.first and period.end <= each.end]
