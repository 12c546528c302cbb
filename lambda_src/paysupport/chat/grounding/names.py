"""Whether the conversation gives ground for a merchant or a category."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise, takewhile

from paysupport.bank.categories import is_everyday_category, names_category
from paysupport.bank.ledger import Transaction
from paysupport.bank.merchants import names_merchant
from paysupport.bank.periods import Period
from paysupport.bank.words import word_set, words
from paysupport.chat.grounding.periods import is_of_time
from paysupport.tools.context import Context
from paysupport.tools.lookup import merchant_of
from paysupport.tools.reading import Reader

_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")
# These are in many a question, and name nobody.
_NO_NAME = word_set(
    """a all an and at for from in me my of on the to this that what last latest recent recently today
    yesterday day days week weeks month months year years account balance money total spend spent
    spending pay paid payment payments charge charges transaction transactions purchase purchases
    merchant category card everything anything something somebody someone anybody anyone
    pending declined average least most once now it them hold time"""
)
_DESCRIBES_A_PLACE = re.compile(
    r"\b(?:the|that|my) (?:\w+ ){1,2}(?:place|shop|store|company|people|guy|app|service|site|provider)\b"
    r"|\b(?:(?:was|am) i|i (?:\w+ )?g[eo]t) (?:\w+ )?paid\b",
    re.I,
)
_BOUGHT = re.compile(r"\b(?:on|at|for) (?:my |the |our )?([^\W\d_]+)\b", re.I)
LEAVING_OUT = (
    r"\b(?:excl\w*\.?|except(?: for)?|without(?: counting| including)?|(?:apart|aside) from|other than"
    r"|besides|minus|ignor(?:e|ing)|leav(?:e|ing) out|^take out"
    r"|(?:not|don['’]?t) (?:count|includ)\w*|but not)"
)
_EXCLUDED = re.compile(rf"{LEAVING_OUT} ([^\W\d][\w'&, -]*)", re.I)
_ENDS_A_NAME = word_set(
    "how what please last this in for since from during did do i is was it that knowing too also as"
)
_SAME_ROOT = 4  # letters: "dentist" and "Dental"


def as_typed(term: str, messages: Sequence[str]) -> str | None:
    """The customer's own spelling of it, whatever the case, accents and punctuation."""
    wanted = "".join(words(term))
    for message in messages if wanted else []:
        found = [(match.span(), "".join(words(match[0]))) for match in _WORD.finditer(message)]
        for first, ((start, _), _) in enumerate(found):
            run = ""
            for (_, end), word in found[first:]:
                if (run := run + word) == wanted:
                    return message[start:end]
                if not wanted.startswith(run):
                    break
    return None


def excluded_in(message: str, today: date) -> str | None:
    """The "rent and Netflix" of "excluding my rent and Netflix last month"."""
    found = _EXCLUDED.search(message)
    said = [word for word in found[1].split() if word.lower() not in ("my", "the", "any")] if found else []
    name = takewhile(lambda word: word.lower() not in _ENDS_A_NAME and not is_of_time(word, today), said)
    excluded = " ".join(name).strip(", ")[:100]
    return None if set(words(excluded)) <= _NO_NAME else excluded


def grounded_name(
    term: str, typed: Sequence[str], shown: str, context: Context, account_id: str
) -> str | None:
    if set(words(term)) <= _NO_NAME:
        return None
    if spelling := as_typed(term, typed):
        return spelling
    phrases = list(dict.fromkeys(phrase for message in typed for phrase in _phrases(message)))
    categories = [phrase for phrase in phrases if is_everyday_category(phrase)]
    if same := next((phrase for phrase in categories if names_category(phrase, term)), None):
        return same  # "eating out", which the model called "dining"

    bought = _what_was_bought(typed[0], context.today)
    is_described = bool(bought or _DESCRIBES_A_PLACE.search(typed[0]))

    def is_hinted_at(transaction: Transaction) -> bool:
        name = merchant_of(transaction)
        roots = {word[:_SAME_ROOT] for word in words(name) if len(word) >= _SAME_ROOT}
        return (
            name in shown
            or is_described
            or any(names_category(phrase, transaction.category) for phrase in categories)
            or any(
                phrase[:_SAME_ROOT] in roots or names_merchant(phrase, name)
                for phrase in phrases
                if len(phrase) > 3
            )
        )

    ledger = {t.description: t for t in Reader(context, account_id).read(Period.of(None, context.today))}
    for guess in (term, words(term)[0]):  # "Starbucks Coffee" is STARBUCKS STORE 1234
        held = {merchant_of(t): t for t in ledger.values() if names_merchant(guess, t.description)}
        if name := next((name for name, transaction in held.items() if is_hinted_at(transaction)), None):
            return " ".join(word for word in name.split() if names_merchant(word, guess)) or str(name)
    known = (t.category for t in ledger.values() if names_category(term, t.category))
    # With no name at all, "what did I spend on booze?" would get the total of everything.
    return next((category for category in known if is_described or category in shown), bought)


def _what_was_bought(message: str, today: date) -> str | None:
    """The "phone" of "on my phone"."""
    named = (word for word in _BOUGHT.findall(message) if word.lower() not in _NO_NAME)
    return next((word for word in named if not is_of_time(word, today)), None)


def _phrases(message: str) -> Iterator[str]:
    """Pairs of words, and then single ones."""
    said = words(message)
    yield from (f"{first} {second}" for first, second in pairwise(said) if not {first, second} & _NO_NAME)
    yield from (word for word in said if word not in _NO_NAME)
