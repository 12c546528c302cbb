"""The days on which a regular payment falls, learned from those on which it fell."""

from calendar import monthrange
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from paysupport.bank.calendar import BankCalendar
from paysupport.bank.periods import add_months
from paysupport.bank.rhythms import Cadence

_BEATS_COMPARED = 30  # far enough back to meet a holiday
_FADING = 0.8  # the weight of a payment against the one after it, so that a new day soon wins


@dataclass(frozen=True)
class Timetable:
    cadence: Cadence
    calendar: BankCalendar
    latest: date  # when the latest payment was due
    day_of_month: int  # later than that of `latest` if its month was too short
    shift: int  # from a day when the bank is closed: -1 to the business day before, 1 to the one after

    def day(self, beats: int) -> date:
        """That many payments after the latest."""
        day = add_months(self.latest, beats * self.cadence.months) + timedelta(beats * self.cadence.days)
        if self.cadence.months:
            day = day.replace(day=min(self.day_of_month, _days_in_month(day)))
        while self.shift and not self.calendar.is_business_day(day):
            day += timedelta(self.shift)
        return day


def timetable_of(cadence: Cadence, days: Sequence[date], calendar: BankCalendar) -> Timetable:
    """The plainest one that best explains `days`, which are oldest first."""
    seen = set(days)

    def fit(timetable: Timetable) -> float:
        return sum(_FADING**back for back in range(_BEATS_COMPARED) if timetable.day(-back) in seen)

    return max(_candidates(cadence, days[-1], calendar), key=fit)


def _candidates(cadence: Cadence, paid_on: date, calendar: BankCalendar) -> Iterator[Timetable]:
    reach = 3 if cadence.days else 5
    for shift in (0, -1, 1):
        for offset in sorted(range(-reach, reach + 1), key=abs):
            due = paid_on + timedelta(offset)
            for day_of_month in range(due.day, 32) if due.day == _days_in_month(due) else [due.day]:
                yield Timetable(cadence, calendar, due, day_of_month, shift)


def _days_in_month(day: date) -> int:
    return monthrange(day.year, day.month)[1]
