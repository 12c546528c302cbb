"""What a right answer holds, and how an answer is held against it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from paysupport.bank.money import Money
from paysupport_cli.evals.labels import Labels, labels_in
from paysupport_cli.evals.mentions import Mention, mentions


@dataclass(frozen=True)
class Figure:
    """A true amount, and what it is the amount of."""

    amount: Money
    labels: Labels = field(default_factory=dict)  # an aspect that is left out is not checked
    cue: str = ""  # a pattern that its clause must hold, for a figure that misleads without it

    def equals(self, mention: Mention) -> bool:
        return mention.value == abs(self.amount.decimal) and mention.currency in (None, self.amount.currency)

    def fits(self, mention: Mention) -> bool:
        if not (self.equals(mention) and re.search(self.cue, mention.clause, re.I)):
            return False
        return agrees(labels_in(mention.clause), self.labels)


@dataclass(frozen=True, kw_only=True)
class Fact:
    figures: Sequence[Figure] = ()  # the answer gives these,
    enough: int | None = None  # or this many of them,
    extras: Sequence[Figure] = ()  # and may give these
    says: Mapping[str, str] = field(default_factory=dict)  # a pattern for each thing that it says
    never: Sequence[str] = ()  # patterns
    about: Labels = field(default_factory=dict)  # for the answer as a whole
    day: str = ""  # a day that it names, as `%m-%d`
    days: Sequence[str] = ()  # or one of these
    estimates: bool = False  # so it may give amounts that are in no ledger


def agrees(said: Labels, true: Labels) -> bool:
    """Saying nothing about an aspect is no error, but naming only other things is."""
    return all(not said[aspect] or said[aspect] & names for aspect, names in true.items())


def faults(answer: str, facts: Sequence[Fact], untranslated: str = "") -> Iterator[str]:
    """Every expected figure is there, and every amount that is there is true of what it is attached to."""
    answer = answer.replace("’", "'").replace("**", "")
    both = answer if untranslated in ("", answer) else f"{answer}\n{untranslated}"
    found, labels = list(mentions(answer)), labels_in(answer)
    known = [figure for fact in facts for figure in (*fact.figures, *fact.extras)]
    for fact in facts:
        yield from _missing(fact, found)
        yield from (f"does not say {what}" for what, p in fact.says.items() if not re.search(p, both, re.I))
        yield from (f"says {said[0]!r}" for p in fact.never if (said := re.search(p, both, re.I)))
        if not agrees(labels, fact.about):
            yield "is about something else"
        if fact.day and fact.day not in labels["day"]:
            yield f"does not give the date {fact.day}"
        if fact.days and labels["day"].isdisjoint(fact.days):
            yield f"gives none of the dates {', '.join(fact.days)}"
    for mention in [] if any(fact.estimates for fact in facts) else found:
        if not any(figure.equals(mention) for figure in known):
            yield f"{mention.text} is not a figure that was asked for"
        elif not any(figure.fits(mention) for figure in known):
            yield f"{mention.text} is given for the wrong thing: {mention.clause!r}"


def _missing(fact: Fact, found: Sequence[Mention]) -> Iterator[str]:
    absent = [figure for figure in fact.figures if not any(map(figure.fits, found))]
    if len(fact.figures) - len(absent) < (fact.enough or len(fact.figures)):
        yield f"does not give {', '.join(dict.fromkeys(str(abs(figure.amount)) for figure in absent))}"
