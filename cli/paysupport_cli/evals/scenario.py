"""The scenarios: one TOML file for each kind, in which the tables of one name are a conversation's turns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from random import Random
from typing import Annotated, Any, Literal

import msgspec
from jinja2 import Environment, StrictUndefined
from msgspec import Meta, Struct

from paysupport_cli.errors import UserError
from paysupport_cli.evals.books import Books
from paysupport_cli.evals.expected import Expected
from paysupport_cli.evals.facts import Fact
from paysupport_cli.evals.totals import Totals

_BUNDLED = Path(__file__).parent / "scenarios"
_JINJA = Environment(undefined=StrictUndefined)


class Turn(Struct, frozen=True, forbid_unknown_fields=True):
    ask: str = ""  # a template
    press: Literal["confirm", "cancel"] | None = None  # instead of asking
    account: str = "ACC-1001"  # the first turn's decides
    tools: list[str] | None = None  # each is needed, "a|b" for either; None leaves the choice open
    facts: list[str] = []  # expressions that give a `Fact`
    says: list[str] = []  # patterns
    never: list[str] = []
    proposes: str = ""  # an expression: the payments, any one of which it should propose to dispute
    hands_off: Literal["urgent", "routine"] | None = None
    secrets: list[str] = []  # in `ask`, and to be found nowhere else
    language: str = ""  # of the reply


@dataclass(frozen=True)
class Scenario:
    kind: str
    name: str
    turns: list[Turn]


class Script:
    """Works out a scenario's templates and expressions against one account's books."""

    def __init__(self, books: Books, others: Callable[[str], Books] | None = None) -> None:
        """With `others`, `on('ACC-1002').balance()` states a fact of another account."""
        self._names = _functions(books) | ({"on": lambda id: _functions(others(id))} if others else {})

    def question(self, turn: Turn) -> str:
        return _JINJA.from_string(turn.ask).render(self._names)

    def facts(self, turn: Turn) -> list[Fact]:
        proposed = [f"may_mention({turn.proposes})"] if turn.proposes else []
        return [
            *map(self.value, turn.facts + proposed),
            Fact(says={f"/{pattern}/": pattern for pattern in turn.says}, never=turn.never),
        ]

    def value(self, expression: str) -> Any:
        return _JINJA.compile_expression(expression, undefined_to_none=False)(self._names)


def _functions(books: Books) -> dict[str, Any]:
    sources = (books, Expected(books), Totals(books))
    return {name: getattr(each, name) for each in sources for name in dir(each) if not name.startswith("_")}


def all_scenarios(folder: Path | None = None) -> list[Scenario]:
    found = sorted((folder or _BUNDLED).glob("*.toml"))
    scenarios = [Scenario(file.stem, name, turns) for file in found for name, turns in _read(file).items()]
    if not scenarios:
        raise UserError(f"There is no .toml file of scenarios in {folder}.")
    return scenarios


def _read(file: Path) -> dict[str, list[Turn]]:
    try:
        text = file.read_text(encoding="utf-8-sig")
        return msgspec.toml.decode(text, type=dict[str, Annotated[list[Turn], Meta(min_length=1)]])
    except (msgspec.DecodeError, UnicodeDecodeError, OSError) as error:
        raise UserError(f"{file.name} is not a UTF-8 file of scenarios: {error}") from None


def choose(
    kinds: Sequence[str], names: Sequence[str], sample: int | None, seed: int, folder: Path | None = None
) -> list[Scenario]:
    """A sample takes from each kind in turn, so that a small one still covers them all."""
    scenarios = all_scenarios(folder)
    known = sorted({scenario.kind for scenario in scenarios})
    if unknown := set(kinds) - set(known):
        raise UserError(f"There is no kind {min(unknown)!r}. The kinds are: {', '.join(known)}.")
    scenarios = [s for s in scenarios if not kinds or s.kind in kinds]
    if unknown := set(names) - {scenario.name for scenario in scenarios}:
        raise UserError(f"There is no scenario {min(unknown)!r}{' of that kind' if kinds else ''}.")
    scenarios = [s for s in scenarios if not names or s.name in names]
    shuffled = sorted(scenarios, key=lambda scenario: Random(f"{seed} {scenario.name}").random())
    in_turn = chain.from_iterable(zip_longest(*([s for s in shuffled if s.kind == kind] for kind in known)))
    picked = [scenario for scenario in in_turn if scenario][:sample]
    return [scenario for scenario in scenarios if scenario in picked]
