"""A text as its words and pairs of words, which tell "afford a flight" from "book a flight"."""

import re
from itertools import pairwise

from paysupport.bank.words import stems


def terms_in(text: str) -> list[str]:
    said = [re.sub(r"\d+", "0", word) for word in stems(text)]
    return sorted({*said, *map(" ".join, pairwise(["^", *said, "$"]))})
