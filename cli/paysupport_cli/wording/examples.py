"""Each message as a customer might read it, in the catalogue that is in use."""

from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TypeVar

from paysupport.settings import Settings
from paysupport.wording.catalogue import Wording, values_in
from paysupport.wording.spelling import capitalised
from paysupport_cli.wording.example_values import CAPITALISED, PART_OF, PARTICULAR, SINGULAR, USUAL, Said

_T = TypeVar("_T")


@dataclass(frozen=True)
class Examples:
    messages: Mapping[str, Wording]
    settings: Settings

    def of(self, message: Wording) -> list[str]:
        """One for each of its forms."""
        usual = self._in_a_sentence(Said(message.id))
        if len(message.forms) == 1:
            return [usual]
        return [self._in_a_sentence(Said(message.id, count=1, **SINGULAR.get(message.id, {}))), usual]

    def _in_a_sentence(self, said: Said) -> str:
        if hosts := _matching(PART_OF, said.id):
            host, name = hosts[-1]
            return self._in_a_sentence(Said(host, **{name: said}))
        text = self._say(said)
        return capitalised(text) if any(fnmatchcase(said.id, pattern) for pattern in CAPITALISED) else text

    def _say(self, said: Said) -> str:
        """What has no example, as in a tool of the bank's own, is left in braces."""
        if not (message := self.messages.get(said.id)):
            return f"{{{said.id}}}"
        known = USUAL | {"bank_name": self.settings.bank_name, "phone": self.settings.bank_phone}
        for values in (*_matching(PARTICULAR, said.id), said.values):
            known |= values
        wanted = {name: known.get(name, f"{{{name}}}") for name in {"count", *values_in(*message.forms)}}
        return message(**{name: self._say(v) if isinstance(v, Said) else v for name, v in wanted.items()})


def _matching(by_pattern: Mapping[str, _T], id: str) -> list[_T]:
    return [found for pattern, found in by_pattern.items() if fnmatchcase(id, pattern)]
