"""The files of the `web` folder. Each request costs an invocation, so a file comes with all that it imports.

The scripts are ordinary modules that keep to one form of import and one of export, so joining them takes
no build step.
"""

import hashlib
import posixpath
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

WEB = Path(__file__).parent.parent / "web"
# Text only: the gateway has no binary media types.
TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

_IMPORT = re.compile(r'^import (\{[\w, ]+\}) from "(\.[\w./-]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (\w+))", re.MULTILINE)
_ANY_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
_STYLE_IMPORT = re.compile(r'^@import "([\w./-]+)";$', re.MULTILINE)


@cache
def sources() -> dict[str, str]:
    files = sorted(file for file in WEB.rglob("*") if file.suffix in TYPES)
    return {file.relative_to(WEB).as_posix(): file.read_text(encoding="utf-8") for file in files}


@cache
def version() -> str:
    return hashlib.sha256(repr(sources()).encode()).hexdigest()[:12]


@cache
def joined(name: str) -> str:
    if name.endswith(".js"):
        return joined_script(name, sources())
    return _STYLE_IMPORT.sub(lambda found: joined(_beside(name, found[1])), sources()[name])


def joined_script(entry: str, files: Mapping[str, str]) -> str:
    """Each module becomes a function that gives its exports. They run in the order that a browser's would."""
    modules: dict[str, str] = {}

    def add(name: str, importers: tuple[str, ...]) -> None:
        if name in importers:
            raise ValueError(f"These scripts import each other: {', '.join(importers)}")
        if name in modules:
            return
        for _, path in _IMPORT.findall(files[name]):
            add(_beside(name, path), (*importers, name))
        modules[name] = _as_function(name, files[name])

    add(entry, ())
    return "\n".join(["const modules = {};", *modules.values()])


def _as_function(name: str, source: str) -> str:
    body = _IMPORT.sub(lambda found: f'const {found[1]} = modules["{_beside(name, found[2])}"];', source)
    body = _EXPORT.sub("", body)
    if other := _ANY_OTHER_FORM.search(body):
        raise ValueError(f"{name} cannot be joined to other scripts, because of: {other[0]}")
    return (
        f'modules["{name}"] = (() => {{\n{body}return {{ {", ".join(_EXPORT.findall(source))} }};\n}})();\n'
    )


def _beside(name: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
