"""Hides the secrets that customers type. docs/masking.md lists the patterns."""

import re

from paysupport.audit.card_numbers import mask_cards
from paysupport.audit.named_secrets import PASSWORD_NAMES, mask_named
from paysupport.languages.folders import in_any_language

# Two national ids are known by their shape alone.
_SSN = r"\d{3}(?:-\d\d-|\s\d\d\s|\.\d\d\.)\d{4}"  # 123-45-6789
_NINO = r"[a-ceghj-tw-z]{2}(?:\d{6}|(?-i:(?<=[A-Z]{2}))\s?\d\d\s?\d\d\s?\d\d\s?)[a-d]"  # AB 12 34 56 C
_SHAPED_ID = rf"(?<![\w$€£.-])(?:{_SSN}|{_NINO})(?!\w|[.-]\d)"

# A password may be any word, so the grammar has to point at it.
_QUOTES = "\"'`‘’“”"
_NAME = rf"(?<![\w\[])(?:{PASSWORD_NAMES})"
_WORD = rf"(?P<word>[{_QUOTES}][^{_QUOTES}\n]{{1,80}}[{_QUOTES}]|\S{{1,128}})"  # hunter2, "correct horse"
_IS_WORDS = in_any_language("is", r"is|was|are|should\sbe|used\sto\sbe|reads|says")
_IS = (
    rf"(?:['’]?s\b|\s{{1,3}}(?:{_IS_WORDS})\b"  # is
    r"(?:\s(?:now|still|actually|just))?)"  # is now
)
_WHICH = (
    rf"(?:\s(?:for|on|of|from|at)(?:\s(?!(?:it|and|but|that)\b)[a-z]{{1,20}}){{1,4}}?"
    rf"(?={_IS}|\s?[:=]))?"  # for Netflix
    r"(?:,?\s(?:that\s)?(?:i|you|they)\s(?:just\s)?[a-z]{3,8})?"  # that I chose
    r"(?:\sme|[,.]?\s(?:it|which))?"  # , which
)
_LINK = rf"(?P<stated>{_IS}\s?[:=]?|\s?[:=])|\s(?:to|as|-)(?=\s)|(?=\s)"  # is, a colon, to, or only a space
_PASSWORD_RULES = (
    rf"(?P<lead>{_NAME}{_WHICH}(?:{_LINK})\s{{0,3}})(?!{_NAME}\b){_WORD}",  # my password is sunshine
    rf"(?<!\S){_WORD}(?P<rest>\s(?:is|was|as)\s(?:my|the)\s(?:new\s|old\s)?{_NAME}\b)",  # hunter2 is my pw
)
# "My password is ..." goes on with one of these when it describes the password instead of giving it.
_DESCRIBING = """
    a about again all also already always an at bad be been blank broken case correct different down due
    fine for forgotten from gone good hard in incorrect invalid it just known long lost my never new no
    of off ok okay old on one out please reset right safe same secure sent set short so somehow still stolen
    strong stuck that the there this to too unknown useless valid very visible weak what where which with
    written wrong your i how can help forgot easy simple private empty not now
"""


def mask(text: str) -> str:
    """The text with each secret replaced by a marker such as [PIN]. Masking twice changes nothing more."""
    text = re.sub(_SHAPED_ID, "[national id]", mask_cards(text), flags=re.IGNORECASE)
    if re.search(PASSWORD_NAMES, text, re.IGNORECASE):  # most messages never pay for compiling the rules
        for rule in _PASSWORD_RULES:
            text = re.sub(rule, _password, text, flags=re.IGNORECASE)
    return mask_named(text)


def _password(match: re.Match[str]) -> str:
    parts = match.groupdict("")
    word = parts["word"].rstrip(".,;?)") if parts["word"][0] not in _QUOTES else parts["word"]
    if not _is_password(word, stated=bool(parts.get("stated"))):
        return match[0]
    return f"{parts.get('lead', '')}[password]{parts['word'][len(word) :]}{parts.get('rest', '')}"


def _is_password(word: str, *, stated: bool) -> bool:
    """Anything odd beside the name is one. A plain word is one only after "is" or a colon."""
    if len(word) < 3 or re.fullmatch(r"\[.*|.*\]|[$€£][\d.,]+|\d{1,4}([/.-]\d{1,4}){2}|\d\d?/\d\d?", word):
        return False
    plain = word.rstrip("!:")
    if re.fullmatch(in_any_language("describing", "|".join(_DESCRIBING.split())), plain.lower()):
        return False
    if not re.fullmatch(r"[A-Za-z][a-zß-ÿ]*(?:['’/-][a-z]+)*|[A-Z]+", plain):
        return True
    plain = plain.lower()
    return stated and not plain.endswith(("ed", "ing", "ly", "n't", "n’t"))
