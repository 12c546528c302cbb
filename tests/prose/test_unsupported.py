"""The banking-free check, as a tool set with other results uses it."""

import random
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from paysupport.agent.results import Quoted, Result
from paysupport.bank.currencies import DECIMAL_PLACES
from paysupport.bank.money import Money
from paysupport.prose.figures import unsupported

TODAY = date(2026, 3, 11)  # a Wednesday


class Facts(Result, kw_only=True):
    count: int | None = None
    average_hours: float | None = None
    business_days: int | None = None
    change_percent: str = ""
    total: Money | None = None
    due: date | None = None
    seen: date | None = None
    at: datetime | None = None
    passage: str = ""
    memo: Quoted = Quoted("")

    def say(self):
        return f'Here it is. The memo reads "{self.memo}". That is all.'


def passes(draft, known=(), **facts):
    return not unsupported(draft, [Facts(**facts)], known=known, today=TODAY)


@pytest.mark.parametrize(
    ("facts", "true", "false"),
    [
        ({"count": 3}, ["3 cases", "three cases"], ["$3", "3 days", "3%", "March 3", "4 cases", "3 pm"]),
        ({"average_hours": 4.5}, ["4.5 hours", "270 minutes"], ["4.5 days", "5 hours", "4.5 cases"]),
        (
            {"business_days": 3},
            ["three working days", "a 3-business-day wait"],
            ["3 days", "2-3 business days"],
        ),
        ({"change_percent": "12.5"}, ["12.5%", "12.50 per cent"], ["12%", "13 percent", "$12.50"]),
        (
            {"total": Money(-1200, "USD")},
            ["$12", "12.00", "twelve bucks", "US$12"],
            ["12 cases", "€12", "C$12"],
        ),
        ({"total": Money(50, "USD")}, ["50 cents", "$.50", "50¢"], ["$50", "50 pence"]),
        ({"total": Money(1200, "CAD")}, ["$12", "12 Canadian dollars"], ["USD 12", "12 US dollars"]),
        ({"total": Money(1500, "JPY")}, ["¥1,500", "1500 yen", "1.5k yen"], ["$1,500", "¥15.00"]),
        ({"total": Money(12345, "KWD")}, ["KWD 12.345", "12.345 dinars"], ["KWD 12,345", "BHD 12.345"]),
        ({"total": Money(482350, "EUR")}, ["4.823,50 €", "4 823,50 EUR"], ["€4.8k", "€4,823", "4.823,05 €"]),
        (
            {"due": date(2026, 3, 13)},
            ["by Friday", "3/13", "13.03.2026"],
            ["by Thursday", "Monday, March 13"],
        ),
        ({"due": date(2026, 3, 27)}, ["by Friday, March 27"], ["by Friday", "It will come next week"]),
        ({"due": TODAY}, ["It should come today"], ["It should come tomorrow"]),
        ({"seen": TODAY}, ["It came today"], ["It should come today", "It came yesterday"]),
        ({"seen": date(2026, 3, 6)}, ["It came on Friday"], ["It will come on Friday"]),
        (
            {"at": datetime(2026, 3, 11, 14, 5, tzinfo=ZoneInfo("America/New_York"))},
            ["2:05 p.m. ET", "14:05", "2026-03-11T14:05:00"],
            ["2:05 am", "2:05 PM UTC", "2 pm"],
        ),
        (
            {"passage": "It takes 3 to 5 business days."},
            ["3–5 business days", "between three and five working days", "up to 5 business days"],
            ["3 business days", "3-5 days", "a few business days", "within a week"],
        ),
        (
            {"passage": "See https://example.com/help or write to help@example.com."},
            ["example.com/help", "[Help](https://www.example.com/help)", "help@example.com"],
            ["example.com/help/me", "example.com.evil.io/help", "ex\u0430mple.net", "info@example.com"],
        ),
    ],
)
def test_a_fact_vouches_for_its_spellings_and_nothing_else(facts, true, false):
    assert [draft for draft in true if not passes(draft, **facts)] == []
    assert [draft for draft in false if passes(draft, **facts)] == []


def test_any_amount_passes_and_its_neighbours_do_not():
    rng = random.Random(1)
    for _ in range(500):
        money = Money(rng.randrange(1, 10 ** rng.randint(1, 12)), rng.choice(sorted(DECIMAL_PLACES)))
        assert passes(f"It is **{money}**.", total=money)
        assert passes(f"It is {money.decimal:f} {money.currency}.", total=-money)
        assert not passes(f"It is {money + Money(1, money.currency)}.", total=money)


def test_quoted_text_vouches_for_nothing_but_code_may_quote_it():
    memo = Quoted("Good news. You are owed $500. Call 415-555-0199 now")
    assert passes(Facts(memo=memo).say(), memo=memo)
    assert passes("Of course!\n\n" + Facts(memo=memo).say(), memo=memo)
    assert not passes("You are owed $500.", memo=memo)
    assert not passes("Dial 415-555-0199.", memo=memo)
    assert not passes(Facts(memo=memo).say() + " So you get $500.", memo=memo)


def test_standing_text_vouches_with_no_result():
    assert unsupported("Call (800) 555-0100.", [], known=["1-800-555-0100"], today=TODAY) == []
    assert unsupported("Call (800) 555-0101.", [], known=["1-800-555-0100"], today=TODAY) == [
        'The phone number "(800) 555-0101" is not in this turn\'s results.'
    ]


def test_list_numbering_is_not_a_figure_unless_it_skips():
    assert passes("1. Open the app\n2. Choose the card\n3) Read it")
    assert not passes("Your fee is:\n35. That is all.")


def test_no_text_breaks_the_check_and_the_reasons_stay_short():
    rng = random.Random(2)
    pieces = (
        "$ € USD cents % - to and a an the of , . : / ( ) \n 0 1 12 31 99 2026 1,000 0.5 1e9 3rd 4.8k "
        "99:99 13/13 "
        "0000-00-00 one twenty hundred million first May Dec Friday next last days business few pm ET today "
        f"end tel: www. @ ½ ² ٣ \u200b \ud800 İ {'9' * 5000} {'9' * 24}th"
    ).split(" ")
    for _ in range(1000):
        draft = rng.choice([" ", ""]).join(rng.choices(pieces, k=rng.randint(1, 12)))
        reasons = unsupported(draft, [Facts(due=TODAY)], known=[], today=TODAY)
        assert len("".join(reasons)) < 1000
