"""Whether a figure is a promise ("it will clear on Friday") or history ("it cleared on Friday")."""

import re

from paysupport.bank.words import word_set

_FUTURE = word_set(
    "will ll should expect expected due take takes within allow going scheduled could may might estimated "
    "arrive arrives clear clears land lands settle settles post posts complete completes"
)
_PAST = word_set("was were had did didn wasn made paid spent went came sent took got")
_TELLING = _FUTURE | _PAST


def words_in(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.lower().replace("due to", ""))


def is_promise(sentence: str, position: int) -> bool:
    """The nearest telling word before `position` decides, or failing that the first one after it."""
    before = words_in(sentence[:position])
    if "by" in before[-2:]:
        return True
    verbs = ["was" for word in before if word.endswith("ed")]  # weaker, since "will be posted" has one too
    telling = (
        word for word in [*reversed(before), *verbs, *words_in(sentence[position:])] if word in _TELLING
    )
    return next(telling, "") in _FUTURE
