"""Puts a message into rough English: phrase by phrase, and then into English word order."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

from paysupport.languages.folders import read_toml
from paysupport.languages.phrases import read_phrases
from paysupport.languages.tokens import Word, plain, split

_SHORTEST_SLIP = 5  # letters; a shorter word is too near too many others
_NEAR = 0.88
_SLIPS_PER_MESSAGE = 12  # each is a search of the whole vocabulary
_SMALL_WORDS = {"the", "of", "my", "for"}


class _Piece(NamedTuple):
    before: str
    text: str
    number: int | None = None  # if it was spelled out


class Glossary:
    def __init__(self, language: str) -> None:
        grammar = read_toml(language, "grammar.toml")
        self._english = dict(read_phrases(language))
        self._longest = max(map(len, self._english))
        self._vocabulary = {word for phrase in self._english for word in phrase}
        self._opening_marks = dict.fromkeys(map(ord, grammar["opening_marks"]))
        self._within_names = grammar["within_names"].split()
        self._same_sounds = [(re.compile(letters), sound) for letters, sound in grammar["same_sounds"]]
        self._word_order = [
            (re.compile(re.sub(r"<(\w+)>", lambda name: grammar["sets"][name[1]], pattern)), english)
            for pattern, english in grammar["word_order"]
        ]

    def gloss(self, text: str) -> str:
        words, ending = split(text)
        keys = self._keys(words)
        starts = [index for index, word in enumerate(words) if index == 0 or word.starts_a_clause]
        pieces = [
            piece
            for start, end in zip(starts, [*starts[1:], len(words)], strict=False)
            for piece in _with_numbers_joined(self._clause(words[start:end], keys[start:end]))
        ]
        english = "".join(piece.before + piece.text for piece in pieces) + ending
        english = re.sub(" +", " ", english.translate(self._opening_marks))
        english = re.sub(r" (?=[?!,.](?!\d))", "", english).strip()
        for pattern, replacement in self._word_order:
            english = pattern.sub(replacement, english)
        return english

    def typed_for(self, english: str, text: str) -> str | None:
        """The words of `text` that the gloss made into `english`, such as a search term."""
        words, _ = split(text)
        keys, wanted = self._keys(words), set(plain(english).split()) - _SMALL_WORDS
        for start in range(len(words)):
            end, found = start, set[str]()
            while end < len(words) and found < wanted:
                reached, meaning = self._longest_phrase(keys, end)
                found |= set(plain(words[end].typed if meaning is None else meaning).split()) - _SMALL_WORDS
                end = reached if found else len(words)  # a name does not start with a small word
            if wanted and found == wanted:
                typed = [word.typed for word in words[start:end]]
                has_article = len(typed) > 1 and self._english.get((keys[start],)) == "the"
                return " ".join(typed[has_article:])
        return None

    def _clause(self, words: Sequence[Word], keys: Sequence[str]) -> Iterator[_Piece]:
        start = 0
        while start < len(words):
            end, english = self._longest_phrase(keys, start)
            if english is None:
                yield _Piece(words[start].before, words[start].typed)
            else:
                yield _Piece(words[start].before, english, int(english) if english.isdecimal() else None)
            start = end

    def _longest_phrase(self, keys: Sequence[str], start: int) -> tuple[int, str | None]:
        for end in range(min(start + self._longest, len(keys)), start, -1):
            phrase, opens, closes = tuple(keys[start:end]), ("^",) * (start == 0), ("$",) * (end == len(keys))
            for form in (opens + phrase + closes, opens + phrase, phrase + closes, phrase):
                if form in self._english:
                    return end, self._english[form]
        return start + 1, None

    def _keys(self, words: Sequence[Word]) -> list[str]:
        """Each word as the phrase lists spell it, or empty if it is part of a name."""
        doubtful = [word.plain for word in words if self._may_be_a_slip(word)][:_SLIPS_PER_MESSAGE]
        meant = {slip: self._meant(slip) for slip in doubtful}
        keys = [meant.get(word.plain, word.plain) for word in words]
        is_unknown = [key.isalpha() and key not in self._vocabulary for key in keys]
        for index in range(1, len(keys) - 1):  # "taco del mar"
            if keys[index] in self._within_names and is_unknown[index - 1] and is_unknown[index + 1]:
                keys[index] = ""
        for is_a_name, indexes in groupby(range(len(words)), lambda index: words[index].is_capitalised):
            run = list(indexes)
            # "El Pollo Loco" is a name, and "Noviembre" is not. Nor is the first word of "Y Netflix?".
            if is_a_name and any(is_unknown[index] for index in run):
                for index in run[run[0] == 0 and len(run) == 2 :]:
                    keys[index] = ""
        return keys

    def _may_be_a_slip(self, word: Word) -> bool:
        is_unknown = word.plain.isalpha() and word.plain not in self._vocabulary
        return is_unknown and len(word.plain) >= _SHORTEST_SLIP and not word.is_capitalised

    def _meant(self, slip: str) -> str:
        sound = self._sound(slip)
        alike = [other for other in self._by_sound if other[:1] == sound[:1]]
        nearest = get_close_matches(sound, alike, n=1, cutoff=_NEAR)
        return self._by_sound[nearest[0]] if nearest else slip

    @cached_property
    def _by_sound(self) -> dict[str, str]:
        known = sorted(word for word in self._vocabulary if len(word) >= _SHORTEST_SLIP - 1)
        return dict(zip(self._sound("\n".join(known)).split("\n"), known, strict=True))

    def _sound(self, text: str) -> str:
        for letters, sound in self._same_sounds:
            text = letters.sub(sound, text)
        return text


@cache
def glossary(language: str) -> Glossary:
    return Glossary(language)


def _with_numbers_joined(pieces: Iterator[_Piece]) -> list[_Piece]:
    """The words for 2, 1000, 30, "and" and 5 make 2035."""
    joined: list[_Piece] = []
    for piece in pieces:
        is_after_and = len(joined) > 1 and joined[-1].text == "and" and (piece.number or 10) < 10
        first = len(joined) - 1 - is_after_and
        if joined and piece.number and (total := _together(joined[first], piece.number)):
            joined[first:] = [_Piece(joined[first].before, str(total), total)]
        else:
            joined.append(piece)
    return joined


def _together(first: _Piece, second: int) -> int | None:
    if second == 1_000 and re.fullmatch(r"\d{1,3}", first.text):
        return int(first.text) * second
    has_room = first.number and first.number > 10 and first.number % 10 ** len(str(second)) == 0
    return first.number + second if first.number and has_room else None
