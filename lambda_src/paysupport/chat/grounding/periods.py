"""Whether the conversation gives ground for a period, and which periods a call has left out."""

from collections.abc import Sequence
from datetime import date

from paysupport.bank.periods import PREVIOUS, Period, name_of, period_before
from paysupport.chat.grounding.period_reading import Named, Reading, parsed, same_days, speaks_of_time
from paysupport.tools.context import Context
from paysupport.tools.reading import resolve_period
from paysupport.wording.spelling import spell_date


def grounded_period(
    value: str, typed: Sequence[str], shown: str, context: Context, may_refuse: bool = False
) -> str | None:
    """Where the model's is not the one period that the message names, that one takes its place."""
    readings = [Reading(message, context.today) for message in typed]
    now, asked = readings[0], parsed(value, context.today)
    if now.previous and (meant := _beside_previous(value, readings)):
        return meant
    if PREVIOUS.fullmatch(value.strip()) and not (asked and now.names(asked)):
        return now.certain[-1].text if now.certain else _plain(value)
    if asked and now.names(asked):
        return _plain(value)
    if asked and (whole := now.misread_as(asked)):
        return whole.text
    if asked and (_is_carried_on(asked, readings) or _is_pieced_together(asked, readings)):
        return _plain(value)
    if now.needs_interpreting or (not now.certain and any(each.needs_interpreting for each in readings)):
        if not asked and may_refuse:
            resolve_period(context, value)  # refuses it, and lists the forms
        return _plain(value) if asked else None
    if len(now.certain) == 1:
        return now.certain[0].text
    if asked and (whole := next(filter(None, (each.misread_as(asked) for each in readings[1:])), None)):
        return whole.text
    is_no_filter = asked and asked.start is None and asked.end == context.today
    is_a_day_shown = (
        asked and asked.days == 1 and asked.end != context.today and spell_date(asked.end) in shown
    )
    return _plain(value) if is_no_filter or is_a_day_shown else None


def only_period(message: str, today: date) -> str | None:
    """Other than today, which a message names beside whatever else it asks."""
    reading = Reading(message, today)
    is_plain = len(reading.certain) == 1 and not reading.needs_interpreting
    return reading.certain[0].text if is_plain and reading.certain[0].period.first != today else None


def periods_left_out(message: str, used: Sequence[str], today: date) -> list[str]:
    """The phrases that plainly name a period, today included, for which none of `used` stands."""
    reading = Reading(message, today)
    periods = [period for name in used if (period := parsed(name, today))]
    return [named.text for named in reading.certain if not _is_covered(named, reading, periods)]


def is_of_time(word: str, today: date) -> bool:
    return bool(parsed(word, today)) or speaks_of_time(word.lower())


def _is_covered(named: Named, reading: Reading, used: Sequence[Period]) -> bool:
    if any(named.may_mean(period) or named.recurs_as(period) for period in used):
        return True
    # "October and November" may be taken as one period, and "from October to November" as two.
    all_named = [each.period for each in reading.certain]
    return bool(used) and _ends(used) == _ends(all_named) and 1 in (len(used), len(all_named))


def _ends(periods: Sequence[Period]) -> tuple[date, date]:
    return min(period.first for period in periods), max(period.end for period in periods)


def _beside_previous(value: str, readings: Sequence[Reading]) -> str | None:
    """Where the message says "the previous month", which is the one before the period under discussion."""
    now, asked = readings[0], parsed(value, readings[0].today)
    discussed = now.certain[0].text if now.certain else _discussed(readings[1:])
    before = _before(discussed, now)
    if not now.compares:
        return before if PREVIOUS.fullmatch(value.strip()) or not now.certain else None
    if PREVIOUS.fullmatch(value.strip()):
        return now.previous
    # The tool reads the same period twice as that period against the one before it.
    is_either = asked and any(same_days(asked, parsed(name or "", now.today)) for name in (discussed, before))
    is_fresh = any(each.certain or each.previous for each in readings[1:2]) or now.certain
    return discussed if before and is_fresh and not is_either else None


def _discussed(readings: Sequence[Reading]) -> str | None:
    """The period of the latest message that names one. `readings` is newest first."""
    discussed = None
    for reading in reversed(readings):
        if reading.certain and not (discussed and reading.compares and len(reading.certain) == 1):
            discussed = reading.certain[0].text
        elif reading.previous and not reading.compares:
            discussed = _before(discussed or "today", reading)
    return discussed


def _before(name: str | None, reading: Reading) -> str | None:
    try:
        return name_of(period_before(name or "", reading.today, reading.previous))
    except ValueError:
        return None


def _is_carried_on(asked: Period, readings: Sequence[Reading]) -> bool:
    """An earlier message's period holds until a message names another, unless it is to compare the two."""
    now = readings[0]
    is_replaced = any(each.period.first != now.today for each in now.certain)
    if is_replaced and not any(each.compares for each in readings[:2]):
        return False
    discussed = parsed(_discussed(readings[1:]) or "", now.today)
    return same_days(asked, discussed) or any(each.names(asked) for each in readings[1:])


def _is_pieced_together(asked: Period, readings: Sequence[Reading]) -> bool:
    """From "October and November" in one message, or from "the 5th" after a question about October."""
    now = readings[0]
    if len(now.certain) > 1:
        return any(each.overlaps(asked) for each in now.certain)
    earlier = [each.period for reading in readings[1:] for each in reading.certain]
    months = {(day.year, day.month) for period in earlier for day in (period.first, period.end)}
    is_within = any(asked.first in period and asked.end in period for period in earlier)
    return (is_within or (asked.end.year, asked.end.month) in months) and any(
        each.recurs_as(asked) for each in [*now.certain, *now.doubtful]
    )


def _plain(period: str) -> str:
    """It has parsed, so it holds only the words of periods."""
    return " ".join(period.lower().split())
