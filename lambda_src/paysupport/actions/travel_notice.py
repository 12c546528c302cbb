"""Telling the bank where and when a customer's cards will be used."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import Annotated, ClassVar

import msgspec
from msgspec import Meta

from paysupport.actions.offers import not_offered, offer
from paysupport.actions.orders import OrderTerms, OrderWords, standing
from paysupport.agent.results import Result
from paysupport.agent.tools import NOT_OFFERED, acting_tool
from paysupport.bank.cases import Case
from paysupport.bank.trip_places import could_be_places
from paysupport.bank.words import words
from paysupport.settings import SettingsError
from paysupport.tools.context import Context
from paysupport.tools.next_steps import NextStepWords, source_of
from paysupport.tools.policy import policy_index
from paysupport.tools.wording import sentences
from paysupport.wording.catalogue import Wording
from paysupport.wording.spelling import spell_range

_FURTHEST = timedelta(days=2 * 366)
_LONGEST = timedelta(days=366)
_FEE_QUERY = "foreign transaction fee"


class TravelNoticeWords(Wording):
    title_label = "Travel notice"
    confirm_label = "Set notice"
    summary = "Tell the bank that you will use this account's cards in {places}, {dates}. The notice is free."
    fee_unknown = "I found nothing in our policies about fees abroad, so ask us before you go."
    done = "Your travel notice is set for {places}, {dates}."
    already = "You already have a travel notice for {places}, {dates}."
    where_and_when = "Where are you going, and on what days do you leave and come back?"
    where = "Where are you going?"
    when = "On what days do you leave for {places} and come back? For example, March 3 to 10."
    when_leaving = "On what day do you leave for {places}?"
    when_back = "You leave for {places} on {date}. On what day do you come back?"
    over = "Those days have passed, so there is no notice to set."
    too_far = (
        "A notice can last up to a year, and must end within two. On what days do you leave and come back?"
    )


class TravelNotice(OrderTerms, frozen=True, kw_only=True):
    kind: ClassVar[str] = "travel_notice"
    words: ClassVar[type[Wording]] = TravelNoticeWords

    places: str
    start: date
    end: date

    @property
    def subject(self) -> str:
        return "travel"

    def obstacle(self, context: Context, account_id: str, earlier: Sequence[Case]) -> str:
        if self.end < context.today:
            return TravelNoticeWords.over()
        for case in standing(earlier):
            assert case.order
            before = msgspec.convert(case.order.terms, TravelNotice)
            if before._covers(self) and case.order.result == "succeeded":
                return before.told(TravelNoticeWords.already)
            if before._covers(self) and case.status == "open":
                return OrderWords.under_way(case=case.id)
        return ""

    def done(self) -> str:
        return self.told(TravelNoticeWords.done)

    def told(self, message: Wording) -> str:
        return message(places=self.places, dates=spell_range(self.start, self.end))

    def _covers(self, other: "TravelNotice") -> bool:
        is_there = f" {' '.join(words(other.places))} " in f" {' '.join(words(self.places))} "
        return is_there and self.start <= other.start and other.end <= self.end


@acting_tool
def travel_notice(
    context: Context,
    account_id: str,
    places: Annotated[str, Meta(max_length=300)] = "",
    start: Annotated[date | None, NOT_OFFERED] = None,
    end: Annotated[date | None, NOT_OFFERED] = None,
) -> Result:
    """Report a trip."""
    places = " ".join(places.split()) if could_be_places(places) else ""
    if not places:
        return not_offered(TravelNoticeWords["where" if start and end else "where_and_when"]())
    if not start:
        return not_offered(TravelNoticeWords["when_leaving" if end else "when"](places=places))
    if not end or end < start:
        return not_offered(TravelNoticeWords.when_back(places=places, date=start))
    start = max(start, min(end, context.today))
    if end - start > _LONGEST or end - context.today > _FURTHEST:
        return not_offered(TravelNoticeWords.too_far())
    terms = TravelNotice(places=places, start=start, end=end)
    return offer(
        context, account_id, terms, sentences(terms.told(TravelNoticeWords.summary), _fee_abroad(context))
    )


def _fee_abroad(context: Context) -> str:
    with suppress(SettingsError):  # unreadable policies must not stop a notice
        for passage in policy_index(context.settings.policy_folder).search(_FEE_QUERY):
            return NextStepWords.quoted(passage=passage.text, source=source_of(passage))
    return TravelNoticeWords.fee_unknown()
