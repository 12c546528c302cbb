"""A password or a security answer may be any words, so the grammar has to point at it."""

import re
from itertools import takewhile

from paysupport.audit.secret_words import (
    AS,
    CHANGING,
    HEDGE,
    IS,
    JOINING,
    MY,
    PASSWORD,
    SECURITY_ANSWER,
    TELLING,
    TO,
    TO_WHOM,
    words,
)

_NAME = rf"(?<![\w\[])(?>{PASSWORD}|{SECURITY_ANSWER})(?![^\W\d_]{{2}})"
# "Pass" is one only where it could not be a bus pass: "my pass", "user mike88 pass", "pass:"
_SHORT_NAME = (
    r"(?:^|[\d,.;/\n]|\b(?:my|new|old|and|the|with|user\w{0,4}:?\s\S{1,64})\s|\b(?=pass\s?[:=]))\s?pass\b"
)
_QUOTES = "\"'`‘’“”"
_WORD = rf"[{_QUOTES}][^{_QUOTES}\n]{{1,80}}[{_QUOTES}]|(?:(?!\.\.|,[a-z])\S){{1,128}}"  # "a phrase", hunter2
_VALUE = rf"(?=(?P<value>{_WORD})(?P<more>(?: [^\s\[]{{1,30}}){{0,7}}))"
_IS = rf"(?:['’]?s\b|\s{{1,3}}{IS}\b(?:\s{HEDGE}\b){{0,2}})"
_OF = words("of", "for on of from at to in")
_WHICH = (
    rf"(?:\s{_OF}(?:\s(?!(?:it|that|{JOINING})\b)[\w'’]{{1,20}}){{1,5}}?(?={_IS}|\s?[:=]))?"  # for Netflix
    r"(?:,?\s(?:that\s)?(?:i|you|they)\s(?:just\s)?[a-z]{3,8})?"  # that I chose
    r"(?:\sme|[,.?]?\s(?:it|which|the\sanswer))?"  # , which
)
_LINK = rf"(?P<stated>{_IS}\s?[:=]?|\s?[:=])|\s(?:to|as|-)(?=\s)|(?=\s)"  # is, a colon, to, or only a space
# The name may be the password too, unless more is said of it: "... is password reset"
_ITSELF = rf"(?>{PASSWORD})(?:[.,;!]|\s*\Z|\s{JOINING}\b)"
_RULES = (
    # he asked for my maiden name and I said Kowalski
    rf"{_NAME}[^\[]{{0,80}}?\b(?P<told>{TELLING}(?:\s{TO_WHOM}\b){{0,4}}|answer(?:{_IS}|\s?[:=-])"
    rf"|{CHANGING}\sit\sto),?\s{_VALUE}",
    # my password is sunshine
    rf"{_NAME}{_WHICH}(?:{_LINK})\s{{0,3}}(?:(?={_ITSELF})|(?!{_NAME}\b)){_VALUE}",
    # changed my password to sunflower
    rf"\b(?P<told>{CHANGING})\s(?:\w{{1,8}}\s){{0,2}}{_NAME}\s{TO}\s{_VALUE}",
    # my password Peaches! fails, my maiden name (Petrakis)
    rf"(?P<told>{_NAME})(?<=(?-i:[a-z]))\s(?:\((?=\w{{1,30}}\))|(?=(?-i:[A-Z][a-z]))){_VALUE}",
    # maiden name okafor
    rf"\b(?P<told>(?>{SECURITY_ANSWER}))[\s,-]{{1,3}}(?=(?-i:[A-Z][a-z])|\w{{1,30}}(?:[,.]|\Z)){_VALUE}",
    # the security question was my street, it's Larchmont
    rf"\b{SECURITY_ANSWER}[^\[]{{0,80}}?\b(?P<told>(?:it|which){_IS})\s{_VALUE}",
    # pass Summer2026!
    rf"{_SHORT_NAME}(?:{_IS}|\s?[:=])?\s{{0,3}}"
    rf"(?=\S{{6}})(?=\S{{0,64}}(?-i:[a-z]))(?=\S{{1,64}}[\d@#$%&*]){_VALUE}",
    # hunter2 is my pw
    rf"(?<!\S)(?=(?P<value>{_WORD})\s(?:{IS}|{AS})\s{MY}\s(?:[\w'’]{{1,8}}\s)?{_NAME})",
)

