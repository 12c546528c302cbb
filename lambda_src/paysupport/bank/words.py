"""Words as search compares them."""

import re
import unicodedata

_ENDINGS = (("ies", "y"), ("ied", "y"), ("ation", ""), ("ing", ""), ("ed", ""), ("s", ""))
_BELOW_TWENTY = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = dict(zip(f"{_BELOW_TWENTY} {_TENS}".split(), [*range(20), *range(20, 100, 10)], strict=True))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def words(text: str) -> list[str]:
    """Lower case, without accents or apostrophes: "Joe's Café" is ["joes", "cafe"]."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return re.findall(r"[^\W_]+", re.sub(r"['’\u0300-\u036f]", "", letters))


def stem(word: str) -> str:
    """Enough to make "charge", "charges" and "charged" one word, or "cancel" and "cancelling"."""
    for ending, replacement in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending) + replacement
            break
    while len(word) > 3 and word[-1] in ("e", word[-2]):
        word = word[:-1]
    return word


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text)]
