"""Cuts a sentence into tokens and gives each a one-letter shape, so that "Dec 3, 2026" reads "Mn,Y".

n number     o ordinal    Y year       v "few"      a "a", "an"     c currency    s cents     % percent
M month      W weekday    D 12/03/26   R "today"    N "next"        U "days"      B business  e "end"
T 9:30       P am, pm     Z time zone  L link       H phone         X reference   r "half"      i "instant"
- "to", "-"  & "and"      t "the"      f "of"       , comma         w any other word          . the rest
"""

import re
import unicodedata
from decimal import Decimal
from typing import Any, NamedTuple

from paysupport.prose.figures import vocabulary as words

_TOKEN = re.compile(
    r"""(?P<L>(?:\w++://|www\.|mailto:|tel:)[^\s<>()\]"]+
        |\w[\w.+-]{0,63}@[\w.-]+
        |(?:\w[\w-]{0,63}+\.){1,8}[A-Za-z]{2,}+(?!\w)(?:[/?:][^\s<>()\]"]+)?)
    |(?P<D>\d{4}[-/.]\d\d?[-/.]\d\d?(?:T|\b)|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)\b(?![-.]\d)|\d\d?/\d\d?\b)
    |(?P<T>\d\d?:\d\d(?::\d\d)?)
    |(?P<H>(?!\d+\.\d++(?![.-]\d)|\d+[ ][A-Z]{3}\b)(?:\+?1[ .-]?)?\(?\d{3}\)?[ .-]{0,3}\d{3}[ .-]{0,3}\d{4}\b
        |(?:\+|\(?0)\d(?:[ ()-]{0,2}\d){6,14})
    |(?P<X>(?![A-Z]{3}\d[\d,]*\.\d)[A-Za-z]+(?:[-_][A-Za-z]+){0,3}[-_]?\d\w*(?:-\w*\d\w*)*
        |[A-Z]{2,5}-[A-Z]{6,}\b|\d++[A-Za-z]+\d\w*)
    |(?P<n>(?:\d{1,3}(?:[ ']\d{3})+(?=[.,]\d\d\b)|\d+|\B\.\d+)(?:[.,]\d+)*)
        (?P<suffix>(?:st|nd|rd|th|[kKmMB]|[bm]n)\b)?
    |[A-Z]{1,2}\$|[aApP]\.[mM]\b\.?|U\.S\.|[^\W\d_]+(?:'[a-z]+)?|\S""",
    re.VERBOSE,
)


class Token(NamedTuple):
    shape: str
    value: Any
    text: str
    start: int
    end: int


def _shapes() -> dict[str, tuple[str, Any]]:
    tables: dict[str, Any] = {
        "n": words.NUMBERS,
        "o": words.ORDINALS,
        "x": words.SCALES,
        "c": words.CURRENCY_NAMES | words.SYMBOLS,
        "s": words.HUNDREDTHS,
        "M": words.MONTHS,
        "W": words.WEEKDAYS,
        "R": words.DAYS_FROM_TODAY,
        "N": words.PERIODS_FROM_NOW,
        "U": words.UNITS,
        "r": words.PROPORTIONS,
        "Z": words.ZONES,
        "P": {"am": 0, "a.m": 0, "a.m.": 0, "pm": 12, "p.m": 12, "p.m.": 12, "o'clock": None},
    }
    plain = {
        "v": "few several many hundreds thousands",
        "a": "a an another",
        "%": "% percent pct",
        "B": "business working banking work",
        "e": "end close",
        "i": "instant instantly immediate immediately",
        "-": "- to or through thru",
        "&": "and",
        "t": "the",
        "f": "of",
        ",": ",",
    }
    return {word: (shape, value) for shape, table in tables.items() for word, value in table.items()} | {
        word: (shape, None) for shape, listed in plain.items() for word in listed.split()
    }


_SHAPES = _shapes()
_FILLERS = {"calendar", "more", "full", "whole", "additional", "extra", "further", "per"}


