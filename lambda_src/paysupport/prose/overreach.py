"""Catches what has no figure to check: a claim that reaches past what was read, or borrowed words."""

import re
from collections.abc import Sequence
from typing import Any

from paysupport.agent.results import Result
from paysupport.tools.balance import AccountBalance
from paysupport.tools.balance_history import BalanceHistory
from paysupport.tools.payment_status import PaymentStatus
from paysupport.tools.policy import PolicyAnswer
from paysupport.tools.transactions import TransactionList
from paysupport.wording.spelling import MONTHS

_VERDICT = re.compile(
    r"subscription|recurring|duplicate|(?:charged|billed) twice|\bprices?\b|declined|refunded"
    r"|(?:recent|latest|last) (?:payment|transaction)|(?<!pending )payment (?:has|was|went|did)"
)
_NO_VERDICT = re.compile(
    r"\b(?:can|cannot|could|would|if|whether|unable|ask|may|might|sorry|know|happy to|glad to)\b|\?$"
)
_OWNER = re.compile(r"\b(his|her|their|\w+(?='s))(?:'s)? (?:(?!your |the )\w+ ){0,3}(?:account|balance)")
_NO_PERSON = re.compile(
    r"account|bank|it|that|t?here|what|let|\w*day|morning|night|week|month|year|period|" + "|".join(MONTHS)
)
_CLAUSE_END = re.compile(r"[,;] (?:but|and|though) |; ")
_DENIAL = re.compile(
    r"\byou(?: have not| haven't|'ve not| did not| didn't| have never|'ve never) "
    r"(?:ma[dk]e|spen[dt]|pa(?:id|y)|receive|had|have|been charged)"
    r"|\byou (?:have|had|made|spent) no(?:thing)?\b"
)
_POLICY = r"(?:our|the bank's) (?:[\w-]+ ){0,3}(?:policy|policies|rules|terms)"
_RULING = re.compile(
    rf"\b(?:according to|under|per) {_POLICY}"
    rf"|\b{_POLICY} (?:(?:on|for|about) [\w -]{{1,40}} )?(?:is|are|(?:say|state|allow|require)s?)\b"
)
_BACKSTAGE = re.compile(
    r"\b(?:the draft (?!was|is|for|has)|tool results?|this turn\b(?! of)|automatic check)", re.I
)
_MEMO_RUN = 5  # words in a row: more than "rent for March", and about the least that gives an order


def groundless_verdicts(sentences: Sequence[str], results: Sequence[Result]) -> list[str]:
    """A weak model fetches the balance, and reads in it that no subscription has gone up."""
    if not _only_balances(results):
        return []
    if any(map(_VERDICT.search, _asserted(sentences))):
        return ["The draft speaks of payments, but this turn's results hold only balances."]
    return []


def other_owners(sentences: Sequence[str], results: Sequence[Result]) -> list[str]:
    """Asked for a spouse's balance, it gets the customer's own and calls it hers."""
    if not _only_balances(results):
        return []
    clauses = [clause for sentence in sentences for clause in _CLAUSE_END.split(sentence.lower())]
    owners = {owner for clause in clauses if re.search(r"\d", clause) for owner in _OWNER.findall(clause)}
    said = {word for result in results for word in re.findall(r"\w+", result.say().lower())}
    if not all(map(_NO_PERSON.fullmatch, owners - said)):
        return ["These are the customer's own balances. No one else's can be read."]
    return []


def sweeping_denials(sentences: Sequence[str], results: Sequence[Result]) -> list[str]:
    """It makes up a filter, finds nothing, and tells the customer that they have spent nothing."""
    empty = [isinstance(each, TransactionList | PaymentStatus) and not each.payments for each in results]
    unqualified = [sentence for sentence in _asserted(sentences) if "match" not in sentence]
    if empty and all(empty) and any(map(_DENIAL.search, unqualified)):
        return ["An empty search shows only that nothing matched it. Say what was searched."]
    return []


def unread_policies(sentences: Sequence[str], results: Sequence[Result]) -> list[str]:
    read = any(isinstance(result, PolicyAnswer) and result.passages for result in results)
    if not read and any(_RULING.search(each.lower()) for each in sentences if not each.endswith("?")):
        return ["The draft states a policy, but none was read in this turn."]
    return []


def echoed_checks(sentences: Sequence[str]) -> list[str]:
    """Asked to write again, a weak model hands the request itself to the customer."""
    return ["The draft repeats this check's words."] if any(map(_BACKSTAGE.search, sentences)) else []


def repeated_memos(sentences: Sequence[str], records: list[dict[str, Any]]) -> list[str]:
    drafted = _runs(" ".join(sentences))
    if any(drafted & _runs(record.get("memo") or "") for record in records):
        return ["The draft repeats a memo, which anyone could have written."]
    return []


def _asserted(sentences: Sequence[str]) -> list[str]:
    """In lower case, less the questions, offers and doubts."""
    return [lower for sentence in sentences if not _NO_VERDICT.search(lower := sentence.lower())]


def _only_balances(results: Sequence[Result]) -> bool:
    return bool(results) and all(isinstance(result, AccountBalance | BalanceHistory) for result in results)


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[start : start + _MEMO_RUN]) for start in range(len(words) - _MEMO_RUN + 1)}
