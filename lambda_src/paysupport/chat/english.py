"""A customer's words as code reads them, whatever their language."""

from functools import lru_cache

from paysupport.languages import in_english, language_of
from paysupport.wording.catalogue import in_use


def english(text: str) -> str:
    """A text that is too short to tell is taken to be in the turn's language."""
    return _english(text, in_use().language)


@lru_cache(maxsize=64)  # a turn reads its message, and the earlier ones, many times
def _english(text: str, usual: str) -> str:
    return in_english(text, language_of(text) or usual)
