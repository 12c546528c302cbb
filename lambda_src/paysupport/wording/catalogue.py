"""The catalogue: every message that a customer can be shown, and the bank's own version of each."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property, singledispatch
from gettext import NullTranslations

from paysupport.languages import ENGLISH

LANGUAGE = ENGLISH  # that the messages are written in
PLACEHOLDER = re.compile(r"( ?)\{([a-z_]+)\}")


class Wording(Enum):
    """Each member of a subclass is a message: its English text, or a singular and a plural chosen by `count`.

    class BalanceWords(Wording):
        held = "{amount} is on hold."

    `BalanceWords.held(amount=money)` words it, and a bank overrides it as `balance.held`.
    """

    @cached_property
    def id(self) -> str:
        topic = re.sub(r"(?<!^)(?=[A-Z])", "_", type(self).__name__.removesuffix("Words")).lower()
        return f"{topic}.{self.name}"

    @property
    def forms(self) -> tuple[str, ...]:
        return self.value if isinstance(self.value, tuple) else (self.value,)

    def __call__(self, **values: object) -> str:
        count = values.get("count")
        template = in_use().template(self, count if isinstance(count, int) else 1)
        # An empty value takes the space before it along.
        return PLACEHOLDER.sub(lambda slot: (text := spell(values[slot[2]])) and slot[1] + text, template)


def values_in(*templates: str) -> set[str]:
    return {name for template in templates for _, name in PLACEHOLDER.findall(template)}


@singledispatch
def spell(value: object) -> str:
    """A value as it stands in a message. `spelling` adds dates and counts."""
    return str(value)


def all_messages() -> dict[str, Wording]:
    """Those of every module that has been imported, by id."""
    messages = {message.id: message for topic in Wording.__subclasses__() for message in topic}
    return dict(sorted(messages.items()))


@dataclass(frozen=True)
class Catalogue:
    overrides: NullTranslations = field(default_factory=NullTranslations)
    language: str = LANGUAGE

    def template(self, message: Wording, count: int = 1) -> str:
        if len(forms := message.forms) == 1:
            return self.overrides.pgettext(message.id, forms[0])
        return self.overrides.npgettext(message.id, forms[0], forms[1], count)

    def forms(self, message: Wording) -> tuple[str, ...]:
        """In this language, and the bank's where it has given any."""
        return tuple(self.template(message, count) for count, _ in enumerate(message.forms, 1))

    @cached_property
    def version(self) -> str:
        """Changes with any word of any message."""
        texts = [(id, self.forms(message)) for id, message in all_messages().items()]
        return hashlib.sha256(repr(texts).encode()).hexdigest()[:12]


_STANDARD = Catalogue()
_in_use = ContextVar("catalogue", default=_STANDARD)


def in_use() -> Catalogue:
    return _in_use.get()


@contextmanager
def using(catalogue: Catalogue) -> Iterator[None]:
    token = _in_use.set(catalogue)
    try:
        yield
    finally:
        _in_use.reset(token)
