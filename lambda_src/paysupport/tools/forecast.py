"""What is coming, and whether there will be enough for it."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from paysupport.agent.results import Quoted
from paysupport.agent.tools import tool
from paysupport.bank.currencies import DECIMAL_PLACES
from paysupport.bank.forecast import Projection, counted
from paysupport.bank.forecast_schedule import FURTHEST_DAYS, Expected, is_called, names_all_bills
from paysupport.bank.money import Money
from paysupport.tools.context import Context
from paysupport.tools.forecast_answer import Cover, Forecast, Unscheduled, Working
from paysupport.tools.forecast_chart import Step
from paysupport.tools.forecast_outlook import Outlook, read_outlook
from paysupport.tools.forecast_question import Question, Spend, question_of
from paysupport.tools.forecast_words import ForecastWords
from paysupport.tools.lookup import Amount, Clue, merchant_of
from paysupport.tools.wording import fitted, safe_name

_ROWS, _MOST_NAMED = 20, 5


@tool
def get_forecast(
    context: Context,
    account_id: str,
    until: Annotated[str, Meta(max_length=60), Clue.FUTURE_DAY] = "",
    amount: Amount | None = None,
    merchant: Annotated[str, Meta(max_length=100), Clue.NAME] = "",
) -> Forecast:
    """Upcoming bills and pay, affordability."""
    outlook, today = read_outlook(context, account_id), context.today
    merchant = "" if names_all_bills(merchant) else merchant.strip()
    question = question_of(until.strip(), _money(amount, outlook), merchant, outlook.schedule)
    cover, working, relied_on = _work_out(question, outlook)
    named = question.named[:_MOST_NAMED]
    late = [each for each in outlook.schedule.expected if each.day < today and not each.is_bill]
    forecast = Forecast(
        cover=cover,
        asked_about=[Step.of(each, today) for each in named],
        asks_only_when=bool(merchant) and not (until or amount),
        held=next((_held(each) for each in named if each.is_bill and each.like.status == "pending"), None),
        unscheduled=_unscheduled(context, merchant, question, outlook),
        has_pay=bool(outlook.schedule.pay()),
        no_payday=question.no_payday,
        working=working,
        obstacle=outlook.obstacle,
        stale_since=outlook.stale_since,
        seen_from=outlook.seen_from,
        furthest=today + timedelta(FURTHEST_DAYS) if question.is_too_far else None,
        relies_on=Step.of(relied_on, today) if relied_on else None,
        late_income=[Step.of(each, today) for each in late if each not in named][:_MOST_NAMED],
    )
    steps = working.steps
    return fitted(
        context,
        _ROWS,
        lambda rows: replace(
            forecast, working=replace(working, steps=steps[:rows], unlisted=len(steps[rows:]))
        ),
    )


def _money(amount: float | None, outlook: Outlook) -> Money | None:
    """None too if there is no balance to hold it against."""
    if not amount or outlook.opening is None:
        return None
    currency = outlook.opening.currency
    return Money(round(Decimal(str(amount)).scaleb(DECIMAL_PLACES[currency])), currency)


def _work_out(question: Question, outlook: Outlook) -> tuple[Cover | None, Working, Expected | None]:
    """The verdict, its working, and any income that has to arrive on time."""
    today, spend, until = outlook.schedule.today, question.spend, question.until
    if outlook.opening is None:
        return None, _working([Step.of(e, today) for e in counted(outlook.schedule, until)], until), None
    projection = Projection(outlook.opening, outlook.schedule)
    cover = None
    if spend:
        projection = projection.paying(spend.amount, spend.day, instead_of=spend.bill)
        cover = _cover(spend, projection)
        until = cover.lowest_after.date if cover.verdict != "short" else until
    steps = [Step.of(each, today) for each in counted(projection.schedule, until)]
    if spend:
        name = merchant_of(spend.bill.like) if spend.bill else Quoted(ForecastWords.asked_label())
        steps.append(Step(date=spend.day, merchant=name, amount=spend.amount, direction="out"))
    balance, with_balances = outlook.opening, []
    for step in sorted(steps, key=lambda step: step.date):
        balance += step.change
        with_balances.append(replace(step, leaves=balance))
    working = replace(
        _working(with_balances, until), opening=outlook.opening, days=projection.days(today, until)
    )
    return cover, working, projection.income_relied_on(until)


def _cover(spend: Spend, projection: Projection) -> Cover:
    today = projection.schedule.today
    before = projection.lowest(today, spend.day - timedelta(1)) if spend.day > today else None
    return Cover(
        verdict=projection.verdict(spend.day, spend.bills_until),
        amount=spend.amount,
        date=spend.day,
        merchant=merchant_of(spend.bill.like) if spend.bill else Quoted(""),
        left=projection.on(spend.day),
        lowest_after=projection.lowest(spend.day, spend.bills_until),
        short_before=before if before and before.balance.minor < 0 else None,
    )


def _working(steps: list[Step], until: date) -> Working:
    def total(direction: str) -> Money | None:
        amounts = [step.amount for step in steps if step.direction == direction]
        return sum(amounts[1:], amounts[0]) if amounts else None

    return Working(until=until, bills=total("out"), income=total("in"), steps=steps)


def _held(bill: Expected) -> Step:
    return Step(
        date=bill.like.date, merchant=merchant_of(bill.like), amount=abs(bill.like.amount), direction="out"
    )


def _unscheduled(context: Context, merchant: str, question: Question, outlook: Outlook) -> Unscheduled | None:
    """Says what became of a name that led to no expected payment, so that it is not ignored in silence."""
    if not merchant or outlook.schedule.named(merchant):
        return None
    name = safe_name(context.as_typed(merchant))
    if question.spend:
        return Unscheduled(why="extra", name=name)
    made = (t for t in outlook.history if t.status in ("posted", "pending") and t.kind != "refund")
    latest = next((t for t in made if is_called(merchant, t)), None)
    if latest is None:
        return Unscheduled(why="unknown", name=name)
    has_stopped = latest in outlook.schedule.stopped
    return Unscheduled(
        why="stopped" if has_stopped else "irregular",
        name=name,
        amount=abs(latest.amount),
        paid_on=latest.date,
    )
