"""What a customer should know before they ask anything. No model is involved."""

from datetime import date, timedelta

from paysupport.bank.charges import Series, likely_duplicates, made_good_by, regular_payments
from paysupport.tools.context import Context
from paysupport.tools.forecast_outlook import Outlook, read_outlook
from paysupport.tools.lookup import merchant_of
from paysupport.wording.blocks import Row, button
from paysupport.wording.catalogue import Wording

_RECENT_DAYS = 14  # of a failed payment or a duplicate
_PRICE_RISE_DAYS = 62  # the first two bills at the new price
_AHEAD_DAYS = 30


class AttentionWords(Wording):
    declined = "A payment was declined"
    returned = "A payment was returned"
    payment_out = "{amount} to {merchant} on {date}"
    payment_in = "{amount} from {merchant} on {date}"
    ask_failed = "What happened to the {merchant} payment?"
    duplicate = "You may have been charged twice"
    duplicate_note = "Two payments of {amount} to {merchant}, the latest on {date}"
    ask_duplicate = "Was I charged twice?"
    price_rise = "A price went up"
    price_rise_note = "{merchant} went from {other_amount} to {amount} on {date}"
    ask_price_rise = "Which prices have gone up?"
    shortfall = "You may run short"
    shortfall_note = "About {amount} short on {date}, by an estimate that leaves out everyday spending"
    ask_shortfall = "Will I have enough for my bills?"


def needs_attention(context: Context, account_id: str) -> list[Row]:
    """At most one row of each kind, the most pressing kind first."""
    outlook = read_outlook(context, account_id)
    rows = (find(outlook, context.today) for find in (_failed, _duplicate, _price_rise, _shortfall))
    return [row for row in rows if row]


def _failed(outlook: Outlook, today: date) -> Row | None:
    recent = [t for t in outlook.history if (today - t.date).days <= _RECENT_DAYS]
    failures = (t for t in recent if t.status in ("declined", "returned") and not made_good_by(t, recent))
    if (failed := next(failures, None)) is None:
        return None
    merchant, note = merchant_of(failed), AttentionWords[f"payment_{failed.direction}"]
    return Row(
        name=AttentionWords[failed.status](),
        notes=[note(amount=abs(failed.amount), merchant=merchant, date=failed.date)],
        tone="bad",
        ask=button(AttentionWords.ask_failed(merchant=merchant), "get_payment_status", reference=failed.id),
    )


def _duplicate(outlook: Outlook, today: date) -> Row | None:
    again = next((later for _, later in likely_duplicates(outlook.history)), None)
    if again is None or (today - again.date).days > _RECENT_DAYS:
        return None
    note = AttentionWords.duplicate_note(
        amount=abs(again.amount), merchant=merchant_of(again), date=again.date
    )
    return Row(
        name=AttentionWords.duplicate(),
        notes=[note],
        tone="warning",
        ask=button(AttentionWords.ask_duplicate(), "review_charges", focus="duplicates"),
    )


def _price_rise(outlook: Outlook, today: date) -> Row | None:
    rises = filter(None, map(Series.price_rise, regular_payments(outlook.history)))
    latest = max(rises, key=lambda rise: rise[1].date, default=None)
    if latest is None or (today - latest[1].date).days > _PRICE_RISE_DAYS:
        return None
    before, after = latest
    note = AttentionWords.price_rise_note(
        merchant=merchant_of(after),
        other_amount=abs(before.amount),
        amount=abs(after.amount),
        date=after.date,
    )
    return Row(
        name=AttentionWords.price_rise(),
        notes=[note],
        tone="warning",
        ask=button(AttentionWords.ask_price_rise(), "review_charges", focus="price_rises"),
    )


def _shortfall(outlook: Outlook, today: date) -> Row | None:
    projection = outlook.projection
    short = projection.first_shortfall(today + timedelta(_AHEAD_DAYS)) if projection else None
    if short is None:
        return None
    return Row(
        name=AttentionWords.shortfall(),
        notes=[AttentionWords.shortfall_note(amount=abs(short.balance), date=short.date)],
        tone="bad",
        ask=button(AttentionWords.ask_shortfall(), "get_forecast"),
    )
