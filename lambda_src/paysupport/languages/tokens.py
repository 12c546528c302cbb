"""A message cut into clauses and words, with the words that look like a name marked."""

import re
import unicodedata
from typing import NamedTuple

# A figure, a reference or a name such as AT&T or amazon.com is one word.
_WORD = re.compile(r"(?:[\w$€£#\u0300-\u036f]|(?<=\w)[-'’&*/](?=\w)|(?<=\d)[.,:](?=\d)|\.(?=com\b))+")


class Word(NamedTuple):
    before: str  # the spaces and punctuation since the last word
    typed: str
    plain: str
    is_capitalised: bool  # by choice, as a name is, and not because a sentence starts

    @property
    def starts_a_clause(self) -> bool:
        return self.before != " " * len(self.before)


def plain(text: str) -> str:
    """Lower case and without accents, since people type both ways."""
    lower = text.casefold().replace("’", "'")
    return lower if lower.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", lower))


def split(text: str) -> tuple[list[Word], str]:
    """The words, and whatever follows the last."""
    typed, gaps = _WORD.findall(text), _WORD.split(text)
    capitals = [word[0].isupper() for word in typed]
    # Some people capitalise every word, and then it says nothing. A name alone is short.
    is_a_habit = not any(word[0].islower() for word in typed) and (sum(capitals) > 3 or text.isupper())
    words = []
    for index, (before, word) in enumerate(zip(gaps, typed, strict=False)):
        starts_a_sentence = index == 0 or bool(set(before) & set(".?!¿¡\n"))
        next_is_too = any(capitals[index + 1 : index + 2]) and gaps[index + 1] == " "
        by_choice = capitals[index] and not is_a_habit and (next_is_too or not starts_a_sentence)
        words.append(Word(before, word, plain(word), by_choice))
    return words, gaps[-1]
