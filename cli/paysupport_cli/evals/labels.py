"""What a piece of text says that a figure is about: which merchant, which balance, which period."""

import re

from paysupport.wording.spelling import MONTHS

# For each aspect, the names that a text gives it.
Labels = dict[str, set[str]]

# Each pattern fits both the ledger's descriptor and the name that people use.
MERCHANTS = {
    **{
        name: re.escape(name)
        for name in (
            *("AMC", "Bellweather", "Best Buy", "Chipotle", "City Power", "CVS", "Delta", "DoorDash"),
            *("Halcyon", "Hertz", "Lakeshore", "Librairie", "Luca", "Maple Court", "Netflix", "Nike"),
            *("Northwind", "Oakwood", "Planet Fitness", "QuickPrize", "Riverside", "Seabright", "Shell"),
            *("Spotify", "Starbucks", "Target", "Trader Joe", "Uber", "Vellum"),
            *("Brightwater", "Cobalt", "Fernhill", "Juniper", "Kestrel", "Larkspur", "Marlow", "Tidewell"),
            *("Aldi", "Brightside", "Cedar Grove", "Circle K", "Cricket", "Dollar General", "Eastside"),
            *("Instacart", "Saferoad", "Swiftcash", "Valley Electric", "Wlmrt", "Zelle"),
        )
    },
    "Amazon": "amazon|amzn",
    "ATM": r"atm withdrawal",
    "ATM fee": r"atm fee",
    "Cash deposit": "branch cash deposit",
    "Check": r"check \d{4}",
    "Food 4 Less": "food 4 less",
    "Overdraft fee": "overdraft fee",
    "Foreign fee": "foreign transaction fee",
    "Hobby Haven": "hobby ?haven",
    "Interest": "interest",
    "IRS": r"irs\b",
    "Own transfer": "transfer (?:to savings|from checking)|(?:loan|card) autopay"
    "|payment (?:thank|from checking)",
    "Verizon": "verizon|vzwrlss",
    "Whole Foods": "whole ?(?:foods|fds)",
}
CATEGORIES = {
    **{
        name: name
        for name in (
            *("Cash", "Coffee", "Entertainment", "Fees", "Fitness", "Health", "Interest", "Mortgage"),
            *("Savings", "Shopping", "Subscriptions", "Tax refund", "Transport", "Travel", "Utilities"),
            *("Auto", "Credit card", "Insurance"),
        )
    },
    "Dining": "dining|restaurants|eating out",
    "Fuel": r"fuel|gas\b",
    "Groceries": "grocer(?:y|ies)",
    "Loans": "loans?",
    "Rent": r"rent\b",
    "Salary": "salary|paycheck",
}
_UNLESS_DENIED = r"(?<!not )(?<!n't )(?<!yet )(?<!not been )(?<!n't been )(?<!not be )(?<!no longer )"
STATUSES = {
    status: f"{_UNLESS_DENIED}(?:{words})"
    for status, words in {
        "pending": "pending|on hold|still processing",
        "posted": "posted|(?:gone|went) through|completed|cleared|successful",
        "declined": "declined|rejected",
        "returned": "returned|sent back|bounced",
        "reversed": "reversed|released|undone",
        "refunded": "refund",
    }.items()
}
_ASPECTS = {
    "merchant": MERCHANTS,
    "category": CATEGORIES,
    "status": STATUSES,
    "flow": {"balance": "balance", "out": r"spent|spending|you paid|out,", "in": r"received|earned|in,"},
    "measure": {
        "available": "available",
        "current": "current balance",
        "pending": "pending|on hold",
        "highest": "highest|peak",
        "lowest": "lowest",
        "average": "averag",
    },
}

_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_DAYS = (
    re.compile(rf"\b(?P<month>{_MONTH})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b"),
    re.compile(rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})\b"),
    re.compile(r"\b\d{4}-(?P<month>\d\d)-(?P<day>\d\d)\b"),
)
_PERIOD = re.compile(
    rf"\b(?:this|last) (?:week|month|year|\d+ days)\b|\byesterday\b|(?<=in )(?:{'|'.join(MONTHS)})\b"
)


def labels_in(text: str) -> Labels:
    text = text.lower()
    labels = {aspect: names_in(text, patterns) for aspect, patterns in _ASPECTS.items()}
    labels["reference"] = {reference.upper() for reference in re.findall(r"txn-\w+", text)}
    labels["period"] = set(_PERIOD.findall(re.sub(r"\b(?:past|previous)\b", "last", text)))
    labels["day"] = {_day(found["month"], found["day"]) for form in _DAYS for found in form.finditer(text)}
    return labels


def names_in(text: str, patterns: dict[str, str]) -> set[str]:
    return {name for name, pattern in patterns.items() if re.search(rf"\b(?:{pattern})", text, re.I)}


def _day(month: str, day: str) -> str:
    """As `%m-%d`."""
    number = int(month) if month.isdigit() else [name[:3] for name in MONTHS].index(month[:3]) + 1
    return f"{number:02}-{int(day):02}"
