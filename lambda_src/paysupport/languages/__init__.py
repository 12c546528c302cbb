"""Languages as data. Code reads English, and another language is a folder here: see docs/languages.md."""

from collections.abc import Iterable

from paysupport.languages.detection import language_of
from paysupport.languages.folders import ENGLISH, folder_of, translated
from paysupport.languages.gloss import glossary

__all__ = ["ENGLISH", "folder_of", "in_english", "language_of", "translated", "typed_for"]


def in_english(text: str, language: str) -> str:
    """Rough English for code to read, never for a customer. Names, figures and English stay as typed."""
    if language not in translated() or language_of(text) not in (language, None):
        return text
    return glossary(language).gloss(text)


def typed_for(term: str, messages: Iterable[str], language: str) -> str:
    """Undoes `in_english` for one term, so that a reply can repeat the customer's own word."""
    found = (glossary(language).typed_for(term, text) for text in messages)
    return next(filter(None, found), term)
