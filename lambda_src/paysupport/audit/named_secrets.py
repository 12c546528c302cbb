"""A bare number is a secret when its sentence names one, unless it is marked as something else."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from paysupport.languages.folders import in_any_language

PASSWORD_NAMES = in_any_language(
    "password", r"pass\s?(?:word|phrase|code)|passwd|pwd?|memorable\sword|security\sanswer"
)
_DIGIT_WORD = f"(?:{in_any_language('digit', 'zero|oh|one|two|three|four|five|six|seven|eight|nine')})"


class _Secret(NamedTuple):
    marker: str
    names: str
    value: str


def _digits(fewest: int, most: int) -> str:
    """As in 4321, 4 3 2 1 or "four three two one"."""
    more = f"{{{fewest - 1},{most - 1}}}"
    return rf"\d(?:[ -]?\d){more}|{_DIGIT_WORD}(?:[ ,-]{{1,2}}{_DIGIT_WORD}){more}"


_SECRETS = (
    # "the CVV on my Visa is 123"
    _Secret(
        "security code",
        in_any_language(
            "security_code",
            r"cv[vcn]2?|cv2|ccv|csc|cid|security\s(?:code|number)(?<!social\ssecurity\snumber)"
            r"|card\sverification\s(?:code|value)|(?:digits|numbers?|code)\s(?:on|from|off)\sthe\sback",
        ),
        _digits(3, 8),
    ),
    # "they asked for my PIN and I told them 4321"
    _Secret("PIN", in_any_language("pin", r"pin|p\.i\.n|pass\s?code"), _digits(4, 12)),
    # "I gave them the code 483920"
    _Secret(
        "one-time code",
        in_any_language("one_time_code", r"otp|[2m]fa|one[\s-]?time\spassword|code"),
        _digits(4, 8),
    ),
    # "the last four of my social are 6789"
    _Secret(
        "national id",
        r"ssn|social\ssecurity\snumber|(?:four|4|digits)\sof\s(?:my\s)?social|my\ssocial(?=\s(?:is|was)\b)",
        _digits(4, 9),
    ),
    # "my passport number is X1234567", "my NINO is AB 12 34 56 C"
    _Secret(
        "national id",
        in_any_language(
            "national_id",
            r"ssn|ss#|social(?:\ssecurity|\sinsurance)?|nino|ni(?=\sn)|national\s(?:insurance|id(?:entity)?)"
            r"|sin|itin|tin|tfn|bsn|pps|tax(?:payer)?\s(?:id|file)|passport|driv(?:er['’]?s?|ing)\slicen[cs]e"
            r"|aadhaa?r|cpf|curp|dni|nie|nric|pesel|personnummer|(?:id|identity)\scard",
        ),
        r"[a-z]{2}(?:\s?\d\d){3}\s?[a-d]"
        r"|(?=(?:[a-z]{0,6}[ .-]?\d){6}|[a-z]+\d{4})[a-z]{0,5}\d(?:[ .-]?\d|[a-z]){4,17}(?:-[a-z])?",
    ),
    # "he wanted my password so I typed Hunter2!": a number, or a word with a digit or a symbol in it
    _Secret(
        "password",
        PASSWORD_NAMES,
        r"\d{4,64}|(?=[^\s,]{0,64}[\d@#$%&*])(?!\d+-[a-z])[^\W_][^\s,]{4,126}[^\s.,;?)\"'’”]",
    ),
)

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_PAYMENT = r"(?:payment|charge|withdrawal|transfer|purchase|refund|deposit|fee)"
_ABOUT = r"(?:\s(?:me|them|him|her|out|about|around|over|nearly|only|another|an\sextra)){0,3}"
# What is never a secret, nor the name of one.
_OTHER_THINGS = (
    r"\[(?:card\sending\s\d{4}|security\scode|PIN|one-time\scode|national\sid|password)\]",  # masked already
    # Money
    r"(?:(?<!\w)[$€£¥₹]|\b(?:usd|eur|gbp))\s?\d+(?:[.,]\d+)*",  # $1500
    r"(?<![\w.])\d+(?:(?:,\d{3})+(?:\.\d\d?)?|\.\d\d?)(?![.-]?\d)",  # 1,500 and 1500.00
    r"\b\d+\s?[$€£%](?!\s?\d)",  # 1500€
    r"\b\d+\s?(?:dollars?|bucks|usd|euros?|eur|pounds?|gbp|quid|yen|rupees)\b",  # 1500 euros
    r"\b(?:paid|pay(?:ing)?|charg(?:e[ds]?|ing)|billed|costs?|spen[dt]|withdr[ae]w(?:ing|n)?|took|taken?"
    rf"|transferred|wired|deposit(?:ed)?|refund(?:ed)?|owe|lost|stole){_ABOUT}\s\d+\b",  # charged me 1500
    r"\b(?:send|sent|transfer|moved?)\s\d+\s(?:to|from)\b",  # sent 1500 to
    rf"\b(?:fee|balance|limit|amount|total)(?:\s(?:of|is|was))?{_ABOUT}\s\d+\b",  # the fee was 1500
    rf"\b{_PAYMENT}\s(?:of|for)\s\d+\b",  # a payment of 1500
    rf"\b(?:an?|the|my|this|that)\s\d+\s{_PAYMENT}\b",  # a 1500 charge
    r"\b\d+\s(?:in\scash|(?:is|was|went)\s(?:taken|charged|withdrawn|missing|gone))\b",  # 1500 was taken
    # Dates, times and counts
    r"\b(?:\d{4}-\d\d-\d\d|\d\d?[.-]\d\d?[.-]\d{4}|\d\d?(?:[/:]\d{1,4}){1,2})\b",  # 2026-12-03, 12/27, 14:05
    rf"\b{_MONTH}(?:\s\d\d?(?:st|nd|rd|th)?)?,?\s20\d\d\b",  # March 3, 2026
    r"(?<!typed\s)(?<!keyed\s)(?<!put\s)\b(?:in|since|until)\s20[0-3]\d\b",  # in 2024
    r"\b\d+\s?(?:days?|times|minutes|hours|seconds|characters|miles)\b",  # 120 days
    # References
    r"\b(?:ending|ends|trailing)(?:\s(?:in|with))?(?:\sdigits)?\s\d+",  # ending in 1111
    r"\b(?!pin|cv|otp|ssn|code)(?:(?-i:[A-Z]{2,5})|txn|case|acc)-\w+",  # TXN-1234
    r"\b(?:ref|reference|(?:order|invoice|case|ticket|account|check|phone)\s(?:number|no|id))"
    r"(?:\s(?:is|was))?[\s:#.]{1,3}\w*\d+",  # my order number is 12345
    r"\b(?:order|invoice|ticket|error|store|branch)[\s#]{1,2}\d+|\baccount\s\d{7,}",  # order 12345
    r"\b(?:zip|post|postal|sort|area|error|reason|decline|return|promo|discount|swift|bank|branch|merchant)"
    r"\scode(?:(?:\s(?:is|was))?:?\s\d[\d-]*)?",  # my zip code is 94107
    r"\b(?-i:[A-Z]{2}\d\d(?:\s?[A-Z\d]{4}){3,7})",  # an IBAN
    # Contacts
    r"\+\d[\d -]{6,18}|\b(?:1-)?\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b",  # +44 20 7946 0958, 415-555-0100
    r"\b(?:call(?:ed)?|rang)(?:\s(?:me|us|on|at|from)){0,2}\s\d[\d -]{6,18}",  # called from 02079460958
    r"(?<!\S)(?:https?://\S+|[\w.+-]{1,64}@[\w-]{1,64}\.[a-z.]{2,24}\b)",  # kim@example.com
)
# "They asked for my PIN. I told them 4321." counts as one sentence, as does "My PIN? 4321".
_SENTENCE_END = (
    rf"(?<=[.!?])(?=\s)(?!\s+(?:\d|(?:{in_any_language('carries_on', 'it|that|which')})\b"
    r"|(?:(?:so|and|then)\s)?i\s(?:told|gave|said|read|typed|entered|think)\b))"
)
_ANY_NAME = "|".join(secret.names for secret in _SECRETS)


class _Find(NamedTuple):
    """Sorts so that, of the secrets that one value could be, the likeliest comes first."""

    start: int
    shortness: int  # minus its length
    name_follows: bool
    distance: int  # from the name
    rank: int  # in `_SECRETS`


def mask_named(text: str) -> str:
    if not _search(_as_name(_ANY_NAME), text):  # most messages, which so never compile the other patterns
        return text
    return "".join(map(_mask_sentence, re.split(_SENTENCE_END, text, flags=re.IGNORECASE)))


def _mask_sentence(sentence: str) -> str:
    pieces, done = [], 0
    for find in sorted(_finds(sentence)):
        if find.start >= done:
            pieces += [sentence[done : find.start], f"[{_SECRETS[find.rank].marker}]"]
            done = find.start - find.shortness
    return "".join(pieces) + sentence[done:]


def _finds(sentence: str) -> Iterator[_Find]:
    unexplained = _blank(in_any_language("other_things", "|".join(_OTHER_THINGS)), sentence)
    values = _blank(_as_name(_ANY_NAME), unexplained)  # which frees the 123 of "cvc123"
    for rank, secret in enumerate(_SECRETS):
        names = _search(_as_name(secret.names), unexplained)
        for start, end in _search(rf"(?<![^\W_])(?:{secret.value})(?![^\W_])", values) if names else []:
            nearest = min((at > start, min(abs(start - after), abs(at - end))) for at, after in names)
            yield _Find(start, start - end, *nearest, rank)


def _as_name(names: str) -> str:
    return rf"(?<![^\W_])(?:{names})s?(?![a-z])"


def _search(pattern: str, text: str) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]


def _blank(pattern: str, text: str) -> str:
    """Keeps every position, with a filler that joins no digits."""
    return re.sub(pattern, lambda match: "\n" * len(match[0]), text, flags=re.IGNORECASE)
