"""The English words that take part in figures."""

from paysupport.bank.words import NUMBER_WORDS
from paysupport.wording import spelling


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    """Spellings joined by "/" share a number."""
    return {
        word: start + index * step for index, group in enumerate(words.split()) for word in group.split("/")
    }


NUMBERS = NUMBER_WORDS | {"couple": 2}
ORDINALS = {
    **_numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1),
    **_numbered("thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth", 13),
    "thirtieth": 30,
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "grand": 10**3, "million": 10**6, "billion": 10**9}
SUFFIX_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}

MONTHS = _numbered(" ".join(f"{name}/{name[:3]}" for name in spelling.MONTHS), 1) | {"sept": 9}
WEEKDAYS = _numbered(
    "monday/mon/mondays tuesday/tue/tues/tuesdays wednesday/wed/wednesdays thursday/thu/thur/thurs/thursdays "
    "friday/fri/fridays saturday/sat/saturdays/weekend sunday/sun/sundays",
    0,
)
NAMES_ONLY_IF_CAPITALISED = {"may", "march", "mar", "sat", "sun", "wed"}
DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1, "overnight": 1}
PERIODS_FROM_NOW = {"last": -1, "past": -1, "previous": -1, "this": 0, "same": 0, "next": 1, "coming": 1}
PROPORTIONS = {"half": 0.5, "halved": 0.5, "doubled": 2, "twice": 2, "tripled": 3, "triple": 3}

# Each in the smallest unit that it is an exact multiple of, so that two weeks equal 14 days.
_UNITS = {
    "minute": (1, "minute"),
    "min": (1, "minute"),
    "hour": (60, "minute"),
    "hr": (60, "minute"),
    "h": (60, "minute"),
    "day": (1440, "minute"),
    "week": (7 * 1440, "minute"),
    "fortnight": (14 * 1440, "minute"),
    "month": (1, "month"),
    "year": (12, "month"),
    "weekday": (1440, "business minute"),
    "workday": (1440, "business minute"),
    "cycle": (1, "cycle"),
}
UNITS = _UNITS | {f"{word}s": unit for word, unit in _UNITS.items()}

SYMBOLS = {"$": "dollar", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}
DOLLAR_PREFIXES = {"US": "USD", "C": "CAD", "CA": "CAD", "A": "AUD", "AU": "AUD", "NZ": "NZD", "HK": "HKD"}
NATIONALITIES = {"us": "USD", "american": "USD", "canadian": "CAD", "australian": "AUD"}
# A name that several currencies share stands for the codes listed.
SHARED_NAMES = {
    "dollar": "USD CAD AUD NZD SGD HKD",
    "dinar": "KWD BHD JOD IQD LYD TND DZD RSD",
    "peso": "MXN ARS CLP COP PHP DOP UYU",
    "franc": "CHF XAF XOF XPF",
    "kronor": "SEK",
    "kroner": "NOK DKK",
}
_NAMES = {"buck": "dollar", "euro": "EUR", "pound": "GBP", "quid": "GBP", "yen": "JPY", "rupee": "INR"}
_NAMES |= {"yuan": "CNY", "usd": "USD", "eur": "EUR", "gbp": "GBP"} | {name: name for name in SHARED_NAMES}
CURRENCY_NAMES = _NAMES | {f"{name}s": currency for name, currency in _NAMES.items()}
HUNDREDTHS = {"cent": "cent", "cents": "cent", "¢": "cent", "pence": "GBP", "penny": "GBP"}
SHARED_NAMES["cent"] = SHARED_NAMES["dollar"] + " EUR"
# Any other three capitals beside a number are read as a currency.
NOT_CURRENCIES = {"ATM", "ACH", "POS", "PIN", "APR", "APY", "CFR", "REF", "NSF", "THE", "AND", "FEE", "OUT"}
ZONES = {
    **dict.fromkeys(["et", "est", "edt", "eastern"], "ET"),
    **dict.fromkeys(["ct", "cst", "cdt", "central"], "CT"),
    **dict.fromkeys(["mt", "mst", "mdt", "mountain"], "MT"),
    **dict.fromkeys(["pt", "pst", "pdt", "pacific"], "PT"),
    **dict.fromkeys(["utc", "gmt"], "UTC"),
    **dict.fromkeys(["cet", "cest"], "CET"),
    "bst": "BST",
}
