"""The ledger's events, and the validation that the live feed and every importer share."""

import datetime as dt
import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict

from paysupport.bank.customers import Link
from paysupport.bank.ledger import Account, Balance, Id, Instant, Kind, Status, Transaction
from paysupport.bank.money import Money

FORMAT = 1
EVENT_BYTES = 32_000
DESCRIPTION_CHARS = 500
MEMO_CHARS = 2_000
_YEARS = range(1970, 2200)
_CLOCK_SKEW = dt.timedelta(minutes=5)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]")

_Version = Annotated[int, Meta(ge=0, le=2**63 - 1)]
_Label = Annotated[str, Meta(max_length=100)]


class InvalidEvent(ValueError):
    """Says what is wrong, and never quotes a description or a memo."""


class LinkChange(Struct, frozen=True):
    sub: str
    account_id: str
    link: Link


Entry = Account | Balance | Transaction
Change = Entry | LinkChange


class _Event(Struct, tag_field="type", kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    format: Literal[1]
    account_id: Id


class _AccountEvent(_Event, tag="account", kw_only=True):
    version: _Version
    name: Annotated[str, Meta(min_length=1, max_length=128)]
    currency: str
    kind: _Label | None = None

    def change(self) -> Account:
        return Account(
            id=self.account_id,
            name=plain(self.name) or self.account_id,
            currency=Money(0, self.currency).currency,
            kind=plain(self.kind) or "checking",
            version=self.version,
        )


class _BalanceEvent(_Event, tag="balance", kw_only=True):
    as_of: Instant
    currency: str
    current: Decimal | None = None
    available: Decimal | None = None
    pending: Decimal | None = None
    date_only: bool = False

    def change(self) -> Balance:
        if self.current is None and self.available is None:
            raise ValueError("a balance needs `current` or `available`")
        _check_years(self.as_of)
        return Balance(
            account_id=self.account_id,
            as_of=self.as_of,
            current=_money(self.current, self.currency),
            available=_money(self.available, self.currency),
            pending=_money(self.pending, self.currency),
            date_only=self.date_only,
        )


class _TransactionEvent(_Event, tag="transaction", kw_only=True):
    id: Id
    version: _Version
    date: dt.date
    amount: Decimal
    currency: str
    description: Annotated[str, Meta(max_length=DESCRIPTION_CHARS)]
    kind: Kind = "other"
    status: Status = "posted"
    time: Annotated[dt.time, Meta(tz=False)] | None = None
    memo: Annotated[str, Meta(max_length=MEMO_CHARS)] | None = None
    category: _Label | None = None
    original_amount: Decimal | None = None
    original_currency: str | None = None
    exchange_rate: Decimal | None = None
    reason_code: _Label | None = None
    related_id: Id | None = None
    expected_on: dt.date | None = None
    check_number: Id | None = None
    between_own_accounts: bool = False

    def change(self) -> Transaction:
        if (self.original_amount is None) != (self.original_currency is None):
            raise ValueError("`original_amount` and `original_currency` go together")
        _check_years(self.date, self.expected_on)
        return Transaction(
            account_id=self.account_id,
            id=self.id,
            date=self.date,
            amount=Money.parse(self.amount, self.currency),
            description=plain(self.description),
            kind=self.kind,
            status=self.status,
            time=self.time,
            memo=plain(self.memo),
            category=plain(self.category),
            original=_money(self.original_amount, self.original_currency or ""),
            exchange_rate=_rate(self.exchange_rate),
            reason_code=plain(self.reason_code),
            related_id=self.related_id or "",
            expected_on=self.expected_on,
            check_number=self.check_number or "",
            between_own_accounts=self.between_own_accounts,
            version=self.version,
        )


class _LinkEvent(_Event, tag="link", kw_only=True):
    sub: Id
    at: Instant

    def change(self) -> LinkChange:
        _check_years(self.at)
        return LinkChange(self.sub, self.account_id, Link(not isinstance(self, _UnlinkEvent), self.at))


class _UnlinkEvent(_LinkEvent, tag="unlink"):
    pass


_AnyEvent = _AccountEvent | _BalanceEvent | _TransactionEvent | _LinkEvent | _UnlinkEvent
_DECODER = msgspec.json.Decoder(_AnyEvent)
_BY_TYPE: dict[str, type[_AnyEvent]] = {
    "account": _AccountEvent,
    "balance": _BalanceEvent,
    "transaction": _TransactionEvent,
}


def decode(text: str) -> Change:
    """One event, as JSON."""
    try:
        if len(raw := text.encode()) > EVENT_BYTES:
            raise ValueError(f"an event may be at most {EVENT_BYTES:,} bytes")
        event: _AnyEvent = _DECODER.decode(raw)
        return event.change()
    except RecursionError:
        raise InvalidEvent("an event is a flat JSON object, and this is deeply nested") from None
    except (ValueError, msgspec.DecodeError) as error:
        raise _invalid(error) from None


def build(event_type: str, fields: Mapping[str, object]) -> Change:
    """An event that an importer has put together, held to the same rules."""
    try:
        return msgspec.convert({"format": FORMAT, **fields}, _BY_TYPE[event_type]).change()
    except (ValueError, msgspec.DecodeError) as error:
        raise _invalid(error) from None


def encode(entry: Entry) -> str:
    """The event that `decode` reads as this entry, on one line."""
    fields: dict[str, Any] = {"format": FORMAT, "currency": currency_of(entry)}
    for name, value in asdict(entry).items():
        if name == "original" and value:
            fields |= {"original_amount": value.decimal, "original_currency": value.currency}
        elif value not in (None, "") or name == "description":
            fields[name] = value.decimal if isinstance(value, Money) else value
    if isinstance(entry, Account):
        fields["account_id"] = fields.pop("id")
    return msgspec.json.encode(_BY_TYPE[type(entry).__name__.lower()](**fields)).decode()


def account_of(change: Change) -> str:
    return change.id if isinstance(change, Account) else change.account_id


def currency_of(entry: Entry) -> str:
    match entry:
        case Account():
            return entry.currency
        case Transaction():
            return entry.amount.currency
        case Balance():
            return next(money for money in (entry.current, entry.available, entry.pending) if money).currency


def check_currency(account_id: str, currency: str, account_currency: str | None) -> None:
    """An account holds one currency for life, so that its amounts can always be added up."""
    if account_currency is None:
        raise InvalidEvent(f"account {account_id} is not in the ledger: it needs an `account` event")
    if currency != account_currency:
        raise InvalidEvent(f"this is in {currency}, but account {account_id} is in {account_currency}")


def check_not_future(change: Change, now: dt.datetime) -> None:
    """The later balance or link wins, so one from the future would shut out every true one."""
    if isinstance(change, Balance | LinkChange):
        when = change.as_of if isinstance(change, Balance) else change.link.at
        if when > now + _CLOCK_SKEW:
            raise InvalidEvent(f"{when.isoformat(timespec='seconds')} is in the future")


def plain(text: str | None) -> str:
    """One line, without the characters that steer a terminal or reverse the text."""
    return " ".join(_CONTROLS.sub(" ", unicodedata.normalize("NFC", text)).split()) if text else ""


def _money(amount: Decimal | None, currency: str) -> Money | None:
    return None if amount is None else Money.parse(amount, currency)


def _rate(rate: Decimal | None) -> str:
    if rate is None:
        return ""
    if not (rate.is_finite() and rate > 0 and abs(rate.adjusted()) < 12 and len(str(rate)) < 40):
        raise ValueError("`exchange_rate` must be a positive decimal, such as 1.0842")
    return f"{rate:f}"


def _check_years(*days: dt.date | None) -> None:
    for day in days:
        if day and day.year not in _YEARS:
            raise ValueError(f"{day} is not in the years {_YEARS[0]} to {_YEARS[-1]}")


def _invalid(error: Exception) -> InvalidEvent:
    message = re.sub(r"matching regex .*'", "of up to 128 letters, digits and _.:/+@=-", str(error))
    if message.endswith("`$.format`"):
        message = f"`format` must be the number {FORMAT}, the only format that this release reads"
    return InvalidEvent(plain(message.replace("`$.", "`"))[:200])
