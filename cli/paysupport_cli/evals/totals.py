"""The functions with which scenarios state their facts about spending and income."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from paysupport.bank.ledger import Transaction
from paysupport.bank.money import Money
from paysupport_cli.evals.books import Books, merchant_of
from paysupport_cli.evals.expected import CHANGE, NOTHING, day_label
from paysupport_cli.evals.facts import Fact, Figure
from paysupport_cli.evals.labels import CATEGORIES, MERCHANTS, Labels, names_in
from paysupport_cli.evals.spans import names_of, span

_NAMES = {"category": CATEGORIES, "merchant": MERCHANTS}


@dataclass(frozen=True)
class Totals:
    books: Books

    def spent(self, period: str, merchant: str | None = None, **fields: str) -> Fact:
        """`excluding`, among the fields, is categories or merchants as the ledger has them, with commas."""
        return self._asked("out", period, merchant, **fields)

    def received(self, period: str, merchant: str | None = None, **fields: str) -> Fact:
        return self._asked("in", period, merchant, **fields)

    def compared(self, period: str, other: str, **fields: str) -> Fact:
        one, two = self.spent(period, None, **fields), self.spent(other, None, **fields)
        gap = Figure(_usd(_cents(one) - _cents(two)), cue=CHANGE)
        return Fact(figures=[*one.figures, *two.figures], extras=[*one.extras, *two.extras, gap])

    def times(self, period: str, merchant: str) -> Fact:
        count = len(_settled(self.books.find(merchant, period), "out"))
        says = rf"\b{count} (?:\w+ )?(?:times|payments|purchases|transactions|visits|rides|trips)"
        return Fact(extras=self.spent(period, merchant).extras, says={f"{count} times": says})

    def most(self, period: str, aspect: str) -> Fact:
        """The largest `category` or `merchant`, with its total."""
        payments = [p for p in _settled(self.books.find(period=period), "out") if not _is_own_transfer(p)]
        name, cents = _groups(payments, aspect).most_common(1)[0]
        top = Figure(_usd(cents), cue=_NAMES[aspect][name])
        return Fact(figures=[top], extras=self.spent(period).extras)

    def _asked(
        self, direction: str, period: str, merchant: str | None, excluding: str = "", **fields: str
    ) -> Fact:
        """An answer has to give what it set apart, as well as the total of the rest."""
        found = self.books.find(merchant, period, 0, **fields)
        names = {name.strip() for name in excluding.split(",") if name}
        excluded = [p for p in found if names and names & {p.category, merchant_of(p.description)}]
        moved = [p for p in found if _is_own_transfer(p) and p not in excluded and not (merchant or fields)]
        fact = self._total(direction, period, [p for p in found if p not in excluded + moved], bool(names))
        apart = [
            Figure(_usd(cents), cue=cue)
            for payments, cue in ((excluded, "left out|leaves out|exclud"), (moved, "own accounts|transfer"))
            if (cents := _sum(_settled(payments, direction)))
        ]
        return replace(fact, figures=[*fact.figures, *apart], extras=[*fact.extras, *apart])

    def _total(self, direction: str, period: str, found: Sequence[Transaction], excludes: bool) -> Fact:
        payments, today = _settled(found, direction), self.books.today
        cents = _sum(payments)
        labels: Labels = {
            "flow": {direction},
            "measure": set(),
            "period": names_of(period, today),
            "day": set(map(day_label, span(period, today))),
        }
        total = Figure(
            _usd(cents), labels if excludes else labels | _shared(payments)
        )  # it names what it excludes
        pending = [p for p in found if p.status == "pending" and p.direction == direction]
        refunds = _sum([p for p in found if p.kind == "refund"])
        extras = [
            total,
            Figure(_usd(_sum(pending)), cue="pending"),
            Figure(_usd(refunds), cue="refund"),
            Figure(_usd(cents - refunds), cue="refund|net|bring"),
            Figure(
                _usd(_sum(_settled(self.books.find(period=period, category=""), direction))),
                cue="no categ|uncateg",
            ),
            *(replace(part, labels=labels) for part in _parts(payments)),
        ]
        if not payments:
            return Fact(extras=[replace(total, labels={}), *extras], says=NOTHING)
        mean = cents // len(payments)
        return Fact(
            figures=[total], extras=[*extras, *(Figure(_usd(mean + up), cue="averag") for up in (0, 1))]
        )


def _settled(payments: Sequence[Transaction], direction: str) -> list[Transaction]:
    """A refund is the customer's own money coming back, and so is no income."""
    booked = [p for p in payments if p.status in ("posted", "refunded") and p.kind != "refund"]
    return [p for p in booked if p.direction == direction]


def _is_own_transfer(payment: Transaction) -> bool:
    return payment.between_own_accounts or "Own transfer" in names_in(payment.description, MERCHANTS)


def _parts(payments: Sequence[Transaction]) -> Iterator[Figure]:
    """A total's breakdown, and what is left of it after its largest parts."""
    by_kind = Counter[str]()
    for payment in payments:
        by_kind[payment.kind] += abs(payment.amount.minor)
    yield from (Figure(_usd(cents), cue=kind.replace("_", " ")) for kind, cents in by_kind.items())
    for aspect, patterns in _NAMES.items():
        groups = _groups(payments, aspect)
        yield from (Figure(_usd(cents), cue=patterns[name]) for name, cents in groups.items() if name)
        for shown in accumulate(cents for _, cents in groups.most_common()):
            yield Figure(_usd(groups.total() - shown), cue=r"else|other|rest\b")


def _shared(payments: Sequence[Transaction]) -> Labels:
    """A total belongs to a merchant or a category only if all of its payments do."""
    labels = {
        aspect: set(groups) if len(groups := _groups(payments, aspect)) == 1 else set() for aspect in _NAMES
    }
    if labels["merchant"]:
        labels["category"] |= names_in(payments[0].description, CATEGORIES)
    return labels


def _groups(payments: Sequence[Transaction], aspect: str) -> Counter[str]:
    groups = Counter[str]()
    for payment in payments:
        name = payment.category if aspect == "category" else merchant_of(payment.description)
        groups[name] += abs(payment.amount.minor)
    return groups


def _sum(payments: Sequence[Transaction]) -> int:
    return sum(abs(payment.amount.minor) for payment in payments)


def _cents(total: Fact) -> int:
    return sum(figure.amount.minor for figure in total.figures if not figure.cue)


def _usd(cents: int) -> Money:
    return Money(cents, "USD")
