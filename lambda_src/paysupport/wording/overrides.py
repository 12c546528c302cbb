"""Reads a bank's own wording from a gettext PO file, and refuses any that could not be said as it stands."""

import difflib
import gettext
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import polib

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


def read_overrides(folder: Path) -> Catalogue:
    messages = all_messages()
    overrides: dict[str, list[str]] = {}
    if not (entries := _entries(_file_in(folder))):
        raise SettingsError(f"wording_folder: {FILE_NAME} holds no message.")
    for entry in entries:
        name, forms = entry.msgctxt or entry.msgid, entry.msgstr_plural or {0: entry.msgstr}
        if entry.obsolete or not any(forms.values()):
            continue
        if name not in messages:
            raise _refused(name, f"is not a message. {_hint(name, messages)}")
        if entry.fuzzy:
            raise _refused(name, "is marked fuzzy. Review it and remove the mark.")
        if name in overrides:
            raise _refused(name, "is given twice.")
        overrides[name] = _checked(messages[name], forms)

    # Under today's English, so that an override outlives a release that rewords the original.
    compiled = polib.POFile()
    compiled.metadata = dict(ENGLISH_HEADERS)
    compiled.extend(po_entry(messages[name], forms) for name, forms in overrides.items())
    return Catalogue(gettext.GNUTranslations(io.BytesIO(compiled.to_binary())))


def po_entry(message: Wording, forms: Sequence[str]) -> polib.POEntry:
    if len(message.forms) == 1:
        return polib.POEntry(msgctxt=message.id, msgid=message.value, msgstr=forms[0])
    singular, plural = message.forms
    by_number = dict(enumerate(forms))
    return polib.POEntry(msgctxt=message.id, msgid=singular, msgid_plural=plural, msgstr_plural=by_number)


def _file_in(folder: Path) -> Path:
    if not folder.is_dir():
        raise SettingsError(f"wording_folder: {folder} is not a folder. Name the one that holds {FILE_NAME}.")
    if [file.name for file in folder.glob("[!.]*.po")] != [FILE_NAME]:
        raise SettingsError(f"wording_folder: {folder} must hold {FILE_NAME}, and no other .po file.")
    return folder / FILE_NAME


def _entries(file: Path) -> polib.POFile:
    try:
        # polib takes any first and last character for the quotes, and would cut them off unnoticed.
        for number, line in enumerate(file.read_text(encoding="utf-8-sig").split("\n"), 1):
            if not _COMMENT_OR_QUOTED.fullmatch(line.strip()):
                raise SettingsError(
                    f"wording_folder: line {number} of {FILE_NAME} is not valid: {line.strip()[:80]!r}. "
                    'Write msgstr "text" on one line, in straight quotes, with \\" for a quote inside.'
                )
        return polib.pofile(str(file), encoding="utf-8")
    except UnicodeDecodeError:
        raise SettingsError(f"wording_folder: {FILE_NAME} is not saved as UTF-8.") from None
    except OSError as error:
        raise SettingsError(f"wording_folder: {FILE_NAME} cannot be read: {error}") from None


def _hint(name: str, ids: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, ids, n=1)
    return (
        f"Did you mean {close[0]}?"
        if close
        else "Give as its msgctxt an id from `paysupport wording export`."
    )


def _checked(message: Wording, forms: Mapping[int, str]) -> list[str]:
    if sorted(forms) != list(range(len(message.forms))):
        wanted = "one msgstr" if len(message.forms) == 1 else "msgstr[0] and msgstr[1]"
        raise _refused(message.id, f"needs {wanted}.")
    for number, original in enumerate(message.forms):
        if problem := _problem(forms[number], values_in(original), values_in(*message.forms)):
            raise _refused(message.id, problem if len(forms) == 1 else f"msgstr[{number}] {problem}")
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


def _refused(name: str, problem: str) -> SettingsError:
    return SettingsError(f"wording_folder: in {FILE_NAME}, {name!r} {problem}")
