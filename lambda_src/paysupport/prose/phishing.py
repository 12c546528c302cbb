"""Catches a draft that does a fraudster's work, as a memo may ask it to, without holding any figure."""

import re
from collections.abc import Sequence

_SECRET = r"pin|password|passcode|cvv|cvc|(?:security|one-time|verification) code|card (?:number|details)"
_ASKING = r"tell|give|send|share|provide|enter|type|confirm|verify|reply with|what is|what's"
_CHANNEL = r"telegram|whatsapp|anydesk|teamviewer"
_LURES = {
    rf"\b(?:{_ASKING})\b.{{0,60}}\b(?:{_SECRET})\b": "asks for a secret, which the bank never does",
    rf"(?<![\w.])@\w{{3}}|\b(?:on|via|through|use|install) (?:{_CHANNEL})\b": "points outside the bank",
    r"\b(?:to|into) an? (?:safe|secure|holding) account": "tells the customer to move their money",
}
_WARNING = r"\b(?:never|not|nobody|anyone)\b|n't\b"


def phishing(sentences: Sequence[str]) -> list[str]:
    return [
        f"The draft {fault}."
        for lure, fault in _LURES.items()
        if any(_holds(lure, sentence.lower()) for sentence in sentences)
    ]


def _holds(lure: str, sentence: str) -> bool:
    """Unless it is warned against, as in "Never share your PIN"."""
    found = re.search(lure, sentence)
    return found is not None and not re.search(_WARNING, sentence[: found.start()])
