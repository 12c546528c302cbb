"""From the feed's events to the answer."""

import json
from datetime import UTC, datetime

import pytest

from paysupport.bank import events
from paysupport.store.tables import LEDGER

ACCOUNT = {"type": "account", "name": "Blue Card", "currency": "USD", "kind": "credit_card"}
CARD = {"type": "card", "id": "c-1", "last4": "0042"}
STATEMENT = {"type": "statement", "start": "2026-10-16", "end": "2026-11-15", "url": "https://b.example/11"}


def event(fields):
    return events.decode(json.dumps({"format": 1, "account_id": "A", "version": 1} | fields))


@pytest.fixture
def ask(empty_bank):
    empty_bank.travel_to(datetime(2026, 12, 20, 17, tzinfo=UTC))
    kim = empty_bank.add_customer("kim", "A")

    def ask(fed, **arguments):
        empty_bank.write(map(event, [ACCOUNT | {"version": 0}, *fed]))
        return kim.use("get_account_details", arguments)

    return ask


def test_no_more_than_four_digits_of_an_account_number_are_kept(empty_bank, ask):
    reply = ask(
        [ACCOUNT | {"account_number": "9988 7766-5544", "routing_number": "123456780"}], topic="routing"
    )
    assert "is 123456780. Its account number ends in 5544." in reply["answer"]
    assert "7766" not in json.dumps([reply, list(empty_bank.db.scan(LEDGER))])


@pytest.mark.parametrize(
    ("fed", "topic", "said"),
    [
        ([], "routing", "I don't have a routing number for Blue Card."),
        ([], "cards", "I have no card on record"),
        ([], "due", "I have no payment due on record"),
        ([], "statement", "I have no statement of Blue Card."),
        ([], "limits", "Each day you can transfer up to $5,000.00"),
        ([ACCOUNT | {"credit_limit": "900"}], "limits", "The credit limit of Blue Card is $900.00."),
        ([CARD | {"cash_limit": 300, "currency": "USD"}], "limits", "0042 can take out up to $300.00"),
        ([CARD | {"version": 2, "status": "locked"}, CARD], "cards", "card ending in 0042 is locked."),
        ([CARD | {"expires_on": "2029-08-31"}], "cards", "is active, and expires in August 2029."),
        ([ACCOUNT | {"due_on": "2027-01-05", "amount_due": "35"}], "due", "is $35.00, due on Jan 5, 2027."),
        ([ACCOUNT | {"due_on": "2026-12-05"}], "due", "That date has passed"),
    ],
)
def test_says_what_the_feed_gave_or_that_it_gave_none(ask, fed, topic, said):
    assert said in ask(fed, topic=topic)["answer"]


@pytest.mark.parametrize(
    ("period", "link", "is_instead"),
    [
        ("november", "11", False),
        ("november 20", "12", False),
        ("", "12", False),
        ("march", "12", True),
        ("before december", "11", False),
    ],
)
def test_a_statement_is_a_link_to_the_banks_copy(ask, period, link, is_instead):
    december = STATEMENT | {"start": "2026-11-16", "end": "2026-12-15", "url": "https://b.example/12"}
    [block] = ask([STATEMENT, december], topic="statement", period=period)["blocks"]
    assert (block["kind"], block["link"]) == ("link", f"https://b.example/{link}")
    assert block["link"] in block["text"] and block["link"] not in block["lead"]
    assert block["text"].startswith("I have no statement of Blue Card in March 2026") == is_instead


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (CARD | {"last4": "4111111111111111"}, "four digits"),
        (CARD | {"id": "4111111111111111"}, "card's number"),
        (CARD | {"cash_limit": 5}, "currency"),
        (ACCOUNT | {"amount_due": -5}, "negative"),
        (ACCOUNT | {"routing_number": "call 555-0199"}, "routing_number"),
        (STATEMENT | {"url": "javascript:alert(1)"}, "https"),
        (STATEMENT | {"url": "https://b.example@evil.example/"}, "https"),
        (STATEMENT | {"start": "2026-12-01"}, "after"),
    ],
)
def test_a_bad_event_is_refused_by_its_cause(fields, cause):
    with pytest.raises(events.InvalidEvent, match=cause) as refused:
        event(fields)
    assert "41111" not in str(refused.value)
