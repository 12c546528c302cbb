"""Catches a draft that says something was done, or will be, when nothing was.

The tools that act end the turn in code's wording, so no model draft ever follows an action.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from paysupport.agent.results import Quoted
from paysupport.bank.words import word_set
from paysupport.prose.action_words import (
    BANK_ACTIONS,
    HARMLESS,
    IMPOSSIBLE,
    NOT_VERBS,
    OFFERED,
    PEOPLE,
    ROUTINE,
    BankAction,
)

_AUXILIARIES = word_set("""
    have has had ve ll will shall am m is are re s was were be been being got going gone went ahead to now
    just already also then go since
""")
_COMPLETED = word_set("has have ve was were been now already")
_IRREGULAR_PAST = word_set("froze sent put made paid set told spoke let wrote begun began")
_HEDGES = word_set("""
    not t no nothing never none neither nor cannot unable if once when whether until unless before after can
    could may might would
""")
_CLAUSE_BREAK = re.compile(r"[,;:] | - | (?:but|so|because|and(?= (?:i|we|your|the|an?|it|you)\b)) ")
_ASKS_FIRST = (
    "if you",
    "let me know",
    "just say",
    "just ask",
    "tell me",
    "the word",
    "once you",
    "would you",
)
_ANOTHER_ROUTE = ("i can ", "call us", "when you")
_GETS_BACK = ("contact", "call", "reach", "email", "follow", "get back", "be in touch", "be with", "join")
_LOOKS_INTO = ("review", "look into", "investigate", "take over")
_UNDER_WAY = word_set(
    "connecting transferring passing filing cancelling canceling freezing blocking refunding"
)
_RECEIVED = word_set(
    "refund credit reimbursement compensation email confirmation text letter call callback card"
)
_STOPPED = ("no longer active", "won't go out", "will not go out", "won't be charged again")
_ALL_DONE = (
    "done ",
    "all done ",
    "it s done ",
    "that s done ",
    "consider it ",
    "all sorted ",
    "that s sorted ",
)


@dataclass(frozen=True)
class _Facts:
    records: list[dict[str, Any]]

    def show(self, states: frozenset[str], sentence: str) -> bool:
        """Whether a record is in one of the states: one that the sentence names, if it names any."""
        named = [
            record
            for record in self.records
            if any(str(record.get(key) or "\n").lower() in sentence for key in ("merchant", "reference"))
        ]
        about_cases = not states.isdisjoint(("dispute", "handoff"))
        return any(
            record.get(key) in states
            for record in (self.records if about_cases else named or self.records)
            for key in ("status", "kind", "direction")
        )

    def mention(self, verb: str) -> bool:
        """Whether a policy or an explanation speaks of it, so that a draft may say what happens as a rule."""
        stem = {"frozen": "freez", "way": "on its way"}.get(verb, verb[: max(4, len(verb) - 3)])
        return any(
            stem in value.lower()
            for record in self.records
            for value in record.values()
            if isinstance(value, str) and not isinstance(value, Quoted) and " " in value
        )


def false_claims(sentences: Sequence[str], records: list[dict[str, Any]]) -> list[str]:
    facts = _Facts(records)
    claims = dict.fromkeys(claim for sentence in sentences for claim in _claims(sentence.lower(), facts))
    return [
        f"The draft claims or promises {claim}, which this turn's results do not show." for claim in claims
    ]


def _claims(sentence: str, facts: _Facts) -> Iterator[str]:
    for clause in _CLAUSE_BREAK.split(sentence):
        # Adverbs change nothing here: "has been provisionally credited".
        words = [word for word in re.findall(r"[a-z]+", clause) if not word.endswith("ly")]
        yield from _own_actions(words, sentence)
        if any(phrase in clause for phrase in _STOPPED) and "if" not in sentence.split():
            yield "a stop"
        asserted = list(takewhile(lambda word: word not in _HEDGES, words))
        if asserted and not sentence.endswith("?"):
            yield from _reported_actions(asserted, sentence, facts)
            yield from _implied_actions(asserted, sentence, facts)


def _own_actions(words: list[str], sentence: str) -> Iterator[str]:
    """Claims that start "I have", "I will" or "let me", and offers of what the assistant cannot do."""
    for index, word in enumerate(words):
        before, rest = words[index - 1] if index else "", words[index + 1 :]
        if word != "i" and (before, word) not in (("let", "me"), ("like", "me"), ("want", "me")):
            continue
        offers = rest[:1] in (["can"], ["could"], ["d"]) or before in ("shall", "should", "like", "want")
        lead = _AUXILIARIES | {"and", "can", "could", "d", "happy", "glad"}
        verb, target, *_ = [*(each for each in rest if each not in lead), "", ""]
        if not verb or verb in HARMLESS or verb in NOT_VERBS or verb in _HEDGES:
            continue
        if offers or (verb in OFFERED and any(phrase in sentence for phrase in _ASKS_FIRST)):
            claimed = verb in IMPOSSIBLE and (verb, target) != ("transfer", "you")
        elif rest[0] in ("m", "am") and "going" not in rest[:3]:
            claimed = verb.endswith("ing")
        elif rest[0] == verb and word == "i":
            claimed = _is_past(verb) or (verb in IMPOSSIBLE | OFFERED and before not in _HEDGES)
        else:
            claimed = True
        if claimed:
            yield f'an action ("{verb[:20]}")'


def _reported_actions(words: list[str], sentence: str, facts: _Facts) -> Iterator[str]:
    """Claims such as "your card has been frozen", "we will refund it" and "dispute filed"."""
    for index, word in enumerate(words):
        before = words[:index]
        forms = _participles(word) if "we" in before[-4:] else {word}
        actions = [
            action
            for action in BANK_ACTIONS
            if not forms.isdisjoint(action.verbs) and _concerns(action, sentence)
        ]
        if not (actions or _is_unknown_action(before, word)) or not _is_asserted(
            before, word, words[index + 1 :]
        ):
            continue
        if _COMPLETED.isdisjoint(before[-4:]) and facts.mention(word):
            continue
        if not actions:
            yield f'an action ("{word[:20]}")'
        yield from (action.name for action in actions if not facts.show(action.shown_by, sentence))


def _implied_actions(words: list[str], sentence: str, facts: _Facts) -> Iterator[str]:
    """Claims such as "Done!", "Connecting you now" and "you will get a refund"."""
    spoken = f"{' '.join(words)} "
    under_way = words[0] in _UNDER_WAY and not {"you", "now"}.isdisjoint(words[1:2] + words[-1:])
    if under_way or spoken.startswith(_ALL_DONE) or "taken care of" in spoken:
        yield "an action"
    if any(phrase in sentence for phrase in _ASKS_FIRST + _ANOTHER_ROUTE):
        return
    if _promises_a_person(words) and not facts.show(word_set("dispute handoff"), sentence):
        yield "a handoff"
    if any(f"you {will} {verb} " in spoken for will in ("will", "ll") for verb in ("get", "receive")):
        for thing in _RECEIVED.intersection(words):
            if not facts.mention(thing) and not facts.show(word_set(thing), sentence):
                yield f"a {thing}"


def _concerns(action: BankAction, sentence: str) -> bool:
    return not action.objects or not action.objects.isdisjoint(re.findall(r"[a-z]+", sentence))


def _is_past(verb: str) -> bool:
    return verb.endswith("ed") or verb in _IRREGULAR_PAST


def _is_unknown_action(before: list[str], verb: str) -> bool:
    """Whatever follows "has been", "will be" or "we have" is an action unless it is known to be routine."""
    if verb in ROUTINE or verb in _AUXILIARIES or not before:
        return False
    if before[-1] == "been" or before[-2:] in (["will", "be"], ["ll", "be"]):
        return _is_past(verb)
    if verb in HARMLESS and verb != "try":  # the assistant tries to help; "we" would try a payment
        return False
    if before[-2:] in (["we", "re"], ["we", "are"]):
        return verb.endswith("ing")
    if before[-2:] in (["we", "ll"], ["we", "will"]):
        return True
    return before[-2:] in (["we", "ve"], ["we", "have"]) and _is_past(verb)


def _participles(verb: str) -> set[str]:
    stem = verb.removesuffix("ing")
    irregular = {"freez": "frozen", "freeze": "frozen", "send": "sent"}.get(stem, verb)
    return {verb, irregular, f"{stem}d", f"{stem}ed", f"{stem}{stem[-1:]}ed"}


def _is_asserted(before: list[str], word: str, after: list[str]) -> bool:
    """As a verb, or as a headline ("Card frozen"), but not as in "a refunded payment" or "to open a case"."""
    last = before[-1] if before else ""
    if word in ("way", "progress", "place"):
        return last in ("its", "their", "the", "in")
    if word == "looking" and after[:1] != ["into"]:
        return False
    if word == "through":
        return last in ("went", "gone")
    if word == "with":
        return last in ("is", "now")
    if "to" in before[-2:]:
        return "going" in before
    if last in _AUXILIARIES or last == "we":
        return True
    return len(before) <= 3 and (after[0] in ("for", "you") if after else bool(before))


def _promises_a_person(words: list[str]) -> bool:
    spoken = " ".join(words)
    verbs = () if PEOPLE.isdisjoint(words) else _GETS_BACK + _LOOKS_INTO
    return any(f"{will} {verb}" in spoken for will in ("will", " ll", "going to") for verb in verbs)
