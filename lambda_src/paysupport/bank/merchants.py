"""Statement descriptors such as "AMZN Mktp US*2K4": how to show one, and what people type to find it."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, chain

from paysupport.bank.words import stem, words

_ABBREVIATIONS = {
    "7-eleven": "7-Eleven",
    "amzn": "Amazon",
    "amz": "Amazon",
    "appl": "Apple",
    "goog": "Google",
    "msft": "Microsoft",
    "nflx": "Netflix",
    "sbux": "Starbucks",
    "tgt": "Target",
    "vzwrlss": "Verizon Wireless",
    "wal-mart": "Walmart",
    "wholefds": "Whole Foods",
    "whse": "Warehouse",
    "wm": "Walmart",
}
_ACRONYMS = {"ach", "amc", "atm", "at&t", "bp", "cvs", "h&m", "irs", "kfc", "mta", "ups", "usps"}
_PROCESSOR = re.compile(
    r"(?:(?:sq|tst|sp|dd|pp|paypal) ?\*|(?:pos|checkcard|debit card|visa|ach)(?: debit| credit| purchase)? "
    r"|debit purchase |purchase authorized on |card payment to |direct debit to )",
    re.IGNORECASE,
)
_LINK = re.compile(r"\S*(?:://|@)\S*|\bwww\.|(?<=\w\w)\.[^\W\d_]{2}[^\s*]*", re.IGNORECASE)
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’&-][^\W\d_]+)*|&")
_CLUTTER = {"mktp", "mktplace", "mkt", "us", "usa", "inc", "llc", "ltd", "ppd", "id", "dot"}
# One of these is a name ("Five Guys", "Dollar General"); two could be an amount or a phone number.
_FIGURE = re.compile(
    r"\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven"
    r"|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion"
    r"|(?:dollar|buck|euro|pound|cent|percent|day|week)s?)\b",
    re.IGNORECASE,
)
_READ_CHARS, _NAME_WORDS, _NAME_CHARS = 200, 4, 32
_FILLER = {"the", "my", "a", "an", "at", "to", "from", "for", "of", "and", "com", "www"}
_GENERIC = {"payment", "charge", "purchase", "transaction", "order", "store", "bill", "subscription"}
_TYPO_LIKENESS = 0.84


@lru_cache(maxsize=4096)
def display_name(description: str) -> str:
    """A few words of letters, so that it can carry no link, number, escape code or long instruction."""
    text = unicodedata.normalize("NFKC", description[:_READ_CHARS]).strip()
    if prefix := _PROCESSOR.match(text):
        text = text[prefix.end() :]
    text = text.partition("   ")[0]  # fixed-width descriptors pad the name, then give the town
    name: list[str] = []
    for token in re.findall(r"[^\s*/,:;.()_]+", _LINK.sub(" ", text)):
        if _NAME_WORD.fullmatch(token) or token.lower() in _ABBREVIATIONS:
            name += [] if token.lower() in _CLUTTER and token != "Us" else [_capitalised(token)]
        elif name and token != "-":
            break  # a store number, and after it the town
    del name[_NAME_WORDS:]
    while len(_FIGURE.findall(" ".join(name))) > 1 or (len(name) > 1 and len(" ".join(name)) > _NAME_CHARS):
        name.pop()
    return " ".join(name)[:_NAME_CHARS].strip("& ")


@lru_cache(maxsize=4096)
def names_merchant(term: str, description: str) -> bool:
    """Whatever the case, spacing or abbreviation, and despite a small typing slip."""
    typed = [word for word in _spelled_out(term) if word not in _FILLER]
    typed = [word for word in typed if word.removesuffix("s") not in _GENERIC] or typed
    written = _spelled_out(description[:_READ_CHARS])
    written += [word for word in words(description[:_READ_CHARS]) if word in _ABBREVIATIONS]  # if miscopied
    if not typed:
        return False
    joined, runs = "".join(typed), (accumulate(written[start:]) for start in range(len(written)))
    if any(_begins(run, joined) for run in chain.from_iterable(runs)):
        return True
    return all(any(_same_word(word, other) for other in written) for word in typed)


@lru_cache(maxsize=4096)
def resembles_merchant(term: str, description: str) -> bool:
    """One abbreviates the other, as WLMRT does "walmart". That is a guess, so say that it is."""
    typed = [word for word in words(term) if word not in _FILLER]
    written = words(description[:_READ_CHARS])
    runs = chain.from_iterable(accumulate(written[start : start + 3]) for start in range(len(written)))
    return any(
        _abbreviates(run, name) or _abbreviates(name, run) for run in runs for name in accumulate(typed)
    )


def _abbreviates(short: str, full: str) -> bool:
    """It leaves out vowels and at most one other letter, or was cut off at the end of a field."""
    if len(short) < 3 or short[0] != full[0]:
        return False
    if len(short) >= 5 and full.startswith(short):
        return True
    letters = iter(full)
    if not all(letter in letters for letter in short):
        return False
    lost = _consonants(full) - _consonants(short)
    has_no_vowel = _consonants(short) == len(short) - 1
    return (lost <= (len(short) > 3) and has_no_vowel) or (lost == 0 and len(short) > 4)


def _consonants(word: str) -> int:
    """After the first letter."""
    return sum(letter not in "aeiou" for letter in word[1:])


def _begins(written: str, typed: str) -> bool:
    """A short word must be whole, or "apple" would find Applebee's."""
    return written == typed or (len(typed) > 5 and written.startswith(typed))


def _same_word(typed: str, written: str) -> bool:
    if stem(typed) == stem(written) or _begins(written, typed):
        return True
    could_be_typo = len(typed) > 4 and typed[0] == written[0] and typed.isalpha()
    return could_be_typo and (
        sorted(typed) == sorted(written) or SequenceMatcher(None, typed, written).ratio() >= _TYPO_LIKENESS
    )


def _spelled_out(text: str) -> list[str]:
    return [part for word in words(text.replace("&", "")) for part in words(_ABBREVIATIONS.get(word, word))]


def _capitalised(word: str) -> str:
    if word.lower() in _ACRONYMS:
        return word.upper()
    if word.lower() in _ABBREVIATIONS:
        return _ABBREVIATIONS[word.lower()]
    return "-".join(part.capitalize() for part in word.split("-")) if word.isupper() else word
