"""The result of `summarize_spending`, and its facts."""

from collections.abc import Sequence
from datetime import date
from typing import Any, Literal

from msgspec import Struct, field

from paysupport.agent.results import FactSheet, Quoted
from paysupport.bank.ledger import Direction
from paysupport.bank.money import Money
from paysupport.bank.periods import Period
from paysupport.tools.spending_words import SpendingWords
from paysupport.tools.wording import ReadingWords, partial_note, sentences
from paysupport.wording.blocks import Button, Row, button
from paysupport.wording.facts import Fact, card
from paysupport.wording.spelling import SpellingWords, capitalised, spell_all, spell_percent

GroupBy = Literal["category", "merchant", "kind"]


class Group(Struct, frozen=True, kw_only=True):
    name: Quoted
    total: Money
    count: int
    share_percent: int


class Comparison(Struct, frozen=True, kw_only=True):
    total: Money  # of the other period
    count: int
    change: Literal["more", "less", "same"]
    difference: Money
    change_percent: int | None
    excluded: Money | None = None
    own_transfers: Money | None = None


class Total(Struct, frozen=True, kw_only=True):
    """One currency."""

    total: Money
    count: int
    average: Money | None
    pending: Money | None  # not in `total`
    refunds: Money | None  # not taken off `total`
    after_refunds: Money | None
    uncategorized: Money | None  # in `total`; or, when that is of one category, beside it
    excluded: Money | None = None  # not in `total`, as the customer asked
    own_transfers: Money | None = None  # not in `total`: between the customer's own accounts
    groups: list[Group]
    comparison: Comparison | None


