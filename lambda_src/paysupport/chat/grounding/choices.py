"""Whether the conversation gives ground for a choice from a list, a count, or a bound on an amount."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from paysupport.bank.words import NUMBER_WORDS
from paysupport.tools.lookup import Clue

_NOT_OF_TIME = r"(?! (?:\w+ )?(?:day|week|month|year|night)s?\b)"
_LATEST = rf"\b(?:latest|newest|most recent|last{_NOT_OF_TIME})\b"
_LARGEST = r"larg|\bbig|\bmost\b(?! recent)|highest|\btop\b|expensive|pric[ie]|costl|dearest"
_NOT = r"(?:never|n['’]?t|not)"
_RANGE = r"between|about|around|rough"
_TWICE = r"twice|double|duplicat|two (?:times|charges|payments)"

# How customers ask for each choice. A filter that nobody asked for would hide what they did ask for.
_CHOICES: Mapping[Clue, Mapping[Any, str]] = {
    Clue.STATUS: {
        "pending": r"\bpend|\bhold|\bheld|process|stuck|wait|outstanding"
        r"|unsettled|uncleared|in progress|\byet\b",
        "posted": r"posted|complete|settled|cleared|success",
        "declined": rf"declin|refus|reject|denied|fail|block|turned down|{_NOT} (?:work|go through|let me)",
        "returned": r"return|bounc|(?:came|come|sent) back",
        "reversed": r"revers|releas|undone|void|cancell?ed",
        "refunded": r"refund|money back|reimburs",
    },
    Clue.DIRECTION: {
        "in": r"(?:money|c[ao]m(?:e|es|ing)|paid|got|br(?:ing|ought)) in\b(?! (?:total|all)\b)"
        r"|incom|receiv|deposit|earn|salary|wage|payroll|paych|refund|credit\b(?! card)|interest\b"
        r"|\b(?:pa(?:y|ys|id)|sen[dt]|gave) me\b(?! (?:a|the|my)\b)|(?:got|get|been|was i) paid|did i make",
        "out": r"spen[dt]|\bpa(?:y|id)\b(?! (?:me|in)\b)|bought|\bbuy|purchas"
        r"|\bout\b|outgo|charge|debit|withdr|cost|expens|\bbill",
    },
    Clue.ORDER: {"largest": _LARGEST, "newest": ""},
    Clue.LATEST: {True: _LATEST},
    Clue.DISPUTE_REASON: {
        "duplicate": rf"{_TWICE}|charged (?:me )?again",
        "not_recognised": rf"recogni[sz]|unauthori[sz]|{_NOT} (?:me|mine|ours|us|authori[sz]e)\b"
        rf"|{_NOT} (?:even )?(?:ma[dk]e|b(?:uy|ought)|been|shop|heard|us(?:e|ed)|sign|order)",
        "not_received": rf"{_NOT} (?:\w+ )?(?:arriv|c[ao]me|deliver|receiv|show|turn|got)",
        "wrong_amount": r"overcharg|(?:wrong|incorrect|full) (?:amount|price|total|sum)|too (?:much|high)"
        r"|exceed|(?:more|higher) than|should have (?:been|cost)"
        r"|(?:amount|price|total) (?:is|was) (?:wrong|off|incorrect)",
    },
    Clue.FOCUS: {
        "duplicates": _TWICE,
        "price_rises": r"(?:gone|went|go(?:es|ing)?|crept|put|bumped) up|increas|\brai?s(?:e|ed|en|es|ing)\b"
        r"|hike|(?:paying|costs?|costing|charging) (?:me )?more|more expensive|pricier",
        "recurring": r"subscri|recurr|regular|automatic|auto-?pay|renew|membership|standing order",
        "fees": r"\bfees?\b|exchange rate|conver[st]",
    },
    Clue.GROUPING: {
        "merchant": r"\bwho|merchant|\b(?:shop|store|place|compan(?:y|ie)|businesse?|payee|retailer)s?\b",
        "category": r"categor|\bkinds? of|\btypes? of",
    },
}
# An argument of these kinds counts only if the customer asked for such a thing.
_ASKED_FOR: Mapping[Clue, str] = {
    Clue.AT_LEAST: rf"\bover\b(?! the)|above|least|exceed|or more|plus|[>+]|from \W?\d|{_RANGE}"
    r"|(?<!no )(?:more|bigger|larger|greater|higher) than|no less than",
    Clue.AT_MOST: rf"under|below|at most|up to|or less|<|\d to \W?\d|{_RANGE}"
    r"|(?<!no )(?:less|smaller|lower|cheaper) than|no more than",
    Clue.COMPARISON: r"compar|than|versus|against|differ|chang|\b(?:vs|more|less|up|down|higher|lower|or)\b",
}
_DISOWNS = rf"{_NOT}\b|\b(?:no|nobody|who|someone|somebody|fraud\w*|strange|unfamiliar|unknown)\b"
_A_FEW = 5


def is_a_choice(clue: Clue) -> bool:
    return clue in _CHOICES


def only_choice(clue: Clue, message: str) -> Any:
    named = _named(clue, message)
    return named[0] if len(named) == 1 else None


def grounded_choice(clue: Clue, value: Any, typed: Sequence[str]) -> Any:
    """The model's, or else the only one that the message names. `typed` is newest first."""
    if value in _named(clue, typed[0]):
        return value
    if named := only_choice(clue, typed[0]):
        return named
    if any(value in _named(clue, earlier) for earlier in typed):
        return value
    if clue is Clue.DISPUTE_REASON:  # it is filed as the customer's own statement, so it cannot be a guess
        return value if value == "not_recognised" and re.search(_DISOWNS, typed[0], re.I) else None
    return value if clue in (Clue.FOCUS, Clue.GROUPING) else None


def _named(clue: Clue, message: str) -> list[Any]:
    return [choice for choice, cue in _CHOICES[clue].items() if re.search(cue, message, re.I)]


def is_asked_for(clue: Clue, typed: Sequence[str]) -> bool:
    return any(re.search(_ASKED_FOR.get(clue, ""), text, re.I) for text in typed)


def grounded_count(value: Any, typed: Sequence[str]) -> Any:
    """The 3 of "my last 3 payments", and not that of "the last 3 months"."""
    if not re.fullmatch(r"\d{1,9}", count := str(value).removesuffix(".0")):
        return None
    spellings = [count, *(word for word, number in NUMBER_WORDS.items() if number == int(count))]
    cues = [rf"(?<![\w$.,-])(?:{'|'.join(spellings)})\b(?![.,]\d|[ -](?:day|week|month|year))"]
    cues += [r"\b(?:few|couple|several|handful)\b(?! (?:of )?(?:day|week|month|year))"] * (
        int(count) <= _A_FEW
    )
    cues += [rf"(?:{_LATEST}|{_LARGEST})(?!.*\b(?:payment|transaction|purchase|charge|one)s\b)"] * (
        count == "1"
    )
    return value if any(re.search(cue, text, re.I) for cue in cues for text in typed) else None
