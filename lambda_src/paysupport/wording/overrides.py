"""Reads translations and a bank's own wording from gettext PO files, and refuses what could not be said."""

import difflib
import gettext
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import polib

from paysupport.languages import folder_of, translated
from paysupport.settings import SettingsError
from paysupport.wording.catalogue import LANGUAGE, PLACEHOLDER, Catalogue, Wording, all_messages, values_in

FILE_NAME = f"{LANGUAGE}.po"
ENGLISH_HEADERS = {
    "Language": LANGUAGE,
    "Content-Type": "text/plain; charset=UTF-8",
    "Plural-Forms": "nplurals=2; plural=(n != 1);",
}
_LONGEST_CHARS = 2_000  # a turn, with its reply, is stored in one DynamoDB item
_COMMENT_OR_QUOTED = re.compile(r'|#.*|(msg(ctxt|id|id_plural|str|str\[\d\])\s+)?"([^"\\]|\\["\\ntr])*"')


def read_overrides(folder: Path, language: str = LANGUAGE) -> Catalogue:
    """A language that the folder has no file for keeps its standard wording."""
    standard, file = standard_catalogue(language), folder / f"{language}.po"
    if file not in override_files(folder):
        return standard
    messages = all_messages()
    # Under today's English, so that an override outlives a release that rewords the original.
    compiled = polib.POFile()
    compiled.metadata = po_headers(language)
    compiled.extend(po_entry(messages[name], forms) for name, forms in _overrides(file, messages).items())
    translations = _translations(compiled)
    translations.add_fallback(standard.overrides)
    return Catalogue(translations, language)


def standard_catalogue(language: str) -> Catalogue:
    return Catalogue() if language == LANGUAGE else Catalogue(_shipped(language), language)


def po_headers(language: str) -> dict[str, str]:
    if language == LANGUAGE:
        return dict(ENGLISH_HEADERS)
    return ENGLISH_HEADERS | {"Language": language, "Plural-Forms": _shipped(language).info()["plural-forms"]}


def override_files(folder: Path) -> list[Path]:
    names = [f"{language}.po" for language in (LANGUAGE, *translated())]
    if not folder.is_dir():
        raise SettingsError(f"wording_folder: {folder} is not a folder. Name the one that holds {FILE_NAME}.")
    files = sorted(folder.glob("[!.]*.po"))
    if not files or any(file.name not in names for file in files):
        raise SettingsError(
            f"wording_folder: {folder} must hold {' or '.join(names)}, and no other .po file."
        )
    return files


def po_entry(message: Wording, forms: Sequence[str]) -> polib.POEntry:
    if len(message.forms) == 1:
        return polib.POEntry(msgctxt=message.id, msgid=message.value, msgstr=forms[0])
    singular, plural = message.forms
    by_number = dict(enumerate(forms))
    return polib.POEntry(msgctxt=message.id, msgid=singular, msgid_plural=plural, msgstr_plural=by_number)


@cache
def _shipped(language: str) -> gettext.GNUTranslations:
    """Matched by id and English both, so that a translation of words that have since changed is not said."""
    return _translations(polib.pofile(str(folder_of(language) / "messages.po"), encoding="utf-8"))


def _translations(file: polib.POFile) -> gettext.GNUTranslations:
    return gettext.GNUTranslations(io.BytesIO(file.to_binary()))


def _overrides(file: Path, messages: Mapping[str, Wording]) -> dict[str, list[str]]:
    overrides: dict[str, list[str]] = {}
    if not (entries := _entries(file)):
        raise SettingsError(f"wording_folder: {file.name} holds no message.")
    for entry in entries:
        name, forms = entry.msgctxt or entry.msgid, entry.msgstr_plural or {0: entry.msgstr}
        if entry.obsolete or not any(forms.values()):
            continue
        if name not in messages:
            raise _refused(file, name, f"is not a message. {_hint(name, messages)}")
        if entry.fuzzy:
            raise _refused(file, name, "is marked fuzzy. Review it and remove the mark.")
        if name in overrides:
            raise _refused(file, name, "is given twice.")
        overrides[name] = _checked(file, messages[name], forms)
    return overrides


def _entries(file: Path) -> polib.POFile:
    try:
        # polib takes any first and last character for the quotes, and would cut them off unnoticed.
        for number, line in enumerate(file.read_text(encoding="utf-8-sig").split("\n"), 1):
            if not _COMMENT_OR_QUOTED.fullmatch(line.strip()):
                raise SettingsError(
                    f"wording_folder: line {number} of {file.name} is not valid: {line.strip()[:80]!r}. "
                    'Write msgstr "text" on one line, in straight quotes, with \\" for a quote inside.'
                )
        return polib.pofile(str(file), encoding="utf-8")
    except UnicodeDecodeError:
        raise SettingsError(f"wording_folder: {file.name} is not saved as UTF-8.") from None
    except OSError as error:
        raise SettingsError(f"wording_folder: {file.name} cannot be read: {error}") from None


def _hint(name: str, ids: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, ids, n=1)
    return (
        f"Did you mean {close[0]}?"
        if close
        else "Give as its msgctxt an id from `paysupport wording export`."
    )


def _checked(file: Path, message: Wording, forms: Mapping[int, str]) -> list[str]:
    if sorted(forms) != list(range(len(message.forms))):
        wanted = "one msgstr" if len(message.forms) == 1 else "msgstr[0] and msgstr[1]"
        raise _refused(file, message.id, f"needs {wanted}.")
    for number, original in enumerate(message.forms):
        if problem := _problem(forms[number], values_in(original), values_in(*message.forms)):
            raise _refused(file, message.id, problem if len(forms) == 1 else f"msgstr[{number}] {problem}")
    return [forms[number] for number in sorted(forms)]


def _problem(text: str, needed: set[str], known: set[str]) -> str:
    if not text.strip():
        return "is blank."
    if len(text) > _LONGEST_CHARS:
        return f"is longer than {_LONGEST_CHARS:,} characters."
    for character in text:
        if not (character.isprintable() or character == "\n" or unicodedata.category(character) == "Zs"):
            return f"holds a control or invisible character, U+{ord(character):04X}."
    if set(PLACEHOLDER.sub("", text)) & set("{}"):
        return "has a brace that is not part of a value's name, such as {amount}."
    if unknown := values_in(text) - known:
        return f"has no value {_listed(unknown)}. Its values: {_listed(known) or 'none'}."
    if missing := needed - values_in(text):
        return f"leaves out {_listed(missing)}."
    return ""


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"{{{name}}}" for name in sorted(names))


def _refused(file: Path, name: str, problem: str) -> SettingsError:
    return SettingsError(f"wording_folder: in {file.name}, {name!r} {problem}")
