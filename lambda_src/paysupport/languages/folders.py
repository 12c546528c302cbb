"""Where each language's files are."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

ENGLISH = "en"
_HERE = Path(__file__).parent


@cache
def translated() -> tuple[str, ...]:
    """The languages that have a folder. English needs none."""
    return tuple(sorted(file.parent.name for file in _HERE.glob("*/grammar.toml")))


def folder_of(language: str) -> Path:
    return _HERE / language


def read_toml(*path: str) -> dict[str, Any]:
    return tomllib.loads(_HERE.joinpath(*path).read_text(encoding="utf-8"))
