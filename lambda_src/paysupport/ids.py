"""Identifiers made by the server."""

import re
import secrets
from datetime import UTC, datetime, timedelta

# Crockford's base 32: it sorts in order, and has no letters to mishear on the phone.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_ID = rf"[a-z]+_([0-3][{_ALPHABET}]{{8}})[{_ALPHABET}]{{12}}".lower()


def new_id(prefix: str, now: datetime) -> str:
    """Unguessable, and sorts by time."""
    return f"{prefix}_{_when(now)}{_random(12)}".lower()


def id_from(prefix: str, reference: str, made_at: datetime) -> str:
    """Like a `new_id`, but always the same for one reference."""
    return f"{prefix}_{_when(made_at)}{reference.rpartition('-')[2]:0>12}".lower()


def time_of(identifier: str) -> datetime | None:
    """When `new_id` made it, or None if it could not have."""
    if not (found := re.fullmatch(_ID, identifier)):
        return None
    milliseconds = sum(_ALPHABET.index(digit) << 5 * n for n, digit in enumerate(reversed(found[1].upper())))
    return datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=milliseconds)


def new_reference(prefix: str) -> str:
    """Short enough to read out."""
    return f"{prefix}-{_random(10)}"


def is_reference(text: str) -> bool:
    """Shaped like a `new_reference`, even if a character was misheard."""
    return bool(re.fullmatch("[A-Z]+-[0-9A-Z]+", text))


def _when(moment: datetime) -> str:
    milliseconds = int(moment.timestamp() * 1000)
    return "".join(_ALPHABET[milliseconds >> shift & 31] for shift in range(40, -1, -5))


def _random(length: int) -> str:
    bits = secrets.randbits(5 * length)
    return "".join(_ALPHABET[bits >> 5 * place & 31] for place in range(length))