class SpendingSummary(FactSheet, kw_only=True):
    direction: Direction
    category: Quoted
    categories_counted: list[Quoted] | None = None
    merchant: Quoted
    excluding: list[Quoted] | None = None
    nothing_to_exclude: list[Quoted] | None = None  # names to leave out that matched nothing
    unknown_category: bool
    period: Period
    compared_with: Period | None
    not_compared_with: Period | None  # asked for, but one of the two periods is not known whole
    nothing_before: bool | None = None  # a comparison was asked for, but the period has no start
    records_start: date | None  # set when that is after either period's start
    group_by: GroupBy
    totals: list[Total]
    more_currencies: bool
    read_back_to: date | None
    filters: dict[str, str] = field(default_factory=dict)  # the arguments that give this total again

    def facts(self) -> list[Fact]:
        if self.records_start and self.records_start > self.period.end:
            return [Fact(sentences(self._word("before_records"), self._records()))]
        if self.unknown_category:
            unknown = SpendingWords.unknown_category(category=self.category)
            return [Fact(unknown, caveats=[partial_note(self.read_back_to)])]
        if not self.totals:
            period, other = self.period.spelled(), self.compared_with
            periods = SpellingWords.either(first=period, second=other.spelled()) if other else period
            hint = self.merchant and SpendingWords.another_name()
            return [Fact(self._word("none", period=periods), caveats=[*self._caveats(), hint])]
        # Every currency is in the one fact, or choosing one would pass it off as the whole.
        facts = [Fact(sentences(*map(self._tell, self.totals)), caveats=self._caveats())]
        if any(total.refunds for total in self.totals):
            facts.append(self._refunds())
        return facts + [self._breakdown(total) for total in self.totals if len(total.groups) > 1]

    def explain(self) -> str:
        return self._word("explanation")

    def suggestions(self) -> list[Button]:
        if not any(total.count for total in self.totals):
            return []
        asked, offered = self.filters, []
        if self.period.start and not (self.compared_with or self.records_start or self.read_back_to):
            offered += [
                button(SpendingWords.ask_compare(), "summarize_spending", **asked, compare_to="previous")
            ]
        if "category" not in asked:  # a list takes one name, and this total has two
            offered += [button(SpendingWords.ask_payments(), "list_transactions", **asked)]
        if "merchant" not in asked and any(total.count > 1 for total in self.totals):
            other = "merchant" if self.group_by == "category" else "category"
            label = SpendingWords[f"ask_by_{other}"]()
            offered += [button(label, "summarize_spending", **asked, group_by=other)]
        return offered

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in super().as_json().items() if name != "filters"}

    def _word(self, name: str, **values: object) -> str:
        return SpendingWords[f"{name}_{self.direction}"](**self._subject() | values)

    def _subject(self) -> dict[str, object]:
        return {"about": self._about(), "period": self.period.spelled()}

    def _about(self) -> str:
        category = spell_all(self.categories_counted or []) or self.category
        # A name that matched nothing may be no merchant's at all, as with "electricity".
        merchant = SpendingWords[f"merchant_{self.direction}" if self.totals else "merchant_unmatched"]
        return sentences(
            category and SpendingWords[f"category_{self.direction}"](category=category),
            self.merchant and merchant(merchant=self.merchant),
            SpendingWords.excluding(name=spell_all(self.excluding)) if self.excluding else "",
        )

    def _tell(self, total: Total) -> str:
        is_partial = self.read_back_to and self.read_back_to in self.period
        amount = SpendingWords.at_least(amount=total.total) if is_partial else total.total
        spent = self._word("total", amount=amount, count=total.count, average=total.average)
        headline = spent if total.count else SpendingWords.none_completed(**self._subject())
        return sentences(headline, self._compare(total.comparison))

    def _compare(self, comparison: Comparison | None) -> str:
        if comparison is None or self.compared_with is None:
            return ""
        return (SpendingWords[comparison.change] if comparison.count else SpendingWords.none_to_compare)(
            difference=comparison.difference,
            share=spell_percent(comparison.change_percent),
            amount=comparison.total,
            period=self.compared_with.spelled(),
        )

    def _refunds(self) -> Fact:
        amount, net = spell_all(t.refunds for t in self.totals if t.refunds), self.totals[0].after_refunds
        brief = (
            SpendingWords.refunds_net_brief if net and len(self.totals) == 1 else SpendingWords.refunds_brief
        )
        return Fact(
            SpendingWords.refunds(amount=amount, **self._subject()),
            brief=brief(amount=amount, other_amount=net) if any(t.count for t in self.totals) else "",
            caveats=self._caveats(),
        )

    def _breakdown(self, total: Total) -> Fact:
        grouping = SpendingWords[f"by_{self.group_by}"]()
        rows = [
            Row(name=str(g.name), value=str(g.total), share_percent=g.share_percent) for g in total.groups
        ]
        others = spell_all(other.total for other in self.totals if other is not total and other.count)
        return Fact(
            self._word("breakdown", grouping=grouping),
            brief=capitalised(SpendingWords.breakdown_brief(grouping=grouping)),
            lines=[SpendingWords.group(name=g.name, amount=g.total, share=_share(g)) for g in total.groups],
            caveats=[others and SpendingWords.one_currency(amount=others), *self._caveats()],
            card=card(
                "breakdown",
                title=SpendingWords[f"title_{self.direction}_label"](grouping=grouping),
                badge=SpendingWords.partial_label() if self.read_back_to else "",
                figure=str(total.total),
                caption=capitalised(sentences(self._about(), self.period.label)),
                rows=rows,
            ),
            card_says_text=True,
        )

    def _caveats(self) -> list[str]:
        missed = spell_all(
            total.uncategorized for total in self.totals if total.uncategorized and self.category
        )
        pending = spell_all(total.pending for total in self.totals if total.pending)
        comparisons = [total.comparison for total in self.totals if total.comparison]
        unmatched = self.nothing_to_exclude or []
        return [
            *self._set_apart(self.totals, self.period),
            *(self._set_apart(comparisons, self.compared_with) if self.compared_with else []),
            *(SpendingWords.nothing_excluded(name=name, period=self.period.label) for name in unmatched),
            missed and SpendingWords.maybe_missed(amount=missed),
            pending and SpendingWords.pending(amount=pending),
            SpendingWords.other_currencies() if self.more_currencies else "",
            self._records(),
            partial_note(self.read_back_to),
            self._not_compared(),
        ]

    def _set_apart(self, totals: Sequence[Total | Comparison], period: Period) -> list[str]:
        excluded = spell_all(total.excluded for total in totals if total.excluded)
        moved = spell_all(total.own_transfers for total in totals if total.own_transfers)
        names = spell_all(self.excluding or [])
        return [
            excluded and SpendingWords.excluded(amount=excluded, name=names, period=period.label),
            moved and SpendingWords.own_transfers(amount=moved, period=period.label),
        ]

    def _not_compared(self) -> str:
        if self.not_compared_with and self.read_back_to:
            return SpendingWords.too_much_to_compare(period=self.not_compared_with.spelled())
        return SpendingWords.nothing_before() if self.nothing_before else ""

    def _records(self) -> str:
        if self.records_start is None:
            return ""
        if self.not_compared_with and not self.read_back_to:
            return SpendingWords.cannot_compare(
                date=self.records_start, period=self.not_compared_with.spelled()
            )
        return ReadingWords.records_start(date=self.records_start)


def _share(group: Group) -> str:
    return spell_percent(group.share_percent) or SpendingWords.small_group(count=group.count)