# No password starts with one of these, and a passphrase stops at one, unless it only links two words.
_GRAMMAR = words(
    "grammar",
    rf"""{JOINING} a about after again all also already always am an any anymore anyway are as at be been
    before being btw by can could did do does down ever every for from had has have he help her here him his
    how i im in is it its just let lol me my never no not nothing now of off ok okay on one our out over
    please pls plz right same she should some something somehow still such than thank thanks that the their
    them there they this thx to today too tho under until up very via was way we were what whatever when where
    which who why will with without would yes yesterday yet you your mine yours hers ours theirs neither both
    either each only even rather almost much more less most sometimes often once away back behind between
    inside outside through into like none anything everything someone anyone everyone nobody these those us
    tonight tomorrow earlier later soon first last next other another against per
    (?:do|does|did|is|was|wo|ca|has|have|[cw]ould|ai|are)n['’]?t cannot (?:i|it|that|you|they)['’]\w+""",
)
_LINKING = words("linking", "a an the of on in at over under my with are is no for to from by")
# "My password is ..." goes on with one of these when it describes the password instead of giving it.
_DESCRIBING = words(
    "describing",
    r"""bad blank broken case(?:-sensitive)? sensitive correct different due fine forgotten gone good hard
    incorrect invalid known long lost new old reset safe secure sent set short stolen strong stuck unknown
    useless valid visible weak wrong written forgot easy simple private empty enough super pretty kind kinda
    quite complex unique secret null hidden impossible necessary mandatory optional unavailable spelt
    characters letters numbers digits twice several multiple many two three four five times errors? changes?
    updates? issues? problems? page screen link help weird strange odd crazy garbage ancient perfect great
    accurate urgent important active inactive current temporary random similar identical public common basic
    weaker stronger longer shorter better dead taken given shown (?:mon|tues|wednes|thurs|fri|satur|sun)day
    manager recovery expiry policy required [a-z]{2,}(?:ed|ing|ly|[ai]ble|less|ous|where)""",
)
_PLAIN = r"[^\W\d_][a-zß-ÿ]*(?:['’/-][a-z]+)?|[A-Z]+"
# A marker, money, a date, a time or a count
_NOT_A_WORD = r".*\[.*|.*\]|[$€£][\d.,]+|\d{1,4}([/.-]\d{1,4}){2}|\d\d?[/:]\d\d?|\W+|\d\d?[a-z]{1,2}"
_ENDING = ".,;?)"


def mask_passwords(text: str) -> str:
    if not re.search(rf"{_NAME}|\bpass\b", text, re.IGNORECASE):
        return text  # most messages never pay for compiling the rules
    for rule in _RULES:
        pieces, done = [], 0
        for match in re.finditer(rule, text, re.IGNORECASE):
            if match.end() >= done and (password := _password(match.groupdict(""))):
                pieces += [text[done : match.end()], "[password]"]
                done = match.end() + len(password)
        text = "".join(pieces) + text[done:]
    return text


def _password(parts: dict[str, str]) -> str:
    """As much of the words that a rule points at as is the password, which may be none."""
    typed = parts["value"]
    word = typed.rstrip(_ENDING)
    if len(word) < 2 or re.fullmatch(_NOT_A_WORD, word):
        return ""
    if word[0] in _QUOTES:
        # What the screen "said" is quoted too, so that has to be one word.
        return "" if parts.get("told") and (" " in word or _is(_DESCRIBING, word.strip(_QUOTES))) else word
    if _is(_GRAMMAR, word):
        return ""
    if not re.fullmatch(_PLAIN, _bare(word)) and not _is(_DESCRIBING, word):
        # `mask_named` weighs the odd words that are further from the name.
        return "" if parts.get("told") or len(word) < 3 else word
    phrase = _phrase(typed + parts.get("more", ""))
    opening = list(takewhile(lambda each: not _is(_LINKING, each), phrase))
    plain = [each for each in opening if not _is(_DESCRIBING, each)]
    if parts.get("stated"):
        # "Correct horse battery staple" starts as a description does, and goes on as none would.
        given = word in plain or len(plain) >= 3 or bool(re.fullmatch(r"[A-Z][a-z]+(ed|ing|ly)", word))
    elif parts.get("told"):
        given = plain == phrase and (word.istitle() or len(phrase) != 2)
    else:
        given = False
    return " ".join(phrase) if given and len("".join(phrase)) > 2 else ""


def _phrase(text: str) -> list[str]:
    """The words up to the end of the clause."""
    phrase = []
    for typed in text.split(" "):
        word = typed.rstrip(_ENDING)
        if not re.match(r"\w", word) or (_is(_GRAMMAR, word) and not _is(_LINKING, word)):
            break
        phrase.append(word)
        if word != typed or word.endswith("!"):
            break
    while phrase and _is(_LINKING, phrase[-1]):
        phrase.pop()
    return phrase


def _is(kind: str, word: str) -> bool:
    return bool(re.fullmatch(kind, _bare(word), re.IGNORECASE))


def _bare(word: str) -> str:
    """Without a bracket before it, or an exclamation or an emoji after it."""
    return re.sub(r"^\(|[^\w@#$%&*]{1,8}$", "", word)
