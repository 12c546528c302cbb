"""Decides whether the evidence vouches for a figure. Whatever no rule explains is refused."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from paysupport.agent.results import Result
from paysupport.bank.words import word_set
from paysupport.prose.figures.evidence import Evidence, models_own
from paysupport.prose.figures.finding import NO_WAIT, Amount, Clock, Day, Figure, Length, find
from paysupport.prose.figures.tense import is_promise, words_in
from paysupport.prose.figures.vocabulary import CURRENCY_NAMES, SHARED_NAMES

_REASONS_MAX = 8  # enough for a rewrite, and it bounds the audit record
_QUOTED_CHARS = 60
_COURTESY = word_set("help assist call contact else report tell speak")
_OWN_LISTS = (" things", " options", " ways", " steps")
_COUNTS_ONE = ("only", "just", "exactly", "have", "had", "found", "is", "was", "there's", "made")


def unsupported(draft: str, results: Sequence[Result], *, known: Sequence[str], today: date) -> list[str]:
    """A reason for each figure in the draft that neither the results nor the `known` texts supply."""
    return unsupported_in(models_own(draft, results), results, known=known, today=today)


def unsupported_in(
    sentences: Sequence[str], results: Sequence[Result], *, known: Sequence[str], today: date
) -> list[str]:
    if not any(map(find, sentences)):
        return []
    evidence = Evidence(results, known)
    reasons = {
        _reason(figure, sentence): None
        for sentence in sentences
        for figure in find(sentence)
        if not _Reading(sentence, evidence, today).supports(figure)
    }
    return list(reasons)[:_REASONS_MAX]


def _reason(figure: Figure, sentence: str) -> str:
    written = sentence[figure.start : figure.end][:_QUOTED_CHARS]
    return f'The {figure.kind} "{written}" is not in this turn\'s results.'


class _Reading:
    """One sentence against the evidence."""

    def __init__(self, sentence: str, evidence: Evidence, today: date) -> None:
        self.sentence = sentence
        self.evidence = evidence
        self.values = evidence.values
        self.today = today

    def supports(self, figure: Figure) -> bool:
        value = figure.value
        match figure.kind:
            case "amount":
                return self._amount(value) or self._is_rate(figure)
            case "date" | "month":
                return self._date(value)
            case "time":
                return any(_same_time(value, known) for known in self.values["time"])
            case "duration" | "period":
                return self._length(figure)
            case "weekday":
                return self._weekday(figure)
            case "relative date":
                return self._relative(figure)
            case "number":
                return self._number(figure)
            case _:
                return value in self.values[figure.kind]

    def _is_courtesy(self) -> bool:
        """As in "How can I help today?" and "Call us immediately"."""
        return self.sentence.endswith("?") or not _COURTESY.isdisjoint(words_in(self.sentence))

    def _promises(self, figure: Figure) -> bool:
        looks_back = (
            self.sentence[figure.start :].lower().startswith(("last", "yesterday", "past", "previous"))
        )
        return not looks_back and is_promise(self.sentence, figure.start)

    def _follows(self, figure: Figure, words: tuple[str, ...]) -> bool:
        return any(word in words for word in self.sentence[: figure.start].lower().split()[-1:])

    def _amount(self, amount: Amount) -> bool:
        held = {_code(known.currency) for known in self.values["amount"]}
        # "$" means US dollars wherever the results hold any.
        currency = next(
            (c for c in SHARED_NAMES.get(amount.currency, "").split() if c in held), amount.currency
        )
        return any(k.size == amount.size and _code(k.currency) == currency for k in self.values["amount"])

    def _is_rate(self, figure: Figure) -> bool:
        """As in "1.086 dollars per euro"."""
        per_currency = words_in(self.sentence[figure.end :])[:2]
        is_per = per_currency[:1] == ["per"] and per_currency[-1] in CURRENCY_NAMES
        return is_per and figure.value.size in self.values["number"]

    def _date(self, day: Day) -> bool:
        known = self.values["date"] | self.values["month"]
        return any(
            all(part is None or part == other for part, other in zip(day, _with_weekday(each), strict=True))
            for each in known
        )

    def _length(self, figure: Figure) -> bool:
        """A range vouches for itself and its upper end. A period searched is no promise of a wait."""
        length: Length = figure.value
        if length == NO_WAIT and self._is_courtesy():
            return True
        if self._follows(figure, ("in",)) and any(
            length == _until(day, self.today) for day in self.evidence.due
        ):
            return True
        known = self.values[figure.kind]
        if figure.kind == "period" or not self._promises(figure):
            known = self.values["duration"] | self.values["period"]
        if figure.kind == "period" and length.most is None:
            return True  # "the last few days" commits to nothing
        return any(length in (each, each._replace(least=each.most)) for each in known)

    def _dates(self, figure: Figure, *, periods: bool = False) -> set[date]:
        """The evidenced dates, or for a promise those that lie ahead."""
        days = self.evidence.days
        if periods or self._follows(figure, ("to", "through", "until", "since", "from")):
            days = {day for each in self.values["date"] if (day := each.whole())}
        if self._promises(figure):
            return {day for day in days if day > self.today} | (self.evidence.due & {self.today})
        return days

    def _weekday(self, figure: Figure) -> bool:
        weekday, which = figure.value
        # A policy's "Monday to Friday" is about every week, and so promises no particular day.
        if figure.value in self.values["weekday"] and not self._follows(figure, ("by",)):
            return True
        first, last = {None: (-7, 7), -1: (-13, -1), 0: (-6, 7), 1: (1, 13)}[which]
        return any(
            day.weekday() == weekday and first <= (day - self.today).days <= last
            for day in self._dates(figure)
        )

    def _relative(self, figure: Figure) -> bool:
        offset, unit = figure.value
        wording = self.sentence[figure.start : figure.end].lower()
        if not self._promises(figure) and offset <= 0:
            states_a_sum = any(other.kind == "amount" for other in find(self.sentence))
            in_passing = not states_a_sum and (unit != "day" or self._is_courtesy())
            if in_passing or "same" in wording:
                return True
        general = unit == "business day" or "same" in wording or "next day" in wording
        if figure.value in self.values["relative date"] and (general or not self._promises(figure)):
            return True
        days = self._dates(figure, periods=unit != "day")
        return any(_periods_apart(self.today, day, unit) == offset for day in days)

    def _number(self, figure: Figure) -> bool:
        number, text = figure.value, self.sentence[figure.start : figure.end].lower()
        if text == "one" and not self._follows(figure, _COUNTS_ONE):
            return True  # "the second one", "one of them"
        if number <= 5 and self.sentence[figure.end :].startswith(_OWN_LISTS):
            return True
        if number in self.values["number"] or number in self.evidence.counts(self.sentence):
            return True
        if self._follows(figure, ("top", "first")) and number <= self.evidence.longest_list:
            return True
        if text.isdigit() and any(day.year == number for day in self.values["date"]):
            return True
        # Written as money is, it may be an amount that lacks its currency; "12 payments" is not $12.
        as_money = "." in text or "," in text or number >= 100
        return as_money and any(known.size == number for known in self.values["amount"])


def _code(currency: str) -> str:
    """In code's own text, "$" is the US dollar."""
    return SHARED_NAMES.get(currency, currency).split()[0]


def _with_weekday(day: Day) -> tuple[Any, ...]:
    whole = day.whole() if day.weekday is None else None
    return day._replace(weekday=whole.weekday()) if whole else day


def _until(day: date, today: date) -> Length:
    minutes = (day - today) // timedelta(minutes=1)
    return Length(minutes, minutes, "minute")


def _same_time(drafted: Clock, known: Clock) -> bool:
    return bool(drafted.minutes & known.minutes) and (not drafted.zone or known.zone in (None, drafted.zone))


def _periods_apart(today: date, day: date, unit: str) -> int | None:
    match unit:
        case "day":
            return (day - today).days
        case "business day":  # holidays are the results' business: a date that they give is taken as it is
            between = (today + timedelta(days=count + 1) for count in range(min((day - today).days, 9)))
            return sum(each.weekday() < 5 for each in between) if day >= today else None
        case "week":
            return ((day - today).days + today.weekday()) // 7
        case "month":
            return (day.year - today.year) * 12 + day.month - today.month
        case _:
            return day.year - today.year
