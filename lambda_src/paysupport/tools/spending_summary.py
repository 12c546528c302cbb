"""The result of `summarize_spending`, and its wording."""

from datetime import date
from typing import Literal

from msgspec import Struct

from paysupport.agent.results import FactSheet, Quoted
from paysupport.bank.ledger import Direction
from paysupport.bank.money import Money
from paysupport.bank.periods import Period
from paysupport.tools.wording import ReadingWords, partial_note, sentences
from paysupport.wording.blocks import Row
from paysupport.wording.catalogue import Wording
from paysupport.wording.facts import Fact, card
from paysupport.wording.spelling import SpellingWords, capitalised, spell_all, spell_percent

GroupBy = Literal["category", "merchant"]


class SpendingWords(Wording):
    """A message whose name ends in `_in` or `_out` is about money in that direction."""

    category_out = "on {category}"
    category_in = "as {category}"
    merchant_out = "with {merchant}"
    merchant_in = "from {merchant}"
    merchant_unmatched = 'under the name "{merchant}"'
    another_name = "If your statement calls it something else, I can look for that."
    that_category = "that category"
    that_merchant = "that merchant"
    total_out = (
        "You spent {amount} {about} {period}, in {count} payment.",
        "You spent {amount} {about} {period}, in {count} payments averaging {average}.",
    )
    total_in = (
        "You received {amount} {about} {period}, in {count} payment.",
        "You received {amount} {about} {period}, in {count} payments averaging {average}.",
    )
    at_least = "at least {amount}"
    none_completed = "I found no completed payments {about} {period}."
    none_out = "I found no spending {about} {period}."
    none_in = "I found nothing received {about} {period}."
    before_records_out = "I can't tell what you spent {period}."
    before_records_in = "I can't tell what you received {period}."
    unknown_category = (
        'I can\'t tell: I found no transactions on this account that are categorized as "{category}". '
        "If you name a merchant, I can add up those payments instead."
    )
    more = "That is {difference} {share} more than the {amount} {period}."
    less = "That is {difference} {share} less than the {amount} {period}."
    same = "That is the same as {period}."
    none_to_compare = "I found none {period} to compare with."
    cannot_compare = "My records start on {date}, so I can't compare that with the total {period}."
    breakdown_out = "Here is what you spent {about} {period}, {grouping}:"
    breakdown_in = "Here is what you received {about} {period}, {grouping}:"
    breakdown_brief = "{grouping}:"
    by_category = "by category"
    by_merchant = "by merchant"
    group = "{name}: {amount} {share}"
    small_group = "({count} small payment)", "({count} small payments)"
    everything_else = "Everything else"
    no_category = "No category"
    maybe_missed = "Payments of {amount} have no category, so some may belong here."
    pending = "The total leaves out {amount} that is still pending."
    one_currency = "That list is of one currency, and leaves out {amount}."
    other_currencies = "There are other currencies too, which I have left out."
    refunds = "You got {amount} back in refunds {about} {period}."
    refunds_brief = "You also got {amount} back in refunds."
    refunds_net_brief = (
        "You also got {amount} back in refunds, which would bring the total to {other_amount}."
    )
    title_out_label = "Spending {grouping}"
    title_in_label = "Money received {grouping}"
    partial_label = "Partial"
    explanation_out = "I added up the completed payments out of this account {about} {period}."
    explanation_in = "I added up the completed payments into this account {about} {period}."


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


class Total(Struct, frozen=True, kw_only=True):
    """One currency."""

    total: Money
    count: int
    average: Money | None
    pending: Money | None  # not in `total`
    refunds: Money | None  # not taken off `total`
    after_refunds: Money | None
    uncategorized: Money | None  # in `total`; or, when that is of one category, beside it
    groups: list[Group]
    comparison: Comparison | None


class SpendingSummary(FactSheet, kw_only=True):
    direction: Direction
    category: Quoted
    categories_counted: list[Quoted] | None = None
    merchant: Quoted
    unknown_category: bool
    period: Period
    compared_with: Period | None
    not_compared_with: Period | None  # asked for, but one of the two periods is not known whole
    records_start: date | None  # set when that is after either period's start
    group_by: GroupBy
    totals: list[Total]
    more_currencies: bool
    read_back_to: date | None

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
        return [
            missed and SpendingWords.maybe_missed(amount=missed),
            pending and SpendingWords.pending(amount=pending),
            SpendingWords.other_currencies() if self.more_currencies else "",
            self._records(),
            partial_note(self.read_back_to),
        ]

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
