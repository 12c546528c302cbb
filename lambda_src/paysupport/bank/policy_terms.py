"""Brings a customer's words and a policy's words to the same terms."""

import re
from functools import cache

from paysupport.bank.words import stem, stems, words

_STOP_WORDS = """
    a able about account actually additional after again ago all already also am an and another any
    anything app are as at bank be because been before being but by can cannot cant could did didnt do
    does doesnt doing done dont even ever explain few find for from get getting give go going got had
    happen happens has hasnt have havent hello help her here hey hi him his how i id if ill im in info
    information into is isnt it its ive just kind know let like look looks made make making many may me
    mean means might more much must my need needed needs no normally not now of ok on one only or other
    our out per please policy possible put question really rule rules said say see seems she should show
    so some someone something still such sure take takes tell than thank thanks that thats the their them
    then there these they thing think this those thought through to told too tried try trying type
    understand up us use used using usually very want wanted was wasnt way we were what whats when where
    which while who why will with without wondering wont work works would yet you your
"""
_PHRASES = {
    "money back": "refund",
    "how soon": "long",
    "when will": "long",
    "when can": "long",
    "when does": "long",
    "when do": "long",
    "when should": "long",
    "another country": "foreign",
    "different country": "foreign",
    "send money": "transfer",
    "sent money": "transfer",
    "sending money": "transfer",
    "send me": "receive",
    "sends me": "receive",
    "card in": "card foreign",
    "im in": "foreign",
    "am in": "foreign",
    "credit card": "card",
    "debit card": "card",
    "cash machine": "atm",
    "charged twice": "duplicate",
    "how much is": "fee",
    "how much are": "fee",
}
_SYNONYMS = {
    "atm": "withdraw withdrawal withdrew withdrawn cash cashpoint",
    "cancel": "stop undo revert recall reverse cancellation",
    "dispute": "chargeback contest challenge",
    "exchange": "convert conversion fx forex currency",
    "fee": "charge cost price commission surcharge free extra",
    "foreign": "abroad overseas international internationally travel vacation europe european country",
    "fraud": "fraudulent scam unauthorized unauthorised unrecognized unrecognised",
    "long": "time timing timeframe fast quick quickly wait duration",
    "lost": "lose misplaced stolen stole theft",
    "mistake": "wrong accident accidentally incorrect error mistakenly",
    "payee": "beneficiary recipient receiver",
    "payment": "transaction pay paid",
    "pending": "hold held authorization authorisation preauthorization",
    "purchase": "buy bought item product order",
    "refund": "reimburse reimbursement",
    "refuse": "decline reject deny block fail allow",
    "salary": "paycheck wage payroll employer",
    "transfer": "wire ach",
}


def terms(text: str) -> list[str]:
    phrases, synonyms, stop_words = _tables()
    plain = phrases.sub(lambda phrase: _PHRASES[phrase[0]], " ".join(words(text)))
    kept = (stem(word) for word in plain.split() if word not in stop_words and not word.isdigit())
    return [synonyms.get(term, term) for term in kept]


@cache
def _tables() -> tuple[re.Pattern[str], dict[str, str], frozenset[str]]:
    synonyms = {other: stem(term) for term, others in _SYNONYMS.items() for other in stems(others)}
    return re.compile(rf"\b(?:{'|'.join(_PHRASES)})\b"), synonyms, frozenset(_STOP_WORDS.split())
