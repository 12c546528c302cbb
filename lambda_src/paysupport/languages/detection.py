"""Which language a message is in. A wrong guess costs more than none, so doubt gives None."""

import unicodedata
from collections import Counter
from functools import cache
from itertools import pairwise

from paysupport.languages.folders import ENGLISH, read_toml, translated
from paysupport.languages.tokens import split

_WORDS_TO_TURN_AWAY = 2  # a language with no folder gets only a stock reply, so one "merci" is not enough
_LETTERS_OF_A_SCRIPT = 4


def language_of(text: str) -> str | None:
    """An ISO 639-1 code. None for "ok" or "Netflix 17.99", which could be any language."""
    votes = _votes(text)
    english = votes.pop(ENGLISH, 0)
    if not english and (by_script := _by_script(text)):
        return by_script
    # Neighbours share words ("saldo"), and a tie goes to the one that can be answered.
    other = max(votes, key=lambda language: (votes[language], language in translated()), default=None)
    if other is None or votes[other] < english:
        return ENGLISH if english else None
    is_enough = other in translated() or votes[other] >= _WORDS_TO_TURN_AWAY
    return other if votes[other] > english and is_enough else None


def _votes(text: str) -> Counter[str]:
    words, _ = split(text)
    names = {word for word in words[1:] if word.is_capitalised and word.typed != "I"}
    said = ["" if word in names else word.plain for word in words]
    signs = {*said, *map("_".join, pairwise(said)), *(mark for mark in text if not mark.isalnum())}
    found = {language: len(signs & telling) for language, telling in _telling_words().items()}
    return +Counter(found)


def _by_script(text: str) -> str | None:
    letters = [unicodedata.name(letter, "?").split()[0] for letter in text if letter.isalpha()]
    foreign = [script for script in letters if script != "LATIN"]
    if len(foreign) < max(_LETTERS_OF_A_SCRIPT, len(letters) / 3):
        return None
    scripts: dict[str, str] = _signs()["scripts"]
    return next((language for script, language in scripts.items() if script in foreign), None)


@cache
def _signs() -> dict[str, dict[str, str]]:
    return read_toml("signs.toml")


@cache
def _telling_words() -> dict[str, frozenset[str]]:
    return {language: frozenset(words.split()) for language, words in _signs()["words"].items()}
