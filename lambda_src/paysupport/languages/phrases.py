"""Reads a language's phrase lists, whose lines are like `[el] (mes|mez) pasado, mes anterior = last month`.

Commas part the phrases, `(a|b)` is either and `[a|b]` is either or neither. `^` and `$` stand for the start
and the end of a clause.
"""

import re
from collections.abc import Iterator
from itertools import product

from paysupport.languages.folders import folder_of
from paysupport.languages.tokens import plain

Phrase = tuple[str, ...]
_CHOICE = re.compile(r"([(\[][^)\]]*)[)\]]")


def read_phrases(language: str) -> Iterator[tuple[Phrase, str]]:
    """Each phrase with its English."""
    for file in sorted(folder_of(language).glob("phrases/*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                patterns, english = line.split("=")
                for pattern in plain(patterns).split(","):
                    yield from ((phrase, english.strip()) for phrase in spelled_out(pattern))


def spelled_out(pattern: str) -> Iterator[Phrase]:
    parts = [_choices(part) for part in _CHOICE.split(pattern)]
    return (tuple("".join(chosen).split()) for chosen in product(*parts))


def _choices(part: str) -> list[str]:
    if not part.startswith(("(", "[")):
        return [part]
    return part[1:].split("|") + [""] * part.startswith("[")
