"""From everyday words ("eating out", "gas") to whatever the ledger calls its categories."""

from functools import cache, lru_cache

from paysupport.bank.words import stems

# What people say: the words of the categories that it covers.
_EVERYDAY = {
    "food, meals, eating, food and drink": "food groceries supermarkets dining restaurants coffee",
    "groceries, supermarket, grocery store, grocery shopping, food shopping": "groceries supermarkets",
    "dining, dining out, eating out, restaurants, takeout, takeaway, fast food, lunch, dinner": (
        "dining restaurants takeaway"
    ),
    "coffee, cafes, coffee shops": "coffee cafes",
    "gas, gasoline, petrol, fuel, gas station": "fuel gas gasoline petrol",
    "transport, transportation, commuting, taxis, rides, car": "transport transportation transit auto fuel",
    "travel, trips, vacation, holidays, flights, hotels": "travel airlines flights hotels lodging",
    "bills, utilities, utility bills": "bills utilities",
    "rent, housing, mortgage, landlord": "rent housing mortgage",
    "subscriptions, streaming, streaming services, memberships": "subscriptions streaming memberships",
    "entertainment, fun, movies, going out": "entertainment recreation",
    "shopping, retail, online shopping": "shopping retail merchandise",
    "health, healthcare, medical, medicine, pharmacy, doctor": "health healthcare medical pharmacy",
    "fitness, gym, exercise": "fitness gym",
    "income, salary, pay, paycheck, paycheque, wages, payroll, direct deposit": "income salary payroll wages",
    "cash, atm, withdrawals, cash withdrawals": "cash atm",
    "fees, bank fees, bank charges": "fees",
    "cheques, paper checks": "checks cheques",
}
_FILLER = {"my", "the", "on", "and", "spend", "expens", "cost", "payment", "purchas", "category"}


@lru_cache(maxsize=1024)
def names_category(term: str, category: str) -> bool:
    typed, written = _key(term), set(stems(category))
    return bool(typed) and (typed <= written or not written.isdisjoint(_covered().get(typed, ())))


def is_everyday_category(term: str) -> bool:
    return _key(term) in _covered()


def _key(term: str) -> frozenset[str]:
    return frozenset(stems(term)) - _FILLER


@cache
def _covered() -> dict[frozenset[str], list[str]]:
    return {_key(term): stems(covered) for terms, covered in _EVERYDAY.items() for term in terms.split(",")}
