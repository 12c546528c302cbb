"""Exact money."""

from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from paysupport.bank.currencies import DECIMAL_PLACES
from paysupport.wording.spelling import spell_money

_LARGEST = 10**18  # minor units; any sum of these stays exact as a Decimal


@dataclass(frozen=True, slots=True)
class Money:
    """Whole minor units (cents, yen, fils) of one currency."""

    minor: int
    currency: str

    def __post_init__(self) -> None:
        _places(self.currency)

    @classmethod
    def parse(cls, amount: str | Decimal, currency: str) -> "Money":
        """From a plain decimal such as "-12.50". Never rounds."""
        places = _places(currency)
        try:
            number = Decimal(amount)
        except InvalidOperation:
            raise ValueError(f"{amount!r} is not an amount") from None
        if not number.is_finite() or number.copy_abs() >= _LARGEST // 10**places:
            raise ValueError(f"{amount} is out of range for an amount")
        if number != round(number, places):
            raise ValueError(f"{amount} has more than the {places} decimal places of {currency}")
        return cls(int(number.scaleb(places)), currency)

    @property
    def decimal(self) -> Decimal:
        return Decimal(self.minor).scaleb(-DECIMAL_PLACES[self.currency])

    def __add__(self, other: "Money") -> "Money":
        if other.currency != self.currency:
            raise ValueError(f"cannot add {other.currency} to {self.currency}")
        return Money(self.minor + other.minor, self.currency)

    def __sub__(self, other: "Money") -> "Money":
        return self + -other

    def __neg__(self) -> "Money":
        return Money(-self.minor, self.currency)

    def __abs__(self) -> "Money":
        return Money(abs(self.minor), self.currency)

    def __str__(self) -> str:
        return spell_money(self.decimal, self.currency)


def _places(currency: str) -> int:
    if currency not in DECIMAL_PLACES:
        raise ValueError(f"{currency!r} is not an ISO 4217 currency code")
    return DECIMAL_PLACES[currency]
