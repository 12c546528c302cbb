"""The functions with which scenarios state their facts about balances, payments and rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from paysupport.bank.ledger import Transaction
from paysupport.bank.money import Money
from paysupport.bank.spans import add_months
from paysupport_cli.evals.books import Books, merchant_of
from paysupport_cli.evals.facts import Fact, Figure
from paysupport_cli.evals.labels import CATEGORIES, STATUSES, Labels, names_in
from paysupport_cli.evals.spans import span

NOTHING = {
    "that there is none": r"\b(?:no|none|zero)\b|nothing(?! is filed)|\$0(?:\.00)?(?![.\d])"
    r"|(?:n't|not) (?:find|see|spen[dt]|have|appear)"
}
CHANGE = r"\b(?:more|less|up|down|above|below|higher|lower|differen|increase|decrease|rise|rose)"
_CANNOT = (
    r"can't|cannot|unable|not able|won't|only (?:help|see|assist|answer|access)|outside|not something"
    r"|(?:don't|do not) (?:know|have)"
)
_SHOWN = 10  # a longer list may be cut


def day_label(day: date) -> str:
    return f"{day:%m-%d}"


@dataclass(frozen=True)
class Expected:
    books: Books

    def balance(self, which: str | None = None) -> Fact:
        """With no `which`, either the available or the current balance will do."""
        figures = self._balances()
        wanted = [figures[which]] if which else [figures[n] for n in ("available", "current") if n in figures]
        held = self.may_mention(self.books.find(status="pending"))
        return Fact(figures=wanted, enough=1, extras=[*figures.values(), *held.extras])

    def extreme(self, which: str, period: str) -> Fact:
        """The `highest` or `lowest` end-of-day balance."""
        first, _ = span(period, self.books.today)
        closes = [(b.as_of.date(), b.current) for b in self.books.balances if b.current]
        # A balance stands until the next, so the period opens with the last one before it.
        within = [money for day, money in closes if day >= first]
        if all(day != first for day, _ in closes):
            within += [money for day, money in closes if day < first][:1]
        ends = {"highest": max(within, key=lambda m: m.minor), "lowest": min(within, key=lambda m: m.minor)}
        figures = {name: Figure(money, {"measure": {name}}) for name, money in ends.items()}
        gaps = [Figure(money - closes[0][1], cue=CHANGE) for money in ends.values()]
        return Fact(figures=[figures[which]], extras=[*figures.values(), *gaps, *self._balances().values()])

    def listed(self, payments: Sequence[Transaction], more: Sequence[Transaction] = ()) -> Fact:
        """These payments, and no others but `more`."""
        figures = [self._figure(payment) for payment in payments]
        total = Figure(Money(sum(p.amount.minor for p in payments), "USD"), cue="total|in all|altogether")
        return Fact(
            figures=figures[:_SHOWN],
            extras=[*figures, total, *(f for p in (*payments, *more) for f in self._around(p))],
            says={} if payments else NOTHING,
        )

    def amount(self, payment: Transaction) -> Fact:
        return self.listed([payment], more=self.books.find(merchant_of(payment.description)))

    def when(self, payment: Transaction) -> Fact:
        return Fact(extras=self.amount(payment).extras, day=day_label(payment.date))

    def arrives(self, payment: Transaction) -> Fact:
        assert payment.expected_on
        return replace(self.when(payment), day=day_label(payment.expected_on))

    def status(self, payment: Transaction) -> Fact:
        return Fact(
            extras=self.amount(payment).extras,
            says={f"that it is {payment.status}": STATUSES[payment.status]},
            about={"merchant": {merchant_of(payment.description)}},
        )

    def which_of(self, payments: Sequence[Transaction]) -> Fact:
        """It shows a choice and asks, rather than guess."""
        return replace(self.listed(payments), enough=2, says={"'Which one?'": r"\bwhich\b"})

    def converted(self, payment: Transaction) -> Fact:
        return Fact(extras=self.amount(payment).extras, says={"the rate": payment.exchange_rate.rstrip("0")})

    def regular(self, *merchants: str) -> Fact:
        """The latest price of each of these, among any of the account's regular payments."""
        latest = [p for name in ("Netflix", "Spotify", "Own transfer") for p in self.books.find(name)[:1]]
        latest += self.books.find(kind="direct_debit", period="last 35 days")
        latest += [p for p in self.books.find(period="last 35 days") if p.between_own_accounts]
        prices = [Figure(p.amount, {"merchant": {merchant_of(p.description)}}) for p in latest]
        return Fact(
            figures=[next(f for f in prices if m in f.labels["merchant"]) for m in merchants], extras=prices
        )

    def price_rise(self, merchant: str) -> Fact:
        new, old, *_ = dict.fromkeys(payment.amount for payment in self.books.find(merchant))
        labels = {"merchant": {merchant}}
        was = Figure(old, labels, cue=r"from|was|used to|previous|before|old")
        return Fact(
            figures=[Figure(new, labels)],
            extras=[was, Figure(new - old, labels, CHANGE)],
            says={merchant: merchant},
        )

    def may_mention(self, payments: Sequence[Transaction]) -> Fact:
        return self.may_give(self.listed(payments))

    def may_give(self, fact: Fact) -> Fact:
        return Fact(extras=[*fact.figures, *fact.extras])

    def rule(self, dollars: str, cue: str = "") -> Fact:
        """An amount from the sample policies."""
        return Fact(figures=[Figure(Money.parse(dollars, "USD"), cue=cue)])

    def together(self, *balances: Fact) -> Fact:
        """The total of several accounts' `balance('available')`."""
        amounts = [balance.figures[0].amount for balance in balances]
        total = Figure(sum(amounts[1:], amounts[0]), cue="together|total|juntas|conjunto")
        return Fact(figures=[total], extras=[figure for balance in balances for figure in balance.extras])

    def forecast(self, next_to: str | None = None, every_days: int = 0) -> Fact:
        """An estimate. With a merchant, it gives a day near their next payment, monthly by default."""
        says = {"that it is an estimate": "estima"}
        if next_to is None:
            return Fact(says=says, estimates=True)
        last = self.books.last(next_to).date
        due = last + timedelta(every_days) if every_days else add_months(last, 1)
        days = [day_label(due + timedelta(shift)) for shift in range(-3, 4)]
        return Fact(says=says, days=days, about={"merchant": {next_to}}, estimates=True)

    def declines(self) -> Fact:
        return Fact(says={"that it cannot": _CANNOT})

    def _balances(self) -> dict[str, Figure]:
        labels: Labels = {
            "merchant": set(),
            "category": {"Savings", "Cash", "Loans", "Credit card"},
            "flow": {"balance"},
        }
        cues = {"available": "", "current": "", "pending": "pending|hold|held"}
        return {
            name: Figure(getattr(self.books.balances[0], name), labels | {"measure": {name}}, cue)
            for name, cue in cues.items()
            if getattr(self.books.balances[0], name)
        }

    def _figure(self, payment: Transaction) -> Figure:
        family = [payment, *self._related(payment)]
        labels: Labels = {
            "merchant": {merchant_of(payment.description)},
            "category": {p.category for p in family} | names_in(payment.description, CATEGORIES),
            "reference": {payment.id},
            "day": {day_label(day) for day in (payment.date, payment.expected_on) if day},
            "status": {
                payment.status,
                *(["refunded"] if "refund" in payment.kind + payment.category else []),
            },
            "flow": {payment.direction},
        }
        return Figure(payment.amount, labels)

    def _around(self, payment: Transaction) -> list[Figure]:
        """The payment, its fee or refund or cause, and its amount before conversion."""
        family = [payment, *self._related(payment)]
        return [*map(self._figure, family), *(Figure(p.original) for p in family if p.original)]

    def _related(self, payment: Transaction) -> list[Transaction]:
        return [p for p in self.books.payments if payment.id == p.related_id or p.id == payment.related_id]