def tokenize(sentence: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(sentence):
        token = Token(*_read(match), match[0], *match.span())
        if tokens and (joined := _join(tokens, token)):
            token = joined
        elif token.shape == "x":
            token = token._replace(shape="n")
        if not tokens or not _is_filler(token, tokens[-1]):
            tokens.append(token)
    return tokens


def _is_filler(token: Token, last: Token) -> bool:
    """As in "Dec. 3" and "two more days"."""
    if token.text == ".":
        return last.shape in "MW" and len(last.text) <= 4
    return token.text in _FILLERS and last.shape in "nva-"


def _read(match: re.Match[str]) -> tuple[str, Any]:
    text, lower = match[0], match[0].lower()
    if match["n"]:
        return _read_number(match["n"], (match["suffix"] or "").lower())
    if match.lastgroup:
        return match.lastgroup, text
    if text in words.NAMES_ONLY_IF_CAPITALISED:
        return "w", None
    if known := _SHAPES.get(lower.removesuffix("'s")):
        return known
    if lower in ("noon", "midday", "midnight"):
        return "T", "00:00" if lower == "midnight" else "12:00"
    if text.endswith("$"):
        return "c", words.DOLLAR_PREFIXES.get(text[:-1], text)
    is_code = len(text) == 3 and text.isupper() and text not in words.NOT_CURRENCIES
    if is_code or unicodedata.category(text[0]) == "Sc":
        return "c", text
    return "w" if text[0].isalpha() else ".", None


def _read_number(digits: str, suffix: str) -> tuple[str, Any]:
    text = digits.replace(" ", "").replace("'", "")
    if re.fullmatch(r"(\d{1,3}(\.\d{3})+|\d+),\d\d?", text):  # 4.823,50
        text = text.replace(".", "").replace(",", ".")
    if not re.fullmatch(r"(\d{0,24}|\d{1,3}(,\d\d){0,4}(,\d{3}){1,6})(\.\d+)?", text):
        return "X", digits
    value = Decimal(text.replace(",", ""))
    if suffix in ("st", "nd", "rd", "th"):
        return "o", value
    is_year = not suffix and len(digits) == 4 and digits.startswith(("19", "20")) and digits.isdigit()
    return "Y" if is_year else "n", value * words.SUFFIX_SCALES.get(suffix, 1)


def _join(tokens: list[Token], token: Token) -> Token | None:
    """Takes from `tokens` the words that `token` continues, as in "two hundred and five" or "US dollars"."""
    last = tokens[-1]
    if token.shape == "c" and token.value == "dollar":
        code = words.NATIONALITIES.get(last.text.lower().replace(".", ""))
        return token._replace(value=code, start=tokens.pop().start) if code and token.text != "$" else None
    if token.shape == "s" and token.text == "cent" and token.start - last.end == len(" per "):
        return token._replace(shape="%")
    if token.shape not in "nox" or not token.text.isalpha():
        return None
    if last.shape == "a" and (token.shape == "x" or token.text == "couple"):
        return token._replace(shape="n", start=tokens.pop().start)
    back = 2 if len(tokens) > 1 and last.text in ("-", "and", ",") else 1
    head = tokens[-back]
    if head.shape != "n" or (value := _continued(head, token, last.text if back == 2 else "")) is None:
        return None
    del tokens[-back:]
    return token._replace(shape="o" if token.shape == "o" else "n", value=value, start=head.start)


def _continued(head: Token, token: Token, link: str) -> Any:
    if token.shape == "x":
        thousands = head.value // 1000 * 1000 if token.value == 100 else 0
        return thousands + (head.value - thousands) * token.value
    after_scale = head.text.lower() in words.SCALES
    after_tens = head.text.isalpha() and link in ("", "-") and head.value % 100 in range(20, 100, 10)
    return head.value + token.value if after_scale or (after_tens and token.value < 10) else None
